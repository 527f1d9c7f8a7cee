"""What a run would send to a model and what that would cost, found before it makes any call."""

from datetime import datetime

from evals.cost.projection import REASONING_ALLOWANCE, price_range
from evals.cost.rates import ListedRates, rate_card
from evals.datasets.gold import Gold
from evals.run.plan import RunPlan
from evals.run.readers import read_file
from evals.tasks import TASKS
from kit.domain.formatting import count
from kit.llm.calls import Answer, Prompt, Usage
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
        Usage(input_tokens=prompt.estimated_tokens, output_tokens=TASKS[gold.task].reply_tokens(gold.answer))
        for gold, _ in plan.remaining
        for prompt in _prompts_for(plan, gold)
    ]


def _prompts_for(plan: RunPlan, gold: Gold) -> list[Prompt]:
    """Runs the product on the file with a stand-in model, which records each prompt and gives no reply."""
    prompts = []

    def keep(prompt: Prompt) -> Answer:
        prompts.append(prompt)
        return Answer(None, failure="This is only an estimate.")

    read_file(plan.dataset, gold, plan.reader, plan.options, keep)
    return prompts


def leaks(plan: RunPlan) -> list[str]:
    """An error for each file whose private values would be sent."""
    return [
        f"{gold.id}: a private value would be sent to a model. Take it out of the file."
        for gold in plan.files
        if gold.private
        if any(gold.has_private_value(prompt.document) for prompt in _prompts_for(plan, gold))
    ]
