"""Which requirement a name or a header means, under one policy."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from threading import Lock

from cachetools import LRUCache, cached
from rapidfuzz import fuzz, process

from kit.domain.names import name_key
from kit.domain.requirement import SUPPLIERS_WAIVER, Requirement
from kit.policy import Policy
from kit.policy.model import DueRule
from kit.reasons.spelling import Speller
from kit.reasons.trade_words import ClassWords, MemoWord, Role, TradeWords, trade_words
from kit.text.dates import MONTHS

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")

Meaning = Requirement | MemoWord | None

_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|s)$")
_NEAR = 82  # of 100
_SHORTEST_STEM = 3  # letters, for "orient" to stand for "orientation"


def _settings(policy: Policy, answers: Mapping[str, str] | None = None) -> tuple[object, ...]:
    return policy.model_dump_json(), *(answers or {}).items(), *map(id, trade_words())


class Requirements:
    """Looks up requirements by name: a mapping's answers first, then the policy, then the trade's words."""

    def __init__(self, policy: Policy, answers: Mapping[str, str] | None = None) -> None:
        self.policy = policy
        self.names: dict[str, Requirement] = {}  # by `name_key`
        self.codes: dict[str, Requirement | MemoWord] = {}
        self.memo_words: dict[str, MemoWord] = {}  # by `phrase_key`, as are the next three
        self.roles: defaultdict[str, set[Role]] = defaultdict(set)
        self.topics: dict[str, Requirement] = {}
        self.short_names: dict[str, Requirement] = {}
        self._words: dict[str, ClassWords] = {}
        self._trade_names: dict[tuple[str, str | None], str] = {}
        self._meaning = lru_cache(maxsize=1 << 12)(self._look_up)
        own = {name: Requirement(key) for name, key in policy.class_names().items()}
        for words in trade_words():
            for name, of_class in words.classes.items():
                self._add_class(name, of_class, own)
            self._add_memo_words(words)
        for phrase in (*self.roles, *self.topics, *self.short_names):
            self.memo_words.setdefault(phrase, "filler")
        self.names |= own
        for word, meant in (answers or {}).items():
            if found := self.exactly(meant):
                self.names[name_key(word)] = found

    @staticmethod
    @cached(LRUCache(16), key=_settings, lock=Lock())
    def of(policy: Policy, answers: Mapping[str, str] | None = None) -> "Requirements":
        """Made once for the same settings, since reading, linking and showing all need it."""
        return Requirements(policy, answers)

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

    def scan(self, words: Sequence[str]) -> Iterator[tuple[Sequence[str], Meaning]]:
        """The words cut into known phrases, the longest first, and single words that are not known."""
        start = 0
        while start < len(words):
            length, meaning = self._longest_phrase(words, start)
            yield words[start : start + length], meaning
            start += length

    def is_filler(self, word: str) -> bool:
        """Whether it is a word that adds nothing, in any of its forms: "paying", "updates"."""
        stem = _ENDING.sub("", name_key(word))
        return any(self.memo_words.get(form) == "filler" for form in (stem, f"{stem}e", f"{stem}ed"))

    def is_misspelt(self, word: str) -> bool:
        """Whether it is nearly a requirement's name, as "insurnace" is."""
        return bool(
            process.extractOne(name_key(word), list(self.names), scorer=fuzz.ratio, score_cutoff=_NEAR)
        )

    @cached_property
    def speller(self) -> Speller:
        """It knows the words of requirements' names, and then those that tell most in a reason."""
        classes = [of_class for words in trade_words() for of_class in words.classes.values()]
        names = [name for one in classes for name in chain(one.names, one.topics, *one.parts.values())]
        kinds: tuple[MemoWord, ...] = ("open", "cleared", "everything", "other", "filler")
        memo = [phrase for kind in kinds for words in trade_words() for phrase in words.memo.get(kind, ())]
        return Speller(names, [*(name for name in MONTHS if len(name) > _SHORTEST_STEM), *memo])

    def closest(self, words: str, paperwork: Iterable[str]) -> Requirement | None:
        """Of the office's own paperwork, the one that these words shorten or spell out."""
        ours = self._telling_words(words)
        alike = [name for name in paperwork if _say_the_same(ours, self._telling_words(name))]
        return Requirement(alike[0]) if len(alike) == 1 else None

    def trade_name(self, requirement: Requirement) -> str:
        """Its key among the trade's words, whatever the policy calls it. Other paperwork has its own."""
        return self._trade_names.get(requirement[:2], requirement.key)

    def due(self, requirement: Requirement) -> DueRule:
        """A part with no rule of its own follows its class."""
        rules = self._due_rules
        return rules.get(requirement[:2]) or rules.get((requirement.item_class, None), "always")

    @cached_property
    def _due_rules(self) -> dict[tuple[str, str | None], DueRule]:
        return {(self.exactly(name) or Requirement(name))[:2]: rule for name, rule in self.policy.due.items()}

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

    @cached_property
    def insurance_classes(self) -> set[str]:
        """A policy may have a class for each coverage."""
        return {name for name, words in self._words.items() if words.endorsements}

    def is_our_own_step(self, paperwork: str) -> bool:
        """Whether a column such as "PM approval" or "Do not pay" is ours, and no paper to ask for."""
        scanned = list(self.scan(WORD.findall(paperwork)))
        meanings = {meaning for _, meaning in scanned}
        roles = {role for words, _ in scanned for role in self.roles.get(phrase_key(" ".join(words)), ())}
        is_a_paper = self.exactly(paperwork) or roles & {"document", "signature"}
        return not is_a_paper and ("other" in meanings or ("consent" in roles and None not in meanings))

    def is_endorsement(self, requirement: Requirement) -> bool:
        return any(requirement.part in words.endorsements for words in self._words.values())

    def is_coverage(self, requirement: Requirement) -> bool:
        """Whether it is one kind of insurance, such as auto."""
        words = self._words.get(requirement.item_class)
        is_a_part = words is not None and self.trade_name(requirement) in words.parts
        return is_a_part and self.expires(requirement) and not self.is_endorsement(requirement)

    def has_parts(self, item_class: str) -> bool:
        return any(found.part for found in self.names.values() if found.item_class == item_class)

    def is_periodic(self, item_class: str) -> bool:
        """Whether it is owed for each job and period, as a waiver and a payroll are."""
        return item_class in self._words and self._words[item_class].periodic

    def is_waiver(self, item_class: str) -> bool:
        return self.is_periodic(item_class) and bool(self._words[item_class].parts)

    def is_suppliers(self, requirement: Requirement) -> bool:
        return self.trade_name(requirement) == SUPPLIERS_WAIVER

    def _longest_phrase(self, words: Sequence[str], start: int) -> tuple[int, Meaning]:
        found: tuple[int, Meaning] = 1, None
        letters = ""
        for end in range(start, len(words)):
            letters += (key := name_key(words[end]).replace(".", ""))
            if letters not in self._beginnings:
                break
            # A mark such as "/" belongs to a phrase only inside it.
            if key and (meaning := self._meaning(" ".join(words[start : end + 1]))):
                found = end + 1 - start, meaning
        return found

    def _look_up(self, phrase: str) -> Meaning:
        run_together = self.memo_words.get(name_key(phrase))
        return (
            self.exactly(phrase)
            or self.memo_words.get(phrase_key(phrase))
            or (run_together if run_together == "other" else None)  # "back charge"
        )

    @cached_property
    def _beginnings(self) -> set[str]:
        """Every way in which a known phrase can begin, without its gaps."""
        keys = (key.replace(" ", "").replace(".", "") for key in (*self.names, *self.memo_words))
        return set(chain.from_iterable(map(accumulate, keys)))

    def _telling_words(self, text: str) -> list[str]:
        scanned = self.scan(WORD.findall(text))
        return [name_key(word) for words, meaning in scanned if meaning is None for word in words]

    def _add_class(self, name: str, words: ClassWords, own: dict[str, Requirement]) -> None:
        """A policy may call a class anything, and may have a class of its own for one of the parts."""
        names = (name, *filter(None, [words.label]), *words.names)
        whole = _first_in(own, names) or (Requirement(words.label) if words.label else self.exactly(name))
        if whole:
            self._add(whole, name, names, words)
            self.codes |= dict.fromkeys(map(name_key, words.codes), whole)
            self.topics |= dict.fromkeys(map(phrase_key, words.topics), whole)
        for part, spellings in words.parts.items():
            as_class = _first_in(own, (part, *spellings))
            # If the policy has "GL cert" as an alias of the class, other spellings still mean the part.
            found = (
                as_class if as_class and as_class != whole else whole and Requirement(whole.item_class, part)
            )
            if found:
                self._add(found, part, (part, *spellings), words)

    def _add(self, found: Requirement, trade_name: str, names: Sequence[str], words: ClassWords) -> None:
        self._words.setdefault(found.item_class, words)
        self._trade_names.setdefault(found[:2], trade_name)
        self.names |= dict.fromkeys(map(name_key, names), found)

    def _add_memo_words(self, words: TradeWords) -> None:
        for kind, phrases in words.memo.items():
            if kind == "other_codes" or kind == "everything_codes":
                meaning: MemoWord = "other" if kind == "other_codes" else "everything"
                self.codes |= dict.fromkeys(map(name_key, phrases), meaning)
            else:
                run_together = map(name_key, phrases if kind == "other" else ())  # "punchlist"
                keys = [*map(phrase_key, phrases), *run_together]
                self.memo_words = dict.fromkeys(keys, kind) | self.memo_words
        for name, phrases in words.short_names.items():
            if found := self.exactly(name):
                self.short_names |= dict.fromkeys(map(phrase_key, phrases), found)
        for role, phrases in words.roles.items():
            for phrase in phrases:
                self.roles[phrase_key(phrase)].add(role)


def without_whole_classes(named: Sequence[Requirement]) -> list[Requirement]:
    """Drops a class if one of its parts is named too: "WC insurance" means only WC."""
    with_part = {requirement.item_class for requirement in named if requirement.part}
    return [one for one in dict.fromkeys(named) if one.part or one.item_class not in with_part]


@lru_cache(maxsize=1 << 14)
def phrase_key(phrase: str) -> str:
    """Keeps the gaps between words, so that the "no W" of "no W-9" does not match "now"."""
    return " ".join(map(name_key, WORD.findall(phrase)))


def _first_in(own: dict[str, Requirement], spellings: Sequence[str]) -> Requirement | None:
    return next((own[key] for key in map(name_key, spellings) if key in own), None)


def _say_the_same(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether each word of the shorter is in the longer, whole or cut short."""
    shorter, longer = sorted((one, other), key=len)
    return bool(shorter) and all(any(_same_stem(word, theirs) for theirs in longer) for word in shorter)


def _same_stem(one: str, other: str) -> bool:
    stem, word = sorted((one, other), key=len)
    return stem == word or (len(stem) >= _SHORTEST_STEM and word.startswith(stem))
