"""Screens the payments that are about to go out: each is clear, unknown, or has something open."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from kit.decide.review import Review
from kit.domain.formatting import day
from kit.domain.plain_values import cents_to_decimal, python_rows, python_values
from kit.domain.problems import Problem, Question
from kit.link.parties.proposed import Proposed
from kit.reasons.note_words import is_about_the_firm, note_words
from kit.views import words
from kit.views.holds import part_releases, standing_releases, unpaid_releases
from kit.views.names import payment_name
from kit.views.payees import OPEN, PayeeLine, lines_by_payment, worst_of_each
from kit.views.tally import Held

Screen = Literal["something_open", "unknown", "clear"]

LOOKS: dict[Screen, words.Badge] = {
    "something_open": words.Badge("Something open", words.RED, "●"),
    "unknown": words.Badge("Unknown", words.GREY, "?"),
    "clear": words.Badge("Clear", words.TEAL, "✓"),
}

_OF_PAYMENT = ["source", "line", "application_ref", "is_retainage", "payee", "payee_name", "payee_number"]
_OF_PAYMENT += ["project", "amount_cents", "amount_currency", "payment_state", "reason_text", "other_reasons"]
_OF_PAYMENT += ["is_proposed"]
_MISSES_ROWS = ("totals_differ", "skipped_row", "cut_short")


@dataclass(frozen=True)
class Screened:
    source: str
    line: int | None
    application_ref: str | None
    is_retainage: bool
    payee_name: str | None
    payee_number: str | None
    project: str | None
    amount: Decimal | None  # to pay
    amount_currency: str | None
    screen: Screen
    reasons: list[str]  # in sentences
    hold: int | None  # the held payment's id, if this invoice is on hold
    checklist: list[PayeeLine]

    @property
    def name(self) -> str:
        return payment_name(vars(self)) or "no reference"


@dataclass(frozen=True)
class CheckRun:
    payments: list[Screened]  # in the list's order
    problems: list[Problem]  # in reading the list
    notes: list[str]  # which amount was used, and that the totals agree
    judged_on: date
    questions: list[Question]  # with those that the files on hand raise

    def having(self, screen: Screen) -> list[Screened]:
        return [one for one in self.payments if one.screen == screen]

    def total(self, screen: Screen | None = None) -> Held:
        chosen = self.having(screen) if screen else self.payments
        return Held.of((one.amount, one.amount_currency) for one in chosen)

    @property
    def worst_first(self) -> list[Screened]:
        return [one for screen in LOOKS for one in self.having(screen)]

    @property
    def may_miss_rows(self) -> bool:
        return any(one.severity == "error" or one.code in _MISSES_ROWS for one in self.problems)

    @property
    def is_clear(self) -> bool:
        return len(self.having("clear")) == len(self.payments) > 0 and not self.may_miss_rows


class Screener:
    """`result` must review a portfolio that was linked with a check run."""

    def __init__(self, result: Review) -> None:
        portfolio = self._portfolio = result.portfolio
        self._rows = python_rows(portfolio.payments[_OF_PAYMENT])
        self._nothing_open = python_values(result.verdicts["nothing_open"])
        self._lines, self._released = lines_by_payment(result), standing_releases(portfolio)
        self._in_part, self._releases = part_releases(portfolio), unpaid_releases(portfolio)
        self._doubts: defaultdict[int, list[Problem]] = defaultdict(list)
        for problem in portfolio.reading_problems:
            for payment in problem.payments if problem.doubt == "unsure" else ():
                self._doubts[payment].append(problem)
        self._against_firm: dict[int, dict[str, Any]] = {
            row["payee"]: row
            for at, row in enumerate(self._rows)
            if row["payment_state"] == "held" and row["payee"] is not None and at not in self._released
            if is_about_the_firm(row["reason_text"] or "")
        }
        trackers = [table.source for table in portfolio.source_tables if table.kind in ("tracker", "items")]
        items, lines = portfolio.items, portfolio.lines
        # A payee who is only in a log of waivers has no insurance on file.
        is_standing = (
            items["source"].isin(trackers) & items["period"].isna() & ~items["is_through"]
        ).to_numpy()
        tracked = lines["payment"][is_standing[lines["item"]]].tolist()
        self._untracked = set(range(len(portfolio))).difference(tracked) if is_standing.any() else set()

    def screened(self, one: Proposed, cents: int | None) -> Screened:
        own = self._rows[one.own]
        judged = [*one.holds, *[one.own] * (own["payment_state"] != "not_held")]
        checklist = worst_of_each(line for at in judged for line in self._lines[at])
        if not (one.job_on_file or one.holds):  # the tracker may have this job under another name
            checklist = [line._replace(state="unknown") if line.project else line for line in checklist]
        is_open = list(dict.fromkeys(self._open(judged, checklist)))
        is_open += [
            "Only a smaller part of it was released."
            for at in one.holds
            if 0 < self._in_part.get(at, 0) < (cents or 0)
        ]
        unknown = list(dict.fromkeys(self._unknown(one, judged, checklist)))
        if cents is None:
            unknown.append("Its amount is not known.")
        if not (is_open or unknown or all(self._nothing_open[at] for at in judged)):
            unknown = ["There is not enough information to say that nothing is open."]
        return Screened(
            **{name: own[name] for name in Screened.__annotations__ if name in own},
            amount=None if cents is None else cents_to_decimal(cents),
            screen="something_open" if is_open else "unknown" if unknown else "clear",
            reasons=[*is_open, *unknown, *(self._on_hold(at) for at in one.holds)],
            hold=next(iter(one.holds), None),
            checklist=checklist,
        )

    def _open(self, judged: list[int], checklist: list[PayeeLine]) -> Iterator[str]:
        yield from (
            f"{line.name}: {line.standing}." for line in checklist if line.state in OPEN or line.is_cancelled
        )
        for at in judged:
            row = self._rows[at]
            yield from (f'Held for "{reason}".' for reason in (row["other_reasons"] or "").splitlines())
            other = self._against_firm.get(row["payee"], row)
            if other is not row:
                yield f'The payee\'s invoice {payment_name(other)} is held for "{other["reason_text"]}".'
            for note in self._portfolio.notes.get(at, ()):
                if note.status == "read" and note_words().trouble_or_hold.search(note.wording):
                    yield f'A note says "{note.wording}".'

    def _unknown(self, one: Proposed, judged: list[int], checklist: list[PayeeLine]) -> Iterator[str]:
        own = self._rows[one.own]
        if not one.payee_on_file:
            yield "The payee is not on file."
        elif not one.holds and (not checklist or one.own in self._untracked):
            yield f"Your tracker has nothing for this payee{' on this job' if own['project'] else ''}."
        if not one.job_on_file:
            yield "The job is not on file."
        else:
            yield from (f"{line.name}: not known." for line in checklist if line.state == "unknown")
        for at in dict.fromkeys([*judged, one.own]):
            doubts = (d for d in self._doubts[at] if at in judged or d.source == own["source"])
            yield from (doubt.found for doubt in doubts if doubt.kind != "unread_remark.note")
            notes = self._portfolio.notes.get(at, ())
            yield from (f'Unread note: "{note.wording}".' for note in notes if note.status == "unread")
        for at in (at for at in one.possible if not self._nothing_open[at]):
            yield f"It may be {payment_name(self._rows[at]) or 'one with no number'}, which is on hold."
        if own["payment_state"] == "held" and not (own["is_proposed"] or self._nothing_open[one.own]):
            yield "The list itself has it on hold."

    def _on_hold(self, at: int) -> str:
        if releases := self._releases.get(at):
            return " ".join(f"{one.recorded_by}, {day(one.recorded_at)}: {one.what}" for one in releases)
        reason = self._rows[at]["reason_text"]
        return f'The hold report lists it for "{reason}".' if reason else "The hold report lists it."
