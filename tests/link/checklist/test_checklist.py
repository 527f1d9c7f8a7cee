"""What each invoice needs. Every name is invented, and everything is judged on 14 December 2026."""

import pytest

import kit
from kit.policy import Policy
from tests.link.tables import judged, table

BILL = {
    "Vendor": "Orrell Glazing",
    "Invoice": "7",
    "Job": "24-101",
    "Invoice Date": "2026-11-25",
    "Description": "Nov progress",
    "Amount Held": "100.00",
    "Hold Reason": "GL",
}
INSURANCE = "Subcontractor,GL Exp,W-9\nOrrell Glazing,2027-06-01,X\n"
MONTHS = ("Oct-26 Cond", "Oct-26 Uncond", "Nov-26 Cond", "Nov-26 Uncond", "Dec-26 Cond", "Final Cond")
IN_ORDER = dict.fromkeys(MONTHS[:3], "X")
SUPPLIERS = "Job,Subcontractor,Supplier,Released Thru\n24-101,Orrell Glazing,Keel Lumber Co,{}\n"
DRAWS = "Subcontractor,Job,Draw,Through Date,Amount,Date Paid,Cond Rcvd,Uncond Rcvd\n"


def bills(*rows):
    return table(BILL, [{"Hold Reason": row} if isinstance(row, str) else row for row in rows])


def a_bill_for_each(*memos):
    return bills(*({"Invoice": str(number), "Hold Reason": memo} for number, memo in enumerate(memos, 7)))


def waivers(cells=IN_ORDER):
    return table({"Subcontractor": "Orrell Glazing", "Job": "24-101"} | dict.fromkeys(MONTHS, ""), [cells])


def review(report, *tables, **options):
    return judged(report, INSURANCE, *tables, **{"as_of": "2026-12-14"} | options)


def lines(payment, state="owed"):
    names = ("part", "period", "supplier")
    return [
        " ".join(filter(None, [line["part"] or line["item_class"], *(line[name] for name in names[1:])]))
        for line in payment["checklist"]
        if line["state"] == state
    ]


@pytest.mark.parametrize(
    ("cells", "period"),
    [
        ({"Period To": "2026-10-25"}, "2026-10"),
        ({"Description": "October framing"}, "2026-10"),
        ({"Description": '3/4" plywood', "Invoice Date": "2026-12-02"}, "2026-12"),
        ({"Description": "Dec progress", "Invoice Date": "2027-01-04"}, "2026-12"),
        ({"Description": None, "Hold Reason": "Oct framing - HOLD no COI"}, "2026-10"),
        ({"Description": None, "Hold Reason": "need Oct uncond"}, "2026-11"),
        ({"Description": None, "Invoice Date": None}, None),
    ],
)
def test_the_billing_period(cells, period):
    assert review(bills(cells)).only["billing_period"] == period


@pytest.mark.parametrize(
    ("cells", "is_final"),
    [
        ({"Description": "Retention"}, True),
        ({"Description": "Final billing"}, True),
        ({"Hold Reason": "retention - need COI"}, True),
        ({"Description": "Final cleaning, Nov"}, False),
        ({"Description": "Nov progress less 10% retainage"}, False),
    ],
)
def test_a_final_invoice_and_no_other_owes_a_final_waiver(cells, is_final):
    payment = review(bills(cells), waivers()).only
    assert (payment["is_final"], payment["other_reasons"]) == (is_final, [])
    assert lines(payment) == ["conditional_final"] * is_final


def test_what_is_not_due_blocks_nothing():
    payment = review(bills("lien waiver"), waivers()).only
    assert (payment["nothing_open"], payment["findings"]) == (True, [])
    assert lines(payment, "not_due") == ["unconditional 2026-11", "conditional 2026-12", "conditional_final"]


