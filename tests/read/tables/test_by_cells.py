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


def test_status_codes_are_read_by_the_key_below_the_report():
    read = Read("""
Vendor,Invoice,Open Amount,P S,Remark
Ash,1,5.00,A,DIESEL
Birch,2,6.00,1,NOV PROGRESS

A,Approved for Payment
1,Held - Insurance
""")
    assert read.holds("payment_state") == ["not_held", "held"]
    assert read.facts.reasons["code"].tolist() == ["Insurance"]


def test_notes_below_an_invoice_are_its_reasons_and_its_description_is_not():
    read = Read("""
Invoice,Vendor,Description,Status,Net Due
1,Ash,Nov ductwork,2-Review,5.00
Notes:,need W9
2,Birch,Backcharge work,1-Open,6.00
3,Cole,Nov slabs,3-Dispute,7.00
""")
    assert read.holds("payment_state") == ["held", "not_held", "held"]
    assert (read.memos[0], read.holds("description")[0]) == (["need W9"], "Nov ductwork")


def test_a_column_that_names_the_payee_or_another_firm_names_who_signed():
    read = Read("""
Sub,Period To,Paper Of,Tier,Compliance Item,Status
Ash Grading,10/31/26,Ash Grading,Subcontractor,Conditional Progress,Received
Ash Grading,10/31/26,Keel Lumber,Sub-tier,Unconditional Progress,Received
""")
    assert read.items("requirement", "supplier") == [
        ("Conditional Progress", None),
        ("lower_tier", "Keel Lumber"),
    ]


def test_a_lienors_customer_is_known_by_the_other_tables():
    read = Read(
        "Lienor,Sold Via,Released Thru,Release Rec'd\nKeel Lumber,Ash Grading,10/31/26,12/9/26", beside=HOLDS
    )
    assert read.items("payee_name", "supplier", "period") == [("Ash Grading", "Keel Lumber", "2026-10-31")]


def test_a_paid_column_under_each_month_is_no_requirement():
    read = Read("""
,October,,November,
Sub,Uncond,Pd,Uncond,Pd
Ash,,11/20/26,,
""")
    assert read.items("period", "unpaid") == [("October", False), ("November", True)]


def test_a_column_of_partial_and_final_says_which_draw_is_final():
    read = Read("""
Sub,Thru Date,Partial / Final,Release In
Ash,10/31/26,Partial,11/5/26
Ash,11/30/26,Final,
""")
    assert read.tracked["Ash"] == [
        "lien_waiver_prior_cycle 2026-10-31 satisfied",
        "final 2026-11-30 not_received",
    ]


def test_a_caption_that_is_another_tables_job_is_one():
    read = Read("Sub,W-9,GL Exp\nSTONEWALL CROSSING\nAsh,x,3/31/27", beside=HOLDS)
    assert set(read.items("payee_name", "project")) == {("Ash", "STONEWALL CROSSING")}


def test_a_job_is_read_without_its_customer():
    read = Read("Vendor,Num,Customer:Job,Amount,Hold Reason\nAsh,1,Dr. Amaro:Amaro Dental,5.00,COI")
    assert read.holds("project") == ["Amaro Dental"]


@pytest.mark.parametrize(("header", "flag"), [("Bond", "waived"), ("Nov waiver", None)])
def test_n_r_is_not_required_only_where_it_can_hardly_be_not_received(header, flag):
    assert Read(f"Sub,{header},W-9\nAsh,n/r,").items("flag_status")[0] == flag


def test_hold_codes_with_no_key_stay_as_they_are():
    read = Read("Vendor,Invoice,Amount,Hold Code\nAsh,1,5.00,LW")
    assert read.facts.reasons["code"].tolist() == ["LW"]


@pytest.mark.parametrize(
    ("jobs", "numbers"),
    [
        (("Ames : 2604 Ames Lofts", "Cole : 2611 Cole Gym"), ["2604", "2611"]),
        (("412 Elm St", "900 Oak Ln"), [None, None]),
    ],
)
def test_a_number_before_every_name_is_set_apart(jobs, numbers):
    rows = "V1021 Ash,1,{},5.00,COI\nV1048 Birch,2,{},6.00,COI".format(*jobs)
    read = Read(f"Vendor,Num,Job,Amount,Hold Reason\n{rows}")
    assert read.holds("payee_number", "payee_name") == [("V1021", "Ash"), ("V1048", "Birch")]
    assert read.holds("project_number") == numbers


