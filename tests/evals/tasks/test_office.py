"""Offices, as plain folders: sealed, recorded through the product, graded and gated."""

import json
import re
import shutil

import pytest

from evals.datasets.dataset import Dataset
from evals.errors import DatasetError
from evals.figures.blocks import headline
from evals.figures.published_runs import PublishedRuns
from evals.gate.judgement import judge
from evals.gate.receipt import Receipt
from evals.gate.standing import commonest_failures
from evals.grade.marking import mark_file, mark_run
from evals.grade.marks import Miss
from evals.grade.scores import Scores
from evals.grade.strata import Failure
from evals.grade.tables import error_counts
from evals.run.record import FileRecord
from evals.run.store import Run
from evals.seal.manifest import write_seal
from kit import resources
from tests.evals.sealed.small_set import altered, command, flip_a_byte, record, write_small_set
from tests.holds import FIXTURES
from tests.pages.test_evaluation_pages import first_said, page, plain_text, table

REPORT = """Vendor,Invoice,Amount Held,Hold Date,Hold Reason
{0} Electric,11,1000.00,2026-11-10,GL expired
{0} Roofing,12,200.00,2026-11-10,GL expired
{0} Tile,13,30.00,2026-11-10,GL expired
{0} Glass,14,4.00,2026-11-10,Backcharge
"""
TRACKER = """Vendor,GL Exp,WC Exp,Last Checked
{0} Electric,2026-11-01,2027-06-01,2026-11-18
{0} Roofing,2027-11-01,2027-06-01,2026-11-18
{0} Tile,2027-11-01,2026-11-02,2026-11-18
{0} Glass,2027-11-01,2027-06-01,2026-11-18
"""
ANSWERS = {"1000": "open", "200": "nothing_open", "30": "not_released", "4": "held_for_another_reason"}
ARGS = ["--regime", "standard", "--as-of", "2026-11-20"]

FALSE_RELEASE = "No “nothing open” said of a payment with something open"
VERDICTS = "At least 85% of “Payment verdicts” right"
RELEASES = "At least 75% of “Nothing open, and called so” right"
QUESTIONS = "At most 5 questions in an office"


def write_office(folder, name, **changes):
    (folder / "files").mkdir(parents=True, exist_ok=True)
    (folder / "files" / "on-hold.csv").write_text(REPORT.format(name))
    (folder / "files" / "tracker.csv").write_text(TRACKER.format(name))
    payments = [{"amount": amount, "expect": expect} for amount, expect in ANSWERS.items()]
    (folder / "expected.json").write_text(json.dumps({"args": ARGS, "payments": payments} | changes))


@pytest.fixture(scope="module")
def _recorded(tmp_path_factory):
    root = tmp_path_factory.mktemp("offices")
    write_office(root / "set" / "development" / "quarry", "Quarry")
    write_office(root / "set" / "confirmation" / "thistle", "Thistle")
    write_seal(root / "set")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOLD_REASON_HOME", str(root / "home"))
        for reader in ("floor", "rules"):
            record(root / "set", root / "results", reader, reader, "development")
    return root


@pytest.fixture
def results(_recorded, tmp_path):
    return shutil.copytree(_recorded / "results", tmp_path / "results")


@pytest.fixture
def offices(_recorded, tmp_path):
    return shutil.copytree(_recorded / "set", tmp_path / "set")


def broken(run):
    return {finding.rule for finding in judge(run).broken}


def hold(at, **values):
    return lambda line: line["holds"][at].update(values)


def counts(files):
    scores, errors = Scores.of(files), error_counts(files)
    verdicts = scores.office_verdicts
    named = {
        "declined": verdicts.missing,
        "wrong": verdicts.wrong,
        "found": scores.nothing_open_found.correct,
    }
    return named | {label: value for label, value in errors.items() if "Most" not in label}


def test_the_rules_pass_and_the_floor_releases_a_payee_whose_other_cover_has_lapsed(results):
    rules, floor = (Run.open(results / name) for name in ("rules", "floor"))
    assert (judge(rules).result, str(Scores.of(mark_run(rules)).office_verdicts)) == ("pass", "4 of 4")
    assert broken(floor) == {FALSE_RELEASE, VERDICTS}
    assert [hold.nothing_open for hold in floor.records[0].holds] == [False, True, True, False]


