"""A measured figure, and how pieces of work are timed side by side."""

import gc
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple


class NotMeasuredError(Exception):
    """A baseline cannot be had on this machine."""


class Figure(NamedTuple):
    work: str
    measured: float
    baseline_name: str
    baseline: float
    limit: float | None  # the most that measured ÷ baseline may be; None for a mere comparison
    unit: str = "s"

    @property
    def is_missed(self) -> bool:
        return self.limit is not None and self.measured > self.limit * self.baseline

    @property
    def cells(self) -> list[str]:
        ratio = f"{self.measured / self.baseline:.2f}" + (" (missed)" if self.is_missed else "")
        measured, baseline = self._amount(self.measured), self._amount(self.baseline)
        return [
            self.work,
            measured,
            self.baseline_name,
            baseline,
            ratio,
            f"{self.limit:g}" if self.limit else "",
        ]

    def _amount(self, value: float) -> str:
        if self.unit != "s":
            return f"{value:,.0f} {self.unit}"
        return f"{value * 1000:.0f} ms" if value < 1 else f"{value:.2f} s"


def side_by_side(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    """Median seconds for each."""
    return in_turns(*(partial(seconds, work) for work in works), rounds=rounds)


def in_turns(*timers: Callable[[], float], rounds: int) -> list[float]:
    """The usual time of each. They take turns, after a warm-up.

    A busy spell slows a whole round, so each gets its median share of a round, times the median round.
    """
    _, *turns = ([timer() for timer in timers] for _ in range(rounds + 1))
    shares = ([taken / sum(turn) for taken in turn] for turn in turns)
    usual_round = statistics.median(map(sum, turns))
    return [usual_round * statistics.median(own) for own in zip(*shares, strict=True)]


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    started = time.perf_counter()
    result = work()
    taken = time.perf_counter() - started
    del result  # freeing it is not part of the work
    return taken
