"""The five graders, which add up the marks. A failed, missing or undetermined answer counts as wrong."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Self

from evals.datasets.cells import ITEM_FIELDS, PAYMENT_FIELDS
from evals.grade.marks import FileMarks, RowMark
from evals.grade.outcomes import grouped
from evals.grade.tally import Tally
from evals.grade.task_scores import TaskScores, task_scores
from kit.decide.terms import STALE

SUPERSEDED = ("superseded_by_evidence",)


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


class Scores(TaskScores, frozen=True):
    cells: CellScore
    currency: FreshnessScore
    stale: Recall
    superseded: Recall
    refresh_due: Tally
    holds: HoldScore
    files: Tally  # with every verdict right

    @classmethod
    def of(cls, files: Sequence[FileMarks]) -> Self:
        rows = [row for file in files for row in file.rows]
        return cls(
            cells=_cells(files),
            currency=_freshness(rows, invented=sum(len(file.invented_rows) for file in files)),
            stale=_recall(files, STALE),
            superseded=_recall(files, SUPERSEDED),
            refresh_due=Tally.of(row.refresh_due_right for row in rows if row.gold.refresh_due),
            holds=_holds(files),
            files=Tally.of(file.right for file in files),
            **dict(task_scores([mark for file in files for mark in file.values])),
        )


def scores_by_stratum(files: Sequence[FileMarks]) -> dict[str, Scores]:
    """Empty where gold has no strata."""
    strata = grouped(files, lambda gold: gold.full_stratum)
    return {name: Scores.of(members) for name, members in strata.items()}


def _cells(files: Sequence[FileMarks]) -> CellScore:
    cells = [cell for file in files for cell in file.cells]
    grounded = [cell for file in files for cell in file.grounded_cells]
    return CellScore.of(
        (cell.right for cell in cells),
        after_grounding=Tally.of(cell.right for cell in grounded),
        wrong_after_grounding=sum(cell.stated and not cell.right for cell in grounded),
        invented_blocks=sum(file.invented_blocks for file in files),
        by_field={
            name: Tally.of(cell.right for cell in cells if cell.field == name)
            for name in (*PAYMENT_FIELDS, *ITEM_FIELDS)
        },
    )


def _freshness(rows: Sequence[RowMark], invented: int) -> FreshnessScore:
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        confusion[row.expected][row.given] += 1
    wrong = [row for row in rows if row.decided and not row.right]
    return FreshnessScore.of(
        (row.right for row in rows),
        false_alarms=sum(row.expected == "current" for row in wrong),
        missed_actions=sum(row.given == "current" for row in wrong),
        abstentions=sum(not row.decided and not row.right for row in rows),
        provisional_right=sum(row.provisional and row.decided and row.right for row in rows),
        provisional_wrong=sum(row.provisional for row in wrong),
        confident_errors=sum(not row.provisional for row in wrong),
        invented_rows=invented,
        confusion=confusion,
    )


def _recall(files: Sequence[FileMarks], verdicts: Sequence[str]) -> Recall:
    pairs = [(row.expected in verdicts, row.given in verdicts) for file in files for row in file.rows]
    pairs += [(False, row.currency in verdicts) for file in files for row in file.invented_rows]
    return _from_pairs(pairs)


def _from_pairs(pairs: Sequence[tuple[bool, bool]]) -> Recall:
    """Each pair says whether gold has the finding, and whether the answer does."""
    precision = Tally.of(expected for expected, given in pairs if given)
    return Recall.of((given for expected, given in pairs if expected), precision=precision)


def _holds(files: Sequence[FileMarks]) -> HoldScore:
    escalations = [
        (bool(file.gold.payment and file.gold.payment.escalate), bool(file.verdict and file.verdict.escalate))
        for file in files
    ]
    follows = [file.escalation_follows for file in files]
    return HoldScore.of(
        (
            file.verdict_right("well_founded")
            for file in files
            if file.gold.payment and file.gold.payment.had_hold
        ),
        escalate=_from_pairs(escalations),
        follows_from_rows=Tally.of(answer for answer in follows if answer is not None),
    )
