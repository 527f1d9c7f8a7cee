"""A run's guards: fingerprints of what it depends on, such as the documents, gold, policy and prompt.

A run is out of date when its recorded guards differ from those that a new run would get.
"""

import os
import platform
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.metadata import version
from inspect import getfile
from pathlib import Path
from typing import NamedTuple

import kit
from evals.datasets import cells
from evals.datasets.dataset import Dataset
from evals.digests import code_digest, digest
from evals.grade import marks, scores, tally, task_marks, task_scores
from evals.run.record import Guards, ReaderName
from evals.run.store import Run
from kit import resources
from kit.errors import HoldReasonError
from kit.read.vocabulary import vocabulary_files

LABELS = {
    "dataset": "the documents",
    "gold": "the gold labels",
    "files": "the files chosen",
    "policy": "the policy's windows",
    "prompt": "the prompt",
    "reply_schema": "the reply's schema",
    "graders": "the graders",
    "reader": "the reader",
    "provider": "the provider",
    "model": "the model",
    "settings": "the settings",
}
FIXED_BY_REGRADING = ("gold", "graders")

# The parts of kit that cannot change a verdict. Any other folder, a new one too, counts as reader code.
_NOT_READER_CODE = ("bundle", "cli", "report", "views", "workspace")


class OutOfDate(NamedTuple):
    """Why a run's figures may differ from a new run's."""

    changed: list[str]  # the names of the guards that differ
    state: str
    message: str


def current_guards(dataset: Dataset, file_ids: Sequence[str], reader: ReaderName) -> Guards:
    """Every guard except the provider, model and settings. A run that calls a model adds those."""
    guards = Guards(
        dataset=dataset.documents_digest,
        gold=dataset.gold_digest,
        files=digest(sorted(file_ids)),
        policy=dataset.policy_digest,
        graders=graders_digest(),
        reader=reader,
    )
    if reader in ("floor", "rules"):
        return guards
    if dataset.has_tasks:
        return guards.model_copy(update={"prompt": prompts_digest()})
    from kit.read.model import instructions, reply_schema
    from kit.read.options import ReadOptions

    options = ReadOptions(dataset.policy)
    prompt = {"prompt": digest(instructions(options)), "reply_schema": digest(reply_schema(options))}
    return guards.model_copy(update=prompt)


def prompts_digest() -> str:
    """Covers the instructions for every kind of file."""
    return digest([path.read_text("utf-8") for path in sorted(resources.DATA.glob("*prompt*.txt"))])


@cache
def graders_digest() -> str:
    return code_digest(
        Path(getfile(module)) for module in (cells, marks, scores, tally, task_marks, task_scores)
    )


def reader_code_digest() -> str:
    """Covers the code that turns a document into verdicts, and the vocabulary, including the user's own."""
    return digest([_pipeline_digest(), *(digest(path.read_bytes()) for path in vocabulary_files())])


@cache
def _pipeline_digest() -> str:
    package, here = Path(getfile(kit)).parent, Path(__file__).parent
    product = [
        path for path in package.rglob("*.py") if path.relative_to(package).parts[0] not in _NOT_READER_CODE
    ]
    own = ("readers.py", "baselines.py", "task_readers.py", "task_floors.py")
    return code_digest([*product, *(here / name for name in own)])


def environment() -> dict[str, str]:
    """Context for the run's timings. Nothing here identifies a machine or a person."""
    return {
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.machine()}",
        "processors": str(os.cpu_count()),
        **{name: version(name) for name in ("pandas", "pydantic")},
    }


def list_guards(guards: Iterable[str]) -> str:
    *others, last = (LABELS[name] for name in guards)
    return f"{', '.join(others)} and {last}" if others else last


def out_of_date(run: Run) -> OutOfDate | None:
    """None for a run that is up to date."""
    recorded = run.guards
    try:
        today = current_guards(Dataset.at(run.header.dataset), run.header.file_ids, recorded.reader)
    except (HoldReasonError, OSError) as error:
        return OutOfDate([], "Unknown", f"It is not known whether {run.id} is up to date. {error}")
    changed = [name for name in recorded.differences(today) if name not in ("provider", "model", "settings")]
    if not changed:
        return None
    regradable = set(changed) <= set(FIXED_BY_REGRADING)
    regrade = f"Grade it again to update it. No model is called: python -m evals.grade {run.id}"
    state, remedy = ("Needs regrading", regrade) if regradable else ("Needs a new run", "Record a new run.")
    return OutOfDate(
        changed, state, f"{run.id} is out of date: {list_guards(changed)} changed since. {remedy}"
    )