@pytest.mark.parametrize(
    ("changes", "owed"),
    [
        ({"Nov-26 Cond": ""}, ["conditional 2026-11"]),
        ({"Oct-26 Uncond": ""}, ["unconditional 2026-10"]),
        ({"Oct-26 Cond": ""}, []),
        ({"Nov-26 Cond": "", "Dec-26 Cond": "X"}, []),
        ({"Nov-26 Cond": "", "Nov-26 Uncond": "X"}, []),
        ({"Nov-26 Cond": "Rejected", "Dec-26 Cond": "X"}, ["conditional 2026-11"]),
    ],
)
def test_which_waivers_are_owed_whether_or_not_they_are_cited(changes, owed):
    payments = review(a_bill_for_each("GL", "releases"), waivers(IN_ORDER | changes)).payments
    assert [(lines(one), one["nothing_open"]) for one in payments] == [(owed, not owed)] * 2


def test_what_a_hold_names_is_due():
    assert lines(review(bills("need Nov uncond"), waivers()).only) == ["unconditional 2026-11"]


def test_earlier_ticks_do_not_answer_a_later_invoice():
    january = {"Description": "Jan progress", "Invoice Date": "2027-01-25", "Hold Reason": "cond waiver"}
    all_in = dict.fromkeys(MONTHS[:5], "X")
    assert lines(review(bills(january), waivers(all_in)).only) == ["conditional 2027-01"]


@pytest.mark.parametrize(
    ("month", "owed"), [("Oct", []), ("Nov", ["conditional 2026-11"]), ("Dec", ["conditional 2026-12"])]
)
def test_a_month_past_the_trackers_last_column_is_owed(month, owed):
    tracker = "Subcontractor,Job,Oct-26 Cond,Oct-26 Uncond\nOrrell Glazing,24-101,X,X\n"
    assert lines(review(bills({"Description": f"{month} progress"}), tracker).only) == owed


def test_an_office_may_collect_its_waivers_a_month_behind():
    tracker = "Subcontractor,Job,Oct-26 Cond,Oct-26 Uncond\nOrrell Glazing,24-101,X,X\n"
    bill = {"Description": "Nov progress", "Hold Reason": "Oct uncond waiver"}
    assert review(bills(bill), tracker).only["nothing_open"]


def test_no_unconditional_waiver_is_owed_for_a_month_that_is_still_held():
    october = {"Invoice": "6", "Description": "Oct progress", "Invoice Date": "2026-10-25"}
    read = review(bills({}, october), waivers(IN_ORDER | {"Oct-26 Uncond": ""}))
    assert [one["nothing_open"] for one in read.payments] == [True, True]


def test_a_waiver_on_one_job_serves_for_no_other():
    other_job = waivers().replace("24-101", "25-200")
    report = bills({}, {"Invoice": "8", "Job": "25-200"})
    assert [lines(one) for one in review(report, other_job).payments] == [["conditional 2026-11"], []]


def test_a_memo_may_name_the_job():
    cells = {"Job": None, "Description": None, "Hold Reason": "Kell St Nov - HOLD lien waiver"}
    log = "Subcontractor,Job,Nov-26 Cond\nOrrell Glazing,Kell Street School,X\nOrrell Glazing,Tarn Depot,\n"
    assert review(bills(cells), log).only["nothing_open"] is True


@pytest.mark.parametrize(("paid", "owed"), [("2026-11-20", ["unconditional 2026-10-25"]), ("", [])])
def test_a_draw_gives_its_period_and_owes_no_unconditional_waiver_until_it_is_paid(paid, owed):
    log = DRAWS + (
        "Orrell Glazing,24-101,1,2026-09-25,50.00,2026-10-20,2026-09-28,2026-10-28\n"
        f"Orrell Glazing,24-101,2,2026-10-25,70.00,{paid},2026-10-28,\n"
        "Orrell Glazing,24-101,3,2026-11-25,100.00,,2026-12-02,\n"
    )
    payment = review(bills({"Description": None, "Invoice Date": "2026-12-02"}), log).only
    assert (payment["billing_period"], lines(payment)) == ("2026-11", owed)


