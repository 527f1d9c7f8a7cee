"""An invoice's paperwork is in order, and something elsewhere stands against it. All is invented."""

import pytest

from tests.link.tables import holds, tracker
from tests.link.test_hidden_trouble import KELL, ORRELL, mail, office
from tests.read.tables.sheets import tab, workbook

BOTH = {"Orrell", "Kell"}
ORRELLS = {"Hold Reason": "GL", "Job": "Millrace Apts", "Amount Held": "4,120.55"}
KELLS = {"Vendor": "Kell Paving", "Invoice": "8", "Hold Reason": "GL", "Job": "Orchard Dental"}


def with_waiver_log(log):
    return office(**{"h.csv": holds(ORRELLS | {"Period": "Oct 2026"}, KELLS), "Waiver log.csv": log})


@pytest.mark.parametrize(
    ("other", "free"),
    [
        ({"Hold Reason": "IRS levy"}, {"Kell"}),
        ({"Hold Reason": "IRS levy", "Job": "Orchard Dental"}, {"Kell"}),
        ({"Hold Reason": "Stop notice from Tule Pipe"}, {"Kell"}),
        ({"Hold Reason": "Stop notice from Tule Pipe", "Vendor": "Orrell"}, {"Kell"}),
        ({"Hold Reason": "Stop notice from Tule Pipe", "Job": "Orchard Dental"}, BOTH),
        ({"Hold Reason": "Hold all payments per Tom", "Job": "Orchard Dental"}, {"Kell"}),
        ({"Hold Reason": "Price dispute"}, BOTH),
        ({"Hold Reason": "", "Amount Held": "-4,120.55"}, {"Kell"}),
    ],
)
def test_what_holds_another_of_its_payees_invoices(other, free):
    report = holds(ORRELLS, KELLS, ORRELLS | {"Invoice": "77", "Amount Held": "50.00"} | other)
    assert office(**{"h.csv": report}) == free


@pytest.mark.parametrize(("paid", "free"), [("1000.00", BOTH), ("8900.00", {"Kell"})])
@pytest.mark.parametrize("name", ["commitments.csv", "Contracts.csv"])
def test_what_is_left_on_the_contract(name, paid, free):
    rows = f"Sub,Contract Amount,Paid to Date\nOrrell Glazing,9000.00,{paid}\nKell Paving,90000.00,0.00\n"
    assert office(**{name: rows}) == free


def test_a_daily_log_that_names_one_payee():
    rows = "Date,Job,Company,Workers\n11/17/2026,Millrace Apts,Orrell Glazing,4\n"
    assert office(**{"Daily reports.csv": rows}) == {"Kell"}


@pytest.mark.parametrize(
    ("text", "free"),
    [
        ("Thaddeus dropped his comp policy.", {"Kell"}),
        ("Thaddeus brought doughnuts.", BOTH),
        ("Tessaly Specialty is in liquidation.", {"Kell"}),
        ("Tessaly Specialty has a new portal.", BOTH),
        ("OGW hit the gas line. No check goes to them.", {"Kell"}),
        ("Orrrell has not paid his supplier.", {"Kell"}),
    ],
)
def test_a_message_hints_at_the_payee(text, free):
    clues = {"Contact": "Thaddeus", "Carrier": "Tessaly Specialty", "Short Name": "OGW"}
    assert office(ORRELL | clues, KELL | {"Contact": "Bo", "Carrier": "Oxbow Mutual"}, **mail(text)) == free


@pytest.mark.parametrize(
    ("cells", "free"),
    [
        ("11/16/2026,Y,10/31/2026", BOTH),
        (",Y,10/31/2026", {"Kell"}),
        ("11/16/2026,N,10/31/2026", {"Kell"}),
    ],
)
@pytest.mark.parametrize("header", ["Signed", "Waiver Signed"])
def test_one_signed_column_beside_two_waivers(header, cells, free):
    unconditional, signed, through = cells.split(",")
    log = (
        f"Subcontractor,Through,Paid Date,Conditional Rcvd,Unconditional Rcvd,{header}\n"
        f"Orrell Glazing,09/30/2026,10/20/2026,10/14/2026,{unconditional},Y\n"
        f"Orrell Glazing,{through},,11/16/2026,,{signed}\n"
    )
    assert with_waiver_log(log) == free


def test_a_line_below_the_report_names_an_invoice():
    report = holds(ORRELLS | {"Invoice": "26-8359"}, KELLS)
    assert office(**{"h.csv": f"{report}\n26-8359 was keyed from their estimate\n"}) == {"Kell"}


def test_a_fault_in_the_work_beside_a_requirement():
    report = holds(ORRELLS | {"Hold Reason": "GL expired / 14 doors short"}, KELLS)
    assert office(**{"h.csv": report}) == {"Kell"}


@pytest.mark.parametrize(
    ("number", "free"),
    [
        ("GL-4471902", BOTH),
        ("GL-4471902 CXL 11/27", {"Kell"}),
        ("30 day binder", {"Kell"}),
        ("GL-4471902 (brother's co.)", {"Kell"}),
    ],
)
def test_a_remark_after_a_policy_number(number, free):
    rows = f"Sub,GL Policy #,GL Exp\nOrrell Glazing,{number},2027-06-01\nKell Paving,GL-100,2027-06-01\n"
    assert office(**{"t.csv": rows}) == free


