"""The commands, as a user types them."""

import json
import os
import runpy
import socket
import subprocess
import sys
import threading

import pytest

from evals.run.store import find_run
from kit import resources
from kit.llm.settings import ModelSettings
from tests.evals.made_up_runs import SIX
from tests.evals.scripted import USAGE, faithful
from tests.fake_provider import HANG, says


@pytest.fixture
def command(monkeypatch, capsys):
    def run(line):
        module, *arguments = line.split()
        monkeypatch.setattr(sys, "argv", [module, *arguments])
        with pytest.raises(SystemExit) as ended:
            runpy.run_module(f"evals.{module}", run_name="__main__")
        return ended.value.code, *capsys.readouterr()

    return run


def test_a_run_goes_to_the_users_folder_and_is_graded_with_no_network(command, home, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("The network was used."))
    assert command("run --run-id mine --stub --files HOLD-0002,HOLD-0005 --repeat 2")[0] == 0
    code, output, _ = command("grade mine --format json")
    grades = json.loads(output)
    assert code == 0
    assert grades == json.loads((home / "results" / "mine" / "grades.json").read_text())
    for key in ("cells", "currency", "stale", "superseded", "refresh_due", "holds", "stability"):
        assert grades[key]["correct"] == grades[key]["total"] > 0


def test_compare_prints_the_finding_and_the_rows(command):
    code, output, _ = command("compare sample-floor sample-rules")
    assert code == 0
    assert "Verdicts: 70 of 70, against 40 of 70 (30 gained, 0 lost)" in output
    assert "superseded_by_evidence" in output


def test_the_label_check_exits_with_1_on_a_disagreement(command, own_dataset):
    assert command(f"check_labels --dataset {own_dataset}")[0] == 0
    (own_dataset / "corpus" / "HOLD-0002.txt").write_text("Gone.")
    assert command(f"check_labels --dataset {own_dataset}")[0] == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run --run-id a", "Choose one of"),
        ("run --run-id a --stub --floor", "Choose one of"),
        ("run --run-id ../a --stub", "cannot be a run's id"),
        ("run --run-id a --stub --files HOLD-9999", '"HOLD-9999" is not an id'),
        ("run --run-id a --stub --split pilot", 'has no split "pilot"'),
        ("run --run-id a --stub --dataset nowhere", "is not a dataset"),
        ("run --run-id a --reader model", "nothing was called"),
        ("grade nothing", 'There is no run "nothing"'),
        ("compare sample-stub nothing", 'There is no run "nothing"'),
        ("build_corpus --count 3", "Add --output DIR"),
    ],
)
def test_a_bad_command_says_what_to_do_and_writes_nothing(command, home, line, message):
    code, output, errors = command(line)
    assert (code, output) == (2, "")
    assert message in errors
    assert list(home.iterdir()) == []


def test_a_dataset_is_never_built_over_another(command, own_dataset):
    assert command(f"build_corpus --output {own_dataset}")[0] == 2
    assert command(f"build_corpus --output {own_dataset / 'more'} --count 3 --seed 1")[0] == 0
    assert len(list((own_dataset / "more" / "corpus").iterdir())) == 3


def test_a_paid_run_is_estimated_first_and_can_be_turned_down(command, serve, monkeypatch, home):
    provider = serve(faithful, MODEL="gemini-3-flash-preview")
    # Only the name of the host is changed, for its rates. Any call would still go to the scripted server.
    monkeypatch.setattr(ModelSettings, "host", "generativelanguage.googleapis.com")
    monkeypatch.setattr(ModelSettings, "is_local", False)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: sys.exit(1))
    code, _, errors = command("run --run-id paid --reader model --files HOLD-0001,HOLD-0002")
    assert (code, provider.requests, list(home.iterdir())) == (1, [], [])
    assert "Estimate for 2 calls" in errors
    assert "Projected cost: under $0.01" in errors


def test_a_run_on_an_ollama_cloud_model_asks_first_and_is_not_called_free(command, serve, monkeypatch):
    serve(faithful, MODEL="gemma4:cloud")
    questions = []
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda question, **_: questions.append(question))
    code, output, errors = command("run --run-id cloud --reader model --files HOLD-0001")
    assert (code, questions) == (0, ["Send these files to ollama.com?"])
    assert "the cost is unknown" in errors
    assert "(local)" not in output


def test_the_limit_and_effort_are_recorded_and_leave_the_counting_calls_short(command, serve):
    provider = serve(faithful, says("", usage=USAGE), MAX_OUTPUT_TOKENS=9000, REASONING_EFFORT="low")
    assert command("run --run-id low --reader model --files HOLD-0001 --count-prefix")[0] == 0
    assert [request.body["max_tokens"] for request in provider.requests] == [9000, 1, 1]
    settings = find_run("low").guards.settings
    assert (settings["max_output_tokens"], settings["reasoning_effort"]) == (9000, "low")


def test_a_paid_run_does_not_start_on_faulty_labels(command, serve, monkeypatch, own_dataset):
    provider = serve(faithful)
    monkeypatch.setattr(ModelSettings, "is_local", False)
    (own_dataset / "corpus" / "HOLD-0002.txt").write_text("Gone.")
    code, _, errors = command(f"run --run-id paid --reader model --dataset {own_dataset}")
    assert (code, provider.requests) == (2, [])
    assert "nothing was called" in errors


@pytest.mark.slow
def test_a_killed_run_resumes_without_paying_twice(command, serve):
    fourth_call = threading.Event()
    serve(faithful, faithful, faithful, lambda _: fourth_call.set() or HANG)
    line = f"run --run-id killed --reader model --files {','.join(SIX)}"
    with subprocess.Popen(
        [sys.executable, "-m", *f"evals.{line}".split()], env=os.environ | {"PYTHONPATH": str(resources.ROOT)}
    ) as process:
        reached = fourth_call.wait(120)
        process.kill()
    assert reached
    assert command("grade killed")[0] == 1

    provider = serve(faithful)
    assert command(line)[0] == 0
    assert len(provider.requests) == 3
    assert [record.id for record in find_run("killed").records] == SIX
