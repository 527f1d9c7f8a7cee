"""A few of a sheet's rows, as plain text."""

from collections.abc import Sequence

import pyarrow as pa

from kit.formats.sheet import Sheet

Row = Sequence[str]


def rows_at(sheet: Sheet, positions: Sequence[int]) -> list[Row]:
    """The rows at these positions. Runs of spaces are kept, since they separate a caption's values."""
    if not positions:
        return []
    stop, taken = max(positions) + 1, pa.array(positions, pa.int64())
    # Taking copies a whole column first, so the rows below are cut off.
    columns = [map(str.strip, column[:stop].take(taken).to_pylist()) for column in sheet.columns]
    return list(zip(*columns, strict=True))


def tidy_rows(sheet: Sheet, start: int, stop: int) -> list[Row]:
    columns = [column[start:stop].to_numpy().tolist() for column in sheet.columns]
    tidied = {cell: " ".join(cell[:2_000].split()) for cell in set().union(*columns)}
    return [*map(list, zip(*(map(tidied.__getitem__, cells) for cells in columns), strict=True))]


def filled(row: Row) -> int:
    return sum(map(bool, row))
