"""The evaluation pages' tables: one that wraps to fit the window, and one from which a row is picked."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd
import streamlit as st

from pages.parts.shell.safe import escaped
from pages.parts.shell.tables import page_of

_LONG_WORD = 24  # characters. A longer word, such as a hash, may break anywhere
_WRAPPING_ROW = 62  # pixels. Streamlit wraps a cell's text only in a row this tall


class Shaded(NamedTuple):
    """A cell with a tinted background. With a share below 1, the tint is a bar."""

    text: str
    colour: str
    share: float = 1


def table(rows: Sequence[Mapping[str, object]], alt: str) -> None:
    """Shown whole. `st.dataframe` would cut off a long cell, and `st.table` would read it as Markdown."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    head = "".join(f"<th>{escaped(column)}</th>" for column in columns)
    body = "".join(f"<tr>{''.join(_cell(row.get(column, '')) for column in columns)}</tr>" for row in rows)
    st.html(f'<table class="figures" aria-label="{escaped(alt)}"><tr>{head}</tr>{body}</table>')


def pick_row(rows: Sequence[Mapping[str, str]], alt: str, wrapped: Sequence[str] = ()) -> int:
    """Shows a table, and returns the index of the row that was clicked anywhere, or else the first."""
    shown = range(len(rows))[page_of(len(rows), alt, 200)]
    page = [rows[index] for index in shown]
    event = st.dataframe(
        pd.DataFrame(page),
        hide_index=True,
        height="content" if len(page) <= 7 else 350,
        key=f"rows-{hash(repr((alt, page)))}",  # so that the selection resets when the rows change
        on_select="rerun",
        selection_mode="single-cell",
        alt=alt,
        column_config=dict.fromkeys(wrapped, st.column_config.TextColumn(width=150)),
        row_height=_WRAPPING_ROW if wrapped else None,
    )
    return shown[next((row for row, _ in event.selection.cells), 0)]


def _cell(value: object) -> str:
    if not isinstance(value, Shaded):
        long = any(len(word) > _LONG_WORD for word in re.split(r"[\s-]", str(value)))
        return f'<td class="{"long" if long else ""}">{escaped(value)}</td>'
    tint = f"linear-gradient(to right, {value.colour}38 {value.share:.1%}, transparent 0)"
    return f'<td style="background:{tint}">{escaped(value.text)}</td>'
