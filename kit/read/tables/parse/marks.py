"""A column of a tracker's ticks, statuses and dates, as values. What is not understood is asked about."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kit.domain.formatting import spelt_out
from kit.domain.problems import quoted
from kit.read.tables.arrays import BLANK, UNKNOWN, Ints, Mask, stated
from kit.read.tables.cells import Cell, Marks, read_cell, with_legend
from kit.read.tables.column import Column
from kit.read.tables.fields import Role
from kit.read.tables.parse import values
from kit.read.tables.table import Table
from kit.read.vocabulary import status_key
from kit.text.dates import DATE_IN_TEXT

SATISFIED, WAIVED, NOT_RECEIVED = map(values.FLAGS.index, ("satisfied", "waived", "not_received"))

_IN_HAND = re.compile(r"(?i)\W*(?!yes\b|true\b|[xy]\b)[a-z]{2}")  # a word such as "received"
_TICKS = set("✓✔√☑✅")
# What yes and no mean under such headers as "Required", "Exempt" and "Missing". None says nothing.
_ANSWERS: dict[Role, dict[str, str | None]] = {
    "required": {"yes": None, "no": "waived"},
    "exempt": {"yes": "waived", "no": None},
    "lacking": {"yes": "open", "no": "satisfied"},
    "adverse": {"yes": "open", "no": None},
    "no_work": {"yes": "satisfied", "no": None},
}


class ColumnMarks(NamedTuple):
    """For each row, a position in FLAGS and days since 1970."""

    flag: Ints
    starts: Ints
    expires: Ints
    received: Ints
    excused: Mask  # a column says that it is not required, whatever the others say
    is_limited: Mask  # it is excused only until the expiry date


def marks_of(table: Table) -> Marks:
    """The usual marks, as the table's own legend and the mapping change them."""
    marks = dict(table.options.words.marks)
    if _crosses_beside_ticks(table):
        marks.pop("x", None)
    return with_legend(marks, table.legend) | values.answers_on(table, "statuses")


def read_marks(table: Table, column: Column, role: Role, marks: Marks) -> ColumnMarks:
    """Reads a column of marks. `role` says what a date with no label means, such as "expiry"."""
    is_an_end, role = role == "exempt_until", "expiry" if role == "exempt_until" else role
    cells = [_cell(table, text, role, marks) for text in column.texts]
    unknown = column.per_row([cell is None for cell in cells]).astype(bool)
    _ask(table, column, cells, unknown, marks)
    known = [cell or Cell() for cell in cells]

    def days(texts: list[str]) -> Ints:
        return values.dates_in(table, column.replaced(texts)) if any(texts) else values.missing(table)

    def dates(kind: Role, labelled: list[str]) -> Ints:
        return days([text or cell.date * (role == kind) for cell, text in zip(known, labelled, strict=True)])

    expires = dates("expiry", [cell.expires for cell in known])
    flags = column.per_row([_flag(cell) for cell in known])
    if role == "expiry":
        expires[unknown] = UNKNOWN
    # An exemption with an end is like cover: in order until then.
    is_excused = (flags == WAIVED) & (role in _ANSWERS)
    is_limited = (expires != BLANK) & ((flags == WAIVED) | is_an_end | (role == "exempt"))
    flags[is_limited & (flags == WAIVED)] = SATISFIED
    flags[
        unknown | table.misaligned | _coloured(table, column) | ((expires == UNKNOWN) & (flags == SATISFIED))
    ] = UNKNOWN
    return ColumnMarks(
        flags,
        days([cell.starts for cell in known]),
        expires,
        dates("received", [cell.received for cell in known]),
        is_excused,
        is_limited,
    )


