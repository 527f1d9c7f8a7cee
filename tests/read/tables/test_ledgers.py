"""Ways in which ledgers, portals and notebooks differ from a plain table. All the data is invented."""

import pytest

from kit.app.files.asked import NOTHING, ShownQuestion
from tests.read.tables.sheets import HOLDS, Read


def test_a_ledger_that_prints_debts_as_credits_and_totals_each_account():
    read = Read("""
Vendor,Name 1,Reference,Payment Block,Amount,WBS element,Text
300114,Ash,A-1,I,-5.00,C-2604.05,COI
Account 300114,,,,-5.00,,
300127,Birch,B-1,I,-6.00,C-2611.26,W-9
300127,Birch,B-2,I,-7.00,C-2611.26,W-9
Account 300127,,,,-13.00,,
""")
    assert read.holds("amount_cents", "project") == [(500, "C-2604"), (600, "C-2611"), (700, "C-2611")]


def test_a_credit_among_bills_keeps_its_sign():
    read = Read("Vendor,Invoice,Amount,Hold Reason\nAsh,1,-5.00,COI\nAsh,2,6.00,COI")
    assert read.holds("amount_cents") == [-500, 600]


@pytest.mark.parametrize("headers", ["Signing Company,Hired By", "Claimant,Customer", "Company,Customer"])
def test_whoever_the_office_hired_is_a_payee_and_whoever_they_hired_a_supplier(headers):
    log = f"""
{headers},Document Type,Through Date,Status
Ash Grading LLC,Oak Builders Inc,Conditional Progress,10/31/26,Signed
Birch Electric Inc,Oak Builders Inc,Conditional Progress,10/31/26,Signed
Keel Lumber Co,Ash Grading LLC,Unconditional Progress,10/31/26,Requested
"""
    assert Read(log, beside=HOLDS).items("payee_name", "supplier") == [
        ("Ash Grading LLC", None),
        ("Birch Electric Inc", None),
        ("Ash Grading LLC", "Keel Lumber Co"),
    ]


@pytest.mark.parametrize("headers", ["NTO from,NTO rel. thru", "Gets it at,Supplier signed thru"])
def test_a_through_date_beside_a_payees_suppliers_is_theirs(headers):
    read = Read(f"Sub,GL Exp,Oct w/ bill,Oct after pd,{headers}\nAsh,3/31/27,x,,Keel Lumber,10/31/26")
    assert read.tracked["Ash"][1:] == [
        "conditional Oct satisfied",
        "unconditional Oct not_received",
        "lower_tier 2026-10-31 satisfied",
    ]


def test_a_jobs_stage_is_no_payee():
    read = Read("Project Number,Name,Stage\n25-118,Egret Landing,Course of Construction")
    assert read.kinds == ["jobs"]


def test_a_legends_no_work_report_is_a_report_received():
    read = Read("Certified payroll\nNW = no-work report rec'd\nSub,W/E 11/7,W/E 11/14\nAsh,NW,")
    assert read.items("flag_status") == ["satisfied", "not_received"]


@pytest.mark.parametrize(("answer", "cents"), [("retainage", 8700), (NOTHING, 10000)])
def test_a_column_that_may_be_a_deduction_is_asked_about(answer, cents):
    report = "Vendor,Invoice,Gross,Less kept,Hold Reason\nAsh,1,100.00,13.00,COI"
    read = Read(report)
    (question,) = read.facts.questions
    assert (question.word, question.proposed) == ("Less kept", "retainage")
    mapping = ShownQuestion(question, None, (), None).answered(answer, read.options.mapping)
    answered = Read(report, mapping={"columns": mapping.columns})
    assert (answered.holds("amount_cents"), answered.facts.questions) == ([cents], ())


def test_one_unreadable_gross_amount_does_not_hide_the_net():
    rows = "Ash,1,#REF!,5,95,COI\nBirch,2,200,10,190,COI\nCole,3,300,15,285,COI"
    read = Read(f"Vendor,Invoice,Billed,Kept back,Cut for,Hold Reason\n{rows}")
    assert read.holds("amount_cents") == [9500, 19000, 28500]
