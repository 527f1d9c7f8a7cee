"""The weekly cycle in the app, without a browser."""

import re
from datetime import date

import pytest

from kit.workspace.workspace import Workspace
from tests.pages.driving import labelled, press, ran, said, table_with, visit
from tests.read.letters.reviewing import LETTER
from tests.rows import (
    ASHGILL,
    ASHGILL_NO_W9,
    BY,
    KELL,
    ORRELL,
    ORRELL_LAPSED,
    ORRELL_RENEWED,
    dated,
)


@pytest.fixture(autouse=True)
def _two_weeks(clock, report, tracker, once):
    clock(8)

    @once
    def _steps():
        tracker(ORRELL_RENEWED, ASHGILL_NO_W9)
        report(ORRELL, ASHGILL, flags=dated(1))
        report(ORRELL, ASHGILL, KELL.replace("11-25", "11-01"))


def part(app, name):
    app = ran(app.segmented_control(key="to_do_part").set_value(name))
    labelled(app.text_input, "Your name").set_value("Dana")
    return app


@pytest.mark.slow
def test_to_do_releases_chases_and_records_many_checks(path):
    app = part(visit("pages/to_do.py"), "Release")
    (only,) = app.checkbox
    only.check()
    app = part(press(app, "Record the releases"), "Chase")
    assert table_with(app, "Needed")["Payee"].tolist() == ["Ashgill Roofing", "Kell Paving"]
    labelled(app.date_input, "Promised by").set_value(date(2026, 12, 10))
    app = part(press(app, "Record the chase"), "Record checks")
    for box in app.checkbox[:-1]:  # the last says that there is no expiry date
        box.check()
    labelled(app.selectbox, "Status found").set_value("satisfied")
    assert "Nothing is open" in press(app, "Record the checks").success[0].value
    entries = [(one.kind, one.application_ref, one.promised_by) for one in Workspace(path).entries()]
    assert entries == [
        ("release", "101", None),
        ("chase", "202", date(2026, 12, 10)),
        ("review", "202", None),
        ("review", "303", None),
    ]


@pytest.mark.slow
def test_tasks_sort_by_days_held(report):
    report(ASHGILL, KELL.replace("11-25", "11-20"))
    app = visit("pages/to_do.py")
    assert table_with(app, "Days held")["Days held"].tolist() == [13, 18]
    app = ran(labelled(app.selectbox, "Sort by").set_value("age"))
    assert table_with(app, "Days held")["Days held"].tolist() == [18, 13]


@pytest.mark.slow
def test_changes_shows_the_money_and_any_payments_history():
    app = visit("pages/changes.py")
    assert "Held at the start: 2 payments, 1,250.50. At the end: 3 payments, 1,290.50." in said(app)
    assert said(ran(app.text_input(key="traced").set_value("202"))).count("Hold report imported") == 2


@pytest.mark.slow
def test_a_tracker_alone_is_previewed_beside_the_report_and_an_import_is_undone(path):
    app = visit("pages/your_data.py")
    app.session_state["visit"].add_uploads(
        [("new.csv", b"Subcontractor,GL,WC,W-9\nAshgil Roofing,2027-06-30,2027-06-30,X\n")]
    )
    app = ran(app)
    assert 'replaces "tracker" of 8 Dec 2026' in said(app)
    assert 'Is "Ashgill Roofing" the same payee as "Ashgil Roofing"?' in said(app)
    press(app, "Import into my workspace")

    app = visit("pages/your_data.py")
    labelled(app.selectbox, "Import to undo").set_value('Import 4, "tracker", dated 8 Dec 2026')
    labelled(app.text_input, "Your name").set_value("Dana")
    press(app, "Undo the import")
    assert sorted(one.id for one in Workspace(path).state().imported) == [1, 3]


def test_lapsed_cover_is_not_cleared_in_bulk_without_its_new_date(tracker, path):
    tracker(ORRELL_LAPSED, ASHGILL_NO_W9)
    app = part(visit("pages/to_do.py"), "Record checks")
    for box in app.checkbox[:-1]:
        box.check()
    labelled(app.selectbox, "Status found").set_value("satisfied")
    app = press(app, "Record the checks")
    assert "General liability of Orrell Glazing has lapsed, so clearing it needs" in said(app)
    labelled(app.date_input, "New expiry date").set_value(date(2027, 11, 20))
    assert "Tick one payee at a time" in said(press(app, "Record the checks"))
    labelled(app.date_input, "New expiry date").set_value(None)
    assert Workspace(path).entries() == []
    labelled(app.selectbox, "Status found").set_value("expired")
    press(app, "Record the checks")
    assert [one.flag for one in Workspace(path).entries()] == ["expired"] * 3


