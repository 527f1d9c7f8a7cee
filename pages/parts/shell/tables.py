"""Tables that send only the rows on show, and open a payment on one click."""

import hashlib
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, Self

import pandas as pd
import streamlit as st

from kit import Portfolio, Review
from kit.domain.columns import Ints
from kit.domain.names import name_key
from kit.domain.plain_values import cents_to_decimal, python_rows
from kit.views import words
from kit.views.doubts import to_confirm
from kit.views.names import payment_name
from kit.views.tally import Held
from pages.parts.shell.links import address, open_document, open_payment
from pages.parts.shell.remembered import recall, remember

Positions = Sequence[int] | Ints

PAGE_ROWS = 50
_ROWS_IN_VIEW = 15
_MAX_OPTIONS = 200
# A grid selects its first cell when it gets the focus, so the first column is a blank that opens nothing.
_SPACER = " "
_MARKS = st.column_config.TextColumn(width=40, help=f"⚠ {words.OPEN_ITEM} ≈ {words.PROVISIONAL}")
_COLOURS = {
    str(look): look.colour
    for look in (*words.FRESHNESS.values(), *words.SECTION.values(), words.NO_CURRENT_REASON)
}


class Amount(str):
    """Money as it is shown, which a table sorts by its value."""

    value: float | None

    def __new__(cls, text: str, value: Decimal | None = None) -> Self:
        amount = super().__new__(cls, text)
        amount.value = None if value is None else float(value)
        return amount

    @classmethod
    def of(cls, held: Held) -> Self:
        return cls(held.money, max(held.totals.values(), default=None))


def page_of(total: int, key: str, size: int = PAGE_ROWS) -> slice:
    """A pager, where one is needed, and the rows that it asks for."""
    pages = -(-total // size)
    key, page = f"page_{key}_{pages}", 1
    if pages > 1:
        page = st.pagination(pages, default=recall(key, 1), key=key)
        remember(key, page)
    return slice((page - 1) * size, page * size)


def searchable_options(label: str, names: Sequence[str], key: str) -> Sequence[str]:
    """Options for a picker. A long list gets a search box, and only its first matches go to the browser."""
    if len(names) <= _MAX_OPTIONS:
        return names
    wanted = name_key(st.text_input(f"Find a {label.lower()}, among {len(names):,}", key=f"{key}_find"))
    return ([name for name in names if wanted in name_key(name)] if wanted else names)[:_MAX_OPTIONS]


def payment_columns(payments: pd.DataFrame) -> dict[str, list[str]]:
    """The Payment, Payee, Project and Held columns for these rows of a portfolio's payments."""
    names = ["application_ref", "source", "payee_name", "project", "amount_cents", "amount_currency"]
    rows = python_rows(payments[[*names, "is_retainage"]])
    for row in rows:
        row["amount_held"] = None if row["amount_cents"] is None else cents_to_decimal(row["amount_cents"])
    return {
        "Payment": [payment_name(row) or row["source"] for row in rows],
        "Payee": [row["payee_name"] or "Unknown" for row in rows],
        "Project": [row["project"] or "Unknown" for row in rows],
        "Held": [Amount(words.amount(row), row["amount_held"]) for row in rows],
    }


def marks(review: Review, positions: Positions) -> list[str]:
    """The "⚠" column, for every table that can say that a payment has no current reason."""
    verdicts = python_rows(
        review.verdicts[["uncited_open_item"]].assign(doubt=to_confirm(review)).take(positions)
    )
    return ["⚠" * row["uncited_open_item"] + "≈" * row["doubt"] for row in verdicts]


def payment_table(
    columns: Mapping[str, Sequence[object]],
    portfolio: Portfolio,
    positions: Positions,
    name: str,
    config: Mapping[str, Any] | None = None,
    coloured: Sequence[str] = (),
    all_of: Sequence[Sequence[int]] | None = None,
    documents: Mapping[str, Sequence[str | None]] | None = None,
    row_height: int | None = None,
) -> None:
    """A table in which a click on row n opens the payment at `positions[n]`.

    `all_of[n]` lists all the payments of a row that has several. `documents` gives, by column, the key of a
    document that a cell opens instead.
    """
    table, formats = sortable({_SPACER: [""] * len(positions), **columns}, coloured)
    # A selection is a row number. Keying on the rows' ids resets it, so it never points at another payee.
    ids = portfolio.payments[["application_ref", "payee_name", "project", "source", "is_retainage"]].take(
        positions
    )
    event = st.dataframe(
        table,
        height="content" if len(positions) <= _ROWS_IN_VIEW else 545,
        row_height=row_height,
        hide_index=True,
        column_config={
            **formats,
            "⚠": _MARKS,
            _SPACER: st.column_config.TextColumn(width=1, pinned=True),
            **(config or {}),
        },
        key=f"{name}_{hashlib.sha256(repr(python_rows(ids)).encode()).hexdigest()}",
        on_select="rerun",
        selection_mode="single-cell",
        placeholder="",
        alt=name,
    )
    for row, column in event.selection.cells:
        if column == _SPACER:
            continue
        if documents and column in documents and (document := documents[column][row]):
            open_document(document)
        row_payments = all_of[row][:PAGE_ROWS] if all_of else ()
        open_payment(
            address(portfolio, positions[row]), [address(portfolio, other) for other in row_payments]
        )


def sortable(
    columns: Mapping[str, Sequence[object]], coloured: Sequence[str] = ()
) -> tuple[Any, dict[str, Any]]:
    """A table whose amounts and dates sort by value, and the `column_config` that goes with it."""
    amounts = {
        name: own
        for name, cells in columns.items()
        if (own := [one for one in cells if isinstance(one, Amount)])
    }
    values = {name: pd.Series([one.value for one in own], dtype="float64") for name, own in amounts.items()}
    table = pd.DataFrame({**columns, **values}).style.map(_tint, subset=list(coloured))
    for name, own in amounts.items():
        for row, text in enumerate(own):
            table.format(partial(_text, str(text)), subset=([row], [name]))
    dates = [name for name, cells in columns.items() if any(isinstance(one, date) for one in cells)]
    return table, dict.fromkeys(dates, st.column_config.DateColumn(format="D MMM YYYY"))


def _text(text: str, _value: object) -> str:
    return text


def tinted(table: pd.DataFrame, columns: Sequence[str]) -> Any:
    """With each verdict in these columns in its colour."""
    return table.style.map(_tint, subset=list(columns)) if columns else table


def _tint(cell: object) -> str:
    return f"color: {_COLOURS[cell]}" if isinstance(cell, str) and cell in _COLOURS else ""
