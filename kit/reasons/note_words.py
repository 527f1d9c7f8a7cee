"""The words of a note about a payee, each with its sense: data/notes.json, over the tokens of a reason."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

from kit import resources
from kit.domain.requirement import Requirement
from kit.errors import OptionError
from kit.formats.jsonfile import read_json_file
from kit.reasons.requirements import WORD, Requirements, phrase_key
from kit.reasons.tokens import Token, tokens_in

ListedSense = Literal[
    "good",
    "received",
    "renewal",
    "asked",  # for paperwork: "requested"
    "called",  # a name may follow, even in small letters: "emailed dana"
    "naming",  # a name may follow: "carrier"
    "others",  # a relative or a related firm, whose papers are not the payee's
    "praise",
    "rates",  # an amount may stand beside it
    "facts",
    "neutral",  # it says nothing by itself
    "only",  # harmless in "e-mail only", and not in "GL only"
    "warning",  # it cannot be anybody's name
    "before_a_name",
    "first_names",
    "wanted",
    "missing",
    "expired",
    "expires",
    "through",
]
# "stop" ends a clause.
Sense = ListedSense | Literal["requirement", "date", "number", "amount", "stop", "name", "unknown"]

_LONGEST_PHRASE = 4  # words
_STOPS = {",", ";", ".", "|", "•", "\n", "-", "--", "(", ")"}
_SENTENCE_END = re.compile(r"[.!?]\s")
_COVER = r"(?:polic(?:y|ies)|coverage|insurance|licen[sc]e|bond|registration)"
_ENDED = r"(?:cancel+ed|non-?renewed|suspended|revoked|terminated|ended|dropped|pulled)"
_ENDS_COVER = re.compile(
    rf"(?i)\b{_COVER}\b[^.]{{0,80}}\b(?:is|was|were|been|(?:will|shall|to) be) (?:hereby )?{_ENDED}"
    rf"|\b{_ENDED} (?:\w+ ){{0,2}}{_COVER}\b"
)
_A_TAX_FORM = re.compile(r"(?i)\birs (?:form )?w-?9")
_AMOUNT = re.compile(r"\$\S+|\d+(?:,\d{3})+|\d+k", re.IGNORECASE)
_MILLIONS = re.compile(r"\$?\d+mm?|\$?\d+,000,000", re.IGNORECASE)


class NoteWords(BaseModel):
    """In the lists below `senses`, "*" stands for any ending, and "$" for the end of the text."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1]
    senses: dict[ListedSense, tuple[str, ...]]
    # These three plainly say that something is wrong, even in a column of contacts.
    holding: tuple[str, ...]
    warnings: tuple[str, ...]
    about_the_firm: tuple[str, ...]  # and so about all its jobs
    about_the_job: tuple[str, ...]  # and so about all its invoices there
    bad_news: tuple[str, ...]  # plain enough to count in a cover note or a description of work
    money: tuple[str, ...]
    keeping_back: tuple[str, ...]
    beside_a_paper: frozenset[str]  # the neutral words that cannot turn news of a paper into bad news
    fact_headers: frozenset[str]
    remark_headers: frozenset[str]
    approval_headers: frozenset[str]  # "No" is bad news under them
    setting_headers: frozenset[str]  # in a compliance list, they say what a lapse would do
    bills: tuple[str, ...]  # the titles of papers that say nothing of compliance

    @cached_property
    def sense_of(self) -> dict[str, ListedSense]:
        return {phrase_key(phrase): sense for sense, phrases in self.senses.items() for phrase in phrases}

    @cached_property
    def trouble(self) -> re.Pattern[str]:
        """Anything plainly wrong, apart from a hold."""
        return any_of((*self.warnings, *self.about_the_firm))

    @cached_property
    def trouble_or_hold(self) -> re.Pattern[str]:
        return any_of((*self.holding, *self.warnings, *self.about_the_firm))


