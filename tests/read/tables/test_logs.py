"""Waiver logs with a row for each draw, and payroll logs with a row for each week."""

import pytest

from tests.read.tables.sheets import HOLDS, Read, tab, workbook

LOG = """
Sub,Draw #,Thru,Gross,Retainage,Cond Rcvd,Date Paid,Ck #,Uncond Rcvd,Final Waiver
Ash Grading,1,10/31/26,1000.00,100.00,11/3/26,11/20/26,,11/28/26,
Ash Grading,2,11/30/26,2000.00,200.00,12/3/26,,,,
Cedar Tile,Retention,11/30/26,300.00,,x,,,,
Total,,,3300.00,300.00,,,,,
"""


def test_each_waiver_of_each_draw():
    read = Read(LOG)
    assert (read.kinds, read.codes, len(read.facts.holds)) == (["waiver_log"], [], 0)
    assert read.items("requirement", "period", "draw_cents", "unpaid", "blank", "application_ref") == [
        ("Cond", "2026-10-31", 90000, False, False, None),
        ("Uncond", "2026-10-31", 90000, False, False, None),
        ("Cond", "2026-11-30", 180000, True, False, None),
        ("Uncond", "2026-11-30", 180000, True, True, None),
        ("conditional_final", "2026-11-30", 30000, True, False, None),
        ("unconditional_final", "2026-11-30", 30000, True, True, None),
    ]


def test_a_final_row_may_use_its_final_columns_alone():
    read = Read("Waiver log\nSub,Req,Month,CW,UW,CF,UF\nAsh,4,Oct,x,x,,\nAsh,5 - Final,Nov,,,x,\n")
    assert sorted(read.tracked["Ash"]) == [
        "conditional Oct satisfied",
        "conditional_final Nov satisfied",
        "unconditional Oct satisfied",
        "unconditional_final Nov not_received",
    ]


def test_an_invoice_number_is_kept_and_a_status_of_hold_makes_no_payment():
    header = "Sub,Pay App,Invoice #,Period To,Amount,Conditional,Unconditional,Status\n"
    read = Read(header + "Ash Grading,4,1042,11/30/26,900.00,12/2/26,,Hold\n", beside=HOLDS)
    assert (read.items("application_ref", "unpaid"), len(read.facts.holds)) == ([("1042", False)] * 2, 2)


@pytest.mark.parametrize(
    ("name", "title", "job"),
    [
        ("Stonewall", "", ("Stonewall Crossing", None)),
        ("Log", "Lien waivers for 2611\n", ("2611", None)),
        ("Fire Hall", "", ("Fire Hall", None)),
    ],
)
def test_the_job_comes_from_the_tab_or_the_title(name, title, job):
    tabs = {name: tab(title + LOG.lstrip()), "Mill Street School": tab(LOG)}
    read = Read(workbook(tabs), "log.xlsx", beside=HOLDS)
    assert list(dict.fromkeys(read.items("project", "project_number"))) == [job, ("Mill Street School", None)]


def test_payees_in_captions_and_a_check_date_that_is_no_compliance_check():
    read = Read("""
Subcontractor: Ash Grading
Job,Pay App,Month,Amount,Conditional,,Unconditional,,Check Date,Check #
,,,,Sent,Received,Sent,Received,,
2611,3,Oct-26,800.00,11/1/26,11/3/26,11/20/26,,11/20/26,
""")
    assert read.items("payee_name", "flag_status", "unpaid", "last_verified") == [
        ("Ash Grading", "satisfied", False, None),
        ("Ash Grading", "not_received", False, None),
    ]


def test_months_that_a_spreadsheet_stored_as_dates():
    read = Read("Sub,Month,Cond,Uncond\nAsh,2026-10-01,x,x\nAsh,2026-11-01,x,\n")
    assert read.items("period") == ["2026-10", "2026-10", "2026-11", "2026-11"]


def test_through_dates_that_a_spreadsheet_left_as_numbers():
    assert Read("Sub,Thru,Cond,Uncond\nAsh,46326,x,x\n").items("period") == ["2026-10-31"] * 2


def test_a_row_for_each_waiver():
    read = Read(
        "Sub,Type,Through,Amount,Received\nAsh,Cond,11/30/26,900.00,12/2/26\nAsh,Uncond,10/31/26,800.00,\n"
    )
    assert read.items("requirement", "period", "draw_cents", "blank") == [
        ("Cond", "2026-11-30", 90000, False),
        ("Uncond", "2026-10-31", 80000, True),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        "Sub,W/E,Rcvd\nAsh,11/14/26,x\nAsh,11/21/26,NP\nAsh,11/28/26,\n",
        "Sub,Payroll #,Week Ending,Date Rec'd,No Work?\n"
        "Ash,1,11/14/26,11/18/26,\nAsh,2,11/21/26,,Y\nAsh,3,11/28/26,,\n",
        "Sub,Wk End,CPR Status,Due\n"
        "Ash,11/14/26,OK,11/21/26\nAsh,11/21/26,no work,11/28/26\nAsh,11/28/26,,12/5/26\n",
        "Certified payroll\nSub,11/14/26,11/21/26,11/28/26\nAsh,x,NP,\n",
        "Certified payroll\nWeek Ending,Ash,Birch\n11/14/26,x,x\n11/21/26,NP,x\n11/28/26,,x\n",
    ],
)
def test_a_payroll_log_reads_alike_in_every_shape(rows):
    read = Read(rows)
    weeks = ["2026-11-14 satisfied", "2026-11-21 satisfied", "2026-11-28 not_received"]
    assert (read.tracked["Ash"], read.codes) == ([f"certified_payroll {week}" for week in weeks], [])
