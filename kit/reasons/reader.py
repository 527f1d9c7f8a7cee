"""Reads a typed reason for a hold, such as "GL ok, need Oct waiver", clause by clause."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from kit.domain.names import name_key, with_hyphens
from kit.reasons.requirements import WORD, Requirement, Requirements, without_whole_classes
from kit.reasons.trade_words import MemoWord
from kit.text.periods import PERIOD

LONGEST = 2_000  # characters; a longer text is not parsed, and the user is asked what it cites
_STRAY_WORDS = 2

_CLAUSE_END = re.compile(r"[;|•\n]")
_COMMA = re.compile(r",(?!\d{3}\b| ?\d{4}\b)")  # not that of an amount or a date
_AND = re.compile(r" (?:and|&|\+) |/", re.IGNORECASE)
_LIST_MARKS = re.compile(r"^(?:[-* ]|\d\d?[.)] |and )++")
_TOKEN = re.compile(rf"{PERIOD.pattern}|{WORD.pattern}|[/&+]|\.(?=\s)", PERIOD.flags)
_LISTING = {"/", "&", "+", "and", "plus"}
_JOINS = {*_LISTING, ".", "but", "also"}
_DAY_OF_MONTH = re.compile(
    r"\d[-/.]\d\d?(?!\d)(?<!^\d{4}-\d\d)|[a-z]\.? \d\d?(?!\d)|^\d\d?[ -][a-z]", re.IGNORECASE
)
_BEFORE_A_PERIOD = {"missing", "need", "needs", "needed", "no"}
_BEFORE_A_SETTING = {"for", "on", "before", "with"}  # "final waiver for retainage" has no second reason


class Cited(NamedTuple):
    """One thing that a memo names: a requirement, or else an item by its own reference or name."""

    requirement: Requirement | None
    period: str | None = None  # as typed
    name: str | None = None

    def __str__(self) -> str:
        return " ".join(filter(None, [self.requirement.key if self.requirement else self.name, self.period]))


@dataclass(frozen=True)
class Memo:
    cited: tuple[Cited, ...] = ()
    everything: bool = False  # it says only "compliance"
    other_reasons: tuple[str, ...] = ()
    unplaced: tuple[str, ...] = ()  # the clauses that were not understood
    unknown_words: int = 0
    plain: bool = False  # it is made of names and references alone, so there is nothing to confirm

    @property
    def stray_words(self) -> bool:
        """Whether enough words are unknown that they may be a further reason."""
        return self.unknown_words > _STRAY_WORDS

    @property
    def names_something(self) -> bool:
        return bool(self.cited or self.everything or self.other_reasons)

    @property
    def answer(self) -> tuple[str, ...]:
        """This reading, in the form that a mapping's `reasons` keeps."""
        return (
            *map(str, self.cited),
            *["compliance"] * self.everything,
            *["other"] * bool(self.other_reasons),
        )


@dataclass(eq=False)
class _Phrase:
    """The words between two conjunctions: "need Oct waiver" in "GL ok and need Oct waiver"."""

    text: str  # between the commas around it
    words: list[str] = field(default_factory=list)
    named: list[Requirement] = field(default_factory=list)
    periods: list[str] = field(default_factory=list)
    kinds: set[MemoWord] = field(default_factory=set)
    status: Literal["open", "cleared"] | None = None
    status_first: bool = False  # "need GL", as against "GL expired"
    period_first: bool = False
    listed: bool = False  # it follows "and", so it continues the phrase before
    unknown: int = 0

    def ends_before(self, meaning: Requirement | MemoWord | None) -> bool:
        """Whether a word begins a new phrase with no join, as in "GL ok need WC" or "WC expired GL ok"."""
        if not self.named:
            return False
        if isinstance(meaning, Requirement):
            narrows = len(without_whole_classes([self.named[-1], meaning])) == 1
            return bool(self.status) and not self.status_first and not narrows
        return meaning == "open" and self.status == "cleared"


