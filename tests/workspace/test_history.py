"""What each import keeps for a payment's history is what linking that week again would give."""

import pytest

from kit.views.story import Sought
from kit.workspace.history import History
from kit.workspace.tracing import story
from kit.workspace.workspace import Workspace
from tests.rows import ASHGILL, KELL, ORRELL, dated


@pytest.fixture(autouse=True)
def _late_december(clock):
    clock(22)


def are_kept(path):
    history = History(Workspace(path))
    return [history.kept_standings(one) is not None for one in history.imports]


@pytest.mark.slow
def test_a_history_is_the_same_without_what_the_imports_kept(report, path, monkeypatch):
    report(ASHGILL, ORRELL, flags=dated(1))
    report(ORRELL.replace("1000.00", "900.00"), KELL, flags=dated(8))
    report(KELL, flags=dated(15))
    steps = story(History(Workspace(path)), Sought("101")).steps
    assert (are_kept(path), [step.standing is not None for step in steps]) == (
        [True] * 3,
        [True, True, False],
    )
    monkeypatch.setattr(History, "kept_standings", lambda *_: None)
    assert story(History(Workspace(path)), Sought("101")).steps == steps


@pytest.mark.slow
def test_a_back_dated_report_outdates_what_later_imports_kept(report, path):
    report(ORRELL, flags=dated(1))
    report(ORRELL, KELL, flags=dated(15))
    report(ORRELL, KELL, flags=dated(8))
    assert are_kept(path) == [True, False, True]
