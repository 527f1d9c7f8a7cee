"""Compliance lists, lists of jobs, and tables that are neither."""

import pytest

from tests.read.tables.sheets import HOLDS, Read, tab, workbook

CODES = """
Vendor,Comp Code,Description,Comp Type,Supplier,Verify,Exp Date,Complied,AP Ref
Ash,GL,Travelers,Insurance,,Y,6/30/27,,
Ash,CYB,Cyber Liability,Insurance,,Y,6/30/27,,
Ash,CLW,Cond Lien Waiver Nov,Waiver,,Y,,Y,1042
Ash,LW2,October 2026,Waiver,,Y,,,
Ash,SLW,Lien Waiver,Waiver,Keel Lumber,Y,,N,
Ash,SUP,Supplier waiver - Ames Supply,Waiver,,Y,,N,
Ash,CP,Cert Payroll w/e 11/14,Payroll,,Y,,N,
Ash,ZQ,Zebra Quota,Other,,N,,,
"""


@pytest.mark.parametrize("beside", [HOLDS, {}])
def test_a_row_for_each_code(beside):
    read = Read(CODES, beside=beside)
    assert read.items("requirement", "period", "supplier", "application_ref", "flag_status") == [
        ("GL", None, None, None, "satisfied"),
        ("Cyber Liability", None, None, None, "satisfied"),
        ("Cond Lien Waiver", "Nov", None, "1042", "satisfied"),
        ("Waiver", "October 2026", None, None, "not_received"),
        ("lower_tier", None, "Keel Lumber", None, "open"),
        ("lower_tier", None, "Ames Supply", None, "open"),
        ("Cert Payroll", "w/e 11/14", None, None, "open"),
        ("Zebra Quota", None, None, None, "waived"),
    ]
    assert (read.codes, set(read.items("no_check_date")), len(read.facts.holds)) == (
        [],
        {True},
        2 * len(beside),
    )


def test_a_name_is_narrower_than_its_type_and_a_limit_is_no_draw():
    read = Read(
        "Vendor,Compliance type,Record name,Status,Amount\nAsh,Insurance,Workers comp,Current,1000000\n"
    )
    assert read.items("requirement", "draw_cents") == [("Workers comp", None)]


@pytest.mark.parametrize(
    ("header", "yes", "no"),
    [
        ("Public?", "PW", ""),
        ("PW", "Y", "N"),
        ("Type", "Public", "Non-public"),
        ("Certified Payroll?", "Yes", "No"),
    ],
)
def test_a_list_of_jobs(header, yes, no):
    read = Read(f"Job,Name,PM,{header}\n2604,Mill Street School,Bo,{yes}\n2611,Stonewall,Al,{no}\n")
    assert (read.kinds, read.codes) == (["jobs"], [])
    assert read.jobs("project_number", "project", "manager", "verification_regime") == [
        ("2604", "Mill Street School", "Bo", "public_works"),
        ("2611", "Stonewall", "Al", None),
    ]


HARMLESS = [
    "Vendor #,Vendor,Phone,Email,Contact\n100,Ash Grading,555-0101,a@ash.example,Al",
    "Vendor,Vendor #,GL Carrier,GL Policy #,Agent\nAsh Grading,100,Hartford,GL-1234,Bo",
    "Vendor,Invoice,Check #,Check Date,Amount\nAsh Grading,1001,4411,11/20/26,800.00",
    "Job,Draw,Period To,Billed,Date Paid\n2611,9,11/30/26,100000.00,",
]


@pytest.mark.parametrize("rows", [*HARMLESS, "Trade,GL,Auto\nRoofing,$2M,$1M", "Code,Meaning\nINS,Insurance"])
def test_a_harmless_tab_blocks_nothing_and_makes_no_payment(rows):
    read = Read(
        workbook({"Subs": tab("Vendor,GL,W-9\nAsh Grading,6/30/27,X"), "More": tab(rows)}),
        "t.xlsx",
        beside=HOLDS,
    )
    assert (read.doubts, len(read.facts.holds), len(read.facts.items)) == ([], 2, 2)


@pytest.mark.parametrize("rows", HARMLESS)
def test_nor_does_a_harmless_file(rows):
    read = Read(rows + "\n", beside=HOLDS)
    assert (read.doubts, len(read.facts.holds)) == ([], 2)


def test_a_table_of_marks_that_is_not_understood_blocks():
    assert Read("Acct,Paper,In?\nA100,GL,Y\nB100,WC,N\n", beside=HOLDS).doubts == ["table_unread"]


def test_an_aging_summary_is_refused_with_advice():
    read = Read("Vendor,Current,1 - 30,31 - 60,Total\nAsh,5.00,,,5.00\n")
    assert "Export the detail report" in read.problem("table_unread").message
