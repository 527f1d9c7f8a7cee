from decimal import Decimal

import pytest

from tests.desk import FILES, HOLDS, office, sources

OFFICE = office()
HEADER = "Vendor,Job,Invoice,Description,Amount\n"


def screened(text, against=OFFICE, name="run.csv"):
    return against.screen(sources({name: text}))


ANSWERS = {
    "Ashgill Roofing,Depot,83,Nov progress": ("clear", ""),
    "ASHGILL ROOFING INC,Depot,82,Nov progress": ("clear", "hold report lists it"),
    "ASHGILL ROOFI,Depot,82,Nov progress": ("clear", "hold report lists it"),
    "Brindle Scaffold,Depot,B-1,Oct progress": ("clear", ""),
    "Dunmore Steel,Depot,D-4,Oct progress": ("clear", ""),
    "Brindle Scaffold,Depot,B-2,Nov progress": ("something_open", "Conditional waiver (Nov 2026): owed"),
    "Ashgill Roofing,Depot,84,Jan progress": ("something_open", "Conditional waiver (Jan 2027): owed"),
    "Orrell Glazing,Depot,72,Nov progress": ("something_open", "expired on 30 Nov 2026"),
    "Elmhurst Signs,,E-1,": ("something_open", "W-9"),
    "Dunmore Steel,,D-5,": ("something_open", "Backcharge dispute"),
    "Farrow Concrete,Depot,F-2,Nov progress": ("something_open", "Tax levy"),
    "Corwin Paving,Depot,C-1,Nov progress": ("unknown", "IRS levy"),
    "Nobody Known,Depot,N-1,Nov progress": ("unknown", "payee is not on file"),
    "Garrow Tile,Depot,G-1,Nov progress": ("unknown", "tracker has nothing"),
    "Dunmore Steel,Harbour School,D-9,Nov progress": ("unknown", "job is not on file"),
}


def test_each_invoice_gets_one_answer_and_its_reason():
    run = screened(HEADER + "".join(f"{row},{at}.00\n" for at, row in enumerate(ANSWERS, 1)))
    found = dict(zip(ANSWERS, run.payments, strict=True))
    assert {row: one.screen for row, one in found.items()} == {row: one for row, (one, _) in ANSWERS.items()}
    assert [row for row, (_, why) in ANSWERS.items() if why not in " ".join(found[row].reasons)] == []
    assert run.total().totals == {None: Decimal(120)}


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "Dunmore Steel,Depot,App 5,Nov progress,700.00\n",
        "Vendor,Amount\nDunmore Steel,650.00\n",
        HEADER + "Ashgill Roofing,Depot,83,Nov progress,?\n",
        "Vendor,Invoice,Amount,Hold\nAshgill Roofing,83,5.00,Y\n",
        "Vendor,Invoice,Amount,Memo\nAshgill Roofing,83,5.00,DO NOT PAY\n",
    ],
)
def test_what_may_be_on_hold_or_is_unread_is_not_clear(text):
    assert [one.screen for one in screened(text).payments] == ["unknown"]


SHAPES = {
    "register": """Pre-Check Register
Invoice,Inv Date,Gross,Discount,Retainage,Net
Vendor: Ashgill Roofing
83,11/30/2026,"1,000.00",20.00,100.00,880.00
79,10/31/2026,500.00,0.00,50.00,450.00
,Vendor Total:,"1,500.00",20.00,150.00,"1,330.00"
Vendor: Orrell Glazing
71,11/30/2026,"1,000.00",0.00,100.00,900.00
,Report Total:,"2,500.00",20.00,250.00,"2,230.00"
""",
    "a check's total on each row": """Check No,Date,Vendor,Invoice,Gross,Retention,Discount,Check Amount
101,12/18/2026,Ashgill Roofing,83,1000.00,100.00,20.00,1330.00
101,12/18/2026,Ashgill Roofing,79,500.00,50.00,0.00,1330.00
102,12/18/2026,Orrell Glazing,71,1000.00,100.00,0.00,900.00
""",
    "a caption for each check": """Invoice,Inv Date,Amount Paid,Invoice Amt
Check 10231   Ashgill Roofing
83,11/30/2026,880.00,900.00
79,10/31/2026,450.00,450.00
Check 10232   Orrell Glazing
71,11/30/2026,900.00,900.00
""",
    "part of a balance, by line": """Vendor,Bill No.,GL,Open Balance,Payment
Ashgill Roofing,83,5010,600.00,440.00
Ashgill Roofing,83,5020,600.00,440.00
Ashgill Roofing,79,5010,450.00,450.00
Orrell Glazing,71,5010,900.00,900.00
""",
    "open payables": """Vendor,Invoice,Original Amount,Amount Paid,Balance,Status
Ashgill Roofing,83,1000.00,120.00,880.00,Open
Ashgill Roofing,79,450.00,0.00,450.00,Open
Orrell Glazing,71,900.00,0.00,900.00,Open
""",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_check_run_is_read_as_accounting_prints_it(shape):
    run = screened(SHAPES[shape])
    assert [(one.name, one.amount, one.screen) for one in run.payments] == [
        ("83", 880, "clear"),
        ("79", 450, "clear"),
        ("71", 900, "something_open"),
    ]
    assert run.problems == []


def test_the_month_after_the_trackers_last_column_is_not_clear():
    (one,) = screened(HEADER + "Ashgill Roofing,Depot,84,Dec progress,5.00\n").payments
    assert (one.screen, one.reasons) == ("something_open", ["Conditional waiver (Dec 2026): owed."])


def test_a_run_whose_total_is_more_than_its_rows_is_not_all_clear():
    rows = "Vendor,Invoice,Amount\nAshgill Roofing,83,5.00\nAshgill Roofing,79,4.00\n"
    assert [screened(f"{rows}Total,,{total}\n").is_clear for total in ("9.00", "19.00")] == [True, False]


def test_the_hold_report_itself_can_be_screened():
    run = screened(HOLDS, name="holds.csv")
    assert [one.screen for one in run.payments] == [
        "something_open",
        "something_open",
        "clear",
        "something_open",
    ]


def test_a_file_that_lists_no_payments_is_an_error():
    run = screened("Dear Pat,\n\nLunch is at noon.\n", name="note.txt")
    assert (run.payments, run.is_clear, run.problems[0].severity) == ([], False, "error")


def test_a_cancellation_counts_before_its_day():
    notice = (
        "From: desk@agency.example\nDate: Thu, 10 Dec 2026 09:00:00 +0000\nSubject: Cancellation\n\n"
        "The general liability policy for Ashgill Roofing is cancelled effective 01/15/2027.\n"
    )
    (one,) = screened(
        HEADER + "Ashgill Roofing,Depot,83,Nov,5.00\n", office(FILES | {"notice.eml": notice})
    ).payments
    assert (one.screen, one.reasons) == ("something_open", ["General liability: cancelled from 15 Jan 2027."])


def test_a_name_that_one_log_shortens_is_still_the_payees():
    short = FILES | {"waivers.csv": FILES["waivers.csv"].replace("Brindle Scaffold", "Brindle")}
    (one,) = screened(HEADER + "Brindle Scaffold,Depot,B-2,Nov progress,5.00\n", office(short)).payments
    assert (one.screen, one.reasons) == ("something_open", ["Conditional waiver (Nov 2026): owed."])
