"""An invoice's lines and instalments, whose amounts add up. Several holds on one line count once."""

import re

import numpy as np

from kit.domain.grouping import first_rows, group_count, group_numbers
from kit.domain.names import word_key
from kit.read.tables.arrays import Ints, Mask, any_in, stated
from kit.read.tables.column import Column
from kit.read.tables.fields import Field
from kit.read.tables.parse.grouped import Groups, split
from kit.read.tables.parse.values import read_cents, read_names

_OF_THE_WHOLE = re.compile(r"(?i)\b(?:inv\w*|bill)\b.*\b(?:total|amount|amt)|total inv")
_OF_A_HOLD: tuple[Field, ...] = ("reasons", "hold_code", "hold_set_on", "released_on")


def lines_of(invoices: Groups) -> Ints:
    """Each row's line. An invoice has one for each line number, cost code and due date."""
    table, lines = invoices.table, invoices
    if table.layout.kind != "holds" or len(invoices) == len(table):
        return invoices.of_row
    if table.options.is_check_run and table.columns.keys().isdisjoint(_OF_A_HOLD):
        return np.arange(len(table))  # each row is money that goes out
    telling = [table.under(header) for header in table.layout.line_columns]
    for column in (*telling, read_names(table, "due_on").without_times):
        counts_rows = len(invoices) > 1 and column.texts == [str(at + 1) for at in range(len(table))]
        lines = lines if counts_rows else split(lines, column, word_key)
    return lines.of_row


def with_whole_amounts_once(payments: Groups, lines: Ints, field: Field, cents: Ints) -> Ints:
    """The lines, but just one for an invoice that prints its whole amount on each."""
    table, payment = payments.table, payments.of_row
    if group_count(lines) == len(payments):
        return lines
    is_first = np.isin(np.arange(len(table)), first_rows(lines))

    def per_payment(amounts: Ints) -> Ints:
        sums = np.zeros(len(payments), np.int64)
        np.add.at(sums, payment, np.where(is_first & stated(amounts), amounts, 0))
        return sums[payment]

    def repeats(amounts: Ints) -> Mask:
        return ~any_in(payment, is_first & (amounts != amounts[payments.first_row][payment]))[payment]

    is_whole, is_part = np.zeros(len(table), bool), np.zeros(len(table), bool)
    for column in (table.columns[field], *map(table.under, table.layout.other_amounts)):
        other = read_cents(table, column)[0]
        is_whole |= (per_payment(other) == cents) | (
            (other == cents) & bool(_OF_THE_WHOLE.search(column.header))
        )
        is_part |= repeats(other) & (other == per_payment(cents))
    return group_numbers(payment, np.where(is_whole & ~is_part & repeats(cents), -1, lines)).astype(np.int64)


def report_repeats(payments: Groups, lines: Ints, cents: Ints, in_doubt: Mask) -> None:
    """A row with the same amount and hold as another may be a copy of it, or an equal line."""
    table = payments.table
    if table.layout.kind != "holds" or table.layout.line_columns or len(payments) == len(table):
        return
    holds: list[Column] = [read_names(table, name) for name in _OF_A_HOLD]
    same = group_numbers(lines, cents, *(column.codes for column in holds))
    is_again = ~np.isin(np.arange(len(table)), first_rows(same)) & stated(cents) & in_doubt
    message = (
        "This row repeats the amount and the hold of an earlier row of its invoice, so it counts once. If it "
        'is another line, add a "Line" column.'
    )
    table.report(is_again, "warning", "repeated_amount", message)
