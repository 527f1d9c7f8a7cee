"""A release belongs to one hold, and accounting is told of it once."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest

import kit
from kit.app.actions.acting import release_entry
from kit.app.actions.documents import acceptance, correction, rejection
from kit.app.actions.importing import undo_entries
from kit.app.session.to_do import releases_download
from kit.app.session.visit import Visit
from kit.decide.terms import ACTIONS
from kit.views.tasks import ToDo
from kit.workspace.database import WorkspaceError
from kit.workspace.workspace import Workspace
from tests.link.documents.files import certificate_pdf
from tests.rows import ASHGILL, ASHGILL_NO_W9, BY, ORRELL, ORRELL_LAPSED, ORRELL_RENEWED

UNDATED = "Invoice,Vendor,Job,Amount Held,Hold Memo"


@pytest.fixture(autouse=True)
def _first_week(clock, tracker, once):
    clock(1)
    once(lambda: tracker(ORRELL_RENEWED, ASHGILL_NO_W9))


@pytest.fixture
def accounting(command):
    def listed(*flags):
        rows = csv.DictReader(io.StringIO(command("releases", *flags).out))
        return [(row["Payment"], row["Amount"], row["Status"]) for row in rows]

    return listed


@pytest.fixture
def worklist(command, path):
    return lambda *flags: command("review", "--workspace", path, "--as-of", "today", *flags)


def today(path):
    return kit.review(Workspace(path).portfolio(), as_of="today")


@pytest.fixture
def orrell_released(report, command, once):
    @once
    def _steps():
        report(ORRELL)
        command("release", "101", *BY)


@pytest.fixture
def both_held(report, once):
    once(lambda: report(ORRELL, ASHGILL))


@pytest.mark.slow
@pytest.mark.usefixtures("both_held")
def test_no_export_suggests_a_release_that_is_recorded(command, worklist):
    for reference in ("101", "202"):  # the second has something open, which must stay in view
        command("release", reference, *BY)
    worklist("--output", "review.xlsx")
    book = openpyxl.load_workbook("review.xlsx")
    assert [(row[0], *row[9:11]) for row in book["Payments"].values][1:] == [
        ("202", "Still waiting on the payee", "Release recorded"),
        ("101", "Release recorded", "Release recorded"),
    ]
    totals = {row[0]: row[1] for row in book["Totals"].values}
    assert (totals["Nothing open: consider releasing"], totals["Release recorded"]) == (0, 1)
    assert "Revisit the hold" not in str(list(book["Cited items"].values))
    rows = csv.DictReader(io.StringIO(worklist("--format", "csv").out))
    assert {row["release"] for row in rows} == {"Release recorded"}
    assert "consider releasing: 0 payments" in worklist().out
    pack = worklist("--format", "html").out
    assert ("<td>Release recorded" in pack, "(release recorded)" in pack) == (True, True)
    assert "<td>Nothing open" not in pack


@pytest.mark.slow
@pytest.mark.usefixtures("both_held")
def test_release_payment_and_a_new_hold_on_later_days(report, command, clock, accounting, worklist):
    command("release", "101", *BY)
    assert accounting() == [("101", "1000.00", "New")]
    clock(2)
    assert accounting() == [("101", "1000.00", "Already on the list of 1 Dec 2026 09:00")]

    clock(8)
    report(ASHGILL)
    assert command("changes", "--format", "json").json["bridge"][0]["released"] == "1000.00"
    assert (accounting(), accounting("--all")) == ([], [("101", "1000.00", "No longer listed")])

    clock(15)
    assert (
        "still lists it"
        not in report("101,Orrell Glazing,Quay,Ana,100.00,2026-12-14,need final waiver", ASHGILL).err
    )
    shown = worklist().out
    assert ("Release recorded" in shown, "Stop the release" in shown) == (False, False)
    assert "Orrell Glazing: 1 payment, 100.00." in command("chase").out
    assert command("changes", "--format", "json").json["still_listed"] == []
    assert (accounting(), accounting("--all")) == ([], [("101", "1000.00", "Of an earlier hold")])

    clock(22)
    report(ASHGILL)
    bridge = command("changes", "--format", "json").json["bridge"][0]
    assert (bridge["released"], bridge["no_longer_listed"]) == ("0.00", "100.00")


@pytest.mark.slow
@pytest.mark.parametrize("change", [("1000.00", "100.00"), ("11-25", "12-07"), ("GL", "need final waiver")])
@pytest.mark.usefixtures("orrell_released")
def test_another_amount_date_or_reason_is_a_new_hold(report, command, clock, accounting, worklist, change):
    clock(8)
    report(ORRELL.replace(*change))
    assert "Release recorded" not in worklist().out
    bridge = command("changes", "--format", "json").json["bridge"][0]
    assert (bridge["released"], bridge["changed"], bridge["added"]) == ("1000.00", "0.00", bridge["closing"])
    assert "New" not in [status for *_, status in accounting()]
    assert command("release", "101", *BY).code == 0
    ((*_, status),) = accounting()
    assert status == "New"


@pytest.mark.slow
def test_an_undated_hold_that_was_dropped_and_comes_back_is_new(report, command, clock, worklist):
    held, other = "101,Orrell Glazing,Quay,1000.00,GL", "202,Ashgill Roofing,Depot,250.50,W-9"
    report(held, other, header=UNDATED)
    command("release", "101", *BY)
    for day, rows, is_released in (
        (8, [held, other], True),
        (15, [other], False),
        (22, [held, other], False),
    ):
        clock(day)
        report(*rows, header=UNDATED, flags=["--dated", "today"])
        assert ("Release recorded" in worklist().out) == is_released


@pytest.mark.usefixtures("orrell_released")
def test_a_reworded_memo_is_the_same_hold(report, clock, accounting):
    clock(8)
    report(ORRELL.replace("GL", "GL expired"))
    assert accounting() == [("101", "1000.00", "New")]


def test_a_promise_for_an_earlier_hold_is_not_overdue_on_the_next(report, command, clock):
    report(ASHGILL)
    command("chased", "Ashgill Roofing", "--promised-by", "2026-12-04", *BY)
    clock(15)
    report(ASHGILL.replace("11-25", "12-14"))
    assert command("chase").out.startswith("Ashgill Roofing: 1 payment, 250.50.\n")


@pytest.mark.usefixtures("orrell_released")
def test_the_list_has_only_what_is_still_listed(report, command, accounting):
    report(ORRELL.replace("101", "102"))
    command("release", "102", *BY)
    assert accounting() == [("102", "1000.00", "New")]


@pytest.mark.usefixtures("orrell_released")
def test_accounting_is_told_of_a_withdrawal_and_not_given_the_payment_twice(command, accounting):
    assert command("releases", "--output", "no such folder/list.csv").code == 2
    assert accounting() == [("101", "1000.00", "New")]
    command("withdraw", 1, *BY)
    assert accounting() == [("101", "1000.00", "Do not pay: withdrawn")]
    command("release", "101", *BY)
    assert accounting() == [("101", "1000.00", "Already on the list of 1 Dec 2026 09:00")]


@pytest.mark.slow
@pytest.mark.parametrize("news", ["a lapse", "a levy", "a levy in a note", "a failed check"])
@pytest.mark.usefixtures("both_held")
def test_a_released_payment_that_reopens_is_flagged(report, tracker, command, clock, worklist, path, news):
    command("release", "202", *BY)  # with a warning, which is not given again
    command("release", "101", *BY)
    clock(3)
    if news == "a lapse":
        tracker("Orrell Glazing,2027-11-20,2026-12-02,X", ASHGILL_NO_W9)
    elif news == "a levy":
        report(ORRELL + "; IRS levy received", ASHGILL)
    elif news == "a levy in a note":
        tracker(
            f"{ORRELL_RENEWED},IRS levy received", f"{ASHGILL_NO_W9},", header="Subcontractor,GL,WC,W-9,Notes"
        )
    else:
        command("record", "101", "WC", "--verified", "today", "--flag", "deficient", *BY)
    for form in ("table", "html"):
        shown = worklist("--format", form).out
        assert shown.index("Stop the release of 101") < shown.index("Held in all")
        assert "Stop the release of 202" not in shown
    command("releases", "--output", "list.xlsx")
    _, first, second, *_ = openpyxl.load_workbook("list.xlsx").active.values
    assert [(row[0], row[4]) for row in (first, second)] == [("Do not pay: reopened", "101"), ("New", "202")]
    assert ("IRS levy" if "levy" in news else "Workers' comp") in first[12]
    to_do = ToDo(today(path))
    tasks = {
        (action, task.item) for action in ACTIONS for task in to_do.tasks(action) if "101" in task.references
    }
    assert tasks == (set() if "levy" in news else {("chase_payee", "Workers' comp, not cited")})


@pytest.fixture
def waiting(report, tracker, command, path, once):
    """A review in which a certificate waits for lapsed cover."""

    @once
    def _steps():
        tracker(ORRELL_LAPSED)
        report(ORRELL)
        Path("cert.pdf").write_bytes(certificate_pdf("Orrell Glazing"))
        command("import", "cert.pdf")

    return today(path)


@pytest.mark.slow
@pytest.mark.parametrize("was_accepted", [True, False])
def test_a_release_is_flagged_when_its_document_is_then_rejected(waiting, command, accounting, was_accepted):
    if was_accepted:
        command("accept", "cert.pdf", *BY)
    command("release", "101", *BY)
    assert accounting() == [("101", "1000.00", "New")]
    if was_accepted:
        command("withdraw", 1, *BY)
    command("reject", "cert.pdf", "--reason", "Forged", *BY)
    assert accounting() == [("101", "1000.00", "Do not pay: reopened")]


def test_the_second_of_two_writers_who_read_the_same_state_is_told(waiting, path):
    kept, (document,) = Workspace(path), waiting.portfolio.documents
    accept = acceptance(waiting.portfolio, document, by="Ann")
    corrected = correction(document, document.document.model_copy(update={"party": "Kell"}), by="Bob")
    (undo,) = undo_entries(kept.imports(), None, by="Ann")
    races = [
        (release_entry(waiting, 0, by="Ann"), [release_entry(waiting, 0, by="Bob")], "already recorded"),
        (accept, [rejection(document, by="Bob", reason="Forged"), accept, corrected], "already accepted"),
        (undo, [undo], "already undone"),
    ]
    for first, later, said in races:
        kept.append(first)
        for entry in later:
            with pytest.raises(WorkspaceError, match=f"{said}: entry \\d, by Ann"):
                kept.append(entry)
    assert len(kept.entries()) == 3


@pytest.mark.usefixtures("orrell_released")
def test_a_page_that_was_left_open_downloads_the_list_as_it_is_now(command):
    data = Visit().data()
    download = releases_download(Visit().view(data), data.log)
    command("record", "101", "WC", "--verified", "today", "--flag", "deficient", *BY)
    assert openpyxl.load_workbook(io.BytesIO(download.content())).active["A2"].value == "Do not pay: reopened"
