"""The names in a set of tables, numbered, so that tables can be joined on numbers."""

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from kit.read.mapping import word_key
from kit.read.register.arrays import Ints, stated

_PARTS = re.compile(r"[^\W\d_]+|[^\D0]\d*|0(?!\d)")  # letters, or a number without its leading zeros


class Names:
    """Spellings with one key are one name, shown as it was first written."""

    def __init__(self, key: Callable[[str], str] = word_key) -> None:
        self.written: list[str] = []
        self._key = key
        self._numbers: dict[str, int] = {}

    def number(self, name: str) -> int:
        number = self._numbers.setdefault(self._key(name), len(self.written))
        if number == len(self.written):
            self.written.append(name)
        return number

    def numbers(self, names: list[str]) -> Sequence[int]:
        """`number` for each. Where all are new and distinct, as a large column's often are, at one stroke."""
        first = len(self.written)
        fresh = dict(zip(map(self._key, names), itertools.count(first)))
        if len(fresh) < len(names) or not self._numbers.keys().isdisjoint(fresh):
            return list(map(self.number, names))
        self._numbers |= fresh
        self.written += names
        return range(first, len(self.written))

    def find(self, name: str) -> int | None:
        return self._numbers.get(self._key(name))

    def categorical(self, numbers: Ints) -> pd.Categorical:
        known = stated(numbers)
        used = np.zeros(len(self.written) + 1, bool)
        used[numbers[known]] = True
        codes = np.where(known, (np.cumsum(used) - 1)[np.maximum(numbers, 0)], -1)
        names = pd.Index(self.written, dtype="str")[used[:-1]]
        return pd.Categorical.from_codes(codes, names, validate=False)


def _number_key(text: str) -> str:
    """A spreadsheet may drop zeros, so "SC 0072" is "sc-72". But "12-1" is not "1-21"."""
    return " ".join(_PARTS.findall(text.upper())) or text


@dataclass(frozen=True, eq=False)
class Directory:
    payees: Names = field(default_factory=Names)
    projects: Names = field(default_factory=Names)
    subcontracts: Names = field(default_factory=lambda: Names(_number_key))
    periods: Names = field(default_factory=lambda: Names(_number_key))
    classes: Names = field(default_factory=Names)
    regimes: Names = field(default_factory=Names)
    deciders: Names = field(default_factory=Names)
    currencies: Names = field(default_factory=Names)
    sources: Names = field(default_factory=lambda: Names(str))
