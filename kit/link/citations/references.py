"""Hold files name their own items by reference, so all their citations are found by one join."""

import pandas as pd

from kit.domain.columns import Bools, values_at
from kit.domain.grouping import per_value
from kit.domain.masks import is_true, marked
from kit.domain.names import ref_key
from kit.link.context import Context
from kit.link.items.copies import Items


def only_references(reasons: pd.DataFrame, payments: pd.DataFrame, context: Context) -> Bools:
    """Which reasons belong to a payment whose reasons are all item references."""
    in_words = reasons["reference"].fillna("").eq("") | reasons["memo"].notna() | reasons["code"].notna()
    # Matching a hold report's jobs needs every payment's project, so then no payment takes this shortcut.
    has_more = payments["cites_open_items"] | bool(context.sources("holds"))
    has_more |= marked(reasons["payment"][in_words], len(payments))
    return is_true(~values_at(has_more, reasons["payment"]))


def cited_by_reference(reasons: pd.DataFrame, found: Items) -> pd.DataFrame:
    """Citations, in the reasons' order. A reference that names none of its payment's items has no item."""
    own = found.own[["payment", "item"]].astype("Int64")
    own["ref"] = values_at(found.rows["ref"], own["item"]).astype("str")
    named = reasons.assign(ref=per_value(reasons["reference"], ref_key)).drop_duplicates(["payment", "ref"])
    cited = named.merge(own.drop_duplicates(), how="left", on=["payment", "ref"])
    has_no_item = cited["item"].isna()
    return cited.assign(
        item_ref=cited["reference"].where(has_no_item), record_unknown=cited["may_be_unread"] & has_no_item
    )
