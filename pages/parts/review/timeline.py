"""The timeline: a lane per cited item, with its window, its check, its document, and the hold."""

import json
from datetime import date
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from kit.domain.formatting import count, day
from kit.views import words
from kit.views.timeline import Lane, Timeline
from pages.parts.review.charts import text_colour

Marks = list[dict[str, Any]]

_LANE_HEIGHT = 74
_NO_TOOLTIP = {"tooltip": alt.value(None)}


def timeline_chart(timeline: Timeline) -> None:
    if not timeline.dates:
        return
    layers = [layer for draw in (_shortened, _lanes, _lines, _bars, _events) for layer in draw(timeline)]
    height = _LANE_HEIGHT * len(timeline.lanes) + 95
    st.altair_chart(alt.layer(*layers).properties(height=height), alt="Timeline of the cited items")
    shortened = " Grey stretches are drawn shorter than they are." if timeline.scale.shortened else ""
    st.caption(
        "● last check · ◆ document received · ◇ document that falls short · ▼ last covered day · "
        f"pale bar: the days for which the check is trusted · solid bar: a document is waiting.{shortened}"
    )


def _chart(marks: Marks, columns: str) -> alt.Chart:
    return alt.Chart(pd.DataFrame(marks, columns=columns.split()))


def _x(timeline: Timeline, field: str = "x") -> alt.X:
    """Positions run from 0 to 1, not in dates, so the axis takes its labels from a list."""
    scale = timeline.scale
    ticks = scale.ticks(when for _, when in timeline.lines)
    places, labels = [round(scale[when], 6) for when in ticks], [day(when) for when in ticks]
    axis = alt.Axis(
        values=places,
        labelExpr=f"{json.dumps(labels)}[indexof({places}, datum.value)]",
        labelFlush=False,
        labelOverlap="greedy",
        labelSeparation=6,
        labelBound=True,
        ticks=True,
        grid=False,
    )
    return alt.X(f"{field}:Q", title=None, axis=axis, scale=alt.Scale(domain=[-0.06, 1.06], nice=False))


def _y(timeline: Timeline) -> alt.Y:
    return alt.Y("lane:N", axis=None, scale=alt.Scale(domain=list(map(_name, timeline.lanes))))


def _name(lane: Lane) -> str:
    return f"{lane.name}: {words.FRESHNESS[lane.freshness].words.lower()}"


def _shortened(timeline: Timeline) -> list[alt.Chart]:
    scale = timeline.scale
    marks = [
        {
            "x": scale[start] + 0.012,
            "x2": scale[end] - 0.012,
            "middle": (scale[start] + scale[end]) / 2,
            "text": count((end - start).days, "day"),
        }
        for start, end in scale.shortened
    ]
    chart = _chart(marks, "x x2 middle text")
    band = chart.mark_rect(color=words.GREY, opacity=0.11).encode(_x(timeline), x2="x2:Q", **_NO_TOOLTIP)
    text = chart.mark_text(y="height", dy=-7, fontSize=10, color=words.GREY).encode(
        _x(timeline, "middle"), text="text:N", **_NO_TOOLTIP
    )
    return [band, text]


def _lanes(timeline: Timeline) -> list[alt.Chart]:
    marks = [{"lane": _name(lane)} for lane in timeline.lanes]
    lanes = _chart(marks, "lane").encode(_y(timeline), **_NO_TOOLTIP)
    # Each name is above its lane, not beside it, so that a phone has room for the dates.
    names = lanes.mark_text(
        x=0,
        dy=-24,
        align="left",
        fontSize=12,
        fontWeight="bold",
        color=text_colour(),
        limit=alt.ExprRef("width"),
    )
    return [lanes.mark_rule(color=words.GREY, opacity=0.25), names.encode(text="lane:N")]


