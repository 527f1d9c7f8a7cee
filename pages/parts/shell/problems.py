"""What could not be read or decided, in plain view."""

from collections.abc import Sequence

import streamlit as st

from kit.app.session.data import Data
from kit.app.session.remedies import on_screen
from kit.domain.formatting import count
from kit.domain.problems import Problem
from kit.views import words
from pages.parts.shell import safe
from pages.parts.shell.tables import page_of, searchable_options

_IN_FULL = 3
_PAGE_PROBLEMS = 15


def unread_files(data: Data) -> None:
    unread = data.portfolio.unread
    if not unread:
        return
    first = [problem for problem in data.portfolio.reading_problems if problem.source in unread[:_IN_FULL]]
    lines = [
        f"{count(len(unread), 'file')} could not be read, and {'is' if len(unread) == 1 else 'are'} in no "
        "figure here."
    ]
    lines += [f"{problem.place}: {on_screen(problem, data.portfolio)}" for problem in first[:_IN_FULL]]
    lines += ["The rest are under Problems, below."] if len(unread) > _IN_FULL else []
    safe.callout("\n".join(lines), words.NO_CURRENT_REASON.colour)
    panel = st.expander("Read one of them with a model", key="unread_model", on_change="rerun")
    if panel.open:
        with panel:
            if name := st.selectbox("File", searchable_options("File", unread, "unread")):
                read_with_model(data, name)


def read_with_model(data: Data, source_name: str) -> None:
    from pages.parts.review.model_panel import reading_panel  # the model's libraries are slow to load

    reading_panel(data, source_name)


def problem_list(problems: Sequence[Problem], key: str, data: Data) -> None:
    """As a list, since a table would clip the remedy."""
    rows = [
        f'<li><strong class="{problem.severity}">{problem.severity.capitalize()}</strong>'
        f"<span><strong>{safe.escaped(problem.place)}</strong> "
        f"{safe.escaped(on_screen(problem, data.portfolio))}</span></li>"
        for problem in problems[page_of(len(problems), key, _PAGE_PROBLEMS)]
    ]
    st.html(f'<ul class="problems">{"".join(rows)}</ul>')
