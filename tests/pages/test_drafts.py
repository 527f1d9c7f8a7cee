"""Drafts, part releases, notes and the ageing chart in the app."""

import pytest

from kit.app.session.drafts import chase_wording
from kit.workspace.workspace import Workspace
from tests.pages.driving import labelled, press, ran, said, visit
from tests.rows import ORRELL, ORRELL_LAPSED

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _first_week(clock, report, tracker, once):
    clock(1)

    @once
    def _steps():
        tracker(ORRELL_LAPSED, "Kell Paving,2026-12-20,2027-06-30,X")
        report(ORRELL)


def typed(app, **values):
    for box in app.text_input:
        if box.label == "Your name":
            box.set_value("Dana")
    for label, value in values.items():
        labelled(app.text_input, label).set_value(value)
    return app


@pytest.mark.parametrize(("part", "payee"), [("Chase", "Orrell Glazing"), ("Remind", "Kell Paving")])
def test_a_missing_address_is_asked_for_and_a_second_tab_does_not_replace_it(part, payee):
    first, second = (visit("pages/to_do.py", {"part": part}) for _ in range(2))
    assert f"No e-mail address is on file for {payee}." in said(first)
    for app, address in ((first, "ar@first.example"), (second, "ar@second.example")):
        shown = press(typed(app, **{"E-mail address": address}), "Remember it")
        assert shown.code[-1].value.startswith(f"To: ar@first.example\nSubject: {payee}")
    assert "Nothing was recorded" in shown.toast[0].value


def test_a_payees_page_offers_its_statement_and_its_reminder():
    def offered(payee):
        app = visit("pages/look_ahead.py", {"payee": payee})
        return [button.proto.label for button in app.get("download_button")]

    assert offered("Orrell Glazing") == ["Statement for the payee"]
    assert offered("Kell Paving") == ["Download this draft"]


def test_a_second_tab_does_not_replace_the_wording():
    first, second = (visit("pages/to_do.py", {"part": "Chase"}) for _ in range(2))
    for app, subject in ((first, "First"), (second, "Second")):
        labelled(app.text_area, "Wording").set_value(f"Subject: {subject}\n\n$needed")
        press(app, "Save the wording")
    assert chase_wording().startswith("Subject: First")


def test_a_part_is_released_and_a_note_is_on_the_whole_payment(path):
    app = typed(visit("pages/payment.py"), **{"Amount to release": "400", "Joint payee, if any": "Keel"})
    app = press(app, "Record the release")
    assert "Release of 400.00 recorded, and 600.00 stays held. Joint payee: Keel." in said(app)
    ran(labelled(app.selectbox, "Requirement").select_index(1))
    app = ran(labelled(app.segmented_control, "Record").set_value("A note"))
    [box for box in typed(app).text_input if box.label == "Note"][-1].set_value("Rang them")
    press(app, "Record")
    assert [(one.note, one.item_ref) for one in Workspace(path).entries()[1:]] == [("Rang them", None)]


def test_the_ageing_chart_asserts_no_time_limit():
    app = visit("pages/to_do.py", {"part": "Ageing"})
    assert (len(app.get("vega_lite_chart")), "no legal time limit" in said(app)) == (1, True)
