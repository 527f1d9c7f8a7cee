"""What only a browser shows: typing, themes, popovers, and what fits on the screen."""

import re
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evals.bench.browser import go_to, running_app, settle
from tests.browser.clicking import at_rest, choose, click_figure, column
from tests.holds import hold, item
from tests.link.documents.files import certificate_pdf
from tests.rows import ASHGILL, ORRELL, ORRELL_LAPSED, dated

pytestmark = pytest.mark.browser

PHONE = {"width": 390, "height": 800}
LONG = "Meridian Air Mechanical and Sheet Metal Contractors of the Northern Valley"


def filter_to(page, project):
    page.get_by_test_id("stPopoverButton").filter(has_text="Filter").click()
    page.get_by_test_id("stPopoverBody").get_by_role("combobox").first.click()
    page.get_by_role("option", name=project).click()
    expect(page.get_by_text(f"Only project {project}")).to_be_visible()
    page.locator("h1").click()
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()


def cut_off(page):
    """The cells that are wider than their room, or reach past the screen."""
    at_rest(page)
    return page.locator("table.rows td").evaluate_all(
        """cells => cells.filter(one => one.scrollWidth > one.clientWidth + 1
            || one.getBoundingClientRect().right > innerWidth).map(one => one.textContent)"""
    )


def overlapping(chart):
    boxes = chart.locator("svg text").evaluate_all(
        """texts => texts.filter(one => one.textContent && getComputedStyle(one).opacity > 0)
            .map(one => ({text: one.textContent, ...one.getBoundingClientRect().toJSON()}))"""
    )
    return [
        (one["text"], other["text"])
        for one, other in combinations(boxes, 2)
        if min(one["right"], other["right"]) - max(one["left"], other["left"]) > 1
        and min(one["bottom"], other["bottom"]) - max(one["top"], other["top"]) > 4
    ]


def test_a_filter_stays_off_once_cleared_and_does_not_follow_into_other_data(page):
    Path("a.txt").write_text(hold(item(), project="Quay") + hold(item(), ref="PA-2", project="Depot"))
    with running_app("a.txt") as url:
        page.goto(url)
        filter_to(page, "Quay")
        page.get_by_role("button", name="Clear the filter").click()
        expect(column(page)).to_have_count(2)
        click_figure(page, page.locator(".headline"))
        expect(page.locator(".headline.chosen")).to_be_visible()
        settle(page)
        expect(page.get_by_text("Only project")).to_have_count(0)
        filter_to(page, "Depot")
        choose(page, "Data", "Sample: hold files")
        expect(column(page)).to_have_count(31)
        click_figure(page, page.locator(".headline"))
        expect(column(page)).to_have_count(20)


def test_a_header_sorts_every_page(page):
    # The largest amount is the least pressing, so it starts on the last page.
    cleared = (hold(item(flag="satisfied"), ref=f"PA-{n}", amount=f"${n}.00") for n in range(1, 134))
    Path("a.txt").write_text("".join(cleared) + hold(item(), ref="PA-999", amount="$999.00"))
    with running_app("a.txt") as url:
        page.goto(url)
        expect(column(page).first).to_have_text("PA-133")
        for header, first in (("Held", "PA-999"), ("Held ↓", "PA-1")):
            page.get_by_role("button", name=header, exact=True).click()
            expect(column(page).first).to_have_text(first)


def test_nothing_that_is_typed_into_the_policy_is_lost(page, app):
    page.goto(f"{app}/policy")
    at_rest(page)
    for row, (was, days) in enumerate((("14", "61"), ("30", "32"))):  # the second is typed during a rerun
        field = page.get_by_label("Any project").nth(row)
        expect(field).to_have_value(was)
        field.select_text()
        field.press_sequentially(days, delay=1500)
        field.press("Enter")
    expect(
        page.get_by_text("Certified payroll: 14 → 61 days; Certificate of insurance: 30 → 32")
    ).to_be_visible()
    settle(page)
    page.get_by_text("The policy's name, and its file").click()
    page.get_by_role("textbox", name="Name", exact=True).fill("Ours")
    page.keyboard.press("Tab")
    page.keyboard.type("Agreed in ")
    expect(page.get_by_role("heading", name="Ours")).to_be_visible()
    settle(page)
    page.keyboard.type("March")
    expect(page.get_by_role("textbox", name="Notice")).to_have_value(re.compile("Agreed in March"))


