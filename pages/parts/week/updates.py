"""The tab of To do that lists what the tracker does not yet say."""

from collections.abc import Sequence

import streamlit as st

from kit.app.session.payees import updates_download, updates_of
from kit.app.session.view import View
from kit.domain.formatting import count
from kit.views.updates import HEADINGS
from pages.parts.shell import safe
from pages.parts.shell.forms import download
from pages.parts.shell.rows import Columns, row_table
from pages.parts.shell.tables import sorted_page


def tracker_updates(view: View) -> None:
    if not (updates := updates_of(view)):
        st.success("Your tracker says all that was recorded here.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        safe.caption(
            f"{count(len(updates), 'change')} to make. A line goes when you import a tracker that agrees."
        )
        download(updates_download(updates, view.data.now))
    above_pager = st.container()
    _, columns = sorted_page([one.in_words for one in updates], _columns, "updates")
    with above_pager:
        row_table(columns, "Tracker updates", sorted_as="updates")


def _columns(rows: Sequence[Sequence[object]]) -> Columns:
    return dict(zip(HEADINGS, zip(*rows, strict=True), strict=True))