def test_bills_with_a_waiver_column_are_payments_where_memos_hold_them():
    read = Read("""
Bill #,Pay To,Bill Amount,Invoice Date,Lien Waiver,Internal Notes
1,Ash,5.00,11/20/26,Signed,HOLD - comp expired
2,Birch,6.00,11/20/26,Sent,hold for waiver
3,Cole,7.00,11/20/26,,
""")
    assert read.holds("payment_state") == ["held", "held", "not_held"]
    assert read.items("flag_status") == ["satisfied", "open", "not_received"]


def test_a_supplier_under_a_vendors_caption_is_a_lower_tier_and_a_memo_may_be_the_period():
    read = Read("""
Comp Code,Description,Verify,Complied,Supplier,Memo
Vendor: 11024 Ash Grading
W9,W-9,Y,Y,,12/3/26
LWU,Uncond Lien Waiver,Y,Y,,Oct
LW2,Uncond Lien Waiver,Y,Y,Keel Lumber,thru 10/31/26
""")
    assert read.items("payee_name", "supplier", "period") == [
        ("Ash Grading", None, None),
        ("Ash Grading", None, "Oct"),
        ("Ash Grading", "Keel Lumber", "thru 10/31/26"),
    ]


def test_a_sheet_of_one_paper_names_it_and_tells_a_payees_rows_apart():
    letters = """
Sub,Local,Letter Dated,Good Thru
Ash Grading,Masons 8,12/1/26,1/15/27
Ash Grading,Laborers 4,11/1/26,12/15/26
"""
    read = Read(letters, "Union Letters.csv", beside=HOLDS)
    assert read.items("requirement", "policy_number") == [
        ("Union Letter", "Masons 8"),
        ("Union Letter", "Laborers 4"),
    ]


def test_a_payment_date_on_every_held_bill_is_only_planned():
    read = Read("Vendor,Invoice,Amount,Payment Date\nAsh,1,5.00,12/25/26", "on hold.csv")
    assert read.holds("payment_state") == ["held"]


def test_a_bare_word_names_a_requirement_over_a_trackers_marks():
    read = Read("Sub,GL,Comp good thru,Contract back\nAsh,3/31/27,4/30/27,x")
    assert read.items("requirement") == ["GL", "Workers comp", "Signed subcontract"]


@pytest.mark.parametrize(
    ("header", "meant"),
    [("GL runs out", "general_liability"), ("Cert exp", "certificate_of_insurance"), ("Truck ins", "auto")],
)
def test_an_expiry_in_everyday_words(header, meant):
    assert Read(f"Sub,W-9,{header}\nAsh,x,3/31/27").tracked["Ash"][1] == f"{meant} satisfied 2027-03-31"


def test_a_contact_may_be_the_payee_and_a_reference_the_memo():
    read = Read("Contact,Invoice Number,Reference,Total\nAsh Grading LLC,1,HOLD need COI,5.00")
    assert (read.holds("payee_name"), read.memos) == (["Ash Grading LLC"], [["HOLD need COI"]])


def test_a_draw_that_is_named_by_its_month_describes_the_invoice():
    read = Read("Sub,Inv #,Draw,Net Ck Amt,Waiting On\nAsh,887,Oct,5.10,COI\nBirch,662,Final,-0.29,W-9")
    assert read.holds("description", "amount_cents") == [("Oct", 510), ("Final", -29)]


def test_a_monthly_papers_final_column_is_part_of_the_closeout():
    read = Read(",OCTOBER,,FINAL,\nSub,Waiver,Sworn Stmt,Waiver,Sworn Stmt\nAsh,x,x,,")
    assert read.items("requirement")[1::2] == ["Sworn Stmt", "closeout"]


