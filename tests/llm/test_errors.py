"""Providers' errors, each over HTTP: what is retried, what ends a file and what ends the run."""

import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from kit.llm.client import ModelClient
from kit.llm.settings import NO_MODEL
from kit.read.model import read_with_model
from kit.read.options import ReadOptions
from tests.fake_provider import HANG, HANG_UP, KEY, FakeProvider, Response, fails, says
from tests.llm.ledger import calls_counted
from tests.read.model.samples import CORPUS, GOLD, HOLD_FILE, HOLD_FILE_REPLY, truthful

GOOD = says(HOLD_FILE_REPLY)


def gemini(status, *details):
    return Response(
        [{"error": {"code": status, "message": "Check your billing.", "details": details}}], status
    )


def quota(period):
    return {"violations": [{"quotaId": f"GenerateRequests{period}PerProjectPerModel"}]}


def read_three(**options):
    return read_with_model([HOLD_FILE] * 3, ReadOptions(**options))


TEMPORARY = {
    **{f"HTTP {status}": fails(status) for status in (408, 409, 500, 503, 504)},
    "rate limit": fails(429, code="rate_limit_exceeded"),
    "slow down": fails(429, code="slow_down"),
    "overloaded": fails(529, type="overloaded_error"),
    "Gemini's limit a minute": gemini(429, quota("PerMinute")),
    "a 502 inside a 200": fails(200, code=502),
    "a 429 inside a 200": fails(200, code=429),
    "a gateway's page": Response("<html>Bad gateway</html>", 502),
    "told to retry": fails(400, {"x-should-retry": "true"}),
    "a dropped connection": HANG_UP,
}
ENDS_THE_FILE = {
    "told not to retry": (fails(500, {"x-should-retry": "false"}), "provider failed"),
    "told to wait too long": (fails(429, {"retry-after": "121"}), "limiting the rate"),
    "too large": (fails(413, type="request_too_large"), "too long"),
    "llama.cpp's context": (fails(400, type="exceed_context_size_error"), "too long"),
    "another bad request": (fails(400, message="The text is not allowed."), "is not allowed"),
    "a web page": (Response("<html>Welcome</html>"), "not a model's reply"),
}
SPENT = [
    "credit_balance_exhausted",
    "organization_usage_limit_exceeded",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "api_key_spend_limit_exceeded",
    "billing_not_active",
]
ENDS_THE_RUN = {
    **{code: (fails(429, code=code), "credit") for code in SPENT},
    "insufficient_quota": (fails(429, type="insufficient_quota"), "credit"),
    "payment required": (fails(402), "credit"),
    "a monthly cap": (fails(429, details={"error_code": "enforced_spend_limit_reached"}), "credit"),
    "Anthropic's spent credit": (fails(400, message="Your credit balance is too low."), "Add credit"),
    "Anthropic's spend limit": (
        fails(400, message="You have reached your specified API usage limits."),
        "Add credit",
    ),
    "Gemini's limit a day": (gemini(429, quota("PerDay")), "daily quota"),
    "a bad key": (fails(401), "API_KEY"),
    "Gemini's bad key": (gemini(400, {"reason": "API_KEY_INVALID"}), "API_KEY"),
    "no such model": (fails(404), "MODEL"),
    "a redirect": (Response("", 307, {"location": "/elsewhere"}), "BASE_URL"),
}


@pytest.mark.parametrize("failure", TEMPORARY.values(), ids=TEMPORARY)
def test_a_temporary_failure_is_retried(serve, read, failure):
    serve(failure, GOOD)
    extraction = read()
    assert extraction.problems == ()
    assert [attempt.error is None for attempt in extraction.attempts] == [False, True]


@pytest.mark.parametrize(("failure", "cause"), ENDS_THE_FILE.values(), ids=ENDS_THE_FILE)
def test_a_lasting_fault_costs_one_call_and_one_file(serve, failure, cause):
    provider = serve(GOOD, failure, GOOD, EVAL_WORKERS=1)
    readings = read_three()
    assert [len(reading.payments) for reading in readings] == [1, 0, 1]
    assert cause in readings[1].problems[0].message
    assert len(provider.requests) == 3


@pytest.mark.parametrize(("failure", "cause"), ENDS_THE_RUN.values(), ids=ENDS_THE_RUN)
def test_a_fault_that_every_file_would_meet_stops_the_calls_and_keeps_finished_work(serve, failure, cause):
    provider = serve(GOOD, failure, GOOD, EVAL_WORKERS=1)
    finished, failed, unsent = read_three()
    assert finished.payments[0].application_ref == "PA-2027-0412"
    assert cause in failed.problems[0].message
    assert unsent.problems[0].message.startswith("This file was not sent.")
    assert len(provider.requests) == 2


