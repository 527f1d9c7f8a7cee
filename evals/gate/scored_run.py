"""A run marked against the sealed gold, with the rules that it is judged by."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from evals.datasets.dataset import Dataset
from evals.datasets.gold import Gold
from evals.grade.marks import FileMarks, mark_file
from evals.grade.tally import Tally
from evals.run.store import Run
from evals.seal.evaluation_log import LogEntry
from evals.seal.gate_rules import GateRules
from evals.seal.manifest import Seal


@dataclass(frozen=True, eq=False)
class ScoredRun:
    run: Run
    dataset: Dataset
    seal: Seal
    rules: GateRules
    log: list[LogEntry]

    @cached_property
    def own_entries(self) -> list[int]:
        """The numbers, from 1, of the log entries that have this run's id, seal and code."""
        own = (self.run.header.run_id, self.seal.sha256, self.run.header.code)
        return [
            at
            for at, entry in enumerate(self.log, 1)
            if (entry.run_id, entry.seal, entry.code.get("readers")) == own
        ]

    @cached_property
    def gold(self) -> list[Gold]:
        """The sealed gold, never the run's own copy of it."""
        return self.dataset.choose(self.run.header.split)

    @cached_property
    def readings(self) -> list[dict[str, FileMarks]]:
        """Each pass over the files, by id."""
        passes = [self.run.reading(repeat) for repeat in range(1, self.run.header.repeat + 1)]
        return [{gold.id: mark_file(gold, records.get(gold.id)) for gold in self.gold} for records in passes]

    @property
    def files(self) -> list[FileMarks]:
        """The first reading, which is the one that the graders mark."""
        return list(self.readings[0].values())

    @cached_property
    def strata(self) -> dict[str, list[str]]:
        names = dict.fromkeys(filter(None, (gold.full_stratum for gold in self.gold)))
        return {name: [gold.id for gold in self.gold if gold.full_stratum == name] for name in names}

    @cached_property
    def wrong(self) -> list[str]:
        return self.where(lambda file: not file.right and not self.rightly_declined(file))

    def accepted_among(self, ids: Iterable[str]) -> Tally:
        """The files that are right, or that the sealed rules let this reader decline."""
        return Tally.of(name not in self.wrong for name in ids)

    @property
    def allowed_declines(self) -> int:
        return sum(self.rightly_declined(file) for file in self.files if file.gold.payment)

    def where(self, condition: Callable[[FileMarks], bool]) -> list[str]:
        """The ids of the files for which this is true in any reading."""
        return [
            gold.id for gold in self.gold if any(condition(reading[gold.id]) for reading in self.readings)
        ]

    def may_decline(self, gold: Gold, reader: str) -> bool:
        original = self.dataset.gold.get(gold.twin or gold.id, gold)
        return original.stratum in self.rules.may_decline.get(reader, ())

    def rightly_declined(self, file: FileMarks) -> bool:
        declined = file.record is not None and file.record.declined
        return declined and (file.gold.payment is None or self.may_decline(file.gold, self.run.reader))
