"""Applies a workbook's formatting to its stored values, to give the sheet as a person sees it."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from kit.domain.problems import quoted
from kit.formats import limits
from kit.formats.fills import marked_by_fill
from kit.formats.legends import Painted, explained, legend_of
from kit.formats.looks import PLAIN, Look, symbol
from kit.formats.sheet import TEXT_BOX, Annotation, Sheet, to_columns

Mask = npt.NDArray[np.bool_]

NO_RESULT = "#FORMULA (no saved result)"
_NUMBER = r"^-?\d+(\.\d+)?$"
_AUTHOR = re.compile(
    r"\A[A-Z][a-z.'-]+,? [A-Z][a-z][\w.'-]*:\r?\n|\A(?:Author|Owner|User|Admin):\r?\n"
)  # Excel adds it
_ROWS_NAMED = 10


class Merge(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Grid:
    """One tab as its file stores it. Rows and columns are counted from 0."""

    title: str = ""
    visible: bool = True
    columns: list[pa.ChunkedArray] = field(default_factory=list)
    # For each look and column, the rows whose cells have that look.
    looks: dict[tuple[Look, int], "array[int]"] = field(
        default_factory=lambda: defaultdict(lambda: array("i"))
    )
    # By column and row: texts that replace the stored value, such as #N/A.
    texts: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    struck_rows: set[int] = field(default_factory=set)  # where text has been left out
    comments: list[tuple[int, int, str]] = field(default_factory=list)  # by row and column
    text_boxes: list[tuple[int, int, str]] = field(default_factory=list)

    def format_cell(self, row: int, column: int, look: Look, across: int = 1, down: int = 1) -> None:
        if look != PLAIN:
            self.looks[look, column].append(row)
        if across > 1 or down > 1:
            self.merges.append(Merge(row, column, row + down - 1, column + across - 1))

    def fill(self, rows: Iterable[tuple[int, Sequence[str]]]) -> None:
        """Take the values from rows in order, each with its position. Empty rows may be skipped."""
        self.columns = to_columns(_every_row(rows))


def check_size(height: int, width: int) -> None:
    limits.REGISTER_ROWS.check(height)
    limits.WORKBOOK_CELLS.check(height * width)


def put(cells: list[str], column: int, text: str, times: int = 1) -> None:
    """Add a cell to a row that is being built from the left, padding any gap with blanks."""
    if text:
        limits.REGISTER_COLUMNS.check(column + times)
        cells += [""] * (column - len(cells)) + [text] * times


@lru_cache(maxsize=4096, typed=True)  # a register has few different dates
def cell_text(value: object) -> str:
    if isinstance(value, float):
        text = f"{value:.15g}"
        # Written with three decimals, 123.456 would read as thousands.
        return f"{text}0" if text[-4:-3] == "." else text
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def to_sheets(file: str, grids: Iterable[Grid], warn: Callable[[str], None]) -> list[Sheet]:
    """The visible grids as sheets. One with no date order of its own takes that of the others."""
    seen = [(grid, *_as_seen(file, grid)) for grid in grids if grid.columns]
    legends = {what: legend_of([painted[what] for _, _, painted in seen]) for what in ("fill", "text")}
    sheets, hidden = [], []
    for grid, sheet, painted in seen:
        colours = (
            Annotation(*at, f"{name.title()} {what}", text)
            for what, legend in legends.items()
            for at, name, text in explained(painted[what], legend)
        )
        annotated = replace(sheet, annotations=(*sheet.annotations, *colours))
        if not grid.visible:
            hidden.append(replace(annotated, tab=f"{grid.title}, hidden"))
            warn(
                f"The hidden sheet {quoted(grid.title)} was not read. "
                "Unhide it if it belongs to the register."
            )
            continue
        sheets.append(annotated)
        if grid.struck_rows:
            warn(_struck_out(grid))
    sheets[:1] = [replace(first, hidden_tabs=hidden) for first in sheets[:1]]
    orders = {sheet.date_order for sheet in sheets} - {None}
    shared_order = orders.pop() if len(orders) == 1 else None
    return [
        replace(
            sheet, tab=sheet.title if len(sheets) > 1 else None, date_order=sheet.date_order or shared_order
        )
        for sheet in sheets
    ]


def _every_row(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Sequence[str]]:
    """The rows, with an empty one for each position that was skipped."""
    height = width = 0
    for position, cells in rows:
        if cells:
            width = max(width, len(cells))
            check_size(position + 1, width)
            yield from repeat((), position - height)
            yield cells
            height = max(height, position) + 1


def _as_seen(file: str, grid: Grid) -> tuple[Sheet, dict[str, Painted]]:
    """The grid with its errors, strike-outs, symbol fonts, currency formats and merges applied."""
    columns, height = grid.columns, len(grid.columns[0])
    for at, texts in grid.texts.items():
        rows = sorted(row for row in texts if row < height)
        if at < len(columns):
            columns[at] = _replaced(columns[at], rows, [texts[row] for row in rows])
    stored = np.array([pc.not_equal(pc.utf8_trim_whitespace(column), "") for column in columns], bool)
    filled, orders = stored.copy(), set()
    fills, colours = np.zeros(stored.shape, np.int16), {"": 0}
    inks, ink_colours = fills.copy(), {"": 0}
    for (look, at), listed in grid.looks.items():
        if at >= len(columns):
            continue
        styled = np.unique(listed)
        styled = styled[styled < height]
        fills[at, styled] = colours.setdefault(look.fill, len(colours))
        styled = styled[stored[at, styled]]
        inks[at, styled] = ink_colours.setdefault(look.ink, len(ink_colours))
        if look.struck:
            grid.struck_rows.update(styled.tolist())
            filled[at, styled] = False
        if len(styled) and look.date_order:
            orders.add(look.date_order)
        if len(styled) and (look.struck or look.font or look.currency or look.remark):
            columns[at] = _replaced(columns[at], styled, _shown(columns[at].take(styled), look))
    merges = [
        Merge(top, left, min(bottom, height - 1), min(right, len(columns) - 1))
        for top, left, bottom, right in grid.merges
        if top < height and left < len(columns)
    ]
    _merge(columns, merges, stored, fills)
    margin = int(stored.any(axis=1).argmax())  # empty columns left of the table
    sheet = Sheet(
        file,
        columns[margin:],
        title=grid.title,
        date_order=orders.pop() if len(orders) == 1 else None,
        hidden_rows=frozenset(grid.hidden_rows.intersection(np.flatnonzero(filled.any(axis=0)).tolist())),
        coloured=marked_by_fill(stored[margin:], fills[margin:]),
        merged=frozenset(
            (row, left - margin, right - margin)
            for top, left, bottom, right in merges
            if margin <= left < right
            for row in range(top, bottom + 1)
        ),
        annotations=[
            Annotation(row, column - margin, what, said)
            for what, texts in (("Comment", grid.comments), (TEXT_BOX, grid.text_boxes))
            for row, column, text in texts
            if (said := " ".join(_AUTHOR.sub("", text).split()))
        ],
    )
    # A legend's sample may stand in the margin.
    filled_in = Painted(grid.title, columns, stored, fills, list(colours), margin)
    return sheet, {"fill": filled_in, "text": filled_in._replace(fills=inks, colours=list(ink_colours))}


def _shown(cells: pa.ChunkedArray, look: Look) -> pa.Array | list[str]:
    if look.struck:
        return [""] * len(cells)
    if look.font:
        return [symbol(cell, look.font) for cell in cells.to_pylist()]
    if look.remark:
        return [look.remark.replace("{}", cell, 1) for cell in cells.to_pylist()]
    priced = pc.binary_join_element_wise(look.currency, cells, "")
    return pc.if_else(pc.match_substring_regex(cells, _NUMBER), priced, cells).combine_chunks()


def _replaced(column: pa.ChunkedArray, rows: npt.ArrayLike, texts: pa.Array | list[str]) -> pa.ChunkedArray:
    chosen = np.zeros(len(column), bool)
    chosen[np.asarray(rows, int)] = True
    return pa.chunked_array(
        [pc.replace_with_mask(column.combine_chunks(), chosen, pa.array(texts, pa.string()))]
    )


def _merge(
    columns: list[pa.ChunkedArray], merges: list[Merge], stored: Mask, fills: npt.NDArray[np.int16]
) -> None:
    """Copy a merged cell's value down its first column, and blank the other cells that it covers."""
    height = stored.shape[1]
    sources: dict[int, npt.NDArray[np.int64]] = defaultdict(lambda: np.arange(height))
    for top, left, bottom, right in merges:
        rows = slice(top, bottom + 1)
        sources[left][rows] = top
        for covered in range(left + 1, right + 1):
            sources[covered][rows] = height  # the blank that is added below
        stored[left : right + 1, rows] = stored[left, top]
        fills[left : right + 1, rows] = fills[left, top]
    for at, source in sources.items():
        columns[at] = pa.chunked_array([*columns[at].chunks, pa.array([""])]).take(source)


def _struck_out(grid: Grid) -> str:
    rows = [str(row + 1) for row in sorted(grid.struck_rows)]
    named = ", ".join(rows[:_ROWS_NAMED]) + " and more" * (len(rows) > _ROWS_NAMED)
    return (
        f"Text that is struck out or hidden was not read, in row{'s' * (len(rows) > 1)} {named}"
        f"{f' of {quoted(grid.title)}' if grid.title else ''}. If it still counts, restore it."
    )
