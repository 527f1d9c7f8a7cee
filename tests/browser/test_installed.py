"""The installed command, from another folder. `.ci/run` points INSTALLED_COMMAND at a built wheel."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evals.bench.browser import go_to, running_app
from tests.holds import FIXTURES

pytestmark = pytest.mark.browser

PROGRAM = os.environ.get("INSTALLED_COMMAND") or str(Path(sys.executable).with_name("hold-reason"))
PAGES = [
    "Payment",
    "To do",
    "Look ahead",
    "Changes",
    "Policy",
    "Your data",
    "Graders",
    "Compare",
    "History",
    "Cost",
    "Gate",
]


def output(*arguments):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, check=True).stdout


def test_review_finds_the_sample_the_policy_and_the_templates():
    assert len(json.loads(output("review", "--format", "json"))["payments"]) == 50
    assert b"<svg" in output("review", "--format", "html")


def test_a_scan_is_read():
    scan = FIXTURES / "contractor/week1/received/SKM_C36826111914.pdf"
    (document,) = json.loads(output("documents", scan, "--format", "json"))["documents"]
    assert (document["kind"], document["read_by"], document["dated"]) == ("w9", "ocr", "2026-11-19")


def test_the_dashboard_opens_every_page_with_its_theme_and_runs(page):
    with running_app(program=PROGRAM) as url:
        page.goto(url)
        expect(page.locator(".bar.sum")).to_contain_text("31 payments, $1,839,957.00")
        expect(page.locator("html")).to_have_css("font-size", "15px")
        for title in PAGES:
            go_to(page, title)
            expect(page.get_by_test_id("stException")).to_have_count(0)
            if title == "Graders":
                expect(page.get_by_test_id("stMain")).to_contain_text("sample-stub")
