"""The payees and the held invoices of the tables that were read, for finding them in what was not."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import product

from kit.domain import facts
from kit.domain.columns import values_at
from kit.domain.masks import passing
from kit.domain.names import invoice_key, number_key
from kit.domain.plain_values import chosen_rows, python_tuples
from kit.domain.requirement import Requirement
from kit.read.tables.detect.draft import Detected
from kit.read.tables.grid import tidy_rows
from kit.read.tables.headings import AGGREGATE
from kit.reasons.requirements import Requirements
from kit.text.addresses import addresses_in
from kit.text.mentions import Mentions, OtherNames
from kit.text.money import limits_in, parse_money

_A_NUMBER = re.compile(r"(?i)\b[a-z]{1,3}-?\d{3,}\b|(?<=vendor )\d+|(?<=vendor #)\d+")


class KnownPayees:
    def __init__(self, read: facts.Facts, requirements: Requirements) -> None:
        self._read, self._requirements = read, requirements
        named = (rows["payee_name"].dropna().unique() for rows in (read.holds, read.items))
        self.payees = Mentions(name for names in named for name in names)

    def add_contracts(self, found: Detected) -> None:
        """A list of commitments is not read, but says whose each number is."""
        columns, body = found.layout.columns, found.header.body
        if {"subcontract", "payee_name"} <= columns.keys():
            number, name = (found.header.names.index(columns[one]) for one in ("subcontract", "payee_name"))
            for row in tidy_rows(found.sheet, body.start, body.stop):
                for payee in self.payees.named_in(row[name]) if row[number] else ():
                    self._by_number.setdefault(number_key(row[number]), payee)

    def are_few(self, payees: set[str]) -> bool:
        """A list that names most payees says nothing of one merely by naming it."""
        return 2 * len(payees) <= max(self._read.holds["payee_name"].nunique(), 2)

    def is_held(self, payee: str, cell: str) -> bool:
        """Whether the cell has the number or the amount of one of that payee's held invoices."""
        money = parse_money(cell)
        keys = {*map(invoice_key, (cell, *cell.replace(",", " ").split())), money and int(100 * money.amount)}
        return not keys.isdisjoint(self._held[payee])

    def most_held(self, name: str) -> int:
        """The cents of this payee's largest held invoice."""
        keys = (key for payee in self.payees.named_in(name) for key in self._held[payee])
        return max((key for key in keys if isinstance(key, int)), default=0)

    @cached_property
    def _held(self) -> defaultdict[str, set[str | int]]:
        holds, found = self._read.holds, defaultdict[str, set[str | int]](set)
        held = holds.loc[holds["payment_state"] == "held", ["payee_name", "application_ref", "amount_cents"]]
        for payee, invoice, cents in python_tuples(held):
            found[payee] |= {*filter(None, (invoice_key(invoice or ""), cents))}
        return found

    def limit_asked(self, name: str, kind: Requirement | None) -> int:
        """The dollars of cover that a hold on this payee asks for, as "need $5M umbrella" does; or zero."""
        named = self.payees.named_in(name) if self._limits else ()
        return max((self._limits.get((payee, kind), 0) for payee in named), default=0)

    @cached_property
    def _limits(self) -> dict[tuple[str, Requirement | None], int]:
        found: dict[tuple[str, Requirement | None], int] = {}
        reasons = self._read.reasons
        asking = reasons.assign(payee=values_at(self._read.holds["payee_name"], reasons["hold"]))
        has_limit = passing(asking["memo"], lambda memo: any(limits_in(memo)))
        for payee, memo in chosen_rows(asking, has_limit, "payee", "memo"):
            if (kind := self._requirements.named_in(memo)[0]) and not AGGREGATE.search(memo):
                found[payee, kind] = min(one.value for one in limits_in(memo))
        return found

    def payees_in(self, row: Sequence[str], numbers: Sequence[int]) -> list[str]:
        """By name, e-mail address or number. A bare number counts in these columns and in the first."""
        named = (name for cell in row if cell for name in self.payees.named_in(cell))
        written = [
            *(row[at] for at in numbers),
            *(first for first in row[:1] if len(first) > 2),
            *_A_NUMBER.findall(text := " ".join(row)),
        ]
        numbered = map(self._by_number.get, map(number_key, [*written, *addresses_in(text)]))
        return list(dict.fromkeys(filter(None, [*named, *numbered, *self._other_names.bearers_in(text)])))

    @cached_property
    def _other_names(self) -> OtherNames[str]:
        return OtherNames(python_tuples(self._read.contacts[["known_as", "payee_name"]].dropna()))

    @cached_property
    def _by_number(self) -> dict[str, str]:
        read = self._read
        written = [
            *product((read.holds, read.items), ("payee_number", "subcontract", "contact")),
            (read.items, "policy_number"),
            (read.contacts, "contact"),
        ]
        pairs = (rows[[name, "payee_name"]].dropna().drop_duplicates() for rows, name in written)
        return {number_key(number): name for rows in pairs for number, name in python_tuples(rows)}
