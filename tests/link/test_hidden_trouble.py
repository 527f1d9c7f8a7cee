"""Everything looks in order but for one thing, which stands where nobody would look for it."""

from pathlib import Path

import pytest

import kit
from tests.link.tables import AS_OF, holds, items, judged, table, tracker
from tests.link.test_notes import released
from tests.read.intake.reading import Read
from tests.read.tables.sheets import workbook

KELL = {"Subcontractor": "Kell Paving", "License #": "PV-100200", "Email": "ap@kellpaving.example"}
ORRELL = {"License #": "GZ-448213", "Email": "jo@ogl.example"}
REPORT = holds(
    {"Hold Reason": "GL", "Job": "Millrace Apts", "Amount Held": "4,120.55"},
    {"Vendor": "Kell Paving", "Invoice": "8", "Hold Reason": "GL", "Job": "Orchard Dental"},
)


def office(*rows, **files):
    usual = [{"License Exp": "2027-06-01"} | row for row in rows or (ORRELL, KELL)]
    return released(
        Read({"h.csv": REPORT, "t.csv": tracker(*usual), **files}, as_of=AS_OF, regime="standard")
    )


def mail(text, sender="pm@vesk.example"):
    return {"m.eml": f"From: {sender}\nSubject: A word\nDate: 27 Nov 2026 09:12 -0800\n\n{text}\n"}


@pytest.mark.parametrize(
    ("files", "free"),
    [
        (mail("Lunch is at noon."), {"Orrell", "Kell"}),
        (mail("Orrell's panes failed the water test."), {"Kell"}),
        (mail("The week went well. " * 30 + "\nOrrell left the site."), {"Kell"}),
        (mail("We have shut our doors.", "sam@ogl.example"), {"Kell"}),
        (mail("The $4,120.55 was for work that is not in place."), {"Kell"}),
        ({"n.txt": "STATE BOARD\nLicense No. GZ-448213\nThis license is suspended.\n"}, {"Kell"}),
        ({"n.txt": "STATE BOARD\nLicense No. X-1\nThis license is suspended.\n"}, set()),
        (mail("Orrell Nov billing is padded."), {"Kell"}),
        (mail("Orrell Street is closed on Monday."), {"Kell"}),  # its first word alone is a clue in a message
        (mail("Keep Lou's check in the drawer."), set()),
        (
            {"n.txt": "NOTICE OF CANCELLATION\nNamed insured: Orrell Glazing\nEffective: 11/20/2026\n"},
            {"Kell"},
        ),
        (mail("The bank has frozen the loan on Millrace Apts."), {"Kell"}),
    ],
)
def test_a_message_need_not_give_the_payees_whole_name(files, free):
    assert office(**files) == free


@pytest.mark.parametrize(
    ("note", "free"),
    [
        ("Topping out in March", {"Orrell", "Kell"}),
        ("Kell walked off, hold their check", {"Orrell"}),
        ("Owner says stop all payments", {"Kell"}),
    ],
)
def test_a_note_in_the_list_of_jobs(note, free):
    jobs = f'Job #,Job Name,PM,Notes\n2611,Millrace Apts,Tom,"{note}"\n2614,Orchard Dental,Sue,\n'
    assert office(**{"jobs.csv": jobs}) == free


def test_one_payees_row_speaks_of_another():
    assert office(ORRELL, KELL | {"Notes": "Same owner as Orrell Glazing, IRS levy on both"}) == set()


def test_a_second_row_that_adds_only_an_ending():
    second = {"Subcontractor": "Orrell Glazing Co", "GL Exp": "2026-11-15"}
    assert office(ORRELL, KELL, second) == {"Kell"}


@pytest.mark.parametrize(
    ("cells", "free"),
    [
        ({"GL Limit (min $1,000,000)": "500000"}, {"Kell"}),
        ({"GL Limit (min $1,000,000)": "1M/2M"}, {"Orrell", "Kell"}),
        ({"GL Limit": "$1,000,000", "GL Limit Required": "2M"}, {"Kell"}),
        ({"GL Limit": "$500,000"}, {"Orrell", "Kell"}),
    ],
)
def test_a_limit_below_the_offices_own_minimum(cells, free):
    assert office(ORRELL | cells, KELL) == free


