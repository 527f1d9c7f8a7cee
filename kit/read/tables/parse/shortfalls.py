"""Sums that fall short, in a column that is not otherwise read. A date or a tick says nothing of them."""

import re
from collections.abc import Iterator

from kit.domain.facts import TRACKING
from kit.domain.requirement import LEAST_WAIVED, Requirement
from kit.read.tables.column import Column
from kit.read.tables.detect.draft import Detected
from kit.read.tables.headings import AGGREGATE, minimum_limits
from kit.read.tables.parse.amounts import net_cents
from kit.read.tables.parse.unread import unread_columns
from kit.read.tables.table import Table
from kit.text.money import limits_in, parse_money

_LIMIT = re.compile(r"(?i)\b(?:limits?|lmt|occ\w*|csl|coverage|carried|amount|amt)\b")
_ON_THE_WAIVER = re.compile(r"(?i)(?=.*(?:waive|releas))(?=.*(?:amount|amt|\$))")
_REQUIRED = re.compile(r"(?i)\b(?:req\w*|min\w*)\b")


def low_limits(found: Detected, table: Table) -> Iterator[tuple[int, str, str]]:
    """Each row, header and note. The least is the header's, another column's, the title's or the policy's."""
    known = table.options.requirements
    of_kind: dict[Requirement | None, list[Column]] = {}
    for _, column in unread_columns(found, table) if table.layout.kind in TRACKING else ():
        if (_LIMIT.search(column.header) or _is_required(column)) and not AGGREGATE.search(column.header):
            of_kind.setdefault(known.named_in(column.header)[0], []).append(column)
    usual = {known.find(name): least for name, least in minimum_limits(table.layout)}
    usual = known.minimum_limits | usual
    for line in (" ".join(row) for row in found.header.titles if of_kind):
        if len(limits := list(limits_in(line))) == 1 and _REQUIRED.search(line):
            usual[known.named_in(line)[0]] = limits[0].value
    for kind, columns in of_kind.items():
        required = next(filter(_is_required, columns), None)
        for column in (one for one in columns if not _is_required(one)):
            stated = next((one.value for one in limits_in(column.header)), usual.get(kind, 0))
            for row in range(len(table)):
                least = (required and _dollars(required.text(row))) or stated
                if 0 < _dollars(text := column.text(row)) < least:
                    yield row, column.header, f"{text}, where ${least:,} is required"


def low_waivers(found: Detected, table: Table) -> Iterator[tuple[int, str, str]]:
    """Where a log gives the amount on each waiver beside the draw's."""
    for _, column in unread_columns(found, table) if table.layout.kind == "waiver_log" else ():
        if _ON_THE_WAIVER.search(column.header):
            for row, drawn in enumerate(net_cents(table).tolist()):
                if 0 < 100 * _dollars(text := column.text(row)) < LEAST_WAIVED * drawn:
                    yield row, column.header, f"{text}, which is less than the draw"


def _is_required(column: Column) -> bool:
    """Its cells give what is required of each payee."""
    return bool(_REQUIRED.search(column.header)) and not any(limits_in(column.header))


def _dollars(text: str) -> int:
    """Of "1M/2M" the first. Zero if it gives no limit."""
    money = parse_money(text)
    return next((one.value for one in limits_in(text)), int(money.amount) if money else 0)
