"""Each block of figures that a page may ask for, by name."""

from collections.abc import Callable
from pathlib import Path

from evals.compare.corrections import Corrections
from evals.compare.worth import against_the_default
from evals.errors import RunError
from evals.figures.escalation import escalation_table
from evals.figures.published_runs import PublishedRuns
from evals.figures.reference import TABLES
from evals.gate import markdown, standing
from evals.gate.tables import confidently_wrong
from evals.grade.marking import mark_run
from evals.grade.outcomes import Outcomes
from evals.grade.scores import Scores
from evals.grade.tables import alarms, cases
from evals.run.descriptions import describe_files, describe_model
from evals.tables import duration, number
from evals.tasks.week import FALSE_RELEASES
from kit.domain.formatting import DASH


def headline(published: PublishedRuns) -> str:
    return markdown.table([standing.headline_row(one) for one in published.held_out()])


def by_task(published: PublishedRuns) -> str:
    rules, floor = ([one.run for one in published.held_out(reader)] for reader in ("rules", "floor"))
    baseline = {name: number(one.right) for name, one in standing.cases_by_task(floor).items()}
    rows = [
        {"Task": name, **_columns(one), "Floor, right": baseline.get(name, DASH)}
        for name, one in standing.cases_by_task(rules).items()
    ]
    return markdown.table(rows)


def failures(published: PublishedRuns) -> str:
    found = standing.commonest_failures(one.run for one in published.held_out())
    return markdown.bullets([f"{failure}." for _, failure in found] or ["None."])


def gates(published: PublishedRuns) -> str:
    """Every run, so that a failure is never dropped."""
    published.held_out()  # the table would mislead without the default reader
    rows = [
        {"Run": one.run.id, "Gate": one.result, **_columns(cases(one.files)[1])}
        | {"Confidently wrong": number(confidently_wrong(one.files))}
        | {FALSE_RELEASES: alarms(one.files).get(FALSE_RELEASES, DASH)}
        for one in published.judgements
    ]
    return markdown.table(rows)


def sample(published: PublishedRuns) -> str:
    rows = [
        {
            "Reader": describe_model(run) if run.guards.model else reader.title(),
            "Cells": str(scores.cells),
            "Verdicts": str(scores.currency),
            "Stale found": str(scores.stale),
            "Confident errors": number(scores.currency.confident_errors),
        }
        for reader in ("floor", "stub", "rules", "model")
        for run in published.on_the_sample(reader)
        for scores in [Scores.of(mark_run(run))]
    ]
    return markdown.table(rows)


def models(published: PublishedRuns) -> str:
    """What each model did after the rules."""
    lines = []
    for run in (one.run for one in published.judgements if one.run.reader == "auto"):
        comparison = against_the_default(run, published.runs)
        if comparison is None or not comparison.credits_the_model:
            raise RunError(f"No rules run on its files has the same readers' code as {run.id}. Record both.")
        done = Corrections.of(comparison.pairs)
        used = f"{number(done.tokens)} tokens" if done.tokens else "an unknown number of tokens"
        lines.append(
            f"On {describe_files(run)}, {describe_model(run)} {done}, for {used} and "
            f"{duration(done.seconds)}."
        )
    return markdown.bullets(lines) or "No run with a model after the rules is recorded."


def looks(published: PublishedRuns) -> str:
    """How often each held-out split has been evaluated."""
    logs = {Path(one.run.header.dataset).name: one.scored.log for one in published.held_out() if one.scored}
    rows = [
        {"Set": name, "Evaluations": str(len(log)), "Runs": ", ".join(entry.run_id for entry in log)}
        for name, log in logs.items()
    ]
    return markdown.table(rows)


def _columns(outcomes: Outcomes) -> dict[str, str]:
    """The cases may be payments, and not files."""
    return dict(zip(("Right", "Declined", "Wrong"), outcomes.columns.values(), strict=True))


def _without_runs(table: Callable[[], str]) -> Callable[[PublishedRuns], str]:
    return lambda _: table()


BLOCKS: dict[str, Callable[[PublishedRuns], str]] = {
    "headline": headline,
    "by-task": by_task,
    "failures": failures,
    "gates": gates,
    "sample": sample,
    "models": models,
    "escalation-conditions": lambda _: markdown.table(escalation_table()),
    "looks": looks,
    **{name: _without_runs(table) for name, table in TABLES.items()},
}
