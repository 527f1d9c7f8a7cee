"""Finds the payees that a text names. People shorten a name to its first word or two, and abbreviate."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Generic, TypeVar

from kit.domain.names import name_key
from kit.text.addresses import STREET
from kit.text.firms import TRADE, abbreviates, is_ending, name_words, trading_names

Bearer = TypeVar("Bearer")

SHORTEST_FIRST_WORD = 4
_A_PLACE_OR_INSURER = (
    rf"(?:{STREET}|park|creek|ridge|hills?|valley|county|city|school"
    r"|elementary|middle|high|college|cent(?:er|re)|clinic|hospital|church|library|apartments|apts|commons"
    r"|plaza|village|crossing|lofts|bank|insurance|agency|surety|mutual)\b"
)
_OF_ANOTHER_NAME = re.compile(rf" (?=[A-Z][a-z])(?:[A-Z]\w* )?(?i:{TRADE.pattern}|{_A_PLACE_OR_INSURER})")
_A_TRADESMAN = re.compile(
    r"(?i)\b(?:the|our|that) (?:(?!(?:general|prime|other|same|new) )([a-z]{3,}) "
    r"(?:subs?|subcontractor|contractor|guys?|crew|outfit)\b"
    r"|(roof|plumb|paint|fram|pav|til|grad|weld|drywall|plaster|landscap|insulat|excavat|erect|haul|drill)[eo]rs?\b"
    r"|(electric|mason|glaz|carpent)(?:ian|ier|er)?s?\b)"
)
_CAPITALISED = re.compile(r"[A-Z][\w'.-]*(?: (?:& )?[A-Z][\w'.-]*){1,5}")
_STEM = 4  # letters that "roofer" and "roofing" share
_POSSESSIVE = re.compile(r"(\w+)['’]s\b", re.IGNORECASE)
_PIECE = re.compile(r"[^\s,;:()/]+")


class Mentions:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = names
        self.named_in = cache(self._named_in)

    @cached_property
    def _by_first_word(self) -> dict[str, list[tuple[tuple[str, ...], str]]]:
        index = defaultdict(list)
        for name in dict.fromkeys(self._names):
            for side in trading_names(name):
                if words := tuple(word.rstrip(".") for word in name_words(side)):
                    index[words[0]].append((words, name))
                    if owner := _POSSESSIVE.match(side):  # "Bud" is "Bud's Septic"
                        index[name_key(owner[1])].append((words[:1], name))
                    for count in range(2, min(len(words), 4)):  # "MK Fire" is "Midland Kerrow Fire"
                        letters = "".join(word[:1] for word in words[:count]).upper()
                        index[letters].append(((letters, *words[count:]), name))
        return index

    def _named_in(self, text: str) -> list[str]:
        return list(dict.fromkeys(name for _, _, name in self._found(text)))

    def is_only_a_name(self, text: str) -> bool:
        return bool(self.named_in(text)) and not name_key(self.without_names(text))

    def without_names(self, text: str) -> str:
        for start, end in sorted({found[:2] for found in self._found(text)}, reverse=True):
            text = text[:start] + text[end:]
        return text

    def _found(self, text: str) -> Iterator[tuple[int, int, str]]:
        pieces = [one for one in _PIECE.finditer(text) if name_key(one[0]) not in ("", "and")]
        keys = _keys(one[0] for one in pieces)
        for at, piece in enumerate(pieces):
            namesakes = next(
                filter(None, map(self._by_first_word.get, (keys[at], name_key(piece[0]), piece[0]))), []
            )
            lengths = [(_in_common(keys[at + 1 :], words[1:]) + 1, name) for words, name in namesakes]
            longest = max((length for length, _ in lengths), default=0)
            # "Alder is late" names Alder Roofing, and "Alder Street School" does not.
            goes_on = _OF_ANOTHER_NAME.match(text, piece.end())
            is_whole = any(len(words) == 1 for words, _ in namesakes)
            may_be_short = len(keys[at]) >= SHORTEST_FIRST_WORD and piece[0][0].isupper() and not goes_on
            if longest > 1 or (longest and (is_whole or may_be_short)):
                last = at + longest - 1
                last += last + 1 < len(pieces) and is_ending(pieces[last + 1][0])
                span = piece.start(), pieces[last].end()
                yield from ((*span, name) for length, name in lengths if length == longest)


class OtherNames(Generic[Bearer]):
    """Trading names and people. Both the first word and the last must be there: "Dana" may be anybody."""

    def __init__(self, pairs: Iterable[tuple[str, Bearer]]) -> None:
        self._by_first_word: defaultdict[str, list[tuple[str, Bearer]]] = defaultdict(list)
        for name, bearer in pairs:
            if words := [word.rstrip(".") for word in name_words(name)]:
                self._by_first_word[words[0]].append((words[-1], bearer))

    def bearers_in(self, text: str) -> list[Bearer]:
        words = dict.fromkeys(_keys(_PIECE.findall(text))) if self._by_first_word else {}
        return [one for word in words for last, one in self._by_first_word.get(word, ()) if last in words]


def capitalised_in(text: str) -> list[str]:
    """Each run of capitalised words, as a firm's name is."""
    return list(dict.fromkeys(_CAPITALISED.findall(text)))


def trades_in(text: str) -> tuple[str, ...]:
    """The first letters of each trade by which it calls a firm: "the roofer", "our earthwork sub"."""
    return tuple("".join(found).lower()[:_STEM] for found in _A_TRADESMAN.findall(text))


def works_at(name: str, trades: tuple[str, ...]) -> bool:
    return any(word.startswith(trades) for word in name_words(name)[1:])


def _keys(words: Iterable[str]) -> list[str]:
    return [name_key(re.sub("['’]s$", "", word)) for word in words]


def _in_common(typed: list[str], name: tuple[str, ...]) -> int:
    for at, (ours, theirs) in enumerate(zip(typed, name, strict=False)):
        if ours != theirs and not (abbreviates(ours, theirs) or abbreviates(theirs, ours)):
            return at
    return min(len(typed), len(name))
