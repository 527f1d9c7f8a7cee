"""Sums, periods and names that fall short, where a date or a tick says nothing of them."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import product, starmap

import numpy as np
import pandas as pd

from kit.domain.facts import TRACKING
from kit.domain.requirement import EARLIEST_CUT_OFF, Requirement
from kit.domain.retainage import falls_short
from kit.read.tables.arrays import Ints
from kit.read.tables.column import Column
from kit.read.tables.detect import content
from kit.read.tables.detect.draft import Detected
from kit.read.tables.headings import AGGREGATE, minimum_limits
from kit.read.tables.parse.amounts import net_cents
from kit.read.tables.parse.draws import ON_THE_WAIVER
from kit.read.tables.parse.known_payees import KnownPayees
from kit.read.tables.parse.values import read_names
from kit.read.tables.table import Table
from kit.reasons.note_words import note_words
from kit.text.dates import parse_date
from kit.text.firms import is_short_for, trading_names
from kit.text.money import limits_in, parse_money

_LIMIT = re.compile(r"(?i)\b(?:limits?|lmt|occ\w*|csl|coverage|carried|amount|amt)\b")
_PAID_THROUGH = re.compile(r"(?i)\b(?:hours|dues|fringes?|benefits|premiums?|taxes) paid (?:thru|through)\b")
_WAIVED_THROUGH = re.compile(r"(?i)(?:waive|releas)\w* (?:thru|through)")
_BILLED_THROUGH = re.compile(r"(?i)^(?:billing |bill )?period\b|billed (?:thru|through)")
_LONG_BEFORE = timedelta(60)
_IN_THE_NAME_OF = re.compile(r"(?i)named insured|insured name|^insured$|name on|licensee")
_DUE = re.compile(r"(?i)net(?: due| billed| amount)?|amount due")
_CONTRACT = re.compile(r"(?i)\b(?:(?:sub)?contract|commitment|committed|po (?:total|amount|amt))\b")
_OF_THE_REST = re.compile(
    r"(?i)#|\b(?:no|num\w*|date|signed|balance|remaining|left|paid|billed|invoiced|bond)\b"
)
_BOND_SUM = re.compile(r"(?i)\bbond (?:amount|amt|sum|value|\$)|penal sum")
_EMPLOYEES = re.compile(r"(?i)\b(?:employees|workers$|crew|head ?count)")
_CHANGES = re.compile(r"(?i)\b(?:cos?|changes?)\b")
_BILLED = re.compile(r"(?i)\b(?:billed|invoiced|billings)\b")
_PAID = re.compile(r"(?i)^(?:total |amount )?(?:paid|payments)(?: to date| issued| made)?$")
_NO_MERE_NUMBER = r"^\D+ \D+$| .*\d/\d|(?-i:\b[a-z]{3,} | \W?[a-z]{3})"
_REQUIRED = re.compile(r"(?i)\b(?:req\w*|min\w*)\b")

Shortfall = tuple[int, str, str]  # a row, a header and a note


def shortfalls(found: Detected, table: Table, listed: KnownPayees) -> Iterator[Shortfall]:
    if table.layout.kind in TRACKING:
        sums = _sums(table)
        yield from _low_limits(found, table, sums, listed)
        if table.layout.kind != "waiver_log":
            yield from paid_up(sums, read_names(table, "payee_name").texts_at(np.arange(len(table))), listed)
        yield from (*overbilled(sums), *_low_bonds(sums), *_unnumbered(table), *_employers(table))
    yield from (*_low_waivers(table), *_short_waivers(table), *_short_periods(table), *_other_holders(table))


def _low_limits(
    found: Detected, table: Table, sums: Sequence[Column], listed: KnownPayees
) -> Iterator[Shortfall]:
    """The least is a hold's, the header's, another column's, the title's or the policy's."""
    known = table.options.requirements
    of_kind: dict[Requirement | None, list[Column]] = {}
    for column in sums:
        is_a_limit = (
            _LIMIT.search(column.header) or _REQUIRED.search(column.header) or any(limits_in(column.header))
        )
        if is_a_limit and not AGGREGATE.search(column.header):
            of_kind.setdefault(known.named_in(column.header)[0], []).append(column)
    if not of_kind:
        return
    usual = {known.find(name): least for name, least in minimum_limits(table.layout)}
    usual = known.minimum_limits | usual
    for line in (" ".join(row) for row in found.header.titles):
        if len(limits := list(limits_in(line))) == 1 and _REQUIRED.search(line):
            usual[known.named_in(line)[0]] = limits[0].value
    names = read_names(table, "description" if "description" in table else "item_class")  # as in "GL $2M"
    described = names.per_row([next((one.value for one in limits_in(text)), 0) for text in names.texts])
    payees, items = read_names(table, "payee_name"), read_names(table, "item_class")
    for kind, columns in of_kind.items():
        required = next(filter(_is_required, columns), None)
        for column in (one for one in columns if not _is_required(one)):
            stated = next((one.value for one in limits_in(column.header)), usual.get(kind, 0))
            carried = _all_dollars(column)
            common = (
                _least_of_most(carried) if kind and known.expires(kind) and not (stated or required) else 0
            )
            for row, dollars in enumerate(carried.tolist()):
                least = (required and _dollars(required.text(row))) or described[row] or stated
                least = max(least, listed.limit_asked(payees.text(row), kind or known.find(items.text(row))))
                if 0 < dollars < least:
                    yield row, column.header, f"{column.text(row)}, where ${least:,} is required"
                elif 0 < dollars < common:
                    yield row, column.header, f"{column.text(row)}, where nearly all have ${common:,} or more"


