"""The timeline: a lane per cited item, with its window, its check, its document, and the hold.

It is written in Vega-Lite, since Altair takes longer to check so many layers than all the rest of the page.
"""

import json
from datetime import date
from typing import Any

import streamlit as st

from kit.domain.formatting import count, day
from kit.views import words
from kit.views.timeline import Lane, Timeline

Spec = dict[str, Any]

_LANE_HEIGHT = 74
_INK = "currentColor"  # the page's own, which follows a change of theme at once
_TEXT = {"field": "text", "type": "nominal"}
_COLOUR = {"field": "colour", "type": "nominal", "scale": None}


def timeline_chart(timeline: Timeline) -> None:
    if not timeline.dates:
        return
    layers = [layer for draw in (_shortened, _lanes, _lines, _bars, _events) for layer in draw(timeline)]
    height = _LANE_HEIGHT * len(timeline.lanes) + 95
    st.vega_lite_chart({"layer": layers, "height": height}, alt="Timeline of the cited items")
    shortened = " Grey stretches are drawn shorter than they are." if timeline.scale.shortened else ""
    st.caption(
        "● last check · ◆ document received · ◇ document that falls short · ▼ last covered day · "
        f"pale bar: the days for which the check is trusted · solid bar: a document is waiting.{shortened}"
    )


def _layer(rows: list[Spec], mark: Spec, **encoding: Spec) -> Spec:
    return {"data": {"values": rows}, "mark": mark, "encoding": {"tooltip": {"value": None}} | encoding}


def _text(size: int, **look: object) -> Spec:
    return {"type": "text", "fontSize": size, "color": _INK} | look


def _x(timeline: Timeline, field: str = "x") -> Spec:
    """Positions run from 0 to 1, not in dates, so the axis takes its labels from a list."""
    scale = timeline.scale
    ticks = scale.ticks(when for _, when in timeline.lines)
    places, labels = [round(scale[when], 6) for when in ticks], [day(when) for when in ticks]
    axis = {
        "values": places,
        "labelExpr": f"{json.dumps(labels)}[indexof({places}, datum.value)]",
        "labelFlush": False,
        "labelOverlap": "greedy",
        "labelSeparation": 6,
        "labelBound": True,
        "ticks": True,
        "grid": False,
    }
    span = {"domain": [-0.06, 1.06], "nice": False}
    return {"field": field, "type": "quantitative", "title": None, "axis": axis, "scale": span}


def _y(timeline: Timeline) -> Spec:
    lanes = {"domain": list(map(_name, timeline.lanes))}
    return {"field": "lane", "type": "nominal", "axis": None, "scale": lanes}


def _name(lane: Lane) -> str:
    return f"{lane.name}: {words.FRESHNESS[lane.freshness].words.lower()}"


def _shortened(timeline: Timeline) -> list[Spec]:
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
    band = {"type": "rect", "color": words.GREY, "opacity": 0.11}
    return [
        _layer(marks, band, x=_x(timeline), x2={"field": "x2"}),
        _layer(marks, _text(10, y="height", dy=-7, color=words.GREY), x=_x(timeline, "middle"), text=_TEXT),
    ]


def _lanes(timeline: Timeline) -> list[Spec]:
    marks = [{"lane": _name(lane), "text": _name(lane)} for lane in timeline.lanes]
    # Each name is above its lane, not beside it, so that a phone has room for the dates.
    name = _text(12, x=0, dy=-24, align="left", fontWeight="bold", limit={"expr": "width"})
    return [
        _layer(marks, {"type": "rule", "color": words.GREY, "opacity": 0.25}, y=_y(timeline)),
        _layer(marks, name, y=_y(timeline), text=_TEXT),
    ]


def _lines(timeline: Timeline) -> list[Spec]:
    scale, lines = timeline.scale, timeline.lines
    layers = []
    for level, (name, when) in enumerate(lines):
        marks = [{"x": scale[when], "text": name}]
        top = -4 - 14 * level if abs(scale[lines[0][1]] - scale[lines[-1][1]]) < 0.1 else -4
        dash = [5, 4] if name == "Judged" else [1, 0]
        rule = {"type": "rule", "opacity": 0.45, "color": _INK, "strokeDash": dash, "y": top, "y2": "height"}
        layers.append(_layer(marks, rule, x=_x(timeline)))
        layers.append(_layer(marks, _text(12, y=top - 7, fontWeight="bold"), x=_x(timeline), text=_TEXT))
    return layers


def _bars(timeline: Timeline) -> list[Spec]:
    scale = timeline.scale

    def bar(lane: Lane, start: date, end: date, text: str) -> Spec:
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
    place = {"x": _x(timeline), "y": _y(timeline), "tooltip": _TEXT}
    filled: Spec = place | {"x2": {"field": "x2"}, "color": _COLOUR}
    early = [window for window in windows if window["x"] < 0.55]
    late = [window for window in windows if window not in early]  # their captions would run off the edge
    caption = _text(11, dy=19, opacity=0.8)
    return [
        _layer(windows, {"type": "bar", "height": 20, "cornerRadius": 4, "opacity": 0.35}, **filled),
        _layer(superseded, {"type": "bar", "height": 9}, **filled),
        _layer(early, caption | {"align": "left", "dx": 3}, **place, text=_TEXT),
        _layer(late, caption | {"align": "right"}, **place | {"x": _x(timeline, "x2")}, text=_TEXT),
    ]


def _events(timeline: Timeline) -> list[Spec]:
    scale = timeline.scale

    def event(lane: Lane, what: str, when: date, from_log: bool) -> Spec:
        return {
            "lane": _name(lane),
            "x": scale[when],
            "colour": words.FRESHNESS[lane.freshness].colour,
            "text": f"{what} {day(when)}{', from the review log' if from_log else ''}",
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
    place = {"x": _x(timeline), "y": _y(timeline), "tooltip": _TEXT}
    point = {"type": "point", "opacity": 1}
    diamond = point | {"shape": "diamond", "size": 330, "stroke": _INK, "strokeWidth": 1.2}
    triangle = point | {"shape": "triangle-down", "size": 260, "filled": True, "color": words.EXPIRY.colour}
    return [
        _layer(documents, diamond, **place, fill=_COLOUR),
        _layer(expiries, triangle, **place),
        _layer(checks, {"type": "circle", "size": 85, "opacity": 1, "color": _INK}, **place),
        _layer(checks + documents, _text(10, dy=30), **place, text=_TEXT | {"field": "origin"}),
    ]
