"""Which names and vendor numbers are one payee."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from rapidfuzz import fuzz

from kit.domain.names import number_key, word_key
from kit.text.firms import (
    loose_key,
)

_VENDOR_CODE = re.compile(r"[A-Za-z]{0,6}+[-.]?\d+")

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

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, self._names)))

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
