"""A paid run from its estimate to its dollars. The "hosted" provider is a scripted server on loopback."""

import io
import sys
from decimal import Decimal

import pytest

from evals.cost.rates import listed_cost
from evals.run.descriptions import describe_reader
from evals.run.store import find_run
from kit.llm.settings import ModelSettings
from tests.evals.sealed.small_set import command
from tests.evals.sealed.small_tasks import names_the_roofer, write_small_tasks
from tests.fake_provider import KEY

# By protocol: the host whose rates apply, a model, its path, and the price of 1,000 tokens in and 200 out.
HOSTED = {
    "openai-compatible": ("api.openai.com", "gpt-4o-mini", "/v1/chat/completions", Decimal("0.00027")),
    "anthropic": ("api.anthropic.com", "claude-haiku-4-5", "/v1/messages", Decimal("0.002")),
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
    assert "The model was sent 1 of 3 files, corrected 1 and broke 0" in compared
    assert f"${price * 1000:.2f}" in compared
    assert "nothing was paid" not in compared


def test_a_no_sends_and_writes_nothing(provider, run, home):
    assert run("auto", "n\n") == 1
    assert (provider.requests, (home / "results").exists()) == ([], False)


def test_a_run_that_would_send_a_private_value_does_not_start(provider, run, dataset, capsys):
    gold = dataset / "gold.jsonl"
    gold.write_text(gold.read_text().replace('"unlabelled"', '"unlabelled","private":["Quarry School"]', 1))
    assert (run("auto", "y\n"), provider.requests) == (2, [])
    assert "waiver: a private value would be sent" in capsys.readouterr().err
