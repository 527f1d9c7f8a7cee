"""Each table's first rows, with what each column was taken for above it, and pickers to change that."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from kit.app.files.columns import HELD_ROWS, KINDS, TableColumns, headed, tables_in
from kit.app.files.first_rows import (
    FirstRows,
    rows_of_file,
    rows_of_import,
    state_words,
    states_by_line,
    stored_kind,
    stored_meaning,
)
from kit.app.session.data import Data
from kit.domain.facts import LISTING_PAYMENTS, SourceTable
from kit.domain.names import header_key
from kit.views import words
from pages.parts.shell import safe
from pages.parts.shell.tables import page_of, searchable_options
from pages.parts.upload.answering import picker

_ROWS_AT_ONCE = 6
_COLUMNS_AT_ONCE = 40
_WIDTH, _TRACKERS_WIDTH = 150, 230  # a requirement and its role take more words than a field


def table_as_read(data: Data) -> None:
    holds_first = sorted(data.facts.source_tables, key=lambda table: table.kind not in LISTING_PAYMENTS)
    imported = {table.source: table for table in holds_first}
    tables: dict[str, TableColumns | SourceTable] = {**(tables_in(data.intake) or imported)}
    if not tables:
        return
    st.subheader("Columns", anchor=False)
    with st.container(border=True):
        with st.container(horizontal=True):
            names = searchable_options("Table", list(tables), "table")
            table = tables.get(st.selectbox("Table", names, key="table", width=330) or "")
            if isinstance(table, TableColumns):
                kind_picker(data, table, "table_kind")
                if table.layout.kind == "holds":
                    held = data.options.mapping.held_in(table.layout.headers)
                    picker(
                        data,
                        "Which rows are held",
                        "table_held",
                        HELD_ROWS,
                        held,
                        table.said_to_hold,
                        width=270,
                    )
        if isinstance(table, TableColumns):
            _of_a_file(data, table)
        elif table:
            _of_an_import(data, table)


def kind_picker(data: Data, table: TableColumns, key: str) -> None:
    said = data.options.mapping.kind_of(table.layout.headers)
    picker(data, "This table is", key, KINDS, said, table.said_to_be, width=250)


def _of_a_file(data: Data, table: TableColumns) -> None:
    layout, rows = table.layout, rows_of_file(table.layout)
    safe.caption(
        f"It is read as a {layout.taken_for}. Above each column is what it was taken for: change any that "
        f"is wrong. Scroll sideways to see all {len(rows.headers)}."
        + (
            " A requirement's picker also says whether it has expiry dates or dates received."
            if layout.kind == "tracker"
            else ""
        )
        + (f" Not read: {headed(layout.unused)}." if layout.kind and layout.unused else "")
    )
    if table.lacking:
        st.warning(f"No column gives the {' or the '.join(table.lacking)}.")
    _grid(data, layout.source, rows, table)
    if states := state_words(data, layout, rows):
        with st.container(horizontal=True):
            for one in states:
                label = safe.label(f'"{one.question.word}" means')
                choices = {None: "As it looks"} | one.choices
                picker(data, label, f"table_{one.key}", choices, one.answer, one.answered, width=200)
    elif layout.has_payments:
        st.caption("If a column says which rows are held, choose Payment state or On hold above it.")


def _of_an_import(data: Data, table: SourceTable) -> None:
    safe.callout(
        f"It was read as a {stored_kind(table)}. Your workspace keeps the columns that were read, and not "
        "the file. To change how it is read, drop the file in again at the top of this page. Pickers then "
        "appear here: change them, and import. Your log stays, and later files are read the same way.",
        words.FRESHNESS[None].colour,
    )
    _grid(data, table.source, rows_of_import(data, table), table)


def _grid(data: Data, source: str, rows: FirstRows, table: TableColumns | SourceTable) -> None:
    grid = st.container(horizontal=True, wrap=False, gap="xxsmall", vertical_alignment="bottom", key="grid")
    rows = rows.part(page_of(len(rows.lines), f"rows_{source}", _ROWS_AT_ONCE))
    shown = range(len(rows.headers))[page_of(len(rows.headers), "columns", _COLUMNS_AT_ONCE)]
    width = _TRACKERS_WIDTH if isinstance(table, TableColumns) and table.layout.tracked else _WIDTH
    with grid:
        _cells("Row", list(map(str, rows.lines)), 48)
        if states := states_by_line(data, source):
            _cells("Taken as", [states.get(line, "") for line in rows.lines], 90)
        for at in shown:
            header, is_read = rows.headers[at], True
            with st.container(width=width, gap="xxsmall"):
                if isinstance(table, SourceTable):
                    safe.caption(stored_meaning(table, header))
                elif header:
                    chosen, choices = table.chosen(header, data.options.mapping), table.choices(header, data)
                    label = f"Column {table.headers.index(header) + 1} gives"
                    key, is_read = f"column_{header_key(header)}", chosen is not None
                    picker(data, label, key, choices, chosen, partial(table.choose, header), hide=True)
                else:
                    safe.caption("To choose for this column, give it a heading in the file.")
                _cells(header, rows.column(at), width, is_read=is_read)


def _cells(header: str, cells: Sequence[str], width: int, *, is_read: bool = True) -> None:
    lines = "".join(f'<div title="{text}">{text}</div>' for text in map(safe.escaped, (header, *cells)))
    st.html(f'<div class="cells{"" if is_read else " unread"}">{lines}</div>', width=width)
