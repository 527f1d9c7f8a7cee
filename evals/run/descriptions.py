"""A run described in words, the same for the commands and the pages."""

import shlex

from evals.run.store import Run
from kit.domain.formatting import DASH

_READERS = {
    "floor": "Floor: a flat 30-day window",
    "stub": "Stub: code in a model's place, no tokens",
    "rules": "Rules reader",
    "model": "Model: {model}",
    "auto": "Rules reader, then {model}",
}


def describe_reader(run: Run) -> str:
    if run.reader == "floor" and run.has_tasks:
        return "Floor: keyword search, and a flat 30-day window"
    return _READERS[run.reader].format(model=describe_model(run))


def describe_model(run: Run) -> str:
    return f"{run.guards.model}{' (local)' if run.guards.settings.get('local') else ''}"


def describe_run(run: Run) -> str:
    """The run's id, marked if the run is unfinished."""
    return run.id if run.finished else f"{run.id} (unfinished: {len(run.records)} of {run.planned})"


def describe_files(run: Run) -> str:
    """The split, or else the dataset, and the number of files: "pilot (20)".

    A set of tasks is named too, since its splits have the same names as those of the hold files.
    """
    dataset, split = run.header.dataset.rpartition("/")[2], run.header.split
    name = f"{dataset} {split}" if split and run.has_tasks else split or dataset
    return f"{name} ({len(run.gold)})"


def describe_guard(run: Run, name: str) -> str:
    value = getattr(run.guards, name)
    if isinstance(value, dict):
        value = ", ".join(f"{key}: {setting}" for key, setting in value.items())
    return value or DASH


def unfinished_warning(run: Run) -> str:
    return (
        f"{run.id} is unfinished, at {len(run.records)} of {run.planned} files. Its grades count the "
        f"rest as missed; comparisons and costs leave them out. To resume it: {resume_command(run)}"
    )


def resume_command(run: Run) -> str:
    """The recorded command with its paths put back. Without them it would start a new run."""
    words = [run.header.dataset if word == "DIR" else word for word in shlex.split(run.header.command)]
    return shlex.join([*words, "--results", str(run.folder.parent)])
