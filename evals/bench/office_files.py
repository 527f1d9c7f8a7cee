"""An invented office's hold report and tracker, at any size. One size gives the same cells."""

import itertools
import random
from datetime import date, timedelta
from pathlib import Path

from evals.bench.registers import Rows, write_csv, write_workbook

AS_OF = date(2026, 12, 1)
HOLDS_FOR_EACH_PAYEE = 4

_PAYEES_FOR_EACH_JOB = 25
_EXPIRING = ["GL", "Auto", "WC", "Umbrella", "License Exp"]
_TICKED = ["W-9", "AI Endt"]
_MONTHS = ["Aug", "Sep", "Oct", "Nov"]
_WAIVERS = [f"{month}-26 {kind}" for month in _MONTHS for kind in ("Cond", "Uncond")]
_WEEKS = [date(2026, 10, 3) + timedelta(weeks=number) for number in range(8)]
_MEMOS = [
    "GL exp {day}",
    "WC cert expired, called agent {day}",
    "COI expired",
    "Need {month} uncond waiver",
    "No W-9",
    "License lapsed; also need {month} cond waiver",
    "Cert payroll w/e {week} missing",
    "Backcharge dispute",
]
_SYLLABLES = ["al", "bre", "cor", "dun", "el", "fen", "gar", "hal", "ir", "jun", "kes", "lor", "mar", "nor"]
_TRADES = ["Electric", "Plumbing", "Drywall", "Steel", "Roofing", "Concrete", "Painting", "Glass"]


def write_office(folder: Path, payees: int, ending: str) -> Path:
    """A folder with the report and the tracker's three tabs: as two workbooks, or as four CSV files."""
    folder.mkdir()
    dice = random.Random(payees)
    job_of = {name: f"26-{at // _PAYEES_FOR_EACH_JOB:03}" for at, name in enumerate(payee_names(payees))}
    report = {"Holds": _holds(job_of, dice)}
    tracker = {
        "Insurance": _insurance(list(job_of), dice),
        "Lien waivers": _ticks(job_of, _WAIVERS, dice),
        "Certified payroll": _ticks(job_of, [f"CPR W/E {week:%m/%d/%y}" for week in _WEEKS], dice),
    }
    if ending == "xlsx":
        write_workbook(folder / "report.xlsx", report)
        write_workbook(folder / "tracker.xlsx", tracker)
    else:
        for title, rows in (report | tracker).items():
            write_csv(folder / f"{title}.csv", rows)
    return folder


def payee_names(count: int) -> list[str]:
    spellings = list(itertools.product(_SYLLABLES, _SYLLABLES, _SYLLABLES, _TRADES))
    return [
        f"{(a + b + c).title()} {trade}" for a, b, c, trade in random.Random(count).sample(spellings, count)
    ]


def write_jobs(folder: Path, jobs: int) -> Path:
    """One payee's hold on each job. The report names the jobs, and the tracker numbers them."""
    folder.mkdir()
    names = [f"{name.split()[0]} School {at}" for at, name in enumerate(payee_names(jobs))]
    holds = (
        ["Invented Trades", name, at, 100, AS_OF, "Need Oct uncond waiver"] for at, name in enumerate(names)
    )
    waivers = (["Invented Trades", f"26-{at:04}", *["X"] * len(_WAIVERS)] for at in range(jobs))
    write_csv(
        folder / "report.csv", [["Vendor", "Job", "Invoice", "Amount Held", "Hold Date", "Memo"], *holds]
    )
    write_csv(folder / "tracker.csv", [["Subcontractor", "Job", *_WAIVERS], *waivers])
    return folder


def _holds(job_of: dict[str, str], dice: random.Random) -> Rows:
    yield [
        "Vendor",
        "Job",
        "Invoice",
        "Billing Month",
        "Gross Amt",
        "Retainage",
        "Net Due",
        "Hold Date",
        "Memo",
    ]
    names = list(job_of)
    for invoice in range(1, len(names) * HOLDS_FOR_EACH_PAYEE + 1):
        name, month, week = dice.choice(names), dice.choice(_MONTHS), dice.choice(_WEEKS)
        gross, held_on = dice.randint(10, 9_000) * 10, _some_day(dice, -30, 0)
        memo = dice.choice(_MEMOS).format(day=f"{held_on:%m/%d}", month=month, week=f"{week:%m/%d}")
        amounts = gross, gross // 10, gross - gross // 10
        yield [name.upper(), job_of[name], invoice, f"{month} 2026", *amounts, held_on, memo]


def _insurance(names: list[str], dice: random.Random) -> Rows:
    yield ["Subcontractor", *_EXPIRING, *_TICKED, "Last Checked"]
    for name in names:
        expiries = [_some_day(dice, -20, 365) for _ in _EXPIRING]
        yield [f"{name}, Inc.", *expiries, *_marks(len(_TICKED), dice), _some_day(dice, -60, 0)]


def _ticks(job_of: dict[str, str], headers: list[str], dice: random.Random) -> Rows:
    yield ["Subcontractor", "Job", *headers, "Last Checked"]
    for name, job in job_of.items():
        yield [f"{name}, Inc.", job, *_marks(len(headers), dice), _some_day(dice, -60, 0)]


def _marks(count: int, dice: random.Random) -> list[str]:
    return dice.choices(["X", "N/A", ""], [90, 5, 5], k=count)


def _some_day(dice: random.Random, earliest: int, latest: int) -> date:
    return AS_OF + timedelta(dice.randint(earliest, latest))
