"""Checks each case's gold, by its own task."""

from collections.abc import Sequence

from evals.datasets.dataset import EXPECTED, Dataset, case_files
from evals.datasets.gold import Gold
from evals.tasks import TASKS
from evals.tasks.task import Case, Doubt
from kit.domain.problems import Problem
from kit.read.options import ReadOptions


def check_labels(dataset: Dataset, chosen: Sequence[Gold]) -> list[Problem]:
    options, problems = ReadOptions(dataset.policy), []
    for gold in chosen:
        faults = [] if dataset.paths(gold) else ["Its folder has no files."]
        faults += TASKS[gold.task].faults(Case(dataset, gold, options))
        for fault in faults:
            if isinstance(fault, Doubt):
                problems.append(Problem(gold.id, None, "warning", str(fault)))
            else:
                problems.append(Problem(gold.id, None, "error", f"{fault} Correct the label."))
    return problems


def unlabelled_files(dataset: Dataset) -> list[Problem]:
    labelled = {path for gold in dataset.gold.values() for path in dataset.paths(gold)}
    files = {path.resolve() for path in case_files(dataset.folder) if not path.name.startswith(".")}
    message = f"has no line in gold.jsonl, and no {EXPECTED}, so no run reads it. Label it, or move it out."
    unlabelled = (path.name for path in sorted(files - labelled) if path.name != EXPECTED)
    return [Problem(name, None, "warning", message) for name in unlabelled]
