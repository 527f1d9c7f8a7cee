"""The rule's answers, by the names that the JSON uses."""

from enum import IntEnum
from typing import Literal, get_args

Freshness = Literal[
    "not_a_hold_reason",
    "no_record_on_file",
    "never_verified",
    "superseded_by_evidence",
    "stale_elapsed",
    "current",
]
# In the order in which a payment's next action is chosen.
Action = Literal["review_document", "verify_flag", "fix_record", "revisit_hold", "chase_payee"]
# In the worklist's order.
Group = Literal[
    "document_awaits_review",
    "held_for_no_reason",
    "needs_rechecking",
    "undetermined",
    "well_founded",
    "held_for_another_reason",
]

LineState = Literal["met", "waived", "document_waiting", "owed", "not_due", "unknown"]

LINE_STATES: tuple[LineState, ...] = get_args(LineState)
FRESHNESS: tuple[Freshness, ...] = get_args(Freshness)
ACTIONS: tuple[Action, ...] = get_args(Action)
GROUPS: tuple[Group, ...] = get_args(Group)
STALE: tuple[Freshness, ...] = ("never_verified", "superseded_by_evidence", "stale_elapsed")


class Outcome(IntEnum):
    """Which check decided a row. Several outcomes share a freshness, but each has its own sentence."""

    CLEARED = 0
    RECORD_UNKNOWN = 1
    NO_RECORD = 2
    FLAG_UNKNOWN = 3
    NEVER_VERIFIED_WITH_DOCUMENT = 4
    NEVER_VERIFIED = 5
    DOCUMENT_AFTER_CHECK = 6
    AWAITING_REVIEW = 7
    CHECK_UNKNOWN_WITH_DOCUMENT = 8
    CHECK_UNKNOWN = 9
    EVIDENCE_UNKNOWN = 10
    CLASS_UNKNOWN = 11
    REGIME_UNKNOWN = 12
    JUDGING_DATE_UNKNOWN = 13
    ELAPSED = 14
    CURRENT = 15
    EXPIRY_UNKNOWN = 16
    RENEWED = 17
    DOCUMENT_ON_FILE = 18


# In the order of the outcomes' numbers: the rule makes arrays of this, and indexes them by outcome.
MEANINGS: dict[Outcome, tuple[Freshness | None, Action]] = {
    Outcome.CLEARED: ("not_a_hold_reason", "revisit_hold"),
    Outcome.RECORD_UNKNOWN: (None, "fix_record"),
    Outcome.NO_RECORD: ("no_record_on_file", "fix_record"),
    Outcome.FLAG_UNKNOWN: (None, "fix_record"),
    Outcome.NEVER_VERIFIED_WITH_DOCUMENT: ("never_verified", "review_document"),
    Outcome.NEVER_VERIFIED: ("never_verified", "verify_flag"),
    Outcome.DOCUMENT_AFTER_CHECK: ("superseded_by_evidence", "review_document"),
    Outcome.AWAITING_REVIEW: ("superseded_by_evidence", "review_document"),
    Outcome.CHECK_UNKNOWN_WITH_DOCUMENT: (None, "review_document"),
    Outcome.CHECK_UNKNOWN: (None, "fix_record"),
    Outcome.EVIDENCE_UNKNOWN: (None, "fix_record"),
    Outcome.CLASS_UNKNOWN: (None, "fix_record"),
    Outcome.REGIME_UNKNOWN: (None, "fix_record"),
    Outcome.JUDGING_DATE_UNKNOWN: (None, "fix_record"),
    Outcome.ELAPSED: ("stale_elapsed", "verify_flag"),
    Outcome.CURRENT: ("current", "chase_payee"),
    Outcome.EXPIRY_UNKNOWN: (None, "fix_record"),
    Outcome.RENEWED: ("superseded_by_evidence", "review_document"),
    Outcome.DOCUMENT_ON_FILE: ("superseded_by_evidence", "review_document"),
}
DOCUMENT_WAITS = [outcome for outcome, (_, action) in MEANINGS.items() if action == "review_document"]
