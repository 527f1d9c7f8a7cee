from datetime import date
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.domain import tables
from kit.domain.facts import HOLDS, Facts
from kit.link.linker import link
from kit.read.mapping import Mapping
from kit.views.changes import changes
from kit.views.worklist import Filters
from kit.workspace.history import History
from kit.workspace.workspace import Workspace
from tests.holds import FIXTURES
from tests.rows import ASHGILL, BY, KELL, ORRELL, ORRELL_LAPSED, ORRELL_RENEWED, dated

CHECK = ("--verified", "2026-12-01", "--flag", "deficient")
NUMBERED = (
    "Vendor Number,Job Number,Invoice,Vendor Name,Job Name,Project Manager,Amount Held,Hold Date,Hold Memo"
)


@pytest.fixture(autouse=True)
def _second_week(clock):
    clock(8)


def moved(command):
    payments = command("changes", "--format", "json").json["payments"]
    return {
        figure: [(line["application_ref"], line["amount"]) for line in lines]
        for figure, lines in payments.items()
        if lines and figure not in ("opening", "closing")
    }


def test_a_first_import_opens_at_nothing(report, command):
    report(ORRELL)
    assert moved(command) == {"added": [("101", "1000.00")]}
    assert command("changes", "--since", "2027-01-01").code == 2


def test_a_hold_that_loses_its_reason_is_listed_with_its_money(command, clock):
    clock(26)
    for week in ("week1.csv", "week2.csv"):
        command("import", FIXTURES / "faults/own-policy" / week, "--regime", "standard")
    found = command("changes", "--format", "json").json
    assert [(line["application_ref"], line["amount"]) for line in found["lost_last_reason"]] == [
        ("A-1", "90000.00")
    ]
    assert found["lost_last_reason"][0]["detail"] == "It cites nothing that is open"
    assert found["bridge"][0]["added"] == "55000.00"


@pytest.mark.slow
def test_a_new_tracker_shows_what_now_has_nothing_open(report, tracker, command):
    tracker(ORRELL_LAPSED, flags=["--source", "tracker", *dated(1)])
    for day in (1, 8):
        report(ORRELL, flags=dated(day))
    tracker(ORRELL_RENEWED)
    found = command("changes", "--format", "json").json
    assert (found["since"], [line["application_ref"] for line in found["nothing_open"]]) == (
        "2026-12-01",
        ["101"],
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after", "header"),
    [
        (ORRELL, ORRELL.replace("Glazing", "Glazing LLC").replace("1000", "900"), None),
        (ORRELL, ORRELL.replace("Orrell Glazing", "Northern Glass"), None),
        (f"7,24-1,{ORRELL}", "7,24-1,101,Northern Glass,The Quay Two,Ana,900.00,2026-11-25,GL", NUMBERED),
    ],
    ids=["a legal ending", "a new name", "new names beside their numbers"],
)
def test_a_renamed_payee_keeps_its_payment_and_its_log(report, command, judged, before, after, header):
    options = {"header": header} if header else {}
    report(before, flags=dated(1), **options)
    command("record", "101", "GL", *CHECK, *BY)
    report(after, **options)
    assert moved(command).keys() <= {"changed"}
    assert judged("2026-12-08")["101"]["items"][0]["flag_status"] == "deficient"
    command("case", "101", "--output", "case.html")
    assert Path("case.html").read_text("utf-8").count("Hold report imported") == 2


@pytest.mark.slow
def test_a_near_name_is_asked_about_before_the_log_follows_it(report, command, judged):
    report(ORRELL, flags=dated(1))
    command("record", "101", "GL", *CHECK, *BY)
    renamed = ORRELL.replace("Orrell", "Orell").replace("1000", "900")
    assert 'Is that now "Orell Glazing"' in report(renamed).err
    assert judged("2026-12-08")["101"]["items"][0]["flag_status"] == "open"
    Path("m.json").write_text('{"format": 1, "payees": {"Orrell Glazing": "Orell Glazing"}}')
    report(renamed, flags=["--mapping", "m.json"])
    assert judged("2026-12-08")["101"]["items"][0]["flag_status"] == "deficient"
    assert moved(command) == {"changed": [("101", "-100.00")]}


@pytest.mark.slow
def test_another_payees_invoice_of_the_same_number_is_another_payment(report, command):
    report(ASHGILL, flags=dated(1))
    report(KELL.replace("303", "202"))
    assert moved(command) == {"added": [("202", "40.00")], "no_longer_listed": [("202", "250.50")]}


PAYMENTS = st.lists(
    st.fixed_dictionaries(
        {
            "application_ref": st.sampled_from(["1", "2", None]),
            "payee_name": st.sampled_from(["Orrell", "Kell"]),
            "subcontract": st.sampled_from(["A", "B", None]),
            "payment_state": st.sampled_from(["held", "held", "released", None]),
            "amount_cents": st.sampled_from([None, 100, -5, 2**62]),
            "amount_currency": st.sampled_from([None, "EUR"]),
        }
    ),
    max_size=6,
)


@pytest.mark.slow
@settings(max_examples=15)
@given(PAYMENTS, PAYMENTS)
def test_the_money_adds_up_in_each_currency_whatever_the_reports_say(before, after):
    def judge(rows):
        holds = tables.of_rows(HOLDS, [row | {"source": "a.txt", "line": 1} for row in rows])
        return kit.review(link(Facts(holds=holds), kit.Policy.load()), as_of="today")

    then, now = judge(before), judge(after)
    found = changes(then, now, date(2026, 12, 1), date(2026, 12, 8), [], Mapping.empty(), Filters())
    held = now.payments[now.payments["payment_state"] == "held"].dropna(subset="amount_held")
    for currency, own in found.bridge:
        moves = own["added"] + own["changed"] - own["released"] - own["no_longer_listed"]
        in_currency = held["amount_currency"] == currency if currency else pd.isna(held["amount_currency"])
        assert own["opening"] + moves == own["closing"] == sum(held["amount_held"][in_currency], Decimal(0))


def test_a_payment_whose_currency_changed_counts_once(clock, report, path):
    clock(8)
    report(ORRELL, flags=dated(1))
    report(ORRELL.replace("1000.00", "€1000.00"))
    assert History(Workspace(path)).changes().held("changed").payments == 1


def test_a_dollar_sign_that_comes_or_goes_is_no_change(report, path):
    report(ORRELL.replace("1000.00", "$1000.00"), flags=dated(1))
    report(ORRELL)
    history = History(Workspace(path))
    assert (history.changes().held("changed").payments, len(history.changes().bridge)) == (0, 1)
    assert {share.currency for one in history.trends() for share in one.by_section} == {"USD"}


def test_a_payment_that_has_gone_takes_its_job_from_a_later_list_of_jobs(report, command, path):
    header = "Invoice,Vendor,Job,Amount Held,Hold Date,Hold Memo"
    rows = ["1,Orrell Glazing,26-014,10.00,2026-11-25,GL", "2,Kell Paving,26-022,5.00,2026-11-25,WC"]
    report(*rows, header=header, flags=dated(1))
    Path("jobs.csv").write_text("Job #,Job Name,PM\n26-014,Quay,Ana\n26-022,Depot,Ben\n")
    command("import", "jobs.csv", "--source", "jobs")
    report(rows[0], header=header)
    history, today = History(Workspace(path)), date.today()
    now = history.changes().after
    for filters in (Filters(), Filters(projects=("Depot",)), Filters(managers=("Ben",))):
        gone = history.changes_to(now, today, None, filters).lines["no_longer_listed"]
        assert [line.project for line in gone] == ["Depot"]
