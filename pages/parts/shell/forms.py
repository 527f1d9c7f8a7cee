"""What the forms that write to the review log have in common."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeVar

import streamlit as st

from kit.app.actions.exporting import Download
from kit.app.actions.recording import Expiry, ExpiryNeededError, Log
from kit.app.session.choices import LAST_DAY
from kit.domain.entries import Entry
from kit.errors import HoldReasonError
from kit.views.words import RED
from pages.parts.shell import safe, session

T = TypeVar("T")


def your_name(key: str) -> str:
    """Asked once, then remembered."""
    st.text_input("Your name", session.name(), key=key)
    return typed_name(key)


def typed_name(key: str) -> str:
    name: str = st.session_state[key]
    if name:
        st.session_state["visitor"] = name
    return name


def form_key(name: str, *shown: object) -> str:
    """A new key clears a form and drops its click: after the visitor's own entry, or if `shown` changes.

    So nobody decides on facts that they did not see, and a colleague's entry on other things costs nothing.
    """
    digest = hashlib.sha256(repr(shown).encode(errors="replace")).hexdigest()[:12]
    return f"{name}_{st.session_state.get('entries_made', 0)}_{digest}"


def clear_forms() -> None:
    st.session_state["entries_made"] = st.session_state.get("entries_made", 0) + 1


def submit(label: str, **look: Any) -> bool:
    """A form's button. If the click arrives after the form has changed, `tell_if_overtaken` says so."""
    return was_clicked(st.form_submit_button(label, on_click=note_click, **look))


def note_click() -> None:
    st.session_state["click_waits"] = True


def was_clicked(is_clicked: bool) -> bool:
    if is_clicked:
        st.session_state.pop("click_waits", None)
    return is_clicked


def tell_if_overtaken(log: Log | None) -> None:
    """Call it last on a page, or before the page stops."""
    if st.session_state.pop("click_waits", None) and log:
        latest = "".join(
            f" The latest entry is by {one.recorded_by}: {one.what}" for one in log.entries()[-1:]
        )
        said = f"Nothing was recorded, since this changed while your page was open.{latest}"
        st.toast(safe.label(said), icon=":material/warning:", duration="infinite")


def stop(log: Log | None) -> NoReturn:
    tell_if_overtaken(log)
    st.stop()


def expiry_fields(key: str) -> Expiry:
    """A new expiry date, or the visitor's word that there is none. A date wins."""
    day = st.date_input("New expiry date", None, max_value=LAST_DAY, key=f"{key}_expiry", width=140)
    has_none = st.checkbox("It has no expiry date", key=f"{key}_no_expiry")
    return day or ("none" if has_none else None)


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
        return note, by, submit(button, type="primary")


def record(log: Log, entries: Callable[[], Sequence[Entry]], said: str) -> None:
    """Appends all the entries or none, and shows `said` or the error."""
    try:
        made = log.extend(entries())
    except ExpiryNeededError as error:
        safe.callout(f'{error} Give the date, or tick "It has no expiry date".', RED)
        return
    except HoldReasonError as error:
        safe.show_error(error)
        return
    if not made:
        st.warning("Tick at least one.")
        return
    clear_forms()
    st.toast(said)
    st.rerun()


def download(offered: Download) -> None:
    st.download_button(*offered, icon=":material/download:", on_click="ignore")
