"""The one answer that can cost money."""

from datetime import date, timedelta

import pytest

from kit.views.worklist import in_order, next_actions
from tests.link.tables import holds, items, judged, only_row, tracker


@pytest.mark.parametrize(
    ("memo", "row", "nothing_open"),
    [
        ("COI expired", {}, True),
        ("COI", {"W-9": "N/A"}, True),
        ("COI", {"W-9": ""}, False),
        ("COI", {"License Exp": "2026-11-30"}, False),
        ("COI", {"GL Exp": "2026-11-30"}, False),
        ("COI, punch list", {}, False),
        ("", {}, None),
        ("COI", {"W-9": "ask Dana"}, None),
        ("COI", {"License Exp": "13/45/26"}, None),
        ("COI", {"Drug Test": "X"}, True),
        ("COI", {"Drug Test": "No"}, False),
        ("COI", {"Status": "Non-compliant"}, None),
        ("COI expired architect wants revised narrative", {}, None),
    ],
)
def test_nothing_open(memo, row, nothing_open):
    assert judged(holds(memo), tracker(row)).only["nothing_open"] is nothing_open


def test_a_payment_that_is_not_held_has_no_answer():
    assert (
        judged(holds({"Hold Reason": "GL", "Released On": "2026-11-28"}), tracker()).only["nothing_open"]
        is None
    )


def test_a_table_that_went_unread_may_have_an_open_item():
    assert (
        judged(holds("GL"), tracker(), "Who,What\nOrrell Glazing,W-9 missing\n").only["nothing_open"] is None
    )


def test_judged_at_the_hold_date_it_still_speaks_of_the_present():
    held_on, yesterday = (str(date.today() - timedelta(days)) for days in (10, 1))
    report = holds({"Hold Reason": "GL", "Hold Date": held_on})
    read = judged(report, tracker({"GL Exp": yesterday, "Last Checked": held_on}), as_of="hold")
    assert (only_row(read)["currency"], read.only["nothing_open"]) == ("not_a_hold_reason", False)


@pytest.mark.parametrize(("checked", "notes"), [("2026-11-19", ["held_after_check"]), ("2026-11-20", [])])
def test_whoever_set_a_hold_after_the_last_check_may_know_more(checked, notes):
    read = judged(holds("GL"), items({"Last Verified": checked}))
    assert (read.only["nothing_open"], read.only["provisional"], only_row(read)["notes"]) == (
        True,
        bool(notes),
        notes,
    )


@pytest.mark.parametrize(("w9", "action"), [("X", "revisit_hold"), ("", "chase_payee")])
def test_a_hold_that_another_item_holds_is_not_to_be_revisited(w9, action):
    read = judged(holds("GL"), tracker({"W-9": w9}))
    assert (list(next_actions(read.review)), only_row(read)["action"]) == ([action], "revisit_hold")


def test_they_are_listed_first():
    larger = {"Invoice": "6", "Vendor": "Ashgill", "Amount Held": "900", "Hold Reason": ""}
    assert in_order(judged(holds(larger, "GL"), tracker()).review).tolist() == [1, 0]
