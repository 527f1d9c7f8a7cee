"""A document log: the latest document that belongs to an item is that item's evidence."""

import numpy as np
import pandas as pd

from kit.domain.columns import Bools
from kit.domain.masks import differ, equal
from kit.domain.problems import Problem
from kit.link.context import Context
from kit.link.items.naming import with_periods, with_requirements
from kit.link.parties.owners import Owners, reference_keys

_NARROWING = ["job", "contract", "invoice", "period"]
_COMPARED = {"payee": "Int64", **dict.fromkeys(["item_class", "part", *_NARROWING], "str")}
_EVIDENCE = {
    "evidence_received": "received_on",
    "evidence_received_unknown": "received_on_unknown",
    "evidence_received_line": "line",
    "evidence_source": "source",
}


def with_receipts(
    items: pd.DataFrame, receipts: pd.DataFrame, owners: Owners, context: Context
) -> pd.DataFrame:
    """A document log applies to the items of every source, so it clears `no_evidence_log` on them all."""
    if not any(table.kind == "documents" for table in context.tables):
        _report_no_log(items, context)
        return items
    receipts = with_periods(
        with_requirements(owners.with_keys(receipts).dropna(subset="payee"), context), context
    )
    tracked = items["item_class"][items["is_paperwork"]].unique()
    context.ask(
        receipts,
        ~receipts["item_class"].isin([*context.policy.classes, *tracked]),
        "requirement",
        "requirements",
    )
    pairs = _pairs(items, receipts)
    context.report_rows(
        receipts,
        ~receipts.index.isin(pairs["receipt"]),
        "warning",
        "document_unplaced",
        "This document fits no requirement on file, so it is not used. Give it the same payee, subcontract, "
        "requirement and period as the row that it is for.",
    )
    found = receipts.loc[pairs["receipt"]].assign(item=pairs["item"].to_numpy())
    found = found.assign(sorted_by=_sortable_date(found, "received_on")).sort_values(
        "sorted_by", kind="stable"
    )
    latest = found.drop_duplicates("item", keep="last").set_index("item")
    latest = latest[latest["sorted_by"] > _sortable_date(items.loc[latest.index], "evidence_received")]
    items = items.assign(no_evidence_log=False, evidence_source=items["evidence_source"].astype("str"))
    for name, column in _EVIDENCE.items():
        items.loc[latest.index, name] = latest[column].astype(items[name].dtype)
    return items


def _pairs(items: pd.DataFrame, receipts: pd.DataFrame) -> pd.DataFrame:
    """Pairs each logged document with its items: by reference where both have one, and otherwise by class."""
    ours = (
        items[[*_COMPARED]]
        .astype(_COMPARED)
        .assign(item=items.index, ref=items["ref"].astype("str").where(items["has_reference"]))
    )
    theirs = (
        receipts[[*_COMPARED]]
        .astype(_COMPARED)
        .assign(receipt=receipts.index, ref=reference_keys(receipts["item_ref"]))
    )
    # A blank says "any", unless the log fills that column for other documents of the class.
    alike = receipts.groupby(["source", "item_class"], observed=True, dropna=False)
    theirs = theirs.assign(
        **{f"{name}_expected": alike[name].transform("count") > 0 for name in ("contract", "period")}
    )
    by_reference, by_class = (
        theirs.dropna(subset=key).merge(ours, on=["payee", key], suffixes=("_logged", ""))
        for key in ("ref", "item_class")
    )
    pairs = pd.concat(
        [by_reference, by_class[by_class["ref"].isna() | by_class["ref_logged"].isna()]], ignore_index=True
    )
    fitting: pd.DataFrame = pairs.loc[
        ~np.any([_clashes(pairs, name) for name in ("part", *_NARROWING)], axis=0), ["receipt", "item"]
    ]
    return fitting


def _clashes(pairs: pd.DataFrame, name: str) -> Bools:
    logged, own = pairs[f"{name}_logged"], pairs[name]
    left_blank = logged.isna() & own.notna() & pairs.get(f"{name}_expected", False)
    within_month = name == "period" and equal(logged.str[:7], own)
    return np.asarray((differ(logged, own) & np.logical_not(within_month)) | left_blank)


def _sortable_date(rows: pd.DataFrame, name: str) -> "pd.Series[pd.Timestamp]":
    """Dates to sort by. An absent one comes first, and an unreadable one last, as it might be the latest."""
    return rows[name].fillna(pd.Timestamp(1900, 1, 1)).mask(rows[f"{name}_unknown"], pd.Timestamp(2200, 1, 1))


def _report_no_log(items: pd.DataFrame, context: Context) -> None:
    lacking = set(items["source"][items["no_evidence_log"]].unique())
    said = (
        "No column or document log says when documents were received, so one that came after a check would "
        'be missed, and the verdicts are provisional. Add an "Evidence Received" column.'
    )
    context.problems += [
        Problem(table.source, table.header_line, "warning", said, "no_evidence_log")
        for table in context.tables
        if table.source in lacking
    ]
