"""Who must be chased: unsent drafts, and the dates chased and promised."""

from collections.abc import Sequence
from datetime import date
from functools import partial

import streamlit as st

from kit import Review
from kit.app.actions.acting import chase_entries
from kit.app.actions.recording import Log
from kit.app.session.drafts import chase_wording, save_chase_wording
from kit.app.session.to_do import to_act_on
from kit.app.session.view import View
from kit.domain.formatting import count
from kit.errors import HoldReasonError
from kit.views import words
from kit.views.chase import Chase, chases
from kit.views.outstanding import outstanding
from pages.parts.shell import safe
from pages.parts.shell.forms import form_key, record, submit, submit_row
from pages.parts.shell.rows import Amount, Columns, row_table
from pages.parts.shell.tables import sorted_page
from pages.parts.week.drafts import draft_box

_FIELDS = "$payee, $which, $these, $total, $invoices, $needed, $sender and $company are filled in."


def chase_list(view: View) -> None:
    result, today = to_act_on(view), view.data.now
    found = chases(outstanding(result), today)
    if not found:
        st.success("No held payment waits for anything from its payee.")
        return
    if overdue := sum(one.is_overdue(today) for one in found):
        safe.callout(
            f"{count(overdue, 'payee is', 'payees are')} past the day that they promised.", words.RED
        )
    safe.caption(
        "Every payee that still owes something. Where the worklist says Re-check, look first: it may have "
        "come since the last check. Click a row for its draft."
    )
    above_pager = st.container()
    shown, columns = sorted_page(found, partial(_columns, today), "chase", 15)
    named = {_label(one): one for one in found}
    key = form_key("draft_for", list(named))
    with above_pager:
        click = row_table(columns, "To chase", f"{key}_rows", opens=[True] * len(shown), sorted_as="chase")
    if click and click.row is not None:
        st.session_state[key] = _label(shown[click.row])
    chosen = named[st.selectbox("Draft for", list(named), key=key)]
    if others := "; ".join(chosen.other_reasons):
        safe.callout(f"Also held for another reason, which the draft does not mention: {others}", words.AMBER)
    draft_box(view, chosen, found)
    _wording()
    if view.data.log:
        _chased_form(result, chosen, view.data.log, today)


def _columns(today: date, shown: Sequence[Chase]) -> Columns:
    return {
        "Payee": [one.payee for one in shown],
        "Address": [one.contact or "⚠ No address" for one in shown],
        "Held": [Amount.of(one.held) for one in shown],
        "Needed": [", ".join(one.requirements) for one in shown],
        "Chased": [one.chased_on for one in shown],
        "Promised by": [one.promised_by for one in shown],
        "Overdue": ["⚠ Overdue" if one.is_overdue(today) else "" for one in shown],
    }


def _label(chase: Chase) -> str:
    """Two firms may share a name."""
    return " · ".join(filter(None, [chase.payee, chase.payments[0].payee_number, str(chase.held)]))


def _chased_form(result: Review, chase: Chase, log: Log, today: date) -> None:
    key = form_key("chased", chase.payee)
    with st.form(key):
        st.text(f"Once you have chased {chase.payee}, record it here.")
        with st.container(horizontal=True):
            on = st.date_input("Chased on", today, max_value=today, key=f"{key}_on", width=160)
            promised = st.date_input("Promised by", None, key=f"{key}_promised", width=160)
        note, by, sent = submit_row(key, "Record the chase")
    if sent:
        record(
            log,
            lambda: chase_entries(
                result.portfolio, chase, by=by, chased_on=on, promised_by=promised, note=note, today=today
            ),
            "Chase recorded.",
        )


def _wording() -> None:
    with st.expander("Change the wording"):
        try:
            saved = chase_wording()
            # If another tab saves first, this form's key changes, and its click is dropped.
            with st.form(key := form_key("chase_wording", saved), border=False):
                text = st.text_area("Wording", saved, height=320, help=safe.label(_FIELDS), key=f"{key}_text")
                if submit("Save the wording"):
                    save_chase_wording(text)
                    st.rerun()
        except HoldReasonError as error:
            safe.show_error(error)
