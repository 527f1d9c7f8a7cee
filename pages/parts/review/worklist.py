"""The worklist, which is the home page."""

from functools import partial

import streamlit as st

from kit.views import words
from kit.views.doubts import missing_dates
from kit.views.tally import tally
from kit.views.worklist import listed, summarise
from pages.parts.review import worklist_table
from pages.parts.review.filter_bar import filter_bar
from pages.parts.review.headline import headline
from pages.parts.review.welcome import welcome
from pages.parts.shell import safe
from pages.parts.shell.problems import problem_list, unread_files
from pages.parts.shell.remembered import from_address, remember, remembered
from pages.parts.shell.sidebar import no_payments, review_frame
from pages.parts.shell.tables import page_of
from pages.parts.week.release import releases_to_stop


def worklist() -> None:
    view = review_frame("Worklist", needs_payments=False)
    if view.data.facts.entries:
        releases_to_stop(view.baseline if view.preview_changes else view.review)
    welcome(view.data)
    unread_files(view.data)

    if len(view.portfolio):
        key = f"listing_{view.data.kind}"
        listing = from_address("list", key, words.LISTING)
        from_address("order", "worklist_order", words.ORDER)
        with filter_bar(view):
            worklist_table.downloads(view, listing)
        summary = summarise(view.shown)
        headline(summary, listing, partial(remember, key))
        with st.container():
            if said := missing_dates(view.shown):
                safe.caption(said)

        with st.container(horizontal=True, vertical_alignment="center"):
            listings, orders = words.LISTING, words.ORDER
            st.selectbox(
                "Show",
                list(listings),
                format_func=listings.__getitem__,
                label_visibility="collapsed",
                width=290,
                **remembered(key, "held"),
            )
            order = st.selectbox(
                "Order",
                list(orders),
                format_func=orders.__getitem__,
                label_visibility="collapsed",
                width=190,
                **remembered("worklist_order", "urgency"),
            )
            positions = listed(view.shown, listing, order)
            hint = " Click a row to open it." if len(positions) else ""
            safe.caption(f"{tally(view.shown.portfolio, positions)}.{hint}")
        if len(positions):
            above_pager = st.container()
            shown = positions[page_of(len(positions), f"worklist_{listing}_{order}")]
            with above_pager:
                if asked := worklist_table.table(view, shown, order):
                    remember("worklist_order", asked)
                    st.rerun()
            st.caption(f"⚠ {words.OPEN_ITEM}  \n≈ {words.PROVISIONAL} Open the payment to settle it.")
        else:
            st.info("No payment fits. Choose another list above, or clear the filter.")
    elif not view.portfolio.unread:
        no_payments()

    if problems := view.problems:
        st.subheader(f"Problems ({len(problems):,})", anchor=False)
        problem_list(problems, "problems", view.data)
    st.caption(words.REVIEW_AID)
