"""The graders of documents, memos, letters and weeks, which add up the marks."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Self

from pydantic import BaseModel, Field

from evals.grade.tally import Tally
from evals.grade.task_marks import Mark


class ValueScore(Tally, frozen=True):
    """`total` counts gold's values: right, missing and wrong. Invented values are not part of it."""

    missing: int
    wrong: int
    invented: int

    @classmethod
    def of_marks(cls, marks: Sequence[Mark]) -> Self:
        counts = Counter(mark.result for mark in marks)
        return cls(
            correct=counts["right"],
            total=len(marks) - counts["invented"],
            missing=counts["missing"],
            wrong=counts["wrong"],
            invented=counts["invented"],
        )

    @property
    def false(self) -> int:
        return self.wrong + self.invented

    @property
    def is_measured(self) -> bool:
        return bool(self.total or self.invented)


class Money(BaseModel, frozen=True):
    """The money held in a week, by whether the answer put each payment in the right group."""

    held: Decimal
    in_the_wrong_group: Decimal  # with any payment that gold lacks
    in_no_group: Decimal  # undetermined, or left out


# A figure that no file measures is left out of the JSON.
Figure = Annotated[ValueScore, Field(exclude_if=lambda score: not score.is_measured)]


class TaskScores(BaseModel, frozen=True):
    document_kinds: Figure
    document_parties: Figure
    waiver_types: Figure
    document_dates: Figure
    memo_citations: Figure
    letter_citations: Figure
    letter_values: Figure
    week_groups: Figure
    week_amounts: Figure
    no_false_release: Figure  # of payments with something open, those not said to have nothing open
    nothing_open_found: Figure  # of the others, those said to have nothing open
    week_money: Annotated[Money | None, Field(exclude_if=lambda money: money is None)]


def task_scores(marks: Sequence[Mark]) -> TaskScores:
    by_figure: dict[str, list[Mark]] = {name: [] for name in TaskScores.model_fields if name != "week_money"}
    for mark in marks:
        by_figure[mark.figure].append(mark)
    scores = {name: ValueScore.of_marks(found) for name, found in by_figure.items()}
    return TaskScores(**scores, week_money=_money(by_figure["week_groups"]))


def _money(groups: Sequence[Mark]) -> Money | None:
    def total(*results: str) -> Decimal:
        return sum((mark.money for mark in groups if mark.result in results), Decimal())

    if not groups:
        return None
    return Money(
        held=total("right", "missing", "wrong"),
        in_the_wrong_group=total("wrong", "invented"),
        in_no_group=total("missing"),
    )
