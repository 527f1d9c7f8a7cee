import json

import pytest
from playwright.sync_api import expect

from evals.bench.browser import go_to, settle
from evals.datasets.invented.saved_as import as_pdf
from tests.browser.clicking import choose, click_figure, column
from tests.holds import FIXTURES
from tests.pages.driving import WEEK_1
from tests.read.intake.reading import HOLD_FILE, LINKED, REGISTER, one_row

pytestmark = pytest.mark.browser


def drop(page, app, files):
    page.goto(f"{app}/your_data")
    settle(page)
    page.locator('[class*="st-key-drop"] input[type=file]').set_input_files(
        [
            {
                "name": name,
                "mimeType": "text/plain",
                "buffer": data.encode() if isinstance(data, str) else data,
            }
            for name, data in files.items()
        ]
    )
    expect(page.get_by_role("button", name="Go on to the worklist")).to_be_visible(timeout=180_000)
    settle(page)


def held_in_all(page):
    page.get_by_role("button", name="Go on to the worklist").click()
    return page.locator(".bar", has_text="Held in all")


def test_a_contractors_two_workbooks_give_the_worklist_after_three_answers(page, app):
    drop(page, app, {path.name: path.read_bytes() for path in WEEK_1})
    page.get_by_role("button", name="Use Standard for all").click()
    expect(page.get_by_text("1 answer still needed")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Confirm all 10 readings").click()
    expect(page.get_by_text("No answer is needed")).to_be_visible()
    go_to(page, "Worklist")
    choose(page, "Judge on", "Export date, 1 Dec 2026")
    expect(page.get_by_text("Judged on 1 Dec 2026, under")).to_be_visible()
    waiting = ["DS-882", "DS-883", "4471", "5520", "App 5", "JR-311", "88012", "App 5", "1007", "G-77"]
    for number, (verdict, figures, payments) in enumerate(
        [
            ("Nothing open: consider releasing", "60,570.00 · 1 payment", ["20931"]),
            ("Still waiting on the payee", "322,357.95 · 10 payments", waiting),
            ("Held for another reason", "23,400.00 · 1 payment", ["ER-19"]),
        ]
    ):
        expect(page.locator(".bar").nth(number)).to_contain_text(f"{verdict}{figures}")
        click_figure(page, page.locator(".bar").nth(number))
        expect(column(page)).to_have_text(payments)


def test_an_offices_first_week_gives_its_releasable_payments_after_two_answers(page, app):
    files = (FIXTURES / "offices" / "tallis-week1" / "files").rglob("*.*")
    drop(page, app, {path.name: path.read_bytes() for path in files})
    for answer in ("Use Standard for all", "Confirm all"):
        button = page.get_by_role("button", name=answer)
        button.click()
        expect(button).to_have_count(0)
        settle(page)
    go_to(page, "Worklist")
    choose(page, "Judge on", "Export date, 14 Dec 2026")
    expect(page.get_by_text("Judged on 14 Dec 2026, under")).to_be_visible()
    expect(page.get_by_text("The tracker has no check dates")).to_have_count(1)
    click_figure(page, page.locator(".bar", has_text="Nothing open: consider releasing"))
    expect(column(page).filter(has_text="5518")).to_have_count(0)  # its waiver awaits review
    expect(column(page)).to_contain_text(["MA-3391", "App 7", "2411-09", "JF-6604", "1288"])


def test_the_sample_register(page, app):
    drop(page, app, {"register.csv": REGISTER})
    expect(held_in_all(page)).to_contain_text("3 payments")


def test_the_sample_hold_file_as_a_pdf(page, app):
    drop(page, app, {"hold.pdf": as_pdf(HOLD_FILE)})
    expect(held_in_all(page)).to_contain_text("$48,250.00")


def test_the_linked_sample_with_a_regime_and_a_saved_mapping(page, app):
    drop(page, app, LINKED)
    expect(page.get_by_text("1 answer still needed")).to_be_visible()
    page.locator(".st-key-regime input").click()
    page.get_by_role("option", name="Standard").click()
    expect(page.get_by_text("still needed")).to_have_count(0)
    settle(page)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download the answers").click()
    assert json.loads(saved.value.path().read_text()) == {"format": 1, "regime": "standard"}
    expect(held_in_all(page)).to_be_visible()
    expect(page.locator(".bar", has_text="Not enough information")).to_have_count(0)


def test_the_template_downloads(page, app):
    page.goto(f"{app}/your_data")
    with page.expect_download() as template:
        page.get_by_role("button", name="Download a register template").click()
    assert template.value.path().read_bytes().startswith(b"PK")


def test_names_headers_and_words_stay_text(page, app):
    hostile = "<b>x</b> ![a](b) $1$"
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    text = one_row(Vendor="=1+1", Status=hostile, Project=hostile, Regime=None, **{hostile: "1"})
    drop(page, app, {"![a](b) **x**.csv": text})
    expect(page.get_by_text(f'What does the status "{hostile}" mean?')).to_be_visible()
    assert page.get_by_test_id("stMain").locator('img, b:text-is("x"), .katex').count() == 0
    assert not [url for url in fetched if url.endswith("/b")]


def test_a_table_that_is_not_understood_is_asked_about_and_then_read(page, app):
    holds = "Vendor,Invoice,Amount,Hold Reason\nAsh Grading,1042,900.00,W-9\n"
    drop(page, app, {"holds.csv": holds, "book.csv": "Outfit,GL Exp,W-9\nZed,04/21/2099,yes\nYew,,no\n"})
    expect(page.get_by_text('book.csv, row 1, headed "Outfit", "GL Exp", "W-9"')).to_be_visible()
    page.get_by_role("button", name="Proposed: Compliance tracker").click()
    expect(page.get_by_text("No column gives the payee. Choose under Columns")).to_be_visible()
    settle(page)
    column = page.get_by_role("combobox", name="Column 1 gives")
    column.hover()  # scrolling closes an open list, so let it end first
    page.wait_for_timeout(1_000)
    column.click()
    column.fill("Payee")
    page.get_by_role("option", name="Payee", exact=True).click()
    expect(page.get_by_text("What is this table?")).to_have_count(0)
    expect(page.get_by_text("Compliance tracker (CSV)")).to_be_attached()


def test_a_doubtful_column_is_asked_about(page, app):
    holds = "Vendor,Invoice,Invoice Amount,Less Misc,Hold Reason\nAsh Grading,1042,900.00,37.10,W-9\n"
    drop(page, app, {"holds.csv": holds, "tracker.csv": "Vendor,GL Exp,W-9\nAsh Grading,04/21/2099,yes\n"})
    expect(page.get_by_text('What is in the column "Less Misc"?')).to_be_visible()
    page.get_by_role("button", name="Retainage").click()
    expect(page.get_by_text("Held in all: 1 payment, 862.90")).to_be_visible()