@pytest.mark.parametrize(
    ("spoil", "moved", "rules"),
    [
        (hold(0, group="held_for_another_reason"), {"wrong": 1}, {VERDICTS}),
        (hold(0, group="undetermined"), {"declined": 1}, {VERDICTS}),
        (hold(1, nothing_open=None), {"declined": 1, "found": -1}, {VERDICTS, RELEASES}),
        (hold(1, nothing_open=False), {"wrong": 1, "found": -1}, {VERDICTS, RELEASES}),
        (hold(2, nothing_open=True), {"wrong": 1, "False “nothing open”": 1}, {VERDICTS, FALSE_RELEASE}),
        (lambda line: line["holds"].pop(2), {"declined": 1, "Payments missing": 1}, {VERDICTS}),
        (lambda line: line["holds"].append(line["holds"][0]), {"Payments made up": 1}, set()),
        (
            lambda line: line["holds"].append(line["holds"][1]),
            {"Payments made up": 1, "False “nothing open”": 1},
            {FALSE_RELEASE},
        ),
        (lambda line: line.update(questions=line["questions"] + 6), {"Questions asked": 6}, {QUESTIONS}),
    ],
)
def test_each_grader_fails_a_known_bad_run(results, spoil, moved, rules):
    good = counts(mark_run(Run.open(results / "rules")))
    run = altered(results / "rules", {"development-quarry": spoil})
    bad = counts(mark_run(run))
    assert {name: bad[name] - good[name] for name in good if bad[name] != good[name]} == moved
    assert broken(run) == rules


def test_five_questions_are_allowed(results):
    assert not broken(
        altered(results / "rules", {"development-quarry": lambda line: line.update(questions=5)})
    )


def test_questions_that_were_not_counted_are_not_zero(results):
    run = altered(results / "rules", {"development-quarry": lambda line: line.pop("questions")})
    assert (error_counts(mark_run(run))["Questions asked"], broken(run)) == ("–", {QUESTIONS})


def test_the_questions_are_those_that_the_app_would_ask(results, tmp_path):
    write_office(tmp_path / "untyped" / "development" / "quarry", "Quarry", args=ARGS[2:])
    untyped = record(tmp_path / "untyped", results, "untyped", split=None)
    assert untyped.records[0].questions == Run.open(results / "rules").records[0].questions + 1


@pytest.mark.parametrize(
    ("expect", "group", "outcome"),
    [
        ("open", "needs_rechecking", "right"),
        ("open", "document_awaits_review", "wrong"),
        ("no_reason", "held_for_no_reason", "right"),
        ("no_reason", "well_founded", "wrong"),
        ("not_released", "undetermined", "right"),
        ("document_awaits_review", "document_awaits_review", "right"),
        ("nothing_open", "undetermined", "declined"),
    ],
)
def test_what_each_expected_answer_allows(tmp_path, expect, group, outcome):
    write_office(tmp_path / "development" / "quarry", "Quarry", payments=[{"amount": 5, "expect": expect}])
    (gold,) = Dataset.open(tmp_path).gold.values()
    answer = FileRecord(id=gold.id, seconds=0, holds=[{"amount": "5.00", "group": group}])
    assert mark_file(gold, answer).outcome == outcome


@pytest.mark.parametrize("name", ["expected.json", "files/tracker.csv"])
def test_the_seal_covers_the_answers_and_the_files(offices, results, name):
    assert command("seal", offices, "--verify") == command("check_labels", "--dataset", offices) == 0
    flip_a_byte(offices / "confirmation" / "thistle" / name)
    assert f"thistle/{name} was changed" in judge(Run.open(results / "rules"), offices).blockers[0]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"args": ["--mapping", "m.json"]}, "Give only --regime NAME and --as-of"),
        ({"args": ["--as-of", "soon"]}, "Give only --regime NAME and --as-of"),
        ({"args": ["--regime", "lunar"]}, "lunar"),
        ({"payments": [{"amount": "5", "expect": "open"}] * 2}, "Two payments have one amount"),
    ],
)
def test_a_bad_label_is_found_before_sealing(tmp_path, capsys, changes, said):
    write_office(tmp_path / "development" / "quarry", "Quarry", **changes)
    assert command("check_labels", "--dataset", tmp_path) == 1
    assert said in capsys.readouterr().err


