import csv
import io
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evals.bench.browser import go_to, running_app, settle
from tests.holds import FIXTURES, ODD_NAMES, hold, item

pytestmark = pytest.mark.browser


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def click_row(page, number):
    table = page.get_by_test_id("stDataFrame").first
    table.locator("canvas td").first.wait_for(state="attached")  # the grid is drawn after the script ends
    table.click(position={"x": 150, "y": 33 * number + 17})


def test_a_cold_deep_link_opens_that_payment(page, app):
    page.goto(f"{app}/payment?payment=PA-2027-1009")
    expect(page.get_by_text("$46,095.00 is held with no current reason")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("Hold set and judged")


def test_one_click_goes_from_the_worklist_to_a_payment_and_back(page, app):
    page.goto(app)
    settle(page)
    click_row(page, 2)
    expect(page.get_by_text("$56,313.75 is held for a current reason")).to_be_visible()
    assert "payment=PA-2027-1034" in page.url
    go_to(page, "Worklist")
    page.get_by_placeholder("Search by payment").fill("Kestwick 1026")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 payment, $27,998.25")).to_be_visible()
    settle(page)
    click_row(page, 1)
    expect(page.get_by_text("$27,998.25 is held")).to_be_visible()


def test_a_window_change_flips_a_verdict_and_survives_a_page_switch(page):
    with running_app(FIXTURES / "hold-file.txt") as url:
        page.goto(url)
        expect(page.get_by_text("1 of 1 held payment")).to_be_visible()
        choose(page, "Regime", "Public works")
        expect(page.get_by_label("Window in days")).to_have_value("7")
        page.get_by_label("Window in days").fill("9")
        page.keyboard.press("Enter")
        expect(page.get_by_text("0 of 1 held payment")).to_be_visible()
        expect(page.get_by_text("1 cited item and 1 payment flipped")).to_be_visible()
        go_to(page, "History")
        go_to(page, "Payment")
        expect(page.get_by_text("is held for a current reason")).to_be_visible()
        expect(page.get_by_label("Window in days")).to_have_value("9")
        page.get_by_role("button", name="Reset").click()
        expect(page.get_by_text("is held with no current reason")).to_be_visible()


def test_a_monday_from_an_import_to_a_recorded_check_and_an_export(page, home):
    with running_app(FIXTURES / "linked", "--regime", "standard") as url:
        page.goto(f"{url}/payment?payment=2207")
        page.get_by_role("button", name="Import into my workspace").click()
        expect(page.locator("h1").first).to_have_text("Worklist")
        go_to(page, "To do")
        expect(page.get_by_text("1 task on 2 payments, 54,250.00")).to_be_visible()
        click_row(page, 1)
        page.get_by_text("A note", exact=True).click()
        expect(page.get_by_role("combobox", name="Flag found")).to_have_count(0)
        settle(page)
        page.get_by_role("textbox", name="Note").fill("Asked for the endorsement")
        page.get_by_role("textbox", name="Your name").fill("Site office")
        page.get_by_role("button", name="Record", exact=True).click()
        expect(page.get_by_text("Withdraw a mistaken entry")).to_be_visible()
        go_to(page, "Worklist")
        page.get_by_test_id("stPopoverButton").filter(has_text="Download").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="CSV", exact=True).click()
        rows = csv.DictReader(io.StringIO(Path(download.value.path()).read_text("utf-8-sig")))
        assert {row["application_ref"] for row in rows} == {"1181", "2207", "3340"}
    assert (home / "workspace.sqlite").exists()


def test_a_payees_name_stays_text_on_every_review_page(page):
    name = " ".join(ODD_NAMES)
    Path("a.txt").write_text(hold(item(), payee=name, project=name) + f"File Notes\n---\n{name}\n")
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    with running_app("a.txt") as url:
        page.goto(url)
        for title in ("To do", "Look ahead", "Changes", "Policy", "Worklist", "Payment"):
            go_to(page, title)
            expect(page.locator('img[src$="b"], .katex, b:text-is("x")')).to_have_count(0)
        expect(page.get_by_text(f"PA-1 · {name} · Standard regime")).to_be_visible()
    assert not [
        address
        for address in fetched
        if address.endswith("/b") or (address.startswith("http") and url not in address)
    ]
