"""The documents that came in: a queue, and each one beside what was read from it and what it does."""

import streamlit as st

from kit.domain.formatting import count
from kit.views.documents import queue, queue_for
from pages.parts.documents.checks import company_form
from pages.parts.documents.decisions import decision_form, last_decision, what_was_decided
from pages.parts.documents.queue import pick_document
from pages.parts.documents.reading import original, what_it_does, what_was_read
from pages.parts.documents.together import offer_together, review_together
from pages.parts.review.filter_bar import filter_bar
from pages.parts.review.review_log import SAMPLE_NOTICE
from pages.parts.shell import safe
from pages.parts.shell.forms import stop, tell_if_overtaken
from pages.parts.shell.frame import YOUR_DATA, link
from pages.parts.shell.sidebar import review_frame
from pages.parts.upload.keep import link_to_import

view = review_frame("Documents", needs_payments=False)
data, documents = view.data, queue(view.review)
if not documents:
    st.info(
        "No documents have come in. Add certificates, waivers, W-9s and payrolls as PDFs, scans, photographs "
        "or e-mails, and each is shown here beside the payments that wait on it."
    )
    link(YOUR_DATA, "Add your files")
    st.stop()

filter_bar(view)
passing = queue_for(view.review, view.shown) if view.filtered_by else documents
with st.container():
    if left_out := len(documents) - len(passing):
        safe.caption(f"The filter leaves out {count(left_out, 'document')}.")
    last_decision()
passed = [one for one in passing if one.passed_everything]
if data.log and passed and st.query_params.get("together"):
    review_together(view, data.log, passed)
    stop(data.log)
with st.container(horizontal=True, vertical_alignment="bottom"):
    company_form(view)
    if data.log:
        offer_together(passed)
chosen = pick_document(documents, passing)
if chosen is None:
    stop(data.log)

left, right = st.columns([6, 5], gap="medium")
with left:
    original(data, chosen)
with right:
    what_was_read(chosen)
    what_it_does(chosen, view.portfolio)
    if data.log is None:
        st.caption(
            "Documents are accepted, rejected and corrected in a workspace, which keeps the originals."
        )
        if data.intake:
            link_to_import()
    elif chosen.received.decision:
        what_was_decided(data.log, chosen)
    else:
        decision_form(view, data.log, chosen)
    if data.log and data.is_sample:
        st.caption(SAMPLE_NOTICE)
tell_if_overtaken(data.log)
