"""Headers that no list has are told by their words and their cells."""

import pytest

from tests.read.tables.sheets import HOLDS, Read


@pytest.mark.parametrize(
    "header",
    [
        "VEN_NAME,VOU_INV_CODE,OUTSTAND_AMT,HLD_ENTRY_DT,COMPL_ISSUE",
        "Who,Their #,How much,Since,Whats wrong",
        "Name of sub,Sub's bill,Still owed,Blocked on,Dana's notes",
    ],
)
def test_a_report_in_an_offices_own_words(header):
    read = Read(
        f"{header}\nAsh Grading,A-1042,900.00,12/15/26,no COI\nElm Tile,77-1,5.00,12/16/26,W-9\n", "Holds.csv"
    )
    columns = ("payee_name", "application_ref", "amount_cents", "hold_set_on")
    assert (read.holds(*columns)[0], read.memos[0]) == (
        ("Ash Grading", "A-1042", 90000, "2026-12-15"),
        ["no COI"],
    )
    assert (read.codes, f'"{header.split(",")[0]}" for the payee' in read.notes) == ([], True)


def test_a_column_of_another_tables_payees_or_jobs():
    read = Read("Outfit,At,GL,W9\nAsh Grading,2611,6/30/27,x\nBirch Electric,2604,6/30/27,x\n", beside=HOLDS)
    assert read.items("payee_name", "project")[0] == ("Ash Grading", "2611")
    assert '"Outfit" for the payee' in read.notes


def test_dates_follow_the_other_files_where_those_agree():
    tracker = "Vendor,GL Exp,W-9\nAsh Grading,3/1/27,x\n"
    read = Read(tracker, beside=HOLDS)
    assert (read.items("expires_on")[0], read.registers.needs_date_order) == ("2027-03-01", False)
    assert "month first, as the other files" in read.notes
    at_odds = Read(tracker, beside=HOLDS | {"more.csv": "Vendor,WC Exp,W-9\nAsh Grading,30/6/27,x\n"})
    assert "date_order" in at_odds.codes


def with_column(header, *cells):
    rows = "".join(f"Firm {at},6/30/27,{cell}\n" for at, cell in enumerate(cells))
    read = Read(f"Vendor,GL Exp,{header}\n{rows}", beside=HOLDS)
    assert read.codes == []
    return read


@pytest.mark.parametrize(
    ("header", "cell", "dates"),
    [
        ("Drug Test", "X", (None, None)),
        ("Background Check", "3/14/26", (None, "2026-03-14")),
        ("Zoning Ltr Exp", "3/14/26", ("2026-03-14", None)),
        ("Crane Card", "9/30/27", ("2027-09-30", None)),
    ],
)
def test_paperwork_that_the_policy_lacks(header, cell, dates):
    items = with_column(header, cell, "").items("requirement", "expires_on", "evidence_received", "blank")
    name = header.removesuffix(" Exp")
    assert items[1::2] == [(name, *dates, False), (name, None, None, True)]


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        *(
            (header, "3/14/26")
            for header in ("Contract Date", "Subcontract Date", "Start Date", "Last Payment")
        ),
        *(
            (header, "N")
            for header in ("1099", "Active", "DBE", "Union Shop", "Joint Check Y/N", "PW", "OCIP")
        ),
        ("WC Exemption Exp", ""),
    ],
)
def test_what_is_no_paperwork_is_no_requirement(header, cell):
    assert with_column(header, cell).items("requirement", "blank") == [("GL", False)]


def test_an_email_column_gives_the_contact():
    assert with_column("AR e-mail", "ar@ash.example").items("contact") == ["ar@ash.example"]


@pytest.mark.parametrize("header", ["Uncond thru", "Released Thru", "CPR current thru", "Last CPR W/E"])
def test_a_cell_that_says_what_is_covered_through(header):
    items = with_column(header, "10/31/26", "Oct", "", "n/a").items(
        "period", "is_through", "flag_status", "blank"
    )
    assert items[1::2] == [
        ("2026-10-31", True, "satisfied", False),
        ("Oct", True, "satisfied", False),
        (None, True, "not_received", True),
        (None, False, "waived", False),
    ]