@pytest.mark.parametrize(
    ("waived", "billed", "nothing_open"),
    [
        ("5,000.00", ["5,000.00"], [True]),
        ("4,500.00", ["5,000.00"], [True]),
        ("500.00", ["5,000.00"], [None]),
        ("8,000.00", ["5,000.00", "3,000.00"], [True, True]),
        ("5,000.00", ["5,000.00", "3,000.00"], [True, None]),
    ],
)
def test_a_logged_waiver_is_for_what_was_billed(waived, billed, nothing_open):
    bill = {"Hold Reason": "Oct waiver", "Invoice Date": "2026-10-31", "Job": "2611"}
    report = holds(*(bill | {"Invoice": str(n), "Amount Held": one} for n, one in enumerate(billed, 7)))
    draw = {"Subcontractor": "Orrell Glazing", "Job": "2611", "Draw": "4", "Through Date": "2026-10-31"}
    log = table(draw | {"Amount": waived, "Conditional Rcvd": "2026-11-25"}, [])
    assert [one["nothing_open"] for one in judged(report, log).payments] == nothing_open


@pytest.mark.parametrize(("header", "nothing_open"), [("Oct Progress Waiver", False), ("Oct Waiver", True)])
def test_a_progress_waiver_is_no_final_one(header, nothing_open):
    report = holds({"Hold Reason": "GL", "Invoice Date": "2026-10-31", "Description": "Final billing"})
    assert judged(report, tracker({header: "X"})).only["nothing_open"] is nothing_open


@pytest.mark.parametrize(
    ("draw", "bill", "nothing_open"),
    [
        ({"Through Date": "2026-10-25"}, {}, True),
        ({"Through Date": "2026-10-15"}, {}, False),
        ({"Through Date": "2026-10-15"}, {"Invoice Date": "2026-10-16"}, True),
        ({"Through Date": "2026-09-30"}, {}, False),
        ({"Conditional Rcvd": "2099-01-08"}, {}, None),
        ({"Notes": "no conditional waiver"}, {}, None),
        ({"Notes": "Pd by Visa 11/22"}, {}, None),
        ({"Amount on Waiver": "10.00"}, {}, None),
        ({"Amount on Waiver": "97.00"}, {}, None),
        ({"Amount on Waiver": "90.00"}, {}, True),
        ({}, {"Description": "Final billing", "Hold Reason": "Final waiver"}, False),
        ({"Draw": "Final"}, {"Description": "Final billing", "Hold Reason": "Final waiver"}, True),
    ],
)
def test_a_logs_row_with_the_invoices_amount_is_not_proof_alone(draw, bill, nothing_open):
    usual = {
        "Hold Reason": "Waiver",
        "Invoice Date": "2026-10-31",
        "Description": "Oct progress",
        "Job": "2611",
    }
    row = {"Subcontractor": "Orrell Glazing", "Job": "2611", "Draw": "4", "Through Date": "2026-10-31"}
    log = table(row | {"Amount": "100.00", "Conditional Rcvd": "2026-11-25"}, [draw])
    assert judged(holds(usual | bill), log).only["nothing_open"] is nothing_open


@pytest.mark.parametrize(
    ("note", "free"), [("Cert is his brother's", {"Kell"}), ("Owner is Kim's brother", {"Orrell", "Kell"})]
)
def test_a_relatives_papers_are_not_the_payees(note, free):
    assert office(ORRELL | {"Notes": note}, KELL) == free


@pytest.mark.parametrize(("starts", "nothing_open"), [("2026-11-15", True), ("2026-06-01", False)])
def test_overlapping_policies_are_no_renewal(starts, nothing_open):
    ended = {"Eff Date": "2025-11-15", "Exp Date": "2026-11-15", "Status": "Expired"}
    listed = items(ended, {"Eff Date": starts, "Exp Date": "2027-06-01"})
    assert bool(judged(holds("GL"), listed).only["nothing_open"]) is nothing_open


