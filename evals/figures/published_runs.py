"""The runs that published figures come from."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from evals.datasets.dataset import SAMPLE, Dataset
from evals.errors import RunError
from evals.gate.judgement import Judgement, judge
from evals.grade.marking import mark_run
from evals.grade.scores import Scores
from evals.run.store import Run, load_runs
from evals.seal.evaluation_log import LogEntry, read_log
from evals.seal.manifest import Seal
from kit import resources

# The shipped sets, as a run's header names them.
SEALED = "sealed"
SEALED_2 = "sealed-2"
OFFICES = "sealed-offices"


@dataclass(frozen=True)
class PublishedRuns:
    results: Path
    _judged: dict[str, list[Judgement]] = field(default_factory=dict)

    @cached_property
    def runs(self) -> list[Run]:
        """Oldest first. A damaged run is an error, so that its figures cannot vanish unnoticed."""
        runs, skipped = load_runs(self.results)
        if skipped:
            raise RunError(skipped[0])
        return runs

    def on_the_sample(self, reader: str) -> list[Run]:
        """The reader's latest run on the whole sample corpus: one for each model, if it calls any."""
        every_file = tuple(Dataset.open().gold)
        latest = {
            run.guards.model: run
            for run in self.runs
            if (run.reader, run.header.dataset, run.header.file_ids) == (reader, SAMPLE, every_file)
        }
        if not latest or not all(run.is_whole for run in latest.values()):
            raise RunError(f"No finished {reader} run on the sample corpus is in results/. Record one.")
        return list(latest.values())

    def sample_scores(self, reader: str) -> Scores:
        return Scores.of(mark_run(self.on_the_sample(reader)[-1]))

    def judgements(self, dataset: str) -> list[Judgement]:
        """The gate's result for every run on a sealed set, so that failed runs are published too."""
        if dataset not in self._judged:
            self._judged[dataset] = [judge(run) for run in self.runs if run.header.dataset == dataset]
        for judgement in self._judged[dataset]:
            if judgement.blockers:
                raise RunError(f'The gate blocks "{judgement.run.id}". {judgement.blockers[0]}')
        return self._judged[dataset]

    def sealed(self, reader: str, split: str, dataset: str) -> list[Judgement]:
        """Oldest first. It is an error if there is none."""
        found = [
            one
            for one in self.judgements(dataset)
            if (one.run.reader, one.run.header.split) == (reader, split)
        ]
        if not found:
            raise RunError(f"No {reader} run on the {dataset} {split} split is in results/. Record one.")
        return found

    def evaluations(self, dataset: str) -> list[LogEntry]:
        folder = resources.DATA / dataset
        return read_log(folder, Seal.read(folder))
