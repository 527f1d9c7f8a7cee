"""Sheets to facts: each table is detected, reshaped and parsed. No row is matched with another table's."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from kit.domain.facts import CONTACTS, NOTES, TRACKING, Facts, SourceTable, TableKind
from kit.domain.tables import stack
from kit.formats.sheet import Sheet
from kit.read.options import ReadOptions
from kit.read.tables.dates import latest_day, report_date, settle_date_order
from kit.read.tables.detect.draft import Detected
from kit.read.tables.detect.header_rows import is_header
from kit.read.tables.detect.headers import find_headers
from kit.read.tables.detect.tables import SIDE_LOG, detect_tables
from kit.read.tables.fields import WIDE
from kit.read.tables.grid import Row, tidy_rows
from kit.read.tables.headings import firm_in_title, minimum_limits
from kit.read.tables.layout import Layout
from kit.read.tables.parse.contacts import read_contacts, read_other_names
from kit.read.tables.parse.decimals import settle_decimals
from kit.read.tables.parse.footnotes import key_in
from kit.read.tables.parse.holds import read_holds
from kit.read.tables.parse.items import read_listed_items, read_receipts
from kit.read.tables.parse.jobs import read_jobs
from kit.read.tables.parse.known_payees import KnownPayees
from kit.read.tables.parse.notes import read_notes
from kit.read.tables.parse.tracker import read_tracker
from kit.read.tables.parse.unread import report_unknown_columns
from kit.read.tables.parse.unread_tabs import UnreadTab
from kit.read.tables.reshape.records import reshape
from kit.read.tables.table import ShownRows, Table
from kit.read.tables.vouchers import use_invoice_numbers

__all__ = ["Registers", "is_header", "read_registers"]

_ROWS_SHOWN = 60
_LONGEST_KEY = 60  # rows
_PARSERS: dict[TableKind, Callable[[Table], Facts]] = {
    "register": read_holds,
    "holds": read_holds,
    "items": read_listed_items,
    **dict.fromkeys(WIDE, read_tracker),
    "jobs": read_jobs,
    "documents": read_receipts,
    "contacts": read_contacts,
}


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
    needs_date_order = settle_date_order(list(of_file.values()), tables, options)
    use_invoice_numbers(tables)
    for table in tables.values():
        settle_decimals(table)
    about = latest_day(tables.values())
    for table in tables.values():
        table.about = about
        report_unknown_columns(table)
    facts = Facts.join([_parse(found, tables.get(found)) for found in detected])
    left_out = [found for found in detected if options.mapping.kind_of(found.header.names) == "other"]
    facts = replace(facts, notes=stack(NOTES, list(_notes(detected, left_out, tables, facts, options))))
    cut_short = {
        found.sheet.file for found in tables if any(p.code == "cut_short" for p in found.remarks.problems)
    }
    whole = {found.sheet.file for found in (*tables, *left_out)} - cut_short
    unread = tuple(dict.fromkeys(sheet.file for sheet in sheets if sheet.file not in whole))
    layouts = [replace(tables.get(found, found).layout, first_rows=_first_rows(found)) for found in detected]
    return Registers(replace(facts, unread=unread), layouts, needs_date_order)


def _first_rows(found: Detected) -> list[Row]:
    body = found.header.body[:_ROWS_SHOWN]
    return tidy_rows(found.sheet, body.start, body.stop)


def _notes(
    detected: Sequence[Detected],
    left_out: Sequence[Detected],
    tables: Mapping[Detected, Table],
    facts: Facts,
    options: ReadOptions,
) -> Iterator[pd.DataFrame]:
    listed = KnownPayees(facts, options.requirements)
    with_holds = {found.sheet.file for found in tables if found.layout.has_payments}
    readings = defaultdict(list)
    for found, table in tables.items():
        readings[found.header].append(table)
    unread = []
    keys: defaultdict[str, dict[str, str]] = defaultdict(dict)  # by file
    for found in (found for found in detected if found not in tables and found not in left_out):
        unread.append((sheet := found.sheet, found.header))
        keys[sheet.file] |= key_in(tidy_rows(sheet, 0, _LONGEST_KEY) if len(sheet) <= _LONGEST_KEY else ())
        listed.add_contracts(found)
    for found, table in tables.items():
        if table is readings[found.header][0]:
            key = keys[found.sheet.file] | key_in(table.legend)
            yield read_notes(found, table, readings[found.header][1:], listed, key)
    hidden = dict.fromkeys(tab for found in detected for tab in found.sheet.hidden_tabs)
    side_logs = {
        found.header for found in detected if any(p.kind == SIDE_LOG for p in found.remarks.problems)
    }
    for sheet, header in (
        *unread,
        *((one, header) for one in hidden for header in find_headers(one, options)),
    ):
        tab = UnreadTab(sheet, header, listed, options, beside_holds=sheet.file in with_holds)
        yield tab.notes(is_a_side_log=header in side_logs)


def _parse(found: Detected, table: Table | None) -> Facts:
    layout, remarks, facts = found.layout, found.remarks, Facts()
    if table is not None and layout.kind:
        if not len(table):
            message = "There are no rows below this header. Check the export's filter."
            remarks.on_header("warning", "no_rows", message)
        facts = _PARSERS[layout.kind](table)
        dated, notes = report_date(found, table, facts), tuple(remarks.notes)
        described = SourceTable(
            layout.source,
            layout.file,
            layout.kind,
            layout.header_line,
            dated,
            notes,
            tuple(layout.columns.items()),
            firm_in_title(found.header.titles),
            tuple(minimum_limits(layout)),
        )
        if layout.kind in ("holds", "contacts", *TRACKING):
            facts = replace(facts, contacts=stack(CONTACTS, [facts.contacts, read_other_names(table)]))
        facts = replace(facts, source_tables=(described,), texts={layout.source: ShownRows(table)})
    problems = sorted(dict.fromkeys(remarks.problems), key=lambda problem: problem.line or 0)
    return replace(facts, problems=tuple(problems), questions=tuple(remarks.questions.values()))
