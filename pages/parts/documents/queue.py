"""The list of documents, and which of them is open."""

import hashlib
from collections.abc import Sequence
from functools import partial

import streamlit as st

from kit.app.files.originals import file_name
from kit.views.documents import Queued
from pages.parts.shell import safe
from pages.parts.shell.links import keep_in_address
from pages.parts.shell.rows import Amount, Columns, row_table
from pages.parts.shell.tables import sorted_page

_ROWS_IN_VIEW = 5


def pick_document(documents: Sequence[Queued], passing: Sequence[Queued]) -> Queued | None:
    """The one that the URL names, whatever the filter, or else the first listed."""
    wanted = st.query_params.get("document")
    chosen = next((one for one in documents if one.document.key == wanted), None)
    if wanted and chosen is None:
        st.warning("The link names a document that this data does not have.")
    keys = {wanted, *(one.document.key for one in passing)}
    waiting = [one for one in documents if one.document.key in keys and one.is_waiting]
    decided = [one for one in documents if one.document.key in keys and not one.is_waiting]
    shows_decided = _list_picker(waiting, decided, chosen)
    listed = decided if shows_decided else waiting
    if not listed:
        st.success("Nothing has been decided yet." if shows_decided else "No document waits for review.")
        return None
    if chosen is None and not wanted:
        chosen = listed[0]
    _table(listed, chosen)
    return chosen


def _list_picker(waiting: Sequence[Queued], decided: Sequence[Queued], chosen: Queued | None) -> bool:
    """Whether the decided documents are listed. The open document is always in the list on show."""
    labels = {False: f"Waiting ({len(waiting):,})", True: f"Accepted or rejected ({len(decided):,})"}
    if chosen or "documents_decided" not in st.session_state:
        st.session_state["documents_decided"] = bool(chosen and not chosen.is_waiting)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "List",
            list(labels),
            format_func=labels.__getitem__,
            required=True,
            label_visibility="collapsed",
            key="documents_decided",
            on_change=keep_in_address,
            args=({},),
        )
        safe.caption("Held is all the money that waits on a document. Click a row to open it.")
    return bool(st.session_state["documents_decided"])


def _table(listed: Sequence[Queued], chosen: Queued | None) -> None:
    above_pager = st.container(height="content" if len(listed) <= _ROWS_IN_VIEW else 330, border=False)
    shown, columns = sorted_page(listed, partial(_columns, chosen), "documents")
    # A click is a row number, so the key drops a late one when the rows have changed.
    key = hashlib.sha256(repr([one.document.key for one in shown]).encode()).hexdigest()
    with above_pager:
        click = row_table(
            columns, "Documents", f"documents_{key}", opens=[True] * len(shown), sorted_as="documents"
        )
    if click and click.row is not None:
        keep_in_address({"document": shown[click.row].document.key})
        st.rerun()


def _columns(chosen: Queued | None, shown: Sequence[Queued]) -> Columns:
    customers = [one.document.customer or "" for one in shown]
    return {
        "Open": ["▶" if one is chosen else "" for one in shown],
        "Payee": [one.payee or "" for one in shown],
        **({"Customer": customers} if any(customers) else {}),
        "Held": [Amount.of(one.held) if one.payments else Amount("") for one in shown],
        "Document": [one.title for one in shown],
        "File": [file_name(one.document) for one in shown],
        "Checks": [one.checks_in_brief for one in shown],
        "What it does": [one.summary for one in shown],
    }