@pytest.mark.parametrize(
    ("header", "october", "is_paid_date"),
    [
        ("Funded to Sub", "11/13/26", True),
        ("Money out", "11/13/26", True),
        ("Funded to Sub", "", False),  # the unconditional waiver came without it
        ("Owner funded", "11/13/26", False),
        ("Safety Plan", "11/13/26", False),
        ("Requested", "11/13/26", False),
    ],
)
def test_the_date_between_a_draws_two_waivers_is_the_day_it_was_paid(header, october, is_paid_date):
    log = f"""
Month,Vendor,Conditional,{header},Unconditional
Sep 2026,Ash Grading,09/28/26,10/13/26,10/20/26
Oct 2026,Ash Grading,10/28/26,{october},11/20/26
Nov 2026,Ash Grading,11/28/26,,
"""
    assert ("paid_on" in Read(log, beside=HOLDS).registers.layouts[0].columns) == is_paid_date


@pytest.mark.parametrize(
    ("name", "rows", "is_of_jobs"),
    [
        ("a.csv", "2611,Stonewall Crossing,Ayer,no\n2604,Mill Street School,Lee,yes", True),
        ("a.csv", "2611,The Crossing,Ayer,no\n2604,MSS,Lee,yes", True),
        ("Job list.csv", "11,The Crossing,Ayer,no\n12,MSS,Lee,yes", True),
        ("Jobs.csv", "2611,Ash Grading LLC,Ayer,no\n2604,Birch Electric Inc,Lee,yes", False),
    ],
)
def test_a_table_with_a_row_for_each_job_is_a_list_of_jobs(name, rows, is_of_jobs):
    read = Read(f"No.,Name,Town,Public bid?\n{rows}", name, beside=HOLDS)
    assert (read.kinds[0] == "jobs") == is_of_jobs
    assert read.jobs("verification_regime") == ([None, "public_works"] if is_of_jobs else [])


def test_a_remark_that_only_describes_the_bill_is_no_note():
    report = """
Vendor,Invoice,Amount,Remarks,Hold Reason
Ash,1,5.00,NOV PROGRESS,COI
Birch,2,6.00,RETENTION RELEASE,COI
Cedar,3,7.00,NOV PROGRESS - SEE DANA,COI
"""
    assert list(Read(report).facts.notes["text"]) == ["NOV PROGRESS - SEE DANA"]


@pytest.mark.parametrize(
    "rows",
    [
        "2611,Ash Grading,x\n2604,Birch Electric,",  # the other table's payees
        "2611,Cedar Roofing,x\n2611,Dogwood Paving,",  # two on one job
    ],
)
def test_a_name_beside_a_jobs_number_may_be_the_payees(rows):
    layout = Read(f"Job #,Name,Nov waiver\n{rows}", beside=HOLDS).registers.layouts[0]
    assert (layout.kind, layout.columns["payee_name"]) == ("tracker", "Name")


def test_paperwork_with_several_rows_for_a_job_is_no_list_of_jobs():
    read = Read("Job #,Job Name,Nov waiver\n2611,Stonewall,x\n2611,Stonewall,\n2604,Mill,x", beside=HOLDS)
    assert read.doubts == ["table_unread"]


def test_a_waiver_status_beside_a_waiver_type_is_that_rows():
    log = """
Company,Invoice #,Period End,Waiver Type,Waiver Status,Signed On
Ash Grading,1042,11/30/2026,Conditional Progress,Signed,11/25/2026
Ash Grading,1042,11/30/2026,Unconditional Progress,Not Requested,
"""
    layout = Read(log, beside=HOLDS).registers.layouts[0]
    assert (layout.kind, layout.columns["flag_status"]) == ("items", "Waiver Status")


@pytest.mark.parametrize(
    ("table", "notes"),
    [
        ("Sub,Week Ending,CPR Received,Remarks\nAsh Grading,11/29/26,12/04/26,non-performance", []),
        ("Sub,GL Exp,WC Exp,Remarks\nAsh Grading,11/29/27,12/04/27,non-performance", ["non-performance"]),
    ],
)
def test_non_performance_is_no_complaint_in_a_payroll_log(table, notes):
    assert list(Read(table, beside=HOLDS).facts.notes["text"]) == notes
