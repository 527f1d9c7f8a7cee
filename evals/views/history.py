"""The History page: runs over time, grouped into series."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from evals.compare import history
from evals.compare.breaches import Breach, breaches
from evals.compare.history import METRICS, Metric, Point, Series
from evals.compare.ripple import Edge, edges_of
from evals.compare.trials import FILES as TRIAL_FILES
from evals.grade.figures import describe_interval
from evals.grade.stability import stability
from evals.run.descriptions import describe_files, describe_guard
from evals.run.guards import LABELS, out_of_date
from evals.run.store import Run
from evals.tables import Table
from evals.views.runs import by_older_readers
from kit.domain.formatting import count

__all__ = [
    "METRICS",
    "TRIAL_FILES",
    "Breach",
    "Edge",
    "Metric",
    "Point",
    "breaches",
    "describe_interval",
    "edges_of",
    "stability",
]

USAGE_METRICS = (history.LATENCY, history.INPUT_TOKENS, history.OUTPUT_TOKENS)


def accuracy_metrics(series: Series) -> list[Metric]:
    """Those that the series measures."""
    return [metric for metric in history.RATES.values() if series.of(metric)]


def series_by_name(runs: Iterable[Run]) -> dict[str, Series]:
    """Named by reader and files. Series that share those are also named by what differs between them."""
    alike = defaultdict(list)
    for series in history.history(runs):
        run = series.runs[0]
        alike[f"{run.guards.model or run.reader}, {describe_files(run)}"].append(series)
    named = {}
    for name, group in alike.items():
        traits = [_traits(series.runs[0]) for series in group]
        for series, own in zip(group, traits, strict=True):
            named[", ".join([name, *_distinguishing(own, traits)])] = series
    return named


def _traits(run: Run) -> dict[str, str]:
    guards = {
        label.removeprefix("the "): describe_guard(run, name)[:8]
        for name, label in LABELS.items()
        if name not in ("settings", "provider")
    }
    settings = {"provider": run.guards.provider, **run.guards.settings}
    return guards | {
        name.replace("_", " "): str(value) for name, value in settings.items() if value is not None
    }


def _distinguishing(own: Mapping[str, str], group: Sequence[Mapping[str, str]]) -> list[str]:
    names = dict.fromkeys(name for traits in group for name in traits)
    differing = [name for name in names if len({traits.get(name) for traits in group}) > 1]
    return [f"{name} {own.get(name, 'not set')}" for name in differing]


def edges_table(edges: Iterable[Edge]) -> Table:
    return [
        {
            "From": edge.cause.label,
            "To": edge.effect.label,
            "When": edge.why,
            "How it is known": f"Measured: {evidence}" if (evidence := edge.evidence) else "Reasoned",
        }
        for edge in edges
    ]


def default_series(series: Mapping[str, Series]) -> str:
    """One with an alert, or else the one with the most passes. An earlier model comes last."""
    last = {name: one.runs[-1] for name, one in series.items()}
    newest = max(last.values(), key=lambda run: (run.called_a_model, run.header.started)).guards.model

    def interest(name: str) -> tuple[object, ...]:
        own, run = series[name], last[name]
        is_superseded = run.called_a_model and run.guards.model != newest
        return not is_superseded, bool(own.alerts), own.passes, run.called_a_model, run.header.started

    return max(series, key=interest)


def guards_table(run: Run) -> Table:
    return [
        {"What": label.removeprefix("the ").capitalize(), "Value": describe_guard(run, name)}
        for name, label in LABELS.items()
    ]


def runs_table(series: Mapping[str, Series]) -> Table:
    return [
        {
            "Series": name,
            "Run": run.id,
            "Recorded (UTC)": f"{run.header.started:%Y-%m-%d %H:%M}",
            "Reader's code": run.header.code[:8],
            "State": _state(run),
        }
        for name in series
        for run in series[name].runs
    ]


def headline(runs: Sequence[Run], series: Mapping[str, Series]) -> str:
    outside = sum(len(breaches(one)) for one in series.values())
    counts = {
        "made by older readers than today's": len(by_older_readers(runs)),
        "with calls that failed": sum(bool(run.failed_calls) for run in runs),
        "unfinished": sum(not run.finished for run in runs),
    }
    states = ", ".join(f"{times:,} {state}" for state, times in counts.items() if times)
    flagged = f"In {count(outside, 'pass', 'passes')} over the files, a" if outside else "No"
    about = ": ".join(filter(None, [count(len(runs), "run"), states]))
    return f"{about}. {flagged} figure is outside its expected range."


def _state(run: Run) -> str:
    stale = out_of_date(run)
    states = [
        run.failed_calls and f"Calls failed on {count(run.failed_calls, 'file')}",
        by_older_readers([run]) and "Made by older readers",
        stale and stale.state,
    ]
    return ". ".join(str(state) for state in states if state) or "Up to date"
