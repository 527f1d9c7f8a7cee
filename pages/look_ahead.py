"""What changes soon if nothing is done: checks that go out of date, and cover that expires."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from kit.domain.formatting import count
from kit.domain.plain_values import python_values
from kit.views import words
from kit.views.look_ahead import HORIZONS, LookAhead, look_ahead
from kit.views.names import cited_names, item_names
from pages.parts.review import charts
from pages.parts.review.filter_bar import filter_bar
from pages.parts.shell.remembered import from_address, remember, remembered
from pages.parts.shell.sidebar import review_frame
from pages.parts.shell.tables import marks, page_of, payment_columns, payment_table
from pages.parts.shell.tiles import Tile, open_item_line, tiles


def checks_going_out_of_date(ahead: LookAhead, days: int) -> None:
    st.subheader("Checks that go out of date", anchor=False)
    lapses = ahead.within(days)
    if lapses.empty:
        st.text(f"No check on a held payment goes out of date in the next {days} days.")
        return
    charts.lapses_by_day(ahead, days)
    list_checks(ahead, lapses, "lapses")


def holds_losing_last_reason(ahead: LookAhead, days: int) -> None:
    st.subheader("Holds whose reason will need another look", anchor=False)
    lapses = ahead.last_reasons(days)
    if lapses.empty:
        st.text(f"No hold loses its last current reason in the next {days} days.")
        return
    list_checks(ahead, lapses, "last_reasons")


def list_checks(ahead: LookAhead, lapses: pd.DataFrame, key: str) -> None:
    above_pager = st.container()
    shown = lapses.iloc[page_of(len(lapses), key)]
    payments = shown["payment"].tolist()
    names = payment_columns(ahead.portfolio.payments.take(payments))
    columns: dict[str, Sequence[object]] = {
        "Out of date on": python_values(shown["lapses_on"]),
        **{name: names[name] for name in ("Payment", "Payee")},
        "Requirement": cited_names(ahead.review, shown["row"].tolist()),
        "Held": names["Held"],
        "⚠": marks(ahead.review, payments),
        "The payment then": [str(words.NO_CURRENT_REASON) if last else "" for last in shown["last_reason"]],
    }
    with above_pager:
        payment_table(columns, ahead.portfolio, payments, "Checks", coloured=["The payment then"])


def cover_expiring(ahead: LookAhead, days: int) -> None:
    st.subheader("Cover that expires", anchor=False)
    expiring = ahead.expiring(days)
    if expiring.empty:
        st.text(f"No insurance or licence with an expiry date on file expires in the next {days} days.")
        return
    above_pager = st.container()
    shown = expiring.iloc[page_of(len(expiring), "expiries")]
    payments = shown["payment"].tolist()
    columns: dict[str, Sequence[object]] = {
        "Last covered day": python_values(shown["expires_on"]),
        "Requirement": item_names(ahead.review, shown["item"].tolist()),
        **payment_columns(ahead.portfolio.payments.take(payments)),
    }
    with above_pager:
        payment_table(columns, ahead.portfolio, payments, "Cover that expires")


LISTS = {"checks": checks_going_out_of_date, "reasons": holds_losing_last_reason, "cover": cover_expiring}

view = review_frame("Look ahead")
from_address("days", "horizon", HORIZONS[::-1])
chosen = from_address("list", "ahead_list", ["", *LISTS])
filter_bar(view)
ahead = look_ahead(view.shown.portfolio, view.policy, view.as_of)
days = st.segmented_control(
    "If nobody checks or renews anything in the next",
    HORIZONS,
    required=True,
    format_func=lambda days: f"{days} days",
    **remembered("horizon", HORIZONS[-1]),
)
losing, expiring = ahead.losing_last_reason(days), ahead.expiring(days)
figures = {
    "checks": Tile(
        "Checks that go out of date",
        f"{ahead.flags(days):,}",
        f"on {ahead.held(ahead.within(days))}",
        words.FRESHNESS["stale_elapsed"],
    ),
    "reasons": Tile(
        f"Of that money: {words.NO_CURRENT_REASON.words.lower()}",
        losing.money,
        count(losing.payments, "payment"),
        words.NO_CURRENT_REASON,
    ),
    "cover": Tile(
        "Cover that expires", f"{expiring['item'].nunique():,}", f"on {ahead.held(expiring)}", words.EXPIRY
    ),
}
tiles(
    *(
        tile._replace(on_click=partial(remember, "ahead_list", name), chosen=name == chosen)
        for name, tile in figures.items()
    )
)
open_item_line(ahead.losing_last_reason(days, with_open_item=True))
for name in [chosen] if chosen else ["checks", "cover"]:
    LISTS[name](ahead, days)
if chosen:
    st.button("Show everything", on_click=remember, args=("ahead_list", ""), type="tertiary")
