"""Converts tokens to dollars. Each call is priced separately: rates can depend on its length and its hour."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from difflib import get_close_matches
from importlib.metadata import version
from typing import Protocol, Self

from evals.cost.usage import RunUsage, counted_attempts, counted_calls
from evals.run.record import FileRecord
from evals.run.store import Run
from kit.domain.formatting import DASH
from kit.errors import OptionError
from kit.llm.calls import Usage

# The models that the Cost page lists at first. Any other model on the rate card can be typed in.
SUGGESTED = (
    "google/gemini-3-flash-preview",
    "google/gemini-3.5-flash-lite",
    "openai/gpt-6-luna",
    "openai/gpt-6.2-sol",
    "anthropic/claude-haiku-5-5",
    "anthropic/claude-sonnet-5-5",
    "deepseek/deepseek-v4-flash",
)

_TYPICAL_CALL = Usage(input_tokens=1000, output_tokens=300)


class Rates(Protocol):
    @property
    def name(self) -> str: ...

    def price(self, call: Usage, batch: bool = False) -> Decimal | None:
        """In US dollars, or None if there is no rate."""

    def cheapest_and_dearest(self) -> tuple[Self, Self]:
        """The rates in the day's cheapest hour, and in its dearest."""


@dataclass(frozen=True)
class ListedRates:
    """A model's rates at one moment, from the rate card that ships with genai-prices."""

    name: str  # "provider/model", or the server's own name for the model if `host` is given
    at: datetime
    host: str | None = None

    def price(self, call: Usage, batch: bool = False) -> Decimal | None:
        import genai_prices

        usage = genai_prices.Usage(
            input_tokens=call.input_tokens,
            cache_read_tokens=call.cached_tokens,
            cache_write_tokens=call.cache_write_tokens,
            output_tokens=call.output_tokens,
        )
        # Without a provider, the library would price a local model as a hosted one of the same name.
        provider, _, model = self.name.partition("/")
        if not (self.host or (provider and model)):
            return None
        try:
            return genai_prices.calc_price(  # type: ignore[call-overload,no-any-return]
                usage,
                self.name if self.host else model,
                provider_id=None if self.host else provider,
                provider_api_url=self.host and f"https://{self.host}/v1",
                genai_request_timestamp=self.at.astimezone(UTC),
                price_context={"processing": "batch"} if batch else None,
            ).total_price
        except (LookupError, ValueError):  # an unknown model, or counts that contradict each other
            return None

    def cheapest_and_dearest(self) -> tuple[Self, Self]:
        hours = [replace(self, at=self.at.astimezone(UTC).replace(hour=hour)) for hour in range(24)]
        hours.sort(key=lambda rates: rates.price(_TYPICAL_CALL) or 0)
        return hours[0], hours[-1]


@dataclass(frozen=True)
class OwnRates:
    """The user's own rates, in US dollars a million tokens, with any batch discount already taken off."""

    input: Decimal
    output: Decimal
    cached: Decimal | None = None
    name: str = "Your own rates"

    def price(self, call: Usage, batch: bool = False) -> Decimal:
        cached = 0 if self.cached is None else call.cached_tokens or 0
        fresh = (call.input_tokens or 0) - cached
        millionths = (
            fresh * self.input + cached * (self.cached or 0) + (call.output_tokens or 0) * self.output
        )
        return millionths / 1_000_000

    def cheapest_and_dearest(self) -> tuple[Self, Self]:
        return self, self


def rate_card(at: datetime) -> str:
    return f"genai-prices {version('genai-prices')}, rates in force on {at.date()}"


def total_price(calls: Iterable[Usage], rates: Rates, batch: bool = False) -> Decimal | None:
    return _total([rates.price(call, batch) for call in calls])


def listed_cost(run: Run, records: Sequence[FileRecord]) -> Decimal | None:
    """The cost at the listed rates when each call was made.

    None for a local model, which has no listed rates, and where a call has no token counts.
    A call that was recorded without its time is priced at the start of its run.
    """
    model, settings = run.guards.model, run.guards.settings
    if model is None or settings.get("local") or RunUsage.of(records).uncounted_calls:
        return None
    host = str(settings.get("host"))
    return _total(
        [
            ListedRates(model, attempt.started or run.header.started, host).price(attempt.usage)
            for attempt in counted_attempts(records)
        ]
    )


def cost_at(rates: Rates | None, run: Run, records: Sequence[FileRecord]) -> Decimal | None:
    """At the rates that were picked, or else at the model's own. None where a call has no token counts."""
    if rates is None or RunUsage.of(records).uncounted_calls:
        return listed_cost(run, records)
    return total_price(counted_calls(records), rates)


def rates_named(text: str) -> Rates:
    """A model on the rate card, or dollars for a million tokens in and out, as in "1.50,7"."""
    if own := re.fullmatch(r"\$?(\d*\.?\d+) ?[,/] ?\$?(\d*\.?\d+)", text.strip()):
        return OwnRates(Decimal(own[1]), Decimal(own[2]))
    listed = ListedRates(text.strip(), datetime.now(UTC))
    if listed.price(_TYPICAL_CALL) is None:
        raise OptionError(f"{no_rate(text)} Or give the dollars for a million tokens in and out, as 1.50,7.")
    return listed


def no_rate(name: str) -> str:
    """Says which names on the rate card are nearest. The suggested providers come before resellers."""
    from genai_prices.data import providers

    makers = {one.partition("/")[0] for one in SUGGESTED}
    sellers = defaultdict(list)
    for provider in sorted(providers, key=lambda provider: provider.id not in makers):
        for model in provider.models:
            sellers[model.id.lower()].append(f"{provider.id}/{model.id}")
    near = [sellers[one][0] for one in get_close_matches(name.strip().lower().rpartition("/")[2], sellers)]
    remedy = f"The nearest names are {', '.join(near)}." if near else f"Give one such as {SUGGESTED[0]}."
    return f'The rate card has no rate for "{name}". {remedy}'


def per_million(rates: Rates) -> str | None:
    """For a short call: "$1.50 in and $7.00 out". A rate that varies by the hour is a range."""
    parts = []
    for call in (Usage(input_tokens=1000, output_tokens=0), Usage(input_tokens=0, output_tokens=1000)):
        prices = [one.price(call) for one in rates.cheapest_and_dearest()]
        shown = (f"${price * 1000:,.4f}" for price in prices if price is not None)
        parts.append(" to ".join(dict.fromkeys(re.sub(r"0{1,2}$", "", one) for one in shown)))
    return "{} in and {} out".format(*parts) if all(parts) else None


def dollars(amount: Decimal | None) -> str:
    if amount is None:
        return DASH
    return "under $0.01" if 0 < amount < Decimal("0.01") else f"${amount:,.2f}"


def _total(prices: list[Decimal | None]) -> Decimal | None:
    """None if there are no calls, or if any call has no rate."""
    known = [price for price in prices if price is not None]
    return sum(known, Decimal()) if known and len(known) == len(prices) else None
