"""A tracker with its payees across the top, transposed so that each has a row."""

from collections.abc import Sequence
from dataclasses import replace

from kit.domain.requirement import Requirement
from kit.formats.sheet import Sheet, to_columns
from kit.read.options import ReadOptions
from kit.read.tables.detect import content
from kit.read.tables.detect.header_rows import fields_in
from kit.read.tables.detect.headings import read_heading
from kit.read.tables.fields import PAYEE
from kit.read.tables.grid import Row, filled, tidy_rows

NOTE = "The payees are across the top, so a row's number in a message is that of the payee's column."

_MOST_TITLES = 20  # rows
_MOST_ROWS = 300


def transposed(sheet: Sheet, options: ReadOptions) -> Sheet | None:
    """The sheet transposed, or None if it is not such a tracker."""
    if len(sheet) > _MOST_ROWS or sheet.printed:
        return None
    head = tidy_rows(sheet, 0, _MOST_TITLES)
    wide = next((at for at, row in enumerate(head) if filled(row) > 2), len(head))
    top = next((at for at, row in enumerate(head[: wide + 1]) if _names_payees(row, options)), None)
    if top is None:
        return None
    rows = tidy_rows(sheet, 0, len(sheet))
    below = [at for at in range(top + 1, len(rows)) if rows[at][0] and not _is_a_band(rows, at, options)]
    headings = {at: read_heading(rows[at][0], options) for at in below}
    tracked = [rows[at] for at, heading in headings.items() if heading.requirements or heading.period]
    cells = [cell for row in tracked for cell in row[1:] if cell]
    if len(tracked) < 2 or not content.are_marks(cells, options):
        return None
    unnamed = [at for at in range(top + 1, len(rows)) if any(rows[at]) and not rows[at][0]]
    column_of = {row: column for column, row in enumerate([*below, *unnamed], 1)}
    columns = [["Subcontractor", *rows[top][1:]], *(rows[at] for at in column_of)]
    return replace(
        sheet,
        columns=to_columns(zip(*columns, strict=True)),
        title="  ".join(filter(None, [*(cell for row in rows[:top] for cell in row), sheet.title])),
        coloured=frozenset((payee, column_of[row]) for row, payee in sheet.coloured if row in column_of),
        annotations=[
            one._replace(row=one.column, column=column_of.get(one.row, 0))
            for one in sheet.annotations
            if one.row == top or one.row in column_of
        ],
        widths=None,
        hidden_rows=frozenset(),
        merged=frozenset(),
    )


def _names_payees(row: Row, options: ReadOptions) -> bool:
    """Whether the row has a corner cell such as "Requirement", followed by names instead of headings."""
    corner, *fields = fields_in(row, options)
    names = [cell for cell in row[1:] if cell]
    if any(fields) or (row[0] and corner not in (*PAYEE, "item_class", "item_ref", "period")):
        return False

    def is_a_name(cell: str) -> bool:
        is_known = options.words.is_ignored(cell) or content.are_marks([cell], options)
        return bool(read_heading(cell, options).unknown) and not is_known and not cell[0].isdigit()

    return len(names) > 1 and content.mostly(names, is_a_name)


def _is_a_band(rows: Sequence[Row], at: int, options: ReadOptions) -> bool:
    """Whether the row only heads a group, as "Insurance" does alone on the line above "GL"."""
    if any(rows[at][1:]) or at + 1 == len(rows):
        return False
    band, first = (options.requirements.named_in(row[0])[0] for row in rows[at : at + 2])
    return first is not None and first.part is not None and band == Requirement(first.item_class)
