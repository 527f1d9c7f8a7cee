"""The review pages' small charts. Each is given totals, never a row per payment."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from kit.domain import formatting
from kit.views import words
from kit.views.look_ahead import LookAhead
from kit.views.tally import Held
from kit.views.what_if import CurvePoint


def text_colour() -> str:
    """The page's own, which follows a change of theme at once. The server hears of that only later."""
    return "currentColor"


def window_curve(points: list[CurvePoint], present: int) -> None:
    """Payments and, for each currency, money."""
    currencies = list(dict.fromkeys(c for point in points for c in point.no_current_reason.totals))
    measures: dict[str, Callable[[Held], float]] = {
        "Payments held with no current reason": lambda held: held.payments
    }
    for currency in currencies:
        name = f"Their money ({currency})" if currency else "Their money"
        measures[name] = partial(_amount, currency)
    for column, (name, measure) in zip(st.columns(len(measures)), measures.items(), strict=True):
        column.altair_chart(_curve(name, points, measure, present), alt=f"{name}, by window length")


def _amount(currency: str | None, held: Held) -> float:
    return float(held.totals.get(currency, 0))


def _curve(name: str, points: list[CurvePoint], measure: Callable[[Held], float], present: int) -> Any:
    series = ["All", "⚠ With something else open"]
    table = pd.DataFrame(
        {"days": point.window_days, "series": label, "value": measure(held), "held": str(held)}
        for point in points
        for label, held in zip(series, (point.no_current_reason, point.with_open_item), strict=True)
    )
    colours = alt.Scale(domain=series, range=[words.NO_CURRENT_REASON.colour, words.FRESHNESS[None].colour])
    room = alt.Scale(domainMax=float(table["value"].max()) * 1.2 or 1)
    line = alt.Chart(table, title=name, height=320).mark_line(interpolate="step-after", point=True)
    now = alt.Chart(pd.DataFrame({"days": [present], "text": [f"now {formatting.count(present, 'day')}"]}))
    return alt.layer(
        line.encode(
            x=alt.X("days:Q", title="Re-check every (days)"),
            y=alt.Y("value:Q", title=None, axis=alt.Axis(format="~s", tickMinStep=1), scale=room),
            color=alt.Color("series:N", title=None, scale=colours, legend=alt.Legend(orient="bottom")),
            tooltip=[alt.Tooltip("days", title="Days"), alt.Tooltip("held", title="Held")],
        ),
        now.mark_rule(strokeDash=[4, 3], color=text_colour()).encode(x="days:Q"),
        now.mark_text(align="left", dx=5, y=8, color=text_colour()).encode(x="days:Q", text="text:N"),
    )


def lapses_by_day(ahead: LookAhead, days: int) -> None:
    kinds = {True: "A payment loses its last current reason", False: "Other reasons are still current"}
    lapses = ahead.by_day(days)
    table = lapses.assign(day=lapses["lapses_on"].map(formatting.day), kind=lapses["last_reason"].map(kinds))
    calendar = [formatting.day(ahead.start + timedelta(offset)) for offset in range(1, days + 1)]
    colours = [words.NO_CURRENT_REASON.colour, words.FRESHNESS["stale_elapsed"].colour]
    axis = alt.Axis(labelAngle=0, labelOverlap="parity", labelExpr="slice(datum.label, 0, -5)")
    chart = (
        alt.Chart(table[["day", "kind", "flags"]])
        .mark_bar()
        .encode(
            x=alt.X("day:O", title=None, scale=alt.Scale(domain=calendar), axis=axis),
            y=alt.Y("flags:Q", title="Checks", axis=alt.Axis(tickMinStep=1, format="d")),
            color=alt.Color(
                "kind:N",
                title=None,
                scale=alt.Scale(domain=list(kinds.values()), range=colours),
                legend=alt.Legend(orient="top", columns=1, labelLimit=400),
            ),
            tooltip=[alt.Tooltip("day", title="Day"), alt.Tooltip("flags", title="Checks")],
        )
    )
    st.altair_chart(chart.properties(height=220), alt="Checks that go out of date on each day")
