"""What is written about a payment's payee, and saying that it has been read."""

from collections.abc import Sequence

import streamlit as st

from kit.app.actions.recording import notes_entry
from kit.app.session.data import Data
from kit.domain.notes import Note
from kit.views import words
from pages.parts.shell import safe
from pages.parts.shell.forms import form_key, record, submit_row


def notes_box(data: Data, position: int, notes: Sequence[Note]) -> None:
    if not notes:
        return
    st.subheader("Notes on this payee", anchor=False)
    note_lines(notes)
    unread = tuple(note.wording for note in notes if note.status == "unread")
    if unread and data.log:
        # The key changes with the text, so a click never settles a note that was not on the screen.
        key = form_key(f"notes_{data.kind}_{position}", unread)
        with st.form(key, border=False):
            remark, by, sent = submit_row(key, "I have read this")
        if sent:
            said = "Recorded. To take it back, withdraw the entry in the review log."
            record(data.log, lambda: [notes_entry(data.portfolio, position, by=by, note=remark)], said)
    elif unread:
        st.caption("To record that you have read it, import these files into a workspace.")


def note_lines(notes: Sequence[Note], about: str = "") -> None:
    for note in notes:
        if note.status == "unread":
            safe.callout(f"{about}{note}", words.RED)
        else:
            safe.caption(f"{about}{note}")