def _low_waivers(table: Table) -> Iterator[Shortfall]:
    """Where a log gives the amount on each waiver beside the draw's."""
    headers = table.layout.headers if table.layout.kind in ("waiver_log", "items") else ()
    for column in map(table.under, filter(ON_THE_WAIVER.search, headers)):
        due = next((one for _, one in table.unread if _DUE.fullmatch(one.header)), None)
        for row, drawn in enumerate((100 * _all_dollars(due) if due else net_cents(table)).tolist()):
            waived = 100 * _dollars(text := column.text(row))
            if waived > 0 and falls_short(waived, drawn):
                yield row, column.header, f"{text}, which is less than the draw"


def overbilled(columns: Sequence[Column]) -> Iterator[Shortfall]:
    """Where more has been billed than the contract, with its changes, allows."""
    for billed in (one for one in columns if _BILLED.search(one.header)):
        allowed = _contract_sums(columns)
        for row in np.flatnonzero((allowed > 0) & (_all_dollars(billed) > allowed)).tolist():
            yield row, billed.header, f"{billed.text(row)}, which is more than the contract"


def paid_up(columns: Sequence[Column], payees: Sequence[str], listed: KnownPayees) -> Iterator[Shortfall]:
    """Where all of a payee's contracts have less left on them than one of its held invoices."""
    for paid in (one for one in columns if _PAID.search(one.header)):
        allowed = _contract_sums(columns)
        rows = pd.DataFrame(
            {"left": np.where(allowed > 0, allowed - _all_dollars(paid), np.inf), "payee": payees}
        )
        for payee, own in rows.groupby("payee")["left"]:
            if (left := own.sum()) + len(own) < listed.most_held(str(payee)) / 100:  # cents are dropped
                yield (
                    own.index[0],
                    paid.header,
                    f"leaves ${left:,.0f}, which is less than an invoice that is held",
                )


def _contract_sums(columns: Sequence[Column]) -> Ints:
    """With their changes. Zero where none is given."""
    contracts, none = _contracts(columns), np.zeros(len(columns[0].codes), np.int64)
    changes = [one for one in columns if _CHANGES.search(one.header) and one not in contracts]
    agreed = np.max([none, *map(_all_dollars, contracts)], axis=0)
    return np.where(agreed > 0, agreed + sum(np.maximum(_all_dollars(one), 0) for one in changes), 0)


def _low_bonds(columns: Sequence[Column]) -> Iterator[Shortfall]:
    for bonds, contracts in product(
        filter(lambda one: _BOND_SUM.search(one.header), columns), _contracts(columns)[:1]
    ):
        bonded = _all_dollars(bonds)
        for row in np.flatnonzero((bonded > 0) & (2 * bonded < _all_dollars(contracts))).tolist():
            yield row, bonds.header, f"{bonds.text(row)}, which is less than half the contract"


