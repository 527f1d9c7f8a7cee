"""One payment: its verdict, why, and what to do."""

import streamlit as st

from kit.app.actions.exporting import cards_html
from kit.app.session.to_do import review_of
from kit.views import words
from kit.views.case import cases, problems_about, source_lines
from kit.views.holds import of_earlier_holds
from pages.parts.documents.buttons import document_buttons
from pages.parts.review.checklist import checklist, period_form
from pages.parts.review.doubts import doubts, letter_in_doubt, second_reading
from pages.parts.review.notes import note_lines, notes_box
from pages.parts.review.payment_facts import verdict_and_facts
from pages.parts.review.payment_picker import pick_payment
from pages.parts.review.review_log import SAMPLE_NOTICE, log_table, record_form
from pages.parts.review.source_view import source_view
from pages.parts.review.timeline import timeline_chart
from pages.parts.shell import safe
from pages.parts.shell.forms import tell_if_overtaken
from pages.parts.shell.problems import problem_list
from pages.parts.shell.sidebar import review_frame
from pages.parts.upload.keep import link_to_import
from pages.parts.week.release import release_box, releases_to_stop
from pages.parts.week.story import history_box

view = review_frame("Payment")
data, position = view.data, pick_payment(view)
one = review_of(view, position)
(case,) = cases(one)
payment = case.payment
lines, problems = source_lines(one), problems_about(one)
letter = letter_in_doubt(data, case, problems)

releases_to_stop(review_of(view.as_saved(), position))
verdict_and_facts(one, case)
note_lines([note for note in case.notes if note.status == "unread"])
document_buttons(one)
checklist(case)
if case.rows:
    st.subheader("What the hold cites", anchor=False)
    timeline_chart(case.timeline)
    st.html(cards_html(case))

for reason in payment["other_reasons"]:
    safe.callout(
        f"Another reason, which is no requirement: {reason}", words.GROUP["held_for_another_reason"].colour
    )

with st.container():
    doubts(data, position, case, problems)
    if letter:
        second_reading(data, letter)
notes_box(data, position, case.notes)
release_box(view, position)
period_form(data, position, case)

if case.file_notes:
    st.subheader("Notes on file (not verified)", anchor=False)
    st.caption("The payee may have written these. They change no verdict.")
    safe.callout(case.file_notes, words.FRESHNESS[None].colour)

if problems:
    st.subheader("Problems", anchor=False)
    problem_list(problems, "payment_problems", data)

st.subheader("Review log", anchor=False)
if data.log:
    if data.is_sample:
        st.caption(SAMPLE_NOTICE)
    with st.container(border=True):
        record_form(data, data.log, position, case)
    log_table(
        data.log,
        view.policy,
        view.portfolio.entries.get(position, ()),
        name_payments=False,
        earlier=of_earlier_holds(one.portfolio),
    )
else:
    st.caption("Checks, documents and notes are recorded in a workspace, where they outlast the next export.")
    if data.intake:
        link_to_import()
history_box(view, position)

st.subheader("Source", anchor=False)
source_view(lines)
if not letter:
    second_reading(data, payment["source"])
tell_if_overtaken(data.log)
