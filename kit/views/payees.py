"""Every payee on file: how each of its requirements stands, what expires soon, and what is held."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache
from itertools import starmap
from typing import Any, NamedTuple

import pandas as pd

from kit.decide.review import Review
from kit.decide.terms import LineState
from kit.domain.columns import values_at
from kit.domain.grouping import Distinct
from kit.domain.names import word_key
from kit.domain.notes import Note
from kit.domain.plain_values import cents_to_decimal, python_rows
from kit.link.parties.stand_ins import STAND_IN
from kit.link.portfolio import Portfolio, Received
from kit.reasons.requirements import Requirements
from kit.views import words
from kit.views.for_payee import name_for_payee
from kit.views.names import NAMED_BY, item_name, lapse, payment_name, requirement_label
from kit.views.tally import Held

WORST_FIRST: tuple[LineState, ...] = ("owed", "document_waiting", "unknown", "met", "waived", "not_due")
OPEN = WORST_FIRST[:2]

_OF_PAYMENT = [
    "id",
    "payee",
    "payee_name",
    "payee_number",
    "contact",
    "contact_is_typed",
    "project",
    "source",
    "payment_state",
    "application_ref",
    "is_retainage",
    "amount_cents",
    "amount_currency",
    "reason_text",
]


class PayeeLine(NamedTuple):
    """One requirement of one payee."""

    item_ref: str
    item_class: str | None
    part: str | None
    period: str | None
    supplier: str | None
    state: LineState
    cited: bool
    evidence: str | None
    expires_on: date | None  # its last covered day
    has_lapsed: bool
    is_cancelled: bool  # a notice brought that day forward
    project: str | None  # only where it is kept for each job
    name: str
    asked_as: str  # its name in a message to the payee
    kind: str  # its name without the period and the supplier

    @property
    def title(self) -> str:
        return f"{self.name}, {self.project}" if self.project else self.name

    @property
    def standing(self) -> str:
        """Its state in a few words, with the date that matters."""
        if self.expires_on and self.state != "document_waiting" and (self.is_cancelled or self.has_lapsed):
            return lapse(self.expires_on, self.is_cancelled)
        return words.LINE[self.state].words.lower()


class HeldInvoice(NamedTuple):
    position: int  # among the payments, with or without the stand-ins
    name: str
    project: str | None
    reason: str | None
    held: Held


@dataclass(frozen=True)
class Payee:
    name: str
    number: str | None
    contact: str | None
    contact_is_typed: bool
    projects: list[str]
    checklist: list[PayeeLine]
    holds: list[HeldInvoice]
    held: Held
    notes: list[Note]
    documents: list[Received]
    judged_on: date
    portfolio: Portfolio = field(repr=False)
    payment_ids: list[int]  # of the invoices, or stand-ins, that its checklist is from

    @property
    def open(self) -> list[PayeeLine]:
        return [line for line in self.checklist if line.state in OPEN]

    @property
    def concerns(self) -> list[str]:
        """What is open or not known, in words."""
        lines = (line for line in self.checklist if line.state in (*OPEN, "unknown"))
        unread = (f"Unread note: {note.wording}" for note in self.notes if note.status == "unread")
        said = [*(f"{line.title}: {line.standing}" for line in lines), *unread]
        return said if self.checklist else ["No requirement is on file", *said]

    def expiring(self, days: int) -> list[PayeeLine]:
        """What is in force, and has its last covered day within so many days. The soonest is first."""
        last = self.judged_on + timedelta(days)
        found = (one for one in self.checklist if one.state == "met" and (one.expires_on or date.max) <= last)
        return sorted(found, key=lambda line: line.expires_on or last)

    def by_kind(self) -> dict[str, PayeeLine]:
        """Of each kind, the line in the worst state; and of those, the first to expire."""
        ranked = sorted(self.checklist, key=lambda one: (_rank(one), one.expires_on or date.max))
        return {line.kind: line for line in reversed(ranked)}


def payees(result: Review) -> list[Payee]:
    """By name. `result` must review a portfolio that was linked with stand-ins, on a single day."""
    portfolio, day = result.portfolio, result.as_of if isinstance(result.as_of, date) else result.today
    of_payee: defaultdict[int, list[dict[str, Any]]] = defaultdict(list)
    for at, row in enumerate(python_rows(portfolio.payments[_OF_PAYMENT])):
        if row["payee"] is not None:
            of_payee[row["payee"]].append(row | {"position": at})
    lines, documents = lines_by_payment(result), defaultdict(list)
    for received in portfolio.documents:
        documents[word_key(received.payee_name or "")].append(received)

    def payee(rows: list[dict[str, Any]]) -> Payee:
        current = [row for row in rows if row["payment_state"] == "held"] or rows
        held = [row for row in rows if row["payment_state"] == "held" and row["source"] != STAND_IN]
        name = _first(rows, "payee_name") or _first(rows, "payee_number") or ""
        return Payee(
            name=name,
            number=_first(rows, "payee_number"),
            contact=_first(rows, "contact"),
            contact_is_typed=bool(_first(rows, "contact_is_typed")),
            projects=list(dict.fromkeys(row["project"] for row in current if row["project"])),
            checklist=worst_of_each(line for row in current for line in lines[row["position"]]),
            holds=[
                HeldInvoice(row["id"], payment_name(row), row["project"], row["reason_text"], _held([row]))
                for row in held
            ],
            held=_held(held),
            notes=list(dict.fromkeys(note for row in current for note in portfolio.notes.get(row["id"], ()))),
            documents=documents.get(word_key(name), []),
            judged_on=day,
            portfolio=portfolio,
            payment_ids=[row["id"] for row in current],
        )

    return sorted(map(payee, of_payee.values()), key=lambda one: one.name.casefold())


def held_from(listed: Iterable[Payee]) -> Held:
    totals = (hold.held.totals for one in listed for hold in one.holds)
    return Held.of(next(((amount, sign) for sign, amount in own.items()), (None, None)) for own in totals)


def lines_by_payment(result: Review) -> defaultdict[int, list[tuple[object, PayeeLine]]]:
    """Each payment's lines. A line comes with a key that is the same on each of its payee's invoices."""
    items, payments, policy = result.portfolio.items, result.portfolio.payments, result.policy
    rows, requirements = result.checklist.astype({"item": "Int64"}), Requirements.of(policy)

    def of_item(name: str) -> "pd.Series[Any]":
        return values_at(items[name], rows["item"])

    rows = rows.assign(
        expires_on=rows["lapsed_on"].fillna(of_item("expires_on")),
        has_lapsed=rows["lapsed_on"].notna(),
        is_cancelled=of_item("cancelled_by").notna() & of_item("last_verified_entry").isna(),
        project=values_at(payments["project"], rows["payment"]).where(of_item("scope") != "payee"),
    )
    # Nobody owes a waiver for a month that they may not have billed, unless a later one is in hand.
    is_stand_in = values_at(payments["source"], rows["payment"]) == STAND_IN
    latest = (
        rows["period"]
        .where(rows["state"] == "met")
        .fillna("")
        .groupby([rows["payment"], rows["item_class"]], dropna=False)
    )
    is_unbilled = is_stand_in & of_item("blank").eq(True) & (rows["period"] >= latest.transform("max"))
    rows["state"] = rows["state"].mask(is_unbilled & (rows["state"] == "owed"), "not_due")
    rows = rows[~(is_stand_in & of_item("is_implied").eq(True) & of_item("from_memo").eq(False))]

    @cache
    def names(*values: str | None) -> tuple[str, str, str]:
        line = dict(zip(NAMED_BY, values, strict=True))
        item_class = line["item_class"] or ""
        return (
            item_name(policy, line),
            name_for_payee(policy, line, is_waiver=requirements.is_waiver(item_class)),
            requirement_label(policy, item_class, line["part"], None) if item_class else "Other",
        )

    found: defaultdict[int, list[tuple[object, PayeeLine]]] = defaultdict(list)

    def keyed(item: int | None, *values: Any) -> tuple[object, PayeeLine]:
        line = PayeeLine(*values, *names(*values[: len(NAMED_BY)]))  # type: ignore[call-arg]
        return (item, line.item_ref, line.period), line

    # A payee's invoices have most of their lines in common.
    distinct = Distinct.of(*(rows[name] for name in ("item", *PayeeLine._fields[:-3])))
    lines = list(starmap(keyed, distinct.rows))
    for payment, at in zip(rows["payment"].tolist(), distinct.group.tolist(), strict=True):
        found[payment].append(lines[at])
    return found


def worst_of_each(lines: Iterable[tuple[object, PayeeLine]]) -> list[PayeeLine]:
    """Merge several invoices' lines, keeping the worst state of each requirement."""
    kept: dict[object, PayeeLine] = {}
    for key, line in lines:
        if key not in kept or (_rank(line), not line.cited) < (_rank(kept[key]), not kept[key].cited):
            kept[key] = line
    return sorted(kept.values(), key=_rank)


def _rank(line: PayeeLine) -> int:
    return WORST_FIRST.index(line.state)


def _first(rows: Iterable[Mapping[str, Any]], name: str) -> str | None:
    return next(filter(None, (row[name] for row in rows)), None)


def _held(rows: Iterable[Mapping[str, Any]]) -> Held:
    return Held.of(
        (
            None if row["amount_cents"] is None else cents_to_decimal(row["amount_cents"]),
            row["amount_currency"],
        )
        for row in rows
    )
