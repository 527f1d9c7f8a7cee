"""Trouble that gives no payee's name, or stands in a key, a text box or a side log. All is invented."""

import pytest

from kit.read.documents.messages import has_a_catch
from kit.reasons.note_words import ends_cover
from tests.link.checklist.test_faults import RENEWED
from tests.link.documents.cases import Office, certificate, coverage, document, item
from tests.link.tables import holds, items, tracker
from tests.link.test_hidden_trouble import KELL, ORRELL, mail, office
from tests.read.tables.sheets import tab, workbook

BOTH = {"Orrell", "Kell"}
ROWS = "Subcontractor,GL Exp,W-9,Group\nOrrell Glazing,2027-06-01,Y,C\nKell Paving,2027-06-01,Y,A\n"


@pytest.mark.parametrize(
    ("text", "free"),
    [
        ("Nothing goes to the glazier until I say so.", {"Kell"}),
        ("The paving sub stays unpaid until the retest passes.", {"Orrell"}),
        ("No checks to the roofer.", set()),  # nobody's name says who that is
        ("The paving sub starts on Monday.", BOTH),
        ("The owner's check bounced. Pay no subs on Orchard Dental.", {"Orrell"}),
        ("The Orrel Glazing people broke a window.", {"Kell"}),
    ],
)
def test_a_message_speaks_of_a_trade_or_a_job(text, free):
    assert office(**mail(text)) == free


@pytest.mark.parametrize(
    ("line", "free"),
    [
        ("Per Glenn: no checks to the glazier until the leak is fixed", {"Kell"}),
        ("12/1 - license GZ-448213 is suspended", {"Kell"}),
        ("Fenn Surety is in liquidation", {"Kell"}),
        ("No checks without a current certificate", BOTH),
    ],
)
def test_a_line_below_the_tracker(line, free):
    rows = tracker(ORRELL | {"Carrier": "Fenn Surety"}, KELL | {"Carrier": "Oxbow Mutual"})
    assert office(**{"t.csv": f"{rows}\n{line}\n"}) == free


def test_a_list_of_names_below_the_tracker():
    assert office(**{"t.csv": f"{ROWS}\nNo checks without Ray's OK\nAsh Tile\nOrrell\n"}) == {"Kell"}


def test_a_list_of_names_beside_the_tracker():
    beside = {"Not in any check run": "Orrell Glazing"}
    assert office(ORRELL, KELL, {"Subcontractor": "Ash Tile"} | beside) == {"Kell"}


def test_words_in_a_dates_format():
    def dress(book, sheet):
        sheet.write("B2", 46539, book.add_format({"num_format": 'm/d/yy" applied for"'}))

    assert office(**{"t.csv": ROWS, "t.xlsx": workbook({"Subs": tab(ROWS)}, dress)}) == {"Kell"}


@pytest.mark.parametrize(("verb", "ends"), [("is to be", True), ("shall be", True), ("cannot be", False)])
def test_cover_that_is_going_to_end(verb, ends):
    assert ends_cover(f"The policy {verb} cancelled") == ends


def test_a_reports_title_holds_nobody():
    report = holds({"Hold Reason": "GL", "Job": "Millrace Apts"})
    assert office(**{"h.csv": f"Payments on hold for Millrace Apts\n{report}"}) == {"Orrell"}


@pytest.mark.parametrize(
    ("cell", "text", "free"),
    [
        ("F2", "WC dropped", {"Kell"}),
        ("F2", "Kell's WC dropped", {"Orrell"}),
        ("F9", "Update on Fridays", BOTH),
    ],
)
def test_a_text_box(cell, text, free):
    book = workbook({"Subs": tab(ROWS)}, lambda _, sheet: sheet.insert_textbox(cell, text))
    assert office(**{"t.csv": ROWS, "t.xlsx": book}) == free


@pytest.mark.parametrize(
    ("key", "font", "free"),
    [
        (["Group C", "attorney approves every check"], {}, {"Kell"}),
        (["C = in a dispute"], {}, {"Kell"}),
        (["Group D", "attorney approves every check"], {}, BOTH),
        (["Italics = told by phone, no certificate yet"], {"italic": True}, {"Kell"}),
        (["Blue italic date", "no certificate yet"], {"italic": True, "font_color": "blue"}, {"Kell"}),
        (["Red = cancelled"], {"italic": True}, BOTH),
    ],
)
def test_a_key_on_another_tab(key, font, free):
    def dress(book, sheet):
        if sheet.name == "Subs":
            sheet.write("B2", "2027-06-01", book.add_format(font))

    book = workbook({"Subs": tab(ROWS), "Key": [["How to read it"], key]}, dress)
    assert office(**{"t.csv": ROWS, "t.xlsx": book}) == free


