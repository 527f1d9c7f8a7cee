"""Days held, and whose list a payment is on."""

from pathlib import Path

import openpyxl
import pytest

from tests.rows import dated


@pytest.mark.slow
def test_each_band_ends_on_its_last_day(report, command, clock):
    clock(1)
    days = ("11-01", "10-31", "10-02", "10-01", "09-02", "09-01")  # 30, 31, 60, 61, 90 and 91 days ago
    report(*(f"{at},Orrell Glazing,Quay,Ana,{2**at}.00,2026-{day},GL" for at, day in enumerate(days)))
    assert command("handout", "--output", "lists").out.splitlines()[:4] == [
        "Up to 30 days: 1 payment, 1.00",
        "31 to 60 days: 2 payments, 6.00",
        "61 to 90 days: 2 payments, 24.00",
        "Over 90 days: 1 payment, 32.00",
    ]


@pytest.mark.slow
def test_a_list_takes_its_manager_from_the_jobs_and_its_days_from_the_first_listing(report, command, clock):
    header, row = "Invoice,Vendor,Job,Amount Held,Hold Memo", "101,Orrell Glazing,24-101,1000.00,GL"
    for day in (1, 15):
        clock(day)
        report(row, header=header, flags=dated(day))
    Path("jobs.csv").write_text("Job,Job Name,PM\n24-101,Quay,Ana\n24-102,Depot,Ben\n")
    command("import", "jobs.csv", "--source", "jobs")
    command("handout", "--output", "lists")
    (file,) = Path("lists").iterdir()
    _, first, *rest = openpyxl.load_workbook(file).active.values
    assert (file.name, first[0], first[5]) == ("2026-12-15 Ana.xlsx", "Quay", 14)
    assert ("Up to 30 days", None, None, 1000) in [row[:4] for row in rest]
    assert "1 Dec 2026 or earlier" in command("statement", "Orrell Glazing").out
