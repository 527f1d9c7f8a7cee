import csv
import io
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evals.bench.browser import go_to, running_app, settle
from tests.browser.clicking import choose, click_figure, click_row, column
from tests.holds import FIXTURES, ODD_NAMES, hold, item

pytestmark = pytest.mark.browser

LONG_NOTE = "Asked the broker for the endorsement. " * 6 + "x" * 150


def test_a_cold_deep_link_opens_that_payment(page, app):
    page.goto(f"{app}/payment?payment=PA-2027-1009")
    expect(page.get_by_text("$46,095.00 is held with no current reason")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("Hold set")


def test_one_click_goes_from_the_worklist_to_a_payment_and_back(page, app):
    page.goto(app)
    settle(page)
    click_row(page, 3)
    expect(page.get_by_text("$56,313.75 is held for a current reason")).to_be_visible()
    assert "payment=PA-2027-1034" in page.url
    go_to(page, "Worklist")
    page.get_by_placeholder("Search by payment").fill("Kestwick 1026")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 payment, $27,998.25. Click a row")).to_be_visible()
    settle(page)
    click_row(page, 1)
    expect(page.get_by_text("$27,998.25 is held")).to_be_visible()


def test_a_tile_lists_its_payments_and_a_header_sorts_money_by_value(page, app):
    page.goto(app)
    settle(page)
    click_figure(page, page.locator(".tile", has_text="Needs a new check"))
    expect(column(page)).to_have_count(11)
    page.get_by_role("button", name="Held", exact=True).click()
    expect(column(page).first).to_have_text("PA-2027-1050")
    page.get_by_role("button", name="Held ↓").click()
    expect(column(page).last).to_have_text("PA-2027-1050")
    click_row(page, 2)
    expect(page.get_by_text("$30,839.50 is held")).to_be_visible()


def test_a_window_change_flips_a_verdict_and_survives_a_page_switch_and_a_reload(page):
    with running_app(FIXTURES / "hold-file.txt") as url:
        page.goto(f"{url}/?on=2027-03-10")
        expect(page.locator(".headline", has_text="$48,250.00")).to_be_visible()
        choose(page, "Project type", "Public works")
        days = page.get_by_label("Re-check every (days)")
        expect(days).to_have_value("7")
        days.fill("9")
        page.keyboard.press("Enter")
        expect(page.get_by_text("7 → 9 days")).to_be_visible()
        go_to(page, "History")
        go_to(page, "Payment")
        expect(days).to_have_value("9")
        expect(page).to_have_url(re.compile("window="))
        page.reload()
        expect(page.get_by_text("is held for a current reason on 10 Mar 2027")).to_be_visible()
        page.get_by_role("button", name="Reset").click()
        expect(page.get_by_text("Preview, not saved")).to_have_count(0)


def test_a_window_typed_into_the_policy_is_previewed_and_then_saved(page, app):
    page.goto(f"{app}/policy")
    settle(page)
    days = page.get_by_label("Any project").first
    days.fill("60")
    days.press("Enter")
    expect(page.get_by_text("Certified payroll: 14 → 60 days")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Preview, not saved")).to_have_count(0)
    expect(page.get_by_label("Re-check every (days)", exact=True)).to_have_value("60")


def test_a_phone_shows_the_bars_and_the_timeline_whole(page, app):
    page.set_viewport_size({"width": 390, "height": 800})
    for path, drawn in (("", ".bar"), ("payment?payment=PA-2027-1005", ".mark-rect.role-mark")):
        page.goto(f"{app}/{path}")
        page.locator(drawn).first.wait_for(state="attached")
        boxes = [one.bounding_box() for one in page.locator(drawn).all()]
        assert max(box["width"] for box in boxes if box) > 200
        assert max(box["x"] + box["width"] for box in boxes if box) <= 390


def test_a_monday_from_an_import_to_a_long_note_a_reload_and_an_export(page, home):
    with running_app(FIXTURES / "linked", "--regime", "standard") as url:
        page.goto(f"{url}/payment?payment=2207")
        page.get_by_role("link", name="Import these files").click()
        page.get_by_role("button", name="Import into my workspace").click()
        expect(page.locator("h1").first).to_have_text("Worklist")
        go_to(page, "To do")
        expect(page.get_by_text("1 task on 2 payments, 54,250.00")).to_be_visible()
        click_row(page, 1)
        expect(page.locator("h1").first).to_have_text("Payment")
        settle(page)
        page.get_by_text(re.compile(r"^2\W+\d+")).click()  # the task's other payment
        expect(page).to_have_url(re.compile("payment=2207"))
        page.get_by_text("A note", exact=True).click()
        expect(page.get_by_role("combobox", name="Status found")).to_have_count(0)
        settle(page)
        page.get_by_role("textbox", name="Note").fill(LONG_NOTE)
        page.get_by_role("textbox", name="Your name").fill('Zoë "Z"; site office')
        page.get_by_role("button", name="Record", exact=True).click()
        expect(page.get_by_text("Withdraw a mistaken entry")).to_be_visible()
        note = page.locator("ul.log span", has_text=LONG_NOTE).bounding_box()
        assert (note["height"] > 60, note["x"] + note["width"] <= 1280) == (True, True)
        settle(page)
        page.reload()
        expect(page.get_by_role("textbox", name="Your name").first).to_have_value('Zoë "Z"; site office')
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
        expect(page.get_by_text(name, exact=True).first).to_be_visible()
    assert not [
        address
        for address in fetched
        if address.endswith("/b") or (address.startswith("http") and url not in address)
    ]