@pytest.mark.parametrize(
    ("mark", "footnote"), [(" (1)", "(1) shop work only"), ("**", "X = received   ** = agent has no record")]
)
def test_a_footnote(mark, footnote):
    rows = ROWS.replace("Orrell Glazing", f"Orrell Glazing{mark}")
    assert office(**{"t.csv": f"{rows}\n{footnote}\n"}) == {"Kell"}


@pytest.mark.parametrize(
    ("header", "odd", "usual"),
    [
        ("GL Policy #", "not bound yet", "GL-100"),
        ("GL Carrier", "None since 11/20", "Oxbow Mutual"),
        ("GL Carrier", "Fenn Surety (policies ended 11/28)", "Oxbow Mutual"),
        ("Back Wages Due", "3184.60", ""),
        ("GL Policy #", "using his uncle's", "on file"),
        ("Open Punch Items", "14", "0"),
        ("In Force 12/31", "N", "Y"),
        ("GL Term Date", "2026-11-22", ""),
        ("Liens?", "yes", ""),
        ("Umb ($5M)", "$2M", "$5M"),
    ],
)
def test_an_odd_cell(header, odd, usual):
    umbrella = {"Umb Exp": "2027-06-01"}
    assert office(ORRELL | umbrella | {header: odd}, KELL | umbrella | {header: usual}) == {"Kell"}


def test_a_bond_for_a_tenth_of_the_contract():
    sums = {"Contract Value": "500000"}
    assert office(ORRELL | sums | {"Bond Amount": "50000"}, KELL | sums | {"Bond Amount": "500000"}) == {
        "Kell"
    }


@pytest.mark.parametrize(("through", "free"), [("2026-10-15", {"Kell"}), ("2026-10-31", BOTH)])
def test_a_logged_waiver_that_stops_short_of_its_draw(through, free):
    log = "Sub,Draw,Period To,Conditional Rcvd,Waiver Through\n"
    log += f"Orrell Glazing,2,2026-10-31,2026-11-24,{through}\n"
    assert office(**{"log.csv": log}) == free


def test_a_through_date_is_no_receipt():
    log = "Sub,Draw,Period To,Cond Rcvd,Waiver Thru\nOrrell Glazing,2,2026-10-31,11/21 sent,2026-10-31\n"
    report = holds({"Hold Reason": "Oct waiver", "Invoice Date": "2026-10-31"})
    assert office(**{"h.csv": report, "log.csv": log}) == set()
    assert office(**{"h.csv": report, "log.csv": log.replace("11/21 sent", "2026-11-24")}) == {"Orrell"}


def test_a_vendor_who_is_on_stop():
    vendors = "Vendor,Pay Status,Left To Bill\nOrrell Glazing,Stop Pay,169812\nKell Paving,Active,108380\n"
    assert office(**{"Vendors.csv": vendors}) == {"Kell"}


def test_employees_beside_an_exemption():
    exempt = {"WC Exp": "Exempt"}
    assert office(ORRELL | exempt | {"Employees": "9"}, KELL | exempt | {"Employees": "0"}) == {"Kell"}


def test_a_limit_below_the_one_in_its_description():
    row = {"Requirement": "General Liability $2,000,000"}
    listed = items(row | {"Limit": "500000"}, row | {"Vendor": "Kell Paving", "Limit": "2000000"})
    assert office(**{"t.csv": listed}) == {"Kell"}


@pytest.mark.parametrize(
    ("text", "is_one"),
    [
        ("The attached did not come from our office.", True),
        ("Renewal attached. One thing: the new GL leaves out condos.", True),
        ("The attached went out by mistake. Nothing was bound.", True),
        ("Attached. The carrier did not reply.", True),
        ("Here it is. If you have not had the first, tell me.", False),
        ("Attached. Please do not hesitate to call.", False),
    ],
)
def test_a_catch_in_a_cover_note(text, is_one):
    assert has_a_catch(text) == is_one


def test_a_cover_note_is_about_whoever_its_attachment_is_from():
    note = document("other", party=None, name="re.eml", hint="RE: certificate")
    assert Office(*RENEWED, note, certificate(name="re.eml > coi.pdf")).nothing_open == []
    assert Office(*RENEWED, note, certificate(name="coi.pdf")).nothing_open == ["1181"]


