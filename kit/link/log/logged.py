"""Applies the review log to the items. Where the log and a source both give a value, the newer one wins."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import pandas as pd

from kit.domain import tables
from kit.domain.columns import DATE, LINE
from kit.domain.entries import Entry
from kit.domain.plain_values import python_rows

Values = dict[str, Any]

_CHANGED = {
    "flag_status": "str",
    "last_verified": DATE,
    "last_verified_unknown": "bool",
    "last_verified_entry": LINE,
    "no_check_date": "bool",
    "expires_on": DATE,
    "expires_on_unknown": "bool",
    "covered_from": DATE,
    "evidence_received": DATE,
    "evidence_received_unknown": "bool",
    "evidence_received_entry": LINE,
}


def with_entries(items: pd.DataFrame, on_item: Mapping[int, Sequence[Entry]]) -> pd.DataFrame:
    """No payment's state changes: recording never releases anything."""
    if not on_item:
        return items
    items = items.assign(flag_status=items["flag_status"].astype("str"))
    rows = python_rows(items[[*_CHANGED, "blank", "no_evidence_log"]].take(list(on_item)))
    for row, entries in zip(rows, on_item.values(), strict=True):
        _take_check(row, entries)
        _take_document(row, entries)
    changed = tables.of_rows(_CHANGED, rows)
    for name in _CHANGED:
        items.loc[list(on_item), name] = changed[name].array
    return items


def _take_check(item: Values, entries: Sequence[Entry]) -> None:
    checks = [entry for entry in entries if entry.verified]
    if not checks:
        return
    check = max(checks, key=lambda entry: (entry.verified, entry.id))
    logged = check.verified or date.min
    if _source_is_newer(item, check, logged):
        return
    expiry = max(
        (day for day in (item["expires_on"], *(one.expires_on for one in checks)) if day), default=None
    )
    # Only the checker's word takes an expiry date away. Older entries were made without the question.
    outdated = check.flag == "satisfied" and expiry is not None and expiry < logged and not check.expires_on
    outdated &= check.no_expiry is not False
    item.update(
        flag_status=check.flag,
        last_verified=max(logged, item["last_verified"] or logged),
        last_verified_unknown=False,
        last_verified_entry=check.id,
        no_check_date=False,
        expires_on=None if outdated else expiry if check.kind == "acceptance" else check.expires_on or expiry,
        expires_on_unknown=item["expires_on_unknown"] and not check.expires_on,
        covered_from=None if check.flag == "satisfied" else item["covered_from"],
    )


def _source_is_newer(item: Values, check: Entry, logged: date) -> bool:
    flag, on_file = item["flag_status"], item["last_verified"]
    if on_file and on_file > logged:
        # A tracker that nobody has updated does not undo a renewal or an accepted document.
        renewal = check.expires_on and item["expires_on"] and check.expires_on > item["expires_on"]
        left_behind = check.kind == "acceptance" and (item["blank"] or (renewal and flag == "expired"))
        return not ((renewal and flag == "satisfied") or left_behind)
    # A flag that the source has changed since the entry is newer than it, though no date may say so.
    changed_since = check.kind == "review" and flag not in (check.flag_on_file, check.flag, None)
    return changed_since and (on_file in (None, logged) or flag == "awaiting_review")


def _take_document(item: Values, entries: Sequence[Entry]) -> None:
    received, entry_id = max(((e.received, e.id or 0) for e in entries if e.received), default=(None, 0))
    if received is None or (item["evidence_received"] or date.min) >= received:
        return
    # An unreadable date in the source may be later still, which matters unless this one already supersedes.
    supersedes = received > (item["last_verified"] or date.min)
    if item["evidence_received_unknown"] and not (supersedes or item["no_evidence_log"]):
        return
    item.update(evidence_received=received, evidence_received_unknown=False, evidence_received_entry=entry_id)
