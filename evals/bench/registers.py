"""Invented registers of any size, for timing the register reader. One seed gives the same bytes."""

import csv
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import xlsxwriter

from kit.policy import Policy

Rows = Iterable[Sequence[object]]

_PER_PAYEE, _PER_SUBCONTRACT = 20, 4  # payments
_STATUSES = ("Not received", "Deficient", "Expired", "Expired", "Compliant", "Under review")


class _Item(NamedTuple):
    ref: str
    requirement: str
    status: str
    last_verified: str
    evidence_received: str
    cited: bool


class _Payment(NamedTuple):
    ref: str
    payee: str
    project: str
    subcontract: str
    regime: str
    held_on: str
    amount: str
    items: Sequence[_Item]


_PAYMENT_HEADERS = ("Pay App", "Vendor", "Project", "Subcontract", "Regime", "Hold Date", "Amount Held")
_ITEM_HEADERS = ("Item Ref", "Requirement", "Status", "Last Verified")


def write_register(path: Path, payments: int, seed: int = 0) -> Path:
    """One table, with a row for each payment and item: CSV, or a workbook if the path ends in .xlsx."""
    rows = (
        (*payment[:-1], "Held", *item[:-1], "Yes" if item.cited else "No")
        for payment in _payments(payments, seed)
        for item in payment.items
    )
    headers = (*_PAYMENT_HEADERS, "Payment State", *_ITEM_HEADERS, "Evidence Received", "Holding Payment")
    return _write(path, headers, rows)


def _payments(count: int, seed: int) -> Iterator[_Payment]:
    """A subcontract's payments share its one to four items, as they do in a contractor's records."""
    rng, policy = random.Random(seed), Policy.load()
    requirements = [policy.class_label(key) for key in policy.classes]
    regimes = [policy.regime_label(key) for key in policy.regimes]
    days = [f"{date(2027, 3, 31) - timedelta(back):%m/%d/%Y}" for back in range(400)]
    for first in range(0, count, _PER_SUBCONTRACT):
        project = rng.randrange(200)
        items = [
            _Item(
                f"CI-{first + number:07d}",
                requirement,
                rng.choice(_STATUSES),
                days[int(rng.triangular(0, 200, 20))] if rng.random() < 0.92 else "",
                rng.choice(days) if rng.random() < 0.6 else "",
                number == 0 or rng.random() < 0.7,
            )
            for number, requirement in enumerate(rng.sample(requirements, rng.randint(1, 4)))
        ]
        for number in range(first, min(count, first + _PER_SUBCONTRACT)):
            yield _Payment(
                f"PA-{number:07d}",
                f"Invented Trades {number // _PER_PAYEE:05d}",
                f"Invented Project {project:03d}",
                f"SC-{first // _PER_SUBCONTRACT:06d}",
                regimes[project % len(regimes)],
                rng.choice(days[:60]),
                f"${rng.randrange(500, 250_000):,}.{rng.randrange(100):02d}",
                items,
            )


def write_csv(path: Path, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def write_workbook(path: Path, tabs: Mapping[str, Rows]) -> None:
    with xlsxwriter.Workbook(path, {"default_date_format": "m/d/yy"}) as book:
        for title, rows in tabs.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)


def _write(path: Path, headers: Sequence[str], rows: Rows) -> Path:
    if path.suffix == ".xlsx":
        write_workbook(path, {"Register": chain([headers], rows)})
    else:
        write_csv(path, chain([headers], rows))
    return path
