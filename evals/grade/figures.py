"""A figure: one thing that is counted, with the label that every table uses."""

from operator import attrgetter
from typing import Literal, NamedTuple

from pydantic import BaseModel

from evals.grade.tally import Tally
from kit.domain.formatting import DASH


class Figure(NamedTuple):
    path: str  # within `Scores`, and within its JSON
    label: str
    # A detail leads to the answers and a conclusion follows from them, so a comparison counts only answers.
    role: Literal["detail", "answer", "conclusion"] = "answer"
    alarm: str | None = None  # the label for its false values, where each one is costly
    only_delays: bool = False  # a false value holds a payment back, so it counts as declined

    def of(self, scores: BaseModel) -> Tally:
        tally: Tally = attrgetter(self.path)(scores)
        return tally


FILES = Figure("files", "Files judged right")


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
