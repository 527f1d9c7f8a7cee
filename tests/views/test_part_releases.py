"""A release may be for a part, and may name a joint payee. The rest stays held."""

import csv
import io

import openpyxl
import pytest

import kit
from kit.app.actions.acting import release_entry
from kit.views.held_for import next_steps
from kit.views.tasks import ToDo
from kit.workspace.database import WorkspaceError
from kit.workspace.workspace import Workspace
from tests.rows import ASHGILL, BY, ORRELL, ORRELL_LAPSED, ORRELL_RENEWED

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _first_week(clock, tracker, report, once):
    clock(1)

    @once
    def _steps():
        tracker(ORRELL_LAPSED)
        report(ORRELL, ASHGILL)


@pytest.fixture
def release(command):
    return lambda amount, *flags: command("release", "101", "--amount", amount, *flags, *BY)


@pytest.fixture
def accounting(command):
    def listed(*more):
        rows = csv.DictReader(io.StringIO(command("releases").out))
        return [(row["Amount"], row["Status"][:10], *map(row.get, more)) for row in rows]

    return listed


@pytest.fixture
def bridge(command):
    def moved():
        figures = command("changes", "--format", "json").json["bridge"][0]
        return [figures[name] for name in ("added", "changed", "released", "no_longer_listed")]

    return moved


def today(path):
    return kit.review(Workspace(path).portfolio(), as_of="today")


def test_the_rest_stays_on_every_list(release, command, accounting, path):
    done = release("$400", "--joint-payee", "=Keel\nLumber")
    assert "Release of 400.00 recorded, and 600.00 stays held. Joint payee: =Keel Lumber." in done.out
    assert accounting("Joint payee", "Stays held") == [("400.00", "New", "'=Keel Lumber", "600.00")]
    assert "Orrell Glazing: 1 payment, 600.00." in command("chase").out
    assert [task.held.money for task in ToDo(today(path)).tasks("chase_payee")] == ["600.00", "250.50"]
    command("handout", "--output", "lists")
    row = dict(zip(*list(openpyxl.load_workbook("lists/2026-12-01 Ana.xlsx").active.values)[:2], strict=True))
    assert (row["Amount held"], row["Part already released"]) == (600, 400)
    assert row["Next action"] == "Chase the payee"
    (logged,) = csv.DictReader(io.StringIO(command("log", "--csv").out))
    assert logged["amount_released"] == "400.00"


def test_the_review_shows_the_part_and_the_rest(release, command, path):
    release("400")
    review = ("review", "--workspace", path, "--as-of", "today", "--format")
    assert (
        "Release recorded, but still on the hold report: 1 payment, 400.00" in command(*review, "table").out
    )
    row = next(csv.DictReader(io.StringIO(command(*review, "csv").out)))
    assert (row["amount_held"], row["release"]) == ("1000.00", "400.00 released, 600.00 stays held")
    assert next_steps(today(path))[0] == "Chase the payee (400.00 released, 600.00 stays held)"


def test_parts_add_up_to_the_whole_and_no_further(release, command, accounting):
    release("400")
    assert accounting() == [("400.00", "New")]
    release("400")
    assert "200.00 of 101 is held" in release("200.01").err
    assert "Release of 200.00 recorded." in command("release", "101", *BY).out
    assert accounting() == [("400.00", "New"), ("200.00", "New"), ("400.00", "Already on")]
    assert "already recorded" in release("1").err
    assert "Orrell" not in command("chase").out
    command("withdraw", 1, *BY)
    assert "Orrell Glazing: 1 payment, 400.00." in command("chase").out
    assert accounting()[0] == ("400.00", "Do not pay")


@pytest.mark.parametrize("amount", ["0", "-5", "1000.01", "half", "40%"])
def test_an_amount_that_is_not_held_is_refused(release, path, amount):
    assert (release(amount).code, Workspace(path).entries()) == (2, [])


def test_a_later_report_lists_the_remainder(release, report, command, clock, accounting, bridge):
    release("400")
    clock(8)
    assert "still lists it" not in report(ORRELL.replace("1000.00", "600.00"), ASHGILL).err
    assert (bridge(), accounting()) == (["0.00", "0.00", "400.00", "0.00"], [])
    assert "Orrell Glazing: 1 payment, 600.00." in command("chase").out
    command("release", "101", *BY)
    assert accounting() == [("600.00", "New")]
    clock(15)
    report(ASHGILL)
    assert bridge() == ["0.00", "0.00", "600.00", "0.00"]


def test_a_report_that_drops_only_the_first_part_keeps_the_second(
    release, report, command, clock, accounting
):
    release("400")
    release("100")
    clock(8)
    assert "release of part of 101" in report(ORRELL.replace("1000.00", "600.00"), ASHGILL).err
    assert accounting() == [("100.00", "New")]
    assert "Orrell Glazing: 1 payment, 500.00." in command("chase").out


def test_only_the_part_counts_as_released_when_the_invoice_leaves(release, report, clock, bridge):
    release("400")
    clock(8)
    report(ASHGILL)
    assert bridge() == ["0.00", "0.00", "400.00", "600.00"]


def test_every_part_is_stopped_when_something_opens(release, tracker, accounting):
    tracker(ORRELL_RENEWED)
    release("400")
    release("100")
    tracker(ORRELL_LAPSED)
    assert accounting() == [("400.00", "Do not pay"), ("100.00", "Do not pay")]
    assert "Stop the release" in release("50").err


def test_a_release_made_again_with_a_joint_payee_cancels_the_first(release, command, accounting):
    release("1,000.00")
    accounting()
    command("withdraw", 1, *BY)
    release("", "--joint-payee", "Keel Lumber")
    stopped, new = accounting("Warning")
    assert (stopped[1], new[1], "see that it was not paid" in new[2]) == ("Do not pay", "New", True)


@pytest.mark.parametrize(("first", "second"), [("400", "400"), ("400", None), (None, "400")])
def test_two_people_do_not_release_the_same_money(path, first, second):
    seen, kept = today(path), Workspace(path)
    kept.append(release_entry(seen, 0, by="Ana", amount=first))
    with pytest.raises(WorkspaceError, match="already recorded: entry 1, by Ana"):
        kept.append(release_entry(seen, 0, by="Ben", amount=second))


def test_the_json_has_each_release_and_the_part_that_is_released(release, judged):
    release("400", "--joint-payee", "Keel Lumber")
    orrell, ashgill = (judged("today")[name] for name in ("101", "202"))
    assert [(one["amount"], one["joint_payee"]) for one in orrell["releases"]] == [("400.00", "Keel Lumber")]
    assert (orrell["amount_held"], orrell["part_released"]) == ("1000.00", "400.00")
    assert (ashgill["releases"], ashgill["part_released"]) == ([], None)
