"""A whole office's files, at first try: with no mapping, and no question answered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Self

from pydantic import BaseModel

from evals.datasets.labels import Expected, GoldOffice
from evals.errors import DatasetError
from evals.grade.figures import Figure
from evals.grade.marks import FileMarks, Mark, Result, ValueScore, marked, marks_of
from evals.run.record import FileRecord, ReadHold
from evals.tasks import week
from evals.tasks.task import Case, Gate
from kit.domain.formatting import DASH
from kit.errors import HoldReasonError
from kit.read.options import ReadOptions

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


class OfficeTask(week.FolderTask[GoldOffice]):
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
        (VERDICTS.path, week.RELEASES_FOUND.path, PAYMENTS.path),
        ("false_nothing_open", "forbidden_call"),
        {
            "files_right_overall": None,
            "files_right_in_a_stratum": None,
            "may_decline": {},
            "shares_right": {VERDICTS.path: 0.85, week.RELEASES_FOUND.path: 0.75},
            "max_questions": 5,
        },
    )

    def faults(self, case: Case[GoldOffice]) -> Iterator[str]:
        try:
            self.as_typed(case)
        except HoldReasonError as error:
            yield str(error)
        payments = case.expected.payments
        if len({one.amount for one in payments}) < len(payments):
            yield "Two payments have one amount, and a payment is known by its amount."

    def as_typed(self, case: Case[GoldOffice]) -> tuple[ReadOptions, date | str]:
        args = case.expected.args
        try:
            typed = dict(zip(args[::2], args[1::2], strict=True))
            regime, day = typed.pop("--regime", None), typed.pop("--as-of", "hold")
            as_of = day if day == "hold" else date.fromisoformat(day)
            if not typed:
                known = regime and case.options.policy.require_regime(regime)
                return replace(case.options, regime=known), as_of
        except ValueError:
            pass
        raise DatasetError('Its "args" cannot be used. Give only --regime NAME and --as-of YYYY-MM-DD.')

    def marks(self, gold: GoldOffice, record: FileRecord) -> Iterator[Mark]:
        unmatched = dict(enumerate(record.holds))
        for one in gold.payments:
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


def _result(gold: Expected, read: ReadHold | None) -> Result:
    """A verdict is missing where the reader cannot tell the group, or whether anything is open."""
    if read is None:
        return "missing"
    if read.nothing_open:
        return "right" if gold.expect == "nothing_open" else "wrong"
    if gold.expect == "not_released" or read.group in _GROUPS.get(gold.expect, (gold.expect,)):
        return "right"
    has_cleared = gold.expect == "nothing_open" and read.group == "held_for_no_reason"
    is_unsure = has_cleared and read.nothing_open is None
    return "missing" if is_unsure or read.group == "undetermined" else "wrong"
