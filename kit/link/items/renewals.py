"""Renewals: of several rows for one insurance policy or licence, the one that expires last is the item."""

import numpy as np
import pandas as pd

from kit.domain.columns import DAY, NO_DATE, Bools
from kit.domain.grouping import group_numbers, per_value
from kit.domain.masks import is_true, passing
from kit.domain.names import number_key
from kit.domain.records import CLEARED_FLAGS
from kit.reasons.requirements import Requirements

RENEWAL_DAYS = 60  # a document that comes this close to an expiry date may be the renewal
_HALF_A_YEAR, _SAME_DAY = 365.25 / 2, 3  # days


def latest_cover(items: pd.DataFrame, requirements: Requirements) -> pd.DataFrame:
    """Drops the rows that were renewed, and keeps the dates of any gap in cover.

    `covered_from` is the first day after the latest gap, and `previous_expiry` the last day before it.
    """
    items = items.assign(covered_from=items["effective_on"], previous_expiry=NO_DATE)
    if items["expires_on"].isna().all():
        return items
    policy = per_value(items["policy_number"], number_key, "category").where(items["part"].isna())
    # Two rows of plain "insurance" may be two coverages, unless they have one policy number.
    is_vague = items["part"].isna() & passing(items["item_class"], requirements.has_parts) & policy.isna()
    is_dated = (items["expires_on"].notna() & items["item_class"].notna() & ~is_vague).to_numpy()
    cover = group_numbers(
        *(items[name] for name in ("owner", "item_class", "part", "period", "supplier")), policy, is_dated
    )
    if not (is_repeated := is_dated & (np.bincount(cover)[cover] > 1)).any():
        return items
    dated = items.assign(cover=cover)[is_repeated].sort_values("expires_on", kind="stable")

    expiries = dated.groupby("cover")["expires_on"]
    before = expiries.shift()
    starts = dated.assign(previous_expiry=before)[before.isna() | (dated["effective_on"] > before + DAY)]
    latest_start = starts.drop_duplicates("cover", keep="last").set_index("cover")
    for name in ("covered_from", "previous_expiry"):
        items.loc[dated.index, name] = latest_start.loc[dated["cover"], name].to_numpy()
    # The row of a cover that has run out was rightly "expired", and says nothing about its renewal. But
    # one that was checked later corrects the other, unless that shows a later start.
    latest = dated.drop_duplicates("cover", keep="last").set_index("cover").loc[dated["cover"]]
    latest = latest.set_axis(dated.index)
    is_later = dated["last_verified"] > latest["last_verified"]
    is_a_new_term = latest["effective_on"].notna() & ~(dated["effective_on"] >= latest["effective_on"])
    corrects = (is_later | _was_added_since(dated, latest)) & ~is_a_new_term
    # Cover that began months before the other ran out is a second policy, such as one for a single job.
    overlaps = latest["effective_on"] < dated["expires_on"] - RENEWAL_DAYS * DAY
    is_another = overlaps & ~dated["flag_status"].isin(CLEARED_FLAGS)
    return items.drop(dated.index[(dated["expires_on"] < latest["expires_on"]) & ~corrects & ~is_another])


def _was_added_since(rows: pd.DataFrame, latest: pd.DataFrame) -> Bools:
    """It stands below the other or in another table, and does not end a whole policy term before it."""
    may_be_later = (rows["source"] != latest["source"]) | (rows["line"] > latest["line"])
    days = (latest["expires_on"] - rows["expires_on"]).dt.days
    # Last year's row would not repeat this year's date for another coverage.
    is_same = is_true((days == 0) & (rows["source"] == latest["source"]) & (rows["line"] != latest["line"]))
    alike = group_numbers(rows["owner"], rows["item_class"])
    is_a_term_before = ((days + _SAME_DAY) % _HALF_A_YEAR <= 2 * _SAME_DAY) & ~np.isin(alike, alike[is_same])
    return is_true(may_be_later & ~is_a_term_before & ~(rows["last_verified"] < latest["last_verified"]))
