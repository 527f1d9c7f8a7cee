"""Tables that send only the rows on show, and open a payment on one click."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from kit import Portfolio, Review
from kit.domain.columns import Ints
from kit.domain.names import name_key
from kit.domain.plain_values import cents_to_decimal, python_rows
from kit.views import words
from kit.views.doubts import to_confirm
from kit.views.names import payment_name
from pages.parts.shell.links import address, open_document, open_payment
from pages.parts.shell.remembered import recall, remember
from pages.parts.shell.rows import Amount, Columns, Order, row_table

Positions = Sequence[int] | Ints
T = TypeVar("T")

PAGE_ROWS = 50
_MAX_OPTIONS = 200


def page_of(total: int, key: str, size: int = PAGE_ROWS) -> slice:
    """A pager, where one is needed, and the rows that it asks for."""
    pages = -(-total // size)
    key, page = f"page_{key}_{pages}", 1
    if pages > 1:
        page = st.pagination(pages, default=recall(key, 1), key=key)
        remember(key, page)
    return slice((page - 1) * size, page * size)


def sorted_page(
    rows: Sequence[T], columns_of: Callable[[Sequence[T]], Columns], key: str, size: int = PAGE_ROWS
) -> tuple[Sequence[T], Columns]:
    """A page of the rows, with its columns. A clicked header sorts every page, and blanks come last."""
    order = Order.of(key)
    if order.column and (cells := columns_of(rows).get(order.column)):
        values: list[Any] = [getattr(cell, "value", cell) for cell in cells]
        values = [value.casefold() or None if isinstance(value, str) else value for value in values]
        filled = (at for at, value in enumerate(values) if value is not None)
        blank = (at for at, value in enumerate(values) if value is None)
        rows = [
            rows[at] for at in (*sorted(filled, key=values.__getitem__, reverse=order.is_reversed), *blank)
        ]
    shown = rows[
        page_of(len(rows), f"{key}_{order.column}_{order.is_reversed}" if order.column else key, size)
    ]
    return shown, columns_of(shown)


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
    return [("⚠" if row["uncited_open_item"] else "") + ("≈" if row["doubt"] else "") for row in verdicts]


def payment_table(
    columns: Columns,
    portfolio: Portfolio,
    positions: Sequence[int | None] | Ints,
    name: str,
    *,
    coloured: Sequence[str] = (),
    all_of: Sequence[Sequence[int]] | None = None,
    documents: Mapping[str, Sequence[str | None]] | None = None,
    sorts: Mapping[str, str] | None = None,
    sorted_as: str | None = None,
) -> str | None:
    """A table in which a click on row n opens the payment at `positions[n]`. Returns a clicked header.

    `all_of[n]` lists all the payments of a row that has several. `documents` gives, by column, the key of a
    document that a cell opens instead.
    """
    # A click is a row number. Keying on the rows' ids drops a late one, so it never opens another payee.
    ids = portfolio.payments[["application_ref", "payee_name", "project", "source", "is_retainage"]].take(
        [at for at in positions if at is not None]
    )
    key = hashlib.sha256(repr((name, python_rows(ids))).encode()).hexdigest()
    opens = [at is not None for at in positions]
    click = row_table(columns, name, key, coloured=coloured, opens=opens, sorts=sorts, sorted_as=sorted_as)
    if click is None or click.row is None:
        return click.column if click else None
    if documents and click.column in documents and (document := documents[click.column][click.row]):
        open_document(document)
    if (position := positions[click.row]) is not None:
        row_payments = all_of[click.row][:PAGE_ROWS] if all_of else ()
        open_payment(address(portfolio, position), [address(portfolio, other) for other in row_payments])
    return None