@pytest.mark.parametrize(
    ("cells", "owed"),
    [("x,NP,", []), ("x,,x", ["certified_payroll 2026-11-28"])],
)
def test_payrolls_are_due_through_the_billing_period(cells, owed):
    log = f"Subcontractor,Job,CPR 11/21/26,CPR 11/28/26,CPR 12/5/26\nOrrell Glazing,24-101,{cells}\n"
    assert lines(review(bills("cert payroll"), log).only) == owed


@pytest.mark.parametrize(
    ("through", "is_owed"), [("2026-09-30", True), ("", True), ("2026-10-25", False), ("2026-11-30", False)]
)
def test_a_supplier_must_be_released_through_the_month_before(through, is_owed):
    report = a_bill_for_each("GL", "need supplier release", "need Keel rel", "releases")
    payments = review(report, waivers(), SUPPLIERS.format(through)).payments
    owed = ["lower_tier 2026-10 Keel Lumber Co"] * is_owed
    assert [(lines(one), one["nothing_open"]) for one in payments] == [(owed, not is_owed)] * 4


@pytest.mark.parametrize(
    ("memo", "supplier"),
    [
        ("need Westmere waiver", "Westmere"),
        ("need release from Westmere Supply", "Westmere Supply"),
        ("2nd tier - Granite Fork, need their rls", "Granite Fork"),
    ],
)
def test_the_payees_own_waiver_does_not_answer_for_a_supplier(memo, supplier):
    assert lines(review(bills(memo), waivers()).only) == [f"lower_tier 2026-10 {supplier}"]


@pytest.mark.parametrize(
    ("memo", "owed"),
    [
        ("jt ck w/ Westmere Supply - agmt not signed", "Joint-check agreement"),
        ("subcontract not signed", "Signed subcontract"),
        ("stored matls - need bill of sale", "Bill of sale"),
        ("do not pay, need asbestos affidavit", "Asbestos affidavit"),
    ],
)
def test_other_paperwork_is_chased_with_no_question(memo, owed):
    read = review(bills(memo))
    assert (lines(read.only), read.only["group"], read.errors) == ([owed], "well_founded", [])
    assert read.only["rows"][0]["window_days"] == 30


@pytest.mark.parametrize("memo", ["joint check", "retention", "CO #3 not signed", "stop notice from Keel"])
def test_what_is_not_paperwork_stays_another_reason(memo):
    assert review(bills(memo), SUPPLIERS.format("")).only["group"] == "held_for_another_reason"


def test_a_memo_finds_the_offices_own_column_by_like_words():
    tracker = "Subcontractor,Site Logistics Plan,Auto Exp\nOrrell Glazing,X,2027-06-01\n"
    assert review(bills("need logistics plan"), tracker).only["nothing_open"] is True


def test_what_a_hold_says_is_missing_stays_owed_while_its_cell_is_not_understood():
    read = review(bills("AI endt missing"), "Subcontractor,AI,WOS\nOrrell Glazing,2010 only,X\n")
    assert (lines(read.only), read.only["rows"][0]["action"]) == (["additional_insured"], "chase_payee")
    assert "unknown_cell" in read.codes


def test_a_period_that_is_not_understood_is_asked_about():
    files = bills({"Billing Period": "P11", "Description": None}), waivers()
    read = review(*files)
    (question,) = (one for one in read.portfolio.questions if one.topic == "periods")
    assert (question.word, question.line, read.only["nothing_open"]) == ("P11", 2, None)
    assert review(*files, mapping={"periods": {"P11": "2026-11"}}).only["nothing_open"] is True


def test_the_policy_says_what_is_due():
    strict = Policy.load().with_due("unconditional", "billing_period")
    assert Policy.from_bytes(strict.to_json().encode()) == strict
    assert lines(review(bills({}), waivers(), policy=strict).only) == ["unconditional 2026-11"]
    with pytest.raises(kit.PolicyError, match="what is due"):
        kit.review(review(bills({})).portfolio, strict)


