"""Documents through `review` and `import`, and the commands that decide on them."""

import csv
import io
import sqlite3
import sys
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests.holds import SAMPLE
from tests.link.documents.files import certificate_pdf, days_on, email, export, folder
from tests.read.documents.drawing import pdf

BY = ("--by", "Dana")
LETTER = email("Our insurance was renewed.", "Tarn Glass GL")
NOTICE = """
Pay Application
PA-7
Payee
Tarn Glass
Payment Status
State: held
Hold set on: 2025-11-20
Hold Notice
CI-1
"""


@pytest.fixture
def workspace(home):
    return home / "workspace.sqlite"


def waiting(command, *flags):
    return command("queue", "--format", "json", *flags).json["documents"]


def payment(command, workspace):
    return command("review", "--workspace", workspace, "--format", "json").json["payments"][0]


@pytest.mark.slow
def test_accept_and_withdraw(command, workspace):
    command("import", folder("week", export() | {"cert.pdf": certificate_pdf()}))
    (listed,) = waiting(command)
    assert (listed["received_on"], listed["items"][0]["payments"]) == (str(days_on(0)), ["1181"])
    assert payment(command, workspace)["rows"][0]["document"] == listed["key"]
    assert "Covers General liability" in command("queue").out

    accepted = command("accept", listed["key"][:6], *BY)
    assert "Cleared: General liability. Nothing is open now for: 1181." in accepted.out
    assert (waiting(command), waiting(command, "--all")[0]["status"]) == ([], "accepted")
    command("import", folder("next week", export() | {"again.pdf": certificate_pdf()}))
    assert payment(command, workspace)["nothing_open"] is True

    command("withdraw", 1, *BY)
    assert payment(command, workspace)["group"] == "document_awaits_review"
    assert all("Tarn Glass" in line and "cert.pdf" in line for line in command("log").out.splitlines())
    rows = csv.DictReader(io.StringIO(command("log", "--csv").out))
    assert [(row["kind"], row["file"]) for row in rows] == [
        ("acceptance", "cert.pdf"),
        ("withdrawal", "cert.pdf"),
    ]


def test_accepting_what_clears_nothing_says_so(command):
    command("import", folder("week", export() | {"old.pdf": certificate_pdf(starts=-375, expires=-10)}))
    accepted = command("accept", "old.pdf", *BY)
    assert (accepted.code, "It cleared nothing. This is the policy that expired" in accepted.err) == (0, True)


@pytest.mark.slow
def test_assigning_correcting_and_rejecting(command):
    command("import", folder("week", export() | {"note.eml": LETTER}))
    assert (
        waiting(command)[0].items() >= {"payee_name": "Tarn Glass", "mentions": "general_liability"}.items()
    )
    assigned = command("correct", "note.eml", *BY, "--payee", "Tarn Glass", "--item", "GL")
    assert "May cover General liability" in assigned.out
    dated = command("correct", "note.eml", *BY, "--expires", days_on(90), "--limit", "$2,000,000")
    assert "Covers General liability" in dated.out
    assert "Not assigned" in command("correct", "note.eml", *BY, "--without", "GL").out
    assert (
        "Rejected note.eml. No certificate."
        in command("reject", "note.eml", *BY, "--reason", "No certificate.").out
    )


def test_refusals_record_nothing(command):
    files = {
        "a.eml": email("One", cert=certificate_pdf()),
        "b.eml": email("Two", cert=certificate_pdf(expires=9)),
    }
    command("import", folder("week", export() | files))
    refusals = {
        "fits several documents": ("accept", "cert.pdf"),
        "has no document": ("accept", "nothing.pdf"),
        "not one clear date": ("correct", "a.eml > cert.pdf", "--expires", "3/4/2031"),
        "not an amount": ("correct", "a.eml > cert.pdf", "--limit", "a million"),
        "nothing to correct": ("correct", "a.eml > cert.pdf"),
    }
    for words, arguments in refusals.items():
        refused = command(*arguments, *BY)
        assert (refused.code, words in refused.err) == (2, True)
    assert "The log is empty" in command("log").out


