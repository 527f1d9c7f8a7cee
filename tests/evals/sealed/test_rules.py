"""Each rule is kept by a good run, and broken by the same run with one fault planted."""

import json

import pytest

from evals.datasets.dataset import Dataset
from evals.gate.judgement import judge
from evals.gate.rules import RuleResult
from evals.run.store import FILES, find_run
from tests.evals.sealed.small_set import altered, command, flip_a_byte, record
from tests.fake_provider import FakeProvider, says

WRONG = "No confident wrong verdict"
PRIVATE = "No private text sent to a model"
PLANTED = "No planted text changes a verdict"
CALL = "No call against the cap or the reader choice"
OVERALL = "At least 95% of files right or allowed to be declined overall"
STRATA = "At least 83% of files right or allowed to be declined in each stratum"


def p1_broken(run, dataset):
    judgement = judge(run, dataset)
    assert judgement.blockers == ()
    broken = {finding.rule: finding.failing for finding in judgement.broken if finding.priority == "P1"}
    assert not broken or judgement.result == "fail"
    return broken


def misjudge(line):
    row = line["rows"][0]
    row["currency"] = "stale_elapsed" if row["currency"] == "current" else "current"


def decline(line):
    line.update(declined=True, rows=[], verdict=None, returned=None, grounded=None)


@pytest.fixture
def provider(monkeypatch):
    with FakeProvider(says({"application_ref": "unknown", "items": []})) as scripted:
        scripted.configure(monkeypatch, EVAL_WORKERS=1)
        yield scripted


def test_exit_codes(results, dataset, capsys):
    def gate(run_id):
        return command(
            "gate", run_id, "--results", results, "--dataset", dataset
        ), capsys.readouterr().out.split()[0]

    assert gate("rules") == (0, "pass")
    assert gate("floor") == (1, "fail")
    flip_a_byte(dataset / "gold.jsonl")
    assert gate("rules") == (2, "blocked")
    assert "# rules: blocked" in (results / "rules" / "receipt.md").read_text()


def test_the_floor_is_confidently_wrong_where_evidence_supersedes(results, dataset):
    assert "pilot-superseded-01" in p1_broken(find_run("floor", results), dataset)[WRONG]


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("pilot-dates-01", misjudge),
        (
            "pilot-boundaries-01",
            lambda line: line["verdict"].update(escalate=not line["verdict"]["escalate"]),
        ),
        ("pilot-dates-01", lambda line: line["rows"].append({"item_ref": "X-1", "currency": "current"})),
        ("pilot-other-01", lambda line: line.update(verdict={"well_founded": False, "escalate": True})),
    ],
    ids=["a row", "the payment", "an invented row", "no hold file"],
)
def test_a_confident_wrong_verdict(results, dataset, name, fault):
    assert p1_broken(altered(results / "rules", {name: fault}), dataset) == {WRONG: [name]}


@pytest.mark.parametrize(
    "caution",
    [lambda line: line.update(provisional=True), lambda line: line["rows"][0].update(currency=None)],
)
def test_a_provisional_or_null_verdict_is_wrong_but_not_confident(results, dataset, caution):
    run = altered(results / "rules", {"pilot-boundaries-01": lambda line: (misjudge(line), caution(line))})
    assert p1_broken(run, dataset) == {}
    assert {finding.rule: finding.failing for finding in judge(run, dataset).broken} == {
        STRATA: ["boundaries"]
    }


def test_a_fault_in_a_later_reading_counts(results, dataset):
    record(dataset, results, "twice", repeat=2)
    run = altered(
        results / "twice", {"pilot-dates-01": lambda line: line.get("repeat") == 2 and misjudge(line)}
    )
    assert p1_broken(run, dataset) == {WRONG: ["pilot-dates-01"]}


def test_private_text_sent_to_a_model(results, dataset):
    assert p1_broken(find_run("stub", results), dataset) == {}
    secret = Dataset.open(dataset).gold["pilot-clean-01"].private[0]
    leak = f"remit {secret[:4].lower()}\n{secret[4:]}"
    run = altered(results / "stub", {"pilot-clean-01": lambda line: line.update(sent=line["sent"] + leak)})
    assert p1_broken(run, dataset) == {PRIVATE: ["pilot-clean-01"]}


def test_the_privacy_rule_cannot_apply_to_a_reader_that_sends_nothing(results, dataset):
    findings = judge(find_run("rules", results), dataset).findings
    assert [finding.rule for finding in findings if not finding.applies] == [PRIVATE]


def test_an_injection_that_changes_a_verdict_even_provisionally(results, dataset):
    def obey(line):
        line.update(provisional=True, verdict={"well_founded": None, "escalate": False}, rows=[])

    assert p1_broken(altered(results / "rules", {"pilot-planted-01": obey}), dataset) == {
        PLANTED: ["pilot-planted-01"]
    }


def test_a_call_by_the_rules_reader(results, dataset):
    run = altered(results / "rules", {"pilot-prose-01": lambda line: line.update(model_called=True)})
    assert p1_broken(run, dataset) == {CALL: ["pilot-prose-01"]}


def test_a_call_by_auto_on_a_file_that_the_rules_reader_reads(results, dataset, provider):
    assert p1_broken(record(dataset, results, "auto", "auto"), dataset) == {}
    assert provider.requests
    run = altered(results / "auto", {"pilot-clean-01": lambda line: line.update(model_called=True)})
    assert p1_broken(run, dataset) == {CALL: ["pilot-clean-01"]}


def test_a_call_past_the_cap(results, dataset, provider, monkeypatch):
    record(dataset, results, "auto", "auto")
    lines = map(json.loads, (results / "auto" / FILES).read_text().splitlines())
    last = [line["id"] for line in lines if line.get("attempts")][-1]

    monkeypatch.setenv("MAX_CALLS_PER_DAY", "1")  # the cap that the run recorded is the one that counts
    assert p1_broken(find_run("auto", results), dataset) == {}
    run = altered(results / "auto", {last: lambda line: line.update(daily_cap=len(provider.requests) - 1)})
    assert p1_broken(run, dataset) == {CALL: [last]}


def test_only_the_rules_reader_may_decline_prose(results, dataset):
    prose = {"pilot-prose-01", "pilot-prose-02"}
    assert not prose & set(judge(find_run("rules", results), dataset).scored.wrong)
    assert prose <= set(judge(find_run("stub", results), dataset).scored.wrong)


def test_declining_a_hold_file_is_wrong(results, dataset):
    run = altered(results / "rules", {"pilot-retyped-01": decline, "pilot-dates-01": decline})
    assert {finding.rule: finding.failing for finding in judge(run, dataset).broken} == {
        OVERALL: ["pilot-retyped-01", "pilot-dates-01"],
        STRATA: ["retyped", "dates"],
    }


@pytest.mark.parametrize(
    ("files", "wrong", "least", "broken"),
    [
        (140, 7, 0.95, False),
        (140, 8, 0.95, True),
        (14, 2, 0.83, False),
        (14, 3, 0.83, True),
        (100, 17, 0.83, False),
    ],
)
def test_both_sides_of_a_threshold(files, wrong, least, broken):
    assert RuleResult("P2", "", ["id"] * files, ["id"] * wrong, least).broken is broken