@pytest.mark.parametrize(("meaning", "free"), [("have it", BOTH), ("still need it", {"Kell"})])
def test_a_legend_in_the_offices_own_words(meaning, free):
    rows = (
        "Sub,GL Exp,WC Exp,W-9\nOrrell Glazing,2027-06-01,2027-06-01,X\nKell Paving,2027-06-01,2027-06-01,Y\n"
    )
    assert office(**{"t.csv": f"X = {meaning}\n\n{rows}"}) == free


def test_a_star_in_a_dates_format():
    def dress(book, sheet):
        sheet.write("B2", 46539, book.add_format({"num_format": 'm/d/yy" *"'}))

    rows = "Sub,GL Exp,W-9\nOrrell Glazing,2027-06-01,Y\nKell Paving,2027-06-01,Y\n\n* binder only\n"
    assert office(**{"t.xlsx": workbook({"Subs": tab(rows)}, dress)}) == {"Kell"}


def test_a_row_under_a_new_name():
    assert office(**{"t.csv": tracker({}, KELL, {"Subcontractor": "Zennor Glass (was Orrell)"})}) == {"Kell"}


@pytest.mark.parametrize(
    ("above", "below", "free"),
    [
        ("Sub tracker", "Row 4: their carrier dropped them", {"Kell"}),
        ("No checks go out on this job until Ward says so", "", set()),
        ("No checks without a current certificate", "", BOTH),
    ],
)
def test_a_line_points_at_a_row_or_at_the_whole_sheet(above, below, free):
    rows = "Sub,GL Exp,W-9\nOrrell Glazing,2027-06-01,Y\nKell Paving,2027-06-01,Y\n"
    assert office(**{"t.csv": f"{above}\n\n{rows}\n{below}\n"}) == free


@pytest.mark.parametrize(("limit", "free"), [("5000000", BOTH), ("2000000", {"Kell"})])
def test_a_hold_asks_for_more_than_the_tracker_shows(limit, free):
    report = holds(ORRELLS | {"Hold Reason": "Need $5M umbrella"}, KELLS)
    cover = {"Umbrella Exp": "2027-06-01", "Umbrella Limit": limit, "Last Checked": "2026-11-30"}
    assert office(ORRELL | cover, KELL | cover, **{"h.csv": report}) == free


def test_a_payee_lacks_a_form_that_the_others_have():
    rows = (
        "Sub,GL Exp,WC Exp,Additional Insured,AI Forms\nOrrell Glazing,2027-06-01,2027-06-01,Yes,CG 20 10\n"
        + "".join(
            f'{name},2027-06-01,2027-06-01,Yes,"CG 20 10, CG 20 37"\n'
            for name in ("Kell Paving", "Ash Tile", "Ely Glass", "Fay Steel")
        )
    )
    assert office(**{"t.csv": rows}) == {"Kell"}


@pytest.mark.parametrize(
    "rows",
    [
        "Subcontractor,Added,By\nOrrell Glazing,2026-11-20,WH\n",
        "Name,Phone,No checks until Walt says\nDumpster,555-0123,Orrell\n",
        "Company,GL Expiration,Confirmed on\nOrrell Glazing,2026-11-27,2026-11-30\n",
        "Delinquent employers\nEmployer,Unpaid,Trust Letter\nOrrell Glazing,149.18,Yes\n",
        "Insured,Term End,Lapsed Since\nOrrell Glazing,12/14/2027,11/30/2026\n",
    ],
)
def test_a_short_list_of_payees(rows):
    assert office(**{"From Walt.csv": rows}) == {"Kell"}


def test_a_heading_in_the_column_of_vendor_numbers():
    rows = (
        "Vendor No,Subcontractor,GL Exp,W-9\n20,Kell Paving,2027-06-01,Y\n"
        "SUSPENDED - no payments until further notice,,,\n21,Orrell Glazing,2027-06-01,Y\n"
    )
    assert office(**{"t.csv": rows}) == {"Kell"}


@pytest.mark.parametrize(
    "cells",
    [
        {"PM Approved": "No"},
        {"Hold Reason": "GL exp. Their Oct bill??"},
        {"Description": "Nov progress - deduct ceiling damage"},
        {"Hold Reason": "GL expired / 2nd copy of this bill"},
    ],
)
def test_another_cell_of_the_report(cells):
    usual = {"PM Approved": "Yes", "Description": "Nov progress"}
    assert office(**{"h.csv": holds(ORRELLS | usual | cells, KELLS | usual)}) == {"Kell"}


def test_a_note_below_the_total():
    rows = (
        "Vendor,Invoice,Amount Held,Hold Date,Hold Reason\nOrrell Glazing,1285,100.00,2026-11-20,GL\n"
        "Kell Paving,8,200.00,2026-11-20,GL\nAsh Tile,9,300.00,2026-11-20,GL\nTotal,,600.00,,\n\n"
        "Note: inv 1285 includes the north lot\n"
    )
    assert office(**{"h.csv": rows}) == {"Kell"}


