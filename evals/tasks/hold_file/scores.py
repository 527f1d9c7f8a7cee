"""Adds up the marks of hold files. A failed, missing or undetermined answer counts as wrong."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel

from evals.datasets.cells import ITEM_FIELDS, PAYMENT_FIELDS, UNKNOWN
from evals.grade.marks import NO_ANSWER, UNDETERMINED, FileMarks, Mark, marks_of
from evals.grade.tally import Tally
from evals.run.record import FileRecord
from evals.tasks.hold_file.marks import CELLS, GROUNDED, HOLDS, REFRESH_DATES, VERDICTS
from kit.decide.terms import STALE

SUPERSEDED = "superseded_by_evidence"

# The kinds of wrong or missing verdict, each counted separately.
ERROR_KINDS = {
    "confident_errors": "Confident errors",
    "false_alarms": "False alarms",
    "missed_actions": "Missed actions",
    "abstentions": "Abstentions",
    "provisional_right": "Provisional, right",
    "provisional_wrong": "Provisional, wrong",
    "invented_rows": "Invented rows",
}


class CellScore(Tally, frozen=True):
    after_grounding: Tally
    wrong_after_grounding: int  # wrong values that grounding let through
    invented_blocks: int
    by_field: dict[str, Tally]


class FreshnessScore(Tally, frozen=True):
    false_alarms: int
    missed_actions: int
    abstentions: int
    provisional_right: int
    provisional_wrong: int
    confident_errors: int
    invented_rows: int
    confusion: dict[str, dict[str, int]]  # by gold's verdict, then the answer's


class Recall(Tally, frozen=True):
    precision: Tally


class HoldScore(Tally, frozen=True):
    escalate: Recall
    follows_from_rows: Tally


class HoldFileScores(BaseModel, frozen=True):
    cells: CellScore
    currency: FreshnessScore
    stale: Recall
    superseded: Recall
    refresh_due: Tally
    holds: HoldScore

    @classmethod
    def of(cls, files: Sequence[FileMarks]) -> Self:
        rows = marks_of(files, VERDICTS)
        return cls(
            cells=_cells(files),
            currency=_freshness(rows),
            stale=_from_pairs([(row.gold in STALE, row.answer in STALE) for row in rows]),
            superseded=_from_pairs([(row.gold == SUPERSEDED, row.answer == SUPERSEDED) for row in rows]),
            refresh_due=Tally.of(mark.right for mark in marks_of(files, REFRESH_DATES)),
            holds=_holds(files),
        )


def _cells(files: Sequence[FileMarks]) -> CellScore:
    returned, grounded = marks_of(files, CELLS), marks_of(files, GROUNDED)
    cells = [cell for cell in returned if cell.gold]
    return CellScore.of(
        (cell.right for cell in cells),
        after_grounding=Tally.of(cell.right for cell in grounded),
        wrong_after_grounding=sum(cell.misleads for cell in grounded),
        invented_blocks=len(returned) - len(cells),
        by_field={
            name: Tally.of(cell.right for cell in cells if cell.field == name)
            for name in (*PAYMENT_FIELDS, *ITEM_FIELDS)
        },
    )


def _freshness(given: Sequence[Mark]) -> FreshnessScore:
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    rows = [row for row in given if row.gold]
    for row in rows:
        confusion[str(row.gold)][row.answer or NO_ANSWER] += 1
    wrong = [row for row in rows if row.misleads]
    return FreshnessScore.of(
        (row.right for row in rows),
        false_alarms=sum(row.gold == "current" for row in wrong),
        missed_actions=sum(row.answer == "current" for row in wrong),
        abstentions=sum(row.result == "missing" for row in rows),
        provisional_right=sum(row.provisional and row.right and row.gold != UNDETERMINED for row in rows),
        provisional_wrong=sum(row.provisional for row in wrong),
        confident_errors=sum(not row.provisional for row in wrong),
        invented_rows=len(given) - len(rows),
        confusion=confusion,
    )


def _from_pairs(pairs: Sequence[tuple[bool, bool]]) -> Recall:
    """Each pair says whether gold has the finding, and whether the answer does."""
    precision = Tally.of(expected for expected, given in pairs if given)
    return Recall.of((given for expected, given in pairs if expected), precision=precision)


def _holds(files: Sequence[FileMarks]) -> HoldScore:
    sides = [(file.gold.payment, file.record and file.record.verdict) for file in files]
    escalations = [(bool(gold and gold.escalate), bool(given and given.escalate)) for gold, given in sides]
    follows = [_escalation_follows(file.record) for file in files if file.record]
    return HoldScore.of(
        (mark.right for mark in marks_of(files, HOLDS)),
        escalate=_from_pairs(escalations),
        follows_from_rows=Tally.of(answer for answer in follows if answer is not None),
    )


def _escalation_follows(record: FileRecord) -> bool | None:
    """Whether the answer's escalation follows from its own rows. This needs no gold."""
    if record.verdict is None or record.grounded is None:
        return None
    none_current = all(row.currency not in ("current", None) for row in record.rows)
    notice_read = bool(record.rows) and record.grounded.hold_cited_refs != UNKNOWN
    warranted = record.grounded.payment_state == "held" and notice_read and none_current
    return bool(record.verdict.escalate) == warranted
