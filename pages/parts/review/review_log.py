"""Recording in the review log, and showing it."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, get_args

import streamlit as st

from kit import Policy
from kit.app.actions.recording import WITHDRAWABLE, Log, review_entry, withdrawal
from kit.app.session.data import Data
from kit.domain.entries import Entry, withdrawn
from kit.domain.formatting import moment, spelt_out
from kit.domain.records import Flag
from kit.views.case import Case
from kit.views.names import item_name, payment_name
from pages.parts.shell import safe
from pages.parts.shell.forms import expiry_fields, form_key, record, submit, submit_row, your_name
from pages.parts.shell.links import address
from pages.parts.shell.tables import page_of

_CHECK, _DOCUMENT, _NOTE = "A check", "A document received", "A note"
SAMPLE_NOTICE = "This is a sample: entries last until the page is reloaded, and touch none of your data."


def record_form(data: Data, log: Log, position: int, case: Case) -> None:
    items = {row["item_ref"]: row["name"] for row in case.rows}
    items |= {
        line.reference: line.name + (", not due" if line.state == "not_due" else "")
        for line in case.checklist.in_order
    }
    kind = st.segmented_control("Record", [_CHECK, _DOCUMENT, _NOTE], default=_CHECK, required=True)
    if kind == _NOTE:
        items = {"": "The whole payment"} | items
    key = form_key(f"record_{data.kind}", address(data.portfolio, position))
    with st.form(key, border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            # A note has a list of its own, so that it does not keep the requirement of a check.
            label, chosen = ("About", f"{key}_about") if kind == _NOTE else ("Requirement", f"{key}_item")
            item = st.selectbox(label, list(items), format_func=items.__getitem__, key=chosen)
            when = (
                None
                if kind == _NOTE
                else st.date_input("Date", data.today, max_value=data.today, key=f"{key}_date", width=140)
            )
            flag, expires = None, None
            if kind == _CHECK:
                flag = st.selectbox(
                    "Status found",
                    get_args(Flag),
                    None,
                    spelt_out,
                    key=f"{key}_flag",
                    width=190,
                )
                expires = expiry_fields(key)
        note, by, submitted = submit_row(key, "Record")
    if submitted:
        verified, received = (when if kind == wanted else None for wanted in (_CHECK, _DOCUMENT))
        found: dict[str, Any] = {
            "verified": verified,
            "flag": flag,
            "expires_on": expires,
            "received": received,
            "note": note,
        }
        entry = partial(
            review_entry, data.portfolio, position, item or None, by=by, today=data.today, **found
        )
        record(log, lambda: [entry()], "Recorded. Nothing was released, and no source file changed.")


def log_table(
    log: Log,
    policy: Policy,
    entries: Sequence[Entry],
    *,
    name_payments: bool,
    earlier: Collection[int | None] = (),
) -> None:
    """Newest first, with a way to withdraw a mistake. `earlier` are the releases of an earlier hold."""
    if not entries:
        st.caption("Nothing has been recorded yet.")
        return
    gone = withdrawn(log.entries())
    shown = entries[::-1][page_of(len(entries), "log")]
    remarks = {
        one.id: "(No longer listed) " if one.left_cents else "(Of an earlier hold) "
        for one in shown
        if one.id in earlier
    } | dict.fromkeys(gone, "(Withdrawn) ")
    lines = "".join(_line(entry, policy, remarks.get(entry.id, ""), name_payments) for entry in shown)
    st.html(f'<ul class="log">{lines}</ul>')
    if standing := {
        entry.id: f"{entry.id} · {_subject(entry, policy, True)} · {entry.what}"
        for entry in shown
        if entry.id and entry.kind in WITHDRAWABLE and entry.id not in gone
    }:
        with st.expander("Withdraw a mistaken entry"):
            _withdraw_form(log, standing)


def _line(entry: Entry, policy: Policy, remark: str, name_payment: bool) -> str:
    """A list, since a table would clip a long note."""
    made = f"{entry.id} · {moment(entry.recorded_at)} · {entry.recorded_by}"
    what = remark + entry.what
    return (
        f"<li><small>{safe.escaped(made)}</small>"
        f"<span><b>{safe.escaped(_subject(entry, policy, name_payment))}</b> {safe.escaped(what)}</span></li>"
    )


def _subject(entry: Entry, policy: Policy, name_payment: bool) -> str:
    values = entry.model_dump()
    payment = [payment_name(values), entry.payee_name] if name_payment else []
    return " · ".join(filter(None, [*payment, item_name(policy, values)]))


def _withdraw_form(log: Log, standing: dict[int, str]) -> None:
    form = st.form(f"withdraw_{max(standing)}_{len(standing)}", border=False)
    with form, st.container(horizontal=True, vertical_alignment="bottom"):
        entry_id = st.selectbox("Entry", list(standing), None, standing.__getitem__, placeholder="Choose one")
        why, by = st.text_input("Why"), your_name(f"withdraw_by_{max(standing)}")
        submitted = submit("Withdraw")
    if submitted and entry_id is None:
        st.warning("Choose the entry to withdraw.")
    elif submitted and entry_id:
        record(log, lambda: [withdrawal(log.entries(), entry_id, by=by, note=why)], "The entry is withdrawn.")
