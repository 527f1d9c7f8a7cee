"""The form that records a check of several open requirements at once."""

from typing import get_args

import streamlit as st

from kit.app.actions.acting import check_entries
from kit.app.actions.recording import Log
from kit.app.session.to_do import to_act_on
from kit.app.session.view import View
from kit.domain.formatting import spelt_out
from kit.domain.records import Flag
from kit.views.outstanding import outstanding
from pages.parts.shell import safe
from pages.parts.shell.forms import expiry_fields, form_key, record, submit_row, tick_boxes
from pages.parts.shell.tables import page_of


def record_checks(view: View, log: Log) -> None:
    result, today = to_act_on(view), view.data.today
    # A requirement that holds several payments is listed once.
    once = {item.position: (one, item) for one in outstanding(result) for item in one.open_items}
    found = sorted(once.values(), key=lambda pair: pair[0].payee_name or "")
    if not found:
        st.success("Nothing is open on these payments.")
        return
    safe.caption("Tick the open requirements that you checked, and say what you found.")
    options = [
        (
            (one, item),
            " · ".join(filter(None, [one.payee_name, one.project if item.for_job else None, str(item)])),
        )
        for one, item in found[page_of(len(found), "checks", 25)]
    ]
    key = form_key("checks", [text for _, text in options])
    with st.form(key):
        ticked = tick_boxes(options, key)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            when = st.date_input("Checked on", today, max_value=today, key=f"{key}_date", width=160)
            flag = st.selectbox("Status found", get_args(Flag), None, spelt_out, key=f"{key}_flag", width=190)
            expires = expiry_fields(key)
        note, by, sent = submit_row(key, "Record the checks")
    if sent:
        record(
            log,
            lambda: check_entries(
                result.portfolio,
                ticked,
                by=by,
                verified=when,
                flag=flag,
                expires_on=expires,
                note=note,
                today=today,
            ),
            "Recorded. Nothing was released, and no source file changed.",
        )
