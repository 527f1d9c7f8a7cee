"""Charts of grades: outcomes by task, a confusion matrix, and metrics over time."""

import textwrap
from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from evals.views.graders import ConfusionCell, Outcomes
from evals.views.history import Metric, Point
from kit.views.words import AMBER, BLUE, GREEN, GREY, RED
from pages.parts.review.charts import text_colour

_AXIS_FORMATS = {"rate": "%", "seconds": ",.4~f", "tokens": ",d"}
_MAX_LABELS = 6  # more would overlap
# A whole name does not fit under its point, and the names in a series differ at the end.
_END_OF_NAME = "truncate(datum.label, 11, 'left')"
_OUTCOMES = {"Right": GREEN, "Wrong": RED, "No verdict": "#6b7280"}


def outcomes_chart(by_task: Mapping[str, Outcomes]) -> alt.LayerChart:
    colours = {"Right": GREEN, "Declined": AMBER, "Wrong": RED}
    data = pd.DataFrame(
        {"Task": task, "Outcome": name, "Cases": counts[at]}
        | {"from": sum(counts[:at]) / sum(counts), "to": sum(counts[: at + 1]) / sum(counts)}
        for task, counts in by_task.items()
        for at, name in enumerate(colours)
        if counts[at]
    )
    data["middle"] = (data["from"] + data["to"]) / 2
    base = alt.Chart(data).encode(
        alt.Y("Task:N", sort=None, title=None).axis(labelLimit=160), tooltip=["Task", "Outcome", "Cases"]
    )
    outcome = alt.Color("Outcome:N", title=None).scale(domain=list(colours), range=list(colours.values()))
    share = alt.X("from:Q", title=None).scale(domain=[0, 1]).axis(format="%", tickCount=4)
    layers = [
        base.mark_bar(size=22).encode(share, outcome.legend(orient="top"), x2="to:Q"),
        base.mark_text(color="white", fontWeight="bold").encode(x="middle:Q", text="Cases:Q"),
    ]
    return alt.LayerChart(layer=layers, height=alt.Step(28))


def confusion_chart(cells: Sequence[ConfusionCell]) -> alt.LayerChart:
    data = pd.DataFrame(cells, columns=["Gold", "Answer", "Rows", "Outcome"])
    data["Answer"] = [textwrap.fill(cell.answer, 14) for cell in cells]
    headings = alt.Axis(
        orient="top",
        labelExpr="split(datum.label, '\\n')",
        labelAngle=0,
        labelAlign="center",
        labelBaseline="top",
        labelPadding=46,
        labelOverlap=False,
    )
    grid = alt.Chart(data).encode(
        alt.X("Answer:N", sort=None, title=None, axis=headings).scale(paddingInner=0.03),
        alt.Y("Gold:N", sort=None, title=None).axis(labelLimit=280).scale(paddingInner=0.08),
        tooltip=["Gold", "Answer", "Rows"],
    )
    filled = grid.transform_filter("datum.Rows > 0")
    outcome = alt.Color("Outcome:N", title=None).scale(domain=list(_OUTCOMES), range=list(_OUTCOMES.values()))
    layers = [
        grid.mark_rect(color=GREY, opacity=0.1),
        filled.mark_rect().encode(outcome.legend(orient="bottom")),
        filled.mark_text(color="white", fontWeight="bold", fontSize=14).encode(text="Rows:Q"),
    ]
    return alt.LayerChart(layer=layers, height=alt.Step(36))


def history_chart(metric: Metric, points: Sequence[Point]) -> alt.LayerChart:
    """One series. Behind each point is the range expected from the points before it."""
    data = pd.DataFrame(map(_point_row, points))
    runs = (
        alt.X("Run:N", title=None).scale(domain=list(data["Run"])).axis(labelAngle=0, labelExpr=_END_OF_NAME)
    )
    value = alt.Y("value:Q", title=None, scale=_scale(metric, data[["value", "high"]].max().max()))
    value = value.axis(format=_AXIS_FORMATS[metric.kind], tickCount=4)
    base = alt.Chart(data).encode(runs)
    banded = base.transform_filter("isValid(datum.low)")
    layers = [
        banded.mark_bar(color=GREY, opacity=0.3, size=44).encode(y="low:Q", y2="high:Q"),
        banded.mark_tick(color=GREY, size=44, thickness=3).encode(y="low:Q"),
        banded.mark_tick(color=GREY, size=44, thickness=3).encode(y="high:Q"),
        base.mark_line(color=BLUE, strokeWidth=1.5).encode(value),
        base.mark_point(filled=True, size=120, opacity=1).encode(
            value,
            color=alt.condition("datum.alert", alt.value(RED), alt.value(BLUE)),
            shape=alt.condition("datum.alert", alt.value("triangle"), alt.value("circle")),
            tooltip=["Run", "Measured", "Expected"],
        ),
    ]
    if len(points) <= _MAX_LABELS:
        layers.append(base.mark_text(dy=-15, color=text_colour()).encode(value, text="Measured:N"))
    return alt.LayerChart(layer=layers, height=260, title=metric.label)


def bar_labels(base: alt.Chart, column: str) -> alt.Chart:
    labels: alt.Chart = base.mark_text(align="left", dx=6, color=text_colour(), fontSize=13).encode(
        text=f"{column}:N"
    )
    return labels


def _point_row(point: Point) -> dict[str, object]:
    low, high = point.band or (float("nan"), float("nan"))
    return {
        "Run": point.measurement.name,
        "Measured": point.metric.show(point.measurement.value),
        "Expected": point.band.show(point.metric) if point.band else "none yet",
        "value": point.measurement.value,
        "low": low,
        "high": high,
        "alert": bool(point.alert),
    }


def _scale(metric: Metric, highest: float) -> alt.Scale:
    """From zero, with room for a label past the highest mark."""
    return alt.Scale(domain=[0, 1.18 * (1 if metric.kind == "rate" else float(highest) or 1)], nice=False)
