"""The rows that name a payee on a hidden sheet, or in a table that was not recognised."""

import re
from collections.abc import Sequence

import pandas as pd

from kit.domain import facts, tables
from kit.domain.names import header_key
from kit.formats.sheet import Sheet
from kit.read.options import ReadOptions
from kit.read.tables.column import Column
from kit.read.tables.detect import content
from kit.read.tables.detect.headers import Header
from kit.read.tables.detect.headings import read_heading, requirement_in
from kit.read.tables.fields import JOB, PAYEE
from kit.read.tables.grid import tidy_rows
from kit.read.tables.parse.known_payees import KnownPayees
from kit.read.tables.parse.shortfalls import overbilled, paid_up
from kit.read.tables.parse.telling import A_SENTENCE, telling_texts
from kit.read.tables.parse.written import listed_in, loose_note
from kit.read.vocabulary import status_key
from kit.reasons.note_words import note_words, stops_money
from kit.reasons.notes import BLANK
from kit.text.mentions import Mentions

_WORK = re.compile(r"(?i)what|work|items?|desc\w*")
_OF_CHECKS = re.compile(
    r"(?i)\b(?:checks|che(?:ck|que)(?:$| ?#| (?:no|num\w*|date|register)\b)|disbursements"
    r"|spent|withdrawals?"
    r"|paid (?:date|in|on|to$))"
)
_OF_A_DIRECTORY = re.compile(r"(?i)phone|cell|e-?mail|address|\btrade\b|\brate\b")
_SETTLED = re.compile(
    r"(?i)(?:date )?(?:released|settled|resolved|satisfied|closed|lifted|deducted)(?: on| date| yet)?\??"
)


def read_unread_tab(
    sheet: Sheet,
    header: Header,
    listed: KnownPayees,
    options: ReadOptions,
    *,
    beside_holds: bool,
    is_a_side_log: bool,
) -> pd.DataFrame:
    """`beside_holds`: its file has the hold report, so it may well be a summary that speaks of holds."""
    rows = dict(enumerate(tidy_rows(sheet, header.start, header.body.stop), header.start))
    numbers = [
        at
        for at, name in enumerate(header.names)
        if {*PAYEE, "subcontract"} & {*options.words.fields_named(name)}
    ]
    named = {at: found for at, row in rows.items() if (found := listed.payees_in(row, numbers))}
    of_nobody = [
        loose_note(sheet.name, at + 1, None, "", text)
        for at in header.body
        if at not in named and stops_money(text := _said(rows[at]))
    ]
    if not named:
        return tables.of_rows(facts.NOTES, of_nobody)
    has_header = named.keys().isdisjoint(range(header.start + len(header.titles), header.body.start))
    headers = header.names if has_header else [""] * len(sheet.columns)
    named = {at: found for at, found in named.items() if not _is_settled(rows[at], headers, options)}
    trouble = note_words().trouble if beside_holds else note_words().trouble_or_hold
    above = [" ".join(filter(None, rows[at])) for at in rows if at < header.body.start and at not in named]
    titles = [sheet.title, sheet.file_title, *above[: len(header.titles)]]
    written = [
        (at, "Listed under", title)
        for title in titles
        if trouble.search(title) or stops_money(title)
        for at in named
    ]
    is_of_checks = any(map(_OF_CHECKS.search, [*titles, *headers]))
    if is_of_checks:
        paid = (
            (at, cell)
            for at in named
            for cell in rows[at]
            if any(listed.is_held(one, cell) for one in named[at])
        )
        written += [(at, "Among the checks written", f"{cell}, as on a held invoice") for at, cell in paid]
    subject = requirement_in([titles[0], *titles[2:]], options)
    is_of_bills = any("application_ref" in options.words.fields_named(name) for name in headers)
    columns = [
        Column.of_texts([rows[at][number] for at in named], name) for number, name in enumerate(headers)
    ]
    places = list(named)
    is_short = listed.are_few({payee for found in named.values() for payee in found})
    if (
        is_short
        and has_header
        and (is_a_side_log or (not (is_of_checks or is_of_bills or _is_for_reference(headers, options))))
    ):
        written += [(at, *listed_in(sheet, rows[at])) for at in named]
    short = (*overbilled(columns), *paid_up(columns, [found[0] for found in named.values()], listed))
    written += [(places[row], name, text) for row, name, text in short]
    for name, column in zip(headers, columns, strict=True):
        notes = _notes_in(column, subject, listed.payees, options, beside_holds=beside_holds)
        if _WORK.fullmatch(name) and not is_of_bills:  # as on a punch list
            notes |= {text: (name, text) for text in column.matching(r"\S \S+ \S")}
        written += [(at, *notes[text]) for row, at in enumerate(named) if (text := column.text(row)) in notes]
    written += [(at, what, text) for at, _, what, text in sheet.annotations if at in named]
    placed = [loose_note(sheet.name, at + 1, payee, *note) for at, *note in written for payee in named[at]]
    return tables.of_rows(facts.NOTES, [*placed, *of_nobody])


def _is_for_reference(headers: Sequence[str], options: ReadOptions) -> bool:
    """Whether it is a directory, or an old tracker whose cells are judged one by one."""
    return any(_OF_A_DIRECTORY.search(name) or read_heading(name, options).requirements for name in headers)


def _notes_in(
    column: Column, subject: str | None, payees: Mentions, options: ReadOptions, *, beside_holds: bool
) -> dict[str, tuple[str, str]]:
    """From a cell's text to the header and text of its note. `subject` is what the whole tab is about."""
    header, heading = column.header, read_heading(column.header, options)
    if header_key(header) in options.mapping.columns_for([header]):
        return {}
    if not {*PAYEE, *JOB}.isdisjoint(options.words.fields_named(header)[:1]):
        texts = column.matching(note_words().trouble_or_hold.pattern)
    elif stops_money(header):  # a list of its own
        return {text: ("Listed under", header) for text in column.texts if payees.named_in(text)}
    elif heading.role not in ("ignored", "policy_number", "start", "check") and (
        heading.requirements or heading.role == "expiry" or (subject and _has_marks(column, options))
    ):
        about = header if heading.requirements or not subject else f"{subject} {header}"
        return {text: (about, text or BLANK) for text in column.texts}
    else:
        texts = [*telling_texts(column, options, in_report=beside_holds), *column.matching(A_SENTENCE)]
    return {text: (header, text) for text in texts if not (payees.is_only_a_name(text) or text == "Open")}


def _said(row: Sequence[str]) -> str:
    return ", ".join(filter(None, row))


def _is_settled(row: Sequence[str], headers: Sequence[str], options: ReadOptions) -> bool:
    """As a stop notice is, once its row has the day on which it was released."""
    said = (cell for cell, name in zip(row, headers, strict=True) if _SETTLED.fullmatch(name))
    return any(content.is_date(cell) or options.words.answers.get(status_key(cell)) == "yes" for cell in said)


def _has_marks(column: Column, options: ReadOptions) -> bool:
    return content.are_marks([text for text in column.texts if text], options)
