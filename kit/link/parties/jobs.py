"""Which project names and job numbers are one job."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from rapidfuzz import fuzz

from kit.domain.names import name_key, number_key, word_key
from kit.text.addresses import STREET
from kit.text.firms import abbreviates

_LONGEST_NAME = 200  # the patterns are slow on a cell that holds a whole letter
_NUMBER = r"(?:job |project )?(?:no\.? ?|# ?)?(?P<number>[a-z]{0,3}-?\d[\w.-]*)"
_NUMBER_IN_TEXT = re.compile(r"(?<![\w/$.,-])\d\d-?\d{2,4}(?![\w/,-]|\.\d)")
_SHORTEST_MENTION = 5  # letters
_NUMBER_ALONE = re.compile(_NUMBER, re.IGNORECASE)
_NUMBER_AND_NAME = [
    re.compile(rf"{_NUMBER}[\s:–—|/,-]+(?P<name>[^\W\d].*)", re.IGNORECASE),
    re.compile(rf"(?P<name>[^\W\d].*?)\s*(?:\(|, | - |(?=#)){_NUMBER}\)?", re.IGNORECASE),
]
_BEFORE_ADDRESS = re.compile(r"(?:, ?| [-–—] | at )(?=\d+ \w)")
_STREET = re.compile(rf"(?i)(?<![\w.#-])\d+ .*\b{STREET}\b")


_ANOTHER_JOB = re.compile(
    r"\b(?:phase|ph|bldg|building|tower|wing|annex|addition|expansion|ii|iii|iv)\b|^\d+$"
)

Written = tuple[str | None, str | None]  # a project's name and number


class _NameAndNumber(NamedTuple):
    name: str | None
    number: str | None


class Jobs:
    """Gives each job one key, whether a row has its number, its name, or both in one cell."""

    def __init__(
        self, written: Iterable[Written], aliases: Mapping[str, str | None], listed: Sequence[Written] = ()
    ) -> None:
        """`listed` are the rows of the office's list of jobs. A number's key starts with "#"."""
        self._keys: dict[str, str] = {}
        self.key = cache(self._key)
        self._aliases = {word_key(name): other for name, other in aliases.items() if other}
        pairs = self._pairs = {*written, *listed}
        stated = {(name, number) for name, number in pairs if number}
        split = {found for name, number in pairs if name and not number and (found := _split(name))}
        # A number that goes with two names is not a job number: "1200 Main Street", "1200 Oak Street".
        uses = Counter(number_key(number) for _, number in {(name_key(a), b) for a, b in split})
        known = stated | {(name, number) for name, number in split if uses[number_key(number)] == 1}
        numbers_of: dict[str, set[str]] = {}
        for name, number in known:
            self._keys[f"#{number_key(number)}"] = f"#{number_key(number)}"
            for spelling in (name, f"{number} {name}", f"{name} {number}") if name else ():
                numbers_of.setdefault(word_key(spelling), set()).add(f"#{number_key(number)}")
        self._shared_names = {name for name, numbers in numbers_of.items() if len(numbers) > 1}
        # Any table that gives both a job's number and its name serves as a list of jobs too.
        self._listed = {_words(name): (name, number) for name, number in (*known, *listed) if name}
        self._keys |= {name: numbers.pop() for name, numbers in numbers_of.items() if len(numbers) == 1}
        self._known = {self.key(name, number) for name, number in pairs} - self._shared_names

    def _key(self, project: str | None, number: str | None = None) -> str | None:
        written = [word_key(text) for text in (number, project) if text]
        if other := next((self._aliases[key] for key in written if key in self._aliases), None):
            return self._own_key(other)
        return f"#{number_key(number)}" if number else self._own_key(project) if project else None

    def mentioned_in(self, text: str) -> str | None:
        """The key of the one job that a memo names, by its number or by its first words."""
        words, found = _words(text[:_LONGEST_NAME]) if self.names else (), set()
        for at, word in enumerate(words):
            names = self._by_first_word.get(word, {})
            lengths = {name: _words_in_common(words[at:], name) for name in names}
            longest = max(lengths.values(), default=0)
            keys = {names[name] for name, length in lengths.items() if length == longest}
            if len(keys) == 1 and len("".join(words[at : at + longest])) >= _SHORTEST_MENTION:
                found |= keys
        for number in _NUMBER_IN_TEXT.findall(text[:_LONGEST_NAME]):
            if (key := f"#{number_key(number)}") in self._known:
                found.add(key)
        return found.pop() if len(found) == 1 else None

    @cached_property
    def names(self) -> list[str]:
        return [name for name, _ in self._pairs if name]

    @cached_property
    def _by_first_word(self) -> dict[str, dict[tuple[str, ...], str]]:
        index: dict[str, dict[tuple[str, ...], str]] = {}
        for name, number in self._pairs:
            words = _words(_name_and_number(name or "", number).name or "")
            if words and (key := self.key(name, number)):
                index.setdefault(words[0], {})[words] = key
        return index

    def is_job(self, printed: str, project: str | None, number: str | None) -> bool | None:
        """Whether the job that is printed on a document is a payment's. None where that cannot be told."""
        printed = _BEFORE_ADDRESS.split(printed)[0] if self.key(printed) not in self._known else printed
        key = self.key(printed)
        if key == self.key(project, number):
            return True
        theirs, ours = _name_and_number(printed), _name_and_number(project or "", number)
        if key in self._known and not _is_same_name(theirs.name, ours.name):
            return False
        if theirs.number and ours.number and number_key(theirs.number) == number_key(ours.number):
            return True
        if _is_same_name(theirs.name, ours.name) and not (theirs.number and ours.number):
            return True if key not in self._shared_names else None
        comparable = (theirs.name and ours.name) or (theirs.number and ours.number)
        is_address = _STREET.search(printed) and not _STREET.search(project or "")
        is_near = theirs.name and ours.name and are_near_names(theirs.name, ours.name)
        return None if is_address or is_near or not comparable else False

    def _own_key(self, text: str) -> str:
        if key := self._keys.get(word_key(text)):
            return key
        if alone := _NUMBER_ALONE.fullmatch(text):
            return f"#{number_key(alone['number'])}"
        split = _split(text)
        numbered = split and self._keys.get(f"#{number_key(split[1])}")
        return numbered or self._listed_key(text) or word_key(text)

    @cached_property
    def _listed_by_first_word(self) -> dict[str, list[tuple[str, ...]]]:
        index: dict[str, list[tuple[str, ...]]] = {}
        for words in filter(None, self._listed):
            index.setdefault(words[0], []).append(words)
        return index

    def _listed_key(self, text: str) -> str | None:
        """A listed job's name followed by its town or street is that job. So is a short name for just one."""
        words = _words(text.rpartition(":")[2])  # QuickBooks writes "Customer:Job"
        alike = self._listed_by_first_word.get(words[0], []) if words else []
        found = [name for name in alike if name == words] or [
            name
            for name in alike
            if _begins(words, name)
            or (_begins(name, words) and not _ANOTHER_JOB.search(" ".join(words[len(name) :])))
        ]
        if len(found) != 1:
            return None
        name, number = self._listed[found[0]]
        return f"#{number_key(number)}" if number else self._keys.get(word_key(name), word_key(name))


