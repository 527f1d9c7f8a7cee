"""A grid of text, as a CSV file or one sheet of a workbook holds it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa

DateOrder = Literal["mdy", "dmy"]
IsHeader = Callable[[Sequence[str]], bool]  # whether a row of cells names the columns of a table

TEXT_BOX = "Text box"
_BATCH_ROWS = 500


class Annotation(NamedTuple):
    """A cell's comment, a text box over it, or what a legend says of its colour or mark."""

    row: int
    column: int
    what: str  # "Comment", "Red fill"
    text: str


@dataclass(frozen=True, eq=False)
class Sheet:
    """Row n, as a spreadsheet numbers it, is at position n - 1 of each column. No header is picked yet."""

    file: str
    columns: Sequence[pa.ChunkedArray]
    tab: str | None = None  # where the file has several
    widths: npt.NDArray[np.int32] | None = None  # for CSV, the number of cells in each row
    title: str = ""  # the tab's name, even where the file has no other
    date_order: DateOrder | None = None  # as the workbook's explicit date formats show it
    hidden_rows: frozenset[int] = frozenset()  # positions of filled rows that are hidden or filtered out
    coloured: frozenset[tuple[int, int]] = frozenset()  # (row, column) of empty cells marked by a fill alone
    merged: frozenset[tuple[int, int, int]] = frozenset()  # (row, first column, last column), merged across
    printed: bool = False  # cut from printed lines, where a long cell wraps onto the next
    annotations: Sequence[Annotation] = ()
    hidden_tabs: Sequence["Sheet"] = ()  # a file's first sheet carries them, to be searched for notes

    @property
    def name(self) -> str:
        return self.file if self.tab is None else f"{self.file} [{self.tab}]"

    @property
    def file_title(self) -> str:
        return PurePosixPath(self.file).stem.replace("_", " ")

    @property
    def heading(self) -> str:
        """What it is known by: its tab's name, or its file's where it has no other tab."""
        return self.title if self.tab else self.file_title

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def top(self, count: int) -> list[tuple[str, ...]]:
        return list(zip(*(column[:count].to_pylist() for column in self.columns), strict=True))


def to_columns(rows: Iterable[Sequence[str]]) -> list[pa.ChunkedArray]:
    """Rows to columns, a batch at a time. Short rows are filled with blanks."""
    columns: list[list[pa.Array]] = []
    height, remaining = 0, iter(rows)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        cells = list(zip_longest(*batch, fillvalue=""))
        columns += [[pa.repeat("", height)] for _ in cells[len(columns) :]]
        for at, chunks in enumerate(columns):
            chunks.append(pa.array(cells[at], pa.string()) if at < len(cells) else pa.repeat("", len(batch)))
        height += len(batch)
    return [pa.chunked_array(chunks) for chunks in columns]
