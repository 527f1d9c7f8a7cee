"""Columns that only their cells, their sums or another table explain. All the data is invented."""

import pytest

from tests.read.tables.sheets import HOLDS, Read


@pytest.mark.parametrize(
    ("headers", "first", "second"),
    [
        ("Billed,Kept back,Cut for", "1000,50,950", "2000,100,1900"),
        ("Full,Off,Cut for", "1000,-50,950", "2000,-100,1900"),
        ("Billed,Retainage,Amount", "1000,50,950", "2000,100,1900"),
        ("Billed,Less 5%", "1000,50", "2000,100"),
        ("Labor,Material,Total", "900,50,950", "1800,100,1900"),
        ("Gross,Retainage,Subtotal,Amount Paid", "1100,50,1050,100", "2000,100,1900,0"),
    ],
)
def test_the_amount_held_follows_the_tables_own_sums(headers, first, second):
    read = Read(f"Vendor,Invoice,{headers},Hold Reason\nAsh,1,{first},COI\nBirch,2,{second},W-9")
    assert read.holds("amount_cents") == [95000, 190000]


@pytest.mark.parametrize(("name", "header"), [("a.csv", "Pulled on"), ("do not pay.csv", "Added")])
def test_the_day_a_bill_was_put_aside_is_its_hold_date(name, header):
    read = Read(f"Vendor,Invoice,Amount,{header},Hold Reason\nAsh,1,5.00,12/14/26,COI", name)
    assert read.holds("hold_set_on") == ["2026-12-14"]


def test_the_day_an_unpaid_bill_was_added_holds_nothing():
    read = Read("Vendor,Invoice,Amount,Added,On Hold\nAsh,1,5.00,12/14/26,N", "unpaid.csv")
    assert read.holds("payment_state", "hold_set_on") == [("not_held", None)]


def test_an_age_is_no_job_and_a_class_may_be():
    aging = """
,Date,Num,Vendor,Class,Memo,Open balance
31 - 60 days past due
,10/16/2026,41,Ash Grading,2611,HOLD waiver,10.00
CURRENT
,12/16/2026,42,Birch Electric,2604,HOLD COI,20.00
"""
    assert Read(aging).holds("project") == [None, None]
    jobs = {"jobs.csv": "#,Job name,Super\n2611,Stonewall,Al\n2604,Mill Street,Bo"}
    read = Read(aging, beside=jobs)
    assert read.holds("project") == ["2611", "2604"]
    assert read.jobs("project_number", "project") == [("2611", "Stonewall"), ("2604", "Mill Street")]


@pytest.mark.parametrize("end", ["End Date", "Thru Date"])
def test_one_end_date_is_a_policys_expiry_and_a_payrolls_week(end):
    read = Read(f"""
Comp Code,Vendor,Compl Type,Compl Code,Compliance Description,{end},Compliant
10,Ash,INSURANCE,GL,General Liability,12/31/26,Y
10,Ash,INSURANCE,WC,Workers Compensation,3/31/27,Y
10,Ash,PAYROLL,CPR,Certified Payroll Report,11/14/26,N
""")
    assert read.tracked["Ash"] == [
        "general_liability satisfied 2026-12-31",
        "workers_comp satisfied 2027-03-31",
        "certified_payroll 2026-11-14 open",
    ]


def test_a_lists_voucher_numbers_become_the_reports_invoices():
    report = "Vendor,Our Key,Invoice,Amount,Hold Reason\nAsh,004708,A-17,5.00,waiver"
    listed = """
Vendor,Document Type,Bill,Secondary Vendor Name,Status
Ash,Conditional waiver,004708,,Received
Ash,Conditional waiver,004100,Keel Lumber,Received
"""
    read = Read(listed, beside={"holds.csv": report})
    assert read.items("application_ref", "supplier") == [("A-17", None), ("004100", "Keel Lumber")]


def test_a_payroll_logs_only_marks_are_its_receipts():
    read = Read("W/E,Sub,PR #,At the office\n11/14/26,Ash,1,11/17/26\n11/21/26,Ash,2,", beside=HOLDS)
    assert read.tracked["Ash"] == [
        "certified_payroll 2026-11-14 satisfied",
        "certified_payroll 2026-11-21 not_received",
    ]


def test_a_note_may_say_that_a_mark_means_no_bill():
    read = Read("Sub,Oct waiver,Nov waiver\nAsh,-,x\n\n- means they didn't bill that month")
    assert read.items("flag_status") == ["waived", "satisfied"]


def test_a_policy_that_is_not_ticked_as_required_is_not_missing():
    read = Read("Vendor,GL Exp,Umb Req,Umb Exp\nAsh,3/31/27,X,\nBirch,3/31/27,,")
    assert read.tracked["Ash"][1:] == ["umbrella not_received"]
    assert read.tracked["Birch"][1:] == []


def test_a_caption_that_repeats_the_job_is_no_payee():
    read = Read("Sub,Job No,W-9,GL Exp\n611 - Fire Station\nAsh,611,x,3/31/27")
    assert [*read.tracked] == ["Ash"]


@pytest.mark.parametrize(("header", "found"), [("Send requests to", "a@ash.example"), ("Broker", None)])
def test_addresses_are_the_payees_unless_the_header_says_whose(header, found):
    read = Read(f"Sub,GL Exp,{header}\nAsh,3/31/27,a@ash.example")
    assert read.items("contact") == [found]