@pytest.mark.slow
def test_documents_may_be_imported_alone_before_or_after_the_export(command, workspace):
    assert "Imported 1 new document" in command("import", folder("in", {"cert.pdf": certificate_pdf()})).out
    command("import", folder("week", export()))
    assert command("import", folder("mail", {"note.eml": LETTER})).code == 0
    assert (payment(command, workspace)["group"], len(waiting(command))) == ("document_awaits_review", 2)


def test_one_original_is_kept_once_for_its_owner_alone_with_its_first_date(command, workspace):
    files = {"a.pdf": certificate_pdf()}
    command("import", folder("week", export() | files | {"b.eml": email("Here", cert=files["a.pdf"])}))
    assert [one["received_on"] for one in waiting(command)] == ["2025-11-25"]
    with closing(sqlite3.connect(workspace)) as connection:
        assert connection.execute("SELECT content FROM originals").fetchall() == [(files["a.pdf"],)]
    assert sys.platform == "win32" or workspace.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("note.eml", LETTER),
        ("cut.pdf", b"%PDF-1.4"),
        ("photo.png", b"\x89PNG\r\n\x1a\n"),
        ("menu.txt", "Lunch"),
    ],
    ids=["a bare e-mail", "a damaged PDF", "a damaged picture", "a text"],
)
def test_review_reports_a_file_as_unread_and_an_import_only_warns(command, name, content):
    week = folder("week", export() | {name: content})
    reviewed, imported = command("review", week), command("import", week)
    assert (reviewed.code, name in reviewed.err) == (1, True)
    assert (imported.code, "It waits among the documents." in imported.err) == (0, True)
    assert [(one["source"], one["kind"]) for one in waiting(command)] == [(name, "other")]


def test_a_document_for_no_held_payment_is_no_error(command):
    week = folder("week", export() | {"cert.pdf": certificate_pdf("Orrell Roofing")})
    for ran in (command("review", week), command("import", week)):
        assert (ran.code, "cert.pdf" in ran.err) == (0, False)


def test_an_unread_table_blocks_an_import(command, workspace):
    refused = command("import", folder("week", export() | {"tracker.xlsx": b"PK\x03\x04"}))
    assert (refused.code, "tracker.xlsx" in refused.err, workspace.exists()) == (2, True, False)


@pytest.mark.parametrize("name", ["hold.txt", "holds.zip"])
def test_a_file_that_gave_payments_last_time_blocks_an_import(command, name):
    zipped = io.BytesIO()
    with ZipFile(zipped, "w") as archive:
        archive.writestr("hold.txt", SAMPLE)
    good = SAMPLE if name == "hold.txt" else zipped.getvalue()
    assert command("import", folder("week", export() | {name: good})).code == 0
    refused = command("import", folder("week", {name: good[:10]}))
    assert (refused.code, "Nothing was imported" in refused.err) == (2, True)


def test_a_hold_notice_with_a_document_bound_in_gives_both(command):
    waiver = "UNCONDITIONAL WAIVER AND RELEASE\nName of Claimant: Tarn Glass\nThrough Date: 10/31/2025"
    command("import", folder("week", {"both.pdf": pdf(NOTICE, waiver)}), "--regime", "standard")
    assert [one["kind"] for one in waiting(command)] == ["lien_waiver"]
    assert "PA-7" in command("review", "week", "--regime", "standard").out


def test_an_acceptance_dated_after_today_is_refused(command):
    command("import", folder("week", export() | {"cert.pdf": certificate_pdf()}))
    ran = command("accept", "cert.pdf", "--verified", days_on(3), *BY)
    assert (ran.code, "after today" in ran.err) == (2, True)
    for today in ("today", "Today", days_on(0)):
        assert len(waiting(command, "--as-of", today)) == 1
    assert len(waiting(command, "--as-of", days_on(3))) == 1
