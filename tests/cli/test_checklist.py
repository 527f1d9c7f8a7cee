"""Each invoice's checklist, through the commands."""

import csv
import io
from email import message_from_bytes, policy
from pathlib import Path

import openpyxl
import pytest

import kit
from tests import small_office
from tests.read.documents.drawing import pdf

BY = ("--by", "Dana")
OWED_ON_71 = {"Gate Pass", "Keel Lumber Co", "conditional"}


@pytest.fixture(autouse=True)
def _office(command, clock, once):
    clock(14)
    once(lambda: small_office.imported(command))


@pytest.fixture
def payments(command, path):
    return lambda *flags: command("review", "--workspace", path, "--format", "json", *flags).json["payments"]


def owed(payment):
    return {
        line["supplier"] or line["part"] or line["item_class"]
        for line in payment["checklist"]
        if line["state"] == "owed"
    }


def test_a_draft_asks_for_what_is_owed_once_and_for_nothing_else(command):
    command("chase", "--output", "drafts")
    (file,) = Path("drafts").iterdir()
    draft = message_from_bytes(file.read_bytes(), policy=policy.default)
    assert draft["To"] == "ar@orrell.example"
    assert {line for line in draft.get_content().splitlines() if line.startswith("- ")} == {
        "- Invoice 71, Depot: 900.00",
        "- Gate Pass.",
        "- Conditional lien waiver, through 30 Nov 2026.",
        "- Lien waiver from Keel Lumber Co, through 31 Oct 2026.",
    }


def test_the_terminal_has_the_checklist_and_says_once_that_dates_are_missing(command, path):
    shown = " ".join(command("review", "--workspace", path, "--all").out.split())
    assert shown.count("The tracker has no check dates") == 1
    assert "71 (retainage)" in shown
    assert "82 (provisional)" not in shown
    assert "Billing period: November 2026, from the invoice's description." in shown
    assert "Owed Conditional waiver (Nov 2026), not cited waivers.csv, row 2: not received." in shown


def test_the_exports_have_the_period_and_the_checklist(command, path):
    for ending in ("csv", "xlsx", "html"):
        command("review", "--workspace", path, "--output", f"out.{ending}")
    header, first, *_ = csv.reader(io.StringIO(Path("out.csv").read_text("utf-8-sig")))
    assert (header[-3:-1], first[-3:-1]) == (["billing_period", "is_final"], ["2026-11", "false"])
    book = openpyxl.load_workbook("out.xlsx")
    assert [row[-2] for row in book["Payments"].values][:2] == ["Billing period", "2026-11"]
    line = ("71", "Waiver from Keel Lumber Co (Oct 2026)", "2026-10", "Keel Lumber Co", "Owed", None)
    assert line in [(row[0], *row[3:8]) for row in book["Checklist"].values]
    assert "Waiver from Keel Lumber Co (Oct 2026)" in Path("out.html").read_text("utf-8")


@pytest.mark.parametrize("month", ["Dec 2026", "12/2026"])
def test_a_month_may_be_written_in_other_ways(command, month):
    assert "corrected to 2026-12" in command("record", "82", "--billing-period", month, *BY).out


def test_a_corrected_period_changes_what_is_due_until_it_is_withdrawn(command, payments):
    assert "corrected to 2026-12" in command("record", "82", "--billing-period", "2026-12", *BY).out
    corrected = payments()[2]
    assert (corrected["billing_period"], owed(corrected)) == ("2026-12", {"conditional", "unconditional"})
    command("withdraw", 1, *BY)
    restored = payments()[2]
    assert (restored["billing_period"], owed(restored)) == ("2026-11", set())


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        *((["--billing-period", bad], "is not a month") for bad in ("2026-13", "soon", "", "2026-11-25")),
        (["--billing-period", "0001-01"], "Check the year"),
        (["GL", "--billing-period", "2026-11"], "about the whole invoice"),
        (["--retainage", "--note", "x"], "has no retainage line"),
    ],
)
def test_a_bad_entry_is_refused(command, flags, said):
    ran = command("record", "82", *flags, *BY)
    assert (ran.code, said in " ".join(ran.err.split())) == (2, True)
    assert command("log").out == "The log is empty.\n"


@pytest.mark.parametrize(
    ("name", "cleared"),
    [
        ("keel", "Keel Lumber Co"),
        ("gate pass", "Gate Pass"),
        ("pass", "Gate Pass"),
        ("cond Nov", "conditional"),
    ],
)
def test_a_line_is_found_by_its_supplier_its_words_or_its_period(command, payments, name, cleared):
    assert command("record", "71", name, "--verified", "today", "--flag", "satisfied", *BY).code == 0
    assert OWED_ON_71 - owed(payments()[0]) == {cleared}


def test_a_line_that_is_due_is_preferred(command):
    assert "Oct 2026" in command("record", "71", "uncond", "--note", "Seen", *BY).out


@pytest.mark.slow
def test_the_bare_number_means_the_progress_line(command):
    assert "Waiver from Keel Lumber Co (Oct 2026)" in " ".join(command("release", "71", *BY).err.split())
    assert "71 (retainage)" in command("release", "71", "--retainage", *BY).out
    released = csv.DictReader(io.StringIO(command("releases").out))
    assert [(row["Payment"], row["Amount"]) for row in released] == [
        ("71", "900.00"),
        ("71 (retainage)", "100.00"),
    ]
    for flags, own, other in (([], "900.00", "100.00"), (["--retainage"], "100.00", "900.00")):
        command("case", "71", *flags, "--output", "case.html")
        page = Path("case.html").read_text("utf-8")
        assert (own in page, other in page, "Gate Pass" in page) == (True, False, True)


def test_a_trial_policy_may_change_what_is_due(command, payments):
    Path("own.json").write_text(kit.Policy.load().with_due("lower_tier", "when_named").to_json())
    assert owed(payments("--policy", "own.json")[0]) == {"Gate Pass", "conditional"}
    assert owed(payments()[0]) == OWED_ON_71
    flags = ("--policy", "own.json", "--format", "json")
    assert "Keel Lumber Co" not in owed(
        command("review", *small_office.written(), *flags).json["payments"][0]
    )


@pytest.mark.parametrize(
    ("flags", "cleared"),
    [
        (["--payee", "Orrell Glazing", "--item", "gate pass"], "Gate Pass"),
        (
            [
                *("--payee", "Keel Lumber", "--customer", "Orrell Glazing", "--project", "Depot"),
                *("--item", "unconditional", "--through", "2026-10-31"),
            ],
            "Keel Lumber Co",
        ),
    ],
)
def test_a_document_can_be_assigned_to_other_paperwork_or_a_supplier(command, payments, flags, cleared):
    Path("scan.pdf").write_bytes(pdf("Please find it enclosed."))
    command("import", "scan.pdf")
    before = owed(payments()[0])
    assert cleared in command("correct", "scan.pdf", *flags, *BY).out
    assert "Cleared" in command("accept", "scan.pdf", *BY).out
    assert before - owed(payments()[0]) == {cleared}