@pytest.mark.parametrize(
    ("as_of", "verdict"), [("hold", "current"), ("2026-12-14", "current"), ("2027-03-01", "stale_elapsed")]
)
def test_the_reports_date_stands_in_for_a_hold_date_and_a_check(as_of, verdict):
    report = "Invoices on hold as of 12/14/2026\n" + bills("need Nov cond")
    (row,) = review(report, waivers(IN_ORDER | {"Nov-26 Cond": ""}), as_of=as_of).only["rows"]
    assert (row["currency"], row["notes"], row["refresh_due"]) == (verdict, ["first_listed"], "2027-01-28")


def test_a_list_of_jobs_joins_names_to_numbers_and_gives_the_manager_and_type():
    jobs = "Job,Name,PM,Public?\n24-101,Kell Street School,Ines Varga,PW\n25-200,Tarn Depot,Gail Orr,\n"
    payment = review(bills({"Job": "Kell St"}), waivers(), jobs).only
    names = ("project", "project_number", "manager", "verification_regime", "nothing_open")
    assert [payment[name] for name in names] == [
        "Kell Street School",
        "24-101",
        "Ines Varga",
        "public_works",
        True,
    ]


@pytest.mark.parametrize(
    ("name", "job", "nothing_open"),
    [("Orrell Glaz.", "24-101", True), ("Orrell Glaz.", "25-200", None), ("Orell Glazing", "24-101", None)],
)
def test_a_name_that_is_cut_short_is_the_payee_only_on_the_same_job(name, job, nothing_open):
    log = waivers().replace("Orrell Glazing", name).replace("24-101", job)
    assert review(bills({}), log).only["nothing_open"] is nothing_open


FIRMS = ["Ash Paving", "Birch Steel", "Cedar Tile", "Dune Roofing", "Elm Masonry"]


@pytest.mark.parametrize(
    ("names", "nothing_open"),
    [
        (["Fir Mech"], True),
        (["Fir Mechanical Services"], True),
        (["Fir Mechanical Supply"], False),
        (["Fir Mechanical Services", "Fir Mechanical Contractors"], False),
    ],
)
def test_a_table_with_all_the_other_payees_bears_out_a_shorter_name(names, nothing_open):
    report = bills(*({"Vendor": name, "Invoice": name[0]} for name in [*FIRMS, "Fir Mechanical"]))
    tracker = "Subcontractor,GL Exp\n" + "".join(f"{name},2027-06-01\n" for name in [*FIRMS, *names])
    read = judged(report, tracker)
    assert (read["F"]["nothing_open"], "names_joined" in read.codes) == (nothing_open, nothing_open)
    assert judged(report, tracker, mapping={"payees": {names[0]: None}})["F"]["nothing_open"] is False


@pytest.mark.parametrize(("payees", "nothing_open"), [(2, [True, False]), (1, [None])])
def test_a_named_job_is_the_numbered_one_with_the_same_payees(payees, nothing_open):
    report = bills(*({"Vendor": name, "Invoice": name[0]} for name in FIRMS[:payees]))
    insurance = "Subcontractor,Job,GL Exp\n" + "".join(f"{name},24-101,2027-06-01\n" for name in FIRMS)
    log = "Subcontractor,Job,Oct-26 Uncond\nAsh Paving,Kell School,X\nBirch Steel,Kell School,\n"
    assert [one["nothing_open"] for one in judged(report, insurance, log).payments] == nothing_open


def test_a_draw_with_the_invoices_amount_and_a_date_a_year_old_is_no_proof():
    log = DRAWS + "Orrell Glazing,24-101,1,2025-11-30,100.00,,2026-12-03,\n"
    assert lines(review(bills("GL"), log).only) == ["conditional 2026-11"]
