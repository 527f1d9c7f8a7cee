"""The list of every answer, each with a way to change it or take it back."""

from functools import partial

import streamlit as st

from kit.app.files.answers import Answered, answers
from kit.app.files.questions import Questions
from kit.app.session.data import Data
from pages.parts.shell import safe
from pages.parts.shell.tables import page_of
from pages.parts.upload.answering import answer
from pages.parts.upload.questions import answer_picker

_AT_ONCE = 10


def answer_list(data: Data, asked: Questions) -> None:
    if not (given := data.options.mapping.given()):
        return
    # The label has no count, since a panel closes when its label changes.
    panel = st.expander("Your answers: change one, or take it back", key="open_answers", on_change="rerun")
    if not panel.open:
        return
    with panel:
        if data.workspace:
            st.caption("A change about a column, a table, a status or dates applies from the next import.")
        elif data.kind == "uploads":
            st.caption("What you take back is also taken back in your workspace, if you have one.")
        wanted = (
            st.text_input("Find an answer", key="find_answer", width=300) if len(given) > _AT_ONCE else ""
        )
        found, above_pager = answers(data, asked, wanted), st.container(gap="xsmall")
        for one in found[page_of(len(found), "answers", _AT_ONCE)]:
            with above_pager.container(border=True, gap="xsmall"):
                _answer(data, one)


def _answer(data: Data, one: Answered) -> None:
    key = "_".join(("given", *one.given.key))
    safe.question(one.text, one.said)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if one.asked:
            answer_picker(data, one.asked, key, one.asked.answer)
        if not (data.workspace and one.given.part == "letters"):  # there, a reading is kept with its letter
            take_back = partial(answer, data, lambda mapping: mapping.without(one.given))
            st.button("Take back", f"undo_{key}", on_click=take_back, icon=":material/undo:")
