"""A table whose cells wrap, and whose rows become cards on a phone. Streamlit's grid does neither."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple, Self

import streamlit as st

from kit.domain.formatting import day, printable
from kit.views import words
from kit.views.tally import Held
from pages.parts.shell.remembered import recall, remember

Columns = Mapping[str, Sequence[object]]

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
# Each of these is set in small type under the other column, if the table has it.
_UNDER = {
    "Project": "Payee",
    "Manager": "Payee",
    "Customer": "Payee",
    "Address": "Payee",
    "File": "Document",
    "Overdue": "Promised by",
    "Still open": "Held for",
    "Next action": "Verdict",
    "Was": "Verdict",
    **dict.fromkeys(("Hold set", "First listed", "Hold set or first listed"), "Payment"),
}
_KINDS = {"Payee": "payee", "Payment": "reference", "⚠": "marks", "Open": "marks"}
_HELP = {"⚠": f"⚠ {words.OPEN_ITEM} ≈ {words.PROVISIONAL}"}
_COLOURS = {
    str(look): look.colour
    for look in (
        *words.FRESHNESS.values(),
        *words.SECTION.values(),
        *words.LINE.values(),
        words.NO_CURRENT_REASON,
    )
}


class Amount(str):
    """Money as it is shown, with its value."""

    value: float | None

    def __new__(cls, text: str, value: Decimal | None = None) -> Self:
        amount = super().__new__(cls, text)
        amount.value = None if value is None else float(value)
        return amount

    @classmethod
    def of(cls, held: Held) -> Self:
        return cls(held.money, max(held.totals.values(), default=None))


class StateCell(str):
    """A cell of a grid. One with no colour needs no attention, and a phone leaves it out."""

    value: tuple[int, date]
    colour: str | None

    def __new__(cls, text: str, value: tuple[int, date], colour: str | None) -> Self:
        state = super().__new__(cls, text)
        state.value, state.colour = value, colour
        return state


class Order(NamedTuple):
    """The header that was clicked, if any."""

    column: str | None = None
    is_reversed: bool = False

    @classmethod
    def of(cls, key: str) -> "Order":
        return cls(*recall(f"order_{key}", ()))


class Click(NamedTuple):
    row: int | None  # None for a header
    column: str


def row_table(
    columns: Columns,
    name: str,
    key: str | None = None,
    *,
    coloured: Collection[str] = (),
    opens: Sequence[bool] | None = None,
    sorts: Mapping[str, str] | None = None,
    sorted_as: str | None = None,
) -> Click | None:
    """The rows that `opens` marks take a click, as do the headers in `sorts`, which gives each its arrow.

    `sorted_as` is the key that `sorted_page` was given. Every header then sorts, with no more to do.
    """
    sorts, order = sorts or {}, Order.of(sorted_as or "")
    if sorted_as:
        arrow = "↓" if order.is_reversed else "↑"
        sorts = {one: arrow * (one == order.column) for one in columns if _KINDS.get(one) != "marks"}
    described = [
        {
            "name": column,
            "cells": list(map(_text, cells)),
            "kind": "verdict" if column in coloured else _KINDS.get(column) or _kind(cells),
            "under": _UNDER.get(column) if _UNDER.get(column) in columns else None,
            "colours": {cell: _COLOURS[cell] for cell in map(str, cells) if cell in _COLOURS}
            if column in coloured
            else {cell: cell.colour for cell in cells if isinstance(cell, StateCell) and cell.colour},
            "help": _HELP.get(column, ""),
            "sorts": column in sorts,
            "arrow": sorts.get(column),
        }
        for column, cells in columns.items()
    ]
    opens = opens or [False] * len(next(iter(columns.values())))
    clicked = st.components.v2.component("rows", js=_SCRIPT, isolate_styles=False)(
        data={"name": name, "columns": described, "opens": opens},
        key=key or (sorted_as and f"rows_{sorted_as}"),
        on_open_change=lambda: None,
        on_sort_change=lambda: None,
    )
    if clicked.get("open"):
        return Click(*clicked["open"])
    if not (header := clicked.get("sort")):
        return None
    if sorted_as:  # money starts with the most
        is_money = _kind(columns.get(header, ())) == "money"
        remember(
            f"order_{sorted_as}", (header, not order.is_reversed if header == order.column else is_money)
        )
        st.rerun()
    return Click(None, header)


def _kind(cells: Sequence[object]) -> str:
    kinds = {Amount: "money", StateCell: "state", date: "date", int: "number"}
    return next((kind for cell in cells for own, kind in kinds.items() if isinstance(cell, own)), "text")


def _text(cell: object) -> str:
    return day(cell) if isinstance(cell, date) else "" if cell is None else printable(str(cell))
