"""What the forms that write to the review log have in common."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from kit.app.actions.exporting import Download
from kit.app.actions.recording import Log
from kit.domain.entries import Entry
from kit.errors import HoldReasonError
from pages.parts.shell import safe, session

T = TypeVar("T")


def your_name(key: str) -> str:
    """Asked once, then remembered."""
    name = st.text_input("Your name", session.name(), key=key)
    if name:
        st.session_state["visitor"] = name
    return name


def form_key(name: str, log: Log) -> str:
    """The key changes with each new entry, which clears the form."""
    return f"{name}_{len(log.entries())}"


def tick_boxes(options: Sequence[tuple[T, str]], key: str) -> list[T]:
    """Each box is keyed by its text, so a tick cannot move to another row when the list changes."""
    boxes: dict[str, T] = {}
    for option, text in options:
        boxes[f"{text} ({len(boxes) + 1})" if text in boxes else text] = option
    with st.container(gap="xxsmall"):
        return [one for text, one in boxes.items() if st.checkbox(safe.label(text), key=f"{key}_{text}")]


def submit_row(key: str, button: str) -> tuple[str, str, bool]:
    """A form's last row: the note, the name, and whether it was sent."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        note = st.text_input("Note", key=f"{key}_note")
        with st.container(width=190):
            by = your_name(f"{key}_by")
        return note, by, st.form_submit_button(button, type="primary")


def record(log: Log, entries: Callable[[], Sequence[Entry]], said: str) -> None:
    """Appends all the entries or none, and shows `said` or the error."""
    try:
        made = log.extend(entries())
    except HoldReasonError as error:
        safe.show_error(error)
        return
    if not made:
        st.warning("Tick at least one.")
        return
    st.toast(said)
    st.rerun()


def download(offered: Download) -> None:
    st.download_button(*offered, icon=":material/download:", on_click="ignore")
