"""CSV and its relatives, with any separator and encoding."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.csv

from kit.errors import UnreadableError
from kit.read.formats import limits
from kit.read.formats.sheet import Sheet, to_columns
from kit.text import decode

_SEPARATORS = ",;\t|^~"

_HEAD = re.compile(rb"(?:[^\n]*\n){0,50}")  # room for title rows, which are often short
_PADDING = re.compile(rb'(?<!\0)\0++(?![^,;\t|"\r\n])')  # fixed-width exports fill cells up with NULs
_DECLARED = re.compile(rb'"?sep=([ -~\t])"?\r?\n', re.IGNORECASE)


def read_delimited(name: str, data: bytes) -> Sheet:
    limits.REGISTER_BYTES.check(len(data))
    if b"\0" in data and b"\0" not in data[:16]:  # UTF-16 would have one by then
        data = _PADDING.sub(b"", data)
    if not data.isascii() or b"\0" in data:
        data = decode(data).encode()
    if b"\n" not in data[:100_000].rstrip():
        data = re.sub(rb"\r\n?", b"\n", data)
    data = data.removesuffix(b"\x1a")  # the end-of-file mark of old Windows programs
    if not data or data.isspace():
        raise UnreadableError("The file is empty. Export or save it again.", 1)
    lines = data.count(b"\n") + (not data.endswith(b"\n"))
    limits.REGISTER_ROWS.check(lines)
    head = next(_HEAD.finditer(data))[0]
    declared = _DECLARED.match(data)
    separator = declared[1].decode() if declared else _separator((head or data)[:200_000])
    return _read_regular(name, data, head, separator, lines) or _read_any(name, data, separator, lines)


def _separator(head: bytes) -> str:
    """The one that cuts the most rows into the same number of cells."""
    lines = re.sub(r'"[^"]*"', "", head.decode(errors="ignore")).split("\n")

    def regularity(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines)
        return max(count * times for count, times in counts.items())

    return max(_SEPARATORS, key=regularity)


def _read_regular(name: str, data: bytes, head: bytes, separator: str, lines: int) -> Sheet | None:
    """The quick way, for a file whose every line below the head is one row of the same width."""
    if len(head) == len(data) or f'{separator} "'.encode() in head:
        return None
    try:
        top = _read_any(name, head, separator, lines)
        if not top.columns or top.widths is None:
            return None
        names = list(map(str, range(len(top.columns))))
        rest = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[len(head) :]),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 22),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except (UnreadableError, pa.ArrowInvalid):
        return None
    if len(top) + len(rest) != lines:
        return None
    columns = [
        pa.chunked_array(upper.chunks + lower.chunks)
        for upper, lower in zip(top.columns, rest.columns, strict=True)
    ]
    return Sheet(name, columns, widths=np.pad(top.widths, (0, len(rest)), constant_values=len(names)))


def _read_any(name: str, data: bytes, separator: str, lines: int) -> Sheet:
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


def _rows(data: bytes, separator: str) -> Iterator[list[str]]:
    """Each row. A quote left open would swallow the rows below it unnoticed, so that is refused."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""):
            if len(line) > limits.MB:
                raise UnreadableError("A line is over the limit of 1 MB. Is this a CSV file?", done + 1)
            taken.append(line)
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    while True:
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error:
            if len(taken) > 1 or taken[0].count('"') % 2 or len(taken[0]) > csv.field_size_limit():
                raise UnreadableError(
                    'A quote (") opens in this row and does not close, or a cell is far too long. '
                    "Close or remove the quote, or export the file again.",
                    done + 1,
                ) from None
            # Only text after a closing quote, as in "Bud" Orrell: the row still ends with its line.
            yield next(csv.reader(taken, delimiter=separator, skipinitialspace=True))
        done += 1
        taken.clear()