def test_the_worklist_does_not_suggest_a_release_that_is_recorded(command):
    command("release", "101", *BY)
    app = visit()
    assert table_with(app, "Verdict").set_index("Payment")["Verdict"]["101"] == "✓ Release recorded"
    assert "Nothing open: consider releasing</span><b>none</b>" in said(app)
    assert "Release recorded: 1 payment, 1,000.00." in said(app)
    command("withdraw", "1", *BY)
    app = visit()
    assert table_with(app, "Verdict")["Verdict"][0] == "✓ Nothing open: consider releasing"
    assert "Release recorded" not in said(app)


@pytest.mark.slow
def test_the_review_log_follows_the_filter_even_after_a_payment_was_paid(command, report):
    for reference in ("101", "202", "303"):
        command("release", reference, *BY)
    report(ORRELL, KELL)

    def logged(**query):
        return re.findall(r"<span><b>(\d+) · ", said(visit("pages/changes.py", query)))

    assert logged() == ["303", "202", "101"]
    assert logged(only_project="Depot") == ["303", "202"]
    assert logged(only_manager="Ana") == ["101"]


@pytest.mark.slow
def test_a_corrected_report_of_the_same_date_still_shows_the_weeks_movement(report):
    report(ORRELL, KELL)
    text = said(visit("pages/changes.py"))
    assert "From 1 Dec 2026 to 8 Dec 2026. Held at the start: 2 payments, 1,250.50. At the end: 2" in text


def test_a_letter_is_flagged_and_its_sum_is_explained_before_and_after_the_import():
    app = visit("pages/your_data.py")
    app.session_state["visit"].add_uploads([("letter.txt", LETTER.replace("$", "£").encode())])
    shown = said(ran(app))
    assert "1 letter to confirm" in shown
    assert "With what the workspace already has, held in all: 4 payments, £900.00 + 1,290.50." in shown
    press(app, "Import into my workspace")
    assert "add a Currency column" in said(visit("pages/your_data.py"))
    assert "added up apart. The bars count payments" in said(visit())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("meanwhile", "is_recorded"),
    [
        (["release", "101"], False),
        (["record", "101", "WC", "--verified", "today", "--flag", "deficient"], False),
        (["record", "202", "--note", "Called"], True),
    ],
)
def test_a_release_is_refused_aloud_if_its_payment_changed_meanwhile(command, path, meanwhile, is_recorded):
    app = visit("pages/payment.py", {"payment": "101"})
    command(*meanwhile, *BY)
    labelled(app.text_input, "Your name").set_value("Dana")
    (told,) = press(app, "Record the release").toast
    assert ("Nothing was recorded" not in told.value) == is_recorded
    assert [one.recorded_by for one in Workspace(path).entries()[1:]] == ["Dana"] * is_recorded


@pytest.mark.slow
def test_a_reopened_release_is_flagged_on_each_page(command):
    command("release", "101", *BY)
    command("record", "101", "WC", "--verified", "today", "--flag", "deficient", *BY)
    to_do = ran(visit("pages/to_do.py").segmented_control(key="to_do_part").set_value("Release"))
    for app in (visit(), visit("pages/payment.py", {"payment": "101"}), to_do):
        assert "Stop the release of 101 · Orrell Glazing" in said(app)
    assert "Stop the release" in table_with(visit(), "Next action")["Next action"].tolist()


@pytest.mark.slow
def test_the_payments_page_clears_lapsed_cover_only_with_a_word_on_its_expiry(tracker, path):
    tracker(ORRELL_LAPSED, ASHGILL_NO_W9)
    app = visit("pages/payment.py", {"payment": "101"})
    for box in (box for box in app.text_input if box.label == "Your name"):
        box.set_value("Dana")
    labelled(app.selectbox, "Status found").set_value("satisfied")
    assert "needs its new expiry date" in said(press(app, "Record"))
    labelled(app.checkbox, "It has no expiry date").check()
    press(app, "Record")
    assert [one.no_expiry for one in Workspace(path).entries()] == [True]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "query", "key"),
    [
        ("to_do", {"part": "Chase"}, "chase"),
        ("look_ahead", {"data": "sample"}, "lapses"),
        ("look_ahead", {"part": "Every payee"}, "payees"),
        ("changes", {}, "added"),
    ],
)
def test_a_list_sorts_by_any_of_its_headers(page, query, key):
    app = visit(f"pages/{page}.py", query)
    for header in (*table_with(app, "Payee").columns, "Payee"):
        app.session_state["remembered"][f"order_{key}"] = (header, True)
        payees = table_with(ran(app), "Payee")["Payee"].tolist()
    assert payees == sorted(payees, key=str.casefold, reverse=True)