@dataclass(slots=True)
class NoteWord:
    text: str
    sense: Sense
    requirement: Requirement | None = None


@cache
def note_words() -> NoteWords:
    return read_json_file(resources.DATA / "notes.json", NoteWords, OptionError)


@cache
def any_of(phrases: tuple[str, ...]) -> re.Pattern[str]:
    spellings = (one.replace(" ", "[ -]").replace("'", "['’]").replace("*", r"\w*") for one in phrases)
    return re.compile(rf"(?i)\b(?:{'|'.join(spellings)})\b")


def stops_money(text: str) -> bool:
    """Whether one sentence speaks of money and of keeping it back: "no checks until it is fixed"."""
    words = note_words()
    return any(
        any_of(words.money).search(sentence) and any_of(words.keeping_back).search(sentence)
        for sentence in _SENTENCE_END.split(text)
    )


def is_grave(text: str) -> bool:
    """Whether it plainly says that something is wrong."""
    return bool(note_words().trouble_or_hold.search(text)) or stops_money(text)


def is_bad_news(text: str) -> bool:
    return bool(any_of(note_words().bad_news).search(text)) or ends_cover(text)


def ends_cover(text: str) -> bool:
    return bool(_ENDS_COVER.search(text))


def is_about_the_firm(text: str) -> bool:
    """A levy reaches all of a payee's jobs, on whichever row it is noted."""
    return bool(any_of(note_words().about_the_firm).search(_A_TAX_FORM.sub("", text)))


def is_about_the_job(text: str) -> bool:
    """A supplier's lien reaches all of a payee's invoices on that job."""
    return bool(any_of(note_words().about_the_job).search(text))


def words_in(text: str, requirements: Requirements) -> list[NoteWord]:
    """The longest listed phrase wins, so "no issues" is good news although "no" is not."""
    words = [
        word
        for token in tokens_in(text, requirements, (), lambda _: False)
        for word in _apart(token, text[token.start - 1 : token.start], requirements)
    ]
    found, at = [], 0
    while at < len(words):
        length, sense = _listed(words[at : at + _LONGEST_PHRASE])
        written = " ".join(word.text for word in words[at : at + length])
        named = next((word.requirement for word in words[at : at + length] if word.requirement), None)
        found.append(NoteWord(written, sense, named if sense in ("requirement", "renewal") else None))
        at += length
    return found


def _apart(token: Token, before: str, requirements: Requirements) -> Iterator[NoteWord]:
    text = token.text
    short = requirements.short_names.get(phrase_key(text))
    if token.kind == "requirement":
        yield NoteWord(text, "requirement", token.requirement)
    elif short and requirements.expires(short) and len(text) > 3:  # "comp"
        yield NoteWord(text, "requirement", short)
    elif token.kind == "date":
        yield NoteWord(text, "date")
    elif text in _STOPS:
        yield NoteWord(text, "stop")
    elif token.kind != "other" and any(map(str.isdigit, text)) and " " not in text:
        is_amount = (before == "$" or _AMOUNT.fullmatch(text)) and not _MILLIONS.fullmatch(text)
        yield NoteWord(text, "amount" if is_amount else "number")
    else:
        is_a_reason = token.kind in ("other", "everything", "open", "opener") or "hold" in token.roles
        sense: Sense = "warning" if is_a_reason else "facts" if "billing" in token.roles else "unknown"
        for word in WORD.findall(text):
            yield NoteWord(word, "warning" if note_words().trouble_or_hold.search(word) else sense)


def _listed(words: Sequence[NoteWord]) -> tuple[int, Sense]:
    sense_of = note_words().sense_of
    for length in range(len(words), 0, -1):
        run = words[:length]
        if any(word.sense == "stop" for word in run) or (length == 1 and run[0].requirement):
            continue
        key = phrase_key(" ".join(word.text for word in run))
        if sense := sense_of.get(key) or (len(key) > 3 and sense_of.get(key.removesuffix("s"))):
            return length, sense
    return 1, words[0].sense
