"""Whom a row is about: its payee, job, subcontract and payment."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from kit.domain.problems import quoted
from kit.read.tables.arrays import Ints, nearest_above
from kit.read.tables.column import Column
from kit.read.tables.fields import JOB, LABELS, OWNER, Field
from kit.read.tables.numbered import jobs_alone, numbers_and_names
from kit.read.tables.parse.values import read_names
from kit.read.tables.table import Table

OwnerColumns = dict[Field, Column]  # for every field of OWNER

_EVERY_JOB = r"^(all|all (jobs|projects|contracts|subcontracts)|blanket|master|various|company[- ]?wide)$"
_ERRORS = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "NaN", "nan"]


def read_owners(table: Table) -> OwnerColumns:
    owners = {field: _read(table, field) if field in table else Column.blanks(len(table)) for field in OWNER}
    if "payee_name" in table and "payee_number" not in table:
        owners["payee_number"], owners["payee_name"] = numbers_and_names(owners["payee_name"], of_jobs=False)
    if "project" in table and "project_number" not in table:
        owners["project_number"], owners["project"] = numbers_and_names(owners["project"], of_jobs=True)
    return owners


def _read(table: Table, field: Field) -> Column:
    is_a_name = field in ("payee_name", "project", "subcontract")
    column = _read_owner_names(table, field) if is_a_name else read_references(table, field)
    if field in (*JOB, "subcontract"):
        column = column.without(column.matching(_EVERY_JOB))
    if field == "project":
        return jobs_alone(column)
    return _without_thousands(column) if field == "payee_number" else column


def read_listed_owners(table: Table) -> tuple[OwnerColumns, Ints]:
    """The owners and the rows that have one, where a payee may be named only on its first row."""
    table.report_hidden()
    owners = read_owners(table)
    named = ~(owners["payee_name"].blank & owners["payee_number"].blank)
    # A name such as #REF! is an unknown payee, so its row does not continue the one above.
    lost = read_names(table, "payee_name").is_any(_ERRORS)
    placed = named[nearest_above(named | lost)]
    if not named.all():
        for field in set(OWNER) - {"application_ref"}:
            owners[field] = owners[field].take(nearest_above(named | ~owners[field].blank))
    message = "This row names no payee, so it belongs to no payment. Fill the payee in."
    table.report(~placed, "error", "row_without_payee", message)
    table.report(
        ~named & placed,
        "warning",
        "payee_from_above",
        "This row names no payee, so it was taken to go on from the row above, with the same payee and "
        "subcontract. Fill them in if that is wrong.",
    )
    return owners, np.flatnonzero(placed)


def owner_columns(owners: OwnerColumns, rows: Ints | None = None) -> dict[str, Any]:
    """Those that any row fills."""
    filled = {field: column for field, column in owners.items() if not column.blank.all()}
    taken = {field: column if rows is None else column.take(rows) for field, column in filled.items()}
    return {
        field: one.strings() if field == "application_ref" else one.categorical()
        for field, one in taken.items()
    }


def read_references(table: Table, field: Field) -> Column:
    column = read_names(table, field).without(_ERRORS)
    table.report_cells(
        column,
        column.matches(r"^\d[.,]\d+E\+\d+$"),
        "warning",
        "rounded_reference",
        lambda text: (
            f"{quoted(text)} looks like a reference that a spreadsheet has rounded, so two may "
            "have become one. Export the column as text."
        ),
    )
    return column


def _read_owner_names(table: Table, field: Field) -> Column:
    """A formula's error is read as blank. Taken for a job's name, it would split one invoice in two."""
    column = read_names(table, field)
    if field != "payee_name":
        why = f"this is a formula's error, so the {LABELS[field]} is unknown. Fill it in."
        table.report_cells(column, column.is_any(_ERRORS), "warning", "formula_error", lambda _: why)
    return column.without(_ERRORS)


def _without_thousands(numbers: Column) -> Column:
    """A spreadsheet may have written vendor 10010 as 10,010."""
    return numbers.reworded(pc.replace_substring_regex(numbers.words, r"^(\d{1,3})[, ](\d{3})$", r"\1\2"))
