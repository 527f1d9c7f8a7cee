"""What commit e77b1fe stored still opens, and what it answered is still answered."""

import csv
import io
import json
import shutil

import pytest

import kit
from evals.run.store import Run
from kit.read.mapping import Mapping
from tests.holds import FIXTURES
from tests.read.intake.reading import Read, one_row

RELEASED = FIXTURES / "released"
OWN = ("--policy", RELEASED / "policy.json", "--mapping", RELEASED / "mapping.json")
REVIEWS = {
    "corpus": (),
    "hold-file": (FIXTURES / "hold-file.txt",),
    "register": (FIXTURES / "register.csv",),
    "linked": (FIXTURES / "linked", "--regime", "standard"),
    "week2": (RELEASED / "exports/week2", *OWN),
}
HELD_AFTER_THE_LAST_CHECK = ("PA-2027-1019", "PA-0503")  # with nothing open, so they are provisional
SENTENCES = ("reason", "message")  # they may be reworded


def recorded(name):
    return json.loads((RELEASED / "reviews" / f"{name}.json").read_text())


def released_part(now, then):
    """Today's value, without the keys that have been added since."""
    if isinstance(then, dict):
        return {key: then[key] if key in SENTENCES else released_part(now[key], then[key]) for key in then}
    if isinstance(then, list) and len(then) == len(now):
        return list(map(released_part, now, then))
    return now


def assert_same_answers(now, then, *, log_reaches_hold_file=False):
    """But for four corrections, each of which is stated here."""
    has_dollars = any(payment["amount_currency"] == "USD" for payment in then["payments"])
    for payment in then["payments"]:
        if has_dollars and payment["amount_held"]:  # a bare number beside "$" is no second currency
            payment["amount_currency"] = payment["amount_currency"] or "USD"
        if payment["application_ref"] in HELD_AFTER_THE_LAST_CHECK:
            payment["provisional"] = True
            payment["rows"][0]["notes"].append("held_after_check")
        if log_reaches_hold_file and payment["application_ref"] == "PA-2027-0412":
            payment["items"][4]["evidence_received"] = "2027-03-05"
    # Which columns a table of holds was read from is now a note on that table, and no warning.
    noted = {table["source"] for table in now["tables"] if any("Read as" in note for note in table["notes"])}
    then["problems"] = [
        one for one in then["problems"] if one["source"] not in noted or "Read as" not in one["message"]
    ]
    assert released_part(now, then) == then


@pytest.fixture
def workspace(tmp_path):
    return shutil.copy(RELEASED / "workspace.sqlite", tmp_path)


@pytest.mark.parametrize("name", REVIEWS)
def test_a_review_gives_the_released_json(command, name):
    now = command("review", *REVIEWS[name], "--format", "json").json
    assert_same_answers(now, recorded(name), log_reaches_hold_file=name == "week2")


def test_the_csv_starts_with_the_released_columns(command):
    then = list(csv.DictReader(io.StringIO((RELEASED / "reviews/register.csv").read_text("utf-8"))))
    now = list(csv.DictReader(io.StringIO(command("review", *REVIEWS["register"], "--format", "csv").out)))
    assert list(now[0])[: len(then[0])] == list(then[0])
    assert [row["currency"] for row in now] == [row["currency"] for row in then]


def test_the_workspace_gives_the_same_review(command, workspace):
    now = command("review", "--workspace", workspace, "--as-of", "2027-03-20", "--format", "json").json
    assert_same_answers(now, recorded("workspace"))


def test_the_workspace_keeps_its_log(command, workspace):
    then = list(csv.DictReader(io.StringIO((RELEASED / "reviews/log.csv").read_text("utf-8"))))
    now = list(csv.DictReader(io.StringIO(command("log", "--workspace", workspace, "--csv").out)))
    assert released_part(now, then) == then
    assert list(now[0])[: len(then[0])] == list(then[0])


def test_the_log_still_applies_after_the_same_files_are_imported_again(command, workspace):
    command("import", RELEASED / "exports/week2", "--workspace", workspace)
    now = command("review", "--workspace", workspace, "--as-of", "2027-03-20", "--format", "json").json
    assert_same_answers(now, recorded("workspace"), log_reaches_hold_file=True)


def test_the_policy_and_mapping_are_saved_again_as_they_were():
    assert kit.Policy.load(RELEASED / "policy.json").to_json() == (RELEASED / "policy.json").read_text()
    assert Mapping.load(RELEASED / "mapping.json").to_json() == (RELEASED / "mapping.json").read_text()


def test_the_vocabulary_is_used(home):
    shutil.copy(RELEASED / "fields.json", home)
    read = Read(one_row(Last_Verified=None, Looked_At="2027-03-03", Status="Gone by"))
    assert read.verdicts == {"PA-1": ["current"]}


def test_the_run_opens():
    run = Run.open(RELEASED / "runs/released")
    assert (run.finished, len(run.records)) == (True, 3)
