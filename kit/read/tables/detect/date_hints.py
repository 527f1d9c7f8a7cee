"""The order of day and month, as a file shows it outside its columns of dates."""

import re
from collections.abc import Iterator, Sequence

from kit.read.tables.detect.draft import Detected
from kit.read.tables.grid import tidy_rows
from kit.text.dates import FileOrder, date_order, parse_date

_ROWS_SEARCHED = 200
# A cost code such as 03-30-00 is no date, and neither is a bare 24/7.
_WHOLE = re.compile(r"(?<![\w/-])\d\d?(?:/\d\d?/(?:20)?|-\d\d?-20)\d\d(?![\w/-])")
_WEEK = re.compile(r"(?i)\b(?:w/?e|w(?:ee)?k\.? end\w*)[.:]? ?(\d\d?/\d\d?)(?![\d/])")
_DAY = r"(?<![\d/])(\d\d?/1?\d)(?![\d/])"  # 11/26 may be a month and its year
_EXPIRY = re.compile(rf"(?i)\bexp(?:ire[sd])?\.? {_DAY}")


def hinted_order(tables: Sequence[Detected]) -> FileOrder | None:
    """From one file's titles, headers, memos and other tabs, if they all agree."""
    return date_order((parse_date(text) for table in tables for text in _dates(table)), None)


def _dates(table: Detected) -> Iterator[str]:
    rows = tidy_rows(table.sheet, table.header.start, table.header.body[:_ROWS_SEARCHED].stop)
    text = "\n".join(cell for cell in set().union(*rows) if "/" in cell or "-" in cell)
    periods = "\n".join(one.period or "" for one in table.layout.tracked)
    yield from _WHOLE.findall(text)
    for day in (*_WEEK.findall(text), *_EXPIRY.findall(text), *re.findall(_DAY, periods)):
        yield f"{day}/2024"  # any leap year will do
