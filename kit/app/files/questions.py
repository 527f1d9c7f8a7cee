"""Questions for the user about their files, with choices and a proposed answer, the most money first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import get_args

import numpy as np

from kit.app.files.columns import TableColumns, tables_in
from kit.app.session.data import Data
from kit.domain.facts import TRACKING
from kit.domain.formatting import spelt_out
from kit.domain.names import word_key
from kit.domain.plain_values import python_rows
from kit.domain.problems import Problem, Question, Topic, quoted
from kit.domain.records import Flag, State
from kit.read.mapping import Mapping
from kit.read.tables.fields import LABELS, MONEY
from kit.reasons.reader import OfficeWords, ReasonReader
from kit.reasons.trade_words import part_labels
from kit.views.names import months_around, other_paperwork, requirement_label
from kit.views.tally import Held, tally

Answer = str | tuple[str, ...] | None

_SAME, _OTHER = "same", "other"
_WORDING: dict[Topic, str] = {
    "statuses": "What does the status {word} mean?",
    "states": "What does the payment state {word} mean?",
    "requirements": "Which requirement is {word}?",
    "regimes": "Which project type is {word}?",
    "projects": "Which type of project is {word}?",
    "payees": "Is {word} the same payee as {proposed}?",
    "jobs": "Is {word} the same project as {proposed}?",
    "periods": "Which month is {word}?",
    "reasons": "What does the reason {word} ask for?",
    "columns": "What is in the column {word}?",
}
# The problems that are reported until a question on each topic is answered.
_PROBLEM_CODES: dict[Topic, tuple[str, ...]] = {
    "statuses": ("unknown_word", "unknown_cell"),
    "states": ("unknown_word", "assumed_held"),
    "requirements": ("unknown_requirement",),
    "regimes": ("unknown_regime",),
    "projects": ("no_regime",),
    "payees": ("near_name", "number_with_other_name", "document_unclear"),
    "jobs": ("near_job",),
    "periods": ("period_unread",),
    "reasons": ("reason_unconfirmed", "reason_partly_read", "reason_guessed", "reason_by_model"),
    "columns": ("unknown_column", "no_amount", "unread_amount"),
}
# These apply as files are read, so not to a workspace.
_NEEDS_THE_FILES: tuple[Topic, ...] = ("statuses", "states", "columns")
_GENERAL_REASONS = {"compliance": "Whatever is open", "other": "Another reason"}


@dataclass(frozen=True)
class Asked:
    """A question as the app shows it, with any answer so far."""

    question: Question
    answer: Answer
    proposed: Answer
    payments: Sequence[int]  # the held ones whose verdict it can change
    data: Data

    @property
    def key(self) -> str:
        return f"{self.question.topic}_{word_key(self.question.word)}"

    @property
    def text(self) -> str:
        word, proposed = quoted(self.question.word, 160), quoted(str(self.question.proposed))
        return _WORDING[self.question.topic].format(word=word, proposed=proposed)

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
                return {_SAME: "Yes, the same", _OTHER: "No, another one"}
            case "columns":
                return {field: LABELS[field].capitalize() for field in ("reasons", *MONEY)} | {
                    _OTHER: "Not read"
                }
            case "periods":
                return months_around(str(self.question.proposed))
            case "requirements":
                return requirement_labels(self.data)
            case "reasons":
                return reason_labels(self.data, [*(self.proposed or ()), *(self.answer or ())])

    def in_words(self, answer: Answer) -> str:
        keys = [answer] if isinstance(answer, str) else answer or ()
        return "; ".join(self.choices.get(key, key) for key in keys)

    def answered(self, answer: Answer, mapping: Mapping) -> Mapping:
        """With no answer, the question is open again."""
        topic, word = self.question.topic, self.question.word
        if not answer:
            return mapping.with_answer(topic, word, None)
        if topic in ("payees", "jobs"):
            return mapping.with_answers(topic, {word: self.question.proposed if answer == _SAME else None})
        return mapping.with_answers(topic, {word: None if (topic, answer) == ("columns", _OTHER) else answer})


@dataclass(frozen=True)
class Questions:
    pressing: list[Asked]  # unanswered, and able to change a verdict
    readings: list[Asked]  # typed reasons that were read, and are not yet confirmed
    projects: list[Asked]  # one answer about the project type serves for all of them
    paperwork: list[Asked]  # tracked beside the policy's requirements, which needs no answer
    others: list[Asked]  # answered, or of no effect on a held payment
    without_project_type: Held
    needs_date_order: bool
    tables: list[TableColumns]  # unread, and may list payments or paperwork
    spare_tables: list[TableColumns]  # unread, and seemingly of no use, or said to be

    @property
    def needed(self) -> int:
        single = (self.readings, self.without_project_type.payments, self.needs_date_order)
        return len(self.tables) + len(self.pressing) + sum(map(bool, single))

    def about(self, payment: int) -> list[Asked]:
        """Those that are unanswered, and can change this payment's verdict."""
        return [one for one in (*self.pressing, *self.readings) if payment in one.payments]

    def with_readings_confirmed(self, mapping: Mapping) -> Mapping:
        return readings_confirmed([one.question for one in self.readings], mapping)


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


