"""Marks: each value of a reader's answer beside its gold. Every task's graders add these up."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple, Self

from evals.datasets.gold import Gold
from evals.grade.figures import Figure
from evals.grade.tally import Tally
from evals.run.record import FileRecord

Outcome = Literal["right", "declined", "wrong"]
Result = Literal["right", "missing", "wrong", "invented"]

UNDETERMINED = "undetermined"  # an answer with no verdict
NO_ANSWER = "no_answer"  # no answer at all
NOT_CITED = "not cited"


class Miss(NamedTuple):
    """A mark as it is shown."""

    file_id: str
    item_ref: str | None
    field: str
    gold: str
    answer: str


class Mark(NamedTuple):
    """One value. `gold` is None if there is nothing to read, and `answer` is None if nothing was read."""

    figure: Figure
    subject: str | None  # an item, a coverage, a citation or a payment
    field: str
    gold: str | None
    answer: str | None
    result: Result
    provisional: bool = True  # a person is asked to confirm it
    unnoticed: bool = False  # it is missing, and nobody is asked about it
    money: Decimal = Decimal()  # the amount held

    @property
    def right(self) -> bool:
        return self.result == "right"

    @property
    def misleads(self) -> bool:
        return (self.result in ("wrong", "invented") or self.unnoticed) and not self.figure.only_delays

    def mildness(self) -> tuple[bool, bool]:
        """Sorts the costliest errors first."""
        return not (self.misleads and self.figure.alarm), not self.misleads

    def shown(self, gold: Gold) -> Miss:
        no_gold, no_answer = (NOT_CITED, NOT_CITED) if self.field == "citation" else ("none", NO_ANSWER)
        return Miss(gold.id, self.subject, self.field, self.gold or no_gold, self.answer or no_answer)


class FileMarks(NamedTuple):
    gold: Gold
    record: FileRecord | None  # None where the run never reached the file
    marks: list[Mark]
    outcome: Outcome | None  # likewise

    @property
    def right(self) -> bool:
        return self.outcome == "right"

    @property
    def confidently_wrong(self) -> bool:
        """It has a false answer that no person is asked to confirm."""
        return any(mark.misleads and not mark.provisional for mark in self.marks)


class ValueScore(Tally, frozen=True):
    """`total` counts gold's values: right, missing and wrong. Invented values are not part of it."""

    missing: int
    wrong: int
    invented: int

    @classmethod
    def of_marks(cls, marks: Sequence[Mark]) -> Self:
        counts = Counter(mark.result for mark in marks)
        errors = {name: counts[name] for name in ("missing", "wrong", "invented")}
        return cls(correct=counts["right"], total=len(marks) - counts["invented"], **errors)

    @property
    def false(self) -> int:
        return self.wrong + self.invented

    @property
    def is_measured(self) -> bool:
        return bool(self.total or self.invented)

    @property
    def details(self) -> dict[str, str]:
        return {"Missing": f"{self.missing:,}", "Wrong": f"{self.wrong:,}", "Invented": f"{self.invented:,}"}


def marks_of(files: Iterable[FileMarks], figure: Figure) -> list[Mark]:
    return [mark for file in files for mark in file.marks if mark.figure is figure]


def marked(
    figure: Figure,
    subject: str | None,
    field: str,
    gold: object,
    answer: object,
    key: Callable[[str], object] = str,
) -> Iterator[Mark]:
    """One mark, or none if neither side has the value. Two texts agree when their keys do."""
    expected, given = (None if value is None else str(value) for value in (gold, answer))
    if expected is not None and given is not None:
        yield Mark(
            figure, subject, field, expected, given, "right" if key(expected) == key(given) else "wrong"
        )
    elif expected is not None or given is not None:
        yield Mark(figure, subject, field, expected, given, "missing" if given is None else "invented")
