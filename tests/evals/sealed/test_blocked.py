"""The gate fails closed."""

import json

import pytest

from evals.gate.judgement import judge
from evals.gate.receipt import Receipt
from evals.run.store import FILES, GRADES, find_run
from evals.seal.evaluation_log import LOG_FILE
from evals.seal.manifest import SEAL, write_seal
from tests.evals.sealed.small_set import altered, command, flip_a_byte, record


def why_blocked(results, dataset, run_id="rules"):
    judgement = judge(find_run(run_id, results), dataset)
    assert (judgement.result, judgement.findings) == ("blocked", ())
    receipt = Receipt.of(judgement).to_markdown()
    assert "was not scored" in receipt
    assert "|" not in receipt
    return " ".join(judgement.blockers)


def without(dataset, keep):
    (dataset / SEAL).unlink()
    lines = (dataset / "gold.jsonl").read_text().splitlines(keepends=True)
    (dataset / "gold.jsonl").write_text("".join(line for line in lines if keep(json.loads(line))))
    write_seal(dataset)


@pytest.mark.parametrize(
    "name",
    [
        "corpus/pilot/pilot-dates-01.txt",
        "corpus/confirmation/mine-clean-01.txt",
        "gold.jsonl",
        "gate.json",
        "policy.json",
        "seal.json",
    ],
)
def test_by_one_changed_byte(results, dataset, name):
    assert judge(find_run("rules", results), dataset).result == "pass"
    flip_a_byte(dataset / name)
    assert f"{name} was changed" in why_blocked(results, dataset)


def test_by_a_correction_sealed_after_the_run(results, dataset):
    flip_a_byte(dataset / "corpus/pilot/pilot-dates-01.txt")
    write_seal(dataset, new_version=True)
    assert "not made on what is sealed" in why_blocked(results, dataset)


def test_by_a_dataset_with_no_seal_or_no_folder(results, dataset):
    (dataset / SEAL).unlink()
    assert "has no seal.json" in why_blocked(results, dataset)
    assert "is not there" in why_blocked(results, dataset / "gone")


def test_by_an_unfinished_run(results, dataset):
    records = results / "rules" / FILES
    records.write_bytes(records.read_bytes()[:-10])
    assert "unfinished, at 19 of 20" in why_blocked(results, dataset)


def test_by_a_run_on_chosen_files(results, dataset):
    record(dataset, results, "easy", file_ids=["pilot-clean-01"])
    assert "all 20 or none" in why_blocked(results, dataset, "easy")


@pytest.mark.parametrize(
    "figure", ["cells", "currency", "stale", "superseded", "refresh_due", "holds", "files"]
)
def test_by_a_missing_figure(results, dataset, figure):
    path = results / "rules" / GRADES
    path.write_text(json.dumps({k: v for k, v in json.loads(path.read_text()).items() if k != figure}))
    assert f'"{figure}" is missing' in why_blocked(results, dataset)


def test_by_a_figure_that_the_answers_do_not_give(results, dataset):
    path = results / "floor" / GRADES
    path.write_bytes((results / "rules" / GRADES).read_bytes())
    assert "is not what the run's answers give" in why_blocked(results, dataset, "floor")


def test_until_a_regrade_brings_the_figures_back(results, dataset):
    (results / "rules" / GRADES).unlink()
    assert "python -m evals.grade rules" in why_blocked(results, dataset)
    assert judge(altered(results / "rules", {}), dataset).result == "pass"


def test_by_a_figure_that_no_file_measures(results, dataset):
    without(dataset, lambda gold: "superseded_by_evidence" not in json.dumps(gold))
    record(dataset, results, "thin")
    assert '"superseded" is missing' in why_blocked(results, dataset, "thin")


def test_by_a_rule_with_no_cases(results, dataset):
    without(dataset, lambda gold: gold["stratum"] != "planted")
    record(dataset, results, "thin")
    assert 'tests "No planted text changes a verdict"' in why_blocked(results, dataset, "thin")


def test_by_a_split_that_lacks_a_stratum(results, dataset):
    without(dataset, lambda gold: (gold["split"], gold["stratum"]) != ("pilot", "dates"))
    record(dataset, results, "thin")
    assert 'no file of the stratum "dates"' in why_blocked(results, dataset, "thin")


@pytest.mark.slow
def test_by_an_evaluation_that_is_not_in_the_log(results, dataset):
    assert judge(record(dataset, results, "look", split="confirmation")).result != "blocked"
    (dataset / LOG_FILE).write_text("{\n")
    assert "looks.jsonl:1: is damaged" in why_blocked(results, dataset, "look")
    (dataset / LOG_FILE).unlink()
    assert "has no entry for this run" in why_blocked(results, dataset, "look")


def test_by_a_run_that_does_not_open(results, capsys):
    (results / "rules" / FILES).write_text("damaged\n")
    assert command("gate", "rules", "--results", results) == 2
    printed = capsys.readouterr()
    assert printed.out == "blocked\n"
    assert "files.jsonl:1: is damaged" in printed.err
