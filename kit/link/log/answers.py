"""Which of the checks in the log still answer the holds on an item."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date

import pandas as pd

from kit.domain.columns import values_at
from kit.domain.entries import Entry
from kit.domain.names import ref_key
from kit.domain.plain_values import python_tuples
from kit.domain.records import CLEARED_FLAGS


def still_answering(
    checks: Mapping[int, Sequence[Entry]],
    payments: pd.DataFrame,
    items: pd.DataFrame,
    citations: pd.DataFrame,
) -> dict[int, list[Entry]]:
    """A check that cleared an item answers no hold that was set after it, and no later cancellation.

    It does if it gave an expiry date, and the hold says no more than "expired" or "missing".
    """
    if not checks:
        return {}
    cited = citations[citations["item"].isin(list(checks))]
    held = values_at(payments["payment_state"], cited["payment"]) == "held"
    holds = pd.DataFrame(
        {
            "item": cited["item"],
            "invoice": values_at(payments["invoice"], cited["payment"]),
            "set_on": values_at(payments["hold_set_on"], cited["payment"]),
            "listed_on": values_at(payments["first_listed"], cited["payment"]),
        }
    )
    holds_on = defaultdict(list)
    for item, invoice, set_on, listed_on in python_tuples(holds[held]):
        holds_on[item].append((invoice, set_on, set_on or listed_on))
    dates = python_tuples(items[["faulted_on", "cancelled_on"]].take(list(checks)))
    bad_news = dict(zip(checks, dates, strict=True))

    def answers(entry: Entry, item: int) -> bool:
        if entry.flag not in CLEARED_FLAGS or entry.verified is None:
            return True
        day, (faulted_on, cancelled_on) = entry.verified, bad_news[item]
        if cancelled_on and day < cancelled_on:
            return False
        later = [(invoice, set_on) for invoice, set_on, since in holds_on[item] if (since or date.min) > day]
        if all(hold == (ref_key(entry.application_ref or ""), entry.hold_set_on) for hold in later):
            return True  # it was recorded for this very hold, or after every hold
        is_faulted = (faulted_on or date.min) > day
        return not is_faulted and (entry.expires_on is not None or entry.kind == "acceptance")

    return {item: [entry for entry in own if answers(entry, item)] for item, own in checks.items()}
