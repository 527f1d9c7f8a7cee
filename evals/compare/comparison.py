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
from evals.grade.marks import NO_ANSWER, UNDETERMINED, FileMarks, mark_run
from evals.grade.misses import payment_answers, value_of
from evals.grade.outcomes import Outcomes
from evals.grade.scores import Scores
from evals.run.record import FileRecord, Verdict
from evals.run.store import Run
from kit.domain.formatting import count
from kit.domain.names import ref_key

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


class Disagreement(NamedTuple):
    file_id: str
    item_ref: str | None  # None for a value of the payment itself
    gold: str  # NO_ANSWER where gold has no such row
    first: str
    second: str
    field: str = "currency"
    right: tuple[bool, bool] | None = (
        None  # for each run; set where a right answer may differ from gold's text
    )

    @property
    def subject(self) -> str:
        return ", ".join(filter(None, [self.item_ref, None if self.field == "currency" else self.field]))

    @property
    def are_right(self) -> tuple[bool, bool]:
        return self.right or (self.first == self.gold != NO_ANSWER, self.second == self.gold != NO_ANSWER)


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

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        if self.has_tasks:
            return [row for pair in self.pairs for row in _differing_values(*pair)]
        rows = []
        for first, second in self.pairs:
            gold = {ref_key(row.gold.item_ref): row.expected for row in first.rows}
            answers = _verdicts(first), _verdicts(second)
            for ref in gold | answers[0] | answers[1]:
                expected, *given = (verdicts.get(ref, NO_ANSWER) for verdicts in (gold, *answers))
                if given[0] != given[1]:
                    rows.append(Disagreement(first.gold.id, ref, expected, given[0], given[1]))
        return rows

    @cached_property
    def payment_disagreements(self) -> list[Disagreement]:
        """On a payment's state and its own verdicts, which can differ while every row agrees."""
        if self.has_tasks:
            return []
        fields = ("payment_state",) if self._has_floor else ("payment_state", *Verdict.model_fields)
        rows = []
        for first, second in self.pairs:
            for left, right in zip(payment_answers(first), payment_answers(second), strict=True):
                if left.field in (*fields, "is_a_hold_file") and left.answer != right.answer:
                    rows.append(
                        Disagreement(left.file_id, None, left.gold, left.answer, right.answer, left.field)
                    )
        return rows

    @property
    def has_tasks(self) -> bool:
        return self.first.run.has_tasks

    @property
    def with_the_model_second(self) -> "Comparison | None":
        """None if neither run called a model. If both did, the order stays."""
        if self.second.sent_to_model:
            return self
        return Comparison(self.second, self.first) if self.first.sent_to_model else None

    @property
    def _has_floor(self) -> bool:
        """The floor gives no verdict on a payment, so a comparison with it counts only the rows."""
        return "floor" in (self.first.run.reader, self.second.run.reader)

    def errors_caught(self, side: ComparedRun) -> int:
        """Rows that this side's model gets right, and the other side gets wrong."""
        sent = {file.gold.id for file in side.sent_to_model}
        only_this = (side is self.first, side is self.second)
        return sum(row.are_right == only_this for row in self.disagreements if row.file_id in sent)

    @property
    def corrected(self) -> int:
        """Rows that the first run gets wrong and the second gets right."""
        return sum(row.are_right == (False, True) for row in self.disagreements)

    @property
    def lost(self) -> int:
        return sum(row.are_right == (True, False) for row in self.disagreements)

    @cached_property
    def paired_test(self) -> PairedTest:
        from scipy.stats import binomtest

        outcomes = [
            [file.rows_right if self._has_floor else file.right for file in pair] for pair in self.pairs
        ]
        only_first, only_second = outcomes.count([True, False]), outcomes.count([False, True])
        differing = only_first + only_second
        p_value = float(binomtest(only_first, differing).pvalue) if differing else 1.0
        return PairedTest(
            len(outcomes), only_first, only_second, p_value, "file" if self.has_tasks else "payment"
        )

    @property
    def summary(self) -> str:
        """The result in a few sentences, starting with what any tokens achieved."""
        first, second = self.first, self.second
        if first.used.calls and not second.used.calls:
            return Comparison(second, first).summary
        if self.has_tasks:
            return " ".join(filter(None, [self._coverage, *self._of_tasks]))
        if not second.used.calls:
            spending = "Neither run called a model."
        elif first.used.calls:
            spending = f"The second run used {_spent(second)}, against {_spent(first)}."
        else:
            caught = self.errors_caught(second)
            corrected = count(caught, "verdict") if caught else "nothing"
            spending = f"The model's {_spent(second)} corrected {corrected}."
        sentences = [
            self._coverage,
            spending,
            f"Verdicts right: {second.scores.currency} in {second.run.id}, against "
            f"{first.scores.currency} in {first.run.id} ({self.corrected} corrected, {self.lost} lost).",
            self._escalations,
        ]
        return " ".join(filter(None, sentences))

    @property
    def _of_tasks(self) -> Iterator[str]:
        first, second = self.first, self.second
        if second.used.calls:
            yield f"The model {Corrections.of(self.pairs)}, for {_spent(second)}."
            if first.run.header.code != second.run.header.code:
                yield "The readers' code differs too, so not every change is the model's."
        before, after = (f"{Outcomes.of(side.files)} in {side.run.id}" for side in (first, second))
        yield f"Files: {after}, against {before}."
        yield f"Single values: {self.corrected:,} corrected, {self.lost:,} lost."
        if second.scores.week_money:
            earlier, later = (side.scores.no_false_release.false for side in (first, second))
            yield f"False “nothing open”: {later:,}, against {earlier:,}."

    @property
    def _coverage(self) -> str | None:
        given, reached = len(self.first.run.gold.keys() & self.second.run.gold.keys()), len(self.first.files)
        return (
            f"Compared on the {reached:,} of {given:,} files that both reached." if reached < given else None
        )

    @property
    def _escalations(self) -> str | None:
        before, after = self.first.scores.holds.escalate, self.second.scores.holds.escalate
        if self._has_floor or not before.total:
            return None
        rows = [row for row in self.payment_disagreements if row.field == "escalate" and row.gold == "yes"]
        gained, lost = sum(row.second == "yes" for row in rows), sum(row.first == "yes" for row in rows)
        return f"Escalations found: {after}, against {before} ({gained} gained, {lost} lost)."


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


def _differing_values(first: FileMarks, second: FileMarks) -> Iterator[Disagreement]:
    """A value that only one run invented is right in the other, which has no mark for it."""
    sides = [{(mark.subject, mark.field): mark for mark in file.values} for file in (first, second)]
    for place, either in (sides[0] | sides[1]).items():
        left, right = (side.get(place, either._replace(answer=None, result="right")) for side in sides)
        are_right = (left.result == "right", right.result == "right")
        if left.answer != right.answer and not all(are_right):
            one, other = value_of(first, left), value_of(second, right)
            yield Disagreement(
                one.file_id, one.item_ref, one.gold, one.answer, other.answer, one.field, are_right
            )


def _verdicts(file: FileMarks) -> dict[str, str]:
    rows = file.record.rows if file.record else ()
    return {ref_key(row.item_ref): row.currency or UNDETERMINED for row in rows}


def _spent(side: ComparedRun) -> str:
    used = side.used
    if used.tokens is None:
        return f"{count(used.calls, 'call')} ({used.missing_counts or 'no token counts'})"
    return f"{used.tokens:,} tokens"
