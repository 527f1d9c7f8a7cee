"""Evidence must answer the reason. Where it does not, the hold itself is the latest word on the item."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from kit.domain import tables
from kit.domain.columns import DATE, DAY, NO_DATE
from kit.domain.facts import TRACKING
from kit.domain.masks import all_null, among, marked
from kit.domain.reason import Fault
from kit.link.context import Context

_LONG_AGO = 60 * DAY  # a paper that came this long before a hold is not the new one that it asks for
_COMPLAINTS = {"item": "int64", "fault": "category", "said_on": DATE, "is_dated": "bool"}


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
    said = tables.of_named_rows(_COMPLAINTS, list(complaints))
    at, said_on, fault = said["item"].to_numpy(), said["said_on"].to_numpy(), said["fault"]
    checked, received, expires = (
        items[name].to_numpy()[at] for name in ("last_verified", "evidence_received", "expires_on")
    )
    is_ours = (context.comes_from(items, *TRACKING) | items["is_implied"].to_numpy())[at]
    is_old = (received < said_on - _LONG_AGO) & np.isnat(expires) & all_null(items, "period")[at]
    is_grave = among(fault, ["cancelled", "deficient"]) | (among(fault, ["unsigned"]) & ~np.isnat(expires))
    is_grave |= among(fault, ["outdated"]) & is_old
    is_unanswered = is_ours & is_grave & ~((checked > said_on) | (received > said_on))
    stands = is_unanswered & among(items["flag_status"], ["satisfied", "expired"])[at]
    # Nothing says whether such a document is the faulty one or its replacement.
    may_be_new = stands & ~said["is_dated"].to_numpy() & ~np.isnat(received)

    flags, overruled = items["flag_status"].array.copy(), marked(at[stands], len(items))
    flags[at[is_ours & flags.isna()[at]]] = "open"
    flags[overruled] = "deficient"
    flags[at[may_be_new]] = "awaiting_review"
    faulted_on = np.full(len(items), NO_DATE)
    np.fmax.at(faulted_on, at[is_unanswered], said_on[is_unanswered])
    return items.assign(
        flag_status=flags,
        faulted_on=faulted_on,
        last_verified=items["last_verified"].mask(overruled),
        **{
            name: items[name].to_numpy() | overruled
            for name in ("last_verified_unknown", "no_check_date", "checked_at_hold")
        },
    )
