"""Whole commands, from start-up to exit, as a user waits for them."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import xlsxwriter
from python_calamine import CalamineWorkbook

from evals.bench.registers import write_register
from evals.bench.timing import Figure, seconds, side_by_side

PAYMENTS, SHARED_ITEMS = 100_000, 300

_READ = "import sys, pandas; pandas.read_csv(sys.argv[1], dtype=str)"
_READ_AND_WRITE = f"{_READ}.to_csv(sys.argv[2], index=False)"


def commands(scratch: Path) -> Iterator[Figure]:
    register = write_register(scratch / "commands.csv", PAYMENTS)
    python = partial(_process, scratch)
    review = partial(python, "-m", "kit", "review")
    work = f"`review` of {PAYMENTS:,} payments, whole command"

    ours, theirs = side_by_side(review(register), python("-c", _READ, register), rounds=11)
    yield Figure(work, ours, "A process that runs pandas.read_csv", theirs, 2)

    ours, theirs = side_by_side(
        review(register, "--output", scratch / "review.csv"),
        python("-c", _READ_AND_WRITE, register, scratch / "copy.csv"),
        rounds=3,
    )
    yield Figure(f"{work}, to CSV", ours, "A process that reads and writes it with pandas", theirs, 2)

    # These take long enough that one run of each is steady.
    workbook = scratch / "review.xlsx"
    ours = seconds(review(register, "--output", workbook))
    theirs = _seconds_to_write_the_cells_of(workbook, scratch / "copy.xlsx")
    yield Figure(f"{work}, to a workbook", ours, "xlsxwriter writing the same cells", theirs, 1.5)

    shared = partial(review, _write_shared_items(scratch / "shared-items"), "--regime", "standard")
    ours, theirs = side_by_side(shared(), shared("--format", "json"), rounds=3)
    work = f"The table for {SHARED_ITEMS} holds that each cite the same {SHARED_ITEMS} items"
    yield Figure(work, ours, "Its JSON", theirs, 1)


def _process(scratch: Path, *arguments: str | Path) -> Callable[[], object]:
    """A run of Python, which raises if it fails. It keeps compiled modules, as an installed package does."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "pyc")}
    return partial(
        subprocess.run,
        [sys.executable, *arguments],
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )


def _seconds_to_write_the_cells_of(workbook: Path, copy: Path) -> float:
    """Only the writing is timed: the cells are read first, and the empty ones are left out."""
    original = CalamineWorkbook.from_path(workbook)
    sheets = [original.get_sheet_by_name(name).to_python() for name in original.sheet_names]
    options = {
        "constant_memory": True,
        "default_date_format": "d mmm yyyy",
        "strings_to_formulas": False,
        "strings_to_urls": False,
    }

    def write() -> None:
        with xlsxwriter.Workbook(copy, options) as book:
            for rows in sheets:
                sheet = book.add_worksheet()
                for number, row in enumerate(rows):
                    for column, value in enumerate(row):
                        if value != "":
                            sheet.write(number, column, value)

    return seconds(write)


def _write_shared_items(folder: Path) -> Path:
    """One payee's holds, each for "COI", and as many certificates that this could mean."""
    folder.mkdir(exist_ok=True)
    files = {
        "holds.csv": ("Pay App,Vendor,Hold Date,Hold Reason", "PA-{},Invented Trades,2026-12-10,COI"),
        "items.csv": (
            "Vendor,Item Ref,Requirement,Status,Last Verified,Evidence Received",
            "Invented Trades,CI-{},COI,Expired,2026-01-01,",
        ),
    }
    for name, (header, row) in files.items():
        lines = [header, *map(row.format, range(SHARED_ITEMS)), ""]
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    return folder
