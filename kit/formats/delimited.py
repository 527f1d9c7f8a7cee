"""CSV and its relatives, with any separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

from kit.errors import UnreadableError
from kit.formats import limits
from kit.formats.sheet import IsHeader, Sheet, to_columns
from kit.formats.text import EMPTY, NOT_TEXT, split_lines

_SEPARATORS = ",;\t|^~"

_CELL_END = re.compile(r"[,;\t|]")
_HEAD = re.compile(rb"(?:[^\n]*\n){0,50}")  # room for title rows, which are often short
_FOOT_BYTES = 1_000  # room for total rows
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
    lines = _line_ends(data) + (not data.endswith(b"\n"))
    limits.REGISTER_ROWS.check(lines)
    head = next(_HEAD.finditer(data))[0]
    declared = _DECLARED.match(data)
    separator = declared[1].decode() if declared else _separator((head or data)[:200_000])
    return _read_regular(name, data, head, separator, lines) or _read_any(name, data, separator, lines)


def _line_ends(data: bytes) -> int:
    """Five times quicker than `data.count`."""
    parts = np.array_split(np.frombuffer(data, np.uint8), len(data) // limits.MB + 1)
    return sum(int(np.count_nonzero(part == ord("\n"))) for part in parts)


def _separator(head: bytes) -> str:
    """The separator that splits the first rows most consistently."""
    lines = re.sub(r'"[^"]*"', "", head.decode(errors="ignore")).split("\n")

    def regularity(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines)
        return max(count * times for count, times in counts.items())

    return max(_SEPARATORS, key=regularity)


def _read_regular(name: str, data: bytes, head: bytes, separator: str, lines: int) -> Sheet | None:
    """The fast path: pyarrow reads the middle of the file, and `_read_any` the titles and totals.

    Returns None if the middle rows differ in width, or if pyarrow might have misread them.
    """
    foot = data.find(b"\n", max(len(head), len(data) - _FOOT_BYTES)) + 1
    if foot <= len(head) or f'{separator} "'.encode() in head:
        return None
    body = pa.py_buffer(data)[len(head) : foot]
    try:
        ends = _read_any(name, head + data[foot:], separator, lines)
        above = sum(1 for _ in _rows(head, separator))
        if not ends.columns or ends.widths is None:
            return None
        names = list(map(str, range(ends.widths[:above].max())))
        middle = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 20),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except (UnreadableError, pa.ArrowInvalid):
        return None
    # If there are as many rows as lines, only the last line can have an unclosed quote.
    last_line = body[data.rfind(b"\n", 0, foot - 1) + 1 - len(head) :]
    in_doubt = last_line if len(ends) + len(middle) == lines else body
    if len(ends.columns) != len(names) or not _quotes_close(in_doubt, separator):
        return None
    columns = [
        pa.chunked_array(outer[:above].chunks + inner.chunks + outer[above:].chunks)
        for outer, inner in zip(ends.columns, middle.columns, strict=True)
    ]
    return Sheet(name, columns, widths=np.insert(ends.widths, above, np.full(len(middle), len(names))))


def _quotes_close(rows: pa.Buffer, separator: str) -> bool:
    """Whether every quote is closed. pyarrow silently lets an open one swallow the following rows."""
    ends = f"{re.escape(separator)}\\r\\n"
    cell = f'"(?:[^"]|"")*"|[^"{ends}][^{ends}]*|'
    text = pa.array([memoryview(rows)], pa.large_binary())
    return bool(pyarrow.compute.match_substring_regex(text, f"^(?:(?:{cell})[{ends}])*$")[0].as_py())


def _read_any(name: str, data: bytes, separator: str, lines: int) -> Sheet:
    """The general path, with the csv module: rows may differ in width."""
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
