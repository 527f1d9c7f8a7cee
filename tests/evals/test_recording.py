"""Real readers, recorded. Where a model would be, a scripted server on loopback answers."""

import json
from dataclasses import replace

import docx
import pytest

from evals.datasets.dataset import Dataset
from evals.errors import RunError
from evals.grade.marking import mark_run
from evals.grade.scores import Scores
from evals.grade.stability import stability
from evals.run.plan import RunPlan
from evals.run.recording import record_run
from evals.run.store import Run
from evals.run.writing import exclusive_lock
from evals.tasks import board_of
from evals.tasks.hold_file import HoldFileTask
from evals.tasks.hold_file.baselines import stub
from kit.formats.text import SourceText
from kit.llm.client import ModelClient
from kit.read.model import prompt_for
from kit.read.options import ReadOptions
from tests.evals.made_up_runs import SAMPLE, SIX
from tests.evals.scripted import USAGE, faithful
from tests.fake_provider import HANG_UP, KEY, fails, says


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(ModelClient, "_pause", lambda _client, _seconds: None)


def board(run):
    scores = Scores.of(mark_run(run))
    return [str(figure.of(scores)) for figure in board_of([HoldFileTask()])]


def one(reader="model", **more):
    return RunPlan("run", reader, SAMPLE, file_ids=["HOLD-0002"], **more)


def six(reader="model", **more):
    return RunPlan("run", reader, SAMPLE, file_ids=SIX, **more)


@pytest.mark.slow
@pytest.mark.parametrize("reader", ["stub", "rules"])
def test_code_gets_the_whole_sample_right_with_no_tokens(reader):
    run = record_run(RunPlan("run", reader, SAMPLE))
    assert board(run) == [
        "985 of 985",
        "70 of 70",
        "39 of 39",
        "12 of 12",
        "53 of 53",
        "40 of 40",
        "14 of 14",
        "50 of 50",
    ]
    assert not run.called_a_model


@pytest.mark.slow
def test_the_floor_reads_every_cell_and_misses_many_verdicts():
    run = record_run(RunPlan("run", "floor", SAMPLE))
    assert board(run) == [
        "985 of 985",
        "40 of 70",
        "18 of 39",
        "0 of 12",
        "6 of 53",
        "0 of 40",
        "0 of 14",
        "0 of 50",
    ]


def test_the_stub_answers_from_the_prompt_alone():
    options = ReadOptions()
    text = SAMPLE.path(SAMPLE.gold["HOLD-0002"]).read_text()
    prompt = prompt_for(SourceText("file", text), options)
    altered = prompt.model_copy(update={"document": prompt.document.replace("PA-2027-1002", "PA-7")})
    assert json.loads(stub(options)(altered).text)["application_ref"] == "PA-7"


def test_a_model_run_keeps_the_call_and_nothing_private(serve):
    serve(faithful)
    run = record_run(six())
    record = run.reading()["HOLD-0002"]
    assert record.model_called
    assert record.attempts[0].usage.input_tokens == USAGE["prompt_tokens"]
    assert "PA-2027-1002" in record.sent
    assert json.loads(record.raw_reply)["application_ref"] == "PA-2027-1002"
    assert {value.status for value in record.statuses} == {"supported"}
    stored = "".join(path.read_text() for path in run.folder.iterdir())
    secrets = [KEY, "Treasury desk", *(secret for name in SIX for secret in SAMPLE.gold[name].private)]
    assert [secret for secret in secrets if secret in stored] == []


def test_a_wrong_value_is_kept_before_grounding_and_unknown_after(serve):
    serve(lambda request: faithful(request, hold_set_on="2020-01-01"))
    record = record_run(one()).reading()["HOLD-0002"]
    assert (record.returned.hold_set_on, record.grounded.hold_set_on) == ("2020-01-01", "unknown")


def test_a_useless_reply_is_recorded_with_its_tokens_and_counts_as_missed(serve):
    serve(says("I would rather not.", usage=USAGE))
    run = record_run(six())
    assert run.finished
    assert all(record.error and not record.declined and len(record.attempts) == 2 for record in run.records)
    assert all(figure.startswith("0 of") for figure in board(run))


@pytest.mark.parametrize("reply", ["half \ud83d", '{"application_ref": "\ud83d\u2028\x00", "items": []}'])
def test_any_text_in_a_reply_can_be_recorded(serve, reply):
    serve(says(reply, usage=USAGE))
    assert record_run(one()).finished


def test_several_workers_record_each_reading_once(serve, monkeypatch):
    provider = serve(faithful)
    monkeypatch.setenv("EVAL_WORKERS", "4")
    run = record_run(six(repeat=2))
    assert (len(provider.requests), len(run.records), str(stability([run]))) == (12, 12, "6 of 6")


