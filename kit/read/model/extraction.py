"""One document through the whole model path: selection, prompt, call, parsing and grounding."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, Field

from kit.domain.problems import Problem
from kit.domain.records import Payment
from kit.formats.text import SourceText
from kit.llm.calls import Answer, Attempt, Call, Prompt
from kit.llm.request import build_request
from kit.llm.settings import ModelSettings
from kit.read.model.checks import Check
from kit.read.model.grounding import ground
from kit.read.model.objections import objections
from kit.read.model.prompt import asking_again, build_prompt
from kit.read.model.reply import InvalidReplyError, Reply, parse_reply
from kit.read.model.selection import select
from kit.read.options import ReadOptions
from kit.read.reading import Reading

MOST_INPUT_TOKENS = 50_000  # far beyond any hold file: this is a wrong file, and a costly one

Parsed = TypeVar("Parsed")


class Extraction(BaseModel):
    """All that a run's record needs. It contains no API key and no contact details."""

    model_config = ConfigDict(frozen=True)

    prompt: Prompt  # as first sent
    attempts: tuple[Attempt, ...] = ()
    raw_reply: str | None = None
    reply: Reply | None = None  # the values before grounding
    checks: tuple[Check, ...] = ()
    payment: Payment | None = None  # the values after grounding
    failure: str | None = None  # why there is no reply
    problems: tuple[Problem, ...] = ()
    shown: tuple[str, ...] = Field((), exclude=True, repr=False)

    @property
    def reading(self) -> Reading:
        return Reading([self.payment] if self.payment else [], self.problems, "\n".join(self.shown))


def extract(document: SourceText, options: ReadOptions, call: Call) -> Extraction:
    """`call` is a `ModelClient`, or a stand-in: `lambda _: Answer(recorded)` replays a recorded reply."""
    selection = select(document, options)
    prompt = build_prompt(selection, options)
    answer, reply = ask_and_parse(prompt, call, parse_reply)
    asked = Extraction(
        prompt=prompt,
        attempts=answer.attempts,
        raw_reply=answer.text,
        reply=reply,
        failure=answer.failure,
        shown=tuple(selection.shown),
    )
    if reply is None:
        problem = Problem(
            document.name, None, "error", answer.failure or "The model gave no reply.", "model_failed"
        )
        return asked.model_copy(update={"problems": (problem,)})
    grounded = ground(reply, selection, options)
    problems = (*_truncation_warning(document, prompt, answer), *objections(grounded, selection))
    return asked.model_copy(
        update={"checks": tuple(grounded.checks), "payment": grounded.payment, "problems": problems}
    )


def prompt_for(document: SourceText, options: ReadOptions) -> Prompt:
    return build_prompt(select(document, options), options)


def preview_request(document: SourceText, options: ReadOptions) -> str:
    """The address and body that a call would send, which needs no model to be set up."""
    return preview(prompt_for(document, options))


def preview(prompt: Prompt) -> str:
    if reason := why_not_sent(prompt):
        return reason
    url, body = build_request(prompt, ModelSettings.load())
    return f"POST {url}\n{json.dumps(body, indent=2, ensure_ascii=False)}"


def ask_and_parse(prompt: Prompt, call: Call, parse: Callable[[str], Parsed]) -> tuple[Answer, Parsed | None]:
    """An invalid reply is asked for again, once."""
    if reason := why_not_sent(prompt):
        return Answer(None, failure=reason), None
    first = call(prompt)
    if first.text is None:
        return first, None
    try:
        return first, parse(first.text)
    except InvalidReplyError as invalid:
        fault = str(invalid)
    second = call(asking_again(prompt, fault))
    both = second._replace(attempts=first.attempts + second.attempts)
    if second.text is None:
        return both._replace(text=first.text), None
    with suppress(InvalidReplyError):
        return both, parse(second.text)
    failure = f"The model's reply {fault}, and a second was no better. Try another model."
    return both._replace(failure=failure), None


def why_not_sent(prompt: Prompt) -> str | None:
    if not prompt.document.strip():
        return (
            "Nothing is sent for this file: it has no text outside its private sections. A W-9 or a payroll "
            "is private throughout."
        )
    if prompt.estimated_tokens > MOST_INPUT_TOKENS:
        return (
            f"Nothing is sent for this file: at about {prompt.estimated_tokens:,} tokens it is over the "
            f"limit of {MOST_INPUT_TOKENS:,}. Split it into one file a payment."
        )
    return None


def _truncation_warning(document: SourceText, prompt: Prompt, answer: Answer) -> Iterator[Problem]:
    """Ollama silently truncates a prompt that is too long, to about half its context length."""
    counted = answer.attempts[-1].usage.input_tokens if answer.attempts else None
    if counted and counted < prompt.estimated_tokens / 2:
        message = (
            f"The server counted {counted:,} input tokens of about {prompt.estimated_tokens:,} sent, so the "
            "model may have seen only a part. Raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH)."
        )
        yield Problem(document.name, None, "warning", message, "model_reading")
