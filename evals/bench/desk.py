"""Screening a check run and listing every payee: whole commands, beside a review of the same workspace."""

import csv
import json
from pathlib import Path

from evals.bench.office_files import AS_OF, HOLDS_FOR_EACH_PAYEE, write_office
from evals.bench.processes import command, compared
from evals.bench.registers import write_csv
from evals.bench.timing import Figure

PAYMENTS, PAYEES = 2_000, 5_000
_LONG = 6  # seconds: such work is steady enough to be timed once


def screen(scratch: Path) -> list[Figure]:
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


def payees(scratch: Path) -> list[Figure]:
    return _beside_a_review(
        f"`payees` with {PAYEES:,} on file", _imported(scratch, PAYEES), "payees", PAYEES, "payees"
    )


def _imported(scratch: Path, size: int) -> Path:
    (folder := scratch / f"desk-{size}").mkdir()
    files = write_office(folder / "files", size, "csv")
    command(scratch, "import", files, "--regime", "standard", "--workspace", folder / "kept.sqlite")()
    return folder


def _beside_a_review(
    work: str, folder: Path, key: str, expected: int, *arguments: str | Path
) -> list[Figure]:
    flags = "--workspace", folder / "kept.sqlite", "--as-of", str(AS_OF), "--format", "json"
    ours, review = command(folder, *arguments, *flags), command(folder, "review", *flags)
    if len(json.loads((first := ours()).printed)[key]) != expected:
        raise RuntimeError(f"Not all the {key} were listed, so the time means nothing.")
    baseline = "`review` of the same workspace"
    if first.seconds > _LONG:
        return [Figure(work, first.seconds, baseline, review().seconds, 1.5)]
    return [compared(work, ours, baseline, review, 1.5, rounds=3)]
