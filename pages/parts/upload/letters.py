"""The letters among the files, and any file that may be one."""

import streamlit as st

from kit.app.session.data import Data
from kit.domain.formatting import count
from pages.parts.shell.problems import read_with_model
from pages.parts.shell.tables import searchable_options


def letter_list(data: Data) -> None:
    if not (names := data.letters_and_unread):
        return
    if unconfirmed := sum(letter.reading.read_by in ("rules", "model") for letter in data.facts.letters):
        st.text(f"{count(unconfirmed, 'letter')} to confirm: open Letters, and compare what was read.")
    panel = st.expander("Letters: check, correct or read with a model", key="letters", on_change="rerun")
    if panel.open:
        with panel:
            options = searchable_options("Letter", names, "letters_found")
            if name := st.selectbox("Letter", options, key="letters_chosen"):
                read_with_model(data, name)
