"""The output limit and the reasoning effort: what is sent, and why a reply was cut off."""

import json

import pytest

from kit.read.model import preview_request, read_with_model
from kit.read.options import ReadOptions
from tests.fake_provider import Response, fails, says
from tests.read.model.samples import HOLD_FILE, HOLD_FILE_REPLY

GOOD = says(HOLD_FILE_REPLY)


def chat(usage=None, **message):
    return Response({"choices": [{"message": message, "finish_reason": "length"}], "usage": usage})


def test_a_higher_limit_lets_a_reasoning_model_finish(serve, read, monkeypatch):
    def reasons_for_6000_tokens(request):
        limit = request.body["max_tokens"]
        usage = {"completion_tokens": limit, "completion_tokens_details": {"reasoning_tokens": limit}}
        return GOOD if limit > 6000 else chat(usage, content="")

    serve(reasons_for_6000_tokens)
    assert "Raise MAX_OUTPUT_TOKENS, or lower REASONING_EFFORT" in read().failure
    monkeypatch.setenv("MAX_OUTPUT_TOKENS", "8000")
    assert read().payment


CUT_OFF = {
    "counted reasoning": (
        chat({"completion_tokens": 500, "completion_tokens_details": {"reasoning_tokens": 480}}),
        "Reasoning took 480 of the 500 output tokens",
    ),
    "Gemini's hidden reasoning": (
        chat({"prompt_tokens": 700, "completion_tokens": 0, "total_tokens": 1197}),
        "Reasoning took 497 of the 500",
    ),
    "Ollama's uncounted reasoning": (
        chat(content="", reasoning="First,"),
        "Reasoning counts against the 500",
    ),
    "a long reply": (chat({"completion_tokens": 500}, content="{"), "reached the limit of 500 output tokens"),
    "a full context": (chat({"completion_tokens": 120}, content="{"), "context is full"),
}


@pytest.mark.parametrize(("reply", "cause"), CUT_OFF.values(), ids=CUT_OFF)
def test_the_cause_of_a_cut_off_reply_is_named(serve, read, reply, cause):
    serve(reply, MAX_OUTPUT_TOKENS=500)
    assert cause in read().failure


@pytest.mark.parametrize(
    ("ending", "cause"),
    [("max_tokens", "Reasoning counts against"), ("model_context_window_exceeded", "context is full")],
)
def test_the_cause_is_named_for_anthropic(serve, read, ending, cause):
    content = [{"type": "thinking", "thinking": "First,"}]
    serve(Response({"content": content, "stop_reason": ending}), PROVIDER="anthropic")
    assert cause in read().failure


def test_the_effort_is_sent_as_each_provider_takes_it(serve, read):
    def sent(provider, effort):
        server = serve(GOOD, PROVIDER=provider, REASONING_EFFORT=effort)
        assert read().payment
        return server.requests[0].body

    assert sent("openai-compatible", "Low")["reasoning_effort"] == "low"
    assert sent("anthropic", "low")["output_config"].keys() == {"format", "effort"}
    assert sent("anthropic", "none")["thinking"] == {"type": "disabled"}


@pytest.mark.parametrize(("effort", "field"), [("none", "thinking"), ("high", "reasoning_effort")])
def test_deepseek_reasons_only_when_asked_to(monkeypatch, effort, field):
    monkeypatch.setenv("BASE_URL", "https://api.deepseek.com/v1")  # a preview calls nothing
    monkeypatch.setenv("REASONING_EFFORT", effort)
    body = json.loads(preview_request(HOLD_FILE, ReadOptions()).partition("\n")[2])
    assert body.keys() & {"thinking", "reasoning_effort"} == {field}


def test_an_effort_that_the_model_refuses_stops_the_run_and_is_not_dropped(serve):
    refusal = fails(400, message="output_config.effort: this level is not supported")
    provider = serve(refusal, GOOD, PROVIDER="anthropic", REASONING_EFFORT="minimal", EVAL_WORKERS=1)
    readings = read_with_model([HOLD_FILE] * 2, ReadOptions())
    assert all("Change REASONING_EFFORT" in reading.problems[0].message for reading in readings)
    assert len(provider.requests) == 1
