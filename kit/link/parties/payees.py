"""Which names and vendor numbers are one payee."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from rapidfuzz import fuzz, process

from kit.domain.names import number_key, word_key
from kit.text.firms import TRADE, abbreviates, is_short_for, loose_key, name_words, trading_names

_VENDOR_CODE = re.compile(r"[A-Za-z]{0,6}+[-.]?\d+")
_DIGITS = re.compile(r"\d+")
_NEAR = 85  # of 100, by rapidfuzz's ratio
_MOST_NAMESAKES = 5  # names with one telling word, beyond which it tells nothing
_SHORTEST_START = 5  # letters that a cut-off name must keep

Written = tuple[str, str | None, str | None]  # a `Spelling`, or its three values


class Spelling(NamedTuple):
    """A payee as one table writes it."""

    table: str  # empty for a hold file
    name: str | None
    number: str | None


def are_unlike(one: str, other: str) -> bool:
    """Whether two names with one vendor number are too different to be one payee's."""
    return fuzz.partial_ratio(loose_key(one), loose_key(other)) < 60


class Payees:
    """Numbers the payees. Spellings are joined by vendor number, by name, and by the user's answers."""

    def __init__(self, spellings: Iterable[Written], aliases: Mapping[str, str | None]) -> None:
        """A spelling with no name and no number is nobody's."""
        self._spellings = [one for one in dict.fromkeys(spellings) if one[1] or one[2]]
        self._tables = [one[0] for one in self._spellings]
        self._names = [one[1] for one in self._spellings]
        self._numbers = [one[2] for one in self._spellings]
        self._leader: dict[int, int] = {}  # union-find: a payee's number is its first spelling's position
        self._number_keys = list(map(_vendor_key, self._tables, self._names, self._numbers))
        self._name_keys = [name and word_key(name) for name in self._names]
        self._aliases = {word_key(name): other for name, other in aliases.items() if other}
        self._aliases |= {word_key(other): name for name, other in aliases.items() if other}
        for alike in _repeats(self._number_keys):
            self._join(alike)
        for alike in _repeats(self._name_keys):
            self._join_by_name(alike)
        if len(set(self._tables)) > 1:
            for alike in self._by_loose_name.values():
                if len(alike) > 1 and not self._two_in_one_table(alike):
                    self._join_by_name(alike)
        for name, other in aliases.items():
            self._join([*self._spelt(name), *self._spelt(other)] if other else [])
        self.of_spelling = dict(zip(self._spellings, count()))
        self.of_spelling |= {self._spellings[at]: self._payee(at) for at in self._leader}

    def spellings(self) -> Iterator[tuple[Spelling, int]]:
        """Each spelling, with its payee."""
        return ((Spelling(*one), payee) for one, payee in self.of_spelling.items())

    def usual_names(self) -> dict[int, str]:
        """For each payee with several spellings, the first name that a table gives it."""
        joined = sorted({*self._leader, *self._leader.values()}, reverse=True)
        return {self._payee(at): name for at in joined if self._tables[at] and (name := self._names[at])}

    def find(self, name: str | None, number: str | None = None) -> int | None:
        """The payee that a log entry or a document names, if that is certain."""
        found = self._by_number.get(number_key(number), []) if number else []
        if name and not found:
            found = self._spelt(name) or self._spelt(self._aliases.get(word_key(name), ""))
        payees = {self._payee(at) for at in found}
        return payees.pop() if len(payees) == 1 else None

    def _spelt(self, name: str) -> list[int]:
        return self._by_name.get(word_key(name)) or self._by_loose_name.get(loose_key(name), [])

    @cached_property
    def _by_number(self) -> dict[str, list[int]]:
        return _index(self._number_keys)

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        return _index(self._name_keys)

    @cached_property
    def _by_loose_name(self) -> dict[str, list[int]]:
        return _index(name and loose_key(name) for name in self._names)

    def _two_in_one_table(self, alike: list[int]) -> bool:
        """A table that lists both "Ace Inc" and "Ace LLC" means two payees."""
        listed = {(self._tables[at], self._payee(at)) for at in alike}
        return len(listed) > len({table for table, _ in listed})

    def _join_by_name(self, alike: list[int]) -> None:
        """Two vendor numbers are two payees, whatever their names."""
        numbered = {self._payee(at) for at in alike if self._numbers[at]}
        self._join(alike if len(numbered) < 2 else [at for at in alike if self._payee(at) not in numbered])

    def _join(self, alike: list[int]) -> None:
        payees = sorted({self._payee(at) for at in alike})
        for payee in payees[1:]:
            self._leader[payee] = payees[0]

    def _payee(self, at: int) -> int:
        while at in self._leader:
            at = self._leader[at]
        return at


