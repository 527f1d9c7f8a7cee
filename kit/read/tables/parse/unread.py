"""Warns where an unread column, note or tab suggests that a payee has something open."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from kit.domain.names import name_key, word_key
from kit.domain.problems import quoted
from kit.domain.requirement import Requirement
from kit.read.options import ReadOptions
from kit.read.tables.arrays import Mask, nearest_above
from kit.read.tables.column import Column
from kit.read.tables.detect import content
from kit.read.tables.detect.draft import Detected
from kit.read.tables.detect.headings import read_heading, requirement_in
from kit.read.tables.detect.logs import NOTICE
from kit.read.tables.fields import WIDE
from kit.read.tables.grid import tidy_rows
from kit.read.tables.parse.values import read_names
from kit.read.tables.table import Table
from kit.read.vocabulary import status_key
from kit.reasons.requirements import WORD
from kit.text.firms import is_ending

# Words that matter even beside a current date. "Expired" is not one: such notes stay after a renewal.
_STOPS = (
    r"\b((do not|don.?t) (pay|release|use)|stop pay\w*|hold (all|pay\w*)"
    r"|cancell?(ed|ation)|revoked|suspended)\b"
)
_OTHER_REASONS = r"\b(back.?charge|dispute|over.?bill|levy\b|garnish|lien filed)"
_SAYS_OPEN = re.compile(rf"(?i){_STOPS}|\b(expired|lapsed|missing|non-?compliant)\b")
_SAYS_EXPIRY = re.compile(r"(?i)\bexp(?:ir\w*)?\b")
_SAYS_DAYS = re.compile(r"(?i)\bdays\b")
_SAYS_CONTACT = re.compile(r"(?i)request|sent|remind|follow|email|contact|call")
_ROWS_SEARCHED = 5_000  # of a tab that was not read


def report_unread(found: Detected, table: Table, unread_tabs: Sequence[Detected]) -> None:
    if table.layout.kind in WIDE:
        _report_in_tracker(found, table, unread_tabs)
    elif table.layout.kind == "holds":
        for _, column in _unread_columns(found, table):
            says_open = column.matches(f"{_STOPS}|{_OTHER_REASONS}")
            if not column.header:  # where people type beside a report
                says_open |= column.is_any([t for t in column.texts if content.is_reason(t, table.options)])
            if column.header != table.layout.possible_reasons:
                _report_remarks(table, column, says_open)


def _unread_columns(found: Detected, table: Table) -> Iterator[tuple[int, Column]]:
    """Each unread column with its number, except those that a mapping says to ignore."""
    answered = table.options.mapping.columns_for(table.layout.headers)
    unused = {"", *table.layout.unused, table.layout.columns.get("description")}  # it gives no reason
    for at, header in enumerate(table.layout.headers):
        if header in unused and word_key(header) not in answered:
            yield at + 1, Column.of(header, found.sheet.columns[at].take(table.lines - 1))


def _report_in_tracker(found: Detected, table: Table, unread_tabs: Sequence[Detected]) -> None:
    for number, column in _unread_columns(found, table):
        _report_column(table, column, number)
    payees = read_names(table, "payee_name")
    _report_sections(table, payees)
    notes = [text for row in table.legend if _SAYS_OPEN.search(text := " ".join(row))]
    _report_mentions(table, payees, notes, "A note on this sheet")
    for tab in unread_tabs:
        rows = list(_rows_that_may_be_open(tab, table.options))
        _report_mentions(table, payees, rows, f"{quoted(tab.layout.source)}, which was not read,")


def _report_column(table: Table, column: Column, number: int) -> None:
    if _may_be_a_requirement(table, column):
        name = quoted(column.header) if column.header else f"number {number}, which has no header,"
        message = (
            f"Column {name} has dates or marks, and was not read, so something may be open in it. Head it "
            f'with a requirement, such as "WC Exp".'
        )
        table.remarks.on_header("warning", "unknown_column", message, everywhere=True)
        return
    words = table.options.words
    says_open = column.matches(_STOPS)
    if "on_hold" in words.fields_named(column.header):
        says_open |= column.is_any([t for t in column.texts if words.answers.get(status_key(t)) == "yes"])
    if table.layout.kind == "waiver_log":  # a draw is "open" until it is paid, and its last waiver is in
        says_open |= column.where(lambda text: words.statuses.get(status_key(text)) == "deficient")
    elif not words.is_remark(column.header):
        says_open |= column.is_any([text for text in column.texts if _is_open(text, table.options)])
    _report_remarks(table, column, says_open)


def _report_remarks(table: Table, column: Column, says_open: Mask) -> None:
    name = f"Column {quoted(column.header)}" if column.header else "A column with no header"
    message = f"{name} is not read, but here it suggests that something is open. Look before releasing."
    table.report(says_open, "warning", "unread_remark.column", message)


def _may_be_a_requirement(table: Table, column: Column) -> bool:
    """It has marks under a header that is not understood, or a requirement's only dates."""
    options, header = table.options, column.header
    is_of_the_draw = "period" in table and header.lower().endswith("status")
    if is_of_the_draw or ("supplier" in table and NOTICE.search(header)):
        return False
    cells = [text for text in column.texts[:200] if text and not text.isdecimal()]
    heading = read_heading(header, options)
    is_strange = (
        heading.unknown
        and heading.role not in ("ignored", "start", "due")
        and not options.words.fields_named(header)
    )
    if header in table.layout.aside or (header.isdecimal() and heading.role == "ignored"):
        return False
    if not re.search(r"[^\W\d]", header) or (is_strange and not options.words.is_ignored(header)):
        return any(content.are_marks([cell], options) for cell in cells)
    tells_expiry = content.mostly(cells, content.is_date) or _SAYS_DAYS.search(header)
    if not tells_expiry or _SAYS_CONTACT.search(header):
        return False
    known, named = options.requirements, requirement_in([header], options)
    if named is None or (options.words.is_ignored(header) and not _SAYS_DAYS.search(header)):
        return False
    alike = [one for one in table.layout.tracked if known.find(one.requirement) == known.find(named)]
    if _SAYS_EXPIRY.search(header):
        return not any(one.columns.keys() & {"expiry", "value"} for one in alike)
    return not alike and known.find(named) not in _tracked_classes(table)


