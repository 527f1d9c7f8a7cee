"""The six checks. This is the only copy, and it never reads the clock."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from kit.decide.expiry import CoverOnDay
from kit.decide.terms import ACTIONS, FRESHNESS, MEANINGS, Outcome
from kit.decide.windows import Windows
from kit.domain.columns import DAY, NO_DATE, Bools, Dates, Ints, categories
from kit.domain.masks import first_true
from kit.link.items.renewals import RENEWAL_DAYS
from kit.link.items.values import ItemValues

_FRESHNESS_CODES = np.array([FRESHNESS.index(name) if name else -1 for name, _ in MEANINGS.values()], np.int8)
_ACTION_CODES = np.array([ACTIONS.index(action) for _, action in MEANINGS.values()], np.int8)


@dataclass(frozen=True)
class Rows:
    """The cited rows, with all that the checks need to know of them."""

    item: ItemValues
    standing: CoverOnDay
    window: Windows
    record_unknown: Bools
    checked: Dates  # the last check, or the hold date where that is used instead
    is_first_listing: Bools  # `checked` is only the day on which the hold was first listed
    check_unknown: Bools
    has_covering_document: Bools
    document_on: Dates
    judged_on: Dates
    actionable: Bools  # false for a payment that was released or never held


def _first_that_fits(row: Rows, refresh_due: Dates) -> Ints:
    """Each row's `Outcome`: the first check that fits. One that needs an unknown value gives "unknown"."""
    item, lapsed = row.item, row.standing.lapsed
    has_document = ~np.isnat(item.evidence_received)
    # An expired item needs no check date: its window can count from the expiry date.
    check_unknown = row.check_unknown & ~(lapsed & item.no_check_date)
    never_verified = np.isnat(row.checked) & ~check_unknown & ~lapsed
    # With no check date to compare with, a document from shortly before the expiry may be the renewal.
    document_is_newer = np.where(
        lapsed & np.isnat(item.last_verified) & ~check_unknown,
        item.evidence_received >= row.standing.lapsed_on - RENEWAL_DAYS * DAY,
        (item.evidence_received > row.checked)
        | (row.is_first_listing & has_document & ~(item.expired | item.deficient)),
    )
    checks: list[tuple[Outcome, Bools]] = [
        # 1. The flag is satisfied or waived, and its cover is in force.
        (Outcome.CLEARED, row.standing.cleared),
        # 2. The file has no such item.
        (Outcome.RECORD_UNKNOWN, row.record_unknown),
        (Outcome.NO_RECORD, ~item.on_file),
        (Outcome.FLAG_UNKNOWN, item.flag_unknown),
        (Outcome.EXPIRY_UNKNOWN, item.satisfied & item.expires_on_unknown),
        (Outcome.JUDGING_DATE_UNKNOWN, row.standing.undated),
        # 4, taken early: the paperwork is here, whenever the last check was.
        (Outcome.DOCUMENT_ON_FILE, row.has_covering_document),
        (
            Outcome.RENEWED,
            item.expired
            & (item.expires_on > np.fmax(row.judged_on, item.last_verified))
            & ~np.isnat(row.judged_on),
        ),
        # 3. Nobody has ever checked.
        (Outcome.NEVER_VERIFIED_WITH_DOCUMENT, never_verified & (has_document | item.awaiting_review)),
        (Outcome.NEVER_VERIFIED, never_verified),
        # 4. The paperwork came in after the check.
        (Outcome.DOCUMENT_AFTER_CHECK, document_is_newer),
        (Outcome.AWAITING_REVIEW, item.awaiting_review),
        (Outcome.CHECK_UNKNOWN_WITH_DOCUMENT, check_unknown & item.not_received & has_document),
        (Outcome.CHECK_UNKNOWN, check_unknown),
        (Outcome.EVIDENCE_UNKNOWN, item.evidence_received_unknown & ~item.no_evidence_log),
        # 5. The window has run out. Its last day is still current.
        (Outcome.CLASS_UNKNOWN, row.window.class_unknown),
        (Outcome.REGIME_UNKNOWN, row.window.regime_unknown),
        (Outcome.JUDGING_DATE_UNKNOWN, np.isnat(row.judged_on)),
        (Outcome.ELAPSED, row.judged_on > refresh_due),
    ]
    # 6. Otherwise the flag is current.
    outcomes = np.array([*(name for name, _ in checks), Outcome.CURRENT], np.int8)
    return outcomes.take(first_true([fits for _, fits in checks]))


def check(row: Rows) -> dict[str, Any]:
    """As columns, each cited row's outcome, freshness and action, and the dates that go with them."""
    window_known = ~(row.window.class_unknown | row.window.regime_unknown)
    counts_from = np.fmax(row.checked, row.standing.lapsed_on)
    refresh_due = np.where(window_known, counts_from + row.window.days * DAY, NO_DATE)
    outcome = _first_that_fits(row, refresh_due)
    freshness = _FRESHNESS_CODES.take(outcome)

    superseded, elapsed = freshness == FRESHNESS.index("superseded_by_evidence"), outcome == Outcome.ELAPSED
    timed = superseded | elapsed | (outcome == Outcome.CURRENT)
    logged = row.item.evidence_received
    is_newer = (outcome == Outcome.DOCUMENT_AFTER_CHECK) | ~(logged <= row.checked)
    arrived = np.where(
        outcome == Outcome.DOCUMENT_ON_FILE, row.document_on, np.where(is_newer, logged, NO_DATE)
    )
    by_document = superseded & ~np.isnat(arrived)
    # The day on which the reason stopped being current.
    stopped_on = np.where(by_document, np.fmin(refresh_due, arrived), np.where(elapsed, refresh_due, NO_DATE))
    since = row.judged_on - stopped_on
    return {
        "payment": row.item.payment,
        "outcome": outcome,
        "freshness": pd.Categorical.from_codes(freshness, dtype=categories(FRESHNESS), validate=False),
        "window_days": pd.arrays.IntegerArray(row.window.days, ~(timed & window_known)),
        "refresh_due": np.where(timed, refresh_due, NO_DATE),
        "stopped_on": stopped_on,
        "days_ago": pd.arrays.IntegerArray(since.view(np.int64) // 86_400, np.isnat(since)),
        "action": pd.Categorical.from_codes(
            np.where(row.actionable, _ACTION_CODES.take(outcome), -1),
            dtype=categories(ACTIONS),
            validate=False,
        ),
    }
