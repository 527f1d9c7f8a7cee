"""The rows below a header, sorted by their roles."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from kit.domain.records import State
from kit.read.options import ReadOptions
from kit.read.tables.arrays import Ints, Mask, nearest_above
from kit.read.tables.column import Column
from kit.read.tables.detect.draft import Detected
from kit.read.tables.fields import Field
from kit.read.tables.reshape.captions import Values
from kit.read.tables.reshape.lines import SheetLine


class RowValues(NamedTuple):
    """The fields that a caption or a continuation line gives."""

    at: int  # the position below the header; negative above it
    values: Values


@dataclass(eq=False)
class Body:
    """A table's rows while they are being classified."""

    found: Detected
    options: ReadOptions
    columns: dict[Field, Column]
    is_record: Mask
    texts: dict[int, SheetLine]  # by position: the lines that only their neighbours can classify
    totals: list[SheetLine]
    notes: list[SheetLine]
    captions: list[RowValues] = field(default_factory=list)
    bare_captions: list[SheetLine] = field(default_factory=list)  # names with no label such as "Job:"
    additions: list[RowValues] = field(default_factory=list)  # lines that continue the record above
    stray: list[SheetLine] = field(default_factory=list)  # skipped, with a warning
    sections: dict[int, State] = field(default_factory=dict)  # under headings such as "PAID", by position

    def __post_init__(self) -> None:
        self.records: Ints = np.flatnonzero(self.is_record)  # as known before `texts` are classified
        self._last_given = cache(lambda name: nearest_above(self.is_record & ~self.columns[name].blank))
        leading = [line for line in self.texts.values() if len(self.records) and line.at < self.records[0]]
        # What stands above the first record is a caption, and shows what the table's captions look like.
        self.first_caption_fields = {name for line in leading for name in line.caption.values}
        self.first_caption_is_bare = any(line.caption.bare for line in leading)

    def above(self, line: SheetLine) -> int | None:
        """The position of the nearest record above the line."""
        index = int(np.searchsorted(self.records, line.at))
        return int(self.records[index - 1]) if index else None

    def below(self, line: SheetLine) -> int | None:
        index = int(np.searchsorted(self.records, line.at, "right"))
        return int(self.records[index]) if index < len(self.records) else None

    def adjoins(self, line: SheetLine) -> bool:
        """Whether the line is directly under a record, or under a line that continues one."""
        return line.at > 0 and (
            self.is_record[line.at - 1] or line.at - 1 in [at for at, _ in self.additions[-1:]]
        )

    def has(self, row: int | None, names: Iterable[Field]) -> bool:
        """Whether that row has a cell for any of these fields."""
        return row is not None and any(
            not self.columns[name].blank[row] for name in self.columns.keys() & names
        )

    def last_given(self, name: Field, row: int) -> str:
        """The text that a record, at this row or above, last gave for a field."""
        return self.columns[name].text(int(self._last_given(name)[row]))