def test_emptying_the_trial_window_ends_the_preview(page, app):
    page.goto(f"{app}/?window=certified_payroll%3D60")
    expect(page.get_by_text("14 → 60 days")).to_be_visible()
    settle(page)
    days = page.get_by_label("Re-check every (days)")
    days.fill("")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Preview, not saved")).to_have_count(0)
    expect(days).to_have_value("14")


def test_the_timelines_labels_follow_a_change_of_theme(page, app):
    page.goto(f"{app}/payment?payment=PA-2027-1009")
    label = page.get_by_test_id("stVegaLiteChart").locator("text", has_text="Hold set")
    expect(label).to_be_visible()
    settle(page)
    page.get_by_test_id("stMainMenuButton").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    light = re.compile(r"rgb\(2\d\d, 2\d\d, 2\d\d\)")
    expect(page.locator("h1").first).to_have_css("color", light)
    expect(label).to_have_css("fill", light)


def test_long_cells_are_whole_at_1280_px_and_a_phone_has_short_rows(page, report):
    report(f"101,{LONG},{LONG} Annex,Ana Villasenor,1000.00,2026-11-25,GL expired; chased the broker twice")
    with running_app() as url:
        page.goto(url)
        for name, text in (("Payee", LONG), ("Manager", "Ana Villasenor"), ("Held for", "broker twice")):
            expect(column(page, name)).to_contain_text(text)
        assert cut_off(page) == []
        go_to(page, "To do")
        assert cut_off(page) == []

        page.set_viewport_size(PHONE)
        page.reload()
        page.get_by_test_id("stExpandSidebarButton").click()
        go_to(page, "Worklist")
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
        assert cut_off(page) == []
        boxes = [column(page, name).bounding_box() for name in ("Payee", "Held", "Verdict")]
        assert max(box["y"] + box["height"] for box in boxes) - min(box["y"] for box in boxes) < 130


def test_the_charts_of_changes_count_whole_days_and_fit_a_phone(page, command, report, tracker):
    tracker(ORRELL_LAPSED, flags=("--source", "tracker", *dated(1)))
    report(ORRELL.replace("1000.00", "1234567.89"), flags=dated(1))
    Path("COI.pdf").write_bytes(certificate_pdf("Orrell Glazing"))
    command("import", "COI.pdf", *dated(8))
    report(ORRELL, ASHGILL, flags=dated(8))
    page.set_viewport_size(PHONE)
    with running_app() as url:
        page.goto(f"{url}/changes")
        charts = page.get_by_test_id("stVegaLiteChart")
        waits = charts.filter(has_text="Days that documents waited")
        expect(waits).to_be_visible()
        at_rest(page)
        assert waits.locator(".role-axis-label").last.locator("text").all_text_contents() == ["0", "1"]
        assert [pair for chart in charts.all() for pair in overlapping(chart)] == []


def scrolls_sideways(page):
    at_rest(page)
    return (
        page.get_by_test_id("stMain")
        .locator("div, canvas")
        .evaluate_all(
            """all => all.filter(one => one.tagName == "CANVAS" || one.scrollWidth > one.clientWidth + 1
            && /auto|scroll/.test(getComputedStyle(one).overflowX)).map(one => one.className)"""
        )
    )


def test_the_payees_and_the_policy_fit_a_phone(page, app):
    page.set_viewport_size(PHONE)
    page.goto(f"{app}/look_ahead?part=Every+payee")
    expect(column(page, "Payee").first).to_be_visible()
    assert (scrolls_sideways(page), cut_off(page)) == ([], [])
    page.goto(f"{app}/policy")
    expect(page.get_by_label("Any project").first).to_be_visible()
    assert scrolls_sideways(page) == []


def test_the_tiles_figures_line_up_and_any_lists_header_sorts_every_page(page, tracker, report):
    tracker(*(f"Firm {n:03},2020-01-01,2099-01-01,X" for n in range(120)))
    report("7,Firm 119,Quay,Ana,1000.00,2026-11-25,GL")
    with running_app() as url:
        page.goto(url)
        figures = page.locator(".st-key-tiles .tile b")
        expect(figures).to_have_count(4)
        at_rest(page)
        assert len({round(one.bounding_box()["y"]) for one in figures.all()}) == 1
        page.goto(f"{url}/look_ahead?part=Every+payee")
        for header, first in (("Held", "Firm 119"), ("Payee", "Firm 000"), ("Payee ↑", "Firm 119")):
            at_rest(page)
            page.get_by_role("button", name=header, exact=True).click()
            expect(column(page, "Payee").first).to_have_text(first)
