"""Named cases on both sides of each boundary. Unless a case says otherwise, the hold was set on 10 March
2027 under the standard regime, and cites an expired insurance certificate with a 30-day window."""

import json
from datetime import date

import pytest

import kit
from kit import resources
from tests.holds import SAMPLE, hold, item, payment, report, row

CASES = {
    "satisfied": (item(flag="satisfied"), "not_a_hold_reason", "revisit_hold"),
    "waived": (item(flag="waived"), "not_a_hold_reason", "revisit_hold"),
    "cleared beats never checked": (
        item(flag="satisfied", verified="never"),
        "not_a_hold_reason",
        "revisit_hold",
    ),
    "cleared needs no date": (
        item(flag="waived", verified="see e-mail"),
        "not_a_hold_reason",
        "revisit_hold",
    ),
    "another item only": (item("CI-2"), "no_record_on_file", "fix_record"),
    "never checked": (item(verified="never"), "never_verified", "verify_flag"),
    "never checked, document in": (
        item(verified="-", evidence="2027-03-02"),
        "never_verified",
        "review_document",
    ),
    "never checked, awaiting": (
        item(flag="awaiting_review", verified=""),
        "never_verified",
        "review_document",
    ),
    "document the day before": (item(evidence="2027-02-28"), "current", "chase_payee"),
    "document the same day": (item(evidence="2027-03-01"), "current", "chase_payee"),
    "document the day after": (item(evidence="2027-03-02"), "superseded_by_evidence", "review_document"),
    "awaiting review": (item(flag="awaiting_review"), "superseded_by_evidence", "review_document"),
    "superseded beats elapsed": (
        item(verified="2026-01-01", evidence="2027-03-02"),
        "superseded_by_evidence",
        "review_document",
    ),
    "the window's last day": (item(verified="2027-02-08"), "current", "chase_payee"),
    "a day past the window": (item(verified="2027-02-07"), "stale_elapsed", "verify_flag"),
    "unknown flag": (item(flag="pending"), None, "fix_record"),
    "impossible check date": (item(verified="2027-02-30"), None, "fix_record"),
    "no check line": (item(verified=None), None, "fix_record"),
    "no check line, awaiting": (
        item(flag="awaiting_review", verified=None),
        "superseded_by_evidence",
        "review_document",
    ),
    "no check line, document in": (
        item(flag="not_received", verified=None, evidence="2027-03-02"),
        None,
        "review_document",
    ),
    "unknown document date": (item(evidence="see e-mail"), None, "fix_record"),
    "checked on the drawn date": (item(verified="2027-03-22"), "current", "chase_payee"),
    "checked after the drawn date": (item(verified="2027-03-23"), None, "fix_record"),
    "class not in the policy": (item(kind="drug test"), None, "fix_record"),
    "superseded needs no class": (
        item(kind="drug test", evidence="2027-03-02"),
        "superseded_by_evidence",
        "review_document",
    ),
}


def test_the_first_check_that_fits():
    found = report(*(hold(block, payee=name) for name, (block, *_) in CASES.items()))["payments"]
    assert {one["payee_name"]: [(r["currency"], r["action"]) for r in one["rows"]] for one in found} == {
        name: [(currency, action)] for name, (_, currency, action) in CASES.items()
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "regime", "days"),
    [
        ("certified_payroll", "standard", 14),
        ("certified_payroll", "public_works", 7),
        ("certificate_of_insurance", "public_works", 21),
        ("certificate_of_insurance", "bonded_private", 30),
        ("lien_waiver_prior_cycle", "standard", 45),
        ("preliminary_notice_ack", "standard", 60),
        ("bond_rider", "standard", 90),
        ("bond_rider", "bonded_private", 30),
        ("safety_orientation_record", "standard", 180),
        ("subcontractor_licence", "standard", 365),
        ("w9_tax_form", "public_works", 730),
    ],
)
def test_each_window_ends_on_its_last_day(kind, regime, days):
    text, last_day = hold(item(kind=kind), regime=regime), date(2027, 3, 1).toordinal() + days
    assert row(text, as_of=date.fromordinal(last_day))["currency"] == "current"
    late = row(text, as_of=date.fromordinal(last_day + 1))
    assert (late["currency"], late["window_days"], late["days_ago"]) == ("stale_elapsed", days, 1)


