"""The waterfall and the trends. Each is given totals, never a row per payment."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from kit.domain.formatting import day, money
from kit.views import week_words, words
from kit.views.changes import FIGURES, Bridge
from kit.views.trends import DayFigures, Share
from pages.parts.review.charts import text_colour

_DAYS = alt.Axis(labelAngle=0, labelOverlap="greedy")
_LEGEND = alt.Legend(orient="bottom", columns=1, labelLimit=260)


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
    base = alt.Chart(table).encode(y=alt.Y("figure:N", sort=order, title=None))
    bars = base.mark_bar().encode(
        x=alt.X("start:Q", title=None, axis=alt.Axis(format="~s", labelOverlap="greedy", tickCount=5)),
        x2="end:Q",
        color=alt.Color("colour:N", scale=None),
        tooltip=[alt.Tooltip("figure", title="Figure"), alt.Tooltip("label", title="Amount")],
    )
    labels = base.mark_text(x="width", dx=8, align="left", fontSize=13, fontWeight=600, color=text_colour())
    st.altair_chart(
        (bars + labels.encode(text="label:N")).properties(height=230),
        alt="From the opening to the closing amount held",
    )


def trends(days: Sequence[DayFigures]) -> None:
    sections = {name: (look.words, look.colour) for name, look in words.SECTION.items()}
    ages = {name: (name, colour) for name, colour in week_words.AGE_COLOUR.items()}
    for currency in dict.fromkeys(share.currency for one in days for share in one.by_section):
        within = f" ({currency})" if currency else ""
        left, right = st.columns(2)
        by_verdict = _stacked(days, lambda one: one.by_section, sections, currency)
        left.altair_chart(by_verdict.properties(title=f"Money held{within}"), alt="Money held, by verdict")
        by_age = _stacked(days, lambda one: one.by_age, ages, currency)
        right.altair_chart(by_age.properties(title=f"Age of the holds{within}"), alt="Money held, by age")
    if any(one.waits for one in days):
        st.altair_chart(_waits(days), alt="Days that documents waited for review")


def _stacked(
    days: Sequence[DayFigures],
    shares: Callable[[DayFigures], list[Share]],
    looks: Mapping[Any, tuple[str, str]],
    currency: str | None,
) -> Any:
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
    colours = alt.Scale(domain=[looks[name][0] for name in used], range=[looks[name][1] for name in used])
    return (
        alt.Chart(table, height=380)
        .mark_bar()
        .encode(
            x=_day_axis(days),
            y=alt.Y("amount:Q", title=None, axis=alt.Axis(format="~s")),
            color=alt.Color("Share:N", title=None, scale=colours, legend=_LEGEND),
            order="order:Q",
            tooltip=["Day", "Share", "Held"],
        )
    )


def _waits(days: Sequence[DayFigures]) -> Any:
    table = pd.DataFrame(
        {"Day": day(one.day), "Wait": name, "Days": wait, "Documents": len(one.waits)}
        for one in days
        if one.waits
        for name, wait in (("Longest", max(one.waits)), ("Median", one.median_wait))
    )
    whole_days = alt.Scale(domain=[0, max(int(table["Days"].max()), 1)], nice=True)
    colours = alt.Scale(domain=["Longest", "Median"], range=[words.ORANGE, words.BLUE])
    return (
        alt.Chart(table, title="Days that documents waited for review", height=300)
        .mark_line(point=True)
        .encode(
            x=_day_axis(days),
            y=alt.Y("Days:Q", title=None, axis=alt.Axis(tickMinStep=1, format="d"), scale=whole_days),
            color=alt.Color("Wait:N", title=None, scale=colours, legend=_LEGEND),
            tooltip=["Day", "Wait", "Days", "Documents"],
        )
    )


def _day_axis(days: Sequence[DayFigures]) -> Any:
    return alt.X("Day:O", title=None, scale=alt.Scale(domain=[day(one.day) for one in days]), axis=_DAYS)
