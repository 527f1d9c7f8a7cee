"""An ordinary office, read and decided: beside an earlier release, and at ten times the size."""

import io
import subprocess
from functools import cache, partial
from pathlib import Path
from zipfile import ZipFile

import kit
from evals.bench.office_files import AS_OF, HOLDS_FOR_EACH_PAYEE, write_office
from evals.bench.processes import peak_of_command, python
from evals.bench.timing import Figure, NotMeasuredError, in_turns
from kit import resources

PAYEES = 500
RELEASE = "0480157"

_SOURCE = Path(kit.__file__).parents[1]
_WARM_UP_PAYEES = 25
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


def beside_the_release(ending: str, scratch: Path) -> Figure:
    seconds = partial(_seconds, scratch, PAYEES, ending)
    ours, theirs = in_turns(partial(seconds, _SOURCE), partial(seconds, release_source(scratch)), rounds=11)
    return Figure(f"Read and decide {_described(PAYEES, ending)}", ours, f"Release {RELEASE}", theirs, 1)


def growth(ending: str, scratch: Path) -> Figure:
    sizes = (partial(_seconds, scratch, payees, ending, _SOURCE) for payees in (10 * PAYEES, PAYEES))
    large, small = in_turns(*sizes, rounds=3)
    return Figure(f"Read and decide {_described(10 * PAYEES, ending)}", large, "A tenth of that", small, 13)


def memory(ending: str, scratch: Path) -> Figure:
    folder, work = _office(scratch, 10 * PAYEES, ending), _described(10 * PAYEES, ending)
    flags = "--regime", "standard", "--as-of", str(AS_OF), "--format", "json"
    return peak_of_command(f"{work}: review as json", "review", folder, *flags)


def _described(payees: int, ending: str) -> str:
    return f"{payees * HOLDS_FOR_EACH_PAYEE:,} holds and a tracker of {payees:,} payees, as {_FORMS[ending]}"


def _seconds(scratch: Path, payees: int, ending: str, source: Path) -> float:
    """In a new process, warmed up on another office so that nothing of this one is cached."""
    folders = (_office(scratch, size, ending) for size in (_WARM_UP_PAYEES, payees))
    decided, seconds = python(scratch, "-c", _TIMER, *folders, source=source).split()
    if int(decided) != payees * HOLDS_FOR_EACH_PAYEE:
        raise RuntimeError("The tracker and report were not read whole, so their time means nothing.")
    return float(seconds)


@cache
def _office(scratch: Path, payees: int, ending: str) -> Path:
    return write_office(scratch / f"office-{payees}-{ending}", payees, ending)


@cache
def release_source(scratch: Path, commit: str = RELEASE) -> Path:
    """A commit's source, from the checkout's history."""
    command = ["git", "archive", "--format=zip", commit]
    try:
        archive = subprocess.run(command, cwd=resources.ROOT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise NotMeasuredError(f"it needs git, and a clone that has commit {commit}") from None
    ZipFile(io.BytesIO(archive)).extractall(folder := scratch / commit)
    try:
        for ending in _FORMS:
            _seconds(scratch, _WARM_UP_PAYEES, ending, folder)
    except subprocess.CalledProcessError:
        raise NotMeasuredError(f"commit {commit} does not run with the installed packages") from None
    return folder
