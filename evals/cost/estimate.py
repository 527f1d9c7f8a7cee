"""Estimates what a run will cost, before it makes any call."""

from contextlib import suppress
from datetime import datetime

from evals.cost.projection import REASONING_ALLOWANCE, price_range
from evals.cost.rates import ListedRates, rate_card
from evals.datasets.cells import Cells
from evals.datasets.documents import open_document
from evals.run.dry_run import task_prompts
from evals.run.plan import RunPlan
from kit.domain.formatting import count
from kit.errors import UnreadableError
from kit.llm.calls import Usage, estimate_tokens
from kit.llm.settings import ModelSettings
from kit.read.holdfile import read_hold_file
from kit.read.model import prompt_for

_DECLINING_TOKENS = 80  # a reply in which every value is unknown
_TASK_REPLY_TOKENS = 200  # a few names, dates and citations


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
    calls = []
    for gold, _ in plan.remaining:
        if gold.task != "hold_file":
            sizes = (prompt.estimated_tokens for prompt in task_prompts(plan, gold))
            calls += [Usage(input_tokens=size, output_tokens=_TASK_REPLY_TOKENS) for size in sizes]
            continue
        with suppress(UnreadableError):
            document = open_document(plan.dataset, gold)
            if plan.reader == "auto" and read_hold_file(document, plan.options).payments:
                continue
            sent = prompt_for(document, plan.options).estimated_tokens
            reply = estimate_tokens(Cells.of(gold.payment).model_dump_json()) if gold.payment else None
            calls.append(Usage(input_tokens=sent, output_tokens=reply or _DECLINING_TOKENS))
    return calls
