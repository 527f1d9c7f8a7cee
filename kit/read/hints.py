"""The few words that are kept of a file that was not recognised, to tell whose it is."""

from collections.abc import Iterable
from itertools import islice

from kit.formats.text import storable
from kit.text.firms import TRADE
from kit.text.masking import mask
from kit.text.mentions import capitalised_in
from kit.text.tax_numbers import masked_hint

_OPENING = 400  # characters
_SEARCHED = 20_000
_MOST_FIRMS = 10
_MOST_LINES = 60


def hint_of(*texts: str) -> str:
    """Their opening, and the firms that are named further on."""
    lines = (" ".join(text[:_SEARCHED].split()) for text in texts)
    whole = masked_hint(storable("\n".join(filter(None, lines))))
    opening = whole[:_OPENING]
    firms = (name for name in capitalised_in(whole) if TRADE.search(name) and name not in opening)
    return " … ".join([opening, *list(firms)[:_MOST_FIRMS]])


def kept_lines(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(mask(masked_hint(storable(line))) for line in islice(filter(str.strip, lines), _MOST_LINES))
