"""An office's files, read and decided: beside an earlier release, and at sizes that few offices reach."""

import io
import subprocess
from functools import cache, partial
from pathlib import Path
from zipfile import ZipFile

import kit
from evals.bench.office_files import AS_OF, HOLDS_FOR_EACH_PAYEE, write_jobs, write_office
from evals.bench.processes import Work, command, compared, grown, python
from evals.bench.registers import write_register
from evals.bench.timing import Figure, NotMeasuredError, in_turns
from kit import resources

PAYEES, JOBS, PAYMENTS = 500, 1_000, 100_000
RELEASE = "0480157"

_SOURCE = Path(kit.__file__).parents[1]
_WARM_UP_PAYEES = 25
_FLAGS = "--regime", "standard", "--as-of", str(AS_OF)
_FORMS = {"xlsx": "workbooks", "csv": "CSV"}
# It uses only the public interface, so that every release can run it.
_TIMER = f"""
import datetime, sys, time, kit

def decide(folder):
    result = kit.review(kit.load(folder, regime="standard"), as_of={AS_OF!r})
    result.rows
    return len(result.payments) if result.complete else 0

decide(sys.argv[1])
started = time.perf_counter()
print(decide(sys.argv[2]), time.perf_counter() - started)
"""


def beside_the_release(ending: str, scratch: Path) -> list[Figure]:
    seconds = partial(_seconds, scratch, PAYEES, ending)
    ours, theirs = in_turns(
        partial(seconds, _SOURCE), partial(seconds, release_source(scratch, RELEASE)), rounds=15
    )
    return [Figure(f"Read and decide {_described(PAYEES, ending)}", ours, f"Release {RELEASE}", theirs, 1)]


def whole_command(scratch: Path) -> list[Figure]:
    ours, theirs = (
        _review(scratch, PAYEES, source) for source in (_SOURCE, release_source(scratch, RELEASE))
    )
    work = f"`review` of {_described(PAYEES, 'xlsx')}"
    return [compared(work, ours, f"Release {RELEASE}", theirs, None, rounds=3)]


def growth(scratch: Path) -> list[Figure]:
    work = f"`review` of {_described(10 * PAYEES, 'xlsx')}"
    return grown(work, _review(scratch, 10 * PAYEES), _review(scratch, PAYEES))


def jobs(scratch: Path) -> list[Figure]:
    large, small = (
        command(scratch, "review", write_jobs(scratch / f"jobs-{count}", count), *_FLAGS)
        for count in (JOBS, JOBS // 10)
    )
    work = f"`review` of {JOBS:,} jobs of one payee, named in the report and numbered in the tracker"
    return grown(work, large, small, 4)


def register(scratch: Path) -> list[Figure]:
    path = write_register(scratch / "register.csv", PAYMENTS)
    pandas = partial(
        python, scratch, "-c", "import sys, pandas; pandas.read_csv(sys.argv[1], dtype=str)", path
    )
    work, baseline = f"`review` of {PAYMENTS:,} payments", "A process that runs `pandas.read_csv` as text"
    return [compared(work, command(scratch, "review", path), baseline, pandas, 4)]


def _review(scratch: Path, payees: int, source: Path = _SOURCE) -> Work:
    return command(scratch, "review", _office(scratch, payees, "xlsx"), *_FLAGS, source=source)


def _described(payees: int, ending: str) -> str:
    return f"{payees * HOLDS_FOR_EACH_PAYEE:,} holds and a tracker of {payees:,} payees, as {_FORMS[ending]}"


def _seconds(scratch: Path, payees: int, ending: str, source: Path) -> float:
    """In a new process, warmed up on another office so that nothing of this one is cached."""
    folders = (_office(scratch, size, ending) for size in (_WARM_UP_PAYEES, payees))
    decided, seconds = python(scratch, "-c", _TIMER, *folders, source=source).printed.split()
    if int(decided) != payees * HOLDS_FOR_EACH_PAYEE:
        raise RuntimeError("The tracker and report were not read whole, so their time means nothing.")
    return float(seconds)


@cache
def _office(scratch: Path, payees: int, ending: str) -> Path:
    return write_office(scratch / f"office-{payees}-{ending}", payees, ending)


@cache
def release_source(scratch: Path, commit: str) -> Path:
    """A commit's source, from the checkout's history."""
    git = ["git", "archive", "--format=zip", commit]
    try:
        archive = subprocess.run(git, cwd=resources.ROOT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise NotMeasuredError(f"it needs git, and a clone that has commit {commit}") from None
    ZipFile(io.BytesIO(archive)).extractall(folder := scratch / commit)
    try:
        _seconds(scratch, _WARM_UP_PAYEES, "xlsx", folder)
    except ChildProcessError:
        raise NotMeasuredError(f"commit {commit} does not run with the installed packages") from None
    return folder
