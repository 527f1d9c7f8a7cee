"""Hold reports as accounting systems print them. Every name here is invented."""

import pytest

from tests.read.tables.sheets import Read, workbook

PAYMENT = ("payee_name", "project", "application_ref", "amount_cents")
THREE = [
    ("Orrell Glazing", "Depot", "101", 100000),
    ("Quince Roofing", "Depot", "7", 250000),
    ("Orrell Glazing", "School", "101", 40000),
]
MEMOS = [["GL expired"], ["Need Oct waiver"], ["No W-9"]]

SHAPES = {
    "job captions in several cells": """
Vendor,Invoice,Hold Date,Amount Held,Reason
Job:,24-101,Depot,,
Orrell Glazing,101,2026-11-02,1000,GL expired
Quince Roofing,7,2026-11-02,2500,Need Oct waiver
,,Job Total:,3500,
Job:,24-102,School,,
Orrell Glazing,101,2026-11-02,400,No W-9
,,Job Total:,400,
,,Grand Total:,3900,
""",
    "bare job captions": """
Vendor,Invoice,Amount Held,Reason
24-101 - Depot,,,
Orrell Glazing,101,1000,GL expired
Quince Roofing,7,2500,Need Oct waiver
24-102 - School,,,
Orrell Glazing,101,400,No W-9
""",
    "job names alone, and unlabelled subtotals": """
Vendor,Invoice,Amount Held,Reason
Depot,,,
Orrell Glazing,101,1000,GL expired
Quince Roofing,7,2500,Need Oct waiver
,,3500,
School,,,
Orrell Glazing,101,400,No W-9
,,400,
,,3900,
""",
    "the header again under each caption": """
Payments on hold,,,
Project 24-101 Depot,,,
Vendor,Invoice,Amount Held,Reason
Orrell Glazing,101,1000,GL expired
Quince Roofing,7,2500,Need Oct waiver
,,,
Project 24-102 School,,,
Vendor,Invoice,Amount Held,Reason
Orrell Glazing,101,400,No W-9
""",
    "the header again under each bare caption": """
Payments on hold,,,
Depot,,,
Vendor,Invoice,Amount Held,Reason
Orrell Glazing,101,1000,GL expired
Quince Roofing,7,2500,Need Oct waiver
,,,
School,,,
Vendor,Invoice,Amount Held,Reason
Orrell Glazing,101,400,No W-9
""",
    "a header of two lines, rules and a page break": """
Tarn Builders,,,,11/30/26,Page 1
Held Invoice Register,,,,,
,Invoice,Hold,Gross,,Hold
Vendor,Number,Date,Amount,Retainage,Reason
------,------,------,------,------,------
Job: 24-101 Depot,,,,,
Orrell Glazing,101,11/13/26,1100.00,100.00,GL expired
Tarn Builders,,,,11/30/26,Page 2
Held Invoice Register,,,,,
,Invoice,Hold,Gross,,Hold
Vendor,Number,Date,Amount,Retainage,Reason
------,------,------,------,------,------
Job: 24-101 Depot (continued),,,,,
Quince Roofing,7,11/13/26,2750.00,(250.00),Need Oct waiver
** Total Job 24-101,2 invoices,,3850.00,350.00,
Job: 24-102 School,,,,,
Orrell Glazing,101,11/13/26,400.00,,No W-9
** Total Job 24-102,1 invoice,,400.00,,
*** End of Report ***,,,,,
""",
    "the job on the first row of its group": """
Job,Vendor,Invoice,Amount Held,Reason
Depot,Orrell Glazing,101,1000,GL expired
,Quince Roofing,7,2500,Need Oct waiver
Depot Total,,,3500,
School,Orrell Glazing,101,400,No W-9
School Total,,,400,
""",
    "payees within jobs": """
Invoice,Inv Date,Open Amount,Hold Reason
Job: 24-101 Depot,,,
Vendor: 1001 Orrell Glazing,,,
101,2026-10-30,1000,GL expired
Vendor Total,,1000,
Vendor: 1002 Quince Roofing,,,
7,2026-10-30,2500,Need Oct waiver
Vendor Total,,2500,
Job Total,,3500,
Job: 24-102 School,,,
Vendor: 1001 Orrell Glazing,,,
101,2026-10-30,400,No W-9
""",
    "payees within jobs, with no labels": """
,,Num,Open Balance,Hold Reason
Depot,,,,
,Orrell Glazing,,,
,,101,1000,GL expired
,Quince Roofing,,,
,,7,2500,Need Oct waiver
Total Depot,,,3500,
School,,,,
,Orrell Glazing,,,
,,101,400,No W-9
""",
    "the reason on a line of its own": """
Vendor,Job,Invoice,Hold Date,Amount Held
Orrell Glazing,Depot,101,2026-11-02,1000
,Hold reason: GL expired,,,
Quince Roofing,Depot,7,2026-11-02,2500
,Reason:,Need Oct waiver,,
Orrell Glazing,School,101,2026-11-02,400
,No W-9,,,
""",
    "a memo that runs on": """
Vendor,Job,Invoice,Amount Held,Comments
Orrell Glazing,Depot,101,1000,GL expired
Quince Roofing,Depot,7,2500,Need Oct
,,,,waiver
Orrell Glazing,School,101,400,No W-9
"Total held: $3,900.00",,,,
""",
    "a database's column names": """
VendorID,VendorName,JobNo,JobDesc,InvNum,InvAmt,RetAmt,PaidAmt,HoldFlag,HoldNote
1001,Orrell Glazing,24-101,Depot,101,1500,150,350,Y,GL expired
1002,Quince Roofing,24-101,Depot,7,2500,0,0,Y,Need Oct waiver
1001,Orrell Glazing,24-102,School,101,400,0,0,Y,No W-9
""",
    "numbers with their names beside them": """
Job,Description,Vendor,Name,Invoice,Description,Due,Balance,Hold Memo
24-101,Depot,ORRGLA,Orrell Glazing,101,October billing,2026-11-30,1000,GL expired
24-101,Depot,QUIROO,Quince Roofing,7,Roof deck,2026-11-30,2500,Need Oct waiver
24-102,School,ORRGLA,Orrell Glazing,101,Storefront,2026-11-30,400,No W-9
""",
    "numbers and names in one cell": """
Project,Supplier,Invoice #,Amount Held,Description
24-101 - Depot,1001 - Orrell Glazing,101,1000,GL expired
24-101 - Depot,Quince Roofing (1002),7,2500,Need Oct waiver
24-102 - School,1001 - Orrell Glazing,101,400,No W-9
""",
    "headings beside their values": """
Vendor,,Job,Invoice,Amount Held,,Reason
,Orrell Glazing,Depot,101,,1000,GL expired
,Quince Roofing,Depot,7,,2500,Need Oct waiver
,Orrell Glazing,School,101,,400,No W-9
""",
    "a recap below the total": """
Vendor,Job,Invoice,Amount Held,Reason
Orrell Glazing,Depot,101,1000,GL expired
Quince Roofing,Depot,7,2500,Need Oct waiver
Orrell Glazing,School,101,400,No W-9
Report Total,,,3900,
,,,,
Summary by hold code,,,,
Insurance,,,1000,
Lien waiver,,,2500,
W-9,,,400,
Printed by AP on 30 November,,,,
""",
    "the report's settings above it": """
AP Hold Report,,,,
Company:,Tarn Builders,,Vendor:,All
Job: 24-101 to 25-999,,,As of:,2026-11-30
Vendor,Job,Invoice,Amount Held,Reason
Orrell Glazing,Depot,101,1000,GL expired
Quince Roofing,Depot,7,2500,Need Oct waiver
Orrell Glazing,School,101,400,No W-9
""",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_gives_the_same_payments_and_no_warning(shape):
    read = Read(SHAPES[shape])
    assert (read.holds(*PAYMENT), read.memos) == (THREE, MEMOS)
    assert (read.holds("payment_state"), read.facts.problems) == (["held"] * 3, ())


BY_VENDOR = {
    "names in a column with no header": """
,Type,Date,Num,Job,Memo,Open Balance
Orrell Glazing,,,,,,
,Bill,2026-10-30,101,Depot,GL expired,1000
,Bill,2026-10-30,101,School,No W-9,400
Total Orrell Glazing,,,,,,1400
Total Roofing,,,,,,
,Bill,2026-10-30,7,Depot,Need Oct waiver,2500
Total Total Roofing,,,,,,2500
TOTAL,,,,,,3900
""",
    "a number and a name in two cells": """
Invoice,Date,Job,Net Due,Memo
1001,Orrell Glazing,,,
101,2026-10-30,Depot,1000,GL expired
101,2026-10-30,School,400,No W-9
1002,Total Roofing,,,
7,2026-10-30,Depot,2500,Need Oct waiver
""",
    "a caption with other details": """
Invoice,Job,Net Due,Memo
Vendor: 1001 Orrell Glazing,,Phone: 555-0100,Terms: Net 30
101,Depot,1000,GL expired
101,School,400,No W-9
Vendor: 1002 Total Roofing,,Phone: 555-0101,Terms: Net 30
7,Depot,2500,Need Oct waiver
""",
    "the name on the first row": """
Vendor,Invoice,Job,Net Due,Memo
Orrell Glazing,101,Depot,1000,GL expired
,101,School,400,No W-9
Orrell Glazing,,,1400,
Total Roofing,7,Depot,2500,Need Oct waiver
Total Roofing Total,,,2500,
""",
    "subtotals above their rows": """
Vendor,Invoice,Job,Net Due,Memo
Orrell Glazing,,,1400,
,101,Depot,1000,GL expired
,101,School,400,No W-9
Quince Roofing,,,2500,
,7,Depot,2500,Need Oct waiver
""",
}


@pytest.mark.parametrize("shape", BY_VENDOR)
def test_a_report_by_vendor(shape):
    read = Read(BY_VENDOR[shape], "bills on hold.csv")
    roofer = "Total Roofing" if "Total Roofing" in BY_VENDOR[shape] else "Quince Roofing"
    assert read.holds(*PAYMENT) == [THREE[0], THREE[2], (roofer, *THREE[1][1:])]
    assert read.facts.problems == ()


def test_numbers_are_kept_apart_from_names():
    for shape in ("payees within jobs", "a database's column names", "numbers and names in one cell"):
        numbers = Read(SHAPES[shape]).holds("payee_number", "project_number")
        assert numbers == [("1001", "24-101"), ("1002", "24-101"), ("1001", "24-102")]


def test_a_manager_lasts_as_long_as_the_group_that_names_one():
    rows = "Vendor,Invoice,Amount Held,Reason\n{}\nA,1,5,COI\n{}\nA,2,5,COI\n"
    assert Read(rows.format("Job: 1  PM: Ida,,,", "Job: 2,,,")).holds("manager") == ["Ida", None]
    assert Read(rows.format("PM: Ida,,,\nJob: 1,,,", "Job: 2,,,")).holds("manager") == ["Ida", "Ida"]
    by_manager = Read("Holds by Project Manager,,,\n" + rows.format("Ida Voss,,,", "Lev Marsh,,,"))
    assert by_manager.holds("manager", "project") == [("Ida Voss", None), ("Lev Marsh", None)]


@pytest.mark.parametrize("captions", [("Hold Code: INS", "Hold Code: LW"), ("INS", "LW")])
def test_a_report_by_hold_code(captions):
    read = Read("Vendor,Invoice,Amount Held\n{},,\nA,1,5\n{},,\nA,2,5\n".format(*captions))
    assert list(read.facts.reasons["code"]) == ["INS", "LW"]
    assert (read.holds("project"), read.codes) == ([None, None], [])


def test_a_tab_for_each_job():
    rows = [["Vendor", "Invoice", "Amount Held", "Reason"], ["Orrell", "1", 5, "COI"]]
    summary = [["Vendor", "Job", "Amount Held"], ["Orrell", "All", 10]]
    read = Read(workbook({"24-101 Depot": rows, "24-102 School": rows, "Summary": summary}), "holds.xlsx")
    assert read.holds("project_number", "project") == [("24-101", "Depot"), ("24-102", "School")]


def test_a_caption_belongs_to_each_hold_under_it():
    rows = Read(SHAPES["bare job captions"]).facts.hold_rows
    assert sorted(map(tuple, rows.to_numpy().tolist())) == [(0, 2), (0, 3), (1, 2), (1, 4), (2, 5), (2, 6)]


def test_the_date_above_a_report_is_the_tables_and_not_each_payments():
    read = Read(SHAPES["the report's settings above it"])
    assert (str(read.facts.source_tables[0].dated), read.holds("drawn_on")) == ("2026-11-30", [None] * 3)


PRINTED = """
Tarn Builders                      Invoices On Hold                         11/30/26   Page 1

                          Invoice    Hold              Net
Vendor                    Number     Date              Due  Memo
------------------------  ---------  --------  -----------  --------------
Job: 24-101  Depot
Orrell Glazing and        101        11/13/26     1,000.00  GL expired and
Curtain Wall                                                WC missing
Quince Roofing            7          11/13/26     2,500.00  Need Oct waiver
                                               -----------
                          Job Total               3,500.00
"""


def test_a_printed_report_joins_its_wrapped_cells():
    read = Read(PRINTED, "holds.txt")
    assert read.holds(*PAYMENT) == [("Orrell Glazing and Curtain Wall", *THREE[0][1:]), THREE[1]]
    assert (read.memos[0], read.codes) == (["GL expired and WC missing"], [])
    assert "agree with the printed total" in read.notes


def test_a_report_printed_by_vendor():
    text = """
Held Invoices by Vendor

Invoice     Inv Date    Job        Open Amount   Hold Reason
1001  Orrell Glazing
101         10/30/26    Depot         1,000.00   GL expired
            Vendor Total              1,000.00
1002  Quince Roofing
7           10/30/26    Depot         2,500.00   Need Oct waiver
            Vendor Total              2,500.00
"""
    read = Read(text, "holds.txt")
    assert (read.holds(*PAYMENT), read.holds("payee_number"), read.codes) == (THREE[:2], ["1001", "1002"], [])


def test_rows_under_a_header_in_another_order_are_a_table_of_their_own():
    read = Read(
        "Vendor,Invoice,Amount Held,Reason\nA,1,5,COI\nInvoice,Vendor,Reason,Amount Held\n2,B,W-9,6\n"
    )
    assert read.holds("payee_name", "amount_cents", "line") == [("A", 500, 2), ("B", 600, 4)]


def test_a_payees_name_need_not_follow_its_number():
    read = Read(
        'Name,Invoice,Amount Held,Vendor,Reason\nOrrell,1,5,10010,COI\nQuince,2,5,"10,020",COI\nT,3,5,1,\n'
    )
    assert read.holds("payee_name", "payee_number")[:2] == [("Orrell", "10010"), ("Quince", "10020")]


def test_a_formula_error_is_no_payee_number():
    assert Read("Vendor #,Vendor,Invoice,Amount Held\n#N/A,Orrell,1,5\n").holds("payee_number") == [None]
