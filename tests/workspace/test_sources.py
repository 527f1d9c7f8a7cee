import json
from datetime import date
from pathlib import Path

import pytest

import kit
from kit.app.actions.importing import import_files
from kit.app.actions.sources import proposed_sources
from kit.app.files.loading import read_options, read_sources
from kit.read.sources import find_sources
from kit.workspace import snapshot
from kit.workspace.database import transaction
from kit.workspace.history import History
from kit.workspace.workspace import Workspace
from tests.holds import FIXTURES
from tests.rows import ASHGILL, BY, KELL, ORRELL, ORRELL_LAPSED, ORRELL_RENEWED, dated

TODAY = "2026-12-22"


@pytest.fixture(autouse=True)
def _late_december(clock):
    clock(22)


def known_on(command, path, day):
    found = command("review", "--workspace", path, "--known-on", f"2026-12-{day:02}", "--format", "json").json
    return {payment["application_ref"]: payment for payment in found["payments"]}


@pytest.fixture
def orrell_held(report, once):
    once(lambda: report(ORRELL))


@pytest.mark.slow
def test_an_import_replaces_only_its_own_source(report, tracker, judged, path):
    assert tracker(ORRELL_LAPSED).code == 0
    report(ORRELL)
    assert judged(TODAY)["101"]["nothing_open"] is False
    assert "replaces" in tracker(ORRELL_RENEWED, flags=["--source", "Tracker"]).out
    report(ORRELL, KELL)
    assert [payment["nothing_open"] for payment in judged(TODAY).values()] == [True, False]
    assert [one.source for one in Workspace(path).imports()] == ["tracker", "main", "tracker", "main"]


def test_two_sources_may_have_files_of_one_name(report, tracker, path):
    report(ORRELL, file="export.csv")
    tracker(ORRELL_RENEWED, file="export.csv")
    portfolio = Workspace(path).portfolio()
    assert kit.review(portfolio, as_of="today").payments["nothing_open"].tolist() == [True]
    assert "GL: 2027-11-20" in portfolio.texts[portfolio.items["source"][0]][1]


@pytest.mark.parametrize("flags", [(), ("--source", "main"), ("--source", "Hold report")])
@pytest.mark.usefixtures("orrell_held")
def test_a_tracker_never_replaces_the_payments(tracker, path, flags):
    ran = tracker(ORRELL_LAPSED, flags=flags)
    assert (ran.code, "another source" in ran.err, len(Workspace(path).imports())) == (2, True, 1)


@pytest.mark.slow
def test_a_tracker_much_older_than_the_report_is_pointed_out(report, tracker, command, path):
    tracker(ORRELL_LAPSED, flags=["--source", "tracker", *dated(1)])
    assert "before the latest hold report" not in report(ORRELL, flags=dated(8)).err
    report(ORRELL, flags=dated(22))
    for ran in (command("sources"), command("review", "--workspace", path)):
        assert "21 days before the latest hold report" in ran.err
    assert "tracker: dated 1 Dec 2026, 21 days old" in command("sources").out


@pytest.mark.slow
def test_an_import_that_drops_most_payments_says_so_and_a_dry_run_keeps_nothing(report, path):
    report(ORRELL, ASHGILL, KELL)
    before = path.read_bytes()
    assert "drops 2 of the 3 held payments" in report(ORRELL, flags=["--dry-run"]).err
    assert path.read_bytes() == before
    assert "drops" not in report(ORRELL, ASHGILL).err


@pytest.mark.usefixtures("orrell_held")
def test_a_report_with_no_rows_left_closes_at_nothing(report, command):
    assert "drops 1 of the 1" in report().err
    (bridge,) = command("changes", "--format", "json").json["bridge"]
    assert (bridge["no_longer_listed"], bridge["closing"]) == ("1000.00", "0.00")


@pytest.mark.slow
def test_an_earlier_report_joins_the_history_and_leaves_the_present(report, command, judged, path):
    report(ORRELL, flags=dated(15))
    assert "before the latest import" in report(ORRELL, KELL, flags=dated(8)).err
    assert (list(judged(TODAY)), list(known_on(command, path, 9))) == (["101"], ["101", "303"])
    ran = command("review", "--workspace", path, "--known-on", "2026-12-07")
    assert (ran.code, "The first is dated 8 Dec 2026" in ran.err) == (2, True)


@pytest.mark.slow
def test_an_import_is_undone_and_redone_by_entries(report, command, judged):
    report(ORRELL, ASHGILL, flags=dated(1))
    report(KELL, flags=dated(8))
    assert "Undoes import 2" in command("undo", *BY).out
    assert list(judged(TODAY)) == ["101", "202"]
    assert [command("undo", number, *BY).code for number in (2, 9)] == [2, 2]
    command("withdraw", 1, *BY)
    assert list(judged(TODAY)) == ["303"]


