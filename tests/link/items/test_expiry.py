"""Expiry dates and renewals. Everything is judged on 1 December 2026 unless it says otherwise."""

from datetime import date

import pytest

from kit.views.look_ahead import look_ahead
from kit.views.payees import payees
from tests.link.tables import holds, items, judged, only_row, rows, tracker

EXPIRES, STARTS = "Expiration Date", "Effective Date"


@pytest.mark.parametrize(
    ("status", "expires", "verdict", "notes"),
    [
        ("", "2026-12-01", "not_a_hold_reason", []),
        ("Active", "2027-03-01", "not_a_hold_reason", []),
        ("Expiring soon", "2026-12-05", "not_a_hold_reason", []),
        ("Compliant", "2026-11-30", "current", ["lapsed"]),
        ("", "2026-11-30", "current", ["lapsed"]),
        ("Expired", "2027-11-30", "superseded_by_evidence", ["renewed"]),
        ("Expired", "2026-12-01", "current", []),
        ("Rejected", "2027-11-30", "current", []),
        ("Waived", "2026-01-01", "not_a_hold_reason", []),
        ("Compliant", "see file", "current", []),
    ],
)
def test_a_status_beside_an_expiry_date(status, expires, verdict, notes):
    row = only_row(judged(holds("GL"), items({"Status": status, EXPIRES: expires})))
    assert (row["currency"], row["notes"]) == (verdict, notes)


@pytest.mark.parametrize(
    ("checked", "expires", "due", "verdict"),
    [
        ("2026-06-01", "2026-11-15", "2026-12-15", "current"),
        ("2026-11-25", "2026-11-15", "2026-12-25", "current"),
        ("2026-06-01", "2026-10-15", "2026-11-14", "stale_elapsed"),
        ("never", "2026-11-15", "2026-12-15", "current"),
        (None, "2026-11-15", "2026-12-20", "current"),
        ("last week", "2026-11-15", None, None),
    ],
)
def test_a_lapsed_items_window_counts_from_the_later_of_its_expiry_and_its_check(
    checked, expires, due, verdict
):
    row = only_row(judged(holds("GL"), items({"Last Verified": checked, EXPIRES: expires})))
    assert (row["refresh_due"], row["currency"]) == (due, verdict)


@pytest.mark.parametrize(
    ("checked", "received", "verdict"),
    [
        ("2026-06-01", "2026-06-02", "superseded_by_evidence"),
        ("2026-11-01", "2026-10-20", "current"),
        (None, "2026-09-16", "superseded_by_evidence"),
        (None, "2026-09-15", "current"),
    ],
)
def test_a_logged_document_supersedes_a_lapse_from_the_check_or_sixty_days_before_expiry(
    checked, received, verdict
):
    item = {"Last Verified": checked, EXPIRES: "2026-11-15", "Evidence Received": received}
    assert only_row(judged(holds("GL"), items(item)))["currency"] == verdict


def test_the_same_item_is_cleared_until_its_last_day_and_lapsed_after_it():
    files = holds("GL"), tracker({"GL Exp": "2026-12-10"})
    flags = [
        judged(*files, as_of=day).only["items"][0]["flag_status"] for day in ("2026-12-10", "2026-12-11")
    ]
    assert flags == ["satisfied", "expired"]


OLD = {"Status": "Expired", STARTS: "2025-11-15", EXPIRES: "2026-11-15"}
NEW = {STARTS: "2026-11-15", EXPIRES: "2027-11-15"}


@pytest.mark.parametrize(
    "same", [{}, {"Requirement": "COI", "Policy Number": "GL-1"}, {"Requirement": "License"}]
)
@pytest.mark.parametrize("step", [1, -1])
def test_the_latest_of_a_covers_rows_is_the_item(same, step):
    read = judged(holds(same.get("Requirement", "GL")), items(*[OLD | same, NEW | same][::step]))
    assert [item["expires_on"] for item in read.only["items"]] == ["2027-11-15"]
    assert read.only["nothing_open"] is True


def test_two_rows_of_plain_insurance_may_be_two_coverages():
    read = judged(holds("COI"), items(OLD | {"Requirement": "COI"}, NEW | {"Requirement": "COI"}))
    assert read.verdicts == {"7": ["current", "not_a_hold_reason"]}


def test_cover_that_has_not_started_does_not_end_a_lapse():
    files = holds("GL"), items(OLD, NEW | {STARTS: "2026-12-05"})
    row = only_row(judged(*files))
    assert (row["currency"], row["notes"]) == ("current", ["lapsed", "not_started"])
    assert only_row(judged(*files, as_of="2026-12-05"))["currency"] == "not_a_hold_reason"


def test_an_early_renewal_leaves_no_gap():
    in_force = {STARTS: "2025-12-15", EXPIRES: "2026-12-15"}
    read = judged(holds("GL"), items(in_force, {STARTS: "2026-12-15", EXPIRES: "2027-12-15"}))
    assert rows(read.only) == {"general_liability": "not_a_hold_reason"}


def test_without_a_check_date_a_tracker_is_taken_as_checked_on_the_hold_date():
    files = holds("W-9"), tracker({"W-9": "", "Last Checked": None, "WC Exp": "2027-06-01"})
    read = judged(*files)
    assert (only_row(read)["currency"], only_row(read)["notes"]) == ("current", ["checked_at_hold"])
    assert read.only["provisional"] is True
    assert only_row(judged(*files, mapping={"checked_at_hold": False}))["currency"] is None


def test_the_hold_date_stands_in_for_a_compliance_list_unless_the_mapping_says_no():
    files = holds("W-9"), items({"Requirement": "W-9", "Status": "Not received", "Last Verified": None})
    assert only_row(judged(*files))["currency"] == "current"
    assert only_row(judged(*files, mapping={"checked_at_hold": False}))["currency"] is None


def test_look_ahead_tells_expiring_cover_from_checks_that_go_out_of_date():
    read = judged(
        holds("GL"), tracker({"GL Exp": "2026-11-15", "WC Exp": "2026-12-10", "Auto Exp": "2027-02-01"})
    )
    ahead = look_ahead(read.portfolio, read.portfolio.policy, date(2026, 12, 1))
    parts = read.portfolio.items["part"]
    assert [(parts[item], days) for item, days in ahead.lapses[["item", "days"]].to_numpy()] == [
        ("general_liability", 25)
    ]
    (payee,) = payees(ahead.review)
    assert [[line.part for line in payee.expiring(days)] for days in (8, 9, 30)] == [
        [],
        ["workers_comp"],
        ["workers_comp"],
    ]
