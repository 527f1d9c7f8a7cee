"""How each item stands on a day, once its dates of cover are taken into account."""

from typing import NamedTuple

import numpy as np

from kit.domain.columns import NO_DATE, Bools, Dates
from kit.link.items.values import ItemValues


class CoverOnDay(NamedTuple):
    cleared: Bools
    open: Bools  # an item that is neither cleared nor open is unknown, or not on file
    lapsed_on: Dates  # the last covered day, where that is past
    not_started: Bools  # its cover begins after the day
    undated: Bools  # it has an expiry date, but the judging date is unknown

    @property
    def lapsed(self) -> Bools:
        return ~np.isnat(self.lapsed_on)


def standing(item: ItemValues, day: Dates) -> CoverOnDay:
    """`expires_on` is the last covered day. Cover that has not started does not end a lapse."""
    if item.has_cover_dates:
        past = (item.satisfied | item.expired) & (day > item.expires_on)
        not_started = item.satisfied & (day < item.covered_from) & ~(day <= item.previous_expiry)
        undated = item.satisfied & ~np.isnat(item.expires_on) & np.isnat(day)
        lapsed_on = np.where(past, item.expires_on, np.where(not_started, item.previous_expiry, NO_DATE))
    else:  # as in most registers; comparing dates is the slow part
        past = not_started = undated = np.zeros(len(day), bool)
        lapsed_on = item.expires_on
    in_order = item.satisfied & ~(past | not_started | undated | item.expires_on_unknown)
    flagged = item.on_file & ~(item.satisfied | item.waived | item.flag_unknown)
    return CoverOnDay(
        cleared=in_order | item.waived,
        open=flagged | past | not_started,
        lapsed_on=lapsed_on,
        not_started=not_started,
        undated=undated,
    )


def item_exists(item: ItemValues, day: Dates) -> Bools:
    """False for an item made from a memo, once the broader item on file has expired."""
    return ~(day > item.stands_until) if item.has_cover_dates else np.ones(len(day), bool)
