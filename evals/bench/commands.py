"""Whole commands, from start-up to exit, as a user waits for them."""

from functools import partial
from pathlib import Path

import xlsxwriter
from python_calamine import CalamineWorkbook

from evals.bench.processes import python
from evals.bench.registers import register
from evals.bench.timing import Figure, seconds, side_by_side

PAYMENTS, SHARED_ITEMS = 100_000, 300

_READ = "import sys, pandas; pandas.read_csv(sys.argv[1], dtype=str)"
_WORK = f"`review` of {PAYMENTS:,} payments, whole command"


def review(scratch: Path) -> Figure:
    path = register(scratch, PAYMENTS)
    ours, theirs = side_by_side(
        partial(_review, scratch, path), partial(python, scratch, "-c", _READ, path), rounds=11
    )
    return Figure(_WORK, ours, "A process that runs pandas.read_csv", theirs, 4)


def workbook(scratch: Path) -> Figure:
    """These take long enough that one run of each is steady."""
    output = scratch / "review.xlsx"
    ours = seconds(partial(_review, scratch, register(scratch, PAYMENTS), "--output", output))
    theirs = _seconds_to_write_the_cells_of(output, scratch / "copy.xlsx")
    return Figure(f"{_WORK}, to a workbook", ours, "xlsxwriter writing the same cells", theirs, 1.5)


def shared_items(scratch: Path) -> Figure:
    table = partial(_review, scratch, _write_shared_items(scratch / "shared-items"), "--regime", "standard")
    ours, theirs = side_by_side(table, partial(table, "--format", "json"), rounds=3)
    work = f"The table for {SHARED_ITEMS} holds that each cite the same {SHARED_ITEMS} items"
    return Figure(work, ours, "Its JSON", theirs, 1)


def _review(scratch: Path, *arguments: str | Path) -> None:
    python(scratch, "-m", "kit", "review", *arguments)


def _seconds_to_write_the_cells_of(path: Path, copy: Path) -> float:
    """Only the writing is timed: the cells are read first, and the empty ones are left out."""
    original = CalamineWorkbook.from_path(path)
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
