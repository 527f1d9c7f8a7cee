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


def trading_names(name: str) -> list[str]:
    """The names on both sides of a "dba": "Ruiz LLC dba Ace Tile" has "Ruiz LLC" and "Ace Tile"."""
    return [side for side in _BETWEEN_NAMES.split(name) if name_key(side)]
