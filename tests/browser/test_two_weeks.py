"""A compliance lead's first two weeks, in an app whose clock is moved between them."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evals.bench.browser import go_to, running_app, settle
from tests.holds import FIXTURES

pytestmark = pytest.mark.browser

WEEKS = FIXTURES / "contractor"


@pytest.fixture
def app_on(tmp_path, monkeypatch):
    """Starts the app on a morning in December 2026. Python runs `sitecustomize` as it starts."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")]))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    @contextmanager
    def app_on(day):
        Path(tmp_path, "sitecustomize.py").write_text(
            "import datetime, time_machine\n"
            f"time_machine.travel(datetime.datetime(2026, 12, {day}, 9).timestamp()).start()\n"
        )
        with running_app() as url:
            yield url

    return app_on


def drop(page, url, files):
    page.goto(f"{url}/your_data")
    settle(page)
    page.locator('[class*="st-key-drop"] input[type=file]').set_input_files(files)
    expect(page.get_by_text("If you import these files")).to_be_visible()
    settle(page)


def press(page, name):
    button = page.get_by_role("button", name=name)
    expect(button).to_have_count(1)  # the last run's copy may linger for a moment
    button.click()
    settle(page)


def test_two_weeks_from_an_import_to_what_changed(page, app_on):
    with app_on(1) as url:
        drop(page, url, [*WEEKS.glob("week1/*.xlsx"), WEEKS / "week1/received/Alder Creek COI 2026-27.pdf"])
        expect(
            page.get_by_text('12 payments, dated 1 Dec 2026, starts the source "hold report"')
        ).to_be_visible()
        press(page, "Use Standard for all")
        press(page, "Confirm all")
        expect(page.get_by_text("No answer is needed")).to_be_visible()
        press(page, "Import into my workspace")
        expect(page.locator("h1").first).to_have_text("Worklist")

        go_to(page, "Documents")
        page.get_by_label("Your name").first.fill("Dana")
        page.get_by_test_id("stBaseButton-primaryFormSubmit").click()
        expect(page.get_by_text("Nothing is open now for: 4471")).to_be_visible()

        page.goto(f"{url}/payment?payment=4471")
        settle(page)
        page.get_by_label("Your name").first.fill("Dana")
        press(page, "Record the release")
        expect(page.get_by_text("Dana recorded its release on 1 Dec 2026")).to_be_visible()

    with app_on(8) as url:
        drop(page, url, [*WEEKS.glob("week2/*.xlsx"), *WEEKS.glob("week2/received/*")])
        expect(
            page.get_by_text('9 payments, dated 8 Dec 2026, replaces "hold report" of 1 Dec 2026')
        ).to_be_visible()
        expect(page.get_by_text("No answer is needed")).to_be_visible()
        press(page, "Import into my workspace")

        expect(page.locator("h1").first).to_have_text("Changes")
        for said in (
            "From 1 Dec 2026 to 8 Dec 2026. Held at the start: 12 payments, 406,327.95. "
            "At the end: 9 payments, 205,132.95.",
            "New holds: 1 payment, 12,780.00",
            "Holds released: 1 payment, 43,380.00",
            "No longer listed: 3 payments, 170,595.00",
        ):
            expect(page.get_by_text(said)).to_be_visible()
        settle(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="One page to print").click()
        assert "−43,380.00" in download.value.path().read_text("utf-8")

        page.get_by_placeholder("Its invoice number").fill("4471")
        page.keyboard.press("Enter")
        expect(page.get_by_text("It no longer lists this payment")).to_be_visible()
