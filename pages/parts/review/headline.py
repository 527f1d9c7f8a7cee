"""The worklist's figures: a headline, four tiles, and a bar for each verdict. A click lists the payments."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from kit.domain.formatting import count
from kit.views import words
from kit.views.sections import Section
from kit.views.worklist import Listing, Summary
from pages.parts.shell.safe import caption, escaped
from pages.parts.shell.tiles import Tile, clickable, tiles

Show = Callable[[Listing], None]

_FIRST: tuple[Section, ...] = ("nothing_open", "document_awaits_review", "needs_rechecking", "well_founded")


def headline(summary: Summary, listed: Listing, show: Show) -> None:
    def tile(section: Section) -> Tile:
        held, look = summary.sections[section], words.SECTION[section]
        detail = count(held.payments, "payment")
        if section == "document_awaits_review" and held.payments:
            detail += f", {count(summary.documents_waiting, 'document')}"
        return Tile(look.words, held.money, detail, look, partial(show, section), section == listed)

    _no_current_reason(summary, listed, show)
    tiles(*map(tile, _FIRST))
    with st.container(gap=None):
        _bars(summary, listed, show)
        label = "Held in all" if summary.listed == summary.held else "Held, or may be"
        html = f'<div class="bar sum"><b>{label}</b><span>{escaped(summary.listed)}</span></div>'
        clickable(html, label, "bar_held", partial(show, "held"))
    if (released := summary.release_recorded).payments:
        caption(f"Release recorded: {released}. This counts as held until a hold report drops it.")
    if why := words.sums_apart(summary.held.totals):
        caption(f"{why} The bars count payments, not money.")


def _no_current_reason(summary: Summary, listed: Listing, show: Show) -> None:
    look, held = words.NO_CURRENT_REASON, summary.no_current_reason
    chosen = " chosen" if listed == "no_current_reason" else ""
    html = (
        f'<div class="tile headline{chosen}" style="--colour:{look.colour}">'
        f"<div><span>{look.words}</span><b>{escaped(held.money)}</b></div>"
        f"<p>{escaped(words.no_current_reason(summary))}</p></div>"
    )
    clickable(html, look.words, "no_current_reason", partial(show, "no_current_reason"))


def _bars(summary: Summary, listed: Listing, show: Show) -> None:
    """Currencies are never added up, so with several, or with no amounts, a bar's length counts payments."""
    by_money = len(summary.held.totals) == 1
    sizes = {
        section: max(float(sum(held.totals.values())), 0) if by_money else held.payments
        for section, held in summary.sections.items()
        if held.payments
    }
    for section, size in sizes.items():
        held, look = summary.sections[section], words.SECTION[section]
        html = (
            f'<div class="bar{" chosen" if section == listed else ""}" style="--colour:{look.colour}">'
            f'<span><span class="mark">{look.mark}</span> {look.words}</span>'
            f'<span><i style="--share:{size / (max(sizes.values()) or 1):.3f}"></i>'
            f"{escaped(held.money)} · {count(held.payments, 'payment')}</span></div>"
        )
        clickable(html, look.words, f"bar_{section}", partial(show, section))
