"""Chooses the payment that the Payment page shows, and keeps the page's address in step."""

import streamlit as st

from kit.app.session.links import at_address
from kit.app.session.view import View
from kit.views import words
from kit.views.worklist import Filters, select
from pages.parts.shell import safe
from pages.parts.shell.forms import stop
from pages.parts.shell.links import address, keep_in_address, link_button
from pages.parts.shell.remembered import recall
from pages.parts.shell.tables import payment_columns

_MAX_OPTIONS = 100


def pick_payment(view: View) -> int:
    """The payment's position. With an address that fits none, or several, the page ends here."""
    portfolio, asked = view.portfolio, st.query_params.to_dict()
    by_link = bool(asked.keys() & {"payment", "source"})
    found = at_address(portfolio, asked if by_link else st.session_state.get("last_payment", {}))
    row = st.container(horizontal=True, vertical_alignment="bottom")
    search = ""
    if len(portfolio) > _MAX_OPTIONS:
        search = row.text_input("Find a payment", placeholder="Reference, payee or project", width=240)
    options = select(view.review, Filters(search=search))[:_MAX_OPTIONS].tolist()
    if len(found) > 1 and not search:
        options = found[:_MAX_OPTIONS]
    position = found[0] if len(found) == 1 else None if by_link else next(iter(options), None)
    if position is not None and position not in options:
        options.insert(0, position)

    names = payment_columns(portfolio.payments.take(options))
    labels = dict(zip(options, map(" · ".join, zip(*names.values(), strict=True)), strict=True))

    def go() -> None:
        if (picked := st.session_state["payment_picker"]) is not None:
            keep_in_address(address(portfolio, picked))

    st.session_state["payment_picker"] = position
    label = f"Payment ({len(options)} found)" if search else "Payment"
    row.selectbox(
        label,
        options,
        None,
        lambda at: labels.get(at, ""),
        key="payment_picker",
        on_change=go,
        placeholder="Choose a payment",
    )
    if position is None:
        name = asked.get("payment") or asked.get("source")
        why = (
            f'Several payments have the reference "{name}".'
            if found
            else f'The payment "{name}" is unknown here.'
        )
        safe.callout(f"{why if name else 'Nothing matches.'} Choose one above.", words.FRESHNESS[None].colour)
        stop(view.data.log)

    here = st.session_state["last_payment"] = address(portfolio, position)
    keep_in_address(here)
    with row:
        link_button(view)
    _others_of_the_task(here)
    return position


def _others_of_the_task(here: dict[str, str]) -> None:
    addresses = recall("payments_of_task", [])
    if len(addresses) < 2 or here not in addresses:
        return
    names = [
        " · ".join(filter(None, map(one.get, ("payment", "project", "source"))))
        + (" (retainage)" if "retainage" in one else "")
        for one in addresses
    ]
    st.session_state["of_task"] = addresses.index(here)
    st.pills(
        f"The task that you opened is on {len(addresses)} payments",
        range(len(addresses)),
        format_func=lambda at: safe.label(f"{at + 1}. {names[at]}"),
        required=True,
        key="of_task",
        on_change=lambda: keep_in_address(addresses[st.session_state["of_task"]]),
    )
