"""The workspaces that commits b1eafad and 0480157 wrote still open whole, and their entries still apply."""

import csv
import hashlib
import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import kit
from kit.workspace.workspace import Workspace
from tests.holds import FIXTURES

pytestmark = pytest.mark.parametrize(
    "released", [FIXTURES / f"released/format-{n}" for n in (2, 3)], ids="23"
)

FIRST_ENTRY = "2026-12-02"  # no file has a later check or receipt on a listed payment
ITEM = ("item_class", "part", "flag_status", "last_verified", "evidence_received", "expires_on")


@pytest.fixture(autouse=True)
def _copy(released, path, clock):
    clock(10)
    shutil.copy(released / "workspace.sqlite", path)


def rows_of(released, query):
    """Straight from the file as it was written."""
    with closing(
        sqlite3.connect(f"{(released / 'workspace.sqlite').as_uri()}?immutable=1", uri=True)
    ) as file:
        return file.execute(query).fetchall()


def answered(released, name):
    return json.loads((released / name).read_text("utf-8"))


def reviewed(command, path):
    return command("review", "--workspace", path, "--as-of", "2026-12-10", "--format", "json").json


def has_all_of(now, then):
    """Whether today's value has everything that was there. Keys may have been added."""
    if isinstance(then, dict):
        return all(key in now and has_all_of(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(has_all_of, now, then))
    return now == then


def logged_items(review):
    return {
        (payment["application_ref"], *(item[name] for name in ITEM))
        for payment in review["payments"]
        for item in payment["items"]
        if max(item["last_verified"] or "", item["evidence_received"] or "") >= FIRST_ENTRY
    }


def assert_entries_apply(now, then):
    assert len(logged_items(then)) >= 8
    assert logged_items(then) - logged_items(now) == set()
    assert [one for one in now["problems"] if one["code"] == "entry_unmatched"] == []


def test_every_import_is_there(released, command, path):
    then = (released / "sources.txt").read_text("utf-8").replace("main", "hold report")
    assert command("sources").out == then
    workspace = Workspace(path)
    assert [len(workspace.imported(one).holds) for one in workspace.imports()] == [12, 0, 4, 1, 9, 0]


def test_the_same_payments_are_held(released, command, path):
    def held(review):
        names = (
            "application_ref",
            "payee_name",
            "project",
            "amount_held",
            "hold_set_on",
            "verification_regime",
        )
        return [[payment[name] for name in names] for payment in review["payments"]]

    assert held(reviewed(command, path)) == held(answered(released, "review.json"))


def test_every_document_is_there_with_its_original_and_its_decision(released, command, path):
    def decided(queue):
        names = ("source", "kind", "party", "amount", "covers")
        return {
            one["key"]: [
                one["status"] if one["status"] in ("accepted", "rejected") else None,
                *map(one.get, names),
            ]
            for one in queue["documents"]
        }

    then = answered(released, "queue.json")
    assert len(then["documents"]) == 6
    assert has_all_of(decided(command("queue", "--all", "--format", "json").json), decided(then))
    for sha256 in (document["sha256"] for document in then["documents"]):
        assert hashlib.sha256(Workspace(path).original(sha256)).hexdigest() == sha256


def test_every_letter_is_there(released, path):
    had_letters = released.name == "format-3"
    then = (
        [json.loads(text) for (text,) in rows_of(released, "SELECT reading FROM letters")]
        if had_letters
        else []
    )
    now = Workspace(path).facts().letters
    assert [(one.key, list(one.lines)) for one in now] == [(one["key"], one["lines"]) for one in then]
    cites = [hold.cites for letter in now for hold in letter.reading.holds]
    assert len(cites) == sum(len(one["reading"]["holds"]) for one in then)
    assert all(cites)


def test_every_entry_is_there(released, command):
    then = list(csv.DictReader(io.StringIO((released / "log.csv").read_text("utf-8"))))
    assert has_all_of(list(csv.DictReader(io.StringIO(command("log", "--csv").out))), then)
    assert {row["kind"] for row in then} == {
        *(
            "review",
            "acceptance",
            "rejection",
            "correction",
            "release",
            "chase",
            "withdrawal",
            "policy",
            "undo",
        )
    }


def test_every_entry_still_applies_to_its_requirement(released, command, path):
    now = reviewed(command, path)
    assert_entries_apply(now, answered(released, "review.json"))
    assert not any(item[:2] == ("N-303", "w9_tax_form") for item in logged_items(now))  # it was withdrawn


@pytest.mark.slow
def test_the_entries_apply_after_the_same_files_are_read_again(released, command, path):
    week = FIXTURES / "contractor/week2"
    for source, files in {
        "hold report": week / "AP Invoices On Hold.xlsx",
        "tracker": week / "Sub Compliance Tracker.xlsx",
        "north": FIXTURES / "released/exports/north",
    }.items():
        assert "Imported" in command("import", files, "--source", source, "--dated", "2026-12-09").out
    assert_entries_apply(reviewed(command, path), answered(released, "review.json"))


def test_an_accepted_document_still_clears_what_it_covered(released, command, path):
    found = command("review", "--workspace", path, "--known-on", "2026-12-04", "--format", "json").json
    assert {
        ("4471", "certificate_of_insurance", "general_liability", "satisfied", "2026-12-02"),
        ("DS-882", "lien_waiver_prior_cycle", "unconditional", "satisfied", "2026-12-02"),
    } <= {item[:5] for item in logged_items(found)}


@pytest.mark.slow
def test_a_payments_history_has_its_release_chase_and_note(released, command):
    for payment, said in (
        ("N-303", "Cover renewed"),
        ("N-202", "Promised by 11 Dec"),
        ("ER-19", "on Friday"),
    ):
        assert command("case", payment, "--output", "case.html").code == 0
        assert said in Path("case.html").read_text("utf-8")


def test_the_policy_and_the_mapping_are_there(released, path):
    then = {name: json.loads(text) for name, text in rows_of(released, "SELECT name, value FROM settings")}
    workspace = Workspace(path)
    assert workspace.policy() == kit.Policy.load(FIXTURES / "released/policy.json")
    assert has_all_of(json.loads(workspace.policy().to_json()), then["policy"])
    assert has_all_of(json.loads(workspace.mapping().to_json()), then["mapping"])


def test_a_stored_problem_has_one_remedy_for_the_command_and_one_for_the_app(released, path):
    problems = {problem.code: problem for problem in Workspace(path).facts().problems}
    no_date, unknown = problems["no_hold_date"], problems["unknown_cell"]
    assert no_date.message.endswith(". Add the date, or give --as-of.")
    assert no_date.message_in_app == f"{no_date.found} Add the date to the file."
    assert (unknown.message.count("mapping"), unknown.message_in_app.count("mapping")) == (1, 0)
    assert unknown.doubt == "unsure"


def test_a_hold_dates_from_the_import_that_first_listed_it(released, path):
    holds = Workspace(path).facts().holds
    since = dict(zip(holds["application_ref"], holds["first_listed"].dt.day, strict=True))
    assert (since["88012"], since["88040"], since["N-404"]) == (1, 8, 1)
