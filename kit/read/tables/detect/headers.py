"""Finds the tables on a sheet: each one's titles, header and rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from kit.domain.names import numbered
from kit.formats.sheet import Sheet
from kit.read.options import ReadOptions
from kit.read.tables.detect import header_rows
from kit.read.tables.detect.labels import Label, aligned_with_values, labels_of
from kit.read.tables.fields import OWNER
from kit.read.tables.grid import Row, filled, rows_at, tidy_rows
from kit.text.periods import PERIOD

_TITLE_ROWS = 50
_HEADER_ROWS = 3
_MOST_TABLES = 200  # on one sheet; the rows of any more are read as part of the last
_USUAL_FIRST_NAMES = ["vendor", "vendor name", "subcontractor", "sub", "company", "invoice", "job", "project"]


@dataclass(frozen=True, eq=False)
class Header:
    start: int  # the position of its first title, or else of its first row
    titles: Sequence[Row]
    rows: Sequence[Row]
    labels: Sequence[Label]
    names: Sequence[str]  # one for each column; a repeated name is numbered, as in "Status (2)"
    body: range  # the positions of the rows below it


def find_headers(sheet: Sheet, options: ReadOptions) -> list[Header]:
    """A header for each table on the sheet. A header that is merely repeated starts no new table."""
    top = tidy_rows(sheet, 0, _TITLE_ROWS)
    scores = [header_rows.header_score(row, options) for row in top]
    best = max(range(len(top)), key=lambda at: (scores[at], 0) if scores[at] > 2 else (0, filled(top[at])))
    first = next((at for at in range(best) if header_rows.is_plainly_a_header(top[at], options)), best)
    headers = [_header_with(sheet, first, 0, options)]
    later = sorted({best, *_like_a_header(sheet, top[first], options)})
    for at, row in zip(later, rows_at(sheet, later), strict=True):
        last = headers[-1]
        if at < last.body.start or len(headers) == _MOST_TABLES:
            continue
        has_bands_of_periods = len(last.rows) > 1 and any(map(PERIOD.search, last.names))
        may_differ = has_bands_of_periods or not header_rows.repeats(row, last.rows)
        if may_differ and header_rows.is_plainly_a_header(row, options):
            header = _header_with(sheet, at, last.body.start, options)
            if header.names != last.names:
                headers[-1:] = [replace(last, body=range(last.body.start, header.start)), header]
    return headers


def _like_a_header(sheet: Sheet, header: Row, options: ReadOptions) -> Iterator[int]:
    """The rows that have a column's name where the payee, the job or the reference should be."""
    names = pa.array([*_USUAL_FIRST_NAMES, *(cell.lower() for cell in header if cell)])
    owners = [at for at, field in enumerate(header_rows.fields_in(header, options)) if field in OWNER]
    for at in owners[:3]:
        yield from pc.indices_nonzero(pc.is_in(pc.ascii_lower(sheet.columns[at]), names)).to_pylist()


def _header_with(sheet: Sheet, row: int, floor: int, options: ReadOptions) -> Header:
    """The header that has this row in it, and whose titles begin no higher than `floor`."""
    offset = max(floor, row - _TITLE_ROWS)
    rows = tidy_rows(sheet, offset, row + _HEADER_ROWS)
    first = last = row - offset
    while last + 1 < len(rows) and header_rows.continues_header(rows[last], rows[last + 1], options):
        last += 1
    while 0 < first > last + 1 - _HEADER_ROWS and header_rows.is_band(rows[first - 1], rows[first], options):
        first -= 1
    start = _first_title(rows[:first]) if floor else 0
    top, body = offset + first, range(offset + last + 1, len(sheet))
    merged = {(at - top, left): right for at, left, right in sheet.merged if top <= at < body.start}
    labels = labels_of(rows[first : last + 1], merged, options.words)
    labels = aligned_with_values(
        labels, tidy_rows(sheet, body.start, body.start + _TITLE_ROWS), options.words
    )
    names = numbered([label.text for label in labels])
    return Header(offset + start, rows[start:first], rows[first : last + 1], labels, names, body)


def _first_title(rows: Sequence[Row]) -> int:
    """Below another table, the titles are the short rows above the header, back to a gap or a total."""
    for at in reversed(range(len(rows))):
        is_a_gap = not any(rows[at]) and at < len(rows) - 1
        if is_a_gap or filled(rows[at]) > 2 or any("total" in cell.lower() for cell in rows[at]):
            return at + 1
    return 0
