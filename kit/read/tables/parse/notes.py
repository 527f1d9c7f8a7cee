"""Whatever a table has written about a payee that is not read as something else. Linking judges it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from kit.domain import facts, tables
from kit.formats.sheet import TEXT_BOX, Annotation
from kit.read.tables.detect import content
from kit.read.tables.detect.draft import Detected
from kit.read.tables.detect.tracked import NO_WORK
from kit.read.tables.fields import Field
from kit.read.tables.grid import rows_at
from kit.read.tables.parse.footnotes import Key, coded_rows, footnotes
from kit.read.tables.parse.known_payees import KnownPayees
from kit.read.tables.parse.loose_lines import (
    about_nobody,
    by_other_cells,
    lines_between,
    listed_under,
    near_records,
    pointed_at,
)
from kit.read.tables.parse.other_payees import about_others, is_about_others
from kit.read.tables.parse.shortfalls import shortfalls
from kit.read.tables.parse.telling import A_QUALIFIER, A_SENTENCE, rare_answers, short_lists, telling_texts
from kit.read.tables.parse.values import read_names
from kit.read.tables.parse.written import WrittenNote, listed_in, loose_note, of_records
from kit.read.tables.table import Table
from kit.read.vocabulary import words_of
from kit.reasons.note_words import any_of, is_about_the_firm, is_about_the_job, is_grave, note_words
from kit.text.mentions import Mentions

_SHORT_FIELDS: list[Field] = ["application_ref", "subcontract", "period", "draw_number", "contact", "manager"]
_NOT_ALL_DUE = r"\b(paid|pd|re-?bill|deduct|back ?charg|withh|short.?pa|offset|tbd|rejected|denied)"
_ASIDE = r"[(*\[–—-] ?"


def read_notes(
    found: Detected, table: Table, twins: Sequence[Table], listed: KnownPayees, key: Key
) -> pd.DataFrame:
    """`twins` are other readings of the same rows, where one sheet is both a hold report and a tracker."""
    if not len(table):
        return tables.empty(facts.NOTES)
    payees = listed.payees
    lines = _loose_lines(found, table, payees)
    annotations = list(found.sheet.annotations)
    if lines or key or not table.layout.has_payments:
        annotations += footnotes(found.sheet, key)
    boxes = [WrittenNote(-1, one.row + 1, "", one.text) for one in annotations if one.what == TEXT_BOX]
    below = [line for line in lines if line.line > table.layout.header_line]
    of_nobody = about_nobody(table, below + boxes, payees)
    written = [
        *_in_columns(table, twins, key),
        *(WrittenNote(row, int(table.lines[row]), *note) for row, *note in shortfalls(found, table, listed)),
        *_on_cells(table, [one for one in annotations if not is_about_others(one, payees)]),
        *_in_captions(found, table),
        *_in_names(table),
        *_in_a_side_log(found, table, listed),
        *pointed_at(table, lines),
        *near_records(table, [line for line in lines if not payees.named_in(line.text)]),
        *by_other_cells(table, of_nobody),
    ]
    loose = [
        loose_note(table.source, line.line, name, "", line.text)
        for line in (*lines, *about_others(found, table, written, payees))
        for name in payees.named_in(line.text)
    ]
    loose += [loose_note(table.source, line.line, None, "", line.text) for line in of_nobody]
    if table.layout.kind == "jobs":  # what names a payee is about that payee, and not the whole job
        written = [one for one in written if is_grave(one.text) and not payees.named_in(one.text)]
    return tables.stack(facts.NOTES, [of_records(table, written), tables.of_rows(facts.NOTES, loose)])


def _loose_lines(found: Detected, table: Table, payees: Mentions) -> list[WrittenNote]:
    lines = list(lines_between(found, table))
    if table.layout.has_payments:  # a report may head each payee's rows with its name
        return [line for line in lines if not payees.is_only_a_name(line.text)]
    return lines + listed_under(lines, payees)


def _in_columns(table: Table, twins: Sequence[Table], key: Key) -> Iterator[WrittenNote]:
    layout, payees = table.layout, read_names(table, "payee_name")
    for number, column in table.unread:
        is_read = column.header and any(column.header not in twin.layout.unused for twin in twins)
        is_a_setting = layout.kind == "items" and column.header.lower() in note_words().setting_headers
        if is_read or is_a_setting or column.header == layout.possible_reasons:
            continue
        texts = telling_texts(column, table.options, in_report=layout.has_payments)
        if column.header == layout.columns.get("description"):
            texts = [text for text in texts if not content.only_describes_work(text)]
        elif layout.kind == "payroll_log":  # anywhere else, "non-performance" is a complaint
            texts = [text for text in texts if not NO_WORK.fullmatch(text)]
        rows = np.flatnonzero(column.is_any(texts) & ~table.misaligned)
        for row, text in zip(rows.tolist(), column.texts_at(rows), strict=True):
            if text != payees.text(row) or is_grave(column.header):  # "Remit to" repeats the name
                yield WrittenNote(row, int(table.lines[row]), column.header or f"Column {number}", text)
        for row, text in (*rare_answers(column, table), *coded_rows(column, key), *short_lists(column)):
            yield WrittenNote(row, int(table.lines[row]), column.header, text)


def _in_a_side_log(found: Detected, table: Table, listed: KnownPayees) -> Iterator[WrittenNote]:
    """A short table may pass for a tracker, though no column is of a paper, or its title tells of trouble."""
    known, papers = table.options.requirements, table.options.words.paperwork_words
    names = [one.requirement for one in table.layout.tracked]
    if table.layout.kind != "tracker":
        return
    is_of_papers = any(known.find(name) or papers & {*words_of(name)} for name in names)
    titles = " ".join(cell for row in found.header.titles for cell in row)
    is_of_trouble = is_about_the_firm(titles) or is_about_the_job(titles)
    if (is_of_trouble or not is_of_papers) and listed.are_few({*read_names(table, "payee_name").texts}):
        for row, cells in enumerate(rows_at(found.sheet, (table.lines - 1).tolist())):
            yield WrittenNote(row, int(table.lines[row]), *listed_in(found.sheet, cells))


def _on_cells(table: Table, annotations: Sequence[Annotation]) -> Iterator[WrittenNote]:
    """A row that is filled all the way across has one note."""
    if not annotations:
        return
    records = {line: [row] for row, line in enumerate(table.lines.tolist())}
    for row, line in zip(*(side.tolist() for side in table.other_lines), strict=True):
        records.setdefault(line, []).append(row)
    headers, seen = table.layout.headers, set()
    for at, column, what, text in annotations:
        header = headers[column] if 0 <= column < len(headers) else ""
        if (key := (at, text, what if what != "Comment" else header)) not in seen:
            seen.add(key)
            named = f"{what} on {header}" if header else what
            yield from (WrittenNote(row, at + 1, named, text) for row in records.get(at + 1, ()))


def _in_captions(found: Detected, table: Table) -> Iterator[WrittenNote]:
    """What a caption has besides its values: "Alder Roofing   *** LEVY ***"."""
    pairs = list(zip(*(side.tolist() for side in table.other_lines), strict=True))
    lines = sorted({line for _, line in pairs})
    cells_at = dict(zip(lines, rows_at(found.sheet, [line - 1 for line in lines]), strict=True))
    words = note_words()
    trouble = words.trouble if table.layout.has_payments else words.trouble_or_hold
    instruction = any_of(tuple(one for one in words.holding if " " in one))
    marked = {
        line: [
            (header, cell)
            for at, (header, cell) in enumerate(zip(table.layout.headers, cells, strict=False))
            if trouble.search(cell) or instruction.search(cell) or (at and cell and header in table.tracked)
        ]
        for line, cells in cells_at.items()
    }
    for row, line in pairs:
        for header, cell in marked[line]:
            read = [text for column in table.columns.values() if (text := column.text(row))]
            rest = " ".join(cell.split())
            for text in sorted(
                (piece for whole in read for piece in whole.split("; ")), key=len, reverse=True
            ):
                rest = "" if rest.partition(": ")[2] == text or rest in text else rest.replace(text, "")
            if header in table.tracked and rest == cell:
                yield WrittenNote(row, line, header, cell)
            elif trouble.search(rest) or instruction.search(rest):
                yield WrittenNote(row, line, "Caption", " ".join(cell.split()))


def _in_names(table: Table) -> Iterator[WrittenNote]:
    """As in the payee "Alder Roofing - DO NOT USE", and the description "Nov progress, already paid"."""
    words = note_words()
    for field in table.having(
        "payee_name", "description", "item_class", "payment_state", "joint_check", *_SHORT_FIELDS
    ):
        if not (column := table.columns[field]).has_letters:
            continue
        if field == "payee_name":
            warns = column.is_any([name for name in column.matching(_ASIDE) if _warns_aside(name)])
        elif field == "item_class":
            warns = column.matches(f"{_ASIDE}.*({A_QUALIFIER})")
        elif field == "payment_state":
            warns = column.matches(r"disput|reject|\bvoid|denied")
        elif field == "joint_check":
            warns = column.matches(r"\w \S+ \w")
        elif field == "description":
            warns = column.matches(rf"{any_of(words.bad_news).pattern}|{_NOT_ALL_DUE}")
        else:
            warns = column.matches(f"{words.trouble.pattern}|{A_SENTENCE}")
        for row in np.flatnonzero(warns).tolist():
            yield WrittenNote(row, int(table.lines[row]), column.header, column.text(row))


def _warns_aside(name: str) -> bool:
    return any(note_words().trouble_or_hold.match(name, mark.end()) for mark in re.finditer(_ASIDE, name))
