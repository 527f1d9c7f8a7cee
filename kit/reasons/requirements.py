"""Which requirement a name or a header means, under one policy."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from kit.domain.names import name_key
from kit.policy import Policy
from kit.reasons.trade_words import ClassWords, MemoWord, trade_words

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_LONGEST_PHRASE = 8  # words


class Requirement(NamedTuple):
    item_class: str  # a key of the policy
    part: str | None = None

    @property
    def key(self) -> str:
        return self.part or self.item_class


class Requirements:
    """Looks up requirements by name: a mapping's answers first, then the policy, then the trade's words."""

    def __init__(self, policy: Policy, answers: Mapping[str, str] | None = None) -> None:
        self.policy = policy
        self.names: dict[str, Requirement] = {}  # by `name_key`
        self.codes: dict[str, Requirement | MemoWord] = {}
        self.memo_words: dict[str, MemoWord] = {}
        self._words: dict[str, ClassWords] = {}
        own = {name: Requirement(key) for name, key in policy.class_names().items()}
        for words in trade_words():
            for name, of_class in words.classes.items():
                self._add_class(name, of_class, own)
            for kind, phrases in words.memo.items():
                if kind == "other_codes" or kind == "everything_codes":
                    meaning: MemoWord = "other" if kind == "other_codes" else "everything"
                    self.codes |= dict.fromkeys(map(name_key, phrases), meaning)
                else:
                    run_together = map(name_key, phrases if kind == "other" else ())  # "punchlist"
                    self.memo_words = (
                        dict.fromkeys([*map(_phrase_key, phrases), *run_together], kind) | self.memo_words
                    )
        self.names |= own
        for word, meant in (answers or {}).items():
            if found := self.exactly(meant):
                self.names[name_key(word)] = found

    def exactly(self, name: str) -> Requirement | None:
        return self.names.get(name_key(name))

    def find(self, name: str) -> Requirement | None:
        """The requirement that a whole cell names, as "GL cert" and "Insurance - WC" do."""
        if found := self.exactly(name):
            return found
        found, rest = self.named_in(name)
        return found if all(self.memo_words.get(name_key(word)) == "filler" for word in rest) else None

    def named_in(self, text: str) -> tuple[Requirement | None, list[str]]:
        """The one requirement that a header names, if it names just one, and the header's other words."""
        named: list[Requirement] = []
        rest: list[str] = []
        for words, meaning in self.scan(WORD.findall(text)):
            if isinstance(meaning, Requirement):
                named.append(meaning)
            else:
                rest += words
        narrowest = without_whole_classes(named)
        return narrowest[0] if len(narrowest) == 1 else None, rest

    def scan(self, words: Sequence[str]) -> Iterator[tuple[Sequence[str], Requirement | MemoWord | None]]:
        """The words cut into known phrases, the longest first, and single words that are not known."""
        start = 0
        while start < len(words):
            for end in range(min(len(words), start + _LONGEST_PHRASE), start, -1):
                if meaning := self._meaning(words[start:end]):
                    break
            yield words[start:end], meaning
            start = end

    def _meaning(self, words: Sequence[str]) -> Requirement | MemoWord | None:
        if not (name_key(words[0]) and name_key(words[-1])):
            return None  # a mark such as "/" belongs to a phrase only inside it
        phrase = " ".join(words)
        run_together = self.memo_words.get(name_key(phrase))
        return (
            self.exactly(phrase)
            or self.memo_words.get(_phrase_key(phrase))
            or (run_together if run_together == "other" else None)  # "back charge"
        )

    def expires(self, requirement: Requirement) -> bool:
        """Whether a bare date under it in a tracker is the day on which it expires."""
        words = self._words.get(requirement.item_class)
        return words is not None and words.expires

    @cached_property
    def minimum_limits(self) -> dict[Requirement, int]:
        """In whole dollars. The policy may name a part by any of its spellings."""
        return {
            found: least
            for entry in self.policy.classes.values()
            for name, least in (entry.minimum_limits or {}).items()
            if (found := self.exactly(name))
        }

    def is_endorsement(self, requirement: Requirement) -> bool:
        return any(requirement.part in words.endorsements for words in self._words.values())

    def has_parts(self, item_class: str) -> bool:
        return any(found.part for found in self.names.values() if found.item_class == item_class)

    def is_periodic(self, item_class: str) -> bool:
        """Whether it is owed for each job and period, as a waiver and a payroll are."""
        return item_class in self._words and self._words[item_class].periodic

    def _add_class(self, name: str, words: ClassWords, own: dict[str, Requirement]) -> None:
        """A policy may call a class anything, and may have a class of its own for one of the parts."""
        whole = _first_in(own, (name, *words.names))
        if whole:
            self._words.setdefault(whole.item_class, words)
            self.names |= dict.fromkeys(map(name_key, (name, *words.names)), whole)
            self.codes |= dict.fromkeys(map(name_key, words.codes), whole)
        for part, spellings in words.parts.items():
            as_class = _first_in(own, (part, *spellings))
            # If the policy has "GL cert" as an alias of the class, other spellings still mean the part.
            found = (
                as_class if as_class and as_class != whole else whole and Requirement(whole.item_class, part)
            )
            if found:
                self._words.setdefault(found.item_class, words)
                self.names |= dict.fromkeys(map(name_key, (part, *spellings)), found)


def without_whole_classes(named: Sequence[Requirement]) -> list[Requirement]:
    """Drops a class if one of its parts is named too: "WC insurance" means only WC."""
    with_part = {requirement.item_class for requirement in named if requirement.part}
    return [one for one in dict.fromkeys(named) if one.part or one.item_class not in with_part]


def _first_in(own: dict[str, Requirement], spellings: Sequence[str]) -> Requirement | None:
    return next((own[key] for key in map(name_key, spellings) if key in own), None)


def _phrase_key(phrase: str) -> str:
    """Keeps the gaps between words, so that the "no W" of "no W-9" does not match "now"."""
    return " ".join(map(name_key, WORD.findall(phrase)))