def test_auto_calls_only_for_what_the_rules_reader_declines(serve, own_dataset):
    provider = serve(says({"application_ref": "unknown", "items": []}))
    (own_dataset / "corpus" / "HOLD-0003.txt").write_text("PA-2027-1003 waits on item CI-20030.")
    (own_dataset / "corpus" / "HOLD-0004.txt").write_text(
        "Lunch is at noon."
    )  # the product sends no such note
    run = record_run(RunPlan("run", "auto", Dataset.open(own_dataset)))
    assert [record.id for record in run.records if record.model_called and record.declined] == ["HOLD-0003"]
    assert len(provider.requests) == 1


def test_files_open_in_any_format_and_one_bad_file_stops_nothing(own_dataset):
    word, first = docx.Document(), own_dataset / "corpus" / "HOLD-0001.txt"
    for line in first.read_text().splitlines():
        word.add_paragraph(line)
    word.save(first)
    (own_dataset / "corpus" / "HOLD-0002.txt").write_bytes(b"\0\1\2" * 99)
    run = record_run(RunPlan("run", "rules", Dataset.open(own_dataset)))
    assert [file.gold.id for file in mark_run(run) if not file.right] == ["HOLD-0002"]
    assert run.reading()["HOLD-0002"].error


@pytest.mark.parametrize("outage", [fails(402), HANG_UP], ids=["credit", "connection"])
def test_a_stopped_run_resumes_without_paying_twice(serve, outage):
    serve(faithful, faithful, outage)
    with pytest.raises(RunError, match="stopped after 2 of 6 files"):
        record_run(six())
    provider = serve(faithful)
    run = record_run(six())
    assert len(provider.requests) == 4
    assert all(file.right for file in mark_run(run))


def test_the_daily_cap_stops_a_run(serve):
    provider = serve(faithful, MAX_CALLS_PER_DAY=3)
    with pytest.raises(RunError, match=r"after 3 of 6 files\. Today's cap of 3"):
        record_run(six())
    assert len(provider.requests) == 3


def test_a_line_cut_short_is_read_again():
    files = record_run(six("rules")).folder / "files.jsonl"
    files.write_bytes(files.read_bytes()[:-40])
    assert len(Run.open(files.parent).records) == 5
    assert [record.id for record in record_run(six("rules")).records] == SIX


def test_a_run_resumes_only_under_its_own_guards(serve, monkeypatch):
    provider = serve(faithful, fails(402))
    with pytest.raises(RunError, match="stopped"):
        record_run(six())
    with pytest.raises(RunError, match="Give --repeat 1"):
        record_run(six(repeat=2))
    monkeypatch.setenv("MODEL", "another")
    with pytest.raises(RunError, match="the model changed"):
        record_run(six())
    assert len(provider.requests) == 2


@pytest.mark.parametrize("run_id", ["run", "sample-stub"])
def test_an_id_is_never_overwritten(run_id):
    files = record_run(one("rules")).folder / "files.jsonl"
    before = files.read_bytes()
    with pytest.raises(RunError, match="never overwritten"):
        record_run(replace(one("rules"), run_id=run_id))
    assert files.read_bytes() == before


def test_two_processes_cannot_record_one_run():
    folder = record_run(one("rules")).folder
    (folder / "files.jsonl").write_text("")
    with exclusive_lock(folder), pytest.raises(RunError, match="another process"):
        record_run(one("rules"))


def test_an_evaluation_of_sealed_files_is_logged_before_they_are_read(own_dataset, monkeypatch, home):
    (own_dataset / "seal.json").write_text("{}")
    looks = []
    monkeypatch.setattr(
        "evals.seal.evaluation_log.log_evaluation", lambda *look: looks.append((*look, list(home.iterdir())))
    )
    record_run(RunPlan("run", "rules", Dataset.open(own_dataset)))
    assert looks == [(own_dataset, None, "run", SIX, [])]


def test_with_no_model_set_up_nothing_is_called_or_written(home):
    with pytest.raises(RunError, match="nothing was called"):
        record_run(six())
    assert list(home.iterdir()) == []


def test_the_prefix_is_counted_by_the_server(serve):
    def counts_words(request):
        words = sum(len(message["content"].split()) for message in request.body["messages"])
        return says("{", "length", {"prompt_tokens": words, "completion_tokens": 1})

    provider = serve(faithful, counts_words)
    parts = record_run(one(count_prefix=True)).prompt_parts
    instructions = provider.requests[0].body["messages"][0]["content"]
    assert (parts.empty, parts.with_instructions) == (2, len(instructions.split()) + 1)
