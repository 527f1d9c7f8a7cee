"""The few words that are kept of a file that was not recognised, to tell whose it is."""

import re

from kit.formats.text import storable
from kit.text.firms import TRADE
from kit.text.tax_numbers import masked_hint

_OPENING = 400  # characters
_SEARCHED = 20_000
_MOST_FIRMS = 10
_CAPITALISED = re.compile(r"[A-Z][\w'.-]*(?: (?:& )?[A-Z][\w'.-]*){1,5}")


def hint_of(*texts: str) -> str:
    """Their opening, and the firms that are named further on."""
    lines = (" ".join(text[:_SEARCHED].split()) for text in texts)
    whole = masked_hint(storable("\n".join(filter(None, lines))))
    opening = whole[:_OPENING]
    firms = (name for name in _CAPITALISED.findall(whole) if TRADE.search(name) and name not in opening)
    return " … ".join([opening, *list(dict.fromkeys(firms))[:_MOST_FIRMS]])