def test_more_was_billed_than_the_contract_allows():
    billed = {"Billed to Date": "21000", "Original Contract": "20000"}
    assert office(ORRELL | billed | {"COs": "0"}, KELL | billed | {"COs": "1500"}) == {"Kell"}


@pytest.mark.parametrize(("code", "free"), [("INS", BOTH), ("INS,H7", {"Kell"}), ("C2", {"Kell"})])
def test_a_hold_code_that_is_not_known(code, free):
    kell = {"Vendor": "Kell Paving", "Invoice": "8", "Hold Code": "INS"}
    report = holds({"Hold Code": code, "Hold Reason": "GL"}, kell | {"Hold Reason": "GL"})
    assert office(**{"h.csv": report}) == free


@pytest.mark.parametrize(
    ("name", "rows", "free"),
    [
        ("Advances.csv", "Who,Date,Advanced,Recovered\nOrrell Glazing,11/23/2026,500.00,no\n", {"Kell"}),
        ("Stop notices.csv", "Claimant,Sub,Claim,Released\nTule Pipe,Orrell Glazing,900.00,\n", {"Kell"}),
        ("Stop notices.csv", "Claimant,Sub,Claim,Released\nTule Pipe,Orrell Glazing,900.00,9/2/26\n", BOTH),
        (
            "Hand checks.csv",
            "Date,Check #,Paid To,For,Amount\n11/23/26,2207,City of Brayle,permit,212.00\n",
            BOTH,
        ),
        (
            "SL Backcharges.csv",
            "BC No,Sub,Description,Cost\nB-8,Orrell Glazing,Repair the lift,75.00\n",
            {"Kell"},
        ),
        ("Advances.csv", "Sub,Date,Advanced\nOrrell Glazing,11/23/2026,500.00\n", {"Kell"}),
        ("Form.csv", "Email,Is your general liability in force today?\njo@ogl.example,No\n", {"Kell"}),
        ("Lots.csv", "Job,Address,Notes\nOrchard Dental,4 Elm St,Bank froze the draws\n", {"Orrell"}),
    ],
)
def test_a_side_log_puts_only_those_in_it_in_doubt(name, rows, free):
    assert office(**{name: rows}) == free


@pytest.mark.parametrize(
    "cells",
    [
        {"Hold Reason": "GL, goes out w/ district's Nov check"},
        {"Hold Reason": "GL incl. their trucker Zeller Hauling"},
        {"Hold Reason": "second tier COI"},
        {"Hold Reason": "GL + b/c"},
        {"Description": "Nov hauling, same tickets we paid on 2870"},
        {"Invoice Status": "Held, disputed"},
    ],
)
def test_a_catch_in_the_hold_report(cells):
    usual = {"Hold Reason": "GL", "Invoice Status": "Held"}
    report = holds(usual | cells, usual | {"Vendor": "Kell Paving", "Invoice": "8"})
    assert office(**{"h.csv": report}) == {"Kell"}


@pytest.mark.parametrize(
    ("lines", "free"),
    [
        (("INVOICE", "Tarn Glass", "Panes for the lobby"), ["1181"]),
        (
            (
                "Sable Funding",
                "Tarn Glass has sold us its accounts, among them invoice 1181, so remit to us.",
            ),
            [],
        ),
        (("Renewal Proposal", "Tarn Glass", "Coverage is not bound until we have the deposit."), []),
    ],
)
def test_only_a_paper_with_a_bills_title_is_harmless(lines, free):
    paper = document("other", party=None, hint="scan.pdf\n" + " ".join(lines), lines=lines, pages=(1,))
    assert Office(*RENEWED, paper).nothing_open == free


def test_an_endorsement_that_was_not_understood():
    assert Office(*RENEWED, document("endorsement")).nothing_open == []


@pytest.mark.parametrize(("comp_ends", "free"), [("2026-11-15", []), ("2026-08-01", ["1181"])])
def test_a_date_for_comp_that_was_copied_from_a_certificate_without_it(comp_ends, free):
    comp = item("WC", "Compliant", comp_ends, checked="2025-11-21")
    assert Office(*RENEWED, comp, certificate(coverage(expires="2026-11-15"))).nothing_open == free


def test_a_certificate_for_another_firm_has_a_number_that_is_the_payees():
    other = certificate(party="Westmarch Holdings", lines=("1181",))
    assert Office(*RENEWED, other).nothing_open == []
    assert Office(*RENEWED, other.model_copy(update={"lines": ()})).nothing_open == ["1181"]
