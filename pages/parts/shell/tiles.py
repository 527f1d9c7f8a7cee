"""Headline figures. Unlike `st.metric`, a tile wraps a long total and never reads "$" as maths."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from kit.views.tally import Held
from kit.views.words import Badge
from pages.parts.shell.safe import escaped


class Tile(NamedTuple):
    label: str
    figure: str
    detail: str
    look: Badge
    on_click: Callable[[], None] | None = None
    chosen: bool = False


def tiles(*shown: Tile) -> None:
    if not any(tile.on_click for tile in shown):
        st.html(f'<div class="tiles">{"".join(map(_card, shown))}</div>')
        return
    with st.container(horizontal=True, key="tiles"):
        for number, tile in enumerate(shown):
            clickable(_card(tile), tile.label, f"tile_{number}", tile.on_click)


def clickable(html: str, label: str, key: str, on_click: Callable[[], None] | None) -> None:
    """The style sheet lays the button over the whole of the HTML. The label is for screen readers."""
    with st.container(key=f"clickable_{key}", gap=None):
        st.html(html)
        st.button(f"List: {label}", key=key, on_click=on_click)


def open_item_line(held: Held) -> None:
    """Goes beside any total of "no current reason": stale reasons do not make a payment safe to release."""
    if held.payments:
        st.text(f"⚠ Of those, {held}: something that the hold does not cite is open. Look before releasing.")


def _card(tile: Tile) -> str:
    return (
        f'<div class="tile{" chosen" if tile.chosen else ""}" style="--colour:{tile.look.colour}">'
        f'<span><span class="mark">{tile.look.mark}</span> {escaped(tile.label)}</span>'
        f"<b>{escaped(tile.figure)}</b><small>{escaped(tile.detail)}</small></div>"
    )
