"""One document through the whole model path: selection, prompt, call, parsing and grounding."""

import json

from pydantic import BaseModel, ConfigDict, Field

from kit.domain.problems import Problem
from kit.domain.records import Payment
from kit.formats.text import SourceText
from kit.llm.calls import Attempt, Call, Prompt
from kit.llm.request import build_request
from kit.llm.settings import ModelSettings
from kit.read.model.asking import ask, why_not_sent
from kit.read.model.checks import Check
from kit.read.model.grounding import ground
from kit.read.model.objections import objections
from kit.read.model.prompt import build_prompt
from kit.read.model.reply import Reply
from kit.read.model.selection import select
from kit.read.options import ReadOptions
from kit.read.reading import HoldFileReading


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
    def reading(self) -> HoldFileReading:
        return HoldFileReading([self.payment] if self.payment else [], self.problems, "\n".join(self.shown))


def extract(document: SourceText, options: ReadOptions, call: Call) -> Extraction:
    """`call` is a `ModelClient`, or a stand-in: `lambda _: Answer(recorded)` replays a recorded reply."""
    selection = select(document, options)
    prompt = build_prompt(selection, options)
    reply, outcome, answer = ask(prompt, call, Reply)
    asked = Extraction(
        prompt=prompt,
        attempts=answer.attempts,
        raw_reply=answer.text,
        reply=reply,
        failure=answer.failure,
        problems=tuple(outcome.problems(document.name, severity="error")),
        shown=tuple(selection.shown),
    )
    if reply is None:
        return asked
    grounded = ground(reply, selection, options)
    problems = (*asked.problems, *objections(grounded, selection))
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
