"""The one filter, which the review pages share with their figures and downloads."""

from typing import Any

import streamlit as st

from kit.app.session.view import View
from kit.domain.formatting import day
from kit.views import words
from pages.parts.shell import safe, session
from pages.parts.shell.links import link_button
from pages.parts.shell.tables import searchable_options

_NAMES = {
    "projects": ("Project", "project"),
    "managers": ("Manager", "manager"),
    "payees": ("Payee", "payee_name"),
}


def filter_bar(view: View) -> Any:
    """Returns the row, for a page to add its own buttons."""
    policy, choices = view.policy, session.visit().choices
    row = st.container(horizontal=True)
    with row:
        st.text_input(
            "Search",
            placeholder="Search by payment, payee, project or requirement",
            label_visibility="collapsed",
            icon=":material/search:",
            **_bound("search", view.filters.search),
        )
        with st.popover("Filter", icon=":material/filter_list:"):
            for name, (label, column) in _NAMES.items():
                known = view.portfolio.payments[column].cat.categories.tolist()
                if known or getattr(view.filters, name):
                    _several(
                        view,
                        name,
                        label,
                        {one: one for one in sorted(searchable_options(label, known, name))},
                    )
            _several(view, "classes", "Cites", {name: policy.class_label(name) for name in policy.classes})
            _several(view, "actions", "Next action", {key: said for key, said in words.ACTION.items() if key})
        link_button(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        only = f" Only {view.filtered_by}." if view.filtered_by else ""
        safe.caption(f"Judged on {day(view.as_of)}, under {view.data.policy.name}.{only}")
        if only:
            st.button("Clear the filter", on_click=choices.clear_filters, type="tertiary")
    return row


def _several(view: View, name: str, label: str, options: dict[Any, str]) -> None:
    chosen = list(getattr(view.filters, name))
    options = {one: one for one in chosen} | options
    st.multiselect(
        label, list(options), format_func=options.__getitem__, placeholder="All", **_bound(name, chosen)
    )


def _bound(name: str, value: object) -> dict[str, Any]:
    """Arguments for a widget that shows one of the filters and changes it."""
    visit, choices = session.visit(), session.visit().choices
    # A widget in a closed popover misses a new value, and sends its old one back. A new key forgets that.
    key = f"filter_{name}_{visit.kind()}_{choices.clearings}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: choices.filter_by(name, st.session_state[key])}
