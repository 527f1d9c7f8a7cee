"""What one payee's row, or a comment on no row, says of another payee."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from kit.formats.sheet import TEXT_BOX, Annotation
from kit.read.tables.detect.draft import Detected
from kit.read.tables.parse.written import WrittenNote
from kit.read.tables.table import Table
from kit.reasons.note_words import is_grave
from kit.text.mentions import Mentions

_HIRER = re.compile(r"(?i)\b(?:sub\w* (?:to|of)|tier|under|prime|hired by|works? for|parent)\b")
_FORMER_NAME = r"[(,–—-] ?(?:was|formerly|f/?k/?a|bought|took over|successor to)\b"


def about_others(
    found: Detected, table: Table, written: Sequence[WrittenNote], payees: Mentions
) -> Iterator[WrittenNote]:
    """Each is about whoever its text names. `written` are the notes on the table's own rows."""
    for one in written:
        may_matter = table.tracked or is_grave(one.text)
        if table.layout.kind == "jobs" or (may_matter and not payees.is_only_a_name(one.text)):
            yield one
        elif table.tracked and is_grave(one.header):  # a list of names, beside the tracker
            yield one._replace(text=f"{one.text}: {one.header}")
    on_records = {*table.lines.tolist(), *table.other_lines[1].tolist()} if found.sheet.annotations else ()
    for note in found.sheet.annotations:
        if note.row + 1 not in on_records or is_about_others(note, payees):
            yield WrittenNote(-1, note.row + 1, note.what, note.text)
    yield from (*_successors(table), *_on_hirers(table, payees))


def _on_hirers(table: Table, payees: Mentions) -> Iterator[WrittenNote]:
    """Where a row lacks something, and a column such as "Sub to" names the payee that its firm works for."""
    if not table.tracked or "payee_name" not in table:
        return
    papers = (column for header, column in table.tracked.items() if not _HIRER.search(header))
    lacks = np.any([column.blank for column in papers], axis=0)
    firms = table.columns["payee_name"]
    headers = (one for one in table.layout.headers if one not in table.layout.columns.values())
    in_names = firms.only(firms.matches(_HIRER.pattern)).rewritten(lambda name: _HIRER.split(name, 1)[-1])
    for column in (in_names, *map(table.under, filter(_HIRER.search, headers))):
        for row in np.flatnonzero(lacks & column.where(payees.named_in)).tolist():
            said = f"{firms.text(row)} works for {column.text(row).strip(' )')}, and lacks something"
            yield WrittenNote(row, int(table.lines[row]), column.header, said)


def _successors(table: Table) -> Iterator[WrittenNote]:
    """A row for "Zennor Interiors (was Stokenham)" is news of Stokenham."""
    for firms in (table.columns[name] for name in table.having("payee_name") if table.tracked):
        for row in np.flatnonzero(firms.matches(_FORMER_NAME)).tolist():
            before = re.split(_FORMER_NAME, firms.text(row), flags=re.IGNORECASE)[-1]
            said = f"{before.strip(' )')} has a row under another name"
            yield WrittenNote(row, int(table.lines[row]), "", said)


def is_about_others(annotation: Annotation, payees: Mentions) -> bool:
    """A text box lies wherever there was room, so a name in it counts for more than its place."""
    return annotation.what == TEXT_BOX and bool(payees.named_in(annotation.text))
