import csv
import io
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
import time_machine

from kit.workspace.history import History
from kit.workspace.workspace import Workspace
from tests.holds import FIXTURES, hold, item

BY = ("--by", "Site office")
CHECK = ("--verified", "2027-03-15", "--flag", "deficient")
STALE = hold(item(verified="2027-01-01"))
NO_CHECK_DATES = (
    "Pay App,Vendor,Regime,Hold Date,Requirement,Status,Evidence Received,Holding Payment\n"
    "PA-1,Orrell,standard,2027-03-10,COI,{},{},Yes\n"
)


@pytest.fixture(autouse=True)
def _after_the_checks():
    with time_machine.travel(datetime(2027, 3, 20, 9).astimezone().timestamp()):
        yield


def currency(payment):
    return payment["rows"][0]["currency"]


@pytest.fixture
def stale_hold(bring, once):
    once(lambda: bring(STALE))


@pytest.mark.usefixtures("stale_hold")
def test_a_recorded_check_feeds_the_rule_and_lapses_too(command, judged):
    assert command("record", "pa-1", "ci-1", *CHECK, *BY).code == 0
    assert [currency(judged(day)["PA-1"]) for day in ("2027-04-14", "2027-04-15")] == [
        "current",
        "stale_elapsed",
    ]
    assert Path("0.txt").read_text() == STALE


def test_a_recorded_document_supersedes(bring, command, judged):
    bring(hold(item()))
    command("record", "PA-1", "COI", "--received", "2027-03-12", *BY)
    assert currency(judged()["PA-1"]) == "superseded_by_evidence"


@pytest.mark.usefixtures("stale_hold")
def test_recording_never_releases_a_payment(command, judged):
    command(
        "record", "PA-1", "CI-1", "--verified", "2027-03-15", "--flag", "satisfied", "--expires", "none", *BY
    )
    found = judged()["PA-1"]
    assert (found["payment_state"], currency(found), found["escalate"]) == ("held", "not_a_hold_reason", True)


@pytest.mark.parametrize(
    ("on_file", "flag"), [("2027-03-14", "deficient"), ("2027-03-15", "deficient"), ("2027-03-16", "expired")]
)
@pytest.mark.usefixtures("stale_hold")
def test_the_log_survives_an_import_and_the_newer_date_wins(bring, command, judged, on_file, flag):
    command("record", "PA-1", "CI-1", *CHECK, *BY)
    bring(hold(item(verified=on_file)))
    (found,) = judged()["PA-1"]["items"]
    assert (found["last_verified"], found["flag_status"]) == (max(on_file, "2027-03-15"), flag)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("status", "received", "expected"),
    [
        ("Expired", "2027-03-01", "current"),
        ("Expired", "2027-03-18", "superseded_by_evidence"),
        ("Compliant", "", "not_a_hold_reason"),
        ("Under Review", "", "superseded_by_evidence"),
    ],
)
def test_a_register_with_no_check_dates_takes_them_from_the_log(
    bring, command, judged, status, received, expected
):
    bring(NO_CHECK_DATES.format("Expired", ""), ending="csv")
    assert currency(judged()["PA-1"]) is None
    command("record", "PA-1", "COI", *CHECK, *BY)
    bring(NO_CHECK_DATES.format(status, received), ending="csv")
    assert currency(judged()["PA-1"]) == expected


def test_checking_one_certificate_updates_every_payment_that_it_holds(command, judged):
    shutil.copytree(FIXTURES / "linked", "linked")
    with Path("linked/holds.csv").open("a") as holds:
        holds.write("2290,Orrell Glazing,SC-7400,Quay,03/16/2027,10.00,Certificate of Insurance\n")
    command("import", "linked", "--regime", "standard")
    command("record", "2207", "COI", *CHECK, *BY)
    assert [currency(payment) for payment in judged().values()] == [
        "current",
        "current",
        "no_record_on_file",
        "current",
    ]


def test_an_ambiguous_payment_is_refused_with_its_candidates(bring, command, path):
    bring(STALE, STALE.replace("Orrell Glazing", "Ashgill Roofing"))
    ran = command("record", "PA-1", "CI-1", *CHECK, *BY)
    assert (ran.code, "Orrell Glazing" in ran.err, "Ashgill Roofing" in ran.err) == (2, True, True)
    assert command("record", "PA-1", "CI-1", *CHECK, *BY, "--payee", "ashgill roofing").code == 0
    assert Workspace(path).portfolio().items["flag_status"].tolist() == ["expired", "deficient"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["PA-9", "CI-1", *CHECK, *BY], "no payment"),
        (["PA-1", "CI-9", *CHECK, *BY], "Name one of these: CI-1"),
        (["PA-1", "CI-1", *BY], "nothing to record"),
        (["PA-1", "CI-1", *CHECK[:2], *BY], "Give both"),
        (["PA-1", "CI-1", *CHECK[:3], "fine", *BY], "not a status"),
        (["PA-1", "CI-1", "--received", "03/04/2027", *BY], "not one clear date"),
        (["PA-1", "CI-1", "--received", "2027-03-21", *BY], "after today"),
        (["PA-1", "CI-1", "--verified", "2027-03-21", "--flag", "expired", *BY], "after today"),
        (["PA-1", "CI-1", *CHECK, "--by", " "], "Give your name"),
    ],
)
@pytest.mark.usefixtures("stale_hold")
def test_a_bad_entry_is_refused(command, path, arguments, said):
    ran = command("record", *arguments)
    assert (ran.code, said in ran.err, Workspace(path).entries()) == (2, True, [])


