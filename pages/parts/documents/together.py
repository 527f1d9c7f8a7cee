"""Accepting together the documents whose checks all passed. Each is shown to the person who accepts."""

from collections.abc import Sequence

import streamlit as st

from kit.app.actions.recording import Log
from kit.app.session.view import View
from kit.domain.formatting import count
from kit.errors import HoldReasonError
from kit.views.documents import Queued
from pages.parts.documents.decisions import accept_together
from pages.parts.documents.reading import original, what_was_read
from pages.parts.shell import safe
from pages.parts.shell.forms import form_key, note_click, was_clicked, your_name
from pages.parts.shell.links import keep_in_address

_AT_ONCE = 12  # as many as a person can look over


def offer_together(passed: Sequence[Queued]) -> None:
    label = f"Review together the {len(passed):,} that passed every check"
    if len(passed) > 1 and st.button(label, icon=":material/done_all:"):
        keep_in_address({"together": "yes"})
        st.rerun()


def review_together(view: View, log: Log, passed: Sequence[Queued]) -> None:
    shown = passed[:_AT_ONCE]
    key = form_key("together", [(one.document, one.clears) for one in shown])
    st.button(
        "Back to the list",
        icon=":material/arrow_back:",
        type="tertiary",
        on_click=keep_in_address,
        args=({},),
    )
    safe.heading(f"{count(len(passed), 'document')} passed every check")
    more = f" These are the first {len(shown)}." * (len(passed) > len(shown))
    safe.caption(f"Look at each page, and untick any that you doubt.{more}")
    ticked = [one for one in shown if _card(view, one)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=260):
            by = your_name(f"{key}_by")
        label = f"Accept {count(len(ticked), 'document')}"
        accepts = st.button(
            label, key, on_click=note_click, type="primary", icon=":material/done_all:", disabled=not ticked
        )
    if was_clicked(accepts):
        try:
            accept_together(view, log, ticked, by)
        except HoldReasonError as error:
            safe.show_error(error)


def _card(view: View, one: Queued) -> bool:
    """Whether it is ticked."""
    with st.container(border=True):
        left, right = st.columns([6, 5], gap="medium")
        with left:
            original(view.data, one)
        with right:
            what_was_read(one)
            label = safe.label(f"Include this from {one.document.party}")
            is_ticked = st.checkbox(label, True, key=f"together_{one.document.key}")
            safe.caption(f"{one.summary}. Held: {one.held.money}." if one.payments else f"{one.summary}.")
    return is_ticked