DATES = {
    "elapsed": (item(verified="2027-02-01"), "2027-03-03", 7, []),
    "document before the window ends": (item(evidence="2027-03-04"), "2027-03-04", 6, []),
    "window ends before the document": (
        item(verified="2027-02-01", evidence="2027-03-08"),
        "2027-03-03",
        7,
        [],
    ),
    "document after the hold": (
        item(evidence="2027-03-14"),
        "2027-03-14",
        -4,
        ["evidence_after_judging_date"],
    ),
    "awaiting review with no date": (item(flag="awaiting_review"), None, None, []),
    "check after the hold": (item(verified="2027-03-12"), None, None, ["verified_after_judging_date"]),
    "same day": (item(evidence="2027-03-01"), None, None, ["same_day_evidence"]),
}


@pytest.mark.parametrize(("block", "stopped_on", "days_ago", "notes"), DATES.values(), ids=DATES)
def test_when_a_flag_stopped_being_current(block, stopped_on, days_ago, notes):
    found = row(hold(block))
    assert (found["stopped_on"], found["days_ago"], found["notes"]) == (stopped_on, days_ago, notes)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (hold(item(), regime="federal"), "the project type"),
        (hold(item(), regime=None), "the project type"),
        (hold(item(), held=None), "the date to judge on"),
        (hold(item(kind="drug test")), "the kind of requirement"),
        (hold(item(verified="soon")), "the date of the last check"),
    ],
)
def test_an_undetermined_row_has_a_problem_that_names_the_value(text, value):
    found = report(text)
    assert found["payments"][0]["rows"][0]["currency"] is None
    assert any(value in p["message"] and p["severity"] == "error" and p["line"] for p in found["problems"])


def test_a_released_payment_has_history_and_no_action():
    found = row(hold(item(verified="2027-01-01"), state="released"))
    assert (found["currency"], found["action"]) == ("stale_elapsed", None)


def test_the_worked_example():
    found = payment(SAMPLE)
    assert (found["well_founded"], found["escalate"], found["findings"]) == (
        False,
        True,
        ["uncited_open_item"],
    )
    assert (found["amount_held"], found["unknown"]) == ("48250.00", [])
    assert [
        [r[k] for k in ("item_ref", "currency", "refresh_due", "stopped_on", "days_ago")]
        for r in found["rows"]
    ] == [
        ["CI-81001", "superseded_by_evidence", "2027-04-16", "2027-03-05", 5],
        ["CI-81002", "stale_elapsed", "2027-03-08", "2027-03-08", 2],
        ["CI-81003", "never_verified", None, None, None],
        ["CI-81004", "not_a_hold_reason", None, None, None],
        ["CI-81009", "no_record_on_file", None, None, None],
    ]
    assert found["rows"][1]["reason"] == (
        "Last checked on 1 Mar 2027; the 7-day window (Public works project) ran out on 8 Mar 2027, "
        "2 days before 10 Mar 2027."
    )


def test_all_70_gold_rows_agree_with_the_rule():
    gold = [json.loads(line) for line in (resources.DATA / "gold.jsonl").read_text("utf-8").splitlines()]
    expected = [(r["item_ref"], r["currency"]) for file in gold for r in file["payment"]["rows"]]
    result = kit.review(kit.load())
    assert len(expected) == 70
    assert list(zip(result.rows["item_ref"], result.rows["currency"], strict=True)) == expected
    assert result.problems == []


@pytest.mark.parametrize("as_of", [None, 20, "soon"])
def test_a_judging_date_that_is_no_date_is_refused(as_of):
    with pytest.raises(kit.OptionError, match="Use hold, drawn, today or a date"):
        report(hold(item()), as_of=as_of)
