"""Generates the second sealed set from its seed: four tasks in each of three splits."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from evals.datasets.dataset import write_cases
from evals.datasets.gold import Gold
from evals.sealed_2.documents import documents
from evals.sealed_2.material import SPLITS, Split
from evals.sealed_2.reasons import letters, memos
from evals.sealed_2.weeks import weeks

SEED = 7420
TASKS = {"document": documents, "memo": memos, "letter": letters, "week": weeks}


def invent_split(split: Split, seed: int = SEED) -> Iterator[tuple[Gold, dict[str, bytes]]]:
    """Each case's gold, and its files by their paths in corpus/. No file's name gives its answer away."""
    for task, make in TASKS.items():
        for number, case in enumerate(make(split, Random(f"{seed} {split.name} {task}")), 1):
            name = f"{task}-{number:02}"
            path = f"{split.name}/{name}{case.suffix}"
            gold = Gold.model_validate(
                {
                    "id": f"{split.name}-{name}",
                    "file": path,
                    "task": task,
                    "split": split.name,
                    "stratum": case.stratum,
                    "private": case.private,
                    "payment": None,
                    task: case.answer,
                }
            )
            if isinstance(case.content, bytes):
                yield gold, {path: case.content}
            else:
                yield gold, {f"{path}/{file}": content for file, content in case.content.items()}


def write_set(folder: Path, seed: int = SEED) -> int:
    """Write corpus/ and gold.jsonl, and return the number of cases."""
    return write_cases(folder, [case for name in SPLITS for case in invent_split(Split.load(name), seed)])
