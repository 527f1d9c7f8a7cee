"""Sheets to facts: each table is detected, reshaped and parsed. Nothing is matched across tables."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from kit.domain.facts import Facts, SourceTable, TableKind
from kit.formats.sheet import Sheet
from kit.read.options import ReadOptions
from kit.read.tables.detect.date_hints import hinted_order
from kit.read.tables.detect.header_rows import is_header
from kit.read.tables.detect.tables import Detected, detect_tables
from kit.read.tables.layout import Layout
from kit.read.tables.parse.holds import read_holds
from kit.read.tables.parse.items import read_listed_items, read_receipts
from kit.read.tables.parse.tracker import read_tracker
from kit.read.tables.parse.unread import report_unread
from kit.read.tables.reshape.records import reshape
from kit.read.tables.table import ShownRows, Table
from kit.text.dates import DATE_IN_TEXT, date_order, parse_date

__all__ = ["Registers", "is_header", "read_registers"]

_PARSERS: dict[TableKind, Callable[[Table], Facts]] = {
    "register": read_holds,
    "holds": read_holds,
    "items": read_listed_items,
    "tracker": read_tracker,
    "documents": read_receipts,
}
_AS_OF = re.compile(r"\b(?:as (?:of|at)|updated|revised|printed|run|report date)\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Registers:
    facts: Facts
    layouts: Sequence[Layout]
    needs_date_order: bool  # some file's dates do not show their own order


def read_registers(sheets: Sequence[Sheet], options: ReadOptions) -> Registers:
    detected = detect_tables(sheets, options)
    tables = {found: reshape(found, options) for found in detected if found.layout.kind}
    of_file: defaultdict[str, list[Detected]] = defaultdict(list)
    for found in detected:
        of_file[found.sheet.file].append(found)
    needs_date_order = False
    for together in of_file.values():
        read = {found: tables[found] for found in together if found in tables}
        needs_date_order |= _settle_date_order(together, list(read.values()), options)
        for found, table in read.items():
            report_unread(found, table, [tab for tab in together if tab not in read])
    facts = Facts.join([_parse(found, tables.get(found)) for found in detected])
    cut_short = {
        found.sheet.file for found in tables if any(p.code == "cut_short" for p in found.remarks.problems)
    }
    whole = {found.sheet.file for found in tables} - cut_short
    unread = tuple(dict.fromkeys(sheet.file for sheet in sheets if sheet.file not in whole))
    layouts = [tables.get(found, found).layout for found in detected]
    return Registers(replace(facts, unread=unread), layouts, needs_date_order)


def _settle_date_order(of_file: Sequence[Detected], tables: Sequence[Table], options: ReadOptions) -> bool:
    """Sets the date order of one file's tables. Returns whether the file alone leaves it ambiguous."""
    dates = {parse_date(text) for table in tables for text in table.date_texts()}
    formats = next((found.sheet.date_order for found in of_file if found.sheet.date_order), None)
    own = date_order(dates, None, formats)
    is_silent = own is None and not any(written.count(None) == 1 for written in dates)
    hinted = hinted_order(of_file) if is_silent else None  # the weakest sign: the option outranks it
    for table in tables:
        table.date_order = date_order(dates, options.date_order, formats) or hinted
    return any(written.ambiguous and not written.read(own or hinted) for written in dates)


def _parse(found: Detected, table: Table | None) -> Facts:
    layout, remarks, facts = found.layout, found.remarks, Facts()
    if table is not None and layout.kind:
        if not len(table):
            message = "There are no rows below this header. Check the export's filter."
            remarks.on_header("warning", "no_rows", message)
        facts = _PARSERS[layout.kind](table)
        dated, notes = _printed_date(found, table, facts), tuple(remarks.notes)
        described = SourceTable(
            layout.source,
            layout.file,
            layout.kind,
            layout.header_line,
            dated,
            notes,
            tuple(layout.columns.items()),
        )
        facts = replace(facts, source_tables=(described,), texts={layout.source: ShownRows(table)})
    problems = sorted(dict.fromkeys(remarks.problems), key=lambda problem: problem.line or 0)
    return replace(facts, problems=tuple(problems), questions=tuple(remarks.questions.values()))


def _printed_date(found: Detected, table: Table, facts: Facts) -> date | None:
    """The date above a report: the one after "as of" or the like, or else the only one."""
    titles = [" ".join(row) for row in found.header.titles]
    labelled = [title[label.end() :] for title in titles if (label := _AS_OF.search(title))]
    dates = [text for title in labelled for text in DATE_IN_TEXT.findall(title)][:1]
    dates = dates or [text for title in titles for text in DATE_IN_TEXT.findall(title)]
    if len(set(dates)) != 1:
        return None
    written, latest_hold = parse_date(dates[0]), facts.holds["hold_set_on"].max()
    # If the order of day and month is unknown, rule out a reading that is before the latest hold.
    possible = [day for day in written if day and pd.Timestamp(day) >= latest_hold]
    return written.read(table.date_order) or (possible[0] if len(possible) == 1 else None)
