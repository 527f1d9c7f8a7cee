"""What is kept for a payment's history is what linking each step again would give."""

from datetime import datetime

import pytest

from kit.domain.entries import Entry
from kit.views.story import Sought
from kit.workspace import tracing
from kit.workspace.history import History
from kit.workspace.kept_standings import kept_standings
from kit.workspace.tracing import story
from kit.workspace.workspace import State, Workspace
from tests.rows import ASHGILL, BY, KELL, ORRELL, ORRELL_LAPSED, dated


@pytest.fixture(autouse=True)
def _late_december(clock):
    clock(22)


def are_kept(path, reference="101"):
    workspace = Workspace(path)
    editions = workspace.editions()
    return [bool(kept_standings(workspace, editions, one.moment, reference)) for one in editions.imports]


def steps_of(path, reference="101"):
    return story(History(Workspace(path)), Sought(reference)).steps


def steps_linked_afresh(path, monkeypatch):
    monkeypatch.setattr(tracing, "kept_standings", lambda *_: [])
    return steps_of(path)


@pytest.mark.slow
def test_a_history_is_the_same_without_what_the_imports_kept(report, path, monkeypatch):
    report(ASHGILL, ORRELL, flags=dated(1))
    report(ORRELL.replace("1000.00", "900.00"), KELL, flags=dated(8))
    report(KELL, flags=dated(15))
    steps = steps_of(path)
    assert are_kept(path) == [step.standing is not None for step in steps] == [True, True, False]
    assert steps_linked_afresh(path, monkeypatch) == steps


@pytest.mark.slow
def test_a_back_dated_report_outdates_what_later_imports_kept(report, path):
    report(ORRELL, flags=dated(1))
    report(ORRELL, KELL, flags=dated(15))
    report(ORRELL, KELL, flags=dated(8))
    assert are_kept(path) == [True, False, True]


@pytest.fixture
def checked_twice(report, tracker, command, clock):
    clock(1)
    tracker(ORRELL_LAPSED)
    report(ORRELL, KELL)
    clock(3)
    for flag in ("deficient", "satisfied"):
        found = "GL", "--verified", "today", "--flag", flag, "--expires", "2027-11-20"
        assert command("record", "101", *BY, *found).code == 0
    clock(8)
    report(ORRELL, KELL, flags=dated(8))


@pytest.mark.slow
@pytest.mark.usefixtures("checked_twice")
def test_a_history_links_only_the_present(path, monkeypatch):
    links, linked = [], State.linked
    monkeypatch.setattr(State, "linked", lambda *given: links.append(given) or linked(*given))
    steps = steps_of(path)
    assert (len(steps), len(links)) == (4, 1)
    assert steps[1].standing.verdict != steps[2].standing.verdict
    assert steps_linked_afresh(path, monkeypatch) == steps


@pytest.mark.slow
@pytest.mark.usefixtures("checked_twice")
def test_after_a_back_dated_entry_no_step_takes_the_standing_of_the_next(path, monkeypatch):
    earlier = datetime(2026, 12, 2, 9).astimezone()
    Workspace(path).append(
        Entry(kind="address", recorded_by="Ana", recorded_at=earlier, contact="a@example.com")
    )
    assert steps_of(path) == steps_linked_afresh(path, monkeypatch)


@pytest.mark.slow
def test_an_open_workspace_links_again_only_after_a_change(report, path):
    report(ORRELL, flags=dated(1))
    workspace, backup = Workspace(path), path.read_bytes()
    report(ORRELL, KELL, flags=dated(8))
    assert workspace.portfolio() is workspace.portfolio()
    path.write_bytes(backup)
    report(ASHGILL, flags=dated(8))
    assert workspace.portfolio().payments["application_ref"].tolist() == ["202"]
