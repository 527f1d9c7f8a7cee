"""The worklist's figures: four tiles, a bar for each verdict, and totals. A click lists the payments."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from kit.domain.formatting import count
from kit.views import words
from kit.views.sections import Section
from kit.views.worklist import Listing, Summary
from pages.parts.shell.safe import caption, escaped
from pages.parts.shell.tiles import Tile, clickable, open_item_line, tiles

Show = Callable[[Listing], None]

_FIRST: tuple[Section, ...] = ("nothing_open", "document_awaits_review", "needs_rechecking", "well_founded")


def headline(summary: Summary, listed: Listing, show: Show) -> None:
    def tile(section: Section) -> Tile:
        held, look = summary.sections[section], words.SECTION[section]
        detail = count(held.payments, "payment")
        if section == "document_awaits_review" and held.payments:
            detail += f", {count(summary.documents_waiting, 'document')}"
        return Tile(look.words, held.money, detail, look, partial(show, section), section == listed)

    tiles(*map(tile, _FIRST))
    with st.container(gap=None):
        _bars(summary, listed, show)
        _sum(
            "held",
            "Held in all" if summary.listed == summary.held else "Held, or may be",
            f"{summary.listed}: the sum of the bars.",
            listed,
            show,
        )
        if (unfounded := summary.no_current_reason).payments:
            _sum(
                "no_current_reason",
                words.NO_CURRENT_REASON.words,
                f"{unfounded}: {_parts(summary)}.",
                listed,
                show,
            )
    open_item_line(summary.with_open_item)
    if (released := summary.release_recorded).payments:
        st.text(f"Release recorded: {released}. This counts as held until a hold report drops it.")
    if why := words.sums_apart(summary.held.totals):
        caption(f"{why} The bars count payments, not money.")


def _parts(summary: Summary) -> str:
    """Which bars the money with no current reason is in."""
    found = [
        (words.SECTION[name].mark, held, held == summary.sections[name])
        for name, held in summary.no_current_reason_in.items()
    ]
    whole = [mark for mark, _, is_whole in found if is_whole]
    parts = [f"the {'bars' if len(whole) > 1 else 'bar'} {' '.join(whole)}"] * bool(whole)
    return ", and ".join(
        parts + [f"{held.money} of the bar {mark}" for mark, held, is_whole in found if not is_whole]
    )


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
            f'<div class="bar{" chosen" * (section == listed)}" style="--colour:{look.colour}">'
            f'<span><span class="mark">{look.mark}</span> {look.words}</span>'
            f'<span><i style="--share:{size / (max(sizes.values()) or 1):.3f}"></i>'
            f"{escaped(held.money)} · {count(held.payments, 'payment')}</span></div>"
        )
        clickable(html, look.words, f"bar_{section}", partial(show, section))


def _sum(listing: Listing, label: str, text: str, listed: Listing, show: Show) -> None:
    chosen = " chosen" * (listing == listed != "held")
    html = f'<div class="bar sum{chosen}"><b>{label}</b><span>{escaped(text)}</span></div>'
    clickable(html, label, f"bar_{listing}", partial(show, listing))
