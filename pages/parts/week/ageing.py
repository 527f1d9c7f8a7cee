"""How long the money has been held."""

import altair as alt
import pandas as pd
import streamlit as st

from kit import Review
from kit.views.ageing import ageing
from kit.views.outstanding import outstanding
from kit.views.week_words import AGE_COLOUR
from pages.parts.shell import safe


def ageing_chart(result: Review) -> None:
    """A chart for each currency. The figures are the axis's labels, so they suit either theme and a phone."""
    bands = ageing(outstanding(result))
    for currency in dict.fromkeys(sign for held in bands.values() for sign in held.totals) or [None]:
        table = pd.DataFrame(
            {
                "band": f"{band}|{held}",
                "amount": float(held.totals.get(currency, 0)),
                "colour": AGE_COLOUR[band],
            }
            for band, held in bands.items()
        )
        labels = alt.Axis(labelExpr="split(datum.label, '|')", labelLimit=0, labelOffset=-6, labelFontSize=13)
        chart = alt.Chart(table, height=alt.Step(48)).mark_bar(tooltip=False)
        st.altair_chart(
            chart.encode(
                y=alt.Y("band:N", sort=None, title=None, axis=labels),
                x=alt.X("amount:Q", title=currency, axis=alt.Axis(format="~s", tickCount=5)),
                color=alt.Color("colour:N", scale=None),
            ),
            alt="Money held, by days held",
        )
    safe.caption(
        "Days count from the hold date, or else from the day that the hold was first listed. "
        "A part that is released is left out. The bands are no legal time limit."
    )
