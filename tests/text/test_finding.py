"""Letters and forms find the same dates and amounts."""

from datetime import date
from decimal import Decimal

import pytest

from kit.text.dates import dates_in, dates_on_a_form, days_without_year
from kit.text.money import leading_money, money_in

DAY = date(2027, 3, 3)


@pytest.mark.parametrize(
    "written",
    [
        "3rd March 2027",
        "3 Mar 27",
        "3-Mar-27",
        "03MAR2027",
        "3rd of March, 2027",
        "3rd day of March , 20 27",
        "March 3rd, 2027",
        "Mar. 3 2027",
        "March3,2027",
        "3 March\n  2027",
        "3/3/27",
        "03 / 03 / 2027",
        "03-03-2027",
        "3.3.2027",
        "2027-03-03",
        "2027/03/03",
    ],
)
def test_a_date_among_words(written):
    text = f"It was signed {written}, in Tarnby."
    ((in_letter, *place),), (on_form,) = dates_in(text), dates_on_a_form(text)
    assert (in_letter.read(None), *place) == on_form == (DAY, 14, 14 + len(written))


@pytest.mark.parametrize("text", ["App 5 Mar 3, 2027", "App 5 - 3/3/27", "App 5 of March 3rd 2027"])
def test_a_number_before_a_date_is_not_its_day(text):
    assert [one.value.read(None) for one in dates_in(text)] == [DAY]
    assert [one.value for one in dates_on_a_form(text)] == [DAY]


@pytest.mark.parametrize("text", ["Marlow 3, 2027", "App 3 of March 2027", "March 2027", "3 Mar 10:15"])
def test_what_is_no_date(text):
    assert [*dates_in(text), *dates_on_a_form(text)] == []


@pytest.mark.parametrize("text", ["EXP03/03/202703/03/2028", "3/3/273/3/28"])
def test_a_forms_dates_may_run_together(text):
    assert [one.value for one in dates_on_a_form(text)] == [DAY, DAY.replace(year=2028)]


def test_a_year_left_blank_on_a_form_is_not_2020():
    assert list(dates_on_a_form("this 3rd day of March, 20 at Tarnby")) == []


def test_a_day_without_its_year():
    assert [one.value for one in days_without_year("on March 3rd, not 9 March 2026", 2027)] == [DAY]


@pytest.mark.parametrize("written", ["$48,250.00", "$ 48250", "US$48,250", "USD 48,250.00", "48,250.00"])
def test_an_amount(written):
    (found,) = money_in(f"We hold {written}, until then.")
    assert found.value.amount == leading_money(f"{written} only").value.amount == Decimal(48250)


@pytest.mark.parametrize("text", ["$2 million", "$1,000k", "$2.5M", "10%", "10/31/2026", "10-31-26"])
def test_what_is_no_amount(text):
    assert (list(money_in(text)), leading_money(text)) == ([], None)
