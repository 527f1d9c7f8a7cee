"""Checks a report's rows against its printed totals."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kit.domain.formatting import count
from kit.domain.grouping import first_rows, group_numbers
from kit.domain.plain_values import cents_to_decimal
from kit.domain.problems import Problem, capped_with_summary
from kit.read.tables.arrays import UNKNOWN, Ints, Mask, stated
from kit.read.tables.fields import Field
from kit.read.tables.parse.grouped import Groups
from kit.read.tables.table import Table
from kit.text.money import parse_money


class _Total(NamedTuple):
    line: int
    rows_above: int
    cents: int


def check_totals(payments: Groups, lines: Ints, field: Field, cents: Ints) -> Mask:
    """Reports whether the totals agree. Returns the rows that a matching total counts as separate amounts."""
    table = payments.table
    adds_up = np.zeros(len(table), bool)
    totals = list(_printed(table, field))
    if not totals or not len(table) or (cents == UNKNOWN).any():
        return adds_up
    # A total may count a repeated amount once for each line, once for each payment, or each time.
    every = np.arange(len(table))
    readings = [
        _RunningSum(cents, np.isin(every, first_rows(group_numbers(within, cents))))
        for within in (lines, payments.of_row, every)
    ]
    group_starts = iter(sorted({0, *table.group_starts, *(total.rows_above for total in totals)}))
    start, settled, agreed, differing = next(group_starts), np.zeros(len(table), bool), 0, []
    for total in totals:
        end = total.rows_above
        while start < end:
            for reading in readings:
                reading.may_start_at(start)
            start = next(group_starts, len(table))
        for reading in readings:
            if (first := reading.start_of(total)) is not None:
                rows = slice(first, end)
                adds_up[rows] |= reading.rows[rows] & ~settled[rows]
                settled[rows] = True
                agreed += 1
                break
        else:
            differing.append(total)
    # If the grand total agrees, any other totals below the last row are a recap, and are not checked.
    whole = [
        t.line for t in totals if t.rows_above == len(table) and t.cents in (r.sums[-1] for r in readings)
    ]
    differing = [total for total in differing if not whole or total.rows_above < len(table)]
    table.remarks.problems += capped_with_summary(
        list(_differences(table, differing, totals, readings[0].sums))
    )
    if agreed and not differing:
        printed = "the printed total" if agreed == 1 else f"all {count(agreed, 'printed total')}"
        table.remarks.notes.append(f"The rows agree with {printed}.")
    return adds_up


class _RunningSum:
    """Prefix sums, to find a run of whole groups that adds up to a total, at any depth of grouping."""

    def __init__(self, cents: Ints, rows: Mask) -> None:
        self.rows = rows
        self.sums: list[int] = [0, *np.cumsum(np.where(rows & stated(cents), cents, 0).astype(object))]
        self._starts: dict[int, int] = {}

    def may_start_at(self, row: int) -> None:
        self._starts[self.sums[row]] = row

    def start_of(self, total: _Total) -> int | None:
        return self._starts.get(self.sums[total.rows_above] - total.cents)


def _printed(table: Table, field: Field) -> Iterator[_Total]:
    for total in table.totals:
        if money := parse_money(total.amounts.get(field, "")):
            yield _Total(total.line, total.rows_above, int(money.amount * 100))


def _differences(
    table: Table, differing: Sequence[_Total], totals: Sequence[_Total], sums: Sequence[int]
) -> Iterator[Problem]:
    """Compares each total with the rows since the last one. Directly under another, it covers all rows."""
    starts = {total.line: above.rows_above for above, total in pairwise(totals)}
    for total in differing:
        start, end = starts.get(total.line, 0), total.rows_above
        start = start if start < end else 0
        found = sums[end] - sums[start]
        printed, added, gap = (
            f"{cents_to_decimal(c):,}" for c in (total.cents, found, abs(total.cents - found))
        )
        message = (
            f"The printed total is {printed}, but the rows above it add up to {added}, which is {gap} "
            f"{'less' if found < total.cents else 'more'}. Check that no row is missing or was changed."
        )
        lines = tuple(table.lines[start:end].tolist())
        yield Problem(table.source, total.line, "warning", message, "totals_differ", lines)
