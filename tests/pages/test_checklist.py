"""Each invoice's checklist, in the app."""

from datetime import date

import pytest

from kit.workspace.workspace import Workspace
from tests import small_office
from tests.pages.driving import WORKLIST, go, labelled, press, ran, said, table_with, tables, visit


@pytest.fixture(autouse=True)
def _office(command, clock, once):
    clock(4)
    once(lambda: small_office.imported(command))
    clock(14)


def payment(reference, **query):
    return visit("pages/payment.py", {"payment": reference, **query})


def test_what_is_owed_comes_first_and_the_rest_is_folded():
    text = said(payment("71"))
    shown, _, folded = text.partition('class="checklist"')[2].partition("<details")
    assert "Billing period: November 2026, from the invoice's description." in shown
    assert all(
        name in shown for name in ("Gate Pass", "Waiver from Keel Lumber Co (Oct 2026)", "⚠ Not cited")
    )
    assert "Dec 2026" not in shown
    assert "Conditional waiver (Dec 2026)" in folded
    assert "First listed</dt><dd>4 Dec 2026" in text


def test_the_billing_period_is_corrected_on_the_page():
    app = payment("82")
    labelled(app.selectbox, "Billing period").select("2026-12")
    next(one for one in app.text_input if one.key.startswith("period") and one.label == "Your name").input(
        "Dana"
    )
    assert "December 2026, as corrected in the review log" in said(press(app, "Correct the period"))


def test_a_link_tells_the_retainage_line_from_the_progress_line():
    assert "900.00 is held" in said(payment("71"))
    app = payment("71", retainage="yes")
    assert "100.00 is held" in said(app)
    assert "71 (retainage) · Orrell Glazing · Depot · 100.00" in app.selectbox("payment_picker").options


def test_a_plainly_read_reason_that_keeps_a_payment_waiting_has_no_mark_and_its_page_confirms_it():
    def marks(app):
        table = table_with(app, "⚠")
        return dict(zip(table["Payment"], table["⚠"], strict=True))

    app = visit()
    assert said(app).count("The tracker has no check dates") == 1
    assert (marks(app)["71"], marks(app)["82"]) == ("⚠", "")
    assert "ask for?" not in said(ran(payment("71").button("propose_reasons_glexpired").click()))
    assert marks(visit())["71"] == "⚠"


def test_each_uncited_line_that_is_owed_is_a_task_to_chase():
    revisit, chase = tables(visit("pages/to_do.py"))
    assert revisit["Payments"].tolist() == ["82"]
    assert set(zip(chase["Requirement"], chase["Payments"], chase["Days held"], strict=True)) == {
        ("Gate Pass, not cited", "71", 10),
        ("Conditional waiver (Nov 2026), not cited", "71", 10),
        ("Waiver from Keel Lumber Co (Oct 2026), not cited", "71", 10),
    }
    assert table_with(visit(), "First listed")["First listed"].tolist() == [date(2026, 12, 4)] * 3


def test_what_is_due_is_previewed_and_then_saved(path):
    def verdict(app):
        table = table_with(go(app, WORKLIST), "Verdict")
        return table.loc[table["Payment"] == "82", "Verdict"].item()

    app = visit("pages/policy.py")
    ran(labelled(app.selectbox, "Unconditional progress waiver").select("billing_period"))
    ran(labelled(app.number_input, "Re-check other paperwork every (days)").set_value(9))
    assert "Preview, not saved" in said(app)
    assert Workspace(path).policy().due["unconditional"] == "paid_periods"
    assert "Nothing open" not in verdict(app)
    labelled(go(app, "pages/policy.py").text_input, "Your name").input("Dana")
    press(app, "Save")
    saved = Workspace(path).policy()
    assert (saved.due["unconditional"], saved.paperwork_window_days) == ("billing_period", 9)
    assert "Nothing open" not in verdict(visit())


def test_other_paperwork_has_a_rule_too_and_going_back_leaves_no_change():
    app = visit("pages/policy.py")
    ran(labelled(app.selectbox, "Gate Pass").select("final_invoice"))
    assert "Gate Pass, not cited" not in tables(go(app, "pages/to_do.py"))[1]["Requirement"].tolist()
    ran(labelled(go(app, "pages/policy.py").selectbox, "Gate Pass").select("always"))
    assert "Preview" not in said(app)
