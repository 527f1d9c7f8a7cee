"""What changes soon if nothing is done, and how every payee on file stands."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import partial

import pandas as pd
import streamlit as st

from kit.app.session.payees import payees_of, payees_shown
from kit.domain.formatting import count, day
from kit.domain.plain_values import python_tuples
from kit.views import words
from kit.views.look_ahead import HORIZONS, LookAhead, look_ahead
from kit.views.names import cited_names
from kit.views.payees import Payee, held_from
from pages.parts.review import charts
from pages.parts.review.filter_bar import filter_bar
from pages.parts.review.payees import chosen_payee, payee_grid, payee_page, payee_table
from pages.parts.shell.remembered import from_address, remember, remembered
from pages.parts.shell.rows import Amount, Columns
from pages.parts.shell.sidebar import no_payments, review_frame
from pages.parts.shell.tables import marks, payment_columns, payment_table, sorted_page
from pages.parts.shell.tiles import Tile, open_item_line, tiles

PARTS = COMING_UP, EVERY_PAYEE = "Coming up", "Every payee"


def checks_going_out_of_date(ahead: LookAhead, days: int) -> None:
    st.subheader("Checks that go out of date", anchor=False)
    lapses = ahead.within(days)
    if lapses.empty:
        st.text(f"No check on a held payment goes out of date in the next {days} days.")
        return
    charts.lapses_by_day(ahead, days)
    list_checks(ahead, lapses, "lapses")


def holds_losing_last_reason(ahead: LookAhead, days: int) -> None:
    st.subheader("Payments that will be held with no current reason", anchor=False)
    lapses = ahead.last_reasons(days)
    if lapses.empty:
        st.text(f"No hold loses its last current reason in the next {days} days.")
        return
    list_checks(ahead, lapses, "last_reasons")


def list_checks(ahead: LookAhead, lapses: pd.DataFrame, key: str) -> None:
    """Each payment once, so that the rows add up to the tile."""
    above_pager, every = st.container(), lapses["payment"].unique().tolist()
    payments, columns = sorted_page(every, partial(of_checks, ahead, lapses), key)
    with above_pager:
        payment_table(
            columns, ahead.portfolio, payments, "Checks", coloured=["The payment then"], sorted_as=key
        )


def of_checks(ahead: LookAhead, lapses: pd.DataFrame, payments: Sequence[int]) -> Columns:
    shown, dated = lapses[lapses["payment"].isin(payments)], defaultdict(list)
    requirements = cited_names(ahead.review, shown["row"].tolist())
    for name, (payment, when) in zip(
        requirements, python_tuples(shown[["payment", "lapses_on"]]), strict=True
    ):
        dated[payment].append((when, name))
    names, losing = (
        payment_columns(ahead.portfolio.payments.take(payments)),
        set(shown["payment"][shown["last_reason"]]),
    )
    return {
        "Out of date on": [dated[payment][0][0] for payment in payments],
        **{name: names[name] for name in ("Payment", "Payee")},
        "Requirement": [in_turn(dated[payment]) for payment in payments],
        "Held": names["Held"],
        "⚠": marks(ahead.review, payments),
        "The payment then": [str(words.NO_CURRENT_REASON) * (payment in losing) for payment in payments],
    }


def cover_expiring(payees: Sequence[Payee], days: int) -> None:
    st.subheader("Cover that expires", anchor=False)
    if not payees:
        st.text(f"No insurance or licence with an expiry date on file expires in the next {days} days.")
        return
    above_pager = st.container()
    shown, columns = sorted_page(payees, partial(of_cover, days), "expiries")
    with above_pager:
        payee_table(columns, shown, "Cover that expires", "expiries")


def of_cover(days: int, shown: Sequence[Payee]) -> Columns:
    dated = [[(line.expires_on, line.title) for line in one.expiring(days)] for one in shown]
    return {
        "Last covered day": [own[0][0] for own in dated],
        "Payee": [one.name for one in shown],
        "Requirement": list(map(in_turn, dated)),
        "Payment": [", ".join(hold.name for hold in one.holds) for one in shown],
        "Held": [Amount.of(one.held) if one.holds else None for one in shown],
    }


def in_turn(dated: Sequence[tuple[date | None, str]]) -> str:
    """Requirements, soonest first. A later one has its own day."""
    return "; ".join(name if when == dated[0][0] else f"{name}, on {day(when)}" for when, name in dated)


view = review_frame("Look ahead", needs_payments=False)
if not payees_of(view) and not len(view.portfolio):
    no_payments()
    st.stop()
if payee := chosen_payee(payees_of(view)):
    payee_page(payee, view)
    st.stop()
from_address("days", "horizon", HORIZONS[::-1])
part = from_address("part", "ahead_part", PARTS)
chosen = from_address("list", "ahead_list", ["", "checks", "reasons", "cover"])
filter_bar(view)
with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="bottom"):
    widget_args = remembered("ahead_part", COMING_UP)
    st.segmented_control("Show", PARTS, required=True, label_visibility="collapsed", **widget_args)
    days = st.segmented_control(
        "If nobody checks or renews anything in the next",
        HORIZONS,
        required=True,
        format_func=lambda days: f"{days} days",
        **remembered("horizon", HORIZONS[-1]),
    )
if part == EVERY_PAYEE:
    payee_grid(payees_shown(view), days, view)
    st.stop()

ahead = look_ahead(view.shown.portfolio, view.policy, view.as_of)
expiring = [one for one in payees_shown(view) if one.expiring(days)]
expiring.sort(key=lambda one: one.expiring(days)[0].expires_on or date.max)
losing, held = ahead.losing_last_reason(days), held_from(expiring)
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
        "Cover that expires",
        count(len(expiring), "payee"),
        f"held from them: {held}" if held.payments else "with no payment held",
        words.EXPIRY,
    ),
}
tiles(
    *(
        tile._replace(on_click=partial(remember, "ahead_list", name), chosen=name == chosen)
        for name, tile in figures.items()
    )
)
open_item_line(ahead.losing_last_reason(days, with_open_item=True))
if chosen in ("", "checks"):
    checks_going_out_of_date(ahead, days)
if chosen == "reasons":
    holds_losing_last_reason(ahead, days)
if chosen in ("", "cover"):
    cover_expiring(expiring, days)
if chosen:
    st.button("Show everything", on_click=remember, args=("ahead_list", ""), type="tertiary")
