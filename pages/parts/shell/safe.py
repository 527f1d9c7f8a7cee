"""Streamlit reads labels, alerts and captions as Markdown, so a user's text must not reach them raw.

`st.text`, `st.code`, `st.dataframe` and a picker's options need no care.
"""

import html
import re
from collections.abc import Iterable, Mapping

import streamlit as st

from kit.domain.formatting import printable
from kit.views.words import RED


def escaped(text: object) -> str:
    """For `st.html`."""
    return html.escape(printable(str(text)))


def label(text: str) -> str:
    """Escapes a widget's label. A word joiner after each symbol also stops ":smile:" and auto-links."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"\\{mark[0]}\u2060", printable(text))


def heading(text: str) -> None:
    st.html(f'<h2 style="margin:0;font-size:1.45rem;overflow-wrap:anywhere">{escaped(text)}</h2>')


def caption(text: str) -> None:
    """Looks like `st.caption`."""
    st.html(f'<p style="margin:0;opacity:.72;font-size:.9rem;overflow-wrap:anywhere">{escaped(text)}</p>')


def question(text: str, detail: str) -> None:
    st.html(f'<p class="question"><b>{escaped(text)}</b><br><small>{escaped(detail)}</small></p>')


def callout(text: str, colour: str, size: str = "1rem") -> None:
    """Looks like an alert, in one of the verdicts' colours."""
    st.html(
        f'<p style="margin:0;padding:.65em .9em;border-left:5px solid {colour};border-radius:6px;'
        f'background:{colour}1f;font-size:{size};white-space:pre-wrap;overflow-wrap:anywhere">{escaped(text)}</p>'
    )


def facts(values: Mapping[str, str | None]) -> None:
    """Labelled values side by side. Empty ones are left out."""
    cells = (
        f"<div><dt>{name}</dt><dd>{escaped(value)}</dd></div>" for name, value in values.items() if value
    )
    st.html(f'<dl class="facts">{"".join(cells)}</dl>')


def numbered_lines(lines: Iterable[tuple[int, str, bool]]) -> None:
    """Each line's number (0 for none), its text, and whether to highlight it. Skipped numbers show a gap."""
    rows, previous = [], None
    for number, text, is_highlighted in lines:
        classes = "deciding " if is_highlighted else ""
        classes += "" if previous in (None, number - 1) else "after-gap"
        rows.append(f'<div class="{classes}"><i>{number or ""}</i>{escaped(text)}</div>')
        previous = number
    st.html(f'<div class="source">{"".join(rows)}</div>')


def show_error(error: Exception) -> None:
    callout(str(error), RED)
