"""The rows that name a payee on a hidden sheet, or in a table that was not recognised."""

import re
from collections.abc import Iterator, Sequence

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

_RowNote = tuple[int, str, str]  # a row's position on the sheet, a header and a text


class UnreadTab:
    def __init__(
        self, sheet: Sheet, header: Header, listed: KnownPayees, options: ReadOptions, *, beside_holds: bool
    ) -> None:
        """`beside_holds`: its file has the hold report, so it may well be a summary that speaks of holds."""
        self._sheet, self._body, self._listed, self._options = sheet, header.body, listed, options
        self._beside_holds, fields_named = beside_holds, options.words.fields_named
        self._rows = rows = dict(enumerate(tidy_rows(sheet, header.start, header.body.stop), header.start))
        numbers = [
            at for at, name in enumerate(header.names) if {*PAYEE, "subcontract"} & {*fields_named(name)}
        ]
        self._named = {at: found for at, row in rows.items() if (found := listed.payees_in(row, numbers))}
        has_header = self._named.keys().isdisjoint(
            range(header.start + len(header.titles), header.body.start)
        )
        self._headers = header.names if has_header else [""] * len(sheet.columns)
        above = [
            _said(rows[at], " ") for at in range(header.start, header.body.start) if at not in self._named
        ]
        self._titles = [sheet.title, sheet.file_title, *above[: len(header.titles)]]
        self._open = {at: found for at, found in self._named.items() if not self._is_settled(rows[at])}
        self._is_of_checks = any(map(_OF_CHECKS.search, [*self._titles, *self._headers]))
        self._is_of_bills = any("application_ref" in fields_named(name) for name in self._headers)

    def notes(self, *, is_a_side_log: bool) -> pd.DataFrame:
        on_rows = [*self._for_being_listed(is_a_side_log), *self._among_checks(), *self._in_cells()]
        on_rows += [(at, what, text) for at, _, what, text in self._sheet.annotations if at in self._open]
        name = self._sheet.name
        placed = [
            loose_note(name, at + 1, payee, *note) for at, *note in on_rows for payee in self._named[at]
        ]
        return tables.of_rows(facts.NOTES, [*placed, *self._on_no_payees_row()])

    def _for_being_listed(self, is_a_side_log: bool) -> Iterator[_RowNote]:
        """Under a title that tells of trouble, or in a short list that is not for reference."""
        trouble = note_words().trouble if self._beside_holds else note_words().trouble_or_hold
        for title in (one for one in self._titles if trouble.search(one) or stops_money(one)):
            yield from ((at, "Listed under", title) for at in self._open)
        is_short = self._listed.are_few({payee for at in self._open for payee in self._named[at]})
        if is_short and any(self._headers) and (is_a_side_log or not self._is_for_reference()):
            yield from ((at, *listed_in(self._sheet, self._rows[at])) for at in self._open)

    def _is_for_reference(self) -> bool:
        """Whether it lists checks, bills or addresses, or is an old tracker, judged cell by cell."""
        is_a_tracker = any(read_heading(name, self._options).requirements for name in self._headers)
        is_a_directory = any(map(_OF_A_DIRECTORY.search, self._headers))
        return self._is_of_checks or self._is_of_bills or is_a_directory or is_a_tracker

    def _among_checks(self) -> Iterator[_RowNote]:
        for at in self._open if self._is_of_checks else ():
            for cell in self._rows[at]:
                if any(self._listed.is_held(payee, cell) for payee in self._named[at]):
                    yield at, "Among the checks written", f"{cell}, as on a held invoice"

    def _in_cells(self) -> Iterator[_RowNote]:
        if not (places := list(self._open)):
            return
        cells = zip(*(self._rows[at] for at in places), strict=True)
        columns = [Column.of_texts(texts, name) for texts, name in zip(cells, self._headers, strict=True)]
        payees = [self._named[at][0] for at in places]
        for row, header, text in (*overbilled(columns), *paid_up(columns, payees, self._listed)):
            yield places[row], header, text
        subject = requirement_in([self._titles[0], *self._titles[2:]], self._options)
        for column in columns:
            notes = self._notes_in(column, subject)
            yield from (
                (at, *notes[text]) for row, at in enumerate(places) if (text := column.text(row)) in notes
            )

    def _notes_in(self, column: Column, subject: str | None) -> dict[str, tuple[str, str]]:
        """From a cell's text to the header and text of its note. `subject` is what the whole tab is about."""
        options, payees = self._options, self._listed.payees
        header, heading = column.header, read_heading(column.header, options)
        if header_key(header) in options.mapping.columns_for([header]):
            return {}
        if not {*PAYEE, *JOB, "subcontract"}.isdisjoint(options.words.fields_named(header)[:1]):
            texts = column.matching(note_words().trouble_or_hold.pattern)
        elif heading.role not in ("ignored", "policy_number", "start", "check") and (
            heading.requirements or heading.role == "expiry" or (subject and _has_marks(column, options))
        ):
            about = header if heading.requirements or not subject else f"{subject} {header}"
            return {text: (about, text or BLANK) for text in column.texts}
        else:
            texts = [
                *telling_texts(column, options, in_report=self._beside_holds),
                *column.matching(A_SENTENCE),
            ]
        if _WORK.fullmatch(header) and not self._is_of_bills:  # as on a punch list
            texts += column.matching(r"\S \S+ \S")
        notes = {
            text: (header, text) for text in texts if not (payees.is_only_a_name(text) or text == "Open")
        }
        names = filter(payees.is_only_a_name, column.texts) if stops_money(header) else ()
        return notes | dict.fromkeys(names, ("Listed under", header))

    def _on_no_payees_row(self) -> Iterator[dict[str, object]]:
        name = self._sheet.name
        for at in self._body:
            if at not in self._named and stops_money(text := _said(self._rows[at], ", ")):
                yield loose_note(name, at + 1, None, "", text)
        for at, _, what, text in self._sheet.annotations:
            if payees := self._listed.payees.named_in(text):
                yield from (loose_note(name, at + 1, payee, what, text) for payee in payees)
            elif stops_money(text):
                yield loose_note(name, at + 1, None, what, text)

    def _is_settled(self, row: Sequence[str]) -> bool:
        """As a stop notice is, once its row has the day on which it was released."""
        answers = self._options.words.answers
        said = (cell for cell, name in zip(row, self._headers, strict=True) if _SETTLED.fullmatch(name))
        return any(content.is_date(cell) or answers.get(status_key(cell)) == "yes" for cell in said)


def _said(row: Sequence[str], between: str) -> str:
    return between.join(filter(None, row))


def _has_marks(column: Column, options: ReadOptions) -> bool:
    return content.are_marks([text for text in column.texts if text], options)
