"""Misspelt, shortened, initialled and "dba" names, to suggest to the user. None is matched unconfirmed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from kit.text.firms import (
    TRADE,
    abbreviates,
    are_initials,
    initials,
    is_short_for,
    loose_key,
    name_words,
    run_together,
    trading_names,
)

_DIGITS = re.compile(r"\d+")
_NEAR = 85  # of 100, by rapidfuzz's ratio
_MOST_NAMESAKES = 5  # names with one clue, beyond which it tells nothing
_SHORTEST_START = 5  # letters that a cut-off name must keep
_SLIPPED_LETTERS = range(3, 21)  # the lengths of a word in which a slip is looked for


class NearNames:
    def __init__(self, names: Iterable[str]) -> None:
        self._alike: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._by_clue: defaultdict[str, list[str]] = defaultdict(list)
        for name in names:
            for clue in _clues(name):
                self._by_clue[clue].append(name)
            for key in map(loose_key, trading_names(name)):
                for block in _blocks(key):
                    self._alike[block][key].append(name)

    def near(self, name: str) -> list[str]:
        found: list[str] = []
        for key in map(loose_key, trading_names(name)):
            for block in _blocks(key):
                if not (names := self._alike.get(block)):
                    continue
                close = process.extract(key, list(names), scorer=fuzz.ratio, score_cutoff=_NEAR)
                keys = [other for other, _, _ in close] + [other for other in names if _cut_off(key, other)]
                found += [spelling for other in keys for spelling in names[other]]
        namesakes = filter(None, map(self._by_clue.get, _clues(name)))
        others = dict.fromkeys(other for few in namesakes if len(few) <= _MOST_NAMESAKES for other in few)
        found += (other for other in others if _may_be_one_firm(name, other))
        return list(dict.fromkeys(found))


@lru_cache(maxsize=1 << 14)
def _clues(name: str) -> tuple[str, ...]:
    """Index keys, one of which two ways of writing a firm's name will share."""
    word, words = _telling_word(name), _words(name)
    slips = range(len(word)) if word.isalpha() and len(word) in _SLIPPED_LETTERS else ()
    clues = [word, *(f"~{word[:at]}{word[at + 1 :]}" for at in (*slips, len(word)))]
    clues += (f"={letters}" for letters in (*initials(name), *run_together(name)[:1]))
    if len(words) > 1:
        clues += [f"{words[0][0]} {words[1]}", " ".join(sorted(words))]
        rest = " ".join(sorted(words[1:]))
        clues += [] if TRADE.fullmatch(rest) else [rest]
    return tuple(dict.fromkeys(clues))


def _may_be_one_firm(one: str, other: str) -> bool:
    if _DIGITS.findall(one) != _DIGITS.findall(other):
        return False
    if are_initials(one, other) or are_initials(other, one):
        return True
    ours, theirs = sorted((_words(one), _words(other)), key=len)
    shortened = [abbreviates(*sorted(pair, key=len)) for pair in zip(ours, theirs, strict=False)]
    slips = OSA.distance(_telling_word(one), _telling_word(other))
    if slips == 0:
        is_mistyped = OSA.distance(loose_key(one), loose_key(other)) == 1
        return is_mistyped or is_short_for(one, other) or any(shortened[1:2]) or len({*ours} & {*theirs}) > 1
    if len(ours) < 2:
        return slips == 1 and len(theirs) == 1
    return (
        (slips == 1 and shortened[1])  # "Thistel Rfg"
        or (all(shortened) and _is_abbreviation(ours[0], theirs[0]))  # "Mtn View Plbg"
        or sorted(ours) == sorted(theirs)  # "Ruiz, Javier"
        or (ours == theirs[1:] and not TRADE.fullmatch(ours[0]))  # "Javier Ruiz Tile"
    )


def _is_abbreviation(one: str, other: str) -> bool:
    """ "Natl" and "Amer" are. "Hale" is a name of its own, and not short for "Hallberg"."""
    short, word = sorted((one, other), key=len)
    return word.startswith(short) or not re.search("[aeiou]", short[2:])


@lru_cache(maxsize=1 << 14)
def _words(name: str) -> tuple[str, ...]:
    return tuple(word.rstrip(".") for word in name_words(name))


@lru_cache(maxsize=1 << 14)
def _telling_word(name: str) -> str:
    """The first word that is neither an initial nor a trade."""
    return next((word for word in _words(name) if len(word) > 1 and not TRADE.fullmatch(word)), name)


def _blocks(key: str) -> Iterator[str]:
    """Index keys. For speed, only names with the same digits and the same start or end are compared."""
    digits = ".".join(_DIGITS.findall(key))
    yield from (f"{key[:3]}<{digits}", f"{digits}>{key[-4:]}")


def _cut_off(one: str, other: str) -> bool:
    return min(len(one), len(other)) >= _SHORTEST_START and (one.startswith(other) or other.startswith(one))
