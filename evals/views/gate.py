"""The Gate page: a run's result on a sealed dataset, and its receipt."""

from collections.abc import Iterable, Sequence

from evals.datasets.dataset import CONFIRMATION, folder_at
from evals.gate.judgement import judge
from evals.gate.receipt import Receipt, Section
from evals.run.store import Run
from evals.seal.manifest import SEAL

__all__ = ["Section"]


def sealed_runs(runs: Iterable[Run]) -> list[Run]:
    """A run on a split is listed even if its dataset has lost its seal, so that it shows as blocked."""
    return [run for run in runs if run.header.split or (folder_at(run.header.dataset) / SEAL).exists()]


def default_run(runs: Sequence[Run]) -> Run:
    """The latest run, preferring a real reader on the held-out split."""
    return max(reversed(runs), key=lambda run: (run.header.split == CONFIRMATION, run.reader != "floor"))


def receipt_for(run: Run) -> Receipt:
    return Receipt.of(judge(run))
