"""A letter beside its reading: the verdict, and a form to correct and save the values."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import Any, get_args

import streamlit as st

from kit.app.actions.letter_corrections import confirmed, corrected_hold, corrected_item, corrected_payment
from kit.app.session.data import Data
from kit.app.session.letters import as_known, keep_reading, reason_choices, verdicts
from kit.domain.formatting import day, spelt_out
from kit.domain.letters import Letter, LetterHold, either_day
from kit.domain.records import Flag, Item, Payment
from kit.errors import HoldReasonError
from kit.views import words
from kit.views.case import cases
from kit.views.letters import LABELS, REASON, Piece, marked_lines
from pages.parts.shell import safe, session

_READ_BY = {
    "rules": "Read by the rules, with no model.",
    "model": "Read with a model. Each value is in the letter: check that it is the right one.",
    "person": "Confirmed by a person.",
}


def letter_panel(data: Data, letter: Letter, on_kept: Callable[[], object]) -> None:
    """The reading may be the one in force, or a model's that is not yet kept."""
    _verdicts(data, letter)
    is_new, letter = letter not in data.facts.letters and not letter.reading.is_empty, as_known(data, letter)
    text, values = st.columns(2)
    with text:
        _marked(letter)
    key = f"letter_{hashlib.sha256(letter.model_dump_json().encode()).hexdigest()}"
    with values, st.form(key, border=False):
        is_kept = _form(data, letter, key, is_new=is_new)
    if is_kept:
        on_kept()
        st.toast("The reading is kept.")
        st.rerun()


def _verdicts(data: Data, letter: Letter) -> None:
    for case in cases(verdicts(data, letter)):
        payment = case.payment
        look = words.GROUP.get(payment["group"])
        name = " · ".join(filter(None, [payment["application_ref"], payment["payee_name"]]))
        verdict = f"{look.words if look else 'Not held'}{' (provisional)' if payment['provisional'] else ''}"
        safe.callout(f"{name}\nOn {day(data.now)}: {verdict}", look.colour if look else words.GREY)


def _marked(letter: Letter) -> None:
    def shown(piece: Piece) -> str:
        if piece.label is None:
            return safe.escaped(piece.text)
        colour = words.AMBER if piece.label == REASON else words.BLUE
        style = f"background:{colour}40;color:inherit;padding:0;border-radius:3px"
        return f'<mark title="{piece.label}" style="{style}">{safe.escaped(piece.text)}</mark>'

    rows = (
        f"<div><i>{at}</i><span>{''.join(map(shown, pieces))}</span></div>"
        for at, pieces in marked_lines(letter)
    )
    st.html(f'<div class="source">{"".join(rows)}</div>')
    st.caption("Values are marked in blue, and reasons in amber. Private numbers are masked.")


def _form(data: Data, letter: Letter, key: str, *, is_new: bool) -> bool:
    """Whether a reading was kept."""
    reading = letter.reading
    st.caption(
        "No held payment was read. You can type one in." if reading.is_empty else _READ_BY[reading.read_by]
    )
    held = [hold for hold in reading.holds if not hold.released]
    itemised = reading.itemised and _payment_fields(data, reading.itemised, key)
    holds = [
        _hold_fields(data, letter, hold, f"{key}_{at}")
        for at, hold in enumerate(held or ([] if itemised else [LetterHold()]))
    ]
    with st.container(horizontal=True):
        confirm = st.form_submit_button("Confirm these values", type="primary", disabled=data.is_sample)
        why = "Keeps the model's own values, without your changes. The verdict stays provisional."
        keep = is_new and st.form_submit_button("Keep it unconfirmed", help=why, disabled=data.is_sample)
    if not (confirm or keep):
        return False
    try:
        if confirm:
            released = [hold for hold in reading.holds if hold.released]
            kept = [*released, *(make() for make in holds if make)]
            letter = letter.read_as(confirmed(reading, kept, itemised() if itemised else None))
        keep_reading(session.visit(), data, letter)
    except HoldReasonError as error:
        safe.show_error(error)
        return False
    return True


def _hold_fields(data: Data, letter: Letter, hold: LetterHold, key: str) -> Callable[[], LetterHold] | None:
    is_held = st.checkbox("The letter holds this payment", hold in letter.reading.holds, key=f"{key}_held")
    typed = _value_fields(hold, {name: quote.line for name, quote in hold.quotes.items()}, key)
    if not hold.hold_set_on and (written := hold.quotes.get("hold_set_on")):
        st.text(f"{either_day(written.words)} Choose it above.")
    choices = reason_choices(data, letter.reading)
    asked_for = st.multiselect(
        "What it asks for",
        choices,
        hold.cites,
        format_func=lambda cite: choices.get(cite, cite),
        key=f"{key}_cites",
        help='For a period, type it, like "Oct cond waiver" or "payroll w/e 11/7".',
        accept_new_options=True,
    )
    is_meant = is_held or (hold not in letter.reading.holds and (asked_for or any(typed.values())))
    return partial(corrected_hold, hold, typed, asked_for, data.options) if is_meant else None


def _value_fields(record: LetterHold | Payment, lines: dict[str, int], key: str) -> dict[str, Any]:
    typed: dict[str, Any] = {}
    columns = st.columns(2)
    for at, name in enumerate(name for name in LABELS if hasattr(record, name)):
        value, column = getattr(record, name), columns[at % 2]
        label = f"{LABELS[name]} (line {lines[name]})" if name in lines else LABELS[name]
        if name == "hold_set_on":
            typed[name] = column.date_input(label, value, key=f"{key}_{name}")
        else:
            typed[name] = column.text_input(label, "" if value is None else str(value), 200, f"{key}_{name}")
    return typed


def _payment_fields(data: Data, payment: Payment, key: str) -> Callable[[], Payment]:
    typed = _value_fields(payment, payment.lines, key)
    items = [_item_fields(data, item, f"{key}_item_{at}") for at, item in enumerate(payment.items)]
    references = dict.fromkeys([*payment.hold_cited_refs, *(item.item_ref for item in items)])
    cited = st.multiselect("Items cited", references, payment.hold_cited_refs, key=f"{key}_cited")
    return partial(corrected_payment, payment, typed, items, cited)


def _item_fields(data: Data, item: Item, key: str) -> Item:
    def chosen(
        label: str, options: list[str], value: str | None, in_words: Callable[[str], str]
    ) -> str | None:
        at = options.index(value) if value in options else None
        return left.selectbox(label, options, at, in_words, f"{key}_{label}")

    safe.caption(item.item_ref)
    left, right = st.columns(2)
    typed = {
        "item_class": chosen("Requirement", [*data.policy.classes], item.item_class, data.policy.class_label),
        "flag_status": chosen("Status", [*get_args(Flag)], item.flag_status, spelt_out),
        "last_verified": right.date_input("Last checked", item.last_verified, key=f"{key}_checked"),
        "evidence_received": right.date_input("Document received", item.evidence_received, key=f"{key}_got"),
    }
    return corrected_item(item, typed)
