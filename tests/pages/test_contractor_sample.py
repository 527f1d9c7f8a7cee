"""The second sample: built once, each visitor's own, and with something on every page."""

import gc
import json
import os
import re
import tempfile
from datetime import datetime
from email import message_from_bytes
from pathlib import Path

import pytest
import time_machine

from kit import resources
from kit.app.files import contractor_sample
from kit.app.files.contractor_sample import ContractorSample
from kit.read.options import silent
from kit.workspace.workspace import Workspace
from tests.pages.driving import go, labelled, press, ran, said, table_with, tables, visit

SAMPLE = {"data": "contractor"}
pytestmark = pytest.mark.usefixtures("shared_ocr_cache")


@pytest.fixture(autouse=True)
def folder(tmp_path_factory, monkeypatch):
    """The same for all of these tests, so that they too build the sample once."""
    shared = tmp_path_factory.getbasetemp() / "sample"
    monkeypatch.setattr(contractor_sample, "sample_folder", lambda: shared)
    return shared


@pytest.mark.slow
def test_it_gives_every_page_something_to_show(home):
    app = press(visit(), "Or see a contractor's four weeks, with documents")
    assert labelled(app.selectbox, "Judge on").options[0] == "Export date, 22 Dec 2026"
    assert "Held in all</b><span>8 payments, $188,167.50" in said(app)
    assert "This sample is invented" in said(app)
    for page in ("documents", "to_do", "look_ahead", "changes"):
        assert tables(go(app, f"pages/{page}.py"))
    assert "Sources: hold report, dated 22 Dec 2026" in said(app)
    assert not (home / "workspace.sqlite").exists()


@pytest.mark.slow
def test_it_opens_with_a_release_failed_checks_a_supplier_and_a_cancellation():
    app = visit(query=SAMPLE)
    rows = table_with(app, "Verdict").set_index("Payment")
    assert {payment: verdict[2:] for payment, verdict in rows["Verdict"].items()} == {
        "5520": "Nothing open: consider releasing",
        **dict.fromkeys(["DS-883", "JR-311"], "A document awaits review"),
        **dict.fromkeys(["88012", "88040"], "Needs a new check"),
        **dict.fromkeys(["4502", "G-77"], "Still waiting on the payee"),
        "ER-19": "Held for another reason",
    }
    assert "Waiver from Kestrel Supply (Oct 2026)" in rows["Still open"]["4502"]
    documents = table_with(go(app, "pages/documents.py"), "File").set_index("File")
    assert set(documents.index[documents["Checks"] == "1 failed"]) == {
        "Alder Creek cond Nov.pdf",
        "Dunmore waiver Orchard.pdf",
        "Ironvale COI.pdf",
    }
    assert documents["What it does"]["Garrow cancellation.pdf"] == "Cancels General liability"


@pytest.mark.slow
@time_machine.travel(datetime(2026, 12, 22, 9))
def test_its_check_run_has_each_answer_and_its_chase_drafts_have_addresses(command):
    sample = ContractorSample()
    workspace = ("--workspace", sample.open(silent))
    run = command("screen", resources.CONTRACTOR_WEEKS / "Check run.xlsx", "--format", "json", *workspace)
    assert {one["application_ref"]: one["screen"] for one in json.loads(run.out)["payments"]} == {
        **dict.fromkeys(["1019", "21004"], "clear"),
        **dict.fromkeys(["G-81", "88051"], "something_open"),
        "LF-204": "unknown",
    }
    assert len(json.loads(command("payees", "--format", "json", *workspace).out)["payees"]) == 10
    command("chase", "--output", "drafts", "--by", "Dana", *workspace)
    drafts = [message_from_bytes(path.read_bytes()) for path in Path("drafts").glob("*.eml")]
    assert [draft["To"].endswith(".example") for draft in drafts] == [True] * 5


@pytest.mark.slow
def test_it_is_built_once_and_no_copy_is_left_behind(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    first, second, steps = ContractorSample(), ContractorSample(), []
    first.open(silent)
    left_by_a_killed_app = folder / "visit-0"
    left_by_a_killed_app.mkdir()
    os.utime(left_by_a_killed_app, (0, 0))
    path = second.open(lambda *step: steps.append(step))
    assert (steps, len(Workspace(path).imports()), path == first.path) == ([], 4, False)
    del second
    gc.collect()
    assert [first.path.exists(), path.parent.exists(), left_by_a_killed_app.exists()] == [True, False, False]
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_build_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(contractor_sample, "sample_folder", lambda: tmp_path)
    monkeypatch.setattr(contractor_sample, "_import_weeks", lambda path, _: Workspace(path, create=True))
    ContractorSample().open(silent)
    (built,) = tmp_path.glob("*.sqlite")
    built.write_bytes(b"cut short")
    sample = ContractorSample()
    assert Workspace(sample.open(silent)).imports() == []


@pytest.mark.slow
def test_changes_and_documents_follow_the_filter():
    app = visit(query=SAMPLE | {"only_project": "Orchard Elementary"})
    held = re.search(r"Held in all</b><span>(\d+ payments, \$[\d,.]+)", said(app))[1]
    assert f"At the end: {held}." in said(go(app, "pages/changes.py"))
    ran(labelled(app.selectbox, "Since").set_value("1 Dec 2026"))
    assert "Only project Orchard Elementary. Held at the start: 4 payments, $114,187.50." in said(app)
    assert {name for table in tables(app) for name in table["Project"]} == {"Orchard Elementary"}
    files = set(table_with(go(app, "pages/documents.py"), "File")["File"])
    assert "Dunmore uncond Oct Orchard.pdf" in files
    assert "Alder Creek COI 2026-27.pdf" not in files
    assert "The filter leaves out" in said(app)


@pytest.mark.slow
def test_changes_ends_on_the_judging_date_and_points_out_a_document_that_was_never_read():
    app = visit("pages/changes.py", SAMPLE | {"on": "2026-12-08"})
    assert "From 1 Dec 2026 to 8 Dec 2026." in said(app)
    assert "At the end: 9 payments, $205,132.95." in said(app)
    details = [detail for table in tables(app) for detail in table.get("Detail", ()) if detail]
    assert "Workers' comp: document arrived after the last check" in details
    assert [
        detail for detail in details if re.match("It left with 1 document unread: .*Alder Creek", str(detail))
    ]
    assert "No hold report is dated that early" in said(
        visit("pages/changes.py", SAMPLE | {"on": "2026-11-01"})
    )
