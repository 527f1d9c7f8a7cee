"""Buttons on a payment's page that open its documents awaiting review."""

import streamlit as st

from kit import Review
from kit.views.documents import queue
from pages.parts.shell.links import open_document


def document_buttons(one: Review) -> None:
    """`one` is a review of a single payment."""
    for waiting in (queued for queued in queue(one) if queued.payments):
        with st.container(horizontal=True, vertical_alignment="center"):
            key = waiting.document.key
            if st.button("Review the document", key=f"review_{key}", icon=":material/description:"):
                open_document(key)
            st.text(f"{waiting.document.source}. {waiting.summary}.", width="stretch")
