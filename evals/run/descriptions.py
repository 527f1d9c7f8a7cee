"""A run described in words, the same for the commands and the pages."""

import shlex

from evals.cost.usage import RunUsage
from evals.run.store import Run
from kit.domain.formatting import DASH, count

_READERS = {
    "floor": "Floor: {floor}",
    "stub": "Stub: code in a model's place, no tokens",
    "rules": "Rules reader",
    "model": "Model: {model}",
    "auto": "Rules reader, then {model}",
}


def describe_reader(run: Run) -> str:
    floor = "; ".join(dict.fromkeys(task.floor_is for task in run.tasks))
    return _READERS[run.reader].format(model=describe_model(run), floor=floor)


def describe_model(run: Run) -> str:
    return f"{run.guards.model}{' (local)' if run.guards.settings.get('local') else ''}"


def describe_run(run: Run) -> str:
    """The run's id, marked if the run is not whole."""
    if not run.finished:
        return f"{run.id} (unfinished: {len(run.records)} of {run.planned})"
    return run.id if run.is_whole else f"{run.id} (calls failed: {run.failed_calls} of {run.planned})"


def describe_files(run: Run) -> str:
    """The dataset, the split and the number of files: "sealed pilot (20)"."""
    name = " ".join(filter(None, [run.header.dataset.rpartition("/")[2], run.header.split]))
    return f"{name} ({len(run.gold)})"


def describe_outcomes(run: Run) -> str:
    """What right, declined and wrong mean for its tasks."""
    return " ".join(dict.fromkeys(task.meaning for task in run.tasks))


def describe_guard(run: Run, name: str) -> str:
    value = getattr(run.guards, name)
    if isinstance(value, dict):
        value = ", ".join(f"{key}: {setting}" for key, setting in value.items())
    return value or DASH


def shortfalls(run: Run) -> list[str]:
    """What the run lacks: files that it never reached, answers, and token counts."""
    found = []
    if not run.finished:
        found.append(
            f"{run.id} is unfinished, at {len(run.records)} of {run.planned} files. Its grades count the "
            f"rest as missed; comparisons and costs leave them out. To resume it: {resume_command(run)}"
        )
    if run.failed_calls:
        found.append(failed_calls_warning(run))
    if failed := sum(bool(record.error) for record in run.records) - run.failed_calls:
        found.append(
            f"In {run.id}, the reader or model failed on {count(failed, 'file')}. What was read is graded."
        )
    if missing := RunUsage.of(run.records).missing_counts:
        found.append(f"{run.id} has {missing}, so its total tokens and cost are not known.")
    return found


def failed_calls_warning(run: Run) -> str:
    cause = next(record.error for record in run.records if record.call_failed)
    return (
        f"In {run.id}, the calls failed on {run.failed_calls:,} of {count(run.planned, 'file')}, so its "
        f"figures are not the model's. Record a new run. The first failure: {cause}"
    )


def resume_command(run: Run) -> str:
    """The recorded command with its paths put back. Without them it would start a new run."""
    words = [run.header.dataset if word == "DIR" else word for word in shlex.split(run.header.command)]
    return shlex.join([*words, "--results", str(run.folder.parent)])
