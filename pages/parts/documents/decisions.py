"""Accepting or rejecting a document, and taking that back."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from kit.app.actions.corrections import differences
from kit.app.actions.documents import acceptance, correction, find_document, overrulings, rejection
from kit.app.actions.recording import Log, withdrawal
from kit.app.session.view import View
from kit.domain.documents import Document
from kit.domain.formatting import count
from kit.errors import HoldReasonError
from kit.views import words
from kit.views.documents import CANCELLATION_REJECTED, CANCELLATION_STANDS, Queued, outcome, queue
from pages.parts.documents.correction import correction_form
from pages.parts.shell import safe, session
from pages.parts.shell.forms import (
    clear_forms,
    form_key,
    note_click,
    submit,
    tick_boxes,
    typed_name,
    your_name,
)
from pages.parts.shell.links import keep_in_address

_GOES_TO_THE_PAYEE = (
    "If you reject it, your reason goes to the payee word for word, in the chase draft and the statement. "
    "A note on accepting stays with you."
)
_ABOUT_A_CANCELLATION = (
    "A cancellation needs no acceptance: accepting only takes it off this list. "
    "Reject it only if it is a mistake, since the cover then counts again."
)


def decision_form(view: View, log: Log, chosen: Queued) -> None:
    key = _key(chosen)
    with st.form(f"decide_{key}", enter_to_submit=False):
        clears = "; ".join(chosen.clears)
        said = f"Accepting records a check of: {clears}." if clears else "Accepting it would clear nothing."
        safe.caption(_ABOUT_A_CANCELLATION if chosen.is_cancellation else said)
        with st.container(horizontal=True):
            by = your_name(f"decide_by_{key}")
            note = st.text_input(
                "Note, or why it is rejected", chosen.for_the_payee or "", key=f"decide_note_{key}"
            )
        if not chosen.is_cancellation:
            safe.caption(_GOES_TO_THE_PAYEE)
        with st.container(horizontal=True):
            # With a failed check, one that still clears something takes a person's judgment.
            main = {(True, False): "Accept", (False, True): "Reject"}.get(
                (bool(clears), bool(chosen.failures))
            )
            st.form_submit_button(
                "Accept",
                on_click=partial(_on_accept, view, log, chosen, key),
                type="primary" if main == "Accept" else "secondary",
                icon=":material/check:",
            )
            rejects = submit(
                "Reject", type="primary" if main == "Reject" else "secondary", icon=":material/close:"
            )
    faults = st.container()
    if refusal := st.session_state.pop(f"refused_{key}", None):
        with faults:
            safe.show_error(refusal)
    try:
        _overruling_form(log, chosen, key)
        if rejects:
            log.append(rejection(chosen.received, by=by, reason=note))
            effect = f" {CANCELLATION_REJECTED}" if chosen.is_cancellation else ""
            _finish(f"Rejected {chosen.document.source}.{effect}", words.AMBER if effect else words.GREY)
        if corrected := correction_form(chosen, view.portfolio, key):
            if not corrected.accepts or differences(chosen.document, corrected.document):
                log.append(correction(chosen.received, corrected.document, by=corrected.by))
            if corrected.accepts:
                _accept(_fresh_view(), log, corrected.document, corrected.by, None)
                st.rerun()
            _finish(f"Corrected the reading of {chosen.document.source}.", words.GREY, chosen.document)
    except HoldReasonError as error:
        with faults:
            safe.show_error(error)


def _key(chosen: Queued) -> str:
    return form_key(chosen.document.key, chosen.document, chosen.clears, chosen.checks, chosen.is_waiting)


def _on_accept(shown: View, log: Log, chosen: Queued, key: str) -> None:
    """It runs before the page does, so that the page is drawn once, with the result."""
    by, note = typed_name(f"decide_by_{key}"), st.session_state[f"decide_note_{key}"]
    try:
        view = _fresh_view()
        view, documents = (shown, [chosen]) if view == shown else (view, queue(view.review))
        if key in map(_key, documents):
            _accept(view, log, chosen.document, by, None if note == chosen.for_the_payee else note)
        else:
            note_click()
    except HoldReasonError as error:
        st.session_state[f"refused_{key}"] = error


def _overruling_form(log: Log, chosen: Queued, key: str) -> None:
    options = [(check, check.sentence) for check in chosen.checks if check.may_be_overruled]
    if not options:
        return
    with st.expander("Overrule a failed check"), st.form(f"overrule_{key}", border=False):
        ticked = tick_boxes(options, f"overrule_{key}") if options[1:] else [options[0][0]]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            by = your_name(f"overrule_by_{key}")
            note = st.text_input("Why it will do", key=f"overrule_note_{key}")
            if not submit("Overrule"):
                return
    if log.extend(overrulings(chosen.received, ticked, by=by, note=note)):
        _finish(f"Overruled. {chosen.document.source} still has to be accepted.", words.GREY, chosen.document)
    st.warning("Tick at least one.")


def accept_together(view: View, log: Log, ticked: Sequence[Queued], by: str) -> None:
    """All of them, or none."""
    today = view.data.today
    entries = log.extend(
        [acceptance(view.portfolio, one.received, by=by, on=today, today=today) for one in ticked]
    )
    done = outcome(view.review, _fresh_view().review, *entries)
    _finish(
        f"Accepted {count(len(entries), 'document')}. {done}", words.TEAL if done.cleared else words.AMBER
    )


def what_was_decided(log: Log, chosen: Queued) -> None:
    decision = chosen.received.decision
    assert decision
    assert decision.id
    with st.form(f"undo_{decision.id}"), st.container(horizontal=True, vertical_alignment="bottom"):
        by = your_name(f"undo_by_{decision.id}")
        if not submit(f"Withdraw the {decision.kind}", icon=":material/undo:"):
            return
    try:
        log.append(withdrawal(log.entries(), decision.id, by=by))
    except HoldReasonError as error:
        safe.show_error(error)
    else:
        _finish(f"{chosen.document.source} waits for review again.", words.GREY, chosen.document)


def last_decision() -> None:
    if said := st.session_state.pop("last_decision", None):
        safe.callout(*said)


def _accept(view: View, log: Log, document: Document, by: str, note: str | None) -> None:
    received = find_document(view.portfolio, document.key)
    entry = log.append(
        acceptance(view.portfolio, received, by=by, on=view.data.today, today=view.data.today, note=note)
    )
    if document.kind == "cancellation":
        _tell(f"Accepted {document.source}. {CANCELLATION_STANDS}", words.GREY)
    else:
        done = outcome(view.review, _fresh_view().review, entry)
        _tell(f"Accepted {document.source}. {done}", words.TEAL if done.cleared else words.AMBER)


def _fresh_view() -> View:
    return session.visit().view(session.visit().data())


def _finish(said: str, colour: str, document: Document | None = None) -> None:
    _tell(said, colour, document)
    st.rerun()


def _tell(said: str, colour: str, document: Document | None = None) -> None:
    """The next run shows the message, and opens this document, or else the next that is waiting."""
    clear_forms()
    st.session_state["last_decision"] = said, colour
    keep_in_address({"document": document.key} if document else {})