def combined(readings: Sequence[ColumnMarks]) -> ColumnMarks:
    """Merges several columns about one item. An open status wins, then an unknown one, then a good one."""
    flags, *dates, excused, limited = (np.array(part) for part in zip(*readings, strict=True))
    weight = 4 * is_open(flags) + 3 * (flags == UNKNOWN) + 2 * (flags == SATISFIED) + (flags == WAIVED)
    flag = np.take_along_axis(flags, weight.argmax(axis=0)[None], axis=0)[0]
    starts, expires, received = (
        np.where((days == UNKNOWN).any(axis=0), UNKNOWN, days.max(axis=0)) for days in dates
    )
    is_excused, is_limited = np.asarray(excused.any(axis=0)), np.asarray(limited.any(axis=0))
    flag = np.where(is_excused, np.where(is_limited, SATISFIED, WAIVED), flag)
    return ColumnMarks(flag, starts, expires, received, is_excused, is_limited)


def is_open(flags: Ints) -> Mask:
    return np.asarray(stated(flags) & (flags != SATISFIED) & (flags != WAIVED))


def _cell(table: Table, text: str, role: Role, marks: Marks) -> Cell | None:
    if not text:
        return Cell()
    if role in _ANSWERS:
        if answer := table.options.words.answers.get(status_key(text)):
            return Cell(_ANSWERS[role][answer])
        if role != "required" and table.options.words.is_absent(text):
            return Cell()
        if role == "required" and status_key(text) in ("required", "req", "reqd"):
            return Cell()
    cell = read_cell(text, marks)
    if cell and role == "expiry" and (cell.has_no_year or (text.isdecimal() and len(text) > 5)):
        return None
    if cell and role in ("lacking", "adverse") and _flag(cell) == SATISFIED and not _IN_HAND.match(text):
        return Cell("open")  # a tick or a date says yes to the header
    return cell


def _flag(cell: Cell) -> int:
    if cell.flag:
        return values.FLAGS.index(cell.flag)
    return SATISFIED if cell.dates or cell.has_no_year else BLANK


def _ask(table: Table, column: Column, cells: Sequence[Cell | None], unknown: Mask, marks: Marks) -> None:
    """Reports the cells that were not understood, and asks the user what they mean."""
    usual, answered = table.options.words.marks, values.answers_on(table, "statuses")
    for text, cell, row in zip(column.texts, cells, column.first_rows, strict=True):
        is_answered = status_key(text) in answered and status_key(text) not in usual
        if (cell is None and not DATE_IN_TEXT.fullmatch(text)) or is_answered:
            table.remarks.ask("statuses", text, int(table.lines[row]), values.proposed_meaning(text, usual))

    def not_a_date(text: str) -> str:
        return f"{quoted(text)} is not a date. Write it like 2027-03-04."

    def why(text: str) -> str:
        near = values.proposed_meaning(text, usual)
        meanings = spelt_out(near).lower() if near else values.one_of(values.FLAGS)
        return (
            f"{quoted(text)} is neither a whole date nor a status with one clear meaning, so the status is "
            f"unknown. It may mean {meanings}."
        )

    if not unknown.any():
        return
    no_dates = column.is_any([text for text in column.texts if DATE_IN_TEXT.fullmatch(text)])
    table.report_cells(column, unknown & no_dates, "warning", "unknown_cell", not_a_date)
    table.report_cells(column, unknown & ~no_dates, "warning", "unknown_cell.status", why)


def _coloured(table: Table, column: Column) -> Mask:
    if column.header not in table.coloured:
        return np.zeros(len(table), bool)
    coloured = np.isin(table.lines, table.coloured[column.header]) & column.blank
    message = (
        f"Column {quoted(column.header)}: this cell has only a colour, so the status is unknown. Type what "
        "the colour means."
    )
    table.report(coloured, "warning", "unknown_cell", message)
    return coloured


def _crosses_beside_ticks(table: Table) -> bool:
    """Whether X may mean no: a column has only ticks and X's, and no tracked cell is blank."""
    columns = [set(map(status_key, column.texts)) - {"na"} for column in table.tracked.values()]
    has_blanks = any("" in keys for keys in columns)
    return not has_blanks and any({"x"} < keys <= {"x", *_TICKS} for keys in columns)
