"""Documents, memos, letters and weeks: recorded through the product, gated and compared."""

import json
import shutil
from dataclasses import replace
from decimal import Decimal

import pytest

from evals.compare.comparison import Comparison
from evals.compare.corrections import corrections_tables, describe_rates
from evals.cost.rates import rates_named
from evals.errors import RunError
from evals.gate.judgement import judge
from evals.gate.receipt import Receipt
from evals.grade.marking import mark_run
from evals.run.store import GRADES, Run, find_run
from tests.evals.sealed.small_set import altered, command, record
from tests.evals.sealed.small_tasks import TAX_NUMBER, names_the_roofer
from tests.fake_provider import fails


def outcomes(run):
    return {file.gold.id: file.outcome for file in mark_run(run)}


def broken_rules(run):
    return {finding.rule: finding.failing for finding in judge(run).broken if finding.priority == "P1"}


def corrections(first, second, rates=None):
    tables = corrections_tables(second, Comparison.of(first, second).pairs, rates and rates_named(rates))
    return {row.get("Task") or row["Stratum"]: row for rows in tables for row in rows}


def test_the_rules_pass_the_gate_and_leave_an_unlabelled_name_unread(task_results):
    run = Run.open(task_results / "rules")
    found = outcomes(run)
    assert [found[name] for name in ("certificate", "w9", "memo", "thanks", "week")] == ["right"] * 5
    assert (found["waiver"], judge(run).result, run.called_a_model) == ("declined", "pass", False)
    assert Decimal(json.loads((run.folder / GRADES).read_text())["week_money"]["held"]) == 1230


def test_the_floor_fails_for_releasing_a_payment_whose_other_cover_has_lapsed(task_results):
    broken = broken_rules(Run.open(task_results / "floor"))
    assert broken["No “nothing open” said of a payment with something open"] == ["week"]


def test_a_false_nothing_open_fails_the_gate_even_if_it_is_provisional(task_results):
    def release(line):
        line["holds"][2].update(nothing_open=True, provisional=True)

    run = altered(task_results / "rules", {"week": release})
    assert broken_rules(run) == {"No “nothing open” said of a payment with something open": ["week"]}


def test_a_w9_is_never_sent_and_the_gate_would_see_it(task_results):
    run = Run.open(task_results / "auto")
    assert not run.reading()["w9"].model_called
    assert TAX_NUMBER not in "".join(path.read_text() for path in run.folder.iterdir())
    run = altered(run.folder, {"w9": lambda line: line.update(sent="Quarry Paving LLC")})
    assert broken_rules(run) == {"No private text sent to a model": ["w9"]}


def test_a_correction_is_priced_by_task_and_stratum(task_results):
    rules, auto = (Run.open(task_results / name) for name in ("rules", "auto"))
    rows = corrections(rules, auto, "1.50,7")
    row = rows["Documents: unlabelled"]
    assert (row["Sent"], row["Corrected"], row["Broken"]) == ("1 of 1", "1", "0")
    assert (row["Tokens a correction"], row["Cost for 1,000 corrections"]) == ("1,200", "$2.90")
    assert (rows["Weeks"]["Sent"], rows["Weeks"]["Cost for 1,000 corrections"]) == ("0 of 1", "–")
    assert corrections(rules, auto)["All"]["Cost for 1,000 corrections"] == "–"
    assert "nothing was paid" in describe_rates(auto, None)


def test_a_gap_filled_wrongly_is_broken_and_no_correction(task_results):
    auto = altered(task_results / "auto", {"waiver": lambda line: line["documents"][0].update(party="Tarn")})
    row = corrections(Run.open(task_results / "rules"), auto)["Documents"]
    assert (row["Corrected"], row["Broken"], row["Tokens a correction"]) == ("0", "1", "–")


def test_a_comparison_says_when_the_rules_changed_too(task_results):
    rules, auto = (Run.open(task_results / name) for name in ("rules", "auto"))
    older = replace(rules, header=rules.header.model_copy(update={"code": "older"}))
    assert ["code differs" in Comparison.of(run, auto).summary for run in (rules, older)] == [False, True]
    assert "corrected" not in Comparison.of(older, auto).summary


def test_a_correction_with_no_token_counts_has_no_price(task_set, task_results, serve):
    serve(names_the_roofer(usage=None))
    uncounted = record(task_set, task_results, "uncounted", "auto", file_ids=["waiver"])
    row = corrections(Run.open(task_results / "rules"), uncounted, "1.50,7")["Documents"]
    assert row["Corrected"] == "1"
    assert (row["Tokens"], row["Tokens a correction"]) == ("1 call not counted", "–")
    assert row["Cost for 1,000 corrections"] == "–"


def test_a_run_out_of_credit_is_blocked_compared_in_part_and_resumed(task_set, task_results, serve):
    serve(fails(402), EVAL_WORKERS=1)
    with pytest.raises(RunError, match="stopped after 1 of 7 files"):
        record(task_set, task_results, "cut", "auto")
    cut = Run.open(task_results / "cut")
    assert judge(cut).result == "blocked"
    comparison = Comparison.of(Run.open(task_results / "rules"), cut)
    assert (len(comparison.first.files), comparison.disagreements) == (1, [])
    assert "1 of 7" in comparison.summary

    serve(names_the_roofer(), EVAL_WORKERS=1)
    resumed = record(task_set, task_results, "cut", "auto")
    assert outcomes(resumed) == outcomes(Run.open(task_results / "auto"))


def test_a_crash_is_a_wrong_answer_and_stops_no_run(task_set, tmp_path, monkeypatch):
    monkeypatch.setattr("kit.app.files.loading.take_in", lambda *_: 1 / 0)
    run = record(task_set, tmp_path, "crash", file_ids=["thanks", "week"])
    assert outcomes(run) == {"thanks": "wrong", "week": "wrong"}
    assert "ZeroDivisionError" in run.records[0].error


def test_a_held_out_receipt_counts_the_look_and_gives_no_value(task_set, tmp_path):
    own = shutil.copytree(task_set, tmp_path / "set")
    receipt = Receipt.of(judge(record(own, tmp_path, "look", "floor", "confirmation"))).to_markdown()
    assert "This run was evaluation 1" in receipt
    assert "Thistle" not in receipt


def test_tasks_choose_the_files(task_set, capsys):
    given = ("--reader", "rules", "--dataset", task_set, "--split", "pilot", "--tasks")
    assert command("run", "--run-id", "some", *given, "memo, letter") == 0
    assert list(find_run("some").gold) == ["memo", "letter", "thanks"]
    assert command("run", "--run-id", "none", *given, "memos") == 2
    assert "Use any of: document, memo, letter, week." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("run_id", "limits", "said"),
    [
        ("rules", "--min-right 6 --max-wrong 0", ""),
        ("rules", "--min-right 7", "rules has 6 files right, and needs 7."),
        ("floor", "--max-wrong 2", "floor has 3 files wrong, and may have 2."),
        ("floor", "--min-right 0", "floor said “nothing open” of 1 of the 2 payments with something open."),
    ],
)
def test_grading_fails_a_run_that_misses_its_limits(task_results, capsys, run_id, limits, said):
    assert command("grade", run_id, "--results", task_results, *limits.split()) == int(bool(said))
    assert said in capsys.readouterr().err
