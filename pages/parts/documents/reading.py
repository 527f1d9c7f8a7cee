"""One document: its picture, what was read from it, and the items and payments that it bears on."""

import streamlit as st

from kit import Portfolio
from kit.app.files.originals import file_name, picture
from kit.app.session.data import Data
from kit.errors import HoldReasonError
from kit.views import words
from kit.views.document_values import values_read
from kit.views.documents import VERBS, Queued
from kit.views.item_effects import Effect
from pages.parts.documents.checks import check_list
from pages.parts.shell import safe
from pages.parts.shell.links import address, open_payment
from pages.parts.shell.tables import payment_columns

_READ_BY = {
    "text": "Read from the file's own text.",
    "ocr": "Read from a picture, so compare each value with the page.",
    "model": "Partly read by a model. Its values are on the page: check that they are the right ones.",
}
_LOOKS: dict[Effect, tuple[str, str]] = {
    "cancels": ("✕", words.RED),
    "reinstates": ("↻", words.GREEN),
    "covers": ("✓", words.GREEN),
    "unclear": ("?", words.AMBER),
    "falls_short": ("✕", words.RED),
    "renews": ("↻", words.BLUE),
}
_PAYMENTS_SHOWN = 8


def original(data: Data, chosen: Queued) -> None:
    document = chosen.document
    content = data.original(document.sha256)
    with st.container(horizontal=True, vertical_alignment="center"):
        safe.caption(document.source)
        page = next(iter(document.pages), None)
        if len(document.pages) > 1:
            key = f"page_of_{document.key}"
            page = st.selectbox(
                "Page",
                document.pages,
                document.pages.index(chosen.page_to_look_at),
                format_func="Page {}".format,
                key=key,
                width=120,
                label_visibility="collapsed",
            )
        if content:
            st.download_button(
                "Download the original",
                content,
                file_name(document),
                key=f"original_{document.key}",
                on_click="ignore",
                icon=":material/download:",
            )
    if document.fault:
        safe.callout(document.fault, words.RED)
    elif content and page:
        try:
            with st.container(border=True):
                st.image(
                    picture(content, document, page, chosen.checks),
                    width="stretch",
                    alt=f"Page {page}, with the values that were read marked",
                )
        except HoldReasonError as error:
            safe.show_error(error)
    else:
        st.caption("This file has no pages to show. It begins:")
        safe.callout(document.hint, words.GREY)


def what_was_read(chosen: Queued) -> None:
    document = chosen.document
    safe.heading(chosen.title)
    safe.facts(dict(values_read(document)))
    if document.kind != "other":
        is_compared = any(check.name == "amount" for check in chosen.checks)
        unchecked = (
            " Its amount is not compared with any payment." if document.amount and not is_compared else ""
        )
        safe.caption(_READ_BY[document.read_by] + unchecked)
    check_list(chosen.checks)


def what_it_does(chosen: Queued, portfolio: Portfolio) -> None:
    for on_item in chosen.effects:
        mark, colour = _LOOKS[on_item.effect]
        said = "" if on_item.effect == "falls_short" else on_item.sentence  # the failed checks say why
        if on_item.effect == "covers" and any(check.state == "look_at_this" for check in chosen.checks):
            colour, said = words.AMBER, f"{said} Look at the checks above first.".strip()
        safe.callout(f"{mark} {VERBS[on_item.effect]}: {on_item.item}\n{said}".strip(), colour)
    if not chosen.effects:
        safe.callout(f"{chosen.summary.removesuffix('.')}.", words.GREY)
    payments = sorted({*chosen.payments, *(at for on_item in chosen.effects for at in on_item.payments)})
    names = payment_columns(portfolio.payments.take(payments[:_PAYMENTS_SHOWN]))
    for at, position in enumerate(payments[:_PAYMENTS_SHOWN]):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(" · ".join(names[name][at] for name in ("Payment", "Project", "Held")), width="stretch")
            if st.button(
                "Open", key=f"document_payment_{at}", type="tertiary", icon=":material/receipt_long:"
            ):
                open_payment(address(portfolio, position))
    if len(payments) > _PAYMENTS_SHOWN:
        safe.caption(f"And {len(payments) - _PAYMENTS_SHOWN:,} more payments.")
    if chosen.for_the_payee:
        st.caption("To send to the payee:")
        st.code(chosen.for_the_payee, None, wrap_lines=True)
