"""What settles a file's order of day and month, where its columns of dates do not."""

from datetime import date

import pytest

from tests.read.tables.sheets import Read, workbook

HEADER = "Vendor,Invoice,Amount Held,Hold Date,Hold Reason\n"


@pytest.mark.parametrize(
    ("weeks", "received", "first"),
    [("W/E 11/7,W/E 11/21", "2026-12-01", "W/E 11/7"), ("W/E 7/11,W/E 14/11", "2026-01-12", "W/E 7 Nov")],
)
def test_the_weeks_in_a_header(weeks, received, first):
    read = Read(f"Contractor,{weeks}\nSable Electric,12/1/26,X\n", "Certified payroll.csv")
    assert read.items("period", "evidence_received")[0] == (first, received)
    assert not read.registers.needs_date_order


@pytest.mark.parametrize(
    ("title", "memo", "is_settled"),
    [
        ("Printed 12/15/26", "GL", True),
        ("Holds", "GL exp 11/15", True),
        ("Holds", "CPR w/e 11/21", True),
        ("Holds", "GL exp 11/26", False),
        ("Holds", "GL for cost code 03-30-00", False),
        ("Printed 15/12/26", "GL exp 11/15", False),
    ],
)
def test_a_title_or_a_memo(title, memo, is_settled):
    read = Read(f"{title}\n{HEADER}Ash,A-1,5.00,12/04/2026,{memo}\n")
    assert ("date_order" not in read.codes) == is_settled
    assert str(read.holds("hold_set_on")[0]).startswith("2026-12-04") == is_settled


def test_another_tab():
    tabs = {"Subs": [["Vendor", "GL Exp", "W-9"], ["Ash", "3/1/27", "X"]], "Notes": [["Revised 11/30/26"]]}
    assert Read(workbook(tabs), "t.xlsx").tracked["Ash"][0] == "general_liability satisfied 2027-03-01"


@pytest.mark.parametrize(
    ("held", "dated"),
    [("2026-11-16", date(2026, 12, 1)), ("11/16/25", date(2026, 12, 1)), ("2026-01-05", None)],
)
def test_the_date_above_a_report(held, dated):
    (table,) = Read(f"Invoices on hold,,,,12-01-2026\n{HEADER}Ash,A-1,5.00,{held},GL\n").facts.source_tables
    assert table.dated == dated