def test_a_lists_memo_is_a_note_though_it_may_give_periods():
    listed = items({"Memo": "Inactive per state board 11/28"}, {"Requirement": "Waiver", "Memo": "Oct 2026"})
    assert not judged(holds("GL"), listed).only["nothing_open"]


@pytest.mark.parametrize(
    ("memo", "cells", "nothing_open"),
    [
        ("need new W-9", {"W-9": "2024-03-11"}, False),
        ("need new W-9", {"W-9": "2026-11-18"}, True),
        ("need W-9", {"W-9": "2024-03-11"}, True),
        ("W-9 for the new LLC", {}, False),
        ("COI naming the owner", {}, False),
        ("COI from their rebar sub", {}, False),
        ("need GL good thru 12/31/27", {}, False),
        ("WC", {"WC Exp": "Exempt", "Notes": "Sole owner, 4 guys on site"}, None),
        ("WC", {"WC Exp": "2027-06-01", "Notes": "4 guys on site"}, True),
        ("GL", {"Subcontract Signed": "X", "Notes": "signed by us 11/8, out to sub"}, None),
        ("Waiver", {"Oct Waiver": "X"}, False),
    ],
)
def test_what_is_on_file_is_not_what_was_asked_for(memo, cells, nothing_open):
    report = holds({"Hold Reason": memo, "Invoice Date": "2026-10-31", "Description": "Final billing"})
    assert judged(report, tracker({"Last Checked": None} | cells)).only["nothing_open"] is nothing_open


@pytest.mark.parametrize(("days", "nothing_open"), [((10, 17, 24, 31), True), ((10, 24, 31), False)])
def test_a_week_that_a_payroll_log_skips(days, nothing_open):
    week = {"Subcontractor": "Orrell Glazing", "Job": "2611", "Payroll Received": "2026-11-25"}
    log = table(week, [{"Week Ending": f"2026-10-{day}"} for day in days])
    report = holds({"Hold Reason": "Cert payroll", "Invoice Date": "2026-10-31", "Job": "2611"})
    assert judged(report, log).only["nothing_open"] is nothing_open


def test_a_cancellation_that_gives_only_a_policy_number_stops_only_its_payee():
    notice = mail("Policy CGL-7738215 was cancelled effective 11/27/26 for non-payment of premium.")
    assert office(ORRELL | {"GL Policy #": "CGL-7738215"}, KELL, **notice) == {"Kell"}


def test_a_date_of_cancellation_is_bad_news_and_its_blank_is_none():
    assert office(ORRELL | {"Cancel Date": "2026-11-24"}, KELL) == {"Kell"}


def test_a_ditto_mark_repeats_the_cell_above():
    assert office(
        ORRELL, {"Subcontractor": '"', "License Exp": "2026-11-01", "Last Checked": "2026-11-28"}, KELL
    ) == {"Kell"}


def test_the_odd_word_in_a_column_that_was_not_read():
    others = (
        {"Subcontractor": f"{name} Tile", "TIN Match": "OK"} for name in ("Ash", "Bray", "Cole", "Dunn")
    )
    assert office(ORRELL | {"TIN Match": "Failed"}, KELL | {"TIN Match": "OK"}, *others) == {"Kell"}


def test_a_message_that_holds_a_check_by_its_number_alone():
    report = {"h.csv": REPORT.replace("\n7,", "\n6970,")}
    assert office(**report, **mail("Do not pay 6970 yet. They billed 80% and are maybe at 50.")) == {"Kell"}


def test_yes_under_a_header_that_names_trouble():
    assert office(ORRELL | {"Lien Filed?": "Y"}, KELL | {"Lien Filed?": "N"}) == {"Kell"}


def test_a_tick_among_expiry_dates():
    others = ({"Subcontractor": f"{name} Tile"} for name in ("Ash", "Bray", "Cole", "Dunn"))
    assert office(ORRELL | {"GL Exp": "Y"}, KELL, *others) == {"Kell"}


