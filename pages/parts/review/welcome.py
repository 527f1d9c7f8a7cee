"""What a visitor should know before the figures: what this is, and what is still to be answered."""

import streamlit as st

from kit.app.files.questions import questions
from kit.app.session.data import Data
from kit.domain.formatting import count
from pages.parts.shell import safe, session
from pages.parts.shell.frame import YOUR_DATA, link


def welcome(data: Data) -> None:
    if data.is_sample:
        _on_a_sample(data)
        return
    if needed := questions(data).needed:
        link(YOUR_DATA, f"{count(needed, 'answer')} on Your data would settle some of these verdicts", "help")
    if data.kind == "uploads":
        link(YOUR_DATA, "These files are not kept until you import them, on Your data", "save")


def _on_a_sample(data: Data) -> None:
    if "workspace" in session.visit().kinds:
        safe.caption("This sample is invented. Your own data is under Data, in the sidebar.")
        return
    with st.container(gap="xxsmall"):
        st.markdown(
            "hold-reason finds payments that are held for a certificate, waiver or payroll with no current "
            "reason. This sample is invented."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            link(YOUR_DATA, "Drop your own hold report and tracker on Your data", "upload_file")
            if data.kind == "sample":
                st.button(
                    "Or see a contractor's four weeks, with documents",
                    on_click=setattr,
                    args=(session.visit(), "chosen", "contractor"),
                    icon=":material/calendar_month:",
                    type="tertiary",
                )
