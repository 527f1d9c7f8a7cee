"""The recorded runs, and what every page says about one."""

from collections.abc import Iterable
from typing import NamedTuple

from evals.run import descriptions
from evals.run.guards import out_of_date, reader_code_digest
from evals.run.store import Run, load_runs
from kit.domain.formatting import count, day

__all__ = ["Run", "load_runs"]


class Notice(NamedTuple):
    text: str
    is_warning: bool


def about(run: Run) -> str:
    header = run.header
    files = ", ".join(filter(None, [f"{count(len(run.gold), 'file')} of {header.dataset}", header.split]))
    recorded = day(header.started) + (", by older readers than today's" if by_older_readers([run]) else "")
    return f"{descriptions.describe_reader(run)}. {files}. Recorded {recorded}. {header.note or ''}"


def shortfalls(run: Run) -> list[Notice]:
    return [Notice(text, is_warning=True) for text in descriptions.shortfalls(run)]


def notices(run: Run) -> list[Notice]:
    """Reasons to read the run's figures with care: it is incomplete, or out of date."""
    found = shortfalls(run)
    if stale := out_of_date(run):
        found.append(Notice(stale.message, is_warning=bool(stale.changed)))
    return found


def by_older_readers(runs: Iterable[Run]) -> list[Run]:
    """The readers' code is no guard, so `out_of_date` says nothing of it."""
    today = reader_code_digest()
    return [run for run in runs if run.header.code != today]
