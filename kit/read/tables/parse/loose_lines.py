"""The lines of a sheet that are no records, and the records that each is about."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from kit.formats.legends import colours_explained
from kit.read.tables.detect import content
from kit.read.tables.detect.draft import Detected
from kit.read.tables.fields import PAYEE
from kit.read.tables.grid import rows_at
from kit.read.tables.parse.values import read_names
from kit.read.tables.parse.written import WrittenNote
from kit.read.tables.table import Table
from kit.reasons.note_words import is_grave, note_words, stops_money
from kit.text.mentions import Mentions

_A_REFERENCE = re.compile(r"(?<![\w/$,.-])[\w-]*\d{3}[\w-]*(?![/,.]?\d)")
_GOES_ON = re.compile(r"[\^↑]|\W*[a-z]+ [a-z']+ [a-z]")  # as no firm's name does
_A_ROW = re.compile(r"(?i)\b(?:row|line) #?(\d{1,6})\b")
_THIS_JOB = re.compile(r"(?i)\bthis (?:job|project)\b")
_A_RESERVATION = re.compile(r"(?i)\b(?:no [a-z]|(?:not|without|until|unless|wait\w*|ask|see)\b)")


def lines_between(found: Detected, table: Table) -> Iterator[WrittenNote]:
    """The titles, footnotes and headings. Each comes with the record above it, or -1."""
    header = found.header
    totals = np.array([total.line for total in table.totals], np.int64)
    joined = table.other_lines[1]  # but "Note: ..." below the last total may be about any row
    joined = joined[joined < totals.max()] if totals.max(initial=0) > table.lines[-1] else joined
    read = np.concatenate([table.lines, joined, totals]) - 1
    body = np.arange(header.body.start, header.body.stop)
    titles = range(header.start, header.start + len(header.titles))
    unread = [*titles, *body[~np.isin(body, read)].tolist()]
    for at, cells in zip(unread, rows_at(found.sheet, unread), strict=True):
        text = " ".join(" ".join(cells).split())
        is_a_sum = table.layout.has_payments and not note_words().trouble.search(text)
        if text and not (colours_explained(text) or (is_a_sum and any(map(content.is_amount, cells)))):
            row = int(np.searchsorted(table.lines, at + 1)) - 1
            yield WrittenNote(row, at + 1, "" if cells[0] else "Below", text)


def near_records(table: Table, lines: Sequence[WrittenNote]) -> Iterator[WrittenNote]:
    """A line that names nobody goes on from the record above it, or is a heading such as "DO NOT PAY"."""
    words = note_words()
    trouble = words.trouble if table.layout.has_payments else words.trouble_or_hold
    headings = []
    for line in lines:
        adjoins = line.row >= 0 and table.lines[line.row] == line.line - 1
        if "=" in line.text or line.line <= table.layout.header_line:
            continue
        if (
            adjoins
            and (line.header or _GOES_ON.match(line.text))
            and (not table.layout.has_payments or trouble.search(line.text))
        ):
            yield line._replace(header="Below its row")
        else:
            headings.append((line.row + 1, line.line, line.text))
    for line in _bare_rows(table):  # any other is a payee in the list under the heading
        if line.row and _GOES_ON.match(line.text):
            yield line._replace(row=line.row - 1, header="Below its row")
        elif line.text.isupper() or _is_a_reservation(line.text):
            headings.append((line.row + 1, line.line, line.text))
    headings.sort()
    ends = [*(first for first, _, _ in headings[1:]), len(table)]
    for (first, number, text), end in zip(headings, ends, strict=False):
        if trouble.search(text) or (table.tracked and _A_RESERVATION.search(text)):
            yield from (WrittenNote(row, number, "Heading", text) for row in range(first, end))


def listed_under(lines: Sequence[WrittenNote], payees: Mentions) -> list[WrittenNote]:
    """Bare names in the lines that follow a heading such as "No checks without Ray's OK"."""
    found, heading = [], None
    for line in lines:
        if heading and heading.row == line.row and payees.is_only_a_name(line.text):
            found.append(line._replace(text=f"{line.text}: {heading.text}"))
        elif _is_a_reservation(line.text):
            heading = line
    return found


def about_nobody(table: Table, lines: Sequence[WrittenNote], payees: Mentions) -> list[WrittenNote]:
    """Those that tell of trouble and name no payee."""
    unnamed = [line for line in lines if not payees.named_in(line.text)]
    return [line for line in (*unnamed, *_bare_rows(table)) if is_grave(line.text)]


def by_other_cells(table: Table, lines: Sequence[WrittenNote]) -> Iterator[WrittenNote]:
    """A line that names no payee may name their carrier, their agent or their trade."""
    for line, (_, column) in product(lines, table.unread):
        named = [text for text in column.matching("[a-z]{4}") if text[0].isupper() and text in line.text]
        yield from (line._replace(row=row) for row in np.flatnonzero(column.is_any(named)).tolist())


def pointed_at(table: Table, lines: Sequence[WrittenNote]) -> Iterator[WrittenNote]:
    """A line may give an invoice's or a row's number in place of a name, or speak of the sheet's job."""
    for line in lines:
        is_meant = np.isin(table.lines, [int(number) for number in _A_ROW.findall(line.text)])
        if "application_ref" in table and line.line > table.layout.header_line:
            is_meant |= table.columns["application_ref"].is_any(_A_REFERENCE.findall(line.text))
        is_meant |= bool(_THIS_JOB.search(line.text)) and stops_money(line.text)
        yield from (line._replace(row=row, header="") for row in np.flatnonzero(is_meant).tolist())


def _is_a_reservation(text: str) -> bool:
    return is_grave(text) or bool(_A_RESERVATION.search(text))


def _bare_rows(table: Table) -> Iterator[WrittenNote]:
    """A heading or a remark in the payee's column passes for a payee with no papers."""
    if table.tracked and table.having(*PAYEE):
        names = read_names(table, "payee_name").filled_from(read_names(table, "payee_number"))
        bare = np.flatnonzero(np.all([column.blank for column in table.tracked.values()], axis=0))
        yield from (WrittenNote(row, int(table.lines[row]), "", names.text(row)) for row in bare.tolist())