def _lines(timeline: Timeline) -> list[alt.Chart]:
    scale, lines = timeline.scale, timeline.lines
    layers = []
    for level, (name, when) in enumerate(lines):
        chart = _chart([{"x": scale[when], "text": name}], "x text").encode(_x(timeline), **_NO_TOOLTIP)
        top = -4 - 14 * level if abs(scale[lines[0][1]] - scale[lines[-1][1]]) < 0.1 else -4
        layers.append(
            chart.mark_rule(
                opacity=0.45,
                color=text_colour(),
                strokeDash=[5, 4] if name == "Judged" else [1, 0],
                y=top,
                y2="height",
            )
        )
        layers.append(
            chart.mark_text(y=top - 7, color=text_colour(), fontWeight="bold", fontSize=12).encode(
                text="text:N"
            )
        )
    return layers


def _bars(timeline: Timeline) -> list[alt.Chart]:
    scale = timeline.scale

    def bar(lane: Lane, start: date, end: date, text: str) -> dict[str, Any]:
        colour = words.FRESHNESS[lane.freshness].colour
        return {
            "lane": _name(lane),
            "x": scale[start],
            "x2": max(scale[end], scale[start] + 0.004),
            "colour": colour,
            "text": text,
        }

    windows = [
        bar(lane, lane.window_start, lane.due, f"Re-check by {day(lane.due)}")
        for lane in timeline.lanes
        if lane.window_start and lane.due
    ]
    superseded = [
        bar(lane, *span, f"A document has waited since {day(span.start)}")
        for lane in timeline.lanes
        if (span := timeline.superseded(lane))
    ]
    columns = "lane x x2 colour text"
    place = {"x": _x(timeline), "y": _y(timeline), "tooltip": "text:N"}
    fill = {"x2": "x2:Q", "color": alt.Color("colour:N", scale=None)}
    early = [window for window in windows if window["x"] < 0.55]
    late = [window for window in windows if window not in early]  # their captions would run off the edge
    caption: dict[str, Any] = {"dy": 19, "fontSize": 11, "color": text_colour(), "opacity": 0.8}
    return [
        _chart(windows, columns).mark_bar(height=20, cornerRadius=4, opacity=0.35).encode(**place, **fill),
        _chart(superseded, columns).mark_bar(height=9).encode(**place, **fill),
        _chart(early, columns).mark_text(align="left", dx=3, **caption).encode(**place, text="text:N"),
        _chart(late, columns)
        .mark_text(align="right", **caption)
        .encode(**place | {"x": _x(timeline, "x2")}, text="text:N"),
    ]


def _events(timeline: Timeline) -> list[alt.Chart]:
    scale = timeline.scale

    def event(lane: Lane, what: str, when: date, from_log: bool) -> dict[str, Any]:
        return {
            "lane": _name(lane),
            "x": scale[when],
            "colour": words.FRESHNESS[lane.freshness].colour,
            "text": f"{what} {day(when)}{', from the review log' * from_log}",
            "origin": "from log" if from_log else "",
        }

    lanes = timeline.lanes
    checks = [
        event(lane, "Checked", lane.checked, lane.check_from_log)
        for lane in lanes
        if lane.checked and not lane.check_stands_in
    ]
    documents = [
        event(lane, "Received", lane.document, lane.document_from_log)
        | ({"colour": "transparent"} if lane.document_falls_short else {})
        for lane in lanes
        if lane.document
    ]
    expiries = [event(lane, "Last covered day", lane.expiry, False) for lane in lanes if lane.expiry]
    columns = "lane x colour text origin"
    place = {"x": _x(timeline), "y": _y(timeline), "tooltip": "text:N"}
    return [
        _chart(documents, columns)
        .mark_point(shape="diamond", size=330, opacity=1, stroke=text_colour(), strokeWidth=1.2)
        .encode(**place, fill=alt.Fill("colour:N", scale=None)),
        _chart(expiries, columns)
        .mark_point(shape="triangle-down", size=260, opacity=1, filled=True, color=words.EXPIRY.colour)
        .encode(**place),
        _chart(checks, columns).mark_circle(size=85, opacity=1, color=text_colour()).encode(**place),
        _chart(checks + documents, columns)
        .mark_text(dy=30, fontSize=10, color=text_colour())
        .encode(**place, text="origin:N"),
    ]
