"""The invented contractor's first week, from its two workbooks as they are."""

import csv
import io
from decimal import Decimal

import pytest

from tests.holds import FIXTURES

SAMPLE = FIXTURES / "contractor"
REPORT, TRACKER = SAMPLE / "week1/AP Invoices On Hold.xlsx", SAMPLE / "week1/Sub Compliance Tracker.xlsx"
OPTIONS = ("--regime", "standard", "--as-of", "2026-12-01")
INSURANCE = ("general_liability", "auto", "workers_comp", "umbrella", "additional_insured")
LAPSED, FROM_MEMO = ["lapsed"], ["checked_at_hold"]
EXPECTED = [
    ("4471", "43380.00", "well_founded", [("general_liability", None, "current", LAPSED)]),
    ("App 5", "28575.45", "well_founded", [("workers_comp", None, "current", LAPSED)]),
    ("DS-882", "101160.00", "well_founded", [("unconditional", "2026-10", "current", FROM_MEMO)]),
    (
        "20931",
        "60570.00",
        "held_for_no_reason",
        [(part, None, "not_a_hold_reason", []) for part in INSURANCE],
    ),
    ("1007", "8865.00", "well_founded", [("w9_tax_form", None, "current", [])]),
    ("DS-883", "48600.00", "well_founded", [("unconditional", "2026-10", "current", FROM_MEMO)]),
    (
        "JR-311",
        "20610.00",
        "well_founded",
        [("certified_payroll", week, "current", FROM_MEMO) for week in ("2026-11-07", "2026-11-14")],
    ),
    (
        "5520",
        "36112.50",
        "well_founded",
        [("subcontractor_licence", None, "current", []), ("conditional", "2026-10", "current", FROM_MEMO)],
    ),
    ("App 5", "11340.00", "well_founded", [("workers_comp", None, "current", LAPSED)]),
    ("G-77", "6660.00", "well_founded", [("additional_insured", None, "current", [])]),
    ("88012", "17055.00", "well_founded", [("general_liability", None, "current", LAPSED)]),
    ("ER-19", "23400.00", "held_for_another_reason", []),
]


def summary(payment):
    items = {item["item_ref"]: item for item in payment["items"]}
    cited = [(items[row["item_ref"]], row) for row in payment["rows"]]
    rows = [(i["part"] or i["item_class"], i["period"], row["currency"], row["notes"]) for i, row in cited]
    return payment["application_ref"], payment["amount_held"], payment["group"], rows


@pytest.mark.parametrize("report", [REPORT, SAMPLE / "flat-export/week1.csv"])
def test_the_worklist_needs_no_mapping(command, report):
    ran = command("review", report, TRACKER, *OPTIONS, "--format", "json")
    payments = ran.json["payments"]
    assert (ran.code, list(map(summary, payments))) == (0, EXPECTED)
    assert sum(Decimal(payment["amount_held"]) for payment in payments) == Decimal("406327.95")
    assert [payment["application_ref"] for payment in payments if payment["nothing_open"]] == ["20931"]
    first = [payments[0][name] for name in ("payee_number", "project_number", "manager", "reason_text")]
    assert first == ["10010", "24-101", "Tom Ruiz", "GL exp 11/15"]


def test_insurance_that_lapses_later_becomes_an_uncited_open_item(command):
    ran = command(
        "review", REPORT, TRACKER, "--regime", "standard", "--as-of", "2026-12-15", "--format", "json"
    )
    assert ran.json["payments"][-1]["findings"] == ["uncited_open_item"]


def test_the_report_alone_gives_a_worklist(command):
    ran = command("review", REPORT, *OPTIONS, "--format", "json")
    assert (ran.code, len(ran.json["payments"])) == (0, 12)
    assert not any(payment["nothing_open"] for payment in ran.json["payments"])


@pytest.mark.parametrize(
    ("flags", "references"),
    [
        (["--project", "24-102"], ["1007", "DS-883", "JR-311", "5520"]),
        (["--project", "foundry lofts", "--payee", "Brightwater Plumbing, LLC"], ["App 5"]),
        (["--manager", "Priya Nand", "--payee", "10040", "--payee", "10030"], ["1007", "DS-883"]),
    ],
)
def test_a_review_of_one_project_manager_or_payee(command, flags, references):
    ran = command("review", REPORT, TRACKER, *OPTIONS, *flags, "--format", "csv")
    assert (
        list(dict.fromkeys(row["application_ref"] for row in csv.DictReader(io.StringIO(ran.out))))
        == references
    )


def test_a_filter_that_fits_nobody_names_those_that_do(command):
    ran = command("review", REPORT, TRACKER, *OPTIONS, "--manager", "Nobody")
    assert (ran.code, "Priya Nand" in ran.err) == (2, True)
