"""A payment's history, as its printable file has it."""

import streamlit as st

from kit.app.session.data import Data
from kit.app.session.history import sought_at, story_download, story_of
from kit.app.session.view import View
from kit.domain.formatting import day
from kit.errors import HoldReasonError
from kit.views import week_words, words
from kit.views.story import Sought, Step, Story
from pages.parts.shell import safe
from pages.parts.shell.forms import download


def history_box(view: View, position: int) -> None:
    """On a payment's page. It is worked out only when it is opened."""
    if view.data.workspace and (sought := sought_at(view, position)):
        box = st.expander(
            "History, import by import", key="history", on_change="rerun", icon=":material/history:"
        )
        if box.open:
            with box:
                show_history(view.data, sought)


def find_history(data: Data) -> None:
    """For a payment that may no longer be listed."""
    with st.container(horizontal=True):
        reference = st.text_input("Payment", placeholder="Its invoice number", key="traced")
        payee = st.text_input("Payee", placeholder="If several have that number", key="traced_payee")
        project = st.text_input("Project", placeholder="Likewise", key="traced_project")
    retainage = st.checkbox("Its retainage line", key="traced_retainage")
    if reference.strip():
        show_history(data, Sought(reference, payee.strip() or None, project.strip() or None, retainage))


def show_history(data: Data, sought: Sought) -> None:
    assert data.workspace
    try:
        with st.spinner("Going through the imports…"):
            story = story_of(data, data.workspace, sought)
    except HoldReasonError as error:
        safe.callout(
            str(error).replace("Add --payee or --project", "Fill in its payee or project"), words.RED
        )
        return
    st.text(week_words.outcome(story))
    st.html(f'<ul class="story">{"".join(_step(step, story) for step in story.steps)}</ul>')
    download(story_download(story))


def _step(step: Step, story: Story) -> str:
    look, grounds = week_words.step_verdict(step)
    title, details = safe.escaped(week_words.step_title(step)), week_words.step_details(step, story)
    return (
        f"<li><div><b>{day(step.day)}: {title}</b>{_lines(details)}</div>"
        f'<div><b style="color:{look.colour}">{safe.escaped(look)}</b>{_lines(grounds)}</div></li>'
    )


def _lines(texts: list[str]) -> str:
    return "".join(f"<br>{safe.escaped(text)}" for text in texts)