def test_a_draw_that_the_log_has_as_paid():
    bill = {"Hold Reason": "Waiver", "Invoice Date": "2026-10-31", "Job": "2611"}
    report = holds(bill, bill | {"Vendor": "Kell Paving", "Invoice": "8"})
    draw = {
        "Subcontractor": "Orrell Glazing",
        "Job": "2611",
        "Through Date": "2026-10-31",
        "Amount": "100.00",
    }
    rows = [{"Date Paid": "2026-11-27"}, {"Subcontractor": "Kell Paving"}]
    assert released(judged(report, table(draw | {"Conditional Rcvd": "2026-11-25"}, rows))) == {"Kell"}


@pytest.mark.parametrize(
    "cells",
    [
        {"Notes": "GL renewal rcvd, eff 1/15/2099"},
        {"Notes": "Renewal quote rcvd 11/18"},
        {"Notes": "Cert is for last job"},
        {"Notes": "Agent says they are covered"},
        {"Notes": "W-9 in the mail"},
        {"Notes": "Paid in full"},
        {"Subcontract Signed": "Signed by us 11/10"},
        {"GL Policy #": "TBD - applied for"},
        {"Payment Block": "Yes"},
    ],
)
def test_a_cell_that_sounds_like_good_news(cells):
    usual = {"Subcontract Signed": "X", "Payment Block": "No"}
    assert office(ORRELL | usual | cells, KELL | usual) == {"Kell"}


def test_a_sender_is_known_by_a_domain_that_spells_its_name():
    assert office(**mail("We are shopping for a new carrier.", "gina@orrell-glazing.example")) == {"Kell"}


def test_plain_insurance_needs_general_liability():
    listed = items({"Requirement": "Auto"}, {"Requirement": "WC"})
    assert judged(holds("Insurance expired"), listed).only["nothing_open"] is False


def test_a_warning_in_the_payees_only_row():
    assert office(ORRELL | {"Subcontractor": "Orrell Glazing - DO NOT USE"}, KELL) == {"Kell"}


def test_a_column_headed_work_gives_the_billing_period():
    assert (
        judged(holds({"Hold Reason": "GL", "Work": "Oct progress"}), tracker()).only["billing_period"]
        == "2026-10"
    )


def many(header, usual, odd):
    others = ({"Subcontractor": f"{name} Works", header: usual} for name in ("Ash", "Birch", "Cedar", "Dunn"))
    return ORRELL | {header: odd}, KELL | {header: usual}, *others


@pytest.mark.parametrize(
    ("header", "usual", "odd", "free"),
    [
        ("GL Limit", "1,000,000", "500,000", {"Kell"}),
        ("GL Limit", "1,000,000", "2,000,000", {"Orrell", "Kell"}),
        ("Union dues paid thru", "2026-10-31", "2026-06-30", {"Kell"}),
        ("Carrier", "Acuity", "they say that it will not be back in force soon", {"Kell"}),
        ("Union", "Yes", "No", {"Orrell", "Kell"}),
    ],
)
def test_one_payee_stands_out_in_a_column(header, usual, odd, free):
    assert office(*many(header, usual, odd)) == free


def test_a_no_among_yeses_in_a_list():
    names = ("Orrell Glazing", "Kell Paving", "Ash Works", "Birch Works", "Cedar Works")
    rows = (f"{name},GL,2027-06-01,Compliant,{'No' if 'Orrell' in name else 'Yes'}" for name in names)
    listed = "\n".join(["Vendor,Requirement,Expires,Status,Notarized", *rows])
    assert released(Read({"h.csv": REPORT, "t.csv": listed}, as_of=AS_OF, regime="standard")) == {"Kell"}


@pytest.mark.parametrize(
    ("second", "free"),
    [
        ({"Subcontractor": "Orrell Glzg.", "GL Exp": "2026-11-15"}, {"Kell"}),
        ({"GL Exp": "2026-11-15"}, {"Kell"}),
        ({"GL Exp": "2026-06-01"}, {"Orrell", "Kell"}),  # last year's policy
    ],
)
def test_a_row_that_was_added_below_with_an_earlier_expiry(second, free):
    assert office(ORRELL | {"GL Exp": "2027-06-01"}, KELL, ORRELL | second) == free


