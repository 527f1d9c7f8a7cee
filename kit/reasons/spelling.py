"""The known word that a slip or an abbreviation stands for: "insurnace", or "lblty"."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from kit.reasons.learned import INDEPENDENT_BATCHES, PHRASES
from kit.text.firms import abbreviates

_LETTERS = re.compile(r"[a-z]+")
_VOWEL = re.compile(r"[aeiouy]")
_ENDING = re.compile(r"(?:e?[rs]|ers|ing|ed|ly|e)$")
# In letters. The shorter a word, the likelier that one near it is another word, as "band" is beside "bond".
_SHORTEST, _SHORT, _LONG = 4, 5, 8


class Speller:
    def __init__(self, names: Iterable[str], others: Iterable[str]) -> None:
        """The words of requirements' `names` go before the `others`, and may be further off."""
        self._in_names = dict.fromkeys(_LETTERS.findall(" ".join(names).lower()))
        self._by_initial: defaultdict[str, list[str]] = defaultdict(list)
        for word in self._in_names | dict.fromkeys(_LETTERS.findall(" ".join(others).lower())):
            self._by_initial[word[0]].append(word)
        self.meant = lru_cache(maxsize=1 << 14)(self._meant)

    def _meant(self, written: str) -> str | None:
        word = written.lower()
        known = self._by_initial.get(word[:1], ())
        if (
            len(word) == _SHORTEST - 1 and written.islower() and word not in known
        ):  # "nvr"; capitals are initials
            return next((one for one in known if len(one) == _SHORT and _VOWEL.sub("", one) == word), None)
        if len(word) < _SHORTEST or not word.isalpha() or word in known:
            return None
        fitting = [one for one in known if self._is_a_slip(word, one) or self._is_short_for(word, one)]
        if not fitting or word in _ordinary_words():
            return None
        return min(fitting, key=lambda one: OSA.distance(word, one))

    def _is_a_slip(self, word: str, known: str) -> bool:
        slips = OSA.distance(word, known, score_cutoff=2)
        if slips > 2 or _ENDING.sub("", word) == _ENDING.sub("", known) or known.startswith(word[:-1]):
            # "Conditions" is no slip for "conditional", but "payrol" and "waivr" only lack a letter.
            return slips == 1 and len(word) < len(known) >= _SHORT and _skeleton(word) == _skeleton(known)
        if len(known) <= _SHORT:
            return slips == 1 and (
                set(word) == set(known) or (len(known) == _SHORT and _sound_alike(word, known))
            )
        if slips == 1:
            return (
                known in self._in_names
                or len(known) >= _LONG - 1
                or (len(word) <= len(known) and set(word) <= set(known))
            )
        return known in self._in_names and (_sound_alike(word, known) or min(len(word), len(known)) > _LONG)

    def _is_short_for(self, word: str, known: str) -> bool:
        """It drops the vowels, or the end of a long word."""
        if known.startswith(word):
            return known in self._in_names and _SHORT <= len(word) < len(known) - 2 >= _LONG - 2
        has_most = len(word) >= len(_skeleton(known)) * 2 / 3
        return not _VOWEL.search(word.replace("y", ""), 1) and has_most and abbreviates(word, known)


def _sound_alike(word: str, known: str) -> bool:
    return _skeleton(word) == _skeleton(known) and (len(known) > _SHORT or len(word) < len(known))


@lru_cache(maxsize=1 << 12)
def _skeleton(word: str) -> str:
    """Its first letter and its consonants, with none doubled."""
    return re.sub(r"(.)\1", r"\1", word[0] + _VOWEL.sub("", word[1:]).replace("c", "s"))


@cache
def _ordinary_words() -> set[str]:
    """Words that are right as they stand, such as "water". Only the batches of voices have misspellings."""
    batches = (one for one in PHRASES.glob("*.txt") if not one.match(INDEPENDENT_BATCHES))
    return {word for one in batches for word in _LETTERS.findall(one.read_text(encoding="utf-8").lower())}
