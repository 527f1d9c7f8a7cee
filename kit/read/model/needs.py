"""What a model says a letter or a memo asks for, checked against the text and the policy."""

from collections.abc import Collection
from datetime import date

from kit import resources
from kit.domain.reason import OTHER
from kit.domain.requirement import Requirement
from kit.read.model.prompt import Schema, object_schema
from kit.read.model.reply import ReplyShape, Value
from kit.reasons.asking import Background
from kit.reasons.reader import ReasonReader
from kit.reasons.requirements import WORD, Requirements
from kit.text.periods import PERIOD, parse_period

OUTPUT_TOKENS = 4_000  # with room for reasoning; a small model stops at the end of its schema
_MOST_NEEDS = 4
_LONGEST_QUOTE = 80  # characters
# The coverages that the model may choose from. The rules recognise any other by its name in the quote.
_USUAL_PARTS = ("general_liability", "auto", "workers_comp", "umbrella", "additional_insured")


class ReplyReason(ReplyShape):
    """One reason in a reply: the words that give it, and the requirement that the model takes them for."""

    quote: Value = None
    kind: Value = None


def instructions(file: str, requirements: Requirements) -> str:
    text = (resources.DATA / file).read_text(encoding="utf-8").strip()
    return text.replace("$kinds", ", ".join(_kinds(requirements)))


def text_schema(longest: int, *, bounded: bool) -> Schema:
    return {"type": "string", "maxLength": longest} if bounded else {"type": "string"}


def list_schema(entry: Schema, most: int, *, bounded: bool) -> Schema:
    return {"type": "array", "items": entry} | ({"maxItems": most} if bounded else {})


def needs_schema(requirements: Requirements, *, bounded: bool) -> Schema:
    kind = {"type": "string", "enum": _kinds(requirements)}
    need = object_schema(quote=text_schema(_LONGEST_QUOTE, bounded=bounded), kind=kind)
    return list_schema(need, _MOST_NEEDS, bounded=bounded)


def cites_of(
    need: ReplyReason, requirements: Requirements, settled: Collection[Requirement]
) -> tuple[str, ...]:
    """The requirements that a need cites, except those that the rules have already `settled`.

    If the quote names a requirement, that overrides the model's `kind`. Periods come from the quote.
    """
    quote = need.quote or ""
    reader = ReasonReader(requirements)
    reason, statuses = reader.read(quote, Background(date.today(), may_guess=False)), reader.statuses(quote)
    asks = reason.asks
    if not any(isinstance(meaning, Requirement) for _, meaning in requirements.scan(WORD.findall(quote))):
        is_a_fault = "open" in statuses or ("cleared" not in statuses and reason.unknown_words)
        if not (is_a_fault or reason.other_reasons):
            return ()  # "is fine" and "is on hold" give no reason
        if not (wanted := requirements.exactly(need.kind or "")):
            return (OTHER,) if need.kind == OTHER or reason.other_reasons else ()
        written = PERIOD.findall(quote) if requirements.is_periodic(wanted.item_class) else []
        periods = (parse_period(text, date.today()) for text in written if text != "may")
        asks = tuple(map(wanted.for_period, periods)) or (wanted,)
    classes = {one.item_class for one in settled}
    return tuple(
        one.answer for one in asks if one.kind not in settled and (one.part or one.item_class not in classes)
    )


def _kinds(requirements: Requirements) -> list[str]:
    parts = (found.key for found in map(requirements.exactly, _USUAL_PARTS) if found)
    return list(dict.fromkeys([*requirements.policy.classes, *parts, OTHER]))