def readings_confirmed(asked: Sequence[Question], mapping: Mapping) -> Mapping:
    readings = {one.word: one.proposed for one in asked if one.topic == "reasons" and one.proposed}
    return mapping.with_answers("reasons", readings)


@lru_cache(maxsize=2)  # the worklist asks on every click
def questions(data: Data) -> Questions:
    portfolio = data.portfolio
    cents = portfolio.payments["amount_cents"].to_numpy(np.float64, na_value=0)
    pressing: list[Asked] = []
    readings: list[Asked] = []
    projects: list[Asked] = []
    others: list[Asked] = []
    paperwork = {word_key(one.word): one for one in _about_paperwork(data)}
    for one in sorted(_asked(data), key=lambda one: -cents[list(one.payments)].sum()):
        if one.question.topic == "projects":
            projects.append(one)
        elif one.question.topic == "requirements" and word_key(one.question.word) in paperwork:
            continue
        elif one.answer or not one.payments:
            others.append(one)
        else:
            (readings if one.takes_several and one.proposed else pressing).append(one)
    without_type = {
        at for one in portfolio.reading_problems if one.code == "no_regime" for at in one.payments
    }
    has_unclear_dates = any(problem.code == "date_order" for problem in portfolio.reading_problems)
    unread = [table for table in tables_in(data.intake).values() if table.layout.nearest]
    failed = {problem.source for problem in data.facts.problems if problem.severity == "error"}
    return Questions(
        pressing,
        readings,
        projects,
        [Asked(question, None, None, (), data) for question in paperwork.values()],
        others,
        tally(portfolio, sorted(without_type & _held(data))),
        has_unclear_dates and data.intake is not None,
        [table for table in unread if table.layout.source in failed],
        [table for table in unread if table.layout.source not in failed],
    )


def unasked_problems(data: Data, asked: Questions) -> list[Problem]:
    """The problems, except those that a question on the same page already covers."""
    shown = {(one.question.source, one.question.line, one.question.topic) for one in asked.pressing}
    covered = {(source, line, code) for source, line, topic in shown for code in _PROBLEM_CODES[topic]}
    return [
        problem
        for problem in data.portfolio.problems
        if problem.code not in ("no_regime", "reason_unconfirmed")
        and (problem.source, problem.line, problem.code) not in covered
    ]


def with_setting(name: str, value: object, mapping: Mapping) -> Mapping:
    return mapping.with_settings(**{name: value})


def _asked(data: Data) -> Iterator[Asked]:
    portfolio = data.portfolio
    if not portfolio.questions:
        return
    answers = {topic: data.options.mapping.meanings(topic) for topic in _WORDING}
    affected, held, seen = _AffectedPayments(data), _held(data), set()
    for question in portfolio.questions:
        topic, key = question.topic, word_key(question.word)
        if (topic, key) in seen or (topic in _NEEDS_THE_FILES and data.intake is None):
            continue
        seen.add((topic, key))
        answer, proposed = answers[topic].get(key), question.proposed
        if topic in ("payees", "jobs"):
            answer, proposed = (_SAME if answer else _OTHER if key in answers[topic] else None), _SAME
        elif topic == "reasons" and isinstance(answer, str):
            answer = (answer,)
        yield Asked(question, answer, proposed, sorted(affected.by(question) & held), data)


def _about_paperwork(data: Data) -> Iterator[Question]:
    """A question for each thing that a tracker has and the policy lacks, in case it is a known one."""
    items, known = data.facts.items, data.options.requirements
    trackers = [table.source for table in data.facts.source_tables if table.kind in TRACKING]
    tracked = items.loc[items["source"].isin(trackers), ["requirement", "source"]].dropna()
    for row in python_rows(tracked.drop_duplicates("requirement")):
        found = known.find(row["requirement"]) or known.named_in(row["requirement"])[0]
        if not found or found.item_class not in data.policy.classes:
            yield Question("requirements", row["requirement"], row["source"], None)


class _AffectedPayments:
    """Finds a question's payments: by its problem's place, or for a typed reason by its text."""

    def __init__(self, data: Data) -> None:
        self._by_place: defaultdict[tuple[str, str, int | None], set[int]] = defaultdict(set)
        for problem in data.portfolio.problems:
            if problem.payments:  # a question points to the first row that has its word
                self._by_place[problem.code, problem.source, problem.line].update(problem.payments)
        self._by_reason: defaultdict[str, set[int]] = defaultdict(set)
        for at, text in data.portfolio.payments["reason_text"].dropna().items():
            for words in {text, *text.split("; ")}:
                self._by_reason[words].add(int(at))  # type: ignore[call-overload]

    def by(self, question: Question) -> set[int]:
        spellings = question.word, question.word.partition(": ")[2]  # a hold code may come first
        if question.topic == "reasons" and (
            found := next(filter(None, map(self._by_reason.get, spellings)), None)
        ):
            return found
        codes = _PROBLEM_CODES[question.topic]
        return set().union(
            *(self._by_place.get((code, question.source, question.line), ()) for code in codes)
        )


def _held(data: Data) -> set[int]:
    """The positions of the payments that are held, or may be."""
    states = data.portfolio.payments["payment_state"]
    return set(np.flatnonzero(~states.isin(["released", "not_held"])).tolist())
