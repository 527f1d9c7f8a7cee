"""Your data: drop files in, answer the questions about them, and go on to the worklist."""

import streamlit as st

from kit.app.files.file_summary import unread_in
from kit.app.files.questions import questions, still_to_do, unasked_problems
from kit.domain.formatting import first_few
from kit.errors import HoldReasonError
from pages.parts.shell import safe, session
from pages.parts.shell.forms import tell_if_overtaken
from pages.parts.shell.frame import frame
from pages.parts.shell.links import keep_in_address
from pages.parts.shell.problems import problem_list
from pages.parts.shell.sidebar import lost_uploads_notice
from pages.parts.upload import settings, uploads
from pages.parts.upload.answers import answer_list
from pages.parts.upload.columns import table_as_read
from pages.parts.upload.letters import letter_list
from pages.parts.upload.questions import ask_questions, other_questions
from pages.parts.week.importing import import_list, import_preview, with_other_sources

frame("Your data")
visit = session.visit()
with st.container():
    lost_uploads_notice()
uploads.drop_zone()
keep_in_address()
with st.sidebar:
    session.keep_name_in_browser()
try:
    if not visit.draft.sources:
        uploads.what_to_drop(visit.policy_for_uploads)
    with session.progress_bar() as progress:
        data = visit.own_data(progress)
except HoldReasonError as error:
    safe.show_error(error)
    st.stop()
if data is None:
    st.stop()

uploads.what_was_read(data)
letter_list(data)
answers, columns = st.container(), st.container()  # filled in below, but shown above the import
import_list(data)
previewed = import_preview(data)
uploads.next_steps(data, previewed)

own, data = data, with_other_sources(data, previewed)
asked, unread = questions(data), unread_in(own)
with answers:
    st.subheader(still_to_do(asked, list(unread)), anchor=False)
    uploads.not_read(own, unread)
    if again := asked.to_import_again:
        safe.caption(f"For your answers to apply, drop in and import again: {first_few(again, 5)}.")
    ask_questions(data, asked)
    settings.offer_hold_date_as_check(data)
with columns:
    table_as_read(own)
with st.container():
    other_questions(data, asked)
with st.container():
    answer_list(data, asked)
settings.settings(data, asked)
if problems := unasked_problems(data, asked):
    st.subheader(f"Problems ({len(problems):,})", anchor=False)
    problem_list(problems, "reading", data)
tell_if_overtaken(data.log)
