"""Your data: drop files in, answer the questions about them, and go on to the worklist."""

import streamlit as st

from kit.app.files.questions import questions, unasked_problems
from kit.domain.formatting import count
from kit.errors import HoldReasonError
from pages.parts.shell import safe, session
from pages.parts.shell.forms import tell_if_overtaken
from pages.parts.shell.frame import frame
from pages.parts.shell.links import keep_in_address
from pages.parts.shell.problems import problem_list
from pages.parts.shell.sidebar import lost_uploads_notice
from pages.parts.upload import settings, uploads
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
answers = st.container()  # filled in below, but shown above the import
import_list(data)
previewed = import_preview(data)
uploads.next_steps(data, previewed)

data = with_other_sources(data, previewed)
asked = questions(data)
needed = f"{count(asked.needed, 'answer')} still needed" if asked.needed else "No answer is needed"
with answers:
    st.subheader(needed, anchor=False)
    ask_questions(data, asked)
    settings.offer_hold_date_as_check(data)
with st.container():
    other_questions(data, asked)
settings.settings(data, asked)
settings.choose_columns(data)
if problems := unasked_problems(data, asked):
    st.subheader(f"Problems ({len(problems):,})", anchor=False)
    problem_list(problems, "reading", data)
tell_if_overtaken(data.log)