class NearNames:
    """Finds misspelt, cut-off and "dba" names, to suggest to the user. They are never matched unconfirmed."""

    def __init__(self, names: Iterable[str]) -> None:
        self._alike: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._by_word: defaultdict[str, list[str]] = defaultdict(list)
        for name in names:
            self._by_word[_telling_word(name)].append(name)
            for key in map(loose_key, trading_names(name)):
                for block in _blocks(key):
                    self._alike[block][key].append(name)

    def near(self, name: str) -> list[str]:
        found: list[str] = []
        for key in map(loose_key, trading_names(name)):
            for block in _blocks(key):
                names = self._alike[block]
                close = process.extract(key, list(names), scorer=fuzz.ratio, score_cutoff=_NEAR)
                keys = [other for other, _, _ in close] + [other for other in names if _cut_off(key, other)]
                found += [spelling for other in keys for spelling in names[other]]
        namesakes = self._by_word[_telling_word(name)]
        if len(namesakes) <= _MOST_NAMESAKES:
            found += (other for other in namesakes if _may_be_one_firm(name, other))
        return list(dict.fromkeys(found))


def _telling_word(name: str) -> str:
    """The first word that is neither an initial nor a trade."""
    words = (word.rstrip(".") for word in name_words(name))
    return next((word for word in words if len(word) > 1 and not TRADE.fullmatch(word)), name)


def _may_be_one_firm(one: str, other: str) -> bool:
    """Of two names with the same telling word: whether one is short for the other, or they share another."""
    if _DIGITS.findall(one) != _DIGITS.findall(other):
        return False
    ours, theirs = ([word.rstrip(".") for word in name_words(name)] for name in (one, other))
    pairs = [sorted(pair, key=len) for pair in zip(ours[1:], theirs[1:], strict=False)]
    is_abbreviated = any(abbreviates(*pair) for pair in pairs[:1])  # "Thistle Rfg"
    return is_short_for(one, other) or is_abbreviated or len(set(ours) & set(theirs)) > 1


def _blocks(key: str) -> Iterator[str]:
    """Index keys. For speed, only names with the same digits and the same start or end are compared."""
    digits = ".".join(_DIGITS.findall(key))
    yield from (f"{key[:3]}<{digits}", f"{digits}>{key[-4:]}")


def _cut_off(one: str, other: str) -> bool:
    return min(len(one), len(other)) >= _SHORTEST_START and (one.startswith(other) or other.startswith(one))


def _vendor_key(table: str, name: str | None, number: str | None) -> str | None:
    """The key of the vendor number, which a table may have in its column for the name."""
    code = number or (name if table and name and _VENDOR_CODE.fullmatch(name) else None)
    return code and number_key(code)


def _repeats(keys: Sequence[str | None]) -> Iterable[list[int]]:
    """The positions of each key that is there more than once."""
    repeated = {key for key, uses in Counter(keys).items() if key and uses > 1}
    return _index(key if key in repeated else None for key in keys).values() if repeated else []


def _index(keys: Iterable[str | None]) -> dict[str, list[int]]:
    index: dict[str, list[int]] = {}
    for at, key in enumerate(keys):
        if key:
            index.setdefault(key, []).append(at)
    return index
