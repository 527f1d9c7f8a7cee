"""Keeps the visitor's choices in the page's URL through a reload, and opens a payment or a document."""

from collections.abc import Mapping, Sequence
from urllib.parse import urlencode

import streamlit as st

from kit import Portfolio
from kit.app.session.links import payment_address
from kit.app.session.view import View
from pages.parts.shell import session
from pages.parts.shell.frame import DOCUMENTS, PAYMENT
from pages.parts.shell.remembered import remember

_CHOICES = ("data", "on", "window", "edit", "policy", "search", "only_")


def address(portfolio: Portfolio, position: int) -> dict[str, str]:
    return payment_address(portfolio, position) | {"data": session.visit().kind()}


def open_payment(wanted: Mapping[str, str], row_payments: Sequence[Mapping[str, str]] = ()) -> None:
    """If the clicked row had several payments, `row_payments` has the address of each."""
    remember("payments_of_task", list(row_payments))
    st.switch_page(PAYMENT, query_params=dict(wanted))


def open_document(key: str) -> None:
    st.switch_page(DOCUMENTS, query_params={"document": key, "data": session.visit().kind()})


def keep_in_address(own: Mapping[str, str] | None = None) -> None:
    """Writes the visitor's choices to the URL. `own` replaces the page's own parameters."""
    present = session.query()
    kept = {name: values for name, values in present.items() if not name.startswith(_CHOICES)}
    wanted = kept if own is None else {name: [value] for name, value in own.items()}
    wanted |= session.visit().address(names_data=bool(wanted))
    if wanted != present:
        st.query_params.from_dict(wanted)


def link_button(view: View) -> None:
    """Uploads last only as long as their tab, so no link could open them."""
    if view.data.kind == "uploads":
        return
    query = session.query() | {"data": [view.data.kind], "on": [view.as_of.isoformat()]}
    with st.popover("Link", icon=":material/link:"):
        st.caption("It opens this page with the same data, date, filter and changes to the policy.")
        st.code(f"{st.context.url or ''}?{urlencode(query, doseq=True)}", None, wrap_lines=True)
