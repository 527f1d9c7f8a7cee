"""What a month of files might cost, from the tokens that some calls used."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple, Self

from evals.cost.rates import Rates, dollars, total_price
from evals.cost.usage import RunUsage, counted_calls
from evals.run.descriptions import describe_run
from evals.run.store import Run
from kit.llm.calls import Usage


@dataclass(frozen=True)
class Profile:
    """The token counts of the calls made for some files."""

    name: str
    files: int
    calls: Sequence[Usage]
    prefix_tokens: int | None = None  # the part that is the same in every call, and so can be cached
    percent_sent: float = 100  # of the files read; `auto` sends only those that the rules cannot read

    @classmethod
    def of(cls, run: Run) -> Self | None:
        """From the files whose every call was counted. None if there is no such file."""
        records = [record for record in run.records if RunUsage.of([record]).tokens is not None]
        if not records:
            return None
        prefix = run.prompt_parts.with_instructions if run.prompt_parts else None
        percent_sent = 100 * sum(record.model_called for record in run.records) / len(run.records)
        return cls(describe_run(run), len(records), counted_calls(records), prefix, percent_sent)


class Published(NamedTuple):
    """Figures published elsewhere for a hosted reasoning model on similar files. Not measured here."""

    files: int = 50
    input_tokens: int = 182_763
    output_tokens: int = 40_978  # with the reasoning
    reasoning_tokens: int = 29_646
    median_seconds: float = 5.8
    model: str = "google/gemini-3-flash-preview"
    priced_at: datetime = datetime(2026, 8, 18, tzinfo=UTC)
    floor_stale_found: str = "19 of 39"

    def profile(self) -> Profile:
        """Only totals were published, so they are shared evenly among the calls."""
        totals = {name: getattr(self, name) for name in ("input_tokens", "output_tokens", "reasoning_tokens")}
        calls = [
            Usage(**{name: (total + at) // self.files for name, total in totals.items()})
            for at in range(self.files)
        ]
        return Profile("Outside profile (published elsewhere)", self.files, calls)


PUBLISHED = Published()
REASONING_ALLOWANCE = round(PUBLISHED.reasoning_tokens / PUBLISHED.files)  # tokens a call


class Range(NamedTuple):
    low: Decimal
    high: Decimal

    def times(self, factor: Decimal | int) -> "Range":
        return Range(self.low * factor, self.high * factor)

    def __str__(self) -> str:
        return " to ".join(dict.fromkeys(map(dollars, self)))


@dataclass(frozen=True)
class Scenario:
    files_a_month: int = 1000
    percent_needing_a_model: float | None = None  # None: the share that the profile's run sent
    caching: bool = False
    batch: bool = False
    measured_cache: bool = True  # whether the cache hits that the run had will recur


class Projection(NamedTuple):
    rates: Rates
    per_file: Range | None  # for a file that is sent. None if the model has no rate
    per_month: Range | None
    batch_discount: bool


def project(profile: Profile, rates: Rates, scenario: Scenario) -> Projection:
    cached = profile.prefix_tokens if scenario.caching else None
    calls = profile.calls
    if not scenario.measured_cache:
        calls = [
            call.model_copy(update={"cached_tokens": None, "cache_write_tokens": None}) for call in calls
        ]
    total = price_range(calls, rates, cached, scenario.batch)
    if total is None:
        return Projection(rates, None, None, False)
    per_file = total.times(Decimal(1) / profile.files)
    percent = scenario.percent_needing_a_model
    sent = scenario.files_a_month * Decimal(str(profile.percent_sent if percent is None else percent)) / 100
    # The rate card silently gives the standard rate for a model that has no batch rate.
    discounted = scenario.batch and total != price_range(calls, rates, cached)
    return Projection(rates, per_file, per_file.times(sent), discounted)


def price_range(
    calls: Sequence[Usage], rates: Rates, cached_prefix: int | None = None, batch: bool = False
) -> Range | None:
    """From no reasoning in the cheapest hour, to the measured reasoning in the dearest.

    An allowance stands in for reasoning only if no call reported any count of it, not even zero.
    """
    allowance = REASONING_ALLOWANCE if all(call.reasoning_tokens is None for call in calls) else 0
    without_reasoning, with_reasoning = [], []
    for call in calls:
        sent, output = call.input_tokens or 0, call.output_tokens or 0
        cached = min(max(cached_prefix or 0, call.cached_tokens or 0), sent)
        written = min(call.cache_write_tokens or 0, sent - cached) or None
        prompt = {"input_tokens": sent, "cached_tokens": cached, "cache_write_tokens": written}
        without_reasoning.append(Usage(**prompt, output_tokens=max(0, output - (call.reasoning_tokens or 0))))
        with_reasoning.append(Usage(**prompt, output_tokens=output + allowance))
    cheapest, dearest = rates.cheapest_and_dearest()
    low, high = total_price(without_reasoning, cheapest, batch), total_price(with_reasoning, dearest, batch)
    return None if low is None or high is None else Range(low, high)
