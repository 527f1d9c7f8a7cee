"""Cells whose text starts above the rest of their row.

A browser centres cells vertically, and a spreadsheet aligns them at the bottom. Either way a long memo starts
above its record, and must not be given to the previous one.
"""

from collections.abc import Sequence
from itertools import pairwise

from kit.formats.pages import joined
from kit.formats.printed.columns import Cells, ColumnEdges
from kit.formats.printed.lines import PrintedLine

_NOTICEABLE = 0.3  # points
_FAR = 1_000.0


def move_wrapped_down(lines: Sequence[PrintedLine], rows: list[Cells], columns: ColumnEdges) -> None:
    """Move the text that stands above its record into that record's row. `rows` has each line's cells."""
    details = [at for at, line in enumerate(lines) if rows[at] and columns.is_detail(line)]
    widths: dict[int, float] = {}
    for at in details:
        for column, cell in rows[at].items():
            widths[column] = max(widths.get(column, 0), cell.right - cell.left)
    steps = [_step(lines, at) for before, at in pairwise(details) if at == before + 1]
    row_height = min(steps, default=_FAR)
    for before, record in pairwise([-1, *details]):
        if record == before + 1:
            continue
        # Lines of one cell are closer than rows are, so the record begins at the widest step.
        between = range(before + 1, record + 1)
        widest = max(_step(lines, at) for at in between)
        start = max(at for at in between if _step(lines, at) > widest - _NOTICEABLE)
        for at in reversed(range(start, record)):
            step = _step(lines, at + 1)
            is_centred = _step(lines, record) < 0.8 * lines[record].box.height
            if step > row_height - _NOTICEABLE or not _fits(rows[at], columns):
                break
            if not is_centred and not _wraps_into(rows[at], rows[record], widths):
                break
            for column, cell in rows[at].items():
                rows[record][column] = (
                    joined([cell, rows[record][column]]) if column in rows[record] else cell
                )
            rows[at] = {}


def _step(lines: Sequence[PrintedLine], at: int) -> float:
    """How far below the line before it a line stands."""
    if not at or not lines[at - 1].words or lines[at - 1].page != lines[at].page:
        return _FAR
    return lines[at].middle - lines[at - 1].middle


def _fits(cells: Cells, columns: ColumnEdges) -> bool:
    """Whether each cell stays within its own column."""
    return bool(cells) and all(columns.span(cell) == (column, column) for column, cell in cells.items())


def _wraps_into(cells: Cells, record: Cells, widths: dict[int, float]) -> bool:
    """Whether each cell was too full to take the text that the record has under it."""
    return all(
        column in record
        and cell.right - cell.left + record[column].right - record[column].left > 0.9 * widths[column]
        for column, cell in cells.items()
    )
