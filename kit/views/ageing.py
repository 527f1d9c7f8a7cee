"""How long the money has been held. The bands are for the meeting: none of them is a legal time limit."""

from collections.abc import Sequence

from kit.views.chase import total_held
from kit.views.outstanding import Outstanding
from kit.views.tally import Held
from kit.views.trends import AGES, NO_HOLD_DATE


def ageing(payments: Sequence[Outstanding]) -> dict[str, Held]:
    """Every band, and `NO_HOLD_DATE` if any payment has no day to count from."""
    found: dict[str, list[Outstanding]] = {band: [] for band in AGES}
    for one in payments:
        bands = (band for band, last in AGES.items() if one.days_held is not None and one.days_held <= last)
        found.setdefault(next(bands, NO_HOLD_DATE), []).append(one)
    return {band: total_held(own) for band, own in found.items()}
