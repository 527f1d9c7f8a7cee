"""The runs that published figures come from, each found by what it is."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evals.datasets.dataset import SAMPLE, Dataset
from evals.errors import RunError
from evals.gate.judgement import Judgement, judge
from evals.gate.standing import held_out_runs
from evals.run.store import Run, load_runs


@dataclass(frozen=True)
class PublishedRuns:
    results: Path

    @cached_property
    def runs(self) -> list[Run]:
        """Oldest first. A damaged run is an error, so that its figures cannot vanish unnoticed."""
        runs, skipped = load_runs(self.results)
        if skipped:
            raise RunError(skipped[0])
        return runs

    @cached_property
    def judgements(self) -> list[Judgement]:
        """The gate's result for every run on a sealed set, so that failed runs are published too."""
        judgements = [judge(run) for run in self.runs if run.header.dataset != SAMPLE]
        for judgement in judgements:
            if judgement.blockers:
                raise RunError(f'The gate blocks "{judgement.run.id}". {judgement.blockers[0]}')
        return judgements

    def held_out(self, reader: str = "rules") -> list[Judgement]:
        """The reader's latest result on each held-out split. It is an error if there is none."""
        judged = {one.run: one for one in self.judgements}
        if not (runs := held_out_runs(judged, reader)):
            raise RunError(f"No {reader} run on a confirmation split is in results/. Record one.")
        return [judged[run] for run in runs]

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