def may_be_one_job(one: str, other: str) -> bool:
    """Whether to ask if two projects are one: they are a number and a name, or are spelt nearly alike."""
    if bool(_NUMBER_ALONE.fullmatch(one)) != bool(_NUMBER_ALONE.fullmatch(other)):
        return True
    if _NUMBER_ALONE.fullmatch(one):
        return name_key(one).replace(".", "") == name_key(other).replace(".", "")
    return are_near_names(one, other)


def is_numbered(key: str | None) -> bool:
    return (key or "").startswith("#")


def are_two_numbers(key: str | None, other: str | None) -> bool:
    """Whether two jobs' keys are numbers that differ in more than punctuation. No name makes those one."""
    if not (key and other and is_numbered(key) and is_numbered(other)):
        return False
    # A key has lost its leading zeros: "24-007" is "#24 7", and may be "24007".
    return not any(
        re.fullmatch("0*".join(map(re.escape, one.split())), two.replace(" ", ""))
        for one, two in ((key, other), (other, key))
    )


def are_near_names(one: str, other: str) -> bool:
    return _words(one)[:2] == _words(other)[:2] or fuzz.partial_ratio(name_key(one), name_key(other)) >= 90


def _begins(start: Sequence[str], name: Sequence[str]) -> bool:
    """Whether a name begins with these words. Either may abbreviate any word but the first: "Ctr"."""
    return 0 < len(start) <= len(name) and all(
        one == other or (at and (abbreviates(one, other) or abbreviates(other, one)))
        for at, (one, other) in enumerate(zip(start, name, strict=False))
    )


def _words_in_common(words: Sequence[str], name: Sequence[str]) -> int:
    return max(
        length for length in range(1, len(name) + 1) if _begins(words[:length], name) and length <= len(words)
    )


def _words(name: str) -> tuple[str, ...]:
    return tuple(
        key for word in re.split(r"[\s/,(-]+", name) if (key := name_key(word)) not in ("", "no", "the")
    )


def _is_same_name(one: str | None, other: str | None) -> bool:
    if not (one and other):
        return False
    ours, theirs = _words(one), _words(other)
    return name_key(one) == name_key(other) or (len(ours) == len(theirs) and _begins(ours, theirs))


def _name_and_number(text: str, number: str | None = None) -> _NameAndNumber:
    if alone := _NUMBER_ALONE.fullmatch(text):
        return _NameAndNumber(None, number or alone["number"])
    split = None if number or _STREET.match(text) else _split(text)
    return _NameAndNumber(*split) if split else _NameAndNumber(text or None, number)


def _split(text: str) -> tuple[str, str] | None:
    """The name and number in a cell such as "2041 - Oak School" or "Oak School (2041)"."""
    for pattern in _NUMBER_AND_NAME if len(text) <= _LONGEST_NAME else ():
        if found := pattern.fullmatch(text):
            return found["name"], found["number"]
    return None
