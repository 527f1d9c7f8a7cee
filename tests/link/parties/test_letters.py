from datetime import date
from decimal import Decimal

import pytest

import kit
from kit.link.parties.jobs import Jobs
from tests.read.letters.cases import CASES
from tests.read.letters.reviewing import CONTRACTOR, HEADER, LETTER, cited, codes, reviewed, taken_in

RELEASE = "November 19, 2026\nOsprey Paving\nThe hold on invoice 6120 has been lifted.\n"


def test_the_contractors_notices_give_their_holds():
    review = kit.review(kit.load(CONTRACTOR / "notices", regime="standard"), as_of="2026-11-20")
    columns = ["payee_name", "application_ref", "amount_held", "group", "provisional"]
    assert sorted(review.payments[columns].to_numpy().tolist()) == [
        ["Brightwater Plumbing", "App 5", Decimal("31750.50"), "well_founded", True],
        ["Fennick Concrete", "5520", Decimal("40125.00"), "well_founded", True],
        ["Juniper Ridge Sitework", "JR-311", Decimal("22900.00"), "well_founded", True],
    ]
    assert sorted(cited(review)) == [
        "certified_payroll", "certified_payroll", "conditional", "subcontractor_licence", "workers_comp",
    ]  # fmt: skip


def test_notices_that_repeat_the_report_change_nothing():
    tables = sorted((CONTRACTOR / "week1").glob("*.xlsx"))
    alone, both = (
        kit.review(kit.load(paths, regime="standard"), as_of=date(2026, 12, 1)).payments
        for paths in (tables, [*tables, CONTRACTOR / "notices"])
    )
    columns = ["application_ref", "amount_held", "group", "provisional"]
    assert both[columns].equals(alone[columns])


@pytest.mark.parametrize(
    ("row", "payments"),
    [
        ("Osprey Paving LLC,24-101,6120,950", 1),
        ("Osprey Paving & Grading,24-101,INV-06120,950", 1),
        ("Osprey Paving,,6120,950", 1),
        ("Osprey Paving,24-102,6120,900", 2),
        ("Osprey Paving,24-101,6121,900", 2),
        ("Kestrel Masonry,24-101,6120,900", 2),
    ],
)
def test_a_letter_and_a_row_for_one_invoice_are_one_payment(row, payments):
    review = reviewed({"holds.csv": f"{HEADER}{row},2026-11-13,Bond rider\n", "letter.txt": LETTER})
    assert len(review.payments) == payments
    assert sorted(cited(review)) == ["bond_rider", "w9_tax_form"]
    assert "letter_unconfirmed" in codes(review)


def test_a_letter_is_checked_against_the_tracker():
    tracker = "Subcontractor,GL Exp,W-9\nOsprey Paving Inc,2027-05-01,Received\n"
    review = reviewed({"tracker.csv": tracker, "letter.txt": LETTER})
    assert review.payments[["group", "provisional"]].to_numpy().tolist() == [["held_for_no_reason", True]]


def test_a_copy_counts_once_and_a_later_release_ends_the_hold():
    assert len(reviewed({"a.txt": LETTER, "b.txt": LETTER}).payments) == 1
    assert reviewed({"b.txt": LETTER, "a.txt": RELEASE}).payments.empty


def test_a_release_does_not_outrank_the_report():
    review = reviewed(
        {"holds.csv": f"{HEADER}Osprey Paving,24-101,6120,900,2026-11-13,W-9\n", "a.txt": RELEASE}
    )
    assert review.payments[["group", "provisional"]].to_numpy().tolist() == [["well_founded", True]]
    assert "letter_differs" in codes(review)


def test_a_letter_with_no_reason_is_undetermined():
    review = reviewed({"a.txt": "November 16, 2026\nOsprey Paving\nInvoice 6120 is on hold. Call me."})
    assert review.payments["group"].tolist() == ["undetermined"]


def test_a_date_of_two_readings_waits_for_the_date_order():
    files = {"a.txt": LETTER.replace("November 16, 2026", "11/12/2026") + "Ask us about the cheque.\n"}
    assert "date_order" in codes(reviewed(files))
    assert reviewed(files, date_order="mdy").payments["group"].tolist() == ["well_founded"]


def test_a_letter_with_a_table_of_invoices_is_no_report():
    review = reviewed({"a.txt": CASES["a table with a reason for each invoice"][0].text})
    assert review.payments["payee_name"].tolist() == ["Brightwater Plumbing LLC"] * 3


@pytest.mark.parametrize(("amount", "currencies"), [("950.00", 1), ("$950.00", 1), ("£950.00", 2)])
def test_a_letters_dollar_sign_is_no_second_currency_beside_bare_numbers(amount, currencies):
    report = f"{HEADER}Kestrel Masonry,24-101,77,{amount},2026-11-10,W-9\n"
    payments = reviewed({"holds.csv": report, "letter.txt": LETTER}).payments
    assert (len(payments), payments["amount_currency"].nunique(dropna=False)) == (2, currencies)


@pytest.mark.parametrize(
    ("row", "payments"),
    [
        ("Ospray Paving,24-101,6120,900", 1),
        ("Ospray Paving,24-101,6120,950", 2),
        ("Osprey,24-101,6120,950", 1),
        ("Osprey Paving,24-101,,900", 1),
        ("Osprey Paving,24-101,,950", 2),
    ],
)
def test_an_equal_amount_makes_up_for_a_misspelt_name_or_a_missing_number(row, payments):
    other = "Kestrel Masonry,24-101,77,10,2026-11-13,W-9\n"
    review = reviewed({"holds.csv": f"{HEADER}{other}{row},2026-11-13,Bond rider\n", "letter.txt": LETTER})
    assert len(review.payments) == 1 + payments


@pytest.mark.parametrize(
    "about", ["invoice 6120 ($900.00)", "invoice 6120 ($100.00)", "invoice 6120", "$100.00"]
)
def test_a_letter_joins_the_progress_line_and_never_the_retainage(about):
    report = (
        f"{HEADER}Osprey Paving,24-101,6120,100,2026-11-13,Retainage\n"
        "Osprey Paving,24-101,6120,900,2026-11-13,Bond rider\n"
    )
    review = reviewed({"holds.csv": report, "letter.txt": LETTER.replace("invoice 6120 ($900.00)", about)})
    reasons = dict(review.payments[["amount_held", "reason_text"]].to_numpy().tolist())
    assert reasons.keys() == {100, 900}
    assert reasons[100] == "Retainage"
    assert "W-9" in reasons[900]


def test_a_letters_hold_is_compared_only_with_those_that_it_may_be(monkeypatch):
    compared = []
    monkeypatch.setattr(Jobs, "is_job", lambda *jobs: compared.append(jobs))
    rows = [f"Osprey Paving,24-101,{7000 + at},900,2026-11-13,W-9\n" for at in range(20)]
    letters = {f"{at}.txt": LETTER.replace("6120", str(7000 + at)) for at in range(20)}
    portfolio = taken_in({"holds.csv": HEADER + "".join(rows), **letters}).portfolio
    assert len(portfolio.payments) == len(compared) == 20
