"""The app's pages in Chromium, on the year-old workspace, beside its worklist."""

import shutil
import time
from functools import partial
from pathlib import Path

from playwright.sync_api import Locator, Page

from evals.bench.browser import chromium, running_app, settle
from evals.bench.timing import Figure, in_turns
from evals.bench.year_workspace import year_old

_OTHERS = ["Payment", "To do", "Documents", "Look ahead", "Changes", "Policy", "Your data"]
_ROUNDS = 5
_IS_DONE = "document.querySelector('[data-test-script-state=notRunning]')"


def pages(scratch: Path) -> list[Figure]:
    """One server gives every figure, since Changes is opened for the first time only once."""
    workspace = shutil.copy(year_old(scratch), scratch / "pages.sqlite")
    with running_app("--workspace", workspace) as url, chromium() as chrome:
        page = chrome.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(120_000)
        page.goto(url)
        settle(page)
        first = _open(page, "Changes")
        titles = ["Worklist", *_OTHERS]
        worklist, *others = in_turns(*(partial(_open, page, title) for title in titles), rounds=_ROUNDS)
        beside, accepting = in_turns(partial(_open, page, "Worklist"), partial(_accept, page), rounds=_ROUNDS)
    warm = zip(_OTHERS, others, strict=True)
    return [
        Figure("The first opening of Changes", first, "The worklist, warm", worklist, 3),
        *(Figure(f"{title}, warm", seconds, "The worklist, warm", worklist, 2) for title, seconds in warm),
        Figure("Accept, warm", accepting, "The worklist, warm", beside, 2),
    ]


def _open(page: Page, title: str) -> float:
    link = page.get_by_test_id("stSidebar").get_by_role("link", name=title)
    return _seconds_until(link, f"document.querySelector('h1')?.textContent == '{title}'")


def _accept(page: Page) -> float:
    _open(page, "Documents")
    page.get_by_label("Your name").first.fill("Bench")
    said = r"document.body.textContent.match(/Accepted certificate-\d+/)?.[0]"
    before = page.evaluate(f"{said} ?? ''")
    button = page.get_by_role("button").filter(has=page.get_by_text("Accept", exact=True))
    return _seconds_until(button, f"({said} ?? '{before}') != '{before}'")


def _seconds_until(clicked: Locator, condition: str) -> float:
    """From the click until the page meets the condition and its script has ended."""
    clicked.hover()
    started = time.perf_counter()
    clicked.click()
    clicked.page.wait_for_function(f"{condition} && {_IS_DONE}")
    return time.perf_counter() - started
