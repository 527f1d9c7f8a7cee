"""A contractor's four weeks, from the files as they came."""

import shutil
from functools import cache

import pytest

import kit
from kit.app.session.visit import Visit
from kit.domain.plain_values import python_rows
from kit.formats.pages import laid_out
from kit.views.documents import queue
from tests.read.intake.reading import FIXTURES

CONTRACTOR = FIXTURES / "contractor"
DAYS = {1: "2026-12-01", 2: "2026-12-08", 3: "2026-12-15", 4: "2026-12-22"}


@pytest.fixture(autouse=True)
def _one_ocr_cache(shared_ocr_cache):
    """The scanned W-9 is read once."""


@cache
def week(number, *, documents=True):
    """That week's export, with every document that had come by then."""
    received = [CONTRACTOR / f"week{earlier}" / "received" for earlier in range(1, number + 1)]
    paths = [*sorted((CONTRACTOR / f"week{number}").glob("*.xlsx")), *(received if documents else ())]
    return kit.review(kit.load(paths, regime="standard"), as_of=DAYS[number])


def moved(number):
    """The payments whose group the documents change."""
    with_them, without = (python_rows(one.payments) for one in (week(number), week(number, documents=False)))
    return [
        (now["application_ref"], now["group"], now["provisional"])
        for now, was in zip(with_them, without, strict=True)
        if now["group"] != was["group"]
    ]


def notes(review, reference):
    rows = review.rows[review.rows["application_ref"] == reference]
    return [[note for note in own if note.startswith("document")] for own in rows["notes"]]


def awaiting(*references):
    return [(reference, "document_awaits_review", True) for reference in references]


@pytest.mark.slow
def test_week_1():
    review = week(1)
    assert moved(1) == awaiting("4471", "DS-882", "1007")
    assert (review.complete, len(review.payments)) == (True, 12)
    assert (notes(review, "App 5"), notes(review, "DS-883")) == ([[], []], [["document_falls_short"]])
    assert [(one.held.money, [own.effect for own in one.effects]) for one in queue(review)] == [
        ("101,160.00", ["covers"]),
        ("48,600.00", ["falls_short"]),
        ("43,380.00", ["covers"]),
        ("8,865.00", ["covers"]),
        ("none", []),
    ]


def test_week_2_brings_workers_comp_and_one_of_two_payrolls():
    assert moved(2) == awaiting("App 5", "JR-311", "App 5")
    review = week(2)
    assert notes(review, "JR-311") == [["document_on_file"], ["document_falls_short"]]
    assert [problem for problem in review.problems if problem.code == "document_unclear"] == []


def test_week_3_brings_the_expired_policy_again_and_a_bare_email():
    review = week(3)
    of_file = {one.document.source: one for one in queue(review)}
    assert of_file["Ironvale COI.pdf"].for_the_payee == "This is the policy that expired on 1 Nov 2026."
    assert notes(review, "88012") == [["document_falls_short"]]
    email = of_file["Fennick license.eml"].received
    assert (email.document.kind, email.payee_name.title()) == ("other", "Fennick Concrete")
    assert email.mentions.key == "subcontractor_licence"
    assert (review.portfolio.unread, review.complete) == (("Fennick license.eml",), False)


def test_week_4_brings_the_other_jobs_waiver():
    assert moved(4) == awaiting("DS-883", "JR-311")


@pytest.mark.slow
def test_each_week_imports_as_it_is_and_keeps_its_documents(command, home):
    for number in DAYS:
        assert command("import", CONTRACTOR / f"week{number}", "--regime", "standard").code == 0
    assert len(command("queue", "--format", "json").json["documents"]) == 10
    accepted = command("accept", "Dunmore uncond Oct Orchard.pdf", "--by", "Dana", "--verified", DAYS[4])
    assert accepted.out.endswith("Cleared: Unconditional waiver (Oct 2026).\n")
    # It is November's invoice, and the tracker has no waiver for November.
    report = command(
        "review", "--workspace", home / "workspace.sqlite", "--as-of", DAYS[4], "--format", "json"
    ).json
    (payment,) = (one for one in report["payments"] if one["application_ref"] == "DS-883")
    owed = [(line["part"], line["period"]) for line in payment["checklist"] if line["state"] == "owed"]
    assert (owed, payment["nothing_open"]) == ([("conditional", "2026-11")], False)


def test_a_second_review_runs_no_ocr(tmp_path, monkeypatch):
    week(1)
    monkeypatch.setattr("kit.formats.ocr.recognise", lambda *_: pytest.fail("The scan was read again."))
    shutil.copytree(CONTRACTOR / "week1", tmp_path / "moved")
    documents = kit.load(tmp_path / "moved", regime="standard").documents
    assert [one.document.kind for one in documents if one.document.read_by == "ocr"] == ["w9"]


def test_an_uploaded_scan_reports_its_progress(monkeypatch):
    monkeypatch.setattr("kit.formats.scans.remembered", lambda _key, _shape, work_out: work_out())
    monkeypatch.setattr("kit.formats.ocr.recognise", lambda *_: laid_out("Lunch"))
    visit, steps = Visit(), []
    visit.add_uploads([("scan.pdf", (CONTRACTOR / "week1/received/SKM_C36826111914.pdf").read_bytes())])
    visit.uploads(lambda step, *_: steps.append(step))
    assert "Reading scanned pages (1 of 1)" in steps
