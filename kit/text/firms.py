"""Firms' names: their legal endings, and the trading name after a "dba"."""

import re
from functools import lru_cache

from kit.domain.names import name_key, word_key

# Two patterns to build others from. Both are in small letters, so use them with `re.IGNORECASE`.
ENDING = (
    r"(?:p\.?l\.?l\.?c|l\.?l\.?c|l\.?l\.?p|l\.?p|p\.?c|plc"
    r"|incorporated|inc|corporation|corp|company|co|limited|ltd)\b"
)
DBA = r"(?:d[./]?b[./]?a\.?|doing business as|t/a|a/?k/?a|f/?k/?a)"

# A word that marks a name as a firm's.
TRADE = re.compile(
    rf"(?<![\w'])(?:{ENDING}|"
    r"sons|brothers|bros|group|enterprises|"
    r"electric(?:al)?|plumbing|mechanical|hvac|heating|air|"
    r"concrete|masonry|steel|erectors|iron(?:works)?|metals?|"
    r"roofing|drywall|acoustics?|painting|painters|coatings|"
    r"glass|glazing|sitework|excavati\w+|earthworks?|paving|"
    r"landscap\w+|flooring|floors|tile|carpentry|framing|"
    r"millwork|cabinet\w*|insulation|waterproofing|demolition|"
    r"fire protection|sprinklers?|elevators?|doors?|fenc\w+|"
    r"scaffold\w*|rebar|welding|fabricat\w+|grading|utilities|"
    r"contract(?:ing|ors?)|construction|builders|services|"
    r"systems|supply|interiors|specialties|industries|controls|"
    r"trucking|hauling|cranes?|rigging|stucco|plaster\w*|"
    r"siding|stone\w*|asphalt|drilling|piping|lumber|solutions"
    r"|materials?|wholesale|aggregates?|ready.?mix|rentals?|distribut\w+|gypsum|hardware)(?!\w)",
    re.IGNORECASE,
)

_SHORTEST_STEM = 3  # letters
_ENDINGS = re.compile(rf"(?:[\s,](?:(?:and|&) )?{ENDING}\.?,?){{1,3}}[\s.]*$", re.IGNORECASE)
_THE_OR_AND = re.compile(r"^the\s|\sand\s|, ?the$")
_BETWEEN_NAMES = re.compile(rf"[\s,(]{{1,3}}{DBA}[\s:]+", re.IGNORECASE)


def is_ending(word: str) -> bool:
    return bool(re.fullmatch(rf"{ENDING}\.?", word, re.IGNORECASE))


def has_ending(name: str) -> bool:
    """Whether it ends as only a firm's name does: "Ace Tile, Inc."."""
    return bool(_ENDINGS.search(name))


@lru_cache(maxsize=1 << 16)
def loose_key(name: str) -> str:
    """A name without its legal ending, and with "&" and "and" alike."""
    return name_key(_THE_OR_AND.sub(" ", _ENDINGS.sub("", name.casefold()))) or word_key(name)


def is_short_for(one: str, other: str) -> bool:
    """Whether two names are alike but for endings, initials, later words left out and words cut short.

    "Quintero", "J. Quintero Mech." and "Quintero Mechanical Services, Inc." are all alike.
    """
    ours, theirs = name_words(one), name_words(other)
    rest = zip(ours[1:], theirs[1:], strict=False)
    return bool(ours) and ours[:1] == theirs[:1] and all(_is_cut_short(*pair) for pair in rest)


@lru_cache(maxsize=1 << 16)
def name_words(name: str) -> tuple[str, ...]:
    """The keys of the words that tell a firm apart."""
    words = [name_key(word) for word in _THE_OR_AND.sub(" ", _ENDINGS.sub("", name.casefold())).split()]
    words = [word for word in words if word]
    has_initial = len(words) > 2 and len(words[0]) == 1 and len(words[1]) > 1
    return tuple(words[has_initial:])


def abbreviates(short: str, word: str) -> bool:
    """Whether one key is some of the other's letters, in order, from its first: "ctr" and "center"."""
    letters = iter(word)
    return (
        len(short) > 1 and short.isalpha() and short[0] == word[:1] and all(one in letters for one in short)
    )


def _is_cut_short(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    stem = shorter.removesuffix("e")  # "Landscape" and "Landscaping"
    return shorter == longer or (len(stem) >= _SHORTEST_STEM and stem.isalpha() and longer.startswith(stem))


def trading_names(name: str) -> list[str]:
    """The names on both sides of a "dba": "Ruiz LLC dba Ace Tile" has "Ruiz LLC" and "Ace Tile"."""
    return [side for side in _BETWEEN_NAMES.split(name) if name_key(side)]