def test_a_rate_limit_that_lasts_backs_off_then_gives_up_on_that_file(serve, pauses):
    serve(*[fails(429)] * 3, GOOD, EVAL_WORKERS=1)
    readings = read_three()
    assert [len(reading.payments) for reading in readings] == [0, 1, 1]
    assert "tried 3 times" in readings[0].problems[0].message
    assert pauses == [pytest.approx(0.625, abs=0.125), pytest.approx(1.125, abs=0.125)]


@pytest.mark.parametrize(
    ("failure", "seconds"),
    [
        (fails(429, {"retry-after-ms": "1500", "retry-after": "9"}), 1.5),
        (fails(429, {"retry-after": "9"}), 9),
        (fails(429, {"retry-after": format_datetime(datetime.now(UTC) - timedelta(days=1), True)}), 0),
        (gemini(429, {"retryDelay": "36.5s"}), 36.5),
    ],
)
def test_the_wait_that_the_server_asks_for_is_kept(serve, read, pauses, failure, seconds):
    serve(failure, GOOD)
    read()
    assert pauses == [seconds]


LOADING = fails(503, message="Loading model", type="unavailable_error", code=503)


def test_waiting_for_llama_cpp_to_load_uses_up_no_calls(serve, read, pauses):
    serve(*[LOADING] * 10, GOOD, MAX_CALLS_PER_DAY=1)
    extraction = read()
    assert (extraction.problems, len(extraction.attempts), calls_counted()) == ((), 1, 1)
    assert pauses == [2] * 10


def test_a_model_that_never_loads_stops_the_run_after_the_time_out(serve, pauses):
    serve(LOADING, MODEL_TIMEOUT=6, EVAL_WORKERS=1)
    assert all("still loading" in reading.problems[0].message for reading in read_three())
    assert (sum(pauses), calls_counted()) == (6, 0)


def test_each_attempt_records_when_it_started(serve, read):
    serve(HANG_UP, GOOD)
    before = datetime.now(UTC).replace(microsecond=0)
    assert [before <= attempt.started <= datetime.now(UTC) for attempt in read().attempts] == [True, True]


def test_a_time_out_names_its_setting(serve, read):
    serve(HANG, MODEL_TIMEOUT=0.05)
    extraction = read()
    assert "within 0.05 s. Raise MODEL_TIMEOUT" in extraction.problems[0].message
    assert len(extraction.attempts) == 3


def test_a_server_that_never_answers_is_given_up_on_after_one_file(serve):
    provider = serve(HANG_UP, EVAL_WORKERS=1)
    assert all(provider.url in reading.problems[0].message for reading in read_three())
    assert len(provider.requests) == 3


def test_a_server_that_has_stopped(monkeypatch, read):
    with FakeProvider(GOOD) as provider:
        provider.configure(monkeypatch)
    assert "Check that the server is running" in read().failure


@pytest.mark.parametrize("step", [fails(401, message=f"Incorrect API key provided: {KEY}"), says(KEY)])
def test_a_key_that_the_server_repeats_is_kept_out_of_every_record(serve, read, home, caplog, step):
    caplog.set_level("DEBUG")
    provider = serve(step)
    record = read().model_dump_json()
    assert provider.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert "[API_KEY]" in record
    assert KEY not in record + caplog.text + (home / "calls.sqlite").read_text("latin-1")


def test_with_no_model_nothing_is_called_or_stored(home):
    for reading in read_three():
        assert [(problem.severity, problem.message) for problem in reading.problems] == [("error", NO_MODEL)]
    assert not list(home.iterdir())


def test_files_are_read_at_once_and_returned_in_order(serve):
    together = threading.Barrier(4, timeout=60)
    replies = {entry["payment"]["application_ref"]: truthful(entry) for entry in GOLD[:8]}

    def answer(request):
        together.wait()
        return says(next(reply for ref, reply in replies.items() if ref in request.document))

    serve(answer, EVAL_WORKERS=4)
    progress = []
    readings = read_with_model(CORPUS[:8], ReadOptions(progress=lambda *step: progress.append(step[1:])))
    assert [reading.payments[0].application_ref for reading in readings] == list(replies)
    assert progress == [(done, 8) for done in range(9)]


def test_an_interruption_keeps_what_was_paid_for(serve, monkeypatch):
    stopped, stop = threading.Event(), ModelClient.stop
    monkeypatch.setattr(ModelClient, "stop", lambda *arguments: (stop(*arguments), stopped.set()))

    def interrupt(_task, done, _total):
        if done:
            raise KeyboardInterrupt

    provider = serve(GOOD, lambda _request: stopped.wait(60) and GOOD, EVAL_WORKERS=1)
    readings = read_three(progress=interrupt)
    assert sum(len(reading.payments) for reading in readings) == len(provider.requests) > 0
    assert "interrupted" in readings[2].problems[0].message