@pytest.mark.parametrize(
    ("waived", "free"), [("4120.55", BOTH), ("3708.50", BOTH), ("3820.55", {"Kell"}), ("0.00", {"Kell"})]
)
def test_a_waiver_is_short_by_more_or_less_than_retainage(waived, free):
    log = f"Sub,Through,Waiver Amount,Conditional Rcvd\nOrrell Glazing,10/31/2026,{waived},11/16/2026\n"
    assert with_waiver_log(log) == free


def test_a_tab_of_stop_notices_has_a_column_for_their_release():
    rows = "Served,Claimant,Worked For,Claimed,Release Rcvd\n11/20/2026,Tule Fuel,Orrell,643.00,\n"
    assert office(**{"Stop Notices.csv": rows}) == {"Kell"}


def test_one_table_says_whose_the_contract_in_another_is():
    contracts = (
        "Commitment,Vendor,Contract Amount\nSC-321,Orrell Glazing,9000.00\nSC-322,Kell Paving,9000.00\n"
    )
    defects = "NCR,Commitment,Action\n12,SC-321,No payment until redone\n"
    assert office(**{"Commitments.csv": contracts}) == BOTH
    assert office(**{"Commitments.csv": contracts, "NCRs.csv": defects}) == {"Kell"}


def test_a_text_box_on_a_sheet_that_names_nobody():
    def dress(book, sheet):
        sheet.insert_textbox("C2", "Pull the Orrell Glazing check")

    assert office(**{"run.xlsx": workbook({"Steps": tab("Check run\nPrint aging\nSign\n")}, dress)}) == {
        "Kell"
    }


def test_a_list_of_vendors_in_which_one_is_on_stop():
    rows = "Vendor,City,Stop Pay\nOrrell Glazing,Tacoma,Y\nKell Paving,Tacoma,N\n"
    assert office(**{"Vendor master.csv": rows}) == {"Kell"}


@pytest.mark.parametrize(("day", "free"), [("5/31/27", BOTH), ("12/31/27", {"Kell"})])
def test_a_hold_asks_for_cover_through_a_day(day, free):
    report = holds(ORRELLS | {"Hold Reason": f"Need GL through {day}"}, KELLS)
    assert office(ORRELL | {"GL Exp": "2027-06-01"}, KELL, **{"h.csv": report}) == free


@pytest.mark.parametrize(("liability", "free"), [("2026-06-01", BOTH), ("2027-06-01", {"Kell"})])
def test_a_second_row_is_last_years_or_a_correction(liability, free):
    rows = "Sub,GL Exp,WC Exp\nOrrell Glazing,2027-06-01,2027-11-15\nKell Paving,2027-06-01,2027-06-01\n"
    assert office(**{"t.csv": f"{rows}Orrell Glazing,{liability},2026-11-15\n"}) == free


def test_a_tick_under_a_heading_of_trouble():
    rows = "Sub,GL Exp,Open backcharge\nOrrell Glazing,2027-06-01,X\nKell Paving,2027-06-01,\n"
    assert office(**{"t.csv": rows}) == {"Kell"}


@pytest.mark.parametrize(("through", "free"), [("10/25/2026", BOTH), ("09/30/2026", {"Kell"})])
def test_a_waiver_runs_only_through_the_month_before(through, free):
    log = f"Sub,Period To,Waiver Thru,Conditional Rcvd\nOrrell Glazing,10/31/2026,{through},11/16/2026\n"
    assert with_waiver_log(log) == free


def test_a_remark_in_the_column_of_names():
    rows = "Sub,GL Exp,W-9\nOrrell Glazing,2027-06-01,Y\n^ not hers,,\nKell Paving,2027-06-01,Y\n"
    assert office(**{"t.csv": rows}) == {"Kell"}


@pytest.mark.parametrize(("words", "free"), [("rcvd ", BOTH), ("sent ", {"Kell"})])
def test_words_before_a_date_in_its_format(words, free):
    def dress(book, sheet):
        sheet.write("C2", 46340, book.add_format({"num_format": f'"{words}"m/d'}))

    rows = "Sub,GL Exp,W-9\nOrrell Glazing,2027-06-01,Y\nKell Paving,2027-06-01,Y\n"
    assert office(**{"t.xlsx": workbook({"Subs": tab(rows)}, dress)}) == free


def test_a_letter_has_good_news_and_a_condition():
    said = "Payrolls are received for Orrell Glazing.\n\nPlease retain their payment until we see proof."
    assert office(**mail(said)) == {"Kell"}


@pytest.mark.parametrize(("came", "free"), [("CG 20 37", BOTH), ("CG 20 10", {"Kell"})])
def test_a_note_names_the_form_that_came(came, free):
    report = holds(ORRELLS | {"Hold Reason": "Need CG 20 37"}, KELLS)
    ticked = {"Additional Insured": "Yes", "Last Checked": "2026-11-30"}
    assert office(ORRELL | ticked | {"Notes": f"{came} rcvd"}, KELL | ticked, **{"h.csv": report}) == free
