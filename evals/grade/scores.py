"""Every grader's counts, as grades.json has them. A failed or missing answer stays in each total."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import BaseModel, Field

from evals.grade.marks import FileMarks, ValueScore
from evals.grade.outcomes import grouped
from evals.grade.tally import Tally
from evals.tasks.hold_file.scores import HoldFileScores
from evals.tasks.office import Questions
from evals.tasks.week import Money

# What no file measures is left out of the JSON.
Counted = Annotated[ValueScore, Field(exclude_if=lambda score: not score.is_measured)]
_IF_ANY = Field(exclude_if=lambda part: part is None)


class _Values(BaseModel, frozen=True):
    document_kinds: Counted
    document_parties: Counted
    waiver_types: Counted
    document_dates: Counted
    memo_citations: Counted
    letter_citations: Counted
    letter_values: Counted
    week_groups: Counted
    week_amounts: Counted
    office_verdicts: Counted
    office_payments: Counted
    no_false_release: Counted
    nothing_open_found: Counted


class Scores(HoldFileScores, _Values, frozen=True):
    files: Tally
    week_money: Annotated[Money | None, _IF_ANY]
    questions: Annotated[Questions | None, _IF_ANY]

    @classmethod
    def of(cls, files: Sequence[FileMarks]) -> Self:
        marks = defaultdict(list)
        for file in files:
            for mark in file.marks:
                marks[mark.figure.path].append(mark)
        return cls.model_validate(
            {name: ValueScore.of_marks(marks[name]) for name in _Values.model_fields}
            | dict(HoldFileScores.of(files))
            | {"files": Tally.of(file.right for file in files)}
            | {"week_money": Money.of(files), "questions": Questions.of(files)}
        )


def scores_by_stratum(files: Sequence[FileMarks]) -> dict[str, Scores]:
    """Empty where gold has no strata."""
    strata = grouped(files, lambda gold: gold.full_stratum)
    return {name: Scores.of(members) for name, members in strata.items()}
