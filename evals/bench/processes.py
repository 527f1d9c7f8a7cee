"""Work that is measured in a process of its own."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from evals.bench.timing import Figure, in_turns

# A process inherits its parent's peak memory, so each is started from this small one.
_METER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=open(sys.stdin.read(), "wb"))
print(status, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_UNIT_OF_MEMORY = 1 if sys.platform == "darwin" else 1024  # bytes


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    printed: str


Work = Callable[[], Cost]


def python(scratch: Path, *arguments: str | Path, source: Path | None = None) -> Cost:
    """Runs Python, on the `kit` in `source` if given."""
    settings = {"PYTHONPATH": str(source), "PYTHONSAFEPATH": "1"} if source else {}
    command, output = [sys.executable, "-c", _METER, sys.executable, *arguments], scratch / "printed"
    ended = subprocess.run(
        command, input=str(output), env=os.environ | settings, capture_output=True, text=True, check=True
    )
    status, seconds, peak = ended.stdout.split()
    printed = output.read_text(encoding="utf-8")
    if status != "0" and not (status == "1" and printed):  # 1 with a result says that something is open
        raise ChildProcessError(f"The work failed, so its time means nothing.\n{ended.stderr}")
    return Cost(float(seconds), int(peak) * _UNIT_OF_MEMORY / 1e6, printed)


def command(scratch: Path, *arguments: str | Path, source: Path | None = None) -> Work:
    """`hold-reason`, from start-up to exit."""
    return lambda: python(scratch, "-m", "kit", *arguments, source=source)


def compared(
    work: str, ours: Work, baseline: str, theirs: Work, limit: float | None, rounds: int = 5
) -> Figure:
    measured, base = in_turns(lambda: ours().seconds, lambda: theirs().seconds, rounds=rounds)
    return Figure(work, measured, baseline, base, limit)


def grown(work: str, large: Work, small: Work, limit: float = 13) -> list[Figure]:
    """The time and the memory of ten times the input. It takes long enough that one run is steady."""
    (base,), cost = in_turns(lambda: small().seconds, rounds=3), large()
    return [
        Figure(work, cost.seconds, "A tenth of that", base, limit),
        Figure("Its peak memory", cost.megabytes, "The limit", 1000, 1, "MB"),
    ]
