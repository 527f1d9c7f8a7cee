"""The Gate page: every result on a sealed dataset, and one run's receipt."""

from collections.abc import Iterable, Sequence

from evals.datasets.dataset import folder_at
from evals.gate.judgement import Judgement, judge
from evals.gate.receipt import Receipt, Section
from evals.gate.standing import held_out_runs, results_table, set_title
from evals.run.store import Run
from evals.seal.manifest import SEAL
from kit.domain.formatting import count

__all__ = ["Judgement", "Receipt", "Section", "held_out_runs", "results_table", "set_title"]


def sealed_runs(runs: Iterable[Run]) -> list[Run]:
    """A run on a split is listed even if its dataset has lost its seal, so that it shows as blocked."""
    return [run for run in runs if run.header.split or (folder_at(run.header.dataset) / SEAL).exists()]


def judged(runs: Iterable[Run]) -> dict[Run, Judgement]:
    """Set by set."""
    in_order = sorted(runs, key=lambda run: (run.header.dataset, run.header.split or ""))
    return {run: judge(run) for run in in_order}


def headline(default: Sequence[Judgement]) -> str:
    if not default:
        return "The default reader has no run on a held-out split."
    passed = sum(one.result == "pass" for one in default)
    return f"The default reader passes the gate on {passed:,} of {count(len(default), 'held-out set')}."


def first_to_show(default: Sequence[Judgement], runs: Sequence[Run]) -> Run:
    """A set that the default reader does not pass, if there is one."""
    return min(default, key=lambda one: one.result == "pass").run if default else runs[-1]
