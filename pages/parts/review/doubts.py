"""What a payment's verdict waits for a person to settle, each with the control that settles it."""

from collections.abc import Sequence

import streamlit as st

from kit.app.files.questions import questions
from kit.app.session.data import Data
from kit.domain.problems import Problem
from kit.views import words
from kit.views.case import Case
from pages.parts.shell import safe
from pages.parts.shell.frame import YOUR_DATA, link
from pages.parts.shell.problems import read_with_model
from pages.parts.upload.questions import question_list


def doubts(data: Data, position: int, case: Case, problems: Sequence[Problem]) -> None:
    asked = questions(data).about(position)
    if case.payment["to_confirm"]:
        notes = {note for row in case.rows for note in row["notes"]}
        remedies = {
            "Answer the question below.": bool(asked),
            "Review the document.": "document_on_file" in notes,
            "The hold is newer than the last check, so record a check.": "held_after_check" in notes,
            "Read the note below.": any(one.status == "unread" for one in case.notes),
            "See Problems, further down.": not asked and any(one.doubt != "none" for one in problems),
        }
        safe.caption(" ".join([f"≈ {words.PROVISIONAL}", *(said for said, fits in remedies.items() if fits)]))
        if not asked and any("Your data" in one.message_in_app for one in problems):
            link(YOUR_DATA, "Put it right on Your data", "table")
    for fault in st.session_state.pop("faults", ()):
        safe.show_error(fault)
    question_list(data, asked, "of_payment")


def letter_in_doubt(data: Data, case: Case, problems: Sequence[Problem]) -> str | None:
    """The letter whose reading this payment rests on, until that is confirmed."""
    sources = [one.source for one in problems if one.doubt != "none"]
    return next(filter(data.letter, sources), None) if case.payment["to_confirm"] else None


def second_reading(data: Data, source: str) -> None:
    title = "Check or correct the letter's reading" if data.letter(source) else "Read this file with a model"
    panel = st.expander(title, key="payment_model", on_change="rerun")
    if panel.open:
        with panel:
            read_with_model(data, source)
