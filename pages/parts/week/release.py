"""Recording that a person decided to release a payment."""

import streamlit as st

from kit.app.actions.acting import release_entry, still_open
from kit.app.actions.recording import Log
from kit.app.session.view import View
from kit.app.session.week import releases_download, to_act_on
from kit.domain.entries import releases
from kit.domain.formatting import count, day, money
from kit.views import words
from kit.views.doubts import to_confirm
from kit.views.outstanding import outstanding
from pages.parts.review.notes import note_lines
from pages.parts.shell import safe
from pages.parts.shell.forms import download, form_key, record, submit_row, tick_boxes
from pages.parts.shell.tables import page_of

_RECORDED = "Release recorded. Nothing was paid: tell accounting."


def release_box(view: View, position: int) -> None:
    """On a payment's page."""
    one, log = view.baseline.take([position]), view.data.log
    held = outstanding(one)
    if not (log and held):
        return
    if done := held[0].release:
        said = f"{done.recorded_by} recorded its release on {day(done.recorded_at)}."
        safe.callout(f"{said} It stays listed until a hold report drops it.", words.TEAL)
        return
    key = form_key(f"release_{view.data.kind}_{position}", log)
    box = st.expander("Record its release", bool(held[0].nothing_open), icon=":material/lock_open:")
    with box, st.form(key, border=False):
        if warning := still_open(held[0]):
            safe.callout(warning, words.RED)
        note_lines(one.portfolio.notes_by_position[0])
        st.caption("This records your decision. It pays nothing.")
        note, by, sent = submit_row(key, "Record the release")
    if sent:
        record(log, lambda: [release_entry(one, 0, by=by, note=note)], _RECORDED)


def release_list(view: View, log: Log) -> None:
    result = to_act_on(view)
    ready = [one for one in outstanding(result) if one.nothing_open and not one.release]
    st.subheader(words.NOTHING_OPEN.words, anchor=False)
    safe.caption("Recording a release pays nothing. Any other payment can be released on its own page.")
    if ready:
        key, page = form_key("release_list", log), page_of(len(ready), "release_list", 25)
        unconfirmed = to_confirm(result).tolist()
        options = [
            (
                one.position,
                " · ".join(filter(None, [one.title, one.project, money(one.amount, one.amount_currency)]))
                + " (provisional)" * unconfirmed[one.position],
            )
            for one in ready[page]
        ]
        with st.form(key):
            ticked = tick_boxes(options, key)
            for one in ready[page]:
                note_lines(result.portfolio.notes_by_position[one.position], f"{one.title} · ")
            note, by, sent = submit_row(key, "Record the releases")
        if sent:
            record(log, lambda: [release_entry(result, at, by=by, note=note) for at in ticked], _RECORDED)
    else:
        st.info("No payment with nothing open is waiting for a decision.")
    if recorded := releases(log.entries()):
        st.text(f"{count(len(recorded), 'release')} recorded in all.")
        download(releases_download(recorded, view.data.now))
