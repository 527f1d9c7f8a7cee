"""Each column's label, put together from a header of up to three rows."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kit.read.tables.grid import Row, filled
from kit.read.vocabulary import Vocabulary

_ISO_DATE = re.compile(r"(\d{4}-\d\d)-(\d\d)(?:T00:00:00)?")


class Label(NamedTuple):
    parts: tuple[str, ...]  # from the top down
    own: tuple[str, ...]  # without the bands that are only assumed to extend from a cell to the left

    @property
    def text(self) -> str:
        return " ".join(self.parts)

    def renamed(self, names: Mapping[str, str]) -> "Label":
        return Label(*(tuple(names.get(part, part) for part in parts) for parts in self))


def labels_of(rows: Sequence[Row], merged: Mapping[tuple[int, int], int], words: Vocabulary) -> list[Label]:
    """`merged` goes from a merged cell's row and first column to its last column."""
    labels = _stacked(_with_months(rows), merged)
    uses = Counter(label.own for label in labels)

    def stands_alone(label: Label) -> bool:
        """Whether it is a column such as "Notes", which the band to its left does not cover."""
        own = " ".join(label.own)
        if words.column_name(label.text):
            return bool((name := words.column_name(own)) and name.obvious)
        return uses[label.own] == 1 and bool(words.fields_named(own) or words.is_ignored(own))

    return [Label(label.own, label.own) if stands_alone(label) else label for label in labels]


def aligned_with_values(labels: Sequence[Label], rows: Sequence[Row], words: Vocabulary) -> list[Label]:
    """Moves a heading that a report printed one column beside its values. `rows` are the first rows."""
    rows = [row for row in rows if filled(row) > 2]
    uses = [sum(bool(row[at]) for row in rows) for at in range(len(labels))]
    moved = list(labels)
    for at, label in enumerate(labels):
        sides = (side for side in (at + 1, at - 1) if 0 <= side < len(moved) and not moved[side].parts)
        side = next((side for side in sides if 2 * uses[side] > len(rows)), None)
        if side is not None and not uses[at] and words.fields_named(label.text):
            moved[at], moved[side] = moved[side], label
    return moved


def _with_months(rows: Sequence[Row]) -> list[Row]:
    """Excel stores "Oct-26" as a date. Dates that all fall on one day of the month are read as months."""
    dates = {cell: found for row in rows for cell in row if (found := _ISO_DATE.fullmatch(cell))}
    days = {found[2] for found in dates.values()}
    monthly = days == {"01"} or (len(days) == 1 and len(dates) > 1)
    shown = {cell: found[1] if monthly else cell[:10] for cell, found in dates.items()}
    return [[shown.get(cell, cell) for cell in row] for row in rows]


def _stacked(rows: Sequence[Row], merged: Mapping[tuple[int, int], int]) -> list[Label]:
    """A band reaches as far as it is merged or, in a row with no merged cells, up to the next band."""
    is_own: list[dict[str, bool]] = [{} for _ in rows[0]]  # for each column, by part
    for depth, row in enumerate(rows):
        has_merges = any(merged_row == depth for merged_row, _ in merged)
        band, reach = "", 0
        for at, cell in enumerate(row):
            begins_above = any(upper[at] for upper in rows[:depth])
            ends_here = not any(lower[at] for lower in rows[depth + 1 :])
            if cell:
                band, reach = cell, merged.get((depth, at), at)
            elif begins_above or ends_here or (has_merges and at > reach):
                band = ""
            if band:
                is_own[at][band] = at <= reach
    return [Label(tuple(parts), tuple(part for part, own in parts.items() if own)) for parts in is_own]
