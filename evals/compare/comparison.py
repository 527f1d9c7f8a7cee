"""Two runs side by side, over the files that both reached."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple, Self

from evals.compare.corrections import Corrections, Pair
from evals.cost.rates import listed_cost
from evals.cost.usage import RunUsage
from evals.errors import RunError
from evals.grade.figures import Figure
from evals.grade.marking import mark_run
from evals.grade.marks import FileMarks, Mark, Miss
from evals.grade.outcomes import Outcomes
from evals.grade.scores import Scores
from evals.run.descriptions import describe_model, failed_calls_warning
from evals.run.record import FileRecord, Verdict
from evals.run.store import Run
from evals.tasks import TASKS, tasks_in
from evals.tasks.task import AnyTask
from kit.domain.formatting import count

WITHOUT_A_MODEL = ("rules", "stub")  # the stub gives the rules' answers

_FLOOR_ON_HOLD_FILES = (
    "The floor gives no verdict on a payment, so it gets no hold file right. The rest compares only the rows."
)
_MUST_MATCH = {
    "dataset": "They read different documents: choose two runs on one dataset.",
    "policy": "They used different windows: record one of them again under the other's policy.",
    "gold": "They were graded against different labels: grade both again with python -m evals.grade.",
}


@dataclass(frozen=True)
class ComparedRun:
    run: Run
    files: list[FileMarks]

    @cached_property
    def scores(self) -> Scores:
        return Scores.of(self.files)

    @property
    def records(self) -> list[FileRecord]:
        return [file.record for file in self.files if file.record]

    @cached_property
    def used(self) -> RunUsage:
        return RunUsage.of(self.records)

    @cached_property
    def cost(self) -> Decimal | None:
        return listed_cost(self.run, self.records)

    @cached_property
    def sent_to_model(self) -> list[FileMarks]:
        """Costs are divided over these alone, so that the model gets no credit for what the rules read."""
        return [file for file in self.files if file.record and file.record.model_called]

    @property
    def right_answers(self) -> int:
        """In the files that were sent."""
        marks = (mark for file in self.sent_to_model for mark in file.marks)
        return sum(mark.right for mark in marks if mark.figure.role == "answer")


class Disagreement(NamedTuple):
    figure: Figure
    first: Miss
    second: Miss
    are_right: tuple[bool, bool]
    is_in_gold: bool

    @property
    def subject(self) -> str:
        field = self.first.field
        return ", ".join(filter(None, [self.first.item_ref, None if field == "currency" else field]))


class PairedTest(NamedTuple):
    """McNemar's exact test. It counts payments, because one payment's rows tend to fail together."""

    payments: int
    only_first: int
    only_second: int
    p_value: float
    unit: str = "payment"

    def __str__(self) -> str:
        if not self.only_first + self.only_second:
            return (
                f"Both runs are right on the same {self.unit}s, of {self.payments}: there is nothing to test."
            )
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        reading = "unlikely to be chance" if self.p_value < 0.05 else "which could be chance"
        return (
            f"Of {count(self.payments, self.unit)}, the first run alone is right on {self.only_first} and "
            f"the second alone on {self.only_second}. Exact paired test: {p}, {reading}."
        )


@dataclass(frozen=True)
class Comparison:
    first: ComparedRun
    second: ComparedRun

    @classmethod
    def of(cls, first: Run, second: Run) -> Self:
        if reason := why_not_comparable(first, second):
            raise RunError(f"{first.id} and {second.id} cannot be compared: {reason}")
        shared = _both_reached(first, second)
        sides = (sorted(mark_run(run, shared), key=lambda file: file.gold.id) for run in (first, second))
        return cls(*map(ComparedRun, (first, second), sides))

    @property
    def pairs(self) -> list[Pair]:
        return list(zip(self.first.files, self.second.files, strict=True))

    @property
    def tasks(self) -> list[AnyTask]:
        return tasks_in(file.gold for file in self.first.files)

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        """A value that only one run invented is right in the other, which has no mark for it."""
        rows = []
        for pair in self.pairs:
            sides = [{(mark.subject, mark.field): mark for mark in self._compared(file)} for file in pair]
            for place, either in (sides[0] | sides[1]).items():
                left, right = (
                    side.get(place, either._replace(answer=None, result="right")) for side in sides
                )
                if left.answer != right.answer and not (left.right and right.right):
                    shown = left.shown(pair[0].gold), right.shown(pair[1].gold)
                    rows.append(
                        Disagreement(either.figure, *shown, (left.right, right.right), bool(either.gold))
                    )
        return rows

    @property
    def with_the_model_second(self) -> "Comparison":
        is_reversed = self.first.sent_to_model and not self.second.sent_to_model
        return Comparison(self.second, self.first) if is_reversed else self

    @property
    def credits_the_model(self) -> bool:
        """Whether only the second run's model differs, so that it gets no credit for the rules' work."""
        first, second = self.first.run, self.second.run
        same_rules = second.reader == "model" or first.header.code == second.header.code
        return first.reader in WITHOUT_A_MODEL and second.reader in ("model", "auto") and same_rules

    def _compared(self, file: FileMarks) -> list[Mark]:
        """The floor gives no verdict on a hold file's payment, so a comparison with it leaves those out."""
        left_out = Verdict.model_fields if self._has_floor else ()
        return [mark for mark in file.marks if mark.figure.role != "detail" and mark.field not in left_out]

    @property
    def _has_floor(self) -> bool:
        return "floor" in (self.first.run.reader, self.second.run.reader)

    def gained_and_lost(self, figure: Figure) -> tuple[int, int]:
        """Of gold's values: those that only the second run gets right, and those that only the first does."""
        rows = [row.are_right for row in self.disagreements if row.figure is figure and row.is_in_gold]
        return rows.count((False, True)), rows.count((True, False))

    @cached_property
    def paired_test(self) -> PairedTest:
        from scipy.stats import binomtest

        def is_right(file: FileMarks) -> bool:
            return bool(
                file.record and TASKS[file.gold.task].outcome(file.record, self._compared(file)) == "right"
            )

        outcomes = [list(map(is_right, pair)) for pair in self.pairs]
        only_first, only_second = outcomes.count([True, False]), outcomes.count([False, True])
        differing = only_first + only_second
        p_value = float(binomtest(only_first, differing).pvalue) if differing else 1.0
        return PairedTest(len(outcomes), only_first, only_second, p_value, self.tasks[-1].unit)

    @property
    def summary(self) -> str:
        """The result in a few sentences, starting with what any tokens achieved."""
        first, second = self.first, self.second
        if first.used.calls and not second.used.calls:
            return Comparison(second, first).summary
        before, after = (f"{Outcomes.of(side.files)} in {side.run.id}" for side in (first, second))
        failures = [failed_calls_warning(side.run) for side in (first, second) if side.run.failed_calls]
        sentences = [self._coverage, *failures, *self._spending(), f"Files: {after}, against {before}."]
        if self._has_floor and TASKS["hold_file"] in self.tasks:
            sentences.append(_FLOOR_ON_HOLD_FILES)
        for figure in dict.fromkeys(figure for task in self.tasks for figure in task.headline):
            old, new = figure.of(first.scores), figure.of(second.scores)
            if old.total and not (self._has_floor and figure.role == "conclusion"):
                gained, lost = self.gained_and_lost(figure)
                sentences.append(f"{figure.label}: {new}, against {old} ({gained:,} gained, {lost:,} lost).")
        return " ".join(filter(None, sentences))

    def _spending(self) -> Iterator[str]:
        first, second = self.first, self.second
        if not second.used.calls:
            yield "Neither run called a model."
            return
        model = f"{describe_model(second.run)} in {second.run.id}"
        if first.used.calls:
            other = f"{describe_model(first.run)} in {first.run.id}"
            yield f"{model} used {_spent(second)}, against {_spent(first)} for {other}."
        elif self.credits_the_model:
            yield f"{model} {Corrections.of(self.pairs)}, for {_spent(second)}."
        else:
            yield f"{model} used {_spent(second)}."
            yield "Corrections are counted only against the default reader, run from the same code."
        if first.run.header.code != second.run.header.code:
            yield "The readers' code differs too."

    @property
    def _coverage(self) -> str | None:
        given, reached = len(self.first.run.gold.keys() & self.second.run.gold.keys()), len(self.first.files)
        return (
            f"Compared on the {reached:,} of {given:,} files that both reached." if reached < given else None
        )


def why_not_comparable(first: Run, second: Run) -> str | None:
    differing = first.guards.differences(second.guards)
    if guard := next((guard for guard in _MUST_MATCH if guard in differing), None):
        return f"the {guard} guard differs. {_MUST_MATCH[guard]}"
    if not first.gold.keys() & second.gold.keys():
        return "the files guard differs, and they share no file. Choose two runs on one split."
    if not _both_reached(first, second):
        return "there is no file that both have reached. Resume the unfinished run."
    return None


def _both_reached(first: Run, second: Run) -> set[str]:
    return first.reading().keys() & second.reading().keys()


def _spent(side: ComparedRun) -> str:
    used = side.used
    if used.tokens is None:
        return f"{count(used.calls, 'call')} ({used.missing_counts or 'no token counts'})"
    return f"{used.tokens:,} tokens"
