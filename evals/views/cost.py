"""The Cost page: the tokens that a run used, and what a month of files might cost."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from evals.cost.projection import PUBLISHED, REASONING_ALLOWANCE, Profile, Projection, Scenario, project
from evals.cost.rates import (
    SUGGESTED,
    ListedRates,
    OwnRates,
    Rates,
    dollars,
    listed_cost,
    no_rate,
    per_million,
    rate_card,
    total_price,
)
from evals.cost.usage import FileTokens, RunUsage, describe_usage, tokens_by_file, tokens_by_part
from evals.grade.marking import mark_run
from evals.grade.tables import by_task
from evals.run.store import Run
from evals.tables import Table, duration, number

__all__ = [
    "SUGGESTED",
    "FileTokens",
    "OwnRates",
    "Profile",
    "Projection",
    "Scenario",
    "tokens_by_file",
    "tokens_by_part",
]


class TokenSource(NamedTuple):
    profile: Profile
    run: Run | None  # None for the figures that were published elsewhere

    @property
    def key(self) -> str:
        """Unlike the profile's name, this stays the same while a run is being recorded."""
        return self.run.id if self.run else self.profile.name


class TokenSummary(NamedTuple):
    counts: dict[str, str]
    note: str


def token_sources(runs: Sequence[Run]) -> dict[str, TokenSource]:
    """By id: the runs that counted tokens, and the published figures.

    First comes the latest whole run of a model after the rules, since that is how a model would be used.
    """
    in_order = sorted(
        runs,
        key=lambda run: (run.is_whole, run.reader == "auto", run.header.started, len(run.gold)),
        reverse=True,
    )
    sources = [TokenSource(profile, run) for run in in_order if (profile := Profile.of(run))]
    return {source.key: source for source in [*sources, TokenSource(PUBLISHED.profile(), None)]}


def measured_tokens(run: Run) -> TokenSummary:
    used = RunUsage.of(run.records)
    counts = describe_usage(used)
    if not used.uncounted_calls:
        del counts["Calls with no token counts"]
    cached = counts.pop("Cached input tokens")
    parts = (
        "The parts come from the server's own counts of the prompt, with and without its instructions."
        if run.prompt_parts
        else "To count the instructions apart from the document, record a run with --count-prefix."
    )
    parts = parts if all(task.is_sent_whole for task in run.tasks) else ""
    cost = listed_cost(run, run.records)
    price = "This model has no listed rate." if cost is None else f"At its listed rates: {dollars(cost)}."
    if run.guards.settings.get("local"):
        price = "This model ran on this machine, so nothing was paid."
    if used.uncounted_calls:
        price = "The charts and the projection use only the calls that were counted."
    note = f"{parts} Input tokens served from a cache: {cached}. {price}".strip()
    return TokenSummary(counts, f"{note} A dash is a count that the server did not give.")


def published_tokens() -> TokenSummary:
    cost = total_price(PUBLISHED.profile().calls, ListedRates(PUBLISHED.model, PUBLISHED.priced_at))
    counts = {
        "Input tokens": number(PUBLISHED.input_tokens),
        "Output tokens": number(PUBLISHED.output_tokens),
        "Of those, reasoning": number(PUBLISHED.reasoning_tokens),
        "Median time a call": duration(PUBLISHED.median_seconds),
    }
    note = (
        "Published elsewhere, and not measured by this project: a hosted reasoning model on "
        f"{PUBLISHED.files} similar files. At Gemini 3 Flash's rates of {PUBLISHED.priced_at.date()} that is "
        f"{dollars(cost)}. A flat 30-day window found {PUBLISHED.floor_stale_found} stale flags there."
    )
    return TokenSummary(counts, note)


def monthly_projections(
    profile: Profile, models: Iterable[str], own_rates: OwnRates | None, scenario: Scenario
) -> list[Projection]:
    """At today's rates, cheapest first. A model with no rate comes last, because it is not free."""
    rates: list[Rates] = [own_rates] if own_rates else []
    rates += [ListedRates(name, datetime.now(UTC)) for name in models]
    projections = (project(profile, card, scenario) for card in rates)
    return sorted(projections, key=lambda row: (row.per_file is None, row.per_file or ()))


def projections_table(projections: Iterable[Projection], scenario: Scenario) -> Table:
    rows = []
    for projection in projections:
        row = {
            "Model": projection.rates.name,
            "A million tokens": per_million(projection.rates) or no_rate(projection.rates.name),
            "1,000 files sent": str(projection.per_file.times(1000)) if projection.per_file else "No rate",
            "A month": str(projection.per_month or "No rate"),
        }
        if scenario.batch:
            row["Batch rate"] = "yes" if projection.batch_discount else "none listed"
        rows.append(row)
    return rows


def projection_note() -> str:
    return (
        f"Rate card: {rate_card(datetime.now(UTC))}. Each call is priced separately. The low end assumes no "
        "reasoning and the day's cheapest hour. The high end assumes the dearest hour and the reasoning that "
        f"was measured, or {REASONING_ALLOWANCE} tokens a call if none was reported. Models count tokens "
        "differently, and nothing here says how accurate a model that was not run would be."
    )


def tokens_by_task(run: Run) -> Table:
    rows = []
    for name, files in by_task(mark_run(run, run.reading())).items():
        sent = [file.record for file in files if file.record and file.record.model_called]
        tokens = RunUsage.of(sent).tokens
        each = number(tokens and tokens / len(sent))
        rows.append({"Task": name, "Sent": f"{len(sent):,} of {len(files):,}", "Tokens a file sent": each})
    return rows


def files_sent(run: Run) -> str:
    sent = sum(record.model_called for record in run.records)
    return f"This run sent {sent:,} of the {len(run.records):,} files that it read."
