"""A run's guards: fingerprints of what it depends on, such as the documents, gold, policy and prompt.

A run is out of date when its recorded guards differ from those that a new run would get.
"""

import os
import platform
from collections.abc import Iterable, Sequence
from fnmatch import fnmatch
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import kit
from evals.datasets.dataset import Dataset
from evals.digests import code_digest, digest
from evals.run.record import Guards, ReaderName
from evals.run.store import Run
from evals.tasks import tasks_in
from kit import resources
from kit.errors import HoldReasonError
from kit.formats.environment import user_home
from kit.read.options import ReadOptions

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
_NOT_READER_CODE = ("bundle", "cli", "report", "workspace")
# Likewise, whatever in data/ is not a set of cases counts as the readers' data.
_NOT_READER_DATA = ("corpus", "contractor", "gold.jsonl", "sealed*", "chase.txt", ".*")
_EVALS = Path(__file__).parent.parent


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
    options = ReadOptions(dataset.policy)
    prompts = [task.prompt_guards(options) for task in tasks_in(dataset.gold.values())]
    names = {name for one in prompts for name in one}
    joined = {name: "+".join(sorted({one[name] for one in prompts if name in one})) for name in names}
    return guards.model_copy(update=joined)


@cache
def graders_digest() -> str:
    shared = ("datasets/cells.py", *(f"grade/{name}.py" for name in ("marks", "marking", "scores", "tally")))
    return code_digest([*(_EVALS / "tasks").rglob("*.py"), *(_EVALS / name for name in shared)])


def reader_code_digest() -> str:
    """Covers the code that turns files into verdicts, and all its data, with the user's own versions."""
    data = {}
    for entry in resources.DATA.iterdir():
        if not any(fnmatch(entry.name, pattern) for pattern in _NOT_READER_DATA):
            for path in filter(Path.is_file, [entry, *entry.rglob("[!.]*")]):
                name = path.relative_to(resources.DATA).as_posix()
                data[name] = [digest(one.read_bytes()) for one in (path, user_home() / name) if one.is_file()]
    return digest([_pipeline_digest(), data])


@cache
def _pipeline_digest() -> str:
    package = Path(kit.__file__).parent
    product = [
        path for path in package.rglob("*.py") if path.relative_to(package).parts[0] not in _NOT_READER_CODE
    ]
    return code_digest([*product, *(_EVALS / "tasks").rglob("*.py"), _EVALS / "run" / "readers.py"])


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
