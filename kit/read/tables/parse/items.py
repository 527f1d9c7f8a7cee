"""Tables with a row for each compliance item, or for each document received."""

from typing import Any

import numpy as np
import pandas as pd

from kit.domain import facts, tables
from kit.domain.facts import Facts
from kit.domain.names import name_key
from kit.domain.problems import quoted
from kit.read.tables.arrays import ABSENT, BLANK, UNKNOWN, Ints, Mask, stated
from kit.read.tables.cells import is_an_exemption
from kit.read.tables.fields import ITEM, Field
from kit.read.tables.parse import values
from kit.read.tables.parse.grouped import Groups
from kit.read.tables.parse.listed import names_of_rows, read_requirements, with_end_dates_sorted
from kit.read.tables.parse.marks import NOT_RECEIVED, SATISFIED, WAIVED, combined, marks_of, read_marks
from kit.read.tables.parse.owners import owner_columns, read_listed_owners, read_references
from kit.read.tables.table import Table
from kit.read.vocabulary import status_key

_OPEN = values.FLAGS.index("open")


def read_own_items(payments: Groups, holding: Ints, citing: Mask) -> pd.DataFrame:
    """The items of a one-table register, each under the payment of its row."""
    table = payments.table
    described = np.any([~table.columns[name].blank for name in ITEM if name in table], axis=0)
    rows = np.flatnonzero(described | np.isin(holding, (values.YES, UNKNOWN)))
    own = {"hold": payments.of_row[rows], "holding": ((holding == values.YES) & citing)[rows]}
    return tables.table(facts.ITEMS, own | _item_columns(table, rows, _requirements(table)))


def read_listed_items(table: Table) -> Facts:
    owners, rows = read_listed_owners(table)
    names = names_of_rows(table)
    table = with_end_dates_sorted(table, names)
    of_row = read_requirements(table, names)
    of_row["contact"] = values.read_names(table, "contact").categorical()
    columns = owner_columns(owners, rows) | _item_columns(table, rows, of_row["requirement"])
    return Facts(items=tables.table(facts.ITEMS, columns | {name: one[rows] for name, one in of_row.items()}))


def read_receipts(table: Table) -> Facts:
    owners, rows = read_listed_owners(table)
    received = values.read_dates(table, "evidence_received")
    table.report(
        received == BLANK,
        "warning",
        "undated_document",
        "This document has no date, so it does not count as received. Fill the date in if it was.",
    )
    columns = owner_columns(owners, rows) | _name_columns(table, rows, _requirements(table))
    return Facts(
        receipts=tables.table(facts.RECEIPTS, columns | values.date_columns("received_on", received[rows]))
    )


def _requirements(table: Table) -> pd.Categorical:
    requirements = values.read_names(table, "item_class").categorical()
    requirements[table.misaligned] = None
    return requirements


def _name_columns(table: Table, rows: Ints, requirements: pd.Categorical) -> dict[str, Any]:
    return {
        **table.places(rows),
        "item_ref": read_references(table, "item_ref").categorical().take(rows),
        "requirement": requirements[rows],
        "period": values.read_periods(table).categorical()[rows],
    }