def test_an_unknown_answer_names_its_file(tmp_path):
    write_office(tmp_path / "development" / "quarry", "Quarry", payments=[{"amount": "5", "expect": "fine"}])
    with pytest.raises(DatasetError, match=r"expected\.json"):
        Dataset.open(tmp_path)


@pytest.mark.slow
def test_a_held_out_run_is_logged_and_published_and_shows_no_payment(offices, tmp_path):
    runs = [record(offices, tmp_path / "out", name, name, "confirmation") for name in ("floor", "rules")]
    receipt = Receipt.of(judge(runs[0])).to_markdown()
    assert "This run was evaluation 1" in receipt
    assert "| nothing_open: wrong |" in receipt
    line = headline(PublishedRuns(tmp_path / "out"))
    assert "| Offices | 1 of 1 | 0 of 3 | 4 of 4 payments |" in line
    assert "scored 2 times" in line


@pytest.mark.slow
@pytest.mark.parametrize("name", ["graders", "compare", "gate", "history"])
def test_the_pages_show_offices(results, monkeypatch, name):
    monkeypatch.setattr(resources, "RESULTS", results)
    app = page(name)
    if name == "graders":
        assert list(table(app, "Payment verdicts")["False “nothing open”"]) == ["1", "0"]


@pytest.mark.slow
def test_graders_and_gate_open_on_every_held_out_set_with_its_failures(offices, tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "RESULTS", tmp_path / "none")
    run = record(offices, None, "offices", "rules", "confirmation")
    altered(run.folder, {"confirmation-thistle": hold(1, nothing_open=None)})
    write_small_set(tmp_path / "holds")
    record(tmp_path / "holds", None, "later", "rules", "confirmation")

    graders = page("graders")
    assert "It found 0 of the 1 payment that could be released" in first_said(graders)
    assert "Hold files: of 20 files, 18 right, 2 declined and 0 wrong" in plain_text(graders)
    assert "the most of any task" not in plain_text(graders)  # these runs only decline
    failures = [re.sub("[\\\\\u2060]", "", one.label) for one in graders.expander[:2]]
    assert failures == [
        "Hold files: told in a letter or e-mail. Of 2 files, 2 declined and 0 wrong",
        "Offices: payments that could be released. Of 1 payment, 1 declined and 0 wrong",
    ]
    assert list(graders.expander[1].dataframe[0].value["Gold"]) == ["Nothing open"]

    gate = page("gate")
    assert "passes the gate on 1 of 2 held-out sets" in first_said(gate)
    assert gate.error[0].value.startswith("**Offices: Fail.**")
    assert gate.selectbox[0].value == "offices"


@pytest.mark.slow
@pytest.mark.usefixtures("shared_ocr_cache")
def test_an_office_with_workbooks_and_documents_is_read_whole(tmp_path):
    shutil.copytree(FIXTURES / "offices" / "brazos", tmp_path / "set" / "development" / "brazos")
    floor, rules = (
        Scores.of(mark_run(record(tmp_path / "set", tmp_path / "out", name, name, None)))
        for name in ("floor", "rules")
    )
    assert 0 < floor.office_verdicts.correct < rules.office_verdicts.correct == rules.office_verdicts.total


@pytest.mark.slow
def test_a_receipt_counts_payments_and_a_provisional_false_release_as_confidently_wrong(offices):
    run = record(offices, None, "offices", "rules", "confirmation")
    altered(run.folder, {"confirmation-thistle": hold(0, nothing_open=True, provisional=True)})
    (row,) = next(
        one.table for one in Receipt.of(judge(Run.open(run.folder))).findings if one.title == "Strata"
    )
    assert ("Payments right" in row, row["Wrong"], row["Confidently wrong"]) == (True, "1", "1")
    assert judge(Run.open(run.folder)).broken[0].shortfall.endswith("(met in 0 of 1 offices)")


def test_a_task_whose_wrong_answers_are_in_none_of_the_commonest_groups_is_listed_too(results, monkeypatch):
    run, miss = Run.open(results / "floor"), Miss("a", None, "verdict", "open", "none")
    declined = [Failure(f"Group {at}", "9 files", [miss] * 5, 0) for at in range(3)]
    monkeypatch.setattr("evals.gate.standing.failures", lambda _: declined)
    names = [failure.name for _, failure in commonest_failures([run])]
    assert names == ["Offices, of every kind", "Group 0", "Group 1", "Group 2"]
