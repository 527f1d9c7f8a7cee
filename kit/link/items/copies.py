"""One item, given more than once: on two rows, in two copies of a payment, or under several payments."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from kit.domain.agreement import conflicts_among, made_unknown, merge_copies
from kit.domain.columns import Ints, values_at
from kit.domain.grouping import first_rows, group_count, group_numbers
from kit.domain.masks import is_true, marked
from kit.domain.records import ITEM_VALUES
from kit.link.context import Context

_VALUES = [*ITEM_VALUES, "expires_on"]


class Items(NamedTuple):
    rows: pd.DataFrame
    own: pd.DataFrame  # "payment", "item", "line" and "holding", for items listed under a payment


def without_repeats(items: pd.DataFrame, payments: pd.DataFrame, context: Context) -> pd.DataFrame:
    """Rows with one owner and reference are one item. If they disagree, its values are unknown."""
    is_listed = items["hold"].isna()
    group = group_numbers(
        items["payment"], items["owner"] * is_listed, items["source"].where(is_listed), items["ref"]
    )
    if group_count(group) == len(items) and (payments["copies"] == 1).all():
        return items.reset_index(drop=True)
    rows, conflicts = merge_copies(items, group, _VALUES)
    # Where two copies of a payment disagree, only that value is unknown. All of an item's values are
    # unknown if two rows of one copy disagree (`repeated`), or if a copy does not list it (`lacking`).
    copies = np.bincount(group[first_rows(group_numbers(group, items["hold"]))])
    repeated = (np.bincount(group) > copies) & conflicts.any(axis=1).to_numpy()
    lacking = is_true(values_at(payments["copies"].astype("Int64"), rows["payment"]) > copies)
    said = "This requirement is listed again with other values, so they are all unknown. Keep one row."
    context.report_rows(items, repeated[group], "error", "repeated_item", said)
    rows = made_unknown(rows, pd.DataFrame(dict.fromkeys(ITEM_VALUES, repeated | lacking)))
    return rows.assign(holding=marked(group[items["holding"]], len(rows)))


def shared_once(items: pd.DataFrame, context: Context) -> Items:
    """Merges an item that a register repeats, with the same values, under several payments of one payee."""
    shareable = items["hold"].notna() & items["payee"].notna()
    shareable &= (items["has_reference"] & context.comes_from(items, "register")) | (
        items["scope"] != "payment"
    )
    if not shareable.any():
        return Items(items, _own(items, items.index.to_numpy()))
    within = [
        items[key].where(items["scope"] == scope)
        for key, scope in (("job", "project"), ("contract", "subcontract"))
    ]
    alone = np.where(shareable, 0, np.arange(len(items)) + 1)
    group = group_numbers(alone, items["source"], items["payee"], *within, items["ref"])
    if group_count(group) == len(items):
        return Items(items, _own(items, group))
    differs = np.asarray(conflicts_among(items, group, _VALUES).to_numpy().any(axis=1))
    if differs.any():
        group = group_numbers(group, np.where(differs[group], np.arange(len(items)) + 1, 0))
    rows, _ = merge_copies(items, group, ["job", "contract", "invoice"])
    widened = (np.bincount(group) > 1) & (rows["scope"] == "payment")
    return Items(rows.assign(scope=rows["scope"].mask(widened, "payee")), _own(items, group))


def _own(copies: pd.DataFrame, item: Ints) -> pd.DataFrame:
    own = copies[["payment", "line", "holding"]].assign(item=item)[copies["hold"].notna()]
    return own.assign(payment=own["payment"].to_numpy(np.int64))