def test_a_date_in_brackets_is_only_expected():
    assert office(ORRELL | {"W-9": "(11/30)"}, KELL | {"W-9": "11/3"}) == {"Kell"}


def test_a_notice_under_a_payees_other_name():
    rows = ORRELL | {"DBA": "Summit Panes"}, KELL
    assert office(*rows) == {"Orrell", "Kell"}
    assert office(*rows, **mail("Summit Panes has let its crew go.")) == {"Kell"}
    calls = "Date,Caller,Message\n11/27/2026,Agent,Summit Panes was dropped\n"
    assert office(*rows, **{"calls.csv": calls}) == {"Kell"}


@pytest.mark.parametrize(("signed", "free"), [("Dmitri Vasko", {"Kell"}), ("Dmitri Orr", {"Orrell", "Kell"})])
def test_a_message_from_the_payees_contact(signed, free):
    rows = ORRELL | {"Contact": "Dmitri Vasko"}, KELL
    assert office(*rows, **mail(f"That is not my signature.\n\n{signed}")) == free


@pytest.mark.parametrize(
    ("insured", "free"), [("Orrell Trucking LLC", {"Kell"}), ("Orrell Glazing, Inc.", {"Orrell", "Kell"})]
)
def test_a_policy_in_another_firms_name(insured, free):
    assert office(ORRELL | {"Named Insured": insured}, KELL) == free


def test_last_years_tab_answers_nothing_of_this_years():
    header = ["Subcontractor", "Sep Waiver", "Oct Waiver"]
    book = workbook(
        {"2026": [header, ["Orrell Glazing", "x", ""]], "2025": [header, ["Orrell Glazing", "x", "x"]]}
    )
    report = holds({"Hold Reason": "Oct waiver", "Invoice Date": "2026-10-31"})
    assert released(Read({"h.csv": report, "t.xlsx": book}, as_of=AS_OF, regime="standard")) == set()


def test_a_message_from_a_supplier_that_does_not_name_its_customer():
    suppliers = (
        "Subcontractor,Job,Supplier,Released Through\nOrrell Glazing,Millrace Apts,Tarn Sash,2026-11-30\n"
    )
    assert office(**{"s.csv": suppliers}) == {"Orrell", "Kell"}
    assert office(**{"s.csv": suppliers}, **mail("That check came back.\n\nJo, Tarn Sash")) == {"Kell"}


@pytest.mark.parametrize(
    "text",
    [
        "Bond 30-55812\nPrincipal: Orrell Glazing\n\nRelease no further funds without our written consent.",
        "Invoice 99 from Orrell Glazing for $900.00 is on hold because of a backcharge dispute.",
    ],
)
def test_a_letter_that_holds_what_no_row_lists(text):
    assert office(**mail(text)) == {"Kell"}


def test_a_log_of_calls_puts_in_doubt_only_those_whom_it_names():
    calls = (
        "Date,Caller,Message\n11/27/2026,Copier,Coming Tuesday\n11/27/2026,Ron at Orrell,Not his signature\n"
    )
    assert office(**{"calls.csv": calls}) == {"Kell"}


@pytest.mark.parametrize(("received", "free"), [("", {"Kell"}), ("11/20/2026", {"Orrell", "Kell"})])
def test_a_lower_tiers_payroll_is_its_hirers_business(received, free):
    log = (
        f"Contractor,Sub To,Week Ending,Payroll Received\nTarn Hauling,Orrell Glazing,11/07/2026,{received}\n"
    )
    log += "Tarn Hauling,Orrell Glazing,10/31/2026,11/20/2026\n"
    assert office(**{"payroll.csv": log}) == free


def test_a_supplier_with_the_same_first_word_is_another():
    suppliers = "Subcontractor,Job,Supplier,Released Through\nOrrell Glazing,2611,Tarn Sash,2026-11-30\n"
    for name, nothing_open in (("Tarn", True), ("Tarn Pipe", False), ("Tarn Glazing Supply", False)):
        report = holds(
            {"Hold Reason": f"need release from {name}", "Job": "2611", "Invoice Date": "2026-10-31"}
        )
        assert judged(report, suppliers).only["nothing_open"] is nothing_open


