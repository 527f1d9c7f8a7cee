"""Both adapters against a real llama.cpp server. They run when LLAMA_SERVER_URL gives its /v1 address."""

import os

import httpx
import pytest

from kit.llm.client import ModelClient
from kit.llm.settings import ModelSettings
from kit.read.model import prompt_for
from kit.read.options import ReadOptions
from tests.read.model.samples import CORPUS, HOLD_FILE

ADDRESS = os.environ.get("LLAMA_SERVER_URL", "").rstrip("/")

pytestmark = pytest.mark.skipif(not ADDRESS, reason="LLAMA_SERVER_URL is not set")
both_protocols = pytest.mark.parametrize("protocol", ["openai-compatible", "anthropic"])


@pytest.fixture(autouse=True)
def real_server(monkeypatch):
    monkeypatch.setenv("BASE_URL", ADDRESS)
    monkeypatch.setenv("MODEL", "local")


def call(protocol, **changes):
    with ModelClient(ModelSettings.load(provider=protocol)) as client:
        return client(prompt_for(HOLD_FILE, ReadOptions()).model_copy(update=changes))


def counted(document):
    """The server's own count of a prompt's tokens, which generates nothing."""
    prompt = prompt_for(document, ReadOptions())
    body = {"model": "local", "system": prompt.instructions, "messages": prompt.messages[1:]}
    return httpx.post(f"{ADDRESS}/messages/count_tokens", json=body, trust_env=False).json()["input_tokens"]


def test_a_sample_file_takes_at_most_1200_input_tokens_on_average():
    assert sum(map(counted, CORPUS)) / len(CORPUS) <= 1200


def test_under_the_schema_even_a_small_model_gives_a_valid_reply_at_once(read):
    extraction = read(CORPUS[0])
    assert extraction.reply is not None, extraction.failure
    assert len(extraction.attempts) == 1


def test_a_whole_reply_comes_back_through_the_messages_protocol():
    """llama.cpp ignores the schema on this route, so the question is one that any model finishes."""
    answer = call("anthropic", instructions="Answer in one word.", document="What is the capital of France?")
    assert "Paris" in answer.text


@both_protocols
def test_truncation_is_seen_and_its_tokens_are_counted(protocol):
    answer = call(protocol, max_output_tokens=5)
    (attempt,) = answer.attempts
    assert "cut off" in answer.failure
    assert (attempt.usage.input_tokens, attempt.usage.output_tokens) == (counted(HOLD_FILE), 5)


@both_protocols
def test_a_prompt_beyond_the_context_is_not_retried(protocol):
    answer = call(protocol, document="7" * 150_000)
    assert "too long for the model" in answer.failure
    assert len(answer.attempts) == 1
