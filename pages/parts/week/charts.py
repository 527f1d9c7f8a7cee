"""The waterfall and the trends. Each is given totals, never a row per payment.

They are written in Vega-Lite, since importing Altair takes longer than all the rest of the page.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from kit.domain.formatting import day, money
from kit.views import week_words, words
from kit.views.changes import FIGURES, Bridge
from kit.views.trends import DayFigures, Share

Chart = tuple[pd.DataFrame, dict[str, Any]]

_LEGEND = {"orient": "bottom", "columns": 1, "labelLimit": 260}


def waterfall(bridge: Bridge) -> None:
    table = pd.DataFrame(
        {
            "figure": week_words.HEADING[figure],
            "start": float(start),
            "end": float(end),
            "label": week_words.signed(figure, bridge.figures[figure], bridge.amount_currency),
            "colour": week_words.COLOUR[figure],
        }
        for figure, start, end in bridge.bars()
    )
    order = [week_words.HEADING[figure] for figure in FIGURES]
    # The bars lie across the page, so that a phone has room for every name and amount.
    bars = {
        "x": _amounts("start", {"format": "~s", "labelOverlap": "greedy", "tickCount": 5}),
        "x2": {"field": "end"},
        "color": {"field": "colour", "scale": None},
        "tooltip": [{"field": "figure", "title": "Figure"}, {"field": "label", "title": "Amount"}],
    }
    labels = {
        "x": "width",
        "dx": 8,
        "align": "left",
        "fontSize": 13,
        "fontWeight": 600,
        "color": "currentColor",
    }
    chart: dict[str, Any] = {
        "height": 230,
        "encoding": {"y": {"field": "figure", "type": "nominal", "sort": order, "title": None}},
        "layer": [
            {"mark": "bar", "encoding": bars},
            {"mark": {"type": "text", **labels}, "encoding": {"text": {"field": "label"}}},
        ],
    }
    st.vega_lite_chart(table, chart, alt="From the opening to the closing amount held")


def trends(days: Sequence[DayFigures]) -> None:
    sections = {name: (look.words, look.colour) for name, look in words.SECTION.items()}
    ages = {name: (name, colour) for name, colour in week_words.AGE_COLOUR.items()}
    for currency in dict.fromkeys(share.currency for one in days for share in one.by_section):
        within = f" ({currency})" if currency else ""
        left, right = st.columns(2)
        table, chart = _stacked(days, lambda one: one.by_section, sections, currency)
        left.vega_lite_chart(table, chart | {"title": f"Money held{within}"}, alt="Money held, by verdict")
        table, chart = _stacked(days, lambda one: one.by_age, ages, currency)
        right.vega_lite_chart(table, chart | {"title": f"Age of the holds{within}"}, alt="Money held, by age")
    if any(one.waits for one in days):
        st.vega_lite_chart(*_waits(days), alt="Days that documents waited for review")


def _stacked(
    days: Sequence[DayFigures],
    shares: Callable[[DayFigures], list[Share]],
    looks: Mapping[Any, tuple[str, str]],
    currency: str | None,
) -> Chart:
    found = [(one.day, share) for one in days for share in shares(one) if share.currency == currency]
    used = [name for name in looks if any(share.name == name for _, share in found)]
    table = pd.DataFrame(
        {
            "Day": day(when),
            "Share": looks[share.name][0],
            "Held": money(share.amount, currency),
            "amount": float(share.amount),
            "order": used.index(share.name),
        }
        for when, share in found
    )
    encoding = {
        "x": _day_axis(days),
        "y": _amounts("amount", {"format": "~s"}),
        "color": _colours("Share", dict(looks[name] for name in used)),
        "order": {"field": "order", "type": "quantitative"},
        "tooltip": [{"field": name} for name in ("Day", "Share", "Held")],
    }
    return table, {"height": 380, "mark": "bar", "encoding": encoding}


def _waits(days: Sequence[DayFigures]) -> Chart:
    table = pd.DataFrame(
        {"Day": day(one.day), "Wait": name, "Days": wait, "Documents": len(one.waits)}
        for one in days
        if one.waits
        for name, wait in (("Longest", max(one.waits)), ("Median", one.median_wait))
    )
    whole_days = {"domain": [0, max(int(table["Days"].max()), 1)], "nice": True}
    encoding = {
        "x": _day_axis(days),
        "y": _amounts("Days", {"tickMinStep": 1, "format": "d"}) | {"scale": whole_days},
        "color": _colours("Wait", {"Longest": words.ORANGE, "Median": words.BLUE}),
        "tooltip": [{"field": name} for name in ("Day", "Wait", "Days", "Documents")],
    }
    title, line = "Days that documents waited for review", {"type": "line", "point": True}
    return table, {"title": title, "height": 300, "mark": line, "encoding": encoding}


def _day_axis(days: Sequence[DayFigures]) -> dict[str, Any]:
    scale, axis = {"domain": [day(one.day) for one in days]}, {"labelAngle": 0, "labelOverlap": "greedy"}
    return {"field": "Day", "type": "ordinal", "title": None, "scale": scale, "axis": axis}


def _amounts(field: str, axis: dict[str, Any]) -> dict[str, Any]:
    return {"field": field, "type": "quantitative", "title": None, "axis": axis}


def _colours(field: str, colours: Mapping[str, str]) -> dict[str, Any]:
    scale = {"domain": list(colours), "range": list(colours.values())}
    return {"field": field, "type": "nominal", "title": None, "scale": scale, "legend": _LEGEND}
