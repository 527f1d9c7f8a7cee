"""Evidence must answer the reason. Where it does not, the hold itself is the latest word on the item."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

import pandas as pd

from kit.domain.columns import DATE, DAY, Bools
from kit.domain.facts import TRACKING
from kit.domain.masks import marked
from kit.domain.reason import Fault
from kit.link.context import Context

_LONG_AGO = 60 * DAY  # a paper that came this long before a hold is not the new one that it asks for


class Complaint(NamedTuple):
    """What a held payment's reason says of an item."""

    item: int
    fault: Fault
    said_on: date
    is_dated: bool  # otherwise `said_on` is only the day on which the hold was first listed


def with_complaints(items: pd.DataFrame, complaints: Iterable[Complaint], context: Context) -> pd.DataFrame:
    """What a hold says is missing stays owed while its cell is not understood.

    A later expiry date answers "expired" and "missing". A tick answers "not signed" too. Any other fault
    needs a check or a document from after the hold.
    """
    said = pd.DataFrame(list(complaints), columns=list(Complaint._fields)).astype(
        {"item": "int64", "said_on": DATE}
    )
    said = said[
        context.comes_from(items, *TRACKING)[said["item"]] | items["is_implied"].to_numpy()[said["item"]]
    ]
    item = items.iloc[said["item"].to_numpy()].set_axis(said.index)
    is_grave = said["fault"].isin(["cancelled", "deficient"]) | (
        (said["fault"] == "unsigned") & item["expires_on"].notna()
    )
    is_old = (item["evidence_received"] < said["said_on"] - _LONG_AGO) & item["expires_on"].isna()
    is_grave |= (said["fault"] == "outdated") & is_old & item["period"].isna()
    is_answered = (item["last_verified"] > said["said_on"]) | (item["evidence_received"] > said["said_on"])
    stands = is_grave & ~is_answered & item["flag_status"].isin(["satisfied", "expired"])
    # Nothing says whether such a document is the faulty one or its replacement.
    may_be_new = stands & ~said["is_dated"] & item["evidence_received"].notna()

    def having(chosen: "pd.Series[bool]") -> Bools:
        return marked(said["item"][chosen], len(items))

    flags = items["flag_status"].mask(having(item["flag_status"].isna()), "open")
    flags = flags.mask(having(stands), "deficient").mask(having(may_be_new), "awaiting_review")
    faulted_on = said[is_grave & ~is_answered].groupby("item")["said_on"].max().reindex(items.index)
    overruled = having(stands)
    return items.assign(
        flag_status=flags,
        faulted_on=pd.Series(faulted_on, dtype=DATE),
        last_verified=items["last_verified"].mask(overruled),
        **{
            name: items[name] | overruled
            for name in ("last_verified_unknown", "no_check_date", "checked_at_hold")
        },
    )
