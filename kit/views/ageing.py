"""How long the money has been held. The bands are for the meeting: none of them is a legal time limit."""

from bisect import bisect_left
from collections.abc import Sequence

from kit.views.chase import total_held
from kit.views.outstanding import Outstanding
from kit.views.tally import Held

BANDS = ("Up to 30 days", "31 to 60 days", "61 to 90 days", "Over 90 days")
NOT_KNOWN = "Not known"
_LAST_DAYS = (30, 60, 90)


def ageing(payments: Sequence[Outstanding]) -> dict[str, Held]:
    """Every band, and `NOT_KNOWN` if any payment has no day to count from."""
    found: dict[str, list[Outstanding]] = {band: [] for band in BANDS}
    for one in payments:
        band = NOT_KNOWN if one.days_held is None else BANDS[bisect_left(_LAST_DAYS, one.days_held)]
        found.setdefault(band, []).append(one)
    return {band: total_held(own) for band, own in found.items()}