@pytest.mark.slow
@pytest.mark.usefixtures("orrell_held")
def test_an_import_that_was_undone_later_still_counts_for_the_days_before(report, command, clock, path):
    clock(23)
    report(KELL)
    clock(25)
    command("undo", *BY)
    assert [list(known_on(command, path, day)) for day in (24, 25)] == [["303"], ["101"]]


@pytest.mark.slow
def test_a_later_policy_or_entry_does_not_rewrite_an_earlier_week(report, command, path):
    Path("p.json").write_text(kit.Policy.load().with_window("COI", 1).to_json())
    report(ORRELL, flags=dated(1))
    report(ORRELL, flags=[*dated(8), "--policy", "p.json"])
    command("record", "101", "GL", "--verified", "2026-12-01", "--flag", "satisfied", *BY)
    rows = [known_on(command, path, day)["101"]["rows"][0] for day in (7, 8, 22)]
    assert [(row["window_days"], row["currency"]) for row in rows] == [
        (30, "current"),
        (1, "stale_elapsed"),
        (None, "not_a_hold_reason"),
    ]


def test_a_policy_that_is_tried_or_dropped_loses_no_payment_and_no_answer(command, path):
    files = FIXTURES / "faults/own-policy"
    Path("m.json").write_text('{"format": 1, "projects": {"Depot": "standard"}}')
    command("import", files / "week1.csv", "--mapping", "m.json")
    own = "--policy", files / "policy.json", "--regime", "private"
    assert command("review", "--workspace", path, *own).code == 0
    command("import", files / "week2.csv", *own)
    assert Workspace(path).mapping().projects == {"Depot": "standard"}


def test_each_file_is_proposed_for_the_source_that_has_its_columns(path):
    def week(number):
        files = sorted((FIXTURES / f"contractor/week{number}").glob("*.xlsx"))
        return read_sources(find_sources(files), read_options(regime="standard"))

    first, second = week(1), week(2)
    names = proposed_sources(first, [])
    assert names == {"AP Invoices On Hold.xlsx": "main", "Sub Compliance Tracker.xlsx": "tracker"}
    names["Sub Compliance Tracker.xlsx"] = "subs"
    imported = import_files(path, first, "Site office", names)
    assert proposed_sources(second, imported.imports) == names
    assert {one.source: one.dated for one in imported.imports}["main"] == date(2026, 12, 1)
    apart, together = (kit.review(one).payments for one in (imported.workspace.portfolio(), first.portfolio))
    assert apart.equals(together)


@pytest.mark.slow
@pytest.mark.usefixtures("orrell_held")
def test_a_second_copy_of_a_table_under_another_source_is_pointed_out(tracker, command):
    tracker(ORRELL_LAPSED)
    assert 'import it as "tracker"' in command("import", "report.csv", "tracker.csv", "--dry-run").err
    assert 'import it as "tracker"' in tracker(ORRELL_RENEWED, flags=["--source", "subs"]).err


@pytest.mark.slow
def test_no_step_reads_the_older_imports(report, command, path, monkeypatch):
    for day in range(1, 6):
        report(ORRELL, f"9{day},Kell Paving,Depot,Ben,40.00,2026-11-25,WC", flags=dated(day))
    read, load = set(), snapshot.load
    monkeypatch.setattr(
        snapshot, "load", lambda connection, number: read.add(number) or load(connection, number)
    )
    report(ORRELL, flags=dated(6))
    for arguments in (["review", "--workspace", path], ["case", "95", "--output", "case.html"], ["changes"]):
        assert command(*arguments).code == 0
    assert len(History(Workspace(path)).trends()) == 6
    assert read == {5, 6}


@pytest.mark.parametrize(
    ("title", "day"),
    [
        ("As of 2026-12-03", 3),
        ("Printed 12-03-2026", 3),
        ("Year from 2026-01-01", 22),
        ("As of 2027-01-15", 22),
    ],
)
def test_an_import_is_dated_as_printed_where_that_can_be_the_day_of_the_export(command, path, title, day):
    Path("report.csv").write_text(
        f"{title}\n\nInvoice,Vendor,Job,Manager,Amount Held,Hold Date,Hold Memo\n{ORRELL}\n"
    )
    command("import", "report.csv")
    assert Workspace(path).imports()[0].dated == date(2026, 12, day)


def test_a_table_that_an_older_release_took_for_payments_can_replace_itself(report, tracker, path):
    report(ORRELL, flags=["--source", "subs"])
    taken_for_holds = json.dumps([["tracker.csv", "holds", ["Subcontractor", "GL", "WC", "W-9"]]])
    with transaction(path, write=True) as connection:
        connection.execute("UPDATE imports SET tables = ?", [taken_for_holds])
    ran = tracker(ORRELL_LAPSED, flags=["--source", "subs"])
    assert (ran.code, "drops 1 of the 1" in ran.err, "has none" in ran.err) == (0, True, False)
