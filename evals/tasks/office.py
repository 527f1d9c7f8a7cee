"""A whole office's files, at first try: with no mapping, and no question answered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Self, cast

from pydantic import BaseModel

from evals.datasets.gold import Gold
from evals.datasets.labels import Expected, GoldOffice
from evals.errors import DatasetError
from evals.grade.figures import Figure
from evals.grade.marks import FileMarks, Mark, Result, ValueScore, marked, marks_of
from evals.run.record import FileRecord, ReadHold
from evals.tasks import week
from evals.tasks.product import answer_of
from evals.tasks.task import Case, Fault, Fields, Gate, Task, wrong_label
from kit.app.files.loading import read_sources
from kit.app.files.questions import questions
from kit.app.session.data import Data
from kit.domain.formatting import DASH
from kit.errors import HoldReasonError
from kit.read.options import ReadOptions
from kit.read.sources import find_sources

VERDICTS = Figure("office_verdicts", "Payment verdicts")
PAYMENTS = Figure("office_payments", "Payments listed")

# The groups that each expected answer allows. Any other answer is the name of its one group.
_GROUPS = {
    "open": ("well_founded", "needs_rechecking", "held_for_no_reason"),
    "no_reason": ("held_for_no_reason",),
}


class Questions(BaseModel, frozen=True):
    """Those that the app would ask. There is no count unless every office has one."""

    total: int
    most: int  # in one office

    @classmethod
    def of(cls, files: Sequence[FileMarks]) -> Self | None:
        offices = [file.record.questions if file.record else None for file in files if file.gold.office]
        asked = [count for count in offices if count is not None]
        return cls(total=sum(asked), most=max(asked)) if asked and asked == offices else None


class Office(Task):
    name = "office"
    label = "Offices"
    measures = (
        "Of the payments that could be released, how many are found at first try, and with how many "
        "questions? Is any released falsely, left out or made up?"
    )
    figures = (VERDICTS, week.RELEASES_FOUND, week.NO_FALSE_RELEASE, PAYMENTS)
    headline = (VERDICTS, week.RELEASES_FOUND, week.NO_FALSE_RELEASE)
    floor_is = "the tables alone, and a flat 30-day window"
    gate = Gate(
        ("false_nothing_open", "forbidden_call"),
        (VERDICTS.path, week.RELEASES_FOUND.path, PAYMENTS.path),
        {
            "files_right_overall": None,
            "files_right_in_a_stratum": None,
            "may_decline": {},
            "shares_right": {VERDICTS.path: 0.85, week.RELEASES_FOUND.path: 0.75},
            "max_questions": 5,
        },
    )

    def faults(self, case: Case) -> Iterator[Fault]:
        try:
            _as_typed(case)
        except HoldReasonError as error:
            yield "error", str(error)
        payments = _office(case.gold).payments
        if len({one.amount for one in payments}) < len(payments):
            yield wrong_label("Two payments have one amount, and a payment is known by its amount.")

    def read(self, case: Case) -> Fields:
        (options, as_of), sources = _as_typed(case), find_sources([case.path])
        intake = read_sources(sources, options)
        return answer_of(intake, as_of) | {
            "questions": questions(Data.of_files("uploads", sources, intake)).needed
        }

    def floor(self, case: Case) -> Fields:
        return week.by_spreadsheet(case, *_as_typed(case)) | {"questions": 0}

    def marks(self, gold: Gold, record: FileRecord) -> Iterator[Mark]:
        unmatched = dict(enumerate(record.holds))
        for one in _office(gold).payments:
            at = next((at for at, hold in unmatched.items() if hold.amount == one.amount), None)
            read = None if at is None else unmatched.pop(at)
            name = ", ".join(filter(None, [one.invoice, f"{one.amount:,}"]))
            (listed,) = marked(PAYMENTS, name, "listed", "yes", read and "yes")
            said = ("nothing_open" if read.nothing_open else read.group) if read else None
            for mark in (
                listed._replace(unnoticed=read is None),
                Mark(VERDICTS, name, "verdict", one.expect, said, _result(one, read)),
                *week.release_marks(name, one.expect != "nothing_open", read),
            ):
                yield mark._replace(provisional=read is None or read.provisional, money=one.amount)
        for at, extra in unmatched.items():
            yield from week.invented_marks(PAYMENTS, f"{week.payment_name(extra)} (row {at + 1})", extra)

    def errors(self, files: Sequence[FileMarks]) -> dict[str, int | str]:
        asked, listed = Questions.of(files), ValueScore.of_marks(marks_of(files, PAYMENTS))
        return {
            week.FALSE_RELEASES: week.false_releases(files),
            "Payments missing": listed.missing,
            "Payments made up": listed.invented,
            "Questions asked": asked.total if asked else DASH,
            "Most questions in an office": asked.most if asked else DASH,
        }


def _office(gold: Gold) -> GoldOffice:
    return cast(GoldOffice, gold.office)


def _as_typed(case: Case) -> tuple[ReadOptions, date | str]:
    """The options and the judging date that the office's `args` give."""
    args = _office(case.gold).args
    try:
        typed = dict(zip(args[::2], args[1::2], strict=True))
        regime, day = typed.pop("--regime", None), typed.pop("--as-of", "hold")
        as_of = day if day == "hold" else date.fromisoformat(day)
        if not typed:
            return replace(case.options, regime=regime and case.options.policy.require_regime(regime)), as_of
    except ValueError:
        pass
    raise DatasetError('Its "args" cannot be used. Give only --regime NAME and --as-of YYYY-MM-DD.')


def _result(gold: Expected, read: ReadHold | None) -> Result:
    """A verdict is missing where the reader cannot tell the group, or whether anything is open."""
    if read is None:
        return "missing"
    if read.nothing_open:
        return "right" if gold.expect == "nothing_open" else "wrong"
    if gold.expect == "not_released" or read.group in _GROUPS.get(gold.expect, (gold.expect,)):
        return "right"
    is_unsure = (
        gold.expect == "nothing_open" and read.group == "held_for_no_reason" and read.nothing_open is None
    )
    return "missing" if is_unsure or read.group == "undetermined" else "wrong"
