"""A run in which the provider failed is shown as such everywhere, and never counts as whole."""

import json

import pytest

from evals.compare.breaches import breaches
from evals.compare.comparison import Comparison
from evals.compare.history import history
from evals.gate.judgement import judge
from evals.run.descriptions import describe_run
from evals.run.store import GRADES, Run
from kit.llm.calls import Attempt
from tests.evals.made_up_runs import SIX, one_call, right_answers, write_run
from tests.evals.sealed.small_set import altered, command

FAILED = {"model_called": True, "sent": "text", "error": "The provider failed."}
SAID = "the calls failed on 1 of 7 files"


@pytest.fixture
def failed(task_results):
    """The rules' reading stands, so but for the failure this run would pass."""
    attempts = [{"seconds": 1, "status": 500}]
    return altered(task_results / "auto", {"waiver": lambda line: line.update(FAILED, attempts=attempts)})


def test_the_gate_blocks_it(failed):
    assert judge(failed).result == "blocked"
    assert SAID in judge(failed).blockers[0]


def test_grading_and_comparing_say_so(failed, task_results, capsys):
    assert command("grade", "auto", "--results", task_results) == 1
    assert SAID in capsys.readouterr().out
    assert json.loads((failed.folder / GRADES).read_text())["failed_calls"] == 1
    assert describe_run(failed) == "auto (calls failed: 1 of 7)"
    assert SAID in Comparison.of(Run.open(task_results / "rules"), failed).summary


def test_history_names_the_cause_and_expects_nothing_from_a_failed_run(tmp_path):
    bad = right_answers(SIX, **FAILED, attempts=(Attempt(seconds=1, status=500),))
    good = right_answers(SIX, **one_call())
    runs = [
        write_run(tmp_path, f"r{day}", one, "model", day) for day, one in enumerate((bad, good, good, bad))
    ]
    (series,) = history(runs)
    (breach,) = breaches(series)
    assert breach.what_differed == "What differed between r2 and r3: the calls failed on 6 files."
