"""A payment's checklist, and the form that corrects the billing period that it follows."""

import streamlit as st

from kit.app.actions.exporting import checklist_html
from kit.app.actions.recording import period_entry
from kit.app.session.data import Data
from kit.views.case import Case
from kit.views.names import months_around
from pages.parts.shell.forms import form_key, record, submit_row
from pages.parts.shell.links import address


def checklist(case: Case) -> None:
    st.subheader("What this invoice needs", anchor=False)
    st.html(checklist_html(case))


def period_form(data: Data, position: int, case: Case) -> None:
    if not (log := data.log):
        return
    present = case.payment["billing_period"]
    key = form_key(f"period_{data.kind}", address(data.portfolio, position), present)
    months = months_around(present or f"{data.now:%Y-%m}")
    with st.expander("Correct the billing period"), st.form(key, border=False):
        month = st.selectbox(
            "Billing period",
            list(months),
            list(months).index(present) if present else None,
            months.__getitem__,
            key=f"{key}_month",
            width=220,
        )
        note, by, sent = submit_row(key, "Correct the period")
    if sent and month is None:
        st.warning("Choose the month that the invoice is for.")
    elif sent and month:
        said = "Corrected. To take it back, withdraw the entry in the review log."
        record(log, lambda: [period_entry(data.portfolio, position, month, by=by, note=note)], said)
