"""What the waiting documents do for open items on their judging dates."""

import pandas as pd

from kit.domain.formatting import day
from kit.domain.tables import DATE, Bools, Dates, conformed, nulls, per_value

# For each cited row: its best document. If that has a `shortfall`, no document covers the item.
EFFECTS = {"document": "str", "received_on": DATE, "shortfall": "str", "covers": "bool"}

_WHAT_EXPIRES = {"certificate_of_insurance": "policy", "other": "one"}


def document_effects(
    matches: pd.DataFrame, rows: pd.DataFrame, is_open: Bools, checked: Dates, judged_on: Dates
) -> pd.DataFrame:
    """`rows` have a "payment" and an "item". Returns each row's best document, or nulls."""
    if matches.empty:
        return nulls(EFFECTS, len(rows))
    wanted = rows[["payment", "item"]].assign(row=rows.index, checked=checked, judged_on=judged_on)[is_open]
    found = wanted.merge(matches[matches["unread"].isna()])
    found = found.assign(shortfall=shortfalls(found))
    found = found.assign(falls_short=found["shortfall"].notna())
    # Whoever recorded a check after the document was imported has seen it.
    found = found[found["falls_short"] | ~found["checked_since"]]
    best_first = found.sort_values(["falls_short", "received_on", "document"], ascending=[True, False, True])
    best = best_first.drop_duplicates("row")
    effects = conformed(EFFECTS, best).set_axis(best["row"].to_numpy()).reindex(rows.index)
    return effects.assign(covers=effects["document"].notna() & effects["shortfall"].isna())


def shortfalls(matches: pd.DataFrame) -> "pd.Series[str]":
    """Why each match falls short, if it does, in a sentence for the payee.

    `matches` needs two added columns: "judged_on", and "checked" for the item's last check.
    """
    starts, ends, checked = (
        per_value(matches[name], day) for name in ("effective_on", "expires_on", "checked")
    )
    what = per_value(matches["kind"], lambda kind: _WHAT_EXPIRES.get(kind, kind))
    has_expired = matches["expires_on"] < matches["judged_on"]
    has_not_started = matches["effective_on"] > matches["judged_on"]
    was_seen = matches["must_follow_check"] & ~(matches["received_on"] > matches["checked"])
    return (
        ("This is the " + what + " that expired on " + ends + ".")
        .where(has_expired)
        .fillna(matches["shortfall"])
        .fillna(("This cover does not start until " + starts + ".").where(has_not_started))
        .fillna(("A copy that is newer than our check of " + checked + " is needed.").where(was_seen))
    )
