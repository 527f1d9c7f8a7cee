"""Turns letters into holds. A letter and a hold report's row about the same invoice are one payment."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import pandas as pd

from kit.domain import tables
from kit.domain.columns import values_at
from kit.domain.facts import HOLDS, REASONS, Facts, SourceTable
from kit.domain.letters import Letter, LetterHold
from kit.domain.plain_values import chosen_rows, named_rows, python_values
from kit.domain.problems import Problem, quoted
from kit.domain.reason import Reason
from kit.domain.record_facts import facts_of
from kit.domain.records import OFF_HOLD, Payment
from kit.link.parties.identity import InvoiceIndex
from kit.link.parties.letter_doubts import doubts_about
from kit.link.parties.letter_names import KnownNames
from kit.policy import Policy
from kit.read.mapping import Mapping
from kit.reasons.reader import ReasonReader
from kit.reasons.requirements import Requirements


class WithLetters(NamedTuple):
    facts: Facts
    joined: dict[str, list[int]]  # by a letter's key: the positions of the report rows that it is about


class _LetterInvoice(NamedTuple):
    letter: Letter
    hold: LetterHold

    @property
    def payment(self) -> Payment:
        return self.letter.payment(self.hold)


class _ReportRow(NamedTuple):
    source: str
    line: int | None
    payment_state: str | None


def with_letters(facts: Facts, policy: Policy, mapping: Mapping) -> WithLetters:
    """Of several letters about an invoice the latest counts. A report's row for it keeps its own values."""
    letters = _latest_first(list(map(KnownNames(facts.holds, facts.items).applied_to, facts.letters)))
    on_rows: list[tuple[_LetterInvoice, int]] = []
    unlisted: list[_LetterInvoice] = []
    joined: defaultdict[str, list[int]] = defaultdict(list)
    notes: list[Problem] = []
    is_held = python_values(facts.holds["payment_state"].isin(["held"]))
    for one, later, rows, possible in _matches(letters, facts.holds, mapping):
        if later:
            notes.append(_note(one, f"So is {later.source}, which is used in its place."))
        elif len(rows) == 1:
            on_rows.append((one, rows[0]))
            joined[one.letter.key] += rows
        elif not rows and (held := _held_for_payee(one.hold, possible, is_held)):
            on_rows += ((one, row) for row in held)
            joined[one.letter.key] += held
            notes += () if one.hold.cites else _may_be_listed(one, facts.holds.iloc[held])
        elif rows:
            notes.append(
                _note(one, f"It fits {len(rows)} listed payments, so it is joined to none. Add its job.")
            )
        elif one.hold.released:
            notes.append(_note(one, "It tells of a release, so it gives no hold."))
        else:
            unlisted.append(one)
            notes += _may_be_listed(one, facts.holds.iloc[possible])
    reader = ReasonReader(Requirements.of(policy, mapping.requirements))
    facts = _with_reasons(replace(facts, problems=(*facts.problems, *notes)), on_rows, reader)
    parts = [facts, _as_a_report(unlisted, letters), _itemised(letters)]
    return WithLetters(Facts.join(parts), dict(joined))


def lasting(
    letters: Sequence[Letter], reported_on: dict[str, date], listed: pd.DataFrame, mapping: Mapping
) -> list[Letter]:
    """The letters, of which those that a report has followed keep only the holds that are still listed.

    `reported_on` has the date of that report, by the letter's key. A hold that was set and first listed after
    it is a new one.
    """
    if not reported_on:
        return list(letters)
    is_held = python_values(~listed["payment_state"].isin(OFF_HOLD))
    since = python_values(listed[["hold_set_on", "first_listed"]].min(axis=1))
    letters = list(map(KnownNames(listed).applied_to, letters))
    standing = defaultdict(list)
    for (letter, hold), later, rows, possible in _matches(_latest_first(letters), listed, mapping):
        day = reported_on.get(letter.key, date.max)
        about = rows if rows or hold.amount_held else possible
        is_listed = any(is_held[row] and (since[row] or day) <= day for row in about)
        if is_listed and not later and not hold.released:
            standing[letter.key].append(hold)
    return [
        one.read_as(one.reading.model_copy(update={"holds": tuple(standing[one.key])}))
        if one.key in reported_on
        else one
        for one in letters
        if one.key in standing or one.key not in reported_on
    ]


def _latest_first(letters: Sequence[Letter]) -> list[Letter]:
    distinct = {letter.key: letter for letter in letters}.values()
    return sorted(distinct, key=lambda letter: letter.reading.dated or date.min, reverse=True)


def _matches(
    letters: Sequence[Letter], listed: pd.DataFrame, mapping: Mapping
) -> Iterator[tuple[_LetterInvoice, Letter | None, list[int], list[int]]]:
    """Each letter's invoice, any later letter about it, and the listed holds that it fits or may be."""
    invoices = [_LetterInvoice(letter, hold) for letter in letters for hold in letter.reading.holds]
    holds = tables.stack(HOLDS, [listed, facts_of([one.payment for one in invoices]).holds])
    written = dict(enumerate(invoices, len(listed)))
    index, cents = InvoiceIndex(holds, mapping), python_values(holds["amount_cents"])
    for at in range(len(listed)):
        index.add(at)
    for at, one in written.items():
        alike = index.like(at)
        others = (written[other].letter for other in alike if other in written)
        later = next((letter for letter in others if letter is not one.letter), None)
        if later is None:
            index.add(at)
        rows = [other for other in alike if other not in written]
        possible = [other for other in index.of_payee(at) if other not in written]
        yield one, later, [row for row in rows if cents[row] == cents[at]] or rows, possible


