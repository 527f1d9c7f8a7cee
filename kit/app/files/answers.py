"""Every answer that the user has given, in words, so that each can be changed or taken back."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from kit.app.files.asked import ShownQuestion, as_answer
from kit.app.files.columns import HELD_ROWS, KINDS, headed
from kit.app.files.questions import Questions
from kit.app.session.data import Data
from kit.domain.names import name_key, word_key
from kit.domain.problems import Question, Topic, quoted
from kit.read.mapping import Given
from kit.read.tables.fields import LABELS

_WORDS: dict[str, Topic] = {topic: topic for topic in get_args(Topic) if topic != "columns"}
_SETTINGS = {
    "checked_at_hold": "Does the hold date stand in for the last check?",
    "company": "Which company is yours?",
    "regime": "Which project type, where a file names none?",
    "date_order": "Are dates written with the month or the day first?",
    "timezone": "Which time zone are timestamps read in?",
}
_SAID = {True: "Yes", False: "No", "mdy": "Month first", "dmy": "Day first"}


class Answered(NamedTuple):
    given: Given
    text: str
    said: str
    asked: ShownQuestion | None = None  # for an answer about a word, which is changed in the list itself


def answers(data: Data, asked: Questions, wanted: str = "") -> list[Answered]:
    """Those that have the `wanted` words. Reasons come last, since they are so many."""
    found = (one for one in _answers(data, asked) if name_key(wanted) in name_key(f"{one.text} {one.said}"))
    return sorted(found, key=lambda one: (one.given.part == "reasons", one.given.key))


def _answers(data: Data, asked: Questions) -> Iterator[Answered]:
    places = {(one.question.topic, word_key(one.question.word)): one.question for one in asked.answered}
    for given, meaning in data.options.mapping.given().items():
        if topic := _WORDS.get(given.part):
            proposed = meaning if topic in ("payees", "jobs") else None
            question = None if proposed else places.get((topic, word_key(given.word)))
            one = ShownQuestion(
                question or Question(topic, given.word, "", None, proposed),
                as_answer(topic, meaning),
                (),
                data,
            )
            yield Answered(given, one.text, "", one)
        else:
            yield Answered(given, *_in_words(data, given, meaning))


def _in_words(data: Data, given: Given, meaning: Any) -> tuple[str, str]:
    table = f"the table headed {headed(given.headers)}"
    match given.part:
        case "columns":
            said = LABELS[meaning].capitalize() if meaning else "Not read"
            where = f" of {table}" if given.headers else ""
            return f"What is in the column {quoted(given.word)}{where}?", said
        case "kind":
            return f"What is {table}?", KINDS[meaning]
        case "held":
            return f"Which rows are held, in {table}?", HELD_ROWS[meaning]
        case "letters":
            name = next(
                (one.source for one in data.facts.letters if one.key == given.word), "an earlier letter"
            )
            return f"What does {name} say?", f"As a {meaning.read_by} read it. Change it under Letters"
        case "regime":
            return _SETTINGS["regime"], data.policy.regime_label(meaning)
    return _SETTINGS[given.part], _SAID.get(meaning, meaning)
