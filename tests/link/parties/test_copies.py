"""One invoice in several tables or letters is one payment."""

from decimal import Decimal

import pytest

import kit
from kit.app.files.loading import load_sources, read_options
from kit.read.sources import Source
from kit.views.tally import tally
from tests.read.tables.sheets import tab, workbook

HEADER = "Vendor,Invoice,Job,Amount Held,Hold Date,Hold Reason\n"
BY_JOB = f"{HEADER}Birch Electric,2021,Lakeview,900,12/21/2026,W-9"
LETTER = "December 28, 2026\nTo: Birch Electric\nWe are holding {} until we receive your W-9.\n{}"


def reviewed(**files):
    sources = [
        Source(f"{name}.xlsx", workbook({title: tab(text) for title, text in content.items()}))
        if isinstance(content, dict)
        else Source(f"{name}.txt", content.encode())
        for name, content in files.items()
    ]
    return kit.review(load_sources(sources, read_options(regime="standard")), as_of="2027-01-02")


def held(result):
    return tally(result.portfolio, result.portfolio.payments["payment_state"] == "held").totals


def codes(result):
    return {problem.code for problem in result.portfolio.reading_problems}


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "other",
    [
        "Vendor,Invoice,Amount Held,Hold Date,Hold Reason\nBirch Electric,2021,900,12/21/2026,W-9",
        "Vendor,Invoice,Amount Held\nBirch Electric,2021,900",
        "Vendor,Invoice,Hold Date,Hold Reason\nBirch Electric,2021,12/21/2026,W-9",
        "Vendor,Invoice,Job,Amount Held\nBirch Electric,2021,Lakeview,900",
    ],
)
def test_one_invoice_on_two_tabs_is_one_payment(other, step):
    result = reviewed(book=dict([("By Job", BY_JOB), ("By Vendor", other)][::step]))
    (payment,) = result.payments.to_dict("records")
    assert (payment["project"], payment["group"], held(result)) == ("Lakeview", "well_founded", {None: 900})


def test_one_number_on_two_jobs_or_from_two_payees_is_two_payments():
    other = BY_JOB.replace("Lakeview", "Orchard") + "\nAlder Roofing,2021,,900,12/21/2026,W-9"
    assert held(reviewed(book={"One": BY_JOB, "Two": other})) == {None: 2700}


def test_an_invoice_split_over_two_jobs_is_not_counted_again_as_a_whole():
    split = f"{BY_JOB}\nBirch Electric,2021,Orchard,100,12/21/2026,W-9"
    whole = "Vendor,Invoice,Amount Held\nBirch Electric,2021,1000"
    result = reviewed(book={"By Vendor": whole, "By Job": split})
    assert (len(result.payments), held(result)) == (2, {None: 1000})


def test_a_copy_with_another_amount_is_pointed_out():
    other = "Vendor,Invoice,Amount Held\nBirch Electric,2021,1000"
    assert "maybe_repeated" in codes(reviewed(book={"By Job": BY_JOB, "By Vendor": other}))


def test_an_invoice_that_was_released_and_held_again_is_held():
    result = reviewed(book={"On Hold": BY_JOB, "Released": BY_JOB.replace("12/21", "10/21")})
    assert (len(result.payments), held(result)) == (1, {None: 900})


def test_a_dollar_sign_and_a_bare_number_are_one_currency():
    dollars, euros = (BY_JOB.replace("2021", n).replace("900", m) for n, m in (("7", "$50"), ("8", "€5")))
    assert held(reviewed(a=BY_JOB, b=dollars, c=euros)) == {"USD": 950, "EUR": 5}


@pytest.mark.parametrize(
    "table",
    [
        "Invoice Gross Retainage Net Due\n2021 $1,000.00 $100.00 $900.00",
        "Invoice | Gross | Retainage | Net Due\n2021 | $1,000.00 | $100.00 | $900.00",
        "Invoice # Job Gross Amount Less Retainage Amount Due\n2021 Lakeview 1,000.00 100.00 900.00",
    ],
)
@pytest.mark.parametrize("files", [{}, {"report": BY_JOB}])
def test_a_letters_table_gives_its_net(table, files):
    result = reviewed(letter=LETTER.format("the following invoice", table), **files)
    assert result.payments[["amount_held", "group"]].values.tolist() == [[Decimal(900), "well_founded"]]


def test_a_letter_with_only_the_gross_is_about_the_listed_net():
    assert held(reviewed(report=BY_JOB, letter=LETTER.format("your payment of $1,000.00", ""))) == {None: 900}


def test_a_letter_that_may_be_about_a_listed_payment_is_pointed_out():
    result = reviewed(report=BY_JOB, letter=LETTER.format("your payment of $1,234.00", ""))
    assert "letter_unplaced" in codes(result)
