"""A recognised table: the columns that are read, for the rows that are records."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple, overload

import numpy as np
import pandas as pd

from kit.domain.columns import typed
from kit.domain.formatting import count
from kit.domain.problems import Severity, quoted
from kit.read.options import ReadOptions
from kit.read.tables.arrays import Ints, Mask
from kit.read.tables.column import Column
from kit.read.tables.fields import DATES, Field
from kit.read.tables.layout import Layout
from kit.read.tables.remarks import Remarks
from kit.text.dates import DATE_IN_TEXT, FileOrder, parse_date


class PrintedTotal(NamedTuple):
    line: int
    rows_above: int  # how many records come before it
    amounts: dict[Field, str]


@dataclass(eq=False)
class Table:
    layout: Layout
    columns: dict[Field, Column]
    tracked: dict[str, Column]  # a tracker's columns for requirements, by header
    lines: Ints  # each record's row number in the sheet
    misaligned: Mask  # CSV rows with the wrong number of cells, all of whose values are unknown
    hidden: Mask
    listed_as: Column  # the state that a tab, title or heading such as "Paid" gives each record
    coloured: Mapping[str, Sequence[int]]  # by header, the lines of cells that have only a colour
    totals: Sequence[PrintedTotal]
    group_starts: Sequence[int]  # the first record under each caption
    other_lines: tuple[Ints, Ints]  # captions and wrapped lines: a record, and a line that belongs to it
    legend: Sequence[Sequence[str]]  # the titles and notes, any of which may explain a mark
    unread: Sequence[tuple[int, Column]]  # the other columns, each with its number
    under: Callable[[str], Column]  # the records' cells under any header, read or not
    options: ReadOptions
    remarks: Remarks
    date_order: FileOrder | None = None
    about: date | None = None  # the latest hold or invoice date in the import: roughly, the present

    @property
    def source(self) -> str:
        return self.layout.source

    @property
    def unreported(self) -> "Table":
        """For reading a column a second time, since its faults are reported once."""
        return replace(self, remarks=Remarks(self.source, 0))

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, field: Field) -> bool:
        return field in self.columns

    def having(self, *fields: Field) -> list[Field]:
        """Those that it has a column for."""
        return [field for field in fields if field in self.columns]

    def date_texts(self) -> Iterator[str]:
        for name in self.having(*DATES):
            yield from self.columns[name].without_times.texts
        periods = [self.columns["period"]] if "period" in self else []
        for column in (*self.tracked.values(), *periods):
            yield from (day for text in column.texts for day in DATE_IN_TEXT.findall(text))

    def is_planned(self, text: str) -> bool:
        """Whether it is a date after today. None is in a file whose holds are dated later still."""
        day, today = parse_date(text).read(self.date_order), date.today()
        return day is not None and day > today >= (self.about or today)

    def places(self, rows: Ints) -> dict[str, Any]:
        return {"source": typed([self.source], "category").repeat(len(rows)), "line": self.lines[rows]}

    def column_number(self, *choices: Column | None) -> int:
        """On the sheet, of the first of these that it has. 0 if it has none."""
        headers = self.layout.headers
        return next((headers.index(one.header) + 1 for one in choices if one and one.header in headers), 0)

    def cells(self, name: str, rows: Ints, numbers: Ints | int) -> dict[str, Any]:
        """Two of the columns `ITEM_CELLS`: for each of these records, a column's number and its text."""
        numbers, codes, texts = np.broadcast_to(numbers, len(rows)), np.zeros(len(rows), np.intp), [""]
        for column in (*self.columns.values(), *self.tracked.values()):
            if (is_its := numbers == (self.column_number(column) or -1)).any():
                codes[is_its] = len(texts) + column.codes[rows[is_its]]
                texts += column.texts
        written = Column.of_texts(texts).take(codes).categorical()
        return {
            f"{name}_column": pd.arrays.IntegerArray(numbers.astype(np.int32), numbers == 0),
            f"{name}_written": written,
        }

    def report(self, rows: Mask | Ints, severity: Severity, code: str, message: str) -> None:
        self.remarks.on_lines(self.lines[rows].tolist(), severity, code, message)

    def report_hidden(self, worth: str = "") -> None:
        rows = count(int(self.hidden.sum()), "row is", "rows are")
        message = (
            f"{rows} hidden or filtered out{worth}, and still counted. Delete any that should not count, "
            "and show the rest."
        )
        self.report(self.hidden, "warning", "hidden_rows", message)

    def report_cells(
        self, column: Column, marked: Mask, severity: Severity, code: str, why: Callable[[str], str]
    ) -> None:
        """One problem for each distinct text among the marked cells of a column."""
        if not len(rows := np.flatnonzero(marked & ~self.misaligned)):
            return
        cells = zip(self.lines[rows].tolist(), column.texts_at(rows), strict=True)
        self.remarks.on_texts(
            cells, severity, code, lambda text: f"Column {quoted(column.header)}: {why(text)}"
        )


class ShownRows(Sequence[str]):
    """A table as lines of text, made when asked for. Columns that were not read never show."""

    def __init__(self, table: Table) -> None:
        self._columns = {
            column.header: column for column in (*table.columns.values(), *table.tracked.values())
        }
        self._lines = table.lines

    def __len__(self) -> int:
        return int(self._lines[-1]) if len(self._lines) else 0

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        line = range(len(self))[index] + 1
        row = int(np.searchsorted(self._lines, line))
        if self._lines[row] != line:
            return ""
        return " | ".join(
            f"{name}: {column.text(row) or '(blank)'}" for name, column in self._columns.items()
        )
