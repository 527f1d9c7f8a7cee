"""What a model corrected and what it broke, by task and stratum, and what each correction cost."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple, Self

from evals.cost.rates import ListedRates, Rates, cost_at, dollars, per_million
from evals.cost.usage import RunUsage
from evals.grade.marks import FileMarks
from evals.grade.strata import stratum_name
from evals.run.record import FileRecord
from evals.run.store import Run
from evals.tables import Table, duration, number
from evals.tasks import TASKS
from kit.domain.formatting import DASH, count

Pair = tuple[FileMarks, FileMarks]  # one file without the model, and with it

MEANING = (
    "A file is corrected if it was declined or wrong, and is right with the model. It is broken if it was "
    "right and no longer is, or was declined and is now wrong. Only files that were sent count, and a "
    "correction bears the cost of every call in its row."
)
_WORST_FIRST = ("wrong", "declined", "right")


class Corrections(NamedTuple):
    files: int
    sent: list[FileRecord]
    corrected: int
    broken: int

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> Self:
        sent = [(before, after) for before, after in pairs if after.record and after.record.model_called]
        return cls(
            len(pairs),
            [after.record for _, after in sent if after.record],
            corrected=sum(after.right and not before.right for before, after in sent),
            broken=sum(_rank(after) < _rank(before) for before, after in sent),
        )

    @property
    def tokens(self) -> int | None:
        return RunUsage.of(self.sent).tokens

    @property
    def seconds(self) -> float:
        """The time spent waiting for the model, which leaves out OCR."""
        return sum(attempt.seconds for record in self.sent for attempt in record.attempts)

    def row(self, cost: Decimal | None) -> dict[str, str]:
        tokens, each = self.tokens, self.corrected
        uncounted = RunUsage.of(self.sent).uncounted_calls
        return {
            "Sent": f"{len(self.sent):,} of {self.files:,}",
            "Corrected": f"{each:,}",
            "Broken": f"{self.broken:,}",
            "Tokens": f"{count(uncounted, 'call')} not counted" if uncounted else number(tokens),
            "Tokens a correction": number(tokens / each if tokens and each else None),
            "Time a correction": duration(self.seconds / each if each else None),
            "Cost for 1,000 corrections": dollars(cost * 1000 / each) if cost is not None and each else DASH,
        }

    def __str__(self) -> str:
        return (
            f"was sent {len(self.sent):,} of {count(self.files, 'file')}, "
            f"corrected {self.corrected:,} and broke {self.broken:,}"
        )


def by_task(pairs: Sequence[Pair]) -> dict[str, list[Pair]]:
    found = {
        task.label: [pair for pair in pairs if pair[0].gold.task == name] for name, task in TASKS.items()
    }
    return {label: part for label, part in found.items() if part}


def corrections_tables(run: Run, pairs: Sequence[Pair], rates: Rates | None) -> list[Table]:
    """One by task and, if gold has strata, one by stratum. `run` is the model's."""
    tasks, strata = by_task(pairs), defaultdict(list)
    for pair in (pair for part in tasks.values() for pair in part if pair[0].gold.stratum):
        strata[str(stratum_name(pair[0].gold))].append(pair)
    if len(tasks) > 1:
        tasks["All"] = list(pairs)

    def row(part: Sequence[Pair]) -> dict[str, str]:
        found = Corrections.of(part)
        return found.row(cost_at(rates, run, found.sent))

    return [
        [{heading: name, **row(part)} for name, part in groups.items()]
        for heading, groups in (("Task", tasks), ("Stratum", strata))
        if groups
    ]


def describe_rates(run: Run, rates: Rates | None) -> str:
    if isinstance(rates, ListedRates):
        listed = f"{rates.name}'s rates: {per_million(rates)} for a million"
        return f"Dollars are at {listed}. Another model would not give the same answers."
    if rates:
        return f"Dollars are at your own rates: {per_million(rates)} for a million."
    if run.guards.settings.get("local"):
        return "This model ran locally, so nothing was paid. Pick a rate to price its tokens."
    own = per_million(
        ListedRates(str(run.guards.model), run.header.started, str(run.guards.settings.get("host")))
    )
    return f"Dollars are at its listed rates: {own} for a million." if own else ""


def _rank(file: FileMarks) -> int:
    return _WORST_FIRST.index(file.outcome or "wrong")
