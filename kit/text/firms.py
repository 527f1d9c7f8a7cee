"""Firms' names: legal endings, abbreviations, initials, and the trading name after a "dba"."""

import re
from functools import lru_cache
from itertools import takewhile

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

_USUAL_ABBREVIATION = re.compile(
    r"[^aeiouy]{2,5}|assoc|bros|conc|const|constr|contr|demo|dev|elec|elect|ent|excav|fab|ind|insul|mech|"
    r"plumb|prot"
)
_ANOTHER_FIRM = re.compile(
    r"supply|wholesale|materials|rentals?|equipment|distributors|holdings|north|south|east|west|ii|of"
)
_SPELT_OUT = {"a/c": "air conditioning", "p&h": "plumbing heating", "hvac": "heating air"}
_MOST_INITIALS = 5
_FORM = re.compile(r"(?<=\w{4})(?:es?|s|al|ing|ion|ions|ors|ers)$")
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
    return name_key(_plain(name)) or word_key(name)


def is_short_for(one: str, other: str) -> bool:
    """Whether two names are alike but for endings, initials, words left out and usual abbreviations.

    "Quintero", "J. Quintero Mech." and "Quintero Mechanical Services, Inc." are all alike. "Quintero Supply"
    is another firm.
    """
    shorter, longer = sorted((name_words(one), name_words(other)), key=len)
    if not shorter or shorter[0] != longer[0]:
        return False
    rest = iter(longer[1:])
    left_out = set(longer[1 if shorter[1:] else 2 :]) - set(shorter)
    is_same_trade = not any(map(_ANOTHER_FIRM.fullmatch, left_out))
    return is_same_trade and all(any(_are_one_word(word, other) for other in rest) for word in shorter[1:])


@lru_cache(maxsize=1 << 16)
def name_words(name: str) -> tuple[str, ...]:
    """The keys of the words that tell a firm apart. An abbreviation keeps its full stop."""
    first, *rest = _plain(name).split() or [""]
    spelt = " ".join([first, *(_SPELT_OUT.get(word, word) for word in rest)])
    words = [key + ("." if word.endswith(".") else "") for word in spelt.split() if (key := name_key(word))]
    has_initial = len(words) > 2 and len(words[0].rstrip(".")) == 1 and len(words[1].rstrip(".")) > 1
    return tuple(words[has_initial:])


@lru_cache(maxsize=1 << 16)
def run_together(name: str) -> tuple[str, ...]:
    """The keys of its words, with any letters at its start as one: "P. S. E." and "PS&E" are "pse"."""
    words = [key for word in _plain(name).split() if (key := name_key(word))]
    letters = list(takewhile(lambda word: len(word) == 1, words))
    return ("".join(letters), *words[len(letters) :]) if letters else tuple(words)


@lru_cache(maxsize=1 << 16)
def initials(name: str) -> tuple[str, ...]:
    """What it may be shortened to: the first letters of its first two words, its first three, and so on."""
    letters = "".join(
        word[0] for word in re.findall(r"[^\W\d_][\w']*", _THE_OR_AND.sub(" ", name.casefold()))
    )
    return tuple(letters[:length] for length in range(2, min(len(letters), _MOST_INITIALS) + 1))


def are_initials(short: str, name: str) -> bool:
    """Whether "PSE Inc", "PSE Erectors" or "PS Erectors" may stand for "Pacific Steel Erectors"."""
    letters, *rest = run_together(short) or [""]
    if len(letters) > _MOST_INITIALS or letters not in initials(name):
        return False
    words = run_together(name)
    if not rest:
        return len(letters) >= min(len(words), 3)
    return any(rest[0] == word or abbreviates(rest[0], word) for word in words[1:])


def abbreviates(short: str, word: str) -> bool:
    """Whether one key is some of the other's letters, in order, from its first: "ctr" and "center"."""
    letters = iter(word)
    return (
        len(short) > 1 and short.isalpha() and short[0] == word[:1] and all(one in letters for one in short)
    )


@lru_cache(maxsize=1 << 16)
def _plain(name: str) -> str:
    """In small letters, without its legal ending, "the" or "and"."""
    return _THE_OR_AND.sub(" ", _ENDINGS.sub("", name.casefold()))


def _are_one_word(one: str, other: str) -> bool:
    short, word = sorted((one.rstrip("."), other.rstrip(".")), key=len)
    is_abbreviation = bool(_USUAL_ABBREVIATION.fullmatch(short)) or f"{short}." in (one, other)
    is_another_form = _FORM.sub("", short) == _FORM.sub("", word)  # "Landscape" and "Landscaping"
    return is_another_form or (is_abbreviation and abbreviates(short, word))


def trading_names(name: str) -> list[str]:
    """The names on both sides of a "dba": "Ruiz LLC dba Ace Tile" has "Ruiz LLC" and "Ace Tile"."""
    return [side for side in _BETWEEN_NAMES.split(name) if name_key(side)]
