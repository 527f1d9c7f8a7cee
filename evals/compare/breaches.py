"""A breach: one pass over the files with figures outside their expected range, and what may explain it."""

from collections import defaultdict
from typing import NamedTuple

from evals.compare.history import Measurement, Metric, Point, Series
from evals.compare.ripple import neighbours
from evals.tables import Table
from kit.domain.formatting import DASH, count

MAX_FILES_NAMED = 20


class Breach(NamedTuple):
    measurement: Measurement
    baseline: Measurement  # an earlier pass that was within range
    series: Series

    @property
    def alerts(self) -> dict[Metric, str]:
        points = self._points(self.measurement)
        return {metric: point.alert for metric, point in points.items() if point.alert}

    @property
    def figures(self) -> Table:
        """Each figure that is out of range, then its neighbours on the ripple map."""
        before, now = self._points(self.baseline), self._points(self.measurement)
        alerts = self.alerts
        related = (near for metric in alerts for near in neighbours(metric, self.measurement.run.tasks))
        metrics = dict.fromkeys([*alerts, *related])
        return [
            {
                "Figure": metric.label,
                "Before": metric.show(before[metric].measurement.value) if metric in before else DASH,
                "Now": metric.show(now[metric].measurement.value) if metric in now else DASH,
                "Range": _range_status(now.get(metric)),
            }
            for metric in metrics
        ]

    @property
    def what_differed(self) -> str:
        """The runs of a series share their guards, which leaves the code, the machine and the note."""
        earlier, later = self.baseline.run.header, self.measurement.run.header
        before, now = (
            {"the readers' code": header.code, **header.environment, "the note": header.note}
            for header in (earlier, later)
        )
        changes = [
            f"{name} ({before.get(name) or 'none'}, then {now.get(name) or 'none'})"
            for name in before | now
            if before.get(name) != now.get(name)
        ]
        if self.measurement.run.failed_calls:
            changes.insert(0, f"the calls failed on {count(self.measurement.run.failed_calls, 'file')}")
        differed = "; ".join(changes) or "nothing that a run records"
        return f"What differed between {self.baseline.name} and {self.measurement.name}: {differed}."

    @property
    def changed_files(self) -> str:
        before, now = (one.run.reading(one.repeat) for one in (self.baseline, self.measurement))
        changed = [name for name in sorted(now) if now[name].answer != before[name].answer]
        if not changed:
            return "Every file got the same answer."
        more = f", and {len(changed) - MAX_FILES_NAMED:,} more" if changed[MAX_FILES_NAMED:] else ""
        named = ", ".join(changed[:MAX_FILES_NAMED])
        return f"The answer changed on {count(len(changed), 'file')}: {named}{more}."

    def _points(self, of: Measurement) -> dict[Metric, Point]:
        return {point.metric: point for point in self.series.points if point.measurement.name == of.name}


def breaches(series: Series) -> list[Breach]:
    """One for each pass that has an alert, oldest first."""
    by_pass = defaultdict(list)
    for point in series.points:
        if point.alert and point.baseline:
            by_pass[point.measurement.name].append(Breach(point.measurement, point.baseline, series))
    return [found[0] for found in by_pass.values()]


def _range_status(point: Point | None) -> str:
    if point is None:
        return "Not measured"
    return "▲ Outside" if point.alert else "Within" if point.band else "None yet"
