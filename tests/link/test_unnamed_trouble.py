"""Trouble that gives no payee's name, or stands in a key, a text box or a side log. All is invented."""

import pytest

from tests.link.tables import holds, tracker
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


def test_words_in_a_dates_format():
    def dress(book, sheet):
        sheet.write("B2", 46539, book.add_format({"num_format": 'm/d/yy" applied for"'}))

    assert office(**{"t.csv": ROWS, "t.xlsx": workbook({"Subs": tab(ROWS)}, dress)}) == {"Kell"}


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
        ("Liens?", "yes", ""),
        ("Umb ($5M)", "$2M", "$5M"),
    ],
)
def test_an_odd_cell(header, odd, usual):
    umbrella = {"Umb Exp": "2027-06-01"}
    assert office(ORRELL | umbrella | {header: odd}, KELL | umbrella | {header: usual}) == {"Kell"}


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
        ("Form.csv", "Email,Is your general liability in force today?\njo@ogl.example,No\n", {"Kell"}),
        ("Lots.csv", "Job,Address,Notes\nOrchard Dental,4 Elm St,Bank froze the draws\n", {"Orrell"}),
    ],
)
def test_a_side_log_puts_only_those_in_it_in_doubt(name, rows, free):
    assert office(**{name: rows}) == free
