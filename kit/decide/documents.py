"""What the waiting documents do for open items on their judging dates."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from kit.domain.columns import DATE, Bools, Dates, nulls
from kit.domain.document_kinds import KINDS
from kit.domain.formatting import day
from kit.domain.grouping import per_value
from kit.domain.tables import conformed

_BEST = {"document": "str", "received_on": DATE, "shortfall": "str"}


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
    if matches.empty:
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
    starts, ends, checked = (
        per_value(matches[name], day) for name in ("effective_on", "expires_on", "checked")
    )
    what = per_value(matches["kind"], lambda kind: KINDS[kind].what_expires)
    has_expired = matches["expires_on"] < matches["judged_on"]
    has_not_started = matches["effective_on"] > matches["judged_on"]
    was_seen = (
        matches["must_follow_check"]
        & matches["checked"].notna()
        & ~(matches["received_on"] > matches["checked"])
    )
    return (
        ("This is the " + what + " that expired on " + ends + ".")
        .where(has_expired)
        .fillna(matches["shortfall"])
        .fillna(("This cover does not start until " + starts + ".").where(has_not_started))
        .fillna(("A copy that is newer than our check of " + checked + " is needed.").where(was_seen))
    )