def _employers(table: Table) -> Iterator[Shortfall]:
    """An exemption from workers' comp is for those who employ nobody."""
    for _, column in table.unread:
        if _EMPLOYEES.search(column.header) and table.tracked:
            is_exempt = np.any([one.matches("exempt") for one in table.tracked.values()], axis=0)
            for row in np.flatnonzero(is_exempt & column.matches(r"^([2-9]|\d\d+|y|yes)$")).tolist():
                yield row, column.header, f"{column.text(row)}, although it claims an exemption"


def _unnumbered(table: Table) -> Iterator[Shortfall]:
    """Words in place of the number of a policy or a licence, or beside it."""
    headers = (one.columns.get("policy_number") for one in table.layout.tracked)
    columns = [table.tracked[header] for header in headers if header]
    for column in (*columns, *(table.columns[name] for name in table.having("policy_number"))):
        for row in np.flatnonzero(
            column.matches(f"{_NO_MERE_NUMBER}|{note_words().trouble.pattern}")
        ).tolist():
            yield row, column.header, column.text(row)


def _short_periods(table: Table) -> Iterator[Shortfall]:
    """As under "Union dues paid through", where the date is long before the invoices that are held."""
    for header in table.layout.headers if table.layout.kind == "tracker" else ():
        for row, text in enumerate(table.under(header).objects() if _PAID_THROUGH.search(header) else ()):
            ends = parse_date(text or "").read(table.date_order)
            if ends and table.about and ends < table.about - _LONG_BEFORE:
                yield row, header, f"{text}, which is long past"


def _short_waivers(table: Table) -> Iterator[Shortfall]:
    """Where a log gives the day through which each waiver runs, beside the end of the draw's period."""
    headers = table.layout.headers if table.layout.kind == "waiver_log" else ()
    waived, billed = (
        map(table.under, filter(one.search, headers)) for one in (_WAIVED_THROUGH, _BILLED_THROUGH)
    )
    for column, periods in product(waived, billed):
        for row, texts in enumerate(zip(column.objects(), periods.objects(), strict=True)):
            runs_to, ends = (parse_date(text or "").read(table.date_order) for text in texts)
            if runs_to and ends and runs_to < min(ends, ends.replace(day=EARLIEST_CUT_OFF)):
                yield row, column.header, f"{texts[0]}, which is before the end of the draw"


def _other_holders(table: Table) -> Iterator[Shortfall]:
    """Where one column says in whose name the paper is, and another has a different firm as the payee."""
    payees = read_names(table, "payee_name")
    for _, column in table.unread:
        is_a_payee = "payee_name" in table.options.words.fields_named(column.header)
        if _IN_THE_NAME_OF.search(column.header) or (is_a_payee and _IN_THE_NAME_OF.search(payees.header)):
            rows = np.flatnonzero(~column.blank & ~payees.blank).tolist()
            others = [row for row in rows if not _may_be_one(payees.text(row), column.text(row))]
            for row in others if 2 * len(others) <= len(table) else ():  # or else they are the carriers
                yield row, column.header, f"{column.text(row)}, which is not {payees.text(row)}"


def _contracts(columns: Sequence[Column]) -> list[Column]:
    return [one for one in columns if _CONTRACT.search(one.header) and not _OF_THE_REST.search(one.header)]


def _sums(table: Table) -> list[Column]:
    """The columns that may have an amount which is no draw's."""
    read = (
        table.having("amount_gross", "amount_paid", "subcontract")
        if table.layout.kind != "waiver_log"
        else []
    )
    return [*(column for _, column in table.unread), *(table.columns[name] for name in read)]


def _all_dollars(column: Column) -> Ints:
    return column.per_row([*map(_dollars, column.texts)])


def _may_be_one(name: str, other: str) -> bool:
    sides = product(trading_names(name), trading_names(other))
    return not content.is_a_firm(other) or any(starmap(is_short_for, sides))


def _least_of_most(limits: Ints) -> int:
    """The limit that four payees in five have."""
    given = np.sort(limits[limits > 0])
    return int(given[len(given) // 5]) if len(given) else 0


def _is_required(column: Column) -> bool:
    """Its cells give what is required of each payee."""
    return bool(_REQUIRED.search(column.header)) and not any(limits_in(column.header))


def _dollars(text: str) -> int:
    """Of "1M/2M" the first. Zero if it gives no limit."""
    money = parse_money(text)
    return next((one.value for one in limits_in(text)), int(money.amount) if money else 0)
