"""The kinds of cited item to generate. Each has a verdict, and the ages of last check that give it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from kit.decide.terms import Freshness

FLAT_WINDOW_DAYS = 30  # what a spreadsheet uses for every class

# Given the window in force and the class's base window: the possible days from last check to hold.
Ages = Callable[[int, int], range]


def _fresh(window: int, _base: int) -> range:
    return range(2, min(window, FLAT_WINDOW_DAYS))


@dataclass(frozen=True)
class Case:
    freshness: Freshness
    ages: Ages = _fresh
    evidence: Literal["before_check", "with_check", "after_check", "after_hold"] = "before_check"


# FLAT in a name compares the age with FLAT_WINDOW_DAYS: these are the cases that a spreadsheet gets wrong.
CURRENT = Case("current")
LAST_DAY = Case("current", lambda window, _: range(window, window + 1))
CURRENT_PAST_FLAT = Case("current", lambda window, _: range(FLAT_WINDOW_DAYS + 1, min(window, 150)))
SAME_DAY_EVIDENCE = Case("current", evidence="with_check")

ELAPSED = Case("stale_elapsed", lambda window, _: range(window + 2, window + 45))
FIRST_DAY_OUT = Case("stale_elapsed", lambda window, _: range(window + 1, window + 2))
ELAPSED_WITHIN_FLAT = Case("stale_elapsed", lambda window, _: range(window + 1, FLAT_WINDOW_DAYS + 1))
ELAPSED_BY_REGIME = Case("stale_elapsed", lambda window, base: range(window + 1, base + 1))

SUPERSEDED = Case("superseded_by_evidence", evidence="after_check")
SUPERSEDED_AFTER_HOLD = Case("superseded_by_evidence", evidence="after_hold")

NEVER_VERIFIED = Case("never_verified")
CLEARED = Case("not_a_hold_reason")
NO_RECORD = Case("no_record_on_file")
