"""The recorded runs, and what every page says about one."""

from typing import NamedTuple

from evals.cost.usage import RunUsage
from evals.run.descriptions import describe_reader, unfinished_warning
from evals.run.guards import out_of_date
from evals.run.store import Run, load_runs
from kit.domain.formatting import count, day

__all__ = ["Notice", "Run", "about", "load_runs", "notices", "shortfalls"]


class Notice(NamedTuple):
    text: str
    is_warning: bool


def about(run: Run) -> str:
    header = run.header
    files = ", ".join(filter(None, [f"{count(len(run.gold), 'file')} of {header.dataset}", header.split]))
    return f"{describe_reader(run)}. {files}. Recorded {day(header.started)}. {header.note or ''}"


def shortfalls(run: Run) -> list[Notice]:
    """What the run lacks: files that it never reached, and token counts."""
    found = [] if run.finished else [unfinished_warning(run)]
    if missing := RunUsage.of(run.records).missing_counts:
        found.append(f"{run.id} has {missing}, so its total tokens and cost are not known.")
    if run.has_tasks and (failed := sum(bool(record.error) for record in run.records)):
        found.append(
            f"In {run.id}, a call or the reader failed on {count(failed, 'file')}. What was read is graded."
        )
    return [Notice(text, is_warning=True) for text in found]


def notices(run: Run) -> list[Notice]:
    """Reasons to read the run's figures with care: it is incomplete, or out of date."""
    found = shortfalls(run)
    if stale := out_of_date(run):
        found.append(Notice(stale.message, is_warning=bool(stale.changed)))
    return found