@pytest.mark.usefixtures("stale_hold")
def test_a_mistake_is_withdrawn_by_a_later_entry_and_the_log_exports(command, judged):
    command("record", "PA-1", "CI-1", *CHECK, "--note", "=1+1", *BY)
    assert [command("withdraw", number, *BY).code for number in (1, 1, 2, 9)] == [0, 2, 2, 2]
    assert currency(judged()["PA-1"]) == "stale_elapsed"
    rows = list(csv.DictReader(io.StringIO(command("log", "--csv").out)))
    assert [(row["kind"], row["withdrawn"], row["note"]) for row in rows] == [
        ("review", "true", "'=1+1"),
        ("withdrawal", "false", ""),
    ]


@pytest.mark.parametrize("statement", ["DELETE FROM log", "UPDATE log SET note = 'x'"])
@pytest.mark.usefixtures("stale_hold")
def test_the_log_is_append_only(command, path, statement):
    command("record", "PA-1", "CI-1", *CHECK, *BY)
    with closing(sqlite3.connect(path)) as connection, pytest.raises(sqlite3.IntegrityError):
        connection.execute(statement)


HOLDS = "Invoice Number,Vendor,Project,Regime,Hold Date,Reason for Hold\n" + "".join(
    f"{number},Orrell,{project},standard,2027-03-10,COI\n" for number, project in ((1, "North"), (2, "South"))
)


def items(*rows):
    return "\n".join(["Vendor,Project,Requirement,Status,Last Verified,Evidence Received", *rows])


@pytest.mark.slow
def test_a_check_stays_with_its_projects_item_when_rows_change_places(bring, command, judged):
    rows = [f"Orrell,{project},COI,Expired,2027-01-01," for project in ("North", "South")]
    bring(HOLDS, items(*rows), ending="csv")
    command("record", "1", "COI", *CHECK, *BY)
    for export in (rows, rows[::-1], [rows[1].replace("01-01", "01-02"), rows[0]]):
        bring(HOLDS, items(*export), ending="csv")
        assert [currency(payment) for payment in judged().values()] == ["current", "stale_elapsed"]


@pytest.mark.slow
def test_a_check_never_moves_to_a_namesake_and_its_loss_is_reported(bring, command, judged, path):
    rows = ["Orrell,,COI,Expired,2027-01-01,", "Orrell,,COI,Deficient,2027-01-08,"]
    bring(HOLDS, items(*rows), ending="csv")
    command("record", "1", "certificate_of_insurance", *CHECK, *BY)
    assert judged()["1"]["well_founded"] is True
    bring(HOLDS, items(rows[1].replace("01-08", "01-09"), rows[0]), ending="csv")
    assert judged()["1"]["well_founded"] is False
    assert "review log:1: warning" in command("review", "--workspace", path).err


@pytest.mark.slow
def test_a_check_survives_a_policy_that_renames_its_class(bring, command, judged):
    text = hold(item(kind="COI", verified="2027-01-01"))
    bring(text)
    command("record", "PA-1", "CI-1", *CHECK, *BY)
    Path("p.json").write_text(
        '{"format": 1, "classes": {"coi": {"window_days": 9}}, "regimes": {"standard": {}}}'
    )
    bring(text, flags=["--policy", "p.json"])
    assert currency(judged()["PA-1"]) == "current"


@pytest.mark.slow
def test_a_later_entry_does_not_rewrite_what_an_import_changed(bring, command, path):
    bring(hold(item()))
    bring(hold(item(evidence="2027-03-05")))
    command("record", "PA-1", "CI-1", *CHECK, "--received", "2027-03-12", "--note", "caf\udce9", *BY)
    assert len(History(Workspace(path)).changes().lines["documents_arrived"]) == 1


@pytest.mark.slow
def test_a_new_policy_keeps_the_payments_and_the_log(command, judged):
    files = FIXTURES / "faults/own-policy"
    command("import", files / "week1.csv", "--regime", "standard")
    command("record", "A-2", "COI", "--verified", "2026-12-22", "--flag", "expired", *BY)
    for week in ("week1.csv", "week2.csv"):
        ran = command("import", files / week, "--policy", files / "policy.json", "--regime", "private")
        found = judged("2026-12-26")
        assert (ran.code, found["A-2"]["items"][0]["item_class"]) == (0, "gl")
        assert [currency(found[name]) for name in ("A-2", "A-3")] == ["current", "current"]
