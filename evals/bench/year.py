"""The commands of an office's week, on a workspace that is a year old."""

import shutil
from functools import partial
from pathlib import Path

from evals.bench.processes import Cost, Work, command, compared, grown, python
from evals.bench.timing import Figure
from evals.bench.year_workspace import HELD_ALL_YEAR, WEEKS, Office, year_old


def review(scratch: Path) -> list[Figure]:
    pandas = partial(python, scratch, "-c", "import pandas")
    work = "`review` of the year-old workspace"
    return [compared(work, _review(scratch, 1), "A process that imports pandas", pandas, 3)]


def case(scratch: Path) -> list[Figure]:
    work = "`case` for a payment held all year"
    return [compared(work, _case(scratch, 1), "That `review`", _review(scratch, 1), 1.5, rounds=3)]


def growth(name: str, scratch: Path) -> list[Figure]:
    work = GROWING[name]
    return grown(f"`{name}` on ten times that workspace", work(scratch, 10), work(scratch, 1))


def _review(scratch: Path, times: int) -> Work:
    return command(scratch, "review", "--workspace", year_old(scratch, times))


def _case(scratch: Path, times: int) -> Work:
    flags = "--output", scratch / "case.html", "--workspace", year_old(scratch, times)
    return command(scratch, "case", HELD_ALL_YEAR, *flags)


def _changes(scratch: Path, times: int) -> Work:
    return command(scratch, "changes", "--workspace", year_old(scratch, times))


def _import(scratch: Path, times: int) -> Work:
    """The next week's files, into a copy."""
    (folder := scratch / f"next-week-{times}").mkdir()
    for name, content in Office(times).files(WEEKS).items():
        (folder / name).write_bytes(content)

    def into_a_copy() -> Cost:
        copy = shutil.copy(year_old(scratch, times), scratch / "copy.sqlite")
        return command(scratch, "import", folder, "--workspace", copy)()

    return into_a_copy


GROWING = {"review": _review, "case": _case, "changes": _changes, "import": _import}
