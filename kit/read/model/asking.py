"""Asking a model. Every request goes through `ask`, whatever it is about."""

from contextlib import suppress
from typing import Generic, NamedTuple

from kit.domain.problems import Problem, Severity
from kit.llm.calls import Answer, Call, Prompt
from kit.read.model.prompt import asking_again
from kit.read.model.reply import InvalidReplyError, Parsed, parse_reply

MOST_INPUT_TOKENS = 50_000  # far beyond any hold file: this is a wrong file, and a costly one


class RequestOutcome(NamedTuple):
    """What went wrong with a request, if anything."""

    failure: str | None = None  # why there is no reply
    truncation: str | None = None  # why the model may have seen only a part of the prompt

    def problems(self, source: str, line: int | None = None, severity: Severity = "warning") -> list[Problem]:
        """`severity` is that of a failure: only a warning, where the rules' reading stands."""
        if self.failure:
            return [Problem(source, line, severity, self.failure, "model_failed")]
        return [Problem(source, line, "warning", self.truncation, "model_reading")] if self.truncation else []


class Exchange(NamedTuple, Generic[Parsed]):
    reply: Parsed | None
    outcome: RequestOutcome
    answer: Answer  # as it came, with the attempts of both tries


def ask(prompt: Prompt, call: Call, shape: type[Parsed]) -> Exchange[Parsed]:
    answer, reply = _tried_twice(prompt, call, shape)
    if reply is None:
        return Exchange(None, RequestOutcome(failure=answer.failure or "The model gave no reply."), answer)
    return Exchange(reply, RequestOutcome(truncation=_truncation(prompt, answer)), answer)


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


def _tried_twice(prompt: Prompt, call: Call, shape: type[Parsed]) -> tuple[Answer, Parsed | None]:
    """An invalid reply is asked for again, once."""
    if reason := why_not_sent(prompt):
        return Answer(None, failure=reason), None
    first = call(prompt)
    if first.text is None:
        return first, None
    try:
        return first, parse_reply(first.text, shape)
    except InvalidReplyError as invalid:
        fault = str(invalid)
    second = call(asking_again(prompt, fault))
    both = second._replace(attempts=first.attempts + second.attempts)
    if second.text is None:
        return both._replace(text=first.text), None
    with suppress(InvalidReplyError):
        return both, parse_reply(second.text, shape)
    failure = f"The model's reply {fault}, and a second was no better. Try another model."
    return both._replace(failure=failure), None


def _truncation(prompt: Prompt, answer: Answer) -> str | None:
    """Ollama silently truncates a prompt that is too long, to about half its context length."""
    counted = answer.attempts[-1].usage.input_tokens if answer.attempts else None
    if not counted or counted >= prompt.estimated_tokens / 2:
        return None
    return (
        f"The server counted {counted:,} input tokens of about {prompt.estimated_tokens:,} sent, so the "
        "model may have seen only a part. Raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH)."
    )
