"""What every page starts with: its title and the navigation."""

from contextlib import suppress
from pathlib import Path

import streamlit as st
from streamlit.errors import StreamlitPageNotFoundError

WORKLIST, PAYMENT, YOUR_DATA = "streamlit_app.py", "pages/payment.py", "pages/your_data.py"
CHANGES, POLICY, DOCUMENTS = "pages/changes.py", "pages/policy.py", "pages/documents.py"

_NAVIGATION = {
    "Review": [
        (WORKLIST, "Worklist", "list_alt"),
        (PAYMENT, "Payment", "receipt_long"),
        ("pages/to_do.py", "To do", "checklist"),
        (DOCUMENTS, "Documents", "description"),
        ("pages/look_ahead.py", "Look ahead", "event_upcoming"),
        (CHANGES, "Changes", "difference"),
        (POLICY, "Policy", "tune"),
        (YOUR_DATA, "Your data", "upload_file"),
    ],
    "Evaluation": [
        ("pages/graders.py", "Graders", "grading"),
        ("pages/compare.py", "Compare", "compare_arrows"),
        ("pages/history.py", "History", "timeline"),
        ("pages/cost.py", "Cost", "payments"),
        ("pages/gate.py", "Gate", "verified"),
    ],
}


def frame(title: str) -> None:
    # A Material icon for the tab would be fetched from Google.
    icon = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
    st.set_page_config(f"{title} · hold-reason", icon, layout="wide")
    st.html(Path(__file__).with_name("app.css"))
    st.html(
        f"<script>{Path(__file__).with_name('phone.js').read_text('utf-8')}</script>",
        unsafe_allow_javascript=True,
    )
    for column, (group, links) in zip(st.sidebar.columns(2, gap="xsmall"), _NAVIGATION.items(), strict=True):
        with column.container(gap="xsmall"):
            st.markdown(f"**{group}**")
            for target in links:
                link(*target)
    st.title(title, anchor=False)


def link(page: str, label: str, icon: str = "arrow_forward") -> None:
    with suppress(StreamlitPageNotFoundError):  # a page that is run on its own has no others
        st.page_link(page, label=label, icon=f":material/{icon}:")
