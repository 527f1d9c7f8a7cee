"""Grades a recorded run again. It calls no model and never changes the run's answers."""

import json
from contextlib import suppress
from dataclasses import replace

from evals.cost.usage import RunUsage
from evals.datasets.dataset import Dataset
from evals.errors import DatasetError
from evals.grade.marking import mark_run
from evals.grade.scores import Scores, scores_by_stratum
from evals.grade.stability import stability
from evals.run.guards import graders_digest
from evals.run.store import GRADES, GradedWith, Run
from evals.run.writing import replace_file, without_private, write_gold
from kit import resources


def regraded(run: Run, dataset: Dataset | None = None) -> Run:
    """The run under today's graders, and with today's gold if its documents are still the same."""
    if dataset and dataset.documents_digest != run.guards.dataset:
        raise DatasetError(f"{dataset.folder}: its documents are not those that {run.id} read. Give those.")
    gold, gold_digest = run.gold, run.guards.gold
    with suppress(DatasetError):  # if the dataset is gone, use the run's own copy of gold
        dataset = dataset or Dataset.at(run.header.dataset)
        if dataset.documents_digest == run.guards.dataset:
            gold = {name: without_private(dataset.gold[name]) for name in run.gold}
            gold_digest = dataset.gold_digest
    return replace(run, gold=gold, graded_with=GradedWith(gold=gold_digest, graders=graders_digest()))


def grades_json(run: Run) -> str:
    files = mark_run(run)
    grades = {
        "format": 1,
        "run_id": run.id,
        "reader": run.reader,
        "finished": run.finished,
        "failed_calls": run.failed_calls,
        "gold": run.guards.gold,
        "graders": run.guards.graders,
        **Scores.of(files).model_dump(mode="json"),
        "stability": stability([run]).model_dump(mode="json"),
        "used": RunUsage.of(run.records)._asdict(),
        "by_stratum": {
            name: scores.model_dump(mode="json") for name, scores in scores_by_stratum(files).items()
        },
    }
    return json.dumps(grades, indent=2) + "\n"


def save_grades(run: Run) -> None:
    """Skips an unfinished run, whose guards must stay as they are for it to resume, and an installed one."""
    if run.finished and not resources.is_installed(run.folder):
        write_gold(run.folder, run.gold.values())
        replace_file(run.folder / GRADES, grades_json(run))