def _item_columns(table: Table, rows: Ints, requirements: pd.Categorical) -> dict[str, Any]:
    is_a_list = table.layout.kind == "items"
    if "last_verified" not in table and not is_a_list:
        table.remarks.on_header("warning", "no_check_date", _no_check_date(table))
    received = values.read_dates(table, "evidence_received")
    flags, expires = _flags(table), values.missing(table)
    blank = np.zeros(len(table), bool)
    if "expires_on" in table:
        flags, expires = _with_expiry(table, flags)
    if table.columns.keys().isdisjoint(("flag_status", "complied")) or (
        is_a_list and "last_verified" not in table
    ):
        flags = np.where((flags == ABSENT) & is_a_list, BLANK, flags)
        blank = (flags == BLANK) & ~stated(received)
        flags = np.select([blank, flags == BLANK], [NOT_RECEIVED, SATISFIED], flags)
    if "required" in table:
        excused = values.read_answers(table, "required") == values.NO
        flags, blank = np.where(excused, WAIVED, flags), blank & ~excused
        expires = np.where(excused, BLANK, expires)
    flags = flags[rows]
    columns = _name_columns(table, rows, requirements)
    unnamed = columns["requirement"].isna() & ~table.misaligned[rows]
    table.report(rows[unnamed], "error", "no_requirement", "This row has no requirement. Fill it in.")
    message = "This requirement has no status. Fill it in."
    table.report(rows[np.isin(flags, (BLANK, ABSENT))], "error", "no_status", message)
    giving: tuple[Field, ...] = ("flag_status", "complied", "expires_on", "evidence_received")
    return columns | {
        **table.cells("status", rows, table.column_number(*map(table.columns.get, giving))),
        **table.cells("expiry", rows, table.column_number(table.columns.get("expires_on"))),
        "policy_number": values.read_names(table, "policy_number").categorical()[rows],
        "flag_status": values.as_words(flags, values.FLAGS),
        "effective_on": values.as_dates(values.read_dates(table, "effective_on")[rows]),
        **values.date_columns("expires_on", expires[rows]),
        **values.date_columns("last_verified", values.read_dates(table, "last_verified", UNKNOWN)[rows]),
        **values.date_columns("evidence_received", received[rows]),
        "blank": blank[rows],
        "no_check_date": np.full(len(rows), "last_verified" not in table),
        "no_evidence_log": np.full(len(rows), "evidence_received" not in table),
    }


def _flags(table: Table) -> Ints:
    words = table.options.words
    if "flag_status" in table:
        is_hand_kept = table.layout.kind == "items" and "last_verified" not in table
        known = words.marks if "expires_on" in table or is_hand_kept else words.statuses
        return values.read_words(
            table, "flag_status", table.columns["flag_status"], "statuses", known, values.FLAGS
        )
    if "complied" in table:
        answers = values.read_answers(table, "complied")
        return np.select([answers == values.YES, answers == values.NO], [SATISFIED, _OPEN], answers)
    if "expires_on" in table or ("evidence_received" in table and table.layout.kind == "items"):
        return values.missing(table)
    message = "No column gives the status."
    table.remarks.on_header("error", "no_status.no_column", message, everywhere=True)
    return values.missing(table, UNKNOWN)


def _with_expiry(table: Table, flags: Ints) -> tuple[Ints, Ints]:
    """The flags and the expiry dates. People also type "Exempt" or "pending" where the date should be."""
    column = table.columns["expires_on"].without_times
    has_status = stated(flags).any()  # then "N/A" only says that the item does not expire
    absent = [text for text in column.texts if table.options.words.is_absent(text)]
    marks = marks_of(table)
    reading = read_marks(
        table, column.without([t for t in absent if has_status or status_key(t) != "na"]), "expiry", marks
    )
    flags = np.where(flags == ABSENT, BLANK, flags)
    is_exempt = values.read_names(table, "flag_status").where(is_an_exemption)
    flags = np.where(
        (reading.is_limited | is_exempt & stated(reading.expires)) & (flags == WAIVED), SATISFIED, flags
    )
    both = combined([reading._replace(flag=flags), reading]).flag
    return np.where(stated(flags) & (reading.flag == SATISFIED), flags, both), reading.expires


def _no_check_date(table: Table) -> str:
    misleading = table.options.words.misleading_columns
    lookalikes = [
        quoted(name) for name in table.layout.unused if misleading.get(name_key(name)) == "last_verified"
    ]
    not_used = f" Not taken for it, since an upload or a setting can change it: {', '.join(lookalikes)}."
    unknown = "No column says when each requirement was last checked, so that is unknown."
    return unknown + not_used if lookalikes else unknown
