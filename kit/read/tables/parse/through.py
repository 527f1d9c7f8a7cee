"""A cell that says what a payee is covered through, in place of a cell for each period."""

import re
from calendar import monthrange
from typing import NamedTuple

import numpy as np

from kit.read.tables.arrays import Mask
from kit.read.tables.cells import Marks, read_cell
from kit.read.tables.column import Column
from kit.read.tables.parse import values
from kit.read.tables.table import Table
from kit.text.dates import parse_date
from kit.text.periods import PERIOD

FINAL = re.compile(
    r"(?i)(?:uncond\w* )?final(?: (?:release|waiver|rcvd|received|in|on file))*|paid in full|pif"
)

_THROUGH = re.compile(
    rf"""(?:(?:ok|x|y|yes|current|good|released|rcvd|rec'd|received|in|complete)[\s,-]+)?
    (?P<lead>(?:thru|through|w/?e)[.:]?\s*)* (?P<period>{PERIOD.pattern})""",
    PERIOD.flags,
)


class Through(NamedTuple):
    marks: Column  # the column, with a plain mark in place of each such cell
    periods: Column  # blank for "Final", which covers every period
    is_given: Mask


def read_through(table: Table, column: Column, marks: Marks, *, is_headed: bool) -> Through:
    """`is_headed`: the header says "Thru". If not, a cell has to, or be the name of a month."""
    column = column.without_times
    found = [_period(text, marks, is_headed) for text in column.texts]
    plain = [text if period is None else "on file" for text, period in zip(column.texts, found, strict=True)]
    periods = values.periods_in(table, column.replaced([period or "" for period in found]))
    return Through(column.replaced(plain), periods, column.per_row([one is not None for one in found]) > 0)


def runs_through(table: Table, column: Column) -> bool:
    """Whether the dates under a plain "Waiver" are through dates. Papers come in on any day of the month."""
    cells = column.texts_at(np.flatnonzero(~column.blank))
    days = [day for text in cells if (day := parse_date(text).read(table.date_order))]
    if table.layout.kind == "suppliers":
        return bool(days)  # a supplier's one waiver cannot cover what came after its date
    return len(days) > 1 and all(day.day == monthrange(day.year, day.month)[1] for day in days)


def _period(text: str, marks: Marks, is_headed: bool) -> str | None:
    if FINAL.fullmatch(text):
        return ""
    if found := _THROUGH.fullmatch(text):
        is_a_month = found["period"].rstrip(".").isalpha()
        is_a_receipt = found.start("period") > 0 and not found["lead"] and not is_a_month
        if found["lead"] or is_a_month or (is_headed and not is_a_receipt):
            return found["period"]
    cell = read_cell(text, marks) if is_headed else None
    return (cell.expires or cell.date or None) if cell and cell.flag in (None, "satisfied") else None
