"""Dates that cannot be right. They become unknown, whichever reader gave them."""

import numpy as np
import pandas as pd

from kit.domain.agreement import made_unknown
from kit.domain.columns import DAY, Bools, values_at
from kit.domain.masks import among, marked
from kit.domain.records import CLEARED_FLAGS
from kit.link.context import Context

_LONG_BEFORE = 10 * 366 * DAY
_A_YEAR = 366 * DAY
_AFTER_DRAWN = "A date here is later than the file's export date, so it is unknown. Correct it."
_PLACEHOLDER = (
    "A date here is over ten years before the rest, so it was taken for a slip or a placeholder, and is "
    "unknown. Correct it, or leave it blank."
)


def plausible_holds(holds: pd.DataFrame, context: Context) -> pd.DataFrame:
    return _plausible(
        holds, ["hold_set_on", "released_on"], holds["drawn_on"], np.ones(len(holds), bool), context
    )


def plausible_items(items: pd.DataFrame, holds: pd.DataFrame, context: Context) -> pd.DataFrame:
    """A tracker may be newer than the holds, so only a payment's own items are checked by its export date."""
    drawn_on = values_at(holds["drawn_on"], items["hold"])
    return _plausible(items, ["last_verified", "evidence_received"], drawn_on, _dates_matter(items), context)


def warn_of_unlikely_years(
    items: pd.DataFrame, payments: pd.DataFrame, needed: pd.DataFrame, context: Context
) -> None:
    """Warns of a date years away from the hold date. It is still used, since it can be right."""
    held_on = payments["hold_set_on"].to_numpy()[needed["payment"]]
    checked, received = (
        items[name].to_numpy()[needed["item"]] for name in ("last_verified", "evidence_received")
    )
    dates_matter = _dates_matter(items)[needed["item"]]
    for name, unlikely, said in (
        ("last_verified", checked > held_on + _A_YEAR, "This check is dated over a year after"),
        (
            "last_verified",
            dates_matter & (checked < held_on - 5 * _A_YEAR),
            "This check is dated over five years before",
        ),
        (
            "evidence_received",
            dates_matter & (received < held_on - 5 * _A_YEAR),
            "This document is dated over five years before",
        ),
    ):
        if unlikely.any():
            chosen = marked(needed["item"][unlikely], len(items))
            context.report_rows(
                _at(items, name), chosen, "warning", "unlikely_year", f"{said} the hold. Is the year right?"
            )


def _dates_matter(items: pd.DataFrame) -> Bools:
    """The items whose dates can change a verdict. A W-9 may well have been in order for ten years."""
    return ~among(items["flag_status"], CLEARED_FLAGS) | items["expires_on"].notna().to_numpy()


def _at(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """The rows, each at the line that gave this value."""
    return rows.assign(line=rows[f"{name}_line"].fillna(rows["line"]))


def _plausible(
    rows: pd.DataFrame, names: list[str], drawn_on: "pd.Series[pd.Timestamp]", recent: Bools, context: Context
) -> pd.DataFrame:
    """`recent` marks the rows whose dates cannot be long ago."""
    earliest = np.datetime64(context.usual_day, "s") - _LONG_BEFORE
    for name in names:
        days = rows[name].to_numpy()
        for wrong, said in (
            (days > drawn_on.to_numpy(), _AFTER_DRAWN),
            (recent & (days < earliest), _PLACEHOLDER),
        ):
            if wrong.any():
                context.report_rows(_at(rows, name), wrong, "error", "implausible_date", said)
                rows = made_unknown(rows, pd.DataFrame({name: wrong}))
    return rows
