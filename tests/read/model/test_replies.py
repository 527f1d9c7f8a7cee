"""The shapes in which models and servers answer, each over HTTP."""

import json

import pytest

from kit.llm.calls import Usage
from tests.fake_provider import Response, says
from tests.read.model.samples import HOLD_FILE_REPLY, changed

GOOD = json.dumps(HOLD_FILE_REPLY)
DRAFT = json.dumps(changed(HOLD_FILE_REPLY, payment_state="released"))
FENCE = "```"

both_protocols = pytest.mark.parametrize("protocol", ["openai-compatible", "anthropic"])


def altered(**values):
    return json.dumps(HOLD_FILE_REPLY | values)


def chat(message, **choice):
    return Response({"choices": [{"message": message, **choice}]})


USABLE = {
    "plain": GOOD,
    "fenced": f"{FENCE}json\n{GOOD}\n{FENCE}",
    "a fence and a tag inside a string": altered(remark=f"see {FENCE}x {FENCE} </think>"),
    "prose before": f"Result [1] {{as asked}} below:\n{GOOD}",
    "prose after": f"{GOOD}\nAnything else?",
    "a draft in thinking": f"<think>try {DRAFT}</think>{GOOD}",
    "thinking with no opening tag": f"hmm {DRAFT}</think>{GOOD}",
    "a raw line end in a string": GOOD.replace("Orrell Glazing", "Orrell\nGlazing"),
    "a list of one": f"[{GOOD}]",
    "the word null": altered(released_on="null"),
    "N/A": altered(release_decided_by="N/A"),
    "citations in one string": altered(hold_cited_refs=", ".join(HOLD_FILE_REPLY["hold_cited_refs"])),
    "another capitalisation": altered(payment_state="Held", verification_regime="Public_Works"),
}
UNUSABLE = {
    "cut off inside an item": (GOOD[:-60], "incomplete or broken"),
    "strings for items": (altered(items=["CI-81001"]), "no valid items"),
    "another object": ('{"a": 1}', "no valid application_ref or items"),
    "a list of two": (f"[{GOOD}, {GOOD}]", "not one JSON object"),
    "only spaces": ("    ", "is empty"),
    "thinking that never ends": (f"<think>{DRAFT}", "is empty"),
    "prose alone": ("I cannot tell.", "holds no JSON object"),
    "endless nesting": ('{"a":' * 5000, "incomplete or broken"),
}


@both_protocols
@pytest.mark.parametrize("text", USABLE.values(), ids=USABLE)
def test_a_wrapped_reply_is_read_in_one_call(serve, read, protocol, text):
    provider = serve(says(text), PROVIDER=protocol)
    assert {check.status for check in read().checks} == {"supported"}
    assert len(provider.requests) == 1


@pytest.mark.parametrize(("text", "cause"), UNUSABLE.values(), ids=UNUSABLE)
def test_an_invalid_reply_is_asked_again_once_and_never_repaired(serve, read, text, cause):
    provider = serve(says(text))
    extraction = read()
    assert (extraction.payment, extraction.raw_reply) == (None, text)
    assert cause in extraction.problems[0].message
    assert [cause in request.document for request in provider.requests] == [False, True]


@pytest.mark.parametrize(
    ("protocol", "first"),
    [
        ("openai-compatible", says("not JSON")),
        ("openai-compatible", Response({"choices": [{"finish_reason": "stop"}]})),
        ("openai-compatible", Response({"choices": None})),
        ("anthropic", says(DRAFT, "schema_enforcement_failed")),
    ],
)
def test_a_good_second_reply_is_used(serve, read, protocol, first):
    serve(first, says(GOOD), PROVIDER=protocol)
    extraction = read()
    assert (extraction.payment.payment_state, len(extraction.attempts)) == ("held", 2)


