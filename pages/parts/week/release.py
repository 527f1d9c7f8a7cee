"""Recording that a person decided to release a payment."""

import streamlit as st

from kit import Review
from kit.app.actions.acting import accounting_list, release_entry
from kit.app.actions.recording import Log
from kit.app.session.to_do import releases_download, review_of, to_act_on
from kit.app.session.view import View
from kit.domain.formatting import count, day, money
from kit.views import words
from kit.views.doubts import to_confirm
from kit.views.outstanding import outstanding
from kit.views.releases import stopped_releases
from pages.parts.review.notes import note_lines
from pages.parts.shell import safe
from pages.parts.shell.forms import download, form_key, record, submit_row, tick_boxes
from pages.parts.shell.tables import page_of

_RECORDED = "Release recorded. Nothing was paid: tell accounting."


def releases_to_stop(result: Review) -> None:
    for stopped in stopped_releases(result):
        safe.callout(str(stopped), words.RED)


def release_box(view: View, position: int) -> None:
    """On a payment's page."""
    one, log = review_of(view.as_saved(), position), view.data.log
    held = outstanding(one)
    if not (log and held):
        return
    if held[0].reopened:
        return
    if done := held[0].release:
        said = f"{done.recorded_by} recorded its release on {day(done.recorded_at)}."
        said += f" Joint payee: {done.joint_payee.removesuffix('.')}." if done.joint_payee else ""
        safe.callout(f"{said} It stays listed until a hold report drops it.", words.TEAL)
        return
    for part in held[0].releases:
        safe.callout(f"{part.recorded_by}, on {day(part.recorded_at)}: {part.what}", words.TEAL)
    key = form_key(
        f"release_{view.data.kind}", held[0].title, held[0].project, held[0].amount, held[0].still_open
    )
    box = st.expander("Record its release", bool(held[0].nothing_open), icon=":material/lock_open:")
    with box, st.form(key, border=False):
        if warning := held[0].still_open:
            safe.callout(warning, words.RED)
        note_lines(one.portfolio.notes_by_position[0])
        if suppliers := ", ".join(held[0].paid_jointly):
            safe.callout(f"Your files mark for a joint check: {suppliers}.", words.AMBER)
        with st.container(horizontal=True):
            everything = f"All of it: {money(held[0].amount, held[0].amount_currency)}"
            amount = st.text_input("Amount to release", placeholder=everything, key=f"{key}_amount")
            joint = st.text_input("Joint payee, if any", key=f"{key}_joint")
        st.caption("This records your decision, and pays nothing. What you do not release stays held.")
        note, by, sent = submit_row(key, "Record the release")
    if sent:
        record(
            log,
            lambda: [release_entry(one, 0, by=by, note=note, amount=amount, joint_payee=joint)],
            _RECORDED,
        )


def release_list(view: View, log: Log) -> None:
    result = to_act_on(view)
    releases_to_stop(view.baseline)
    ready = [one for one in outstanding(result) if one.nothing_open and not one.release]
    st.subheader(words.NOTHING_OPEN.words, anchor=False)
    safe.caption(
        "Recording a release pays nothing. To release any other payment or only a part, or to name a joint "
        "payee, open the payment."
    )
    if ready:
        page = page_of(len(ready), "release_list", 25)
        unconfirmed = to_confirm(result).tolist()
        options = [
            (
                one.position,
                " · ".join(filter(None, [one.title, one.project, money(one.amount, one.amount_currency)]))
                + (" (the rest)" if one.part_released else "")
                + "".join(f" (joint check with {name})" for name in one.paid_jointly)
                + (" (provisional)" if unconfirmed[one.position] else ""),
            )
            for one in ready[page]
        ]
        key = form_key("release_list", [text for _, text in options])
        with st.form(key):
            ticked = tick_boxes(options, key)
            for one in ready[page]:
                note_lines(result.portfolio.notes_by_position[one.position], f"{one.title} · ")
            note, by, sent = submit_row(key, "Record the releases")
        if sent:
            record(log, lambda: [release_entry(result, at, by=by, note=note) for at in ticked], _RECORDED)
    else:
        st.info("No payment with nothing open is waiting for a decision.")
    if rows := accounting_list(view.baseline, log):
        new = sum(row.is_new for row in rows)
        st.text(
            f"The list for accounting has {count(len(rows), 'release')}: {new:,} new since the last list."
        )
        download(releases_download(view, log))
