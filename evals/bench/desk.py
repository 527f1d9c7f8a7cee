"""Screening a check run and listing every payee: whole commands, beside a review of the same workspace."""

import csv
import json
import subprocess
from functools import partial
from pathlib import Path

from evals.bench.office_files import AS_OF, HOLDS_FOR_EACH_PAYEE, write_office
from evals.bench.processes import python
from evals.bench.registers import write_csv
from evals.bench.timing import Figure, side_by_side

PAYMENTS, PAYEES = 2_000, 5_000


def screen(scratch: Path) -> Figure:
    folder = _imported(scratch, PAYMENTS // HOLDS_FOR_EACH_PAYEE)
    with (folder / "files" / "Holds.csv").open(encoding="utf-8-sig") as report:
        _, *holds = csv.reader(report)
    # Every other invoice is not on hold.
    rows = (
        [name, job, f"{'N' * (at % 2)}{number}", month, net]
        for at, (name, job, number, month, _, _, net, *_) in enumerate(holds)
    )
    write_csv(
        run := folder / "run.csv", iter([["Vendor", "Job", "Invoice", "Billing Month", "To Pay"], *rows])
    )
    return _beside_a_review(f"`screen` of {PAYMENTS:,} payments", folder, "payments", PAYMENTS, "screen", run)


def payees(scratch: Path) -> Figure:
    return _beside_a_review(
        f"`payees` with {PAYEES:,} on file", _imported(scratch, PAYEES), "payees", PAYEES, "payees"
    )


def _imported(scratch: Path, size: int) -> Path:
    (folder := scratch / f"desk-{size}").mkdir()
    files = write_office(folder / "files", size, "csv")
    python(
        scratch, "-m", "kit", "import", files, "--regime", "standard", "--workspace", folder / "kept.sqlite"
    )
    return folder


def _beside_a_review(work: str, folder: Path, key: str, expected: int, *arguments: str | Path) -> Figure:
    if len(json.loads(_command(folder, *arguments))[key]) != expected:
        raise RuntimeError(f"Not all the {key} were listed, so the time means nothing.")
    ours, theirs = side_by_side(
        partial(_command, folder, *arguments), partial(_command, folder, "review"), rounds=3
    )
    return Figure(f"{work}, whole command", ours, "`review` of the same workspace", theirs, 1.5)


def _command(folder: Path, *arguments: str | Path) -> str:
    flags = "--workspace", folder / "kept.sqlite", "--as-of", str(AS_OF), "--format", "json"
    try:
        return python(folder.parent, "-m", "kit", *arguments, *flags)
    except subprocess.CalledProcessError as error:
        if error.returncode != 1:  # which only says that something is open
            raise
        return str(error.stdout)
