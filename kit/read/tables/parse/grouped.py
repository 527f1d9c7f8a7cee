"""A table's rows, grouped into payments."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from kit.domain.grouping import first_rows, group_numbers
from kit.domain.names import number_key, ref_key, word_key
from kit.domain.problems import Severity, quoted
from kit.read.tables.arrays import BLANK, UNKNOWN, Ints, Mask, any_in, first_marked, nearest_above, stated
from kit.read.tables.column import Column
from kit.read.tables.fields import AMOUNTS, LABELS, Field
from kit.read.tables.parse.owners import OwnerColumns
from kit.read.tables.table import Table

_RETAINAGE = (
    r"^(\d+%?\W+)?(sub\w* )?(ret|retg|retn|rtn|rtng|retain\w*|retention|holdback)"
    r"(\W+(hold|held|payable|withheld|\d+%?))*\W*$"
)
# Rows with the same reference are different payments if they differ in one of these.
_IDENTITY: dict[Field, Callable[[str], str]] = {
    "payee_number": number_key,
    "payee_name": word_key,
    "project_number": number_key,
    "project": word_key,
    "subcontract": number_key,
}


@dataclass(eq=False)
class Groups:
    table: Table
    of_row: Ints  # each row's group, numbered as they appear
    lines: dict[str, Ints] = field(default_factory=dict)  # where a value is not on the group's first row

    def __len__(self) -> int:
        return len(self.first_row)

    @cached_property
    def first_row(self) -> Ints:
        return first_rows(self.of_row).astype(np.int64, copy=False)

    def rows_giving(self, given: Mask) -> Ints:
        """For each group, the first row that gives a value, or else its first row."""
        return first_marked(self.of_row, given)

    def first_text(self, column: Column) -> pd.Categorical:
        return column.categorical()[self.rows_giving(~column.blank)]

    def agreed(self, name: Field, per_row: Ints, severity: Severity = "error") -> Ints:
        """Each group's value, from whichever of its rows give one. Where they differ it is unknown."""
        given = per_row != BLANK
        rows = self.rows_giving(given)
        if (rows != self.first_row).any():
            self.lines[name] = self.table.lines[rows]
        first = per_row.take(rows)
        if (differs := given & (per_row != first.take(self.of_row))).any():
            column = f"Column {quoted(self.table.columns[name].header)}: an" if name in self.table else "An"
            self.table.report(
                differs & (per_row != UNKNOWN) & (first[self.of_row] != UNKNOWN),
                severity,
                "rows_disagree",
                f"{column} earlier row of this payment gives another {LABELS[name]}, so it is unknown. "
                "Give it once, or alike on every row.",
            )
            first[self.of_row[differs]] = UNKNOWN
        return first

    def agreed_text(
        self, name: Field, column: Column, key: Callable[[str], str]
    ) -> tuple[pd.Categorical, Mask]:
        """Each group's text, and whether it is unknown. Texts with one key agree."""
        unknown = self.agreed(name, np.where(self.table.misaligned, UNKNOWN, column.keys(key))) == UNKNOWN
        texts = self.first_text(column)
        texts[unknown] = None
        return texts, unknown

    def report(self, groups: Mask, severity: Severity, code: str, message: str) -> None:
        self.table.report(self.first_row[groups], severity, code, message)


def group_payments(table: Table, owners: OwnerColumns) -> Groups:
    """Groups rows by reference and owner, adjacent or not. One with no reference may continue the last."""
    references = owners["application_ref"].keys(ref_key)
    if not (named := stated(references)).all():
        own = np.where(named, references, len(references) + 1 + np.arange(len(references)))
        references = own[nearest_above(named | _starts_another(table, owners))]
    payments = Groups(table, group_numbers(references).astype(np.int64, copy=False))
    for name, key in _IDENTITY.items():
        payments = split(payments, owners[name], key)
    return payments


def with_retainage_apart(invoices: Groups, lines: Ints) -> tuple[Groups, Mask]:
    """Makes a payment of each retainage line whose invoice has another line too, and says which those are."""
    table, invoice = invoices.table, invoices.of_row
    amount = next((table.columns[name] for name in AMOUNTS if name in table), None)
    if table.layout.kind != "holds" or amount is None:
        return invoices, np.zeros(len(invoices), bool)
    is_line = np.zeros(len(table), bool)
    for name in table.columns.keys() & {"pay_type", "hold_code", "description", "reasons"}:
        is_line |= table.columns[name].matches(_RETAINAGE)
    # A row that repeats its line's amount, or has none, is one more hold on the same money.
    is_progress, same_amount = ~is_line & ~amount.blank, group_numbers(lines, amount.codes).astype(np.int64)
    is_line &= (
        ~amount.blank & any_in(invoice, is_progress)[invoice] & ~any_in(same_amount, is_progress)[same_amount]
    )
    payments = Groups(table, group_numbers(invoice, is_line).astype(np.int64))
    return payments, is_line[payments.first_row]


def _starts_another(table: Table, owners: OwnerColumns) -> Mask:
    """Where a row names a new payee, job or amount, and so does not continue the row above."""
    if "application_ref" not in table:
        return np.ones(len(table), bool)
    compared = [owners[name].keys(key) for name, key in _IDENTITY.items() if name != "subcontract"]
    if table.layout.kind == "holds":
        compared += [table.columns[name].keys(str) for name in (*AMOUNTS, "invoice_date") if name in table]
    starts = np.zeros(len(table), bool)
    for keys in compared:
        starts[1:] |= stated(keys[1:]) & (keys[1:] != keys[nearest_above(stated(keys))][:-1])
    return starts


def split(groups: Groups, column: Column, key: Callable[[str], str]) -> Groups:
    """The groups, cut where their rows name different things. A blank goes with the row before it."""
    if column.blank.all():
        return groups
    keys, group = pd.Series(column.keys(key)), groups.of_row
    if column.blank.any():
        keys = keys.mask(column.blank).groupby(group).ffill().groupby(group).bfill()
    return Groups(groups.table, group_numbers(group, keys).astype(np.int64, copy=False))