@pytest.mark.parametrize(
    ("protocol", "step", "cause"),
    [
        ("openai-compatible", says(GOOD, "length"), "cut off"),
        ("openai-compatible", says("", "length"), "cut off"),
        ("openai-compatible", says(GOOD, "content_filter"), "declined"),
        ("openai-compatible", says("", "content_filter: RECITATION"), "declined"),
        ("openai-compatible", says("", "SAFETY"), "declined"),
        ("openai-compatible", chat({"content": None, "refusal": "No."}), "declined"),
        ("anthropic", says(GOOD, "max_tokens"), "cut off"),
        ("anthropic", says(GOOD, "model_context_window_exceeded"), "cut off"),
        ("anthropic", says("", "refusal"), "declined"),
    ],
)
def test_truncation_and_refusal_are_reported_and_not_retried(serve, read, protocol, step, cause):
    provider = serve(step, PROVIDER=protocol)
    extraction = read()
    assert extraction.payment is None
    assert cause in extraction.problems[0].message
    assert len(provider.requests) == 1


@pytest.mark.parametrize("finish", ["insufficient_system_resource", "aborted"])
def test_a_reply_that_the_provider_broke_off_is_retried(serve, read, finish):
    serve(says(DRAFT, finish), says(GOOD))
    assert read().payment.payment_state == "held"


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
def test_thinking_beside_the_content_and_a_null_finish_reason(serve, read, field):
    serve(chat({"content": GOOD, field: DRAFT}, finish_reason=None))
    assert read().payment.payment_state == "held"


def test_only_text_blocks_are_joined(serve, read):
    blocks = [
        {"type": "thinking", "thinking": DRAFT},
        {"type": "redacted_thinking", "data": "x"},
        {"type": "text", "text": GOOD[:50]},
        {"type": "something_new", "text": "x"},
        {"type": "text", "text": GOOD[50:]},
    ]
    serve(Response({"content": blocks, "stop_reason": "end_turn"}), PROVIDER="anthropic")
    assert read().raw_reply == GOOD


def test_half_a_character_does_not_break_the_record(serve, read):
    serve(says(GOOD.replace("Orrell", "\ud83d")))
    assert "Glazing" in read().model_dump_json()


USAGES = {
    "OpenAI": (
        {
            "prompt_tokens": 900,
            "completion_tokens": 300,
            "total_tokens": 1200,
            "prompt_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 512},
            "completion_tokens_details": {"reasoning_tokens": 100},
        },
        Usage(
            input_tokens=900, cached_tokens=0, cache_write_tokens=512, output_tokens=300, reasoning_tokens=100
        ),
    ),
    "Gemini hides its thinking in the total": (
        {"prompt_tokens": 20, "completion_tokens": 424, "total_tokens": 1016},
        Usage(input_tokens=20, output_tokens=996, reasoning_tokens=572),
    ),
    "DeepSeek": (
        {"prompt_tokens": 900, "completion_tokens": 5, "prompt_cache_hit_tokens": 640},
        Usage(input_tokens=900, cached_tokens=640, output_tokens=5),
    ),
    "no output count": ({"prompt_tokens": 900, "prompt_tokens_details": None}, Usage(input_tokens=900)),
    "none at all": (None, Usage()),
}


@pytest.mark.parametrize(("usage", "expected"), USAGES.values(), ids=USAGES)
def test_chat_usage(serve, read, usage, expected):
    serve(says(GOOD, usage=usage))
    assert read().attempts[0].usage == expected


@pytest.mark.parametrize(("written", "total"), [(50, 750), (None, 700)])
def test_anthropic_input_is_the_sum_of_three_counts(serve, read, written, total):
    usage = {"input_tokens": 100, "cache_read_input_tokens": 600, "cache_creation_input_tokens": written}
    usage |= {"output_tokens": 80, "output_tokens_details": {"thinking_tokens": 30}}
    serve(says(GOOD, usage=usage), PROVIDER="anthropic")
    assert read().attempts[0].usage == Usage(
        input_tokens=total,
        cached_tokens=600,
        cache_write_tokens=written,
        output_tokens=80,
        reasoning_tokens=30,
    )


@pytest.mark.parametrize(("counted", "warned"), [(200, True), (900, False)])
def test_a_prompt_that_the_server_silently_cut_is_reported(serve, read, counted, warned):
    serve(says(GOOD, usage={"prompt_tokens": counted}))
    assert any("OLLAMA_CONTEXT_LENGTH" in problem.message for problem in read().problems) is warned
