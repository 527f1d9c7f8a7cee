"""CSV and its relatives, with any separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from kit.errors import UnreadableError
from kit.formats import limits
from kit.formats.sheet import IsHeader, Sheet, to_columns
from kit.formats.text import EMPTY, NOT_TEXT, split_lines

_SEPARATORS = ",;\t|^~"

_CELL_END = re.compile(r"[,;\t|]")
_HEAD = re.compile(rb"(?:[^\n]*\n){0,50}")  # room for title rows, which are often short
_PADDING = re.compile(rb'(?<!\0)\0++(?![^,;\t|"\r\n])')  # fixed-width exports fill cells up with NULs
_DECLARED = re.compile(rb'"?sep=([ -~\t])"?\r?\n', re.IGNORECASE)


def has_delimited_header(text: str, is_header: IsHeader) -> bool:
    """Whether text begins like a table, as Excel's tab-separated .txt files do."""
    rows = map(_CELL_END.split, split_lines(text[:4_000], 8))
    return any(len(row) > 2 and is_header([cell.strip(' "') for cell in row]) for row in rows)


def read_delimited(name: str, utf8: bytes) -> Sheet:
    data = _PADDING.sub(b"", utf8) if b"\0" in utf8 else utf8
    if b"\0" in data:
        raise UnreadableError(NOT_TEXT)
    if b"\n" not in data[:100_000].rstrip():
        data = re.sub(rb"\r\n?", b"\n", data)
    data = data.removesuffix(b"\x1a")  # the end-of-file mark of old Windows programs
    if not data or data.isspace():
        raise UnreadableError(EMPTY, 1)
    lines = data.count(b"\n") + (not data.endswith(b"\n"))
    limits.REGISTER_ROWS.check(lines)
    head = next(_HEAD.finditer(data))[0]
    declared = _DECLARED.match(data)
    separator = declared[1].decode() if declared else _separator((head or data)[:200_000])
    widths: list[int] = []

    def measured_rows() -> Iterator[list[str]]:
        widest = 0
        for row in _rows(data, separator):
            if len(row) > widest:
                widest = len(row)
                limits.DELIMITED_CELLS.check(widest * lines)
                limits.REGISTER_COLUMNS.check(widest)
            widths.append(len(row))
            yield row

    columns = to_columns(measured_rows())
    limits.REGISTER_ROWS.check(len(widths))
    return Sheet(name, columns, widths=np.array(widths, np.int32))


def _separator(head: bytes) -> str:
    """The separator that splits the first rows most consistently."""
    lines = re.sub(r'"[^"]*"', "", head.decode(errors="ignore")).split("\n")

    def regularity(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines)
        return max(count * times for count, times in counts.items())

    return max(_SEPARATORS, key=regularity)


def _rows(data: bytes, separator: str) -> Iterator[list[str]]:
    """Each row. A quote left open would swallow the rows below it unnoticed, so that is refused."""
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="").readlines()
    if len(longest := max(lines, key=len)) > limits.MB:
        raise UnreadableError(
            "A line is over the limit of 1 MB. Is this a CSV file?", lines.index(longest) + 1
        )
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows = start = 0
    while start < len(lines):
        try:
            for row in reader:
                yield row
                rows, start = rows + 1, reader.line_num
        except csv.Error:
            line = lines[start]
            if reader.line_num > start + 1 or line.count('"') % 2 or len(line) > csv.field_size_limit():
                raise UnreadableError(
                    'A quote (") opens in this row and does not close, or a cell is far too long. '
                    "Close or remove the quote, or export the file again.",
                    rows + 1,
                ) from None
            # Only text after a closing quote, as in "Bud" Orrell: the row still ends with its line.
            yield next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            rows, start = rows + 1, reader.line_num
