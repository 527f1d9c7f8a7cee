"""A run marked against the sealed gold, with the rules that it is judged by."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from evals.datasets.dataset import Dataset
from evals.datasets.gold import Gold
from evals.grade.marking import mark_file
from evals.grade.marks import FileMarks
from evals.grade.outcomes import grouped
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

    @property
    def hold_files(self) -> list[FileMarks]:
        return [file for file in self.files if file.gold.task == "hold_file"]

    @cached_property
    def strata(self) -> dict[str, list[FileMarks]]:
        return grouped(self.files, lambda gold: gold.full_stratum)

    @cached_property
    def wrong(self) -> list[str]:
        return self.where(lambda file: not file.right and not self.rightly_declined(file))

    def accepted(self, files: Iterable[FileMarks]) -> Tally:
        """Those that are right, or that the sealed rules let this reader decline."""
        return Tally.of(file.gold.id not in self.wrong for file in files)

    @property
    def ids(self) -> list[str]:
        return list(self.readings[0])

    @property
    def allowed_declines(self) -> int:
        return sum(map(self.rightly_declined, self.files))

    def where(self, condition: Callable[[FileMarks], bool]) -> list[str]:
        """The ids of the files for which this is true in any reading."""
        return [name for name in self.ids if any(condition(reading[name]) for reading in self.readings)]

    def may_decline(self, gold: Gold, reader: str) -> bool:
        original = self.dataset.gold.get(gold.twin or gold.id, gold)
        return original.stratum in self.rules.may_decline.get(reader, ())

    def rightly_declined(self, file: FileMarks) -> bool:
        return file.outcome == "declined" and self.may_decline(file.gold, self.run.reader)