def _held_for_payee(hold: LetterHold, rows: Sequence[int], is_held: Sequence[bool]) -> list[int]:
    """A hold on "their check", with no invoice or amount, is on each of the payee's listed payments."""
    return [] if hold.released or hold.amount_held else [row for row in rows if is_held[row]]


def _note(invoice: _LetterInvoice, message: str) -> Problem:
    name = quoted(invoice.hold.application_ref or invoice.hold.payee_name or "")
    return Problem(
        invoice.letter.source, 1, "warning", f"This letter is about {name}. {message}", "letter_unused"
    )


def _may_be_listed(invoice: _LetterInvoice, listed: pd.DataFrame) -> Iterator[Problem]:
    message = (
        f"The letter {invoice.letter.source} holds a payment to this payee, and names no invoice. It may be "
        "this one, listed twice. Add the invoice number to the letter, or to its reading."
    )
    for row in named_rows(listed, _ReportRow):
        if row.payment_state == "held":
            yield Problem(row.source, row.line, "warning", message, "letter_unplaced")


def _with_reasons(facts: Facts, on_rows: Sequence[tuple[_LetterInvoice, int]], reader: ReasonReader) -> Facts:
    """Each held row gains the reasons that its letter gives and its own memos do not."""
    rows, memos = named_rows(facts.holds, _ReportRow), defaultdict(list)
    for at, memo in chosen_rows(facts.reasons, facts.reasons["memo"].notna(), "hold", "memo"):
        memos[at].append(memo)
    payments = [
        _without_reasons_in(one.payment, [*map(reader.read, memos[at])], reader) for one, at in on_rows
    ]
    problems = [
        problem
        for (one, at), payment in zip(on_rows, payments, strict=True)
        for problem in _problems_on_row(one.letter, payment, rows[at])
    ]
    given = facts_of(payments).reasons
    hold = values_at(pd.Series([at for _, at in on_rows], dtype="Int64"), given["hold"])
    moved = given.assign(hold=hold, line=values_at(facts.holds["line"], hold))
    added = tables.conformed(REASONS, moved[values_at(facts.holds["payment_state"], hold) == "held"])
    reasons = tables.stack(REASONS, [facts.reasons, added])
    return replace(facts, reasons=reasons, problems=(*facts.problems, *problems))


def _without_reasons_in(payment: Payment, memos: Sequence[Reason], reader: ReasonReader) -> Payment:
    def is_new(cite: str) -> bool:
        meant = reader.read_answer([cite])
        wanted = next(iter(meant.asks), None)
        if wanted is None:
            return not any(
                memo.other_reasons if meant.other_reasons else memo.names_something for memo in memos
            )
        return not any(
            one.kind == wanted.kind
            or (one.item_class == wanted.item_class and None in (one.part, wanted.part))
            for memo in memos
            for one in memo.asks
        )

    reasons = tuple(
        one.model_copy(update={"cites": cites})
        for one in payment.reasons
        if (cites := tuple(filter(is_new, one.cites))) or not one.cites
    )
    return replace(payment, reasons=reasons)


def _problems_on_row(letter: Letter, payment: Payment, row: _ReportRow) -> Iterator[Problem]:
    """The problems of a letter that was joined to a report's row, placed on that row."""
    if (state := payment.payment_state) != ("held" if row.payment_state == "held" else "released"):
        message = f"The letter {letter.source} says that this payment is {state}. The row is used: check it."
        yield Problem(row.source, row.line, "warning", message, "letter_differs")
    elif payment.reasons or letter.reading.unclear or letter.reading.guessed:
        for doubt in doubts_about(letter):
            message = f"The reasons in {letter.source} count for this payment too. {doubt.message}"
            yield Problem(row.source, row.line, "warning", message, doubt.code)


def _as_a_report(unlisted: Sequence[_LetterInvoice], letters: Sequence[Letter]) -> Facts:
    """The holds that no report lists. Each letter becomes a small table of holds."""
    holds_of = defaultdict(list)
    for one in unlisted:
        holds_of[one.letter.key].append(one.hold)
    holding = [letter for letter in letters if letter.key in holds_of]
    return facts_of(
        [one.payment for one in unlisted],
        source_tables=tuple(SourceTable(one.source, one.source, "holds", 1) for one in holding),
        problems=tuple(doubt for one in holding for doubt in doubts_about(one, holds_of[one.key])),
        texts={letter.source: letter.lines for letter in letters},
    )


def _itemised(letters: Sequence[Letter]) -> Facts:
    """Letters that list their own items, as a hold file does. Each takes its file's present name."""
    payments = []
    problems: list[Problem] = []
    for letter in letters:
        if payment := letter.reading.itemised:
            items = tuple(replace(item, source=letter.source) for item in payment.items)
            payments.append(replace(payment, source=letter.source, items=items))
            problems += doubts_about(letter)
    return facts_of(payments, problems=tuple(problems))
