"""A paid run from its estimate to its dollars. The "hosted" provider is a scripted server on loopback."""

import io
import sys
from decimal import Decimal

import pytest

from evals.compare.worth import Stakes, against_the_default, worth
from evals.cost.rates import listed_cost
from evals.cost.usage import RunUsage
from evals.gate.judgement import judge
from evals.gate.receipt import Receipt
from evals.run.descriptions import describe_reader, shortfalls
from evals.run.store import find_run
from kit.llm.settings import ModelSettings
from tests.evals.sealed.small_set import command, record
from tests.evals.sealed.small_tasks import names_the_roofer, write_small_tasks
from tests.fake_provider import KEY, Response, fails, says

# By protocol: the host whose rates apply, a model, its path, and the price of 1,000 tokens in and 200 out.
HOSTED = {
    "openai-compatible": ("api.openai.com", "gpt-4o-mini", "/v1/chat/completions", Decimal("0.00027")),
    "anthropic": ("api.anthropic.com", "claude-haiku-4-5", "/v1/messages", Decimal("0.002")),
}
RATES = {"openai-compatible": "$0.15 in and $0.60 out", "anthropic": "$1.00 in and $5.00 out"}
# 1,000 tokens in, of which 800 came from a cache, and 200 out, with their price.
CACHED = {
    "openai-compatible": (
        {"prompt_tokens": 1000, "completion_tokens": 200, "prompt_tokens_details": {"cached_tokens": 800}},
        Decimal("0.00021"),
    ),
    "anthropic": (
        {"input_tokens": 200, "cache_read_input_tokens": 800, "output_tokens": 200},
        Decimal("0.00128"),
    ),
}
OUT_OF_CREDIT = {
    "openai-compatible": fails(429, type="insufficient_quota"),
    "anthropic": fails(429, details={"error_code": "enforced_spend_limit_reached"}),
}


@pytest.fixture(params=HOSTED)
def protocol(request):
    return request.param


@pytest.fixture
def provider(protocol, serve, monkeypatch):
    """Only the name that is shown and priced changes. Every call still goes to BASE_URL, on loopback."""
    host, model, *_ = HOSTED[protocol]
    monkeypatch.setattr(ModelSettings, "host", host)
    monkeypatch.setattr(ModelSettings, "is_local", False)
    return serve(names_the_roofer(), PROVIDER=protocol, MODEL=model)


@pytest.fixture
def dataset(tmp_path):
    return write_small_tasks(tmp_path / "set")


@pytest.fixture
def run(dataset, monkeypatch):
    def at_a_terminal(reader, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
        files = ("--dataset", dataset, "--split", "pilot", "--tasks", "document")
        return command("run", "--run-id", reader, "--reader", reader, *files)

    return at_a_terminal


@pytest.mark.slow
def test_a_paid_run_is_estimated_confirmed_sent_and_priced(protocol, provider, run, capsys):
    host, model, path, price = HOSTED[protocol]
    assert run("auto", "y\n") == 0
    said = capsys.readouterr().err
    assert f"Estimate for 1 call to {model}" in said
    assert said.index("Projected cost: ") < said.index(f"Send these files to {host}?")

    (request,) = provider.requests
    assert request.path == path
    assert KEY in request.headers.get("x-api-key", request.headers.get("authorization"))
    paid = find_run("auto")
    assert describe_reader(paid) == f"Rules reader, then {model}"
    assert listed_cost(paid, paid.records) == price

    assert (run("rules"), command("compare", "rules", "auto")) == (0, 0)
    compared = capsys.readouterr().out
    assert f"{model} in auto was sent 1 of 3 files, corrected 1 and broke 0" in compared
    assert f"${price * 1000:.2f}" in compared
    assert "nothing was paid" not in compared
    assert f"its listed rates: {RATES[protocol]} for a million" in compared


def test_a_no_sends_and_writes_nothing(provider, run, home):
    assert run("auto", "n\n") == 1
    assert (provider.requests, (home / "results").exists()) == ([], False)


def test_a_run_that_would_send_a_private_value_does_not_start(provider, run, dataset, capsys):
    gold = dataset / "gold.jsonl"
    gold.write_text(gold.read_text().replace('"unlabelled"', '"unlabelled","private":["Quarry School"]', 1))
    assert (run("auto", "y\n"), provider.requests) == (2, [])
    assert "waiver: a private value would be sent" in capsys.readouterr().err


def conclusion():
    paid = find_run("auto")
    return worth(paid, against_the_default(paid, [find_run("rules")]), None, Stakes())


@pytest.mark.slow
def test_cached_tokens_are_counted_and_priced_as_each_protocol_reports_them(protocol, provider, run):
    usage, price = CACHED[protocol]
    provider.steps = [names_the_roofer(usage)]
    assert (run("auto", "y\n"), run("rules")) == (0, 0)
    paid = find_run("auto")
    used = RunUsage.of(paid.records)
    assert (used.input_tokens, used.cached_tokens, used.output_tokens) == (1000, 800, 200)
    assert listed_cost(paid, paid.records) == price
    assert round(conclusion().saving, 2) == round(1000 * (Decimal(10) / 3 - price) / 3, 2)


@pytest.mark.slow
def test_a_reply_with_no_token_counts_has_no_price(provider, run):
    provider.steps = [names_the_roofer(None)]
    assert (run("auto", "y\n"), run("rules")) == (0, 0)
    assert conclusion().saving is None
    assert "no token counts for 1 of 1 call" in conclusion().detail


@pytest.mark.slow
def test_a_models_refusal_is_billed_and_meets_no_check(protocol, provider, dataset):
    usage, price = CACHED[protocol]
    refusal = {"choices": [{"message": {"content": None, "refusal": "No."}}], "usage": usage}
    provider.steps = [says("", "refusal", usage) if protocol == "anthropic" else Response(refusal)]
    paid = record(dataset, None, "auto", "auto")
    assert listed_cost(paid, paid.records) == price * len(provider.requests)
    assert "the reader or model failed" in shortfalls(paid)[0]
    assert "| A hosted provider tried | Pending: every call failed |" in Receipt.of(judge(paid)).to_markdown()


@pytest.mark.slow
def test_when_every_call_returns_500_the_gate_and_the_conclusion_say_so(provider, dataset):
    provider.steps = [fails(500, {"retry-after": "0"})]
    record(dataset, None, "rules")
    receipt = Receipt.of(judge(record(dataset, None, "auto", "auto"))).to_markdown()
    assert "hosted provider tried" not in receipt
    assert all(
        "the calls failed on" in text and "HTTP 500" in text for text in (receipt, conclusion().detail)
    )


@pytest.mark.slow
@pytest.mark.parametrize("cause", ["did not accept the key", "credit or spending limit"])
def test_a_refused_account_stops_the_run_at_the_first_call(protocol, provider, run, capsys, cause):
    provider.steps = [fails(401) if "key" in cause else OUT_OF_CREDIT[protocol]]
    assert (run("auto", "y\n"), run("rules"), len(provider.requests)) == (2, 0, 1)
    assert cause in capsys.readouterr().err
    assert "is unfinished" in conclusion().detail
