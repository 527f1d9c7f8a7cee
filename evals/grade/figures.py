"""The named figures, with the labels that every table uses."""

from operator import attrgetter
from typing import NamedTuple

from evals.grade.marks import NO_ANSWER, UNDETERMINED
from evals.grade.scores import Scores
from evals.grade.tally import Tally
from kit.domain.formatting import DASH
from kit.views.words import FRESHNESS


class Figure(NamedTuple):
    path: str  # within `Scores`, and within its JSON
    label: str

    def of(self, scores: Scores) -> Tally:
        tally: Tally = attrgetter(self.path)(scores)
        return tally


CELLS = Figure("cells", "Cells")
VERDICTS = Figure("currency", "Verdicts")
STALE_FOUND = Figure("stale", "Stale found")
SUPERSEDED_FOUND = Figure("superseded", "Superseded found")
REFRESH_DATES = Figure("refresh_due", "Refresh dates")
HOLDS = Figure("holds", "Holds")
ESCALATIONS = Figure("holds.escalate", "Escalations found")
FILES = Figure("files", "Files judged right")

BOARD = (CELLS, VERDICTS, STALE_FOUND, SUPERSEDED_FOUND, REFRESH_DATES, HOLDS, ESCALATIONS, FILES)
ALL = (
    CELLS,
    Figure("cells.after_grounding", "Cells after grounding"),
    VERDICTS,
    STALE_FOUND,
    Figure("stale.precision", "Stale precision"),
    SUPERSEDED_FOUND,
    Figure("superseded.precision", "Superseded precision"),
    REFRESH_DATES,
    HOLDS,
    ESCALATIONS,
    Figure("holds.escalate.precision", "Escalation precision"),
    Figure("holds.follows_from_rows", "Escalation fits its rows"),
    FILES,
)

DOCUMENT_KINDS = Figure("document_kinds", "Document kinds")
DOCUMENT_PARTIES = Figure("document_parties", "Document parties")
WAIVER_TYPES = Figure("waiver_types", "Waiver types")
DOCUMENT_DATES = Figure("document_dates", "Document dates")
MEMO_CITATIONS = Figure("memo_citations", "Memo citations")
LETTER_CITATIONS = Figure("letter_citations", "Letter citations")
LETTER_VALUES = Figure("letter_values", "Letter values")
WEEK_GROUPS = Figure("week_groups", "Payment groups")
WEEK_AMOUNTS = Figure("week_amounts", "Payment amounts")
NO_FALSE_RELEASE = Figure("no_false_release", "Something open, and not called clear")
NOTHING_OPEN_FOUND = Figure("nothing_open_found", "Nothing open, and called so")

OF_TASKS = (
    DOCUMENT_KINDS,
    DOCUMENT_PARTIES,
    WAIVER_TYPES,
    DOCUMENT_DATES,
    MEMO_CITATIONS,
    LETTER_CITATIONS,
    LETTER_VALUES,
    WEEK_GROUPS,
    WEEK_AMOUNTS,
    NO_FALSE_RELEASE,
    NOTHING_OPEN_FOUND,
)

ANSWERS = {name or UNDETERMINED: badge.words for name, badge in FRESHNESS.items()} | {NO_ANSWER: "No answer"}

# The kinds of wrong or missing verdict, each counted separately.
ERROR_KINDS = {
    "confident_errors": "Confident errors",
    "false_alarms": "False alarms",
    "missed_actions": "Missed actions",
    "abstentions": "Abstentions",
    "provisional_right": "Provisional, right",
    "provisional_wrong": "Provisional, wrong",
    "invented_rows": "Invented rows",
}


def board_of(has_tasks: bool) -> tuple[Figure, ...]:
    return (*OF_TASKS, FILES) if has_tasks else BOARD


def error_counts(scores: Scores) -> dict[str, int]:
    counts = {label: getattr(scores.currency, name) for name, label in ERROR_KINDS.items()}
    return counts | {"Invented blocks": scores.cells.invented_blocks}


def describe_interval(tally: Tally) -> str:
    if tally.interval is None:
        return DASH
    low, high = tally.interval
    if tally.correct == tally.total:
        return f"at least {_percent(low)}"
    return f"at most {_percent(high)}" if tally.correct == 0 else f"{_percent(low)} to {_percent(high)}"


def _percent(share: float) -> str:
    """Near 0 or 1, a whole percentage would round to "none" or "all"."""
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.1%}"
