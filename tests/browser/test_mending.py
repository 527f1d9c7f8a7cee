import pytest
from playwright.sync_api import expect

from evals.bench.browser import go_to, settle
from tests.browser.clicking import click_row
from tests.browser.test_uploads import drop

pytestmark = pytest.mark.browser

# The balance is under "Col7", and the tracker knows the glazier by its owner's name.
HOLDS = """Vendor,Invoice,Amount Held,Col7,Hold Date,Regime,Reason for Hold
Big Sky Windows,1041,5000.00,4500.00,2026-03-02,standard,COI
Ashgill Roofing,1042,1000.00,900.00,2026-03-02,standard,W-9
"""
TRACKER = """Vendor,GL Exp,WC Exp,W-9
Dana Orrell,2099-01-01,2099-01-01,Yes
Ashgill Roofing,2099-01-01,2099-01-01,No
"""


def type_in(page, label, option):
    picker = page.get_by_role("combobox", name=label)
    picker.hover()  # scrolling closes an open list, so let it end first
    page.wait_for_timeout(1_000)
    picker.click()
    picker.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def test_a_wrong_column_and_a_missed_payee_are_mended_on_screen(page, app):
    drop(page, app, {"holds.csv": HOLDS, "tracker.csv": TRACKER})
    expect(page.get_by_text("Held in all: 2 payments, 6,000.00")).to_be_visible()
    expect(page.locator(".cells", has_text="Col7")).to_contain_text("4500.00")
    type_in(page, "Column 4 gives", "Amount held")
    expect(page.get_by_text("Held in all: 2 payments, 5,400.00")).to_be_visible()

    expect(page.get_by_text("1 held payee has no row in any tracker")).to_be_visible()
    type_in(page, "Which payee in your files", "Dana Orrell")
    expect(page.get_by_text("No answer is needed")).to_be_visible()
    go_to(page, "Worklist")
    releasable = page.locator(".bar", has_text="Nothing open: consider releasing")
    expect(releasable).to_contain_text("4,500.00 · 1 payment")

    go_to(page, "Your data")
    page.get_by_text("Your answers: change one").click()
    expect(page.get_by_text('Is "Big Sky Windows" the same payee as "Dana Orrell"?')).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Take back").last.click()
    expect(page.get_by_text("1 held payee has no row in any tracker")).to_be_visible()


def test_a_count_of_problems_opens_them(page, app):
    drop(page, app, {"holds.csv": HOLDS.replace("2026-03-02", "32 March", 1)})
    click_row(page, 1)
    expect(page.get_by_role("button", name="Close", exact=True)).to_be_visible()
    expect(page.locator("ul.problems").first).to_contain_text("32 March")