class MemoReader:
    def __init__(self, requirements: Requirements, names_an_item: Callable[[str], bool]) -> None:
        self._requirements, self._names_an_item = requirements, names_an_item

    def read(self, text: str) -> Memo:
        if len(text) > LONGEST:
            return Memo(unplaced=(text,), unknown_words=len(text.split()))
        cited: list[Cited] = []
        phrases: list[_Phrase] = []
        for clause in _CLAUSE_END.split(with_hyphens(text)):
            names = [self._whole_name(piece) for piece in self._pieces(clause)]
            if all(names):
                cited += filter(None, names)
            else:
                phrases += self._phrases(clause, cited)
        return self._sum_up(cited, phrases)

    def read_code(self, code: str) -> Memo:
        """A hold code. Several may share a cell, and one may come with its description."""
        meanings = [
            self._requirements.codes.get(name_key(part)) for part in [code, *re.split("[,;/ ]+", code)]
        ]
        if not (known := meanings[:1] if meanings[0] else meanings[1:] if all(meanings[1:]) else []):
            spelt_out = self.read(code)
            if spelt_out.names_something or not meanings[1]:
                return spelt_out
            known = meanings[1:2]
        return Memo(
            tuple(Cited(meaning) for meaning in dict.fromkeys(known) if isinstance(meaning, Requirement)),
            everything="everything" in known,
            other_reasons=(code,) * ("other" in known),
            plain=self._whole_name(code) is not None,
        )

    def _whole_name(self, text: str) -> Cited | None:
        if self._names_an_item(text):
            return Cited(self._requirements.exactly(text), name=text)
        found = self._requirements.exactly(text)
        return Cited(found) if found else None

    def _pieces(self, text: str, marks: tuple[re.Pattern[str], ...] = (_COMMA, _AND)) -> list[str]:
        """Commas and "and" occur inside names too, so they cut only what is not a whole name."""
        text = _LIST_MARKS.sub("", text).rstrip(". ")
        if not marks or self._whole_name(text):
            return [text] if text else []
        return [piece for cut in marks[0].split(text) for piece in self._pieces(cut, marks[1:])]

    def _phrases(self, clause: str, cited: list[Cited]) -> list[_Phrase]:
        """The phrases of one clause. References among its words go straight into `cited`."""
        phrases: list[_Phrase] = []
        for run in _COMMA.split(clause):
            run = _LIST_MARKS.sub("", run).rstrip(". ")
            if self._names_an_item(run):
                cited.append(Cited(self._requirements.exactly(run), name=run))
                continue
            words = []
            for word in run.split():
                if any(map(str.isdigit, word)) and self._names_an_item(name := word.strip("().,:")):
                    cited.append(Cited(None, name=name))
                else:
                    words.append(word)
            joined = list(self._cut(run, _TOKEN.findall(" ".join(words))))
            _share_status(joined)
            phrases += joined
        for earlier, phrase in pairwise(phrases):
            differs = not phrase.named and phrase.status and earlier.status not in (None, phrase.status)
            if differs and phrase.periods and earlier.periods and self._periodic(earlier):
                phrase.named = earlier.named  # "payroll w/e 1/16 ok, w/e 1/23 missing"
            elif differs and phrase.status == "open":
                earlier.status = "open"  # "COI received but expired"
        self._share_periods(phrases)
        return phrases

    def _cut(self, text: str, tokens: list[str]) -> Iterator[_Phrase]:
        phrase, names_to_skip = _Phrase(text), 0
        last_word: str = ""
        last: Requirement | MemoWord | None = "period"
        for words, meaning in self._requirements.scan(tokens):
            word = " ".join(words).lower()
            if word in _JOINS or phrase.ends_before(meaning):
                yield phrase
                phrase = _Phrase(text, listed=word in _LISTING)
                if word in _JOINS:
                    continue
            phrase.words += words
            if isinstance(meaning, Requirement):
                phrase.named.append(meaning)
            elif meaning == "open" or meaning == "cleared":
                phrase.status_first |= not phrase.named and not phrase.status
                phrase.status = "open" if "open" in (meaning, phrase.status) else "cleared"
            elif PERIOD.fullmatch(word):
                # A day is a period in "w/e 11/7", and not in "requested 11/7".
                follows_on = (
                    last == "period" or isinstance(last, Requirement) or last_word in _BEFORE_A_PERIOD
                )
                if follows_on or not _DAY_OF_MONTH.search(word):
                    phrase.period_first |= not phrase.named
                    phrase.periods.append(words[0])
                    meaning = "period"
            elif meaning is None and names_to_skip:
                names_to_skip -= 1
                continue
            elif meaning in (None, "unplaced"):
                phrase.unknown += not word[0].isdecimal()
            elif not (meaning == "other" and phrase.named and last_word in _BEFORE_A_SETTING):
                phrase.kinds.add(meaning)
            names_to_skip = 2 if meaning == "person" and word != "see" else 0
            last_word, last = word, meaning
        yield phrase

    def _share_periods(self, phrases: list[_Phrase]) -> None:
        """For lists such as "payroll w/e 11/7, 11/14", "Sep and Oct waivers" and "Oct cond and uncond"."""
        owed = [at for at, phrase in enumerate(phrases) if self._periodic(phrase)]
        for at, phrase in enumerate(phrases):
            if owed and phrase.periods and not phrase.named:
                before = [phrases[other] for other in owed if other < at]
                after = [phrases[other] for other in owed if other > at]
                owner = after[0] if after and (not before or before[-1].period_first) else before[-1]
                owner.periods = (
                    phrase.periods + owner.periods if owner in after else owner.periods + phrase.periods
                )
        for first, second in pairwise(phrases[at] for at in owed):
            if self._periodic(first) == self._periodic(second):
                if first.period_first and not second.periods:
                    second.periods, second.period_first = first.periods, True
                elif not first.periods and not second.period_first:
                    first.periods = second.periods

    def _periodic(self, phrase: _Phrase) -> set[str]:
        return {one.item_class for one in phrase.named if self._requirements.is_periodic(one.item_class)}

    def _sum_up(self, cited: list[Cited], phrases: list[_Phrase]) -> Memo:
        for phrase in phrases:
            for requirement in without_whole_classes(phrase.named) * (phrase.status != "cleared"):
                periods = phrase.periods if requirement.item_class in self._periodic(phrase) else []
                cited += [Cited(requirement, period) for period in periods] or [Cited(requirement)]
        other = [phrase.text for phrase in phrases if "other" in phrase.kinds]
        everything = not cited and any("everything" in phrase.kinds for phrase in phrases)
        unrecognised = [phrase for phrase in phrases if phrase.unknown and not other]
        unplaced = [" ".join(phrase.words) for phrase in unrecognised if not phrase.named]
        if not (cited or other or everything):
            unplaced = [phrase.text for phrase in phrases]
        return Memo(
            cited=tuple(dict.fromkeys(cited)),
            everything=everything,
            other_reasons=tuple(dict.fromkeys(other)),
            unplaced=tuple(dict.fromkeys(filter(None, unplaced))),
            unknown_words=sum(phrase.unknown for phrase in unrecognised),
            plain=not phrases,
        )


def _share_status(joined: list[_Phrase]) -> None:
    """In "GL and WC ok" and "have GL and WC", one status word applies to both."""
    for earlier, later in pairwise(joined):
        if later.listed and earlier.status_first and not later.status:
            later.status, later.status_first = earlier.status, True
    for later, earlier in pairwise(reversed(joined)):
        if later.listed and later.named and not later.status_first and not earlier.status:
            earlier.status = later.status