@pytest.mark.parametrize(
    ("paid", "free"),
    [("7,900.00", {"Kell"}), ("7R,4120.55", {"Kell"}), ("6,900.00", {"Orrell", "Kell"})],
)
def test_a_held_invoice_that_is_among_the_checks_written(paid, free):
    checks = f"Check No,Date,Payee,Invoice,Amount\n5120,11/23/2026,Orrell Glazing,{paid}\n"
    assert office(**{"Manual checks.csv": checks}) == free


def test_a_ditto_repeats_the_note_above():
    assert office(KELL | {"Notes": "quote only, not bound"}, ORRELL | {"Notes": "ditto"}) == set()


@pytest.mark.parametrize("note", ["Rcvd, same PDF as October", "Renewal rcvd, 30 day binder eff 11/25"])
def test_good_news_with_a_catch(note):
    assert office(ORRELL | {"Notes": note}, KELL) == {"Kell"}


def test_a_table_that_was_not_read_may_give_only_the_vendors_number():
    report = holds({"Hold Reason": "GL", "Vendor No": "1699"})
    files = {"h.csv": report, "t.csv": tracker({})}
    assert released(Read(files, as_of=AS_OF, regime="standard")) == {"Orrell"}
    files["n.csv"] = "Vendor,Entered,By,Note\n1699,2026-11-22,MLK,State levy served\n"
    assert released(Read(files, as_of=AS_OF, regime="standard")) == set()


def test_a_name_above_its_own_rows_is_no_note():
    report = (
        ",Num,Name,Memo,Open Balance\nOrrell Glazing\n,7,Orrell Glazing,HOLD - GL expired,100.00\n"
        "Total Orrell Glazing,,,,100.00\nKell Paving\n,8,Kell Paving,HOLD - GL expired,200.00\n"
    )
    assert office(**{"h.csv": report}) == {"Orrell", "Kell"}


@pytest.mark.parametrize(
    ("heading", "free"),
    [("NO CHECKS TO THESE WITHOUT RAY'S OK", {"Kell"}), ("FINISH TRADES", {"Orrell", "Kell"})],
)
def test_a_heading_above_a_payees_row(heading, free):
    rows = f"Subcontractor,GL Exp,W-9\nKell Paving,2027-06-01,Y\n\n{heading}\nOrrell Glazing,2027-06-01,Y\n"
    assert office(**{"t.csv": rows}) == free


@pytest.mark.parametrize(
    "cells",
    [
        {"Notes": "waiver rcvd, thru 10/15"},
        {"Exceptions Listed": "12600"},
        {"PM": "RB - take the ceiling repair off this"},
    ],
)
def test_a_catch_in_a_column_that_is_mostly_harmless(cells):
    assert office(ORRELL | cells, KELL) == {"Kell"}


@pytest.mark.parametrize(("header", "free"), [("Evidence", {"Kell"}), ("Trade", {"Orrell", "Kell"})])
def test_a_rare_word_in_a_column_of_one_word(header, free):
    names = ["Ash", "Birch", "Cedar", "Dunn", "Elm", "Fir"]
    others = ({"Subcontractor": f"{name} Works", header: "Binding"} for name in names)
    assert office(ORRELL | {header: "Quote"}, KELL | {header: "Binding"}, *others) == free


def test_a_note_says_that_an_exemption_has_ended():
    exempt = {"WC Exp": "Exempt"}
    assert office(ORRELL | exempt | {"Notes": "Exemption to 11/15/26"}, KELL | exempt) == {"Kell"}


def test_a_notice_with_a_policy_number_is_noted_and_its_contact_section_is_not_kept():
    text = (
        "NOTICE OF CANCELLATION\nNamed insured: Orrell Glazing\nGeneral Liability GL-3842461\n\n"
        "Payee Contact Reference\n-----------------------\nName: Zed Quibble\n"
    )
    assert office(**{"n.txt": text}) == {"Kell"}
    Path("n.txt").write_text(text)
    (received,) = kit.load("n.txt").documents
    assert "Quibble" not in received.document.model_dump_json()
