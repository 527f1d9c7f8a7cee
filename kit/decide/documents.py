"""What the waiting documents do for open items on their judging dates."""

from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from kit.domain.columns import DATE, Bools, Dates, nulls
from kit.domain.document_kinds import KINDS, DocumentKind
from kit.domain.formatting import day
from kit.domain.plain_values import python_tuples
from kit.domain.tables import conformed

_BEST = {"document": "str", "received_on": DATE, "shortfall": "str"}
_OF_SHORTFALL = [
    *("kind", "shortfall", "must_follow_check"),
    *("effective_on", "expires_on", "received_on", "checked", "judged_on"),
]


class Effects(NamedTuple):
    """For each cited row: its best document, or null. If that has a shortfall, none covers the item."""

    document: ExtensionArray
    received_on: Dates
    shortfall: ExtensionArray
    covers: Bools


def document_effects(
    matches: pd.DataFrame, rows: pd.DataFrame, is_open: Bools, checked: Dates, judged_on: Dates
) -> Effects:
    """`rows` have a "payment" and an "item"."""
    if matches.empty or not is_open.any():
        no_text = nulls(len(rows), "str")
        return Effects(no_text, nulls(len(rows), DATE), no_text, np.zeros(len(rows), bool))
    wanted = rows[["payment", "item"]].assign(row=rows.index, checked=checked, judged_on=judged_on)[is_open]
    found = wanted.merge(matches[matches["unread"].isna()])
    found = found.assign(shortfall=shortfalls(found))
    found = found.assign(falls_short=found["shortfall"].notna())
    # Whoever recorded a check after the document was imported has seen it.
    found = found[found["falls_short"] | ~found["checked_since"]]
    best_first = found.sort_values(["falls_short", "received_on", "document"], ascending=[True, False, True])
    best = best_first.drop_duplicates("row")
    best = conformed(_BEST, best).set_axis(best["row"].to_numpy()).reindex(rows.index)
    covers = (best["document"].notna() & best["shortfall"].isna()).to_numpy()
    return Effects(best["document"].array, best["received_on"].to_numpy(), best["shortfall"].array, covers)


def shortfalls(matches: pd.DataFrame) -> "pd.Series[str]":
    """Why each match falls short, if it does, in a sentence for the payee.

    `matches` needs two added columns: "judged_on", and "checked" for the item's last check.
    """
    found = [_shortfall(*row) for row in python_tuples(matches[_OF_SHORTFALL])]
    return pd.Series(found, matches.index, "str")


def _shortfall(
    kind: DocumentKind,
    shortfall: str | None,
    must_follow_check: bool,
    *dates: date | None,
) -> str | None:
    starts, ends, received, checked, judged_on = dates
    if ends and judged_on and ends < judged_on:
        return f"This is the {KINDS[kind].what_expires} that expired on {day(ends)}."
    if shortfall is not None:
        return shortfall
    if starts and judged_on and starts > judged_on:
        return f"This cover does not start until {day(starts)}."
    if must_follow_check and checked and not (received and received > checked):
        return f"A copy that is newer than our check of {day(checked)} is needed."
    return None
