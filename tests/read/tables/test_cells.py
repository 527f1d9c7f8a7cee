"""Dates, amounts and status words in a register's cells."""

import pytest

from tests.read.intake.reading import Read, one_row, register


def checks(*dates, **options):
    read = Read(
        register(*({"Pay_App": f"PA-{n}", "Last_Verified": day} for n, day in enumerate(dates))), **options
    )
    return [payment["items"][0]["last_verified"] for payment in read.payments], read


@pytest.mark.parametrize(
    "written",
    [
        *("2027-03-04", "2027/03/04", "4 March 2027", "Mar 4, 2027", "04-Mar-27", "04.03.2027", "20270304"),
        *("46450", "46450.75", "2027-03-04 17:30:00", "2027-03-04T23:59:59.123Z", "Mar 4, 2027 5:30 PM"),
    ],
)
def test_a_date_that_reads_one_way(written):
    assert checks(written)[0] == ["2027-03-04"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (("12/31/2026", "12/01/2026"), ["2026-12-31", "2026-12-01"]),
        (("31/12/2026", "12/01/2026"), ["2026-12-31", "2026-01-12"]),
        (("3042027", "02282027"), ["2027-03-04", "2027-02-28"]),
    ],
)
def test_one_order_holds_for_the_file(written, meant):
    assert checks(*written)[0] == meant


def test_ambiguous_dates_are_unknown_until_the_order_is_given():
    dates, read = checks("03/04/2027", "02/01/2027")
    assert dates == [None, None]
    assert "Also on row 3." in read.said("--date-order").message
    assert checks("03/04/2027", date_order="dmy")[0] == ["2027-04-03"]


def test_dates_that_disagree_about_the_order_do_not_settle_it():
    assert checks("12/31/2026", "31/12/2026", "12/01/2026")[0] == ["2026-12-31", "2026-12-31", None]


@pytest.mark.parametrize("written", ["2027-02-30", "see e-mail", "#N/A", "#VALUE!", "########", "0", "?"])
def test_what_is_no_date_is_unknown_and_not_never(written):
    read = Read(one_row(Last_Verified=written))
    assert (read.verdicts, read.said("is not a date").line) == ({"PA-1": [None]}, 2)


@pytest.mark.parametrize("written", ["", "-", "n/a", "Never", "none", "NULL"])
def test_what_says_there_is_no_date(written):
    assert Read(one_row(Last_Verified=written)).verdicts == {"PA-1": ["never_verified"]}


def test_an_upload_is_dated_in_the_zone_given():
    text = one_row(Evidence_Received="2027-03-04T02:00:00Z")
    assert Read(text).verdicts == {"PA-1": ["superseded_by_evidence"]}
    assert Read(text, timezone="America/Chicago").verdicts == {"PA-1": ["current"]}


def test_a_check_over_a_year_after_the_hold_gets_a_warning():
    assert Read(one_row(Last_Verified="2072-03-03")).said("over a year").severity == "warning"


def test_a_date_after_the_file_was_drawn_is_unknown():
    read = Read(one_row(File_Drawn="2027-03-22", Evidence_Received="2027-04-01"))
    assert (read.only["items"][0]["unknown"], read.said("later than").line) == (["evidence_received"], 2)


@pytest.mark.parametrize(
    ("written", "amount", "currency"),
    [
        ("$48,250.00", "48250.00", "USD"),
        ("48.250,00 €", "48250.00", "EUR"),
        ("48 250,5", "48250.50", None),
        ("(1,200.00)", "-1200.00", None),
        ("9100.499999999999", "9100.50", None),
        ("$ -", None, None),
    ],
)
def test_an_amount(written, amount, currency):
    read = Read(one_row(Amount_Held=written))
    assert (read.only["amount_held"], read.only["amount_currency"], read.errors) == (amount, currency, [])


@pytest.mark.parametrize("written", ["lots", "1,2,3", "4.8E+04", "9" * 20])
def test_what_is_no_amount_is_unknown(written):
    read = Read(one_row(Amount_Held=written))
    assert (read.only["unknown"], read.said("not an amount").line) == (["amount_held"], 2)


def test_references_that_were_taken_for_numbers():
    def references(*cells):
        return list(Read(register(*({"Pay_App": cell} for cell in cells))).verdicts)

    assert references("1181.0", "2207.0") == ["1181", "2207"]
    assert references("3.0", "3.1") == ["3.0", "3.1"]
    assert Read(one_row(Pay_App="1.23457E+11")).said("has rounded").line == 2


def test_a_placeholder_is_no_reference():
    read = Read(register({"Item_Ref": "N/A"}, {"Item_Ref": "N/A", "Requirement": "W-9"}))
    assert read.only["hold_cited_refs"] == ["certificate_of_insurance", "w9_tax_form"]
    assert Read(one_row(Pay_App="#REF!")).said("has no reference").line == 2


def test_a_currency_may_be_named_in_a_column_or_a_header():
    assert Read(one_row(Amount_Held="$5", Currency="cad")).only["amount_currency"] == "CAD"
    assert Read(one_row().replace("Amount Held", "Amount Held (EUR)")).only["amount_currency"] == "EUR"
    assert Read(one_row(Amount_Held="€5", Currency="GBP")).only["unknown"] == ["amount_held"]


@pytest.mark.parametrize(
    ("flag", "words"),
    {
        "satisfied": ["compliant", "Approved"],
        "waived": ["not_required", "exempt", "Not Tracking", "Not Applicable"],
        "not_received": ["Not Received", "not_submitted", "Awaiting COI"],
        "deficient": ["revise_and_resubmit", "rejected"],
        "open": ["non_compliant", "not_compliant"],
        "awaiting_review": ["Submitted", "review_pending", "Under Review", "To Review"],
        None: ["Received", "undecided", "overridden", "Active", "1", "2", "3", "N/A", ""],
    }.items(),
)
def test_status_words(flag, words):
    read = Read(register(*({"Item_Ref": f"CI-{n}", "Status": word} for n, word in enumerate(words))))
    assert [item["flag_status"] for item in read.only["items"]] == [flag] * len(words)
    assert len(read.errors) == (0 if flag else len(words))
