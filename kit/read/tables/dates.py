"""The dates of an import as a whole: each file's order of day and month, and each report's own date."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import PurePosixPath

import pandas as pd

from kit.domain.facts import Facts
from kit.read.options import ReadOptions
from kit.read.tables.detect.date_hints import hinted_order
from kit.read.tables.detect.draft import Detected
from kit.read.tables.table import Table
from kit.text.dates import DATE_IN_TEXT, FileOrder, WrittenDate, date_order, parse_date

_AS_OF = re.compile(r"\b(?:as (?:of|at)|updated|revised|printed|run|report date)\b", re.IGNORECASE)
_ORDERS = {"mdy": "month first", "dmy": "day first"}


class _File:
    def __init__(self, found: Sequence[Detected], tables: Mapping[Detected, Table]) -> None:
        self.tables = [tables[one] for one in found if one in tables]
        self.dates: set[WrittenDate] = {
            parse_date(text) for table in self.tables for text in table.date_texts()
        }
        self.formats = next((one.sheet.date_order for one in found if one.sheet.date_order), None)
        own = date_order(self.dates, None, self.formats)
        is_silent = own is None and not any(written.count(None) == 1 for written in self.dates)
        self.hinted = hinted_order(found) if is_silent else None  # the weakest sign: the option outranks it
        self.shown: FileOrder | None = own or self.hinted
        self.is_silent = is_silent and not self.hinted  # and not at odds with itself


def settle_date_order(
    files: Sequence[Sequence[Detected]], tables: Mapping[Detected, Table], options: ReadOptions
) -> bool:
    """Sets each table's date order. Returns whether the files alone leave a date ambiguous."""
    read = [_File(found, tables) for found in files]
    shown = {file.shown for file in read} - {None}
    agreed = shown.pop() if len(shown) == 1 else None
    is_ambiguous = False
    for file in read:
        borrowed = agreed if file.is_silent else None
        for table in file.tables:
            order = date_order(file.dates, options.date_order, file.formats) or file.hinted
            table.date_order = order or borrowed
            if borrowed and not order and any(parse_date(text).ambiguous for text in table.date_texts()):
                table.remarks.notes.append(
                    f"Dates were read {_ORDERS[borrowed]}, as the other files write them."
                )
        is_ambiguous |= any(one.ambiguous and not one.read(file.shown or borrowed) for one in file.dates)
    return is_ambiguous


def latest_day(tables: Iterable[Table]) -> date | None:
    """The latest hold or invoice date of any report."""
    days = (
        parse_date(text).read(table.date_order)
        for table in tables
        if table.layout.has_payments
        for name in table.columns.keys() & {"hold_set_on", "invoice_date"}
        for text in table.columns[name].without_times.texts
    )
    return max(filter(None, days), default=None)


def report_date(found: Detected, table: Table, facts: Facts) -> date | None:
    """The date above a report: the one after "as of" or the like, or else the only one, or its file's."""
    titles = [" ".join(row) for row in found.header.titles]
    labelled = [title[label.end() :] for title in titles if (label := _AS_OF.search(title))]
    dates = [text for title in labelled for text in DATE_IN_TEXT.findall(title)][:1]
    dates = dates or [text for title in titles for text in DATE_IN_TEXT.findall(title)]
    if len(set(dates)) != 1:
        dates = _in_a_name(PurePosixPath(found.sheet.file).stem)
    if len(set(dates)) != 1:
        return None
    written, latest_hold = parse_date(dates[0]), facts.holds["hold_set_on"].max()
    # If the order of day and month is unknown, rule out a reading that is before the latest hold.
    possible = [day for day in written if day and pd.Timestamp(day) >= latest_hold]
    return written.read(table.date_order) or (possible[0] if len(possible) == 1 else None)


def _in_a_name(name: str) -> list[str]:
    """A file's name cannot have a slash, so it has 12-14-26, 12.14.26, 12_14_2026 or 20261214."""
    plain = re.sub(r"(?<=\d)[._](?=\d\d?(?!\d)|20\d\d(?!\d))", "-", name).replace("_", " ")
    plain = re.sub(r"(?<=[A-Za-z]{4})-?(?=\d)", " ", plain)
    return DATE_IN_TEXT.findall(plain) or [
        text for text in re.findall(r"(?<!\d)\d{8}(?!\d)", plain) if any(parse_date(text))
    ]
