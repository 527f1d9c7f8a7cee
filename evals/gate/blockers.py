"""The checks that a run must pass before it is scored. Each failure is a sentence with its remedy."""

import json
from collections.abc import Iterator

from evals.datasets.dataset import CONFIRMATION
from evals.gate.scored_run import ScoredRun
from evals.grade.scores import Scores
from evals.grade.tally import Tally
from evals.run.descriptions import failed_calls_warning, resume_command
from evals.run.guards import list_guards
from evals.run.store import GRADES
from evals.seal.evaluation_log import LOG_FILE


def find_blockers(scored: ScoredRun) -> list[str]:
    """Stops at the first check that fails, since later checks would only repeat its cause."""
    for check in (_different_dataset, _incomplete, _not_logged, _missing_figures, _missing_strata):
        if blockers := list(check(scored)):
            return blockers
    return []


def _different_dataset(scored: ScoredRun) -> Iterator[str]:
    dataset, guards = scored.dataset, scored.run.header.guards
    sealed = {
        "dataset": dataset.documents_digest,
        "gold": dataset.gold_digest,
        "policy": dataset.policy_digest,
    }
    if changed := [name for name, digest in sealed.items() if getattr(guards, name) != digest]:
        yield f"The run was not made on what is sealed: {list_guards(changed)} differ. Record a new run."


def _incomplete(scored: ScoredRun) -> Iterator[str]:
    run = scored.run
    if set(run.header.file_ids) != {gold.id for gold in scored.gold}:
        yield (
            f"The run was given {len(run.header.file_ids)} chosen files, and the gate judges all "
            f"{len(scored.gold)} or none. Record a run without --files."
        )
    elif not run.finished:
        yield (
            f"The run is unfinished, at {len(run.records)} of {run.planned} files. "
            f"To resume it: {resume_command(run)}"
        )
    elif run.failed_calls:
        yield failed_calls_warning(run)
    for record in run.records:
        if record.attempts and record.sent is None:
            yield f"The record of {record.id} lacks what was sent to the model. Record a new run."
            return


def _not_logged(scored: ScoredRun) -> Iterator[str]:
    if not scored.own_entries and any(gold.split == CONFIRMATION for gold in scored.gold):
        yield f"{LOG_FILE} has no entry for this run and seal. Restore the log, or record a new run."


def _missing_figures(scored: ScoredRun) -> Iterator[str]:
    regrade = f"To fix it: python -m evals.grade {scored.run.id}"
    path = scored.run.folder / GRADES
    if not path.exists():
        yield f"The run has no {GRADES}, so every figure is missing. {regrade}"
        return
    saved, scores = json.loads(path.read_bytes()), Scores.of(scored.files)
    for name in scored.rules.required_figures:
        figure = saved.get(name)
        counts = (figure.get("correct"), figure.get("total")) if isinstance(figure, dict) else (None, None)
        marked: Tally = getattr(scores, name)
        if not marked.total:
            yield f'The figure "{name}" is missing, since no file here measures it. Add one that does.'
        elif None in counts:
            yield f'The figure "{name}" is missing from {GRADES}. {regrade}'
        elif counts != (marked.correct, marked.total):
            yield f'The figure "{name}" in {GRADES} is not what the run\'s answers give. {regrade}'


def _missing_strata(scored: ScoredRun) -> Iterator[str]:
    every_stratum = {name for gold in scored.dataset.gold.values() if (name := gold.full_stratum)}
    if scored.rules.files_right_in_a_stratum is not None:
        for name in sorted(every_stratum - scored.strata.keys()):
            yield f'The split has no file of the stratum "{name}". Add some, and seal the dataset again.'
