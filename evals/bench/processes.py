"""Work that is measured in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

from evals.bench.timing import Figure


def python(scratch: Path, *arguments: str | Path, source: Path | None = None) -> str:
    """Runs Python, on the `kit` in `source` if given. It keeps compiled modules, as an install does."""
    settings = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "pyc")}
    if source:
        settings |= {"PYTHONPATH": str(source), "PYTHONSAFEPATH": "1"}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, env=os.environ | settings, capture_output=True, text=True, check=True
    ).stdout


def peak_of_command(work: str, *arguments: str | Path) -> Figure:
    command = [sys.executable, "-m", "kit", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    status, figure = peak(work, process.pid)
    if status:
        raise RuntimeError(f"`hold-reason {arguments[0]}` failed, so its memory means nothing.")
    return figure


def peak(work: str, process_id: int) -> tuple[int, Figure]:
    """Waits for the process to end, and gives its exit status and the most memory that it used."""
    _, status, usage = os.wait4(process_id, 0)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return status, Figure(f"Peak memory, {work}", megabytes, "The limit", 1000, 1, "MB")
