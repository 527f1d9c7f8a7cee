"""An unsent draft with its address: a chase, or a reminder before cover expires."""

from collections.abc import Sequence

import streamlit as st

from kit.app.actions.acting import address_entry
from kit.app.actions.recording import Log
from kit.app.session.drafts import draft_of, drafts_download, statement_download
from kit.app.session.payees import payees_of
from kit.app.session.view import View
from kit.domain.formatting import count, day
from kit.errors import HoldReasonError
from kit.views import words
from kit.views.chase import Chase
from kit.views.payees import Payee
from kit.views.reminders import USUAL_DAYS, Reminder, reminders
from pages.parts.shell import safe, session
from pages.parts.shell.forms import download, form_key, record, submit, your_name

_HORIZONS = (14, 30, 60, 90)  # days


def draft_box(view: View, chosen: Chase | Reminder, every: Sequence[Chase | Reminder] = ()) -> None:
    if not chosen.contact:
        safe.callout(f"No e-mail address is on file for {chosen.payee}.", words.AMBER)
    if view.data.log:
        _address_form(chosen, view.data.log)
    try:
        text, this_draft = draft_of(view, chosen, session.name())
    except HoldReasonError as error:
        safe.show_error(error)
        return
    st.code(text, language=None, wrap_lines=True)
    with st.container(horizontal=True):
        download(this_draft)
        if every[1:]:
            download(drafts_download(view, every, session.name()))
        if isinstance(chosen, Chase):
            download(statement_download(view, chosen.payments[0].id))
    st.caption("Nothing is sent from here. Open a draft in your mail program, and send it yourself.")


def reminder_list(view: View) -> None:
    days = st.segmented_control(
        "Cover that ends within", _HORIZONS, default=USUAL_DAYS, format_func="{} days".format, required=True
    )
    if not (found := reminders(payees_of(view.as_saved()), days)):
        st.success(f"No renewal has to be asked for within {count(days, 'day')}.")
        return
    safe.caption(
        f"{count(len(found), 'payee')} to remind, held or not, whatever the filter. The soonest is first."
    )
    named = {
        " · ".join(filter(None, [one.payee, one.about.number, day(one.lines[0].expires_on)])): one
        for one in found
    }
    draft_box(view, named[st.selectbox("Reminder for", list(named))], found)


def for_the_payee(view: View, payee: Payee) -> None:
    """On a payee's page."""
    if payee.holds:
        download(statement_download(view, payee.holds[0].position))
    # A draft says what has expired by today, so a preview gets none.
    for reminder in () if view.preview_changes else reminders([payee], _HORIZONS[-1]):
        with st.expander("Draft a reminder", icon=":material/mail:"):
            draft_box(view, reminder)


def _address_form(about: Chase | Reminder, log: Log) -> None:
    """An address that a file gives is changed in that file."""
    payee = about.payments[0] if isinstance(about, Chase) else about.about
    if about.contact and not payee.contact_is_typed:
        return
    number = about.payments[0].payee_number if isinstance(about, Chase) else about.about.number
    key = form_key("address", about.payee, number, about.contact)
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("E-mail address", about.contact or "", key=f"{key}_typed")
        with st.container(width=190):
            by = your_name(f"{key}_by")
        sent = submit("Remember it")
    if sent:
        record(log, lambda: [address_entry(about.payee, number, typed, by=by)], "The address is remembered.")
