"""One question for the user: its words, its choices, and what an answer does to the mapping."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from kit.app.session.data import Data
from kit.domain.formatting import spelt_out
from kit.domain.names import word_key
from kit.domain.problems import Question, Topic, quoted
from kit.domain.records import Flag, State
from kit.read.mapping import Mapping
from kit.read.tables.fields import LABELS, MONEY
from kit.reasons.reader import OfficeWords, ReasonReader
from kit.reasons.trade_words import part_labels
from kit.views.names import months_around, other_paperwork, requirement_label
from kit.views.tally import Held, tally

Answer = str | tuple[str, ...] | None

DATES = {"expiry": "Expiry dates", "received": "Dates received"}
NAMES: tuple[Topic, ...] = ("payees", "jobs")
NOTHING = "\0"  # the answer that a mapping has as null
_WORDING: dict[Topic, str] = {
    "statuses": "What does the status {word} mean?",
    "states": "What does the payment state {word} mean?",
    "requirements": "Which requirement is {word}?",
    "regimes": "Which project type is {word}?",
    "projects": "Which type of project is {word}?",
    "payees": "Is {word} the same payee as {proposed}?",
    "jobs": "Is {word} the same project as {proposed}?",
    "periods": "Which month is {word}?",
    "dates": "What are the dates in the column {word}?",
    "reasons": "What does the reason {word} ask for?",
    "columns": "What is in the column {word}?",
}
_WHICH_NAME: dict[Topic, str] = {
    "payees": "Which payee in your files is {word}?",
    "jobs": "Which held project is {word}?",
}
# These answers apply while a file is read, so an imported table must be imported again.
_NEEDS_THE_FILE: tuple[Topic, ...] = ("statuses", "states", "columns", "dates")
_GENERAL_REASONS = {"compliance": "Whatever is open", "other": "Another reason"}


@dataclass(frozen=True)
class ShownQuestion:
    """A question as the app shows it, with any answer so far."""

    question: Question
    answer: Answer
    payments: Sequence[int]  # the held ones whose verdict it can change
    data: Data
    is_a_guess: bool = False  # what is proposed came from no rule
    is_reread: bool = False  # its file is read again after each answer, as a check run is

    @property
    def key(self) -> str:
        return f"{self.question.topic}_{word_key(self.question.word)}"

    @property
    def text(self) -> str:
        word, proposed = quoted(self.question.word, 160), quoted(str(self.question.proposed))
        wording = _WORDING if self.proposed else _WORDING | _WHICH_NAME
        return wording[self.question.topic].format(word=word, proposed=proposed)

    @property
    def proposed(self) -> Answer:
        return self.question.proposed

    @property
    def is_pressing(self) -> bool:
        return self.answer is None and bool(self.payments)

    @property
    def needs_the_file(self) -> bool:
        layouts = self.data.intake.layouts if self.data.intake else ()
        is_here = any(layout.source == self.question.source for layout in layouts)
        return self.question.topic in _NEEDS_THE_FILE and not (is_here or self.is_reread)

    @property
    def place(self) -> str:
        source, line = self.question.source, self.question.line
        return f"{source}, row {line}" if line else source

    @property
    def held(self) -> Held:
        return tally(self.data.portfolio, self.payments)

    @property
    def takes_several(self) -> bool:
        return self.question.topic == "reasons"

    @cached_property
    def choices(self) -> dict[str, str]:
        policy = self.data.policy
        match self.question.topic:
            case "statuses" | "states" as topic:
                return {key: spelt_out(key) for key in get_args(Flag if topic == "statuses" else State)}
            case "regimes" | "projects":
                return {key: policy.regime_label(key) for key in policy.regimes}
            case "payees" | "jobs":
                if not isinstance(self.proposed, str):
                    return {NOTHING: "None of them"}
                return {self.proposed: "Yes, the same", NOTHING: "No, another one"}
            case "columns":
                return {field: LABELS[field].capitalize() for field in ("reasons", *MONEY)} | {
                    NOTHING: "Not read"
                }
            case "periods":
                return months_around(str(self.proposed or f"{self.data.now:%Y-%m}"))
            case "dates":
                return DATES
            case "requirements":
                return requirement_labels(self.data)
            case "reasons":
                return reason_labels(self.data, [*(self.proposed or ()), *(self.answer or ())])

    @property
    def other_names(self) -> list[str]:
        """The further choices for a payee or a project: all the others."""
        portfolio = self.data.portfolio
        match self.question.topic:
            case "payees":
                names = set(portfolio.payee_names)
            case "jobs":
                names = set(portfolio.payments["project"].dropna().unique())
            case _:
                return []
        return sorted(names - {self.question.word, self.proposed}, key=str.casefold)

    @property
    def reading(self) -> str:
        """What was made of a typed reason, or of a name."""
        if self.question.topic not in NAMES:
            return ("A guess, so check it: " if self.is_a_guess else "") + self.in_words(self.proposed)
        return f"The same {'payee' if self.question.topic == 'payees' else 'project'} as {self.proposed}"

    def in_words(self, answer: Answer) -> str:
        keys = [answer] if isinstance(answer, str) else answer or ()
        return "; ".join(self.choices.get(key, key) for key in keys)

    def answered(self, answer: Answer, mapping: Mapping) -> Mapping:
        """With no answer, the question is open again."""
        topic, word = self.question.topic, self.question.word
        if not answer:
            return mapping.with_answer(topic, word, None)
        return mapping.with_answers(topic, {word: None if answer == NOTHING else answer})


def as_answer(topic: Topic, meaning: Answer) -> Answer:
    """A word's meaning in a mapping, as the answer that the app shows."""
    if meaning is None:
        return NOTHING
    return (meaning,) if topic == "reasons" and isinstance(meaning, str) else meaning


def requirement_labels(data: Data) -> dict[str, str]:
    """The label of each of the policy's requirements and their parts, by key."""
    policy, known = data.policy, data.options.requirements
    labels = {key: policy.class_label(key) for key in policy.classes}
    return labels | {part: label for part, label in part_labels().items() if known.exactly(part)}


def reason_labels(data: Data, stored: Sequence[str]) -> dict[str, str]:
    """What a reason may ask for, with its label. These stored answers come first."""
    paperwork = other_paperwork(data.portfolio)
    labels = requirement_labels(data) | {name: name for name in paperwork} | _GENERAL_REASONS
    reader = ReasonReader(data.options.requirements, office=OfficeWords(paperwork=paperwork))

    def in_words(answer: str) -> str:
        said = (
            requirement_label(data.policy, one.item_class, one.part, one.supplier)
            + (f" ({one.period.written or one.period.label})" if one.period else "")
            for one in reader.read_answer([answer]).asks
        )
        return "; ".join(said) or answer

    return {answer: labels.get(answer) or in_words(answer) for answer in stored} | labels
