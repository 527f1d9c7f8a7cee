"""Which kind of requirement a model takes a numbered clause to ask for, and how far that is believed."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from kit import resources
from kit.domain.reason import OTHER
from kit.domain.requirement import Requirement
from kit.llm.calls import Call, Prompt
from kit.read.model.asking import RequestOutcome, ask
from kit.read.model.prompt import Schema, object_schema
from kit.read.model.reply import ReplyShape, Value
from kit.reasons.asking import Background
from kit.reasons.reader import LONGEST, ReasonReader
from kit.reasons.requirements import Requirements
from kit.text.masking import mask
from kit.text.periods import PERIOD, parse_period

OUTPUT_TOKENS = 4_000  # with room for reasoning; a small model stops at the end of its schema
_UNSURE = "unsure"


class _KindsReply(ReplyShape):
    kinds: tuple[Value, ...]


class ClauseAnswer(NamedTuple):
    cites: dict[str, tuple[str, ...]]  # by clause; empty for one that is still unread
    outcome: RequestOutcome


class ClauseQuestion(NamedTuple):
    """Clauses that the default reader left unread. The reply is one kind for each."""

    clauses: Sequence[str]
    requirements: Requirements
    settled: Collection[Requirement]  # what the text says is in order, or is known to ask for

    @property
    def prompt(self) -> Prompt:
        kinds, count = {"type": "array", "items": kind_schema(self.requirements)}, len(self.clauses)
        return Prompt(
            instructions=instructions("memo-prompt.txt", self.requirements),
            document="\n".join(f"{number}. {mask(one)}" for number, one in enumerate(self.clauses, 1)),
            reply_schema=object_schema(kinds=kinds),
            bounded_schema=object_schema(kinds=kinds | {"minItems": count, "maxItems": count}),
            max_output_tokens=OUTPUT_TOKENS,
        )

    def answer(self, call: Call) -> ClauseAnswer:
        """With too many kinds or too few, none can be tied to its clause."""
        reply, outcome, _ = ask(self.prompt, call, _KindsReply)
        if reply is None or len(reply.kinds) != len(self.clauses):
            return ClauseAnswer({}, outcome)
        kinds = zip(self.clauses, reply.kinds, strict=True)
        cites = {one: cites_of(one, kind, self.requirements, self.settled) for one, kind in kinds}
        return ClauseAnswer(cites, outcome)


def memo_question(text: str, requirements: Requirements) -> ClauseQuestion | None:
    """None for "on hold per PM": every word is known, and there is no reason in it to find."""
    reader = ReasonReader(requirements)
    memo = reader.read(text)
    if len(text) > LONGEST or not (memo.unplaced and (memo.unknown_words or "open" in reader.statuses(text))):
        return None
    phrases = reader.phrases(text, Background(date.today(), may_guess=False))
    cleared = {one for phrase in phrases if phrase.status == "cleared" for one in phrase.named}
    return ClauseQuestion(memo.unplaced, requirements, cleared | {one.kind for one in memo.asks})


def instructions(file: str, requirements: Requirements) -> str:
    kinds = "\n".join(f"{kind}: {meaning}" for kind, meaning in _definitions(requirements).items())
    return (resources.DATA / file).read_text(encoding="utf-8").strip().replace("$kinds", kinds)


def kind_schema(requirements: Requirements) -> Schema:
    return {"type": "string", "enum": list(_definitions(requirements))}


def cites_of(
    clause: str, kind: str | None, requirements: Requirements, settled: Collection[Requirement]
) -> tuple[str, ...]:
    """A name in the clause overrides `kind`, and "other" counts only where the rules see such a word too."""
    reader = ReasonReader(requirements)
    reason, statuses = reader.read(clause, Background(date.today(), may_guess=False)), reader.statuses(clause)
    if kind == OTHER:
        return (OTHER,) if reason.other_reasons else ()
    is_a_fault = "open" in statuses or ("cleared" not in statuses and reason.unknown_words)
    wanted = requirements.exactly(kind or "")
    if not (wanted and (is_a_fault or reason.names_something)):
        return ()  # "is fine" and "is on hold" give no reason
    written = PERIOD.findall(clause) if requirements.is_periodic(wanted.item_class) else []
    periods = (parse_period(text, date.today()) for text in written if text != "may")
    asks = reason.asks or tuple(map(wanted.for_period, periods)) or (wanted,)
    classes = {one.item_class for one in settled}
    return tuple(
        one.answer for one in asks if one.kind not in settled and (one.part or one.item_class not in classes)
    )


def _definitions(requirements: Requirements) -> dict[str, str]:
    """Under the policy's own keys. A class that is not in the shipped list is defined by its label."""
    lines = (resources.DATA / "kinds-prompt.txt").read_text(encoding="utf-8").splitlines()
    shipped, policy = dict(line.split(": ", 1) for line in lines), requirements.policy
    kinds = {key: policy.class_label(key) for key in policy.classes}
    for name, meaning in shipped.items():
        if (found := requirements.exactly(name)) and found.item_class in policy.classes:
            kinds[found.key] = meaning
    return kinds | {name: shipped[name] for name in (OTHER, _UNSURE)}