def _tracked_classes(table: Table) -> set[Requirement]:
    """The classes that have columns, so that "Insurance updated" beside "GL Exp" raises no warning."""
    found = (table.options.requirements.find(one.requirement) for one in table.layout.tracked)
    return {Requirement(one.item_class) for one in found if one}


def _is_open(text: str, options: ReadOptions) -> bool:
    """Whether the text is an open status. A plain "No" is not, since it may answer "Union?"."""
    return options.words.statuses.get(status_key(text)) not in (None, "satisfied", "waived")


def _report_sections(table: Table, payees: Column) -> None:
    """Warns of rows under a heading such as "DO NOT PAY" in the payee column, down to the next heading."""
    if not table.tracked:
        return
    bare: Mask = np.all([column.blank for column in table.tracked.values()], axis=0)
    names = set(payees.texts_at(np.flatnonzero(bare)))
    headings = payees.is_any([name for name in names if _SAYS_OPEN.search(name)]) & bare
    message = "This row stands under a heading which suggests that something is open. Look before releasing."
    under = headings[nearest_above(bare)] & np.logical_or.accumulate(bare) & ~bare
    table.report(under, "warning", "unread_remark", message)


def _rows_that_may_be_open(tab: Detected, options: ReadOptions) -> Iterator[str]:
    header = tab.header
    above = [tab.sheet.title, *(cell for row in (*header.titles, *header.rows) for cell in row)]
    is_a_blacklist = _SAYS_OPEN.search(tab.sheet.title)
    has_expiries = requirement_in(above, options) or any(map(_SAYS_EXPIRY.search, above))
    for row in tidy_rows(tab.sheet, header.start, header.start + _ROWS_SEARCHED):
        text = " ".join(row)
        if is_a_blacklist or _SAYS_OPEN.search(text) or (has_expiries and any(map(content.is_date, row))):
            yield text


def _report_mentions(table: Table, payees: Column, texts: Sequence[str], where: str) -> None:
    """Warns of each payee that the texts name. People shorten names, so the first two words match."""
    if not texts:
        return
    said: set[tuple[str, ...]] = set()
    for words in map(_words, texts):
        said.update(zip(words), pairwise(words))
    named = [name for name in payees.texts if tuple(_words(name)[:2]) in said]
    message = f"{where} names this payee, and may say that something is open. Look before releasing."
    table.report(payees.is_any(named), "warning", "unread_remark", message)


def _words(text: str) -> list[str]:
    keys = map(name_key, WORD.findall(text))
    return [key for key in keys if key not in ("the", "and") and not is_ending(key)]
