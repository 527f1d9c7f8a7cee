"""Estimates what a run will cost, before it makes any call."""

from datetime import datetime

from evals.cost.projection import REASONING_ALLOWANCE, price_range
from evals.cost.rates import ListedRates, rate_card
from evals.run.dry_run import prompts_for
from evals.run.plan import RunPlan
from evals.tasks import TASKS
from kit.domain.formatting import count
from kit.llm.calls import Usage
from kit.llm.settings import ModelSettings


def estimate(plan: RunPlan, settings: ModelSettings, now: datetime) -> str:
    calls = _expected_calls(plan)
    if not calls:
        return "Estimate: no call is expected, since none of these files would be sent to a model."
    sent = sum(call.input_tokens or 0 for call in calls)
    output = sum(call.output_tokens or 0 for call in calls)
    with_reasoning = output + REASONING_ALLOWANCE * len(calls)
    tokens = (
        f"Estimate for {count(len(calls), 'call')} to {settings.model}: about {sent:,} input tokens, and "
        f"{output:,} to {with_reasoning:,} output tokens, without and with reasoning."
    )
    if settings.is_local:
        return f"{tokens} The server is on this machine, so no rate applies."
    cost = price_range(calls, ListedRates(settings.model or "", now, settings.host))
    if cost is None:
        return f"{tokens} The rate card has no rate for this model, so the cost is unknown."
    return f"{tokens} Projected cost: {cost} ({rate_card(now)})."


def _expected_calls(plan: RunPlan) -> list[Usage]:
    """Estimated from the length of each prompt and of its right answer."""
    return [
        Usage(input_tokens=prompt.estimated_tokens, output_tokens=TASKS[gold.task].reply_tokens(gold))
        for gold, _ in plan.remaining
        for prompt in prompts_for(plan, gold)
    ]
