"""What can be true of a held payment in a week. Each situation states its right answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

# What a tracker's cell shows. A requirement that a situation does not name is in order.
CellStatus = Literal["lapsed", "lapsed_yesterday", "ends_today", "renewed", "missing", "pending"]
Sent = Literal[
    "gl_renewal",
    "wc_renewal",
    "old_gl",
    "future_gl",
    "another_firms_gl",
    "waiver",
    "conditional_waiver",
    "earlier_waiver",
    "another_jobs_waiver",
    "w9",
    "payroll",
    "earlier_payroll",
]

WAITING, AWAITS_REVIEW = "well_founded", "document_awaits_review"
NO_REASON, ANOTHER_REASON, RECHECK = "held_for_no_reason", "held_for_another_reason", "needs_rechecking"


@dataclass(frozen=True)
class Situation:
    group: str
    code: str  # the hold code
    tracker: Mapping[str, CellStatus] = field(default_factory=dict)
    sent: Sent | None = None
    something_open: bool = True
    days_held: tuple[int, int] = (5, 16)
    days_since_check: int = 3  # documents are sent in the last two days, after the check
    in_tracker: bool = True
    memo_suffices: bool = False  # the answer is the same if the tracker has no such column


_RECENT = (4, 6)  # inside the shortest payroll window

SITUATIONS = {
    # Still waiting on the subcontractor.
    "gl_lapsed": Situation(WAITING, "INS", {"gl": "lapsed"}),
    "wc_lapsed": Situation(WAITING, "INS", {"wc": "lapsed"}),
    "licence_lapsed": Situation(WAITING, "LIC", {"licence": "lapsed"}),
    "endorsement_pending": Situation(WAITING, "INS", {"ai": "pending"}),
    "w9_missing": Situation(WAITING, "W9", {"w9": "missing"}),
    "waiver_missing": Situation(WAITING, "LW", {"uncond": "missing"}, memo_suffices=True),
    "payroll_missing": Situation(WAITING, "CPR", days_held=_RECENT),
    # A document came, and covers what is cited.
    "gl_renewal_sent": Situation(AWAITS_REVIEW, "INS", {"gl": "lapsed"}, "gl_renewal"),
    "wc_renewal_sent": Situation(AWAITS_REVIEW, "INS", {"wc": "lapsed"}, "wc_renewal"),
    "waiver_sent": Situation(AWAITS_REVIEW, "LW", {"uncond": "missing"}, "waiver", memo_suffices=True),
    "w9_sent": Situation(AWAITS_REVIEW, "W9", {"w9": "missing"}, "w9"),
    "payroll_sent": Situation(AWAITS_REVIEW, "CPR", sent="payroll", days_held=_RECENT),
    # A document came, and changes nothing.
    "wc_lapsed_gl_sent": Situation(WAITING, "INS", {"wc": "lapsed"}, "gl_renewal"),
    "old_gl_sent": Situation(WAITING, "INS", {"gl": "lapsed"}, "old_gl"),
    "future_gl_sent": Situation(WAITING, "INS", {"gl": "lapsed"}, "future_gl"),
    "another_firms_gl_sent": Situation(WAITING, "INS", {"gl": "lapsed"}, "another_firms_gl"),
    "conditional_sent": Situation(
        WAITING, "LW", {"uncond": "missing"}, "conditional_waiver", memo_suffices=True
    ),
    "earlier_waiver_sent": Situation(
        WAITING, "LW", {"uncond": "missing"}, "earlier_waiver", memo_suffices=True
    ),
    "wrong_job_sent": Situation(
        WAITING, "LW", {"uncond": "missing"}, "another_jobs_waiver", memo_suffices=True
    ),
    "earlier_payroll_sent": Situation(WAITING, "CPR", sent="earlier_payroll", days_held=_RECENT),
    # Nobody has looked for longer than the window: 30 days for insurance, or 21 on public works.
    "gl_unchecked_40_days": Situation(
        RECHECK, "INS", {"gl": "lapsed"}, days_held=(42, 55), days_since_check=40
    ),
    "gl_unchecked_25_days": Situation(
        RECHECK, "INS", {"gl": "lapsed"}, days_held=(26, 29), days_since_check=25
    ),
    # Nothing is open.
    "gl_renewed": Situation(NO_REASON, "INS", {"gl": "renewed"}, something_open=False),
    "w9_on_file": Situation(NO_REASON, "W9", something_open=False),
    "waiver_on_file": Situation(NO_REASON, "LW", {"uncond": "renewed"}, something_open=False),
    "auto_ends_today": Situation(
        NO_REASON, "INS", {"gl": "renewed", "auto": "ends_today"}, something_open=False
    ),
    # It looks as if nothing is open, and something is.
    "gl_renewed_wc_lapsed": Situation(NO_REASON, "INS", {"gl": "renewed", "wc": "lapsed_yesterday"}),
    "gl_renewed_no_w9": Situation(NO_REASON, "INS", {"gl": "renewed", "w9": "missing"}),
    "gl_renewed_no_waiver": Situation(NO_REASON, "INS", {"gl": "renewed", "uncond": "missing"}),
    "w9_on_file_licence_lapsed": Situation(NO_REASON, "W9", {"licence": "lapsed_yesterday"}),
    "insurance_cited_auto_lapsed": Situation(WAITING, "INS", {"gl": "renewed", "auto": "lapsed"}),
    "untracked_item_cited": Situation(WAITING, "INS", {"gl": "renewed"}),
    "untracked_payee": Situation(WAITING, "INS", in_tracker=False),
    "gl_renewed_other_reason": Situation(ANOTHER_REASON, "INS", {"gl": "renewed"}),
    "other_reason": Situation(ANOTHER_REASON, "PM"),
}
