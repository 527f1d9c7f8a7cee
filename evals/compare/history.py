"""Runs over time.

Runs with the same guards form a series. Each pass over the files is checked against a band: the range that
earlier passes in its series lead you to expect.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal, NamedTuple

from evals.cost.usage import RunUsage
from evals.grade.marking import mark_run
from evals.grade.scores import Scores
from evals.run.store import Run
from evals.tables import duration
from evals.tasks import TASKS, board_of

Kind = Literal["rate", "seconds", "tokens"]

LATENCY_MARGIN = 0.25  # of the median, because two close timings do not predict a third
MIN_LATENCY_MARGIN = 0.05  # seconds: the operating system alone can add this much


class Metric(NamedTuple):
    label: str
    kind: Kind

    def show(self, value: float) -> str:
        return {"rate": f"{value:.1%}", "seconds": duration(value), "tokens": f"{value:,.0f}"}[self.kind]


RATES = {figure: Metric(figure.label, "rate") for figure in board_of(TASKS.values())}
LATENCY = Metric("Median time a file", "seconds")
INPUT_TOKENS = Metric("Input tokens", "tokens")
OUTPUT_TOKENS = Metric("Output tokens", "tokens")
METRICS = (*RATES.values(), LATENCY, INPUT_TOKENS, OUTPUT_TOKENS)


class Measurement(NamedTuple):
    """One metric, over one pass of a run's files."""

    run: Run
    repeat: int
    value: float
    one_row: float = 0  # the change in a rate from one more right answer

    @property
    def name(self) -> str:
        return self.run.id if self.run.header.repeat == 1 else f"{self.run.id} #{self.repeat}"


class Band(NamedTuple):
    low: float
    high: float

    def show(self, metric: Metric) -> str:
        low, high = metric.show(self.low), metric.show(self.high)
        return f"exactly {low}" if self.low == self.high else f"{low} to {high}"


class Point(NamedTuple):
    metric: Metric
    measurement: Measurement
    band: Band | None  # from earlier passes only
    baseline: Measurement | None  # the latest measurement that the band is made from

    @property
    def alert(self) -> str | None:
        value, band = self.measurement.value, self.band
        if band is None or self.baseline is None or band.low - 1e-9 <= value <= band.high + 1e-9:
            return None
        show = self.metric.show
        return (
            f"{self.metric.label}: {self.measurement.name} has {show(value)}, against "
            f"{show(self.baseline.value)} in {self.baseline.name}. Expected: {band.show(self.metric)}."
        )


@dataclass(frozen=True)
class Series:
    runs: list[Run]  # oldest first, all with the same guards
    points: list[Point]

    @property
    def passes(self) -> int:
        return sum(run.header.repeat for run in self.runs)

    def of(self, metric: Metric) -> list[Point]:
        return [point for point in self.points if point.metric == metric]

    @property
    def alerts(self) -> list[str]:
        return [point.alert for point in self.points if point.alert]


def history(runs: Iterable[Run]) -> list[Series]:
    """The finished runs, grouped by their guards. An unfinished run would look like a drop in accuracy."""
    groups = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.header.started):
        if run.finished:
            groups[run.guards.model_dump_json()].append(run)
    return [Series(group, _points(group)) for group in groups.values()]


def band_of(kind: Kind, measurements: Sequence[Measurement]) -> Band | None:
    if len(measurements) < 2:
        return None
    values = [one.value for one in measurements]
    low, high = min(values), max(values)
    if kind == "seconds":
        margin = max(high - low, LATENCY_MARGIN * median(values), MIN_LATENCY_MARGIN)
    elif kind == "rate" and low < high:
        margin = measurements[0].one_row
    else:
        margin = high - low
    return Band(max(0.0, low - margin), min(1.0, high + margin) if kind == "rate" else high + margin)


def _points(runs: Sequence[Run]) -> list[Point]:
    points = []
    in_band: dict[Metric, list[Measurement]] = defaultdict(list)  # an outlier or a failed run sets no band
    for metric, measurement in (pair for run in runs for pair in _measurements(run)):
        earlier = in_band[metric]
        point = Point(metric, measurement, band_of(metric.kind, earlier), earlier[-1] if earlier else None)
        points.append(point)
        if not point.alert and measurement.run.is_whole:
            earlier.append(measurement)
    return points


def _measurements(run: Run) -> Iterator[tuple[Metric, Measurement]]:
    for repeat in range(1, run.header.repeat + 1):
        scores = Scores.of(mark_run(run, repeat=repeat))
        for figure, metric in RATES.items():
            if (tally := figure.of(scores)).rate is not None:
                yield metric, Measurement(run, repeat, tally.rate, 1 / tally.total)
        used = RunUsage.of(run.reading(repeat).values())
        measured: dict[Metric, float | None] = {LATENCY: used.median_seconds}
        if not used.uncounted_calls:  # part of a total would look like a drop
            measured |= {INPUT_TOKENS: used.input_tokens, OUTPUT_TOKENS: used.output_tokens}
        yield from (
            (metric, Measurement(run, repeat, value))
            for metric, value in measured.items()
            if value is not None
        )
