"""The worklist's table and downloads."""

from collections.abc import Sequence

import streamlit as st

from kit.app.actions.exporting import review_downloads
from kit.app.session.view import View
from kit.domain.columns import Ints
from kit.domain.plain_values import python_values
from kit.views import words
from kit.views.documents import documents_to_review
from kit.views.doubts import held_since
from kit.views.holds import release_recorded
from kit.views.releases import reopened
from kit.views.worklist import Listing, next_actions
from pages.parts.shell.tables import marks, payment_columns, payment_table

_WIDTHS = {"Payment": 100, "Payee": 165, "Project": 180, "Held": 95, "Verdict": 212, "Next action": 140}


def downloads(view: View, listing: Listing) -> None:
    with st.popover("Download", icon=":material/download:"):
        st.caption("The payments that are listed. Each file names the judging date and the filter.")
        for download in review_downloads(view, listing):
            st.download_button(*download, on_click="ignore", width="stretch")


def table(view: View, positions: Ints) -> None:
    shown = view.shown.take(positions)
    payments = shown.portfolio.payments.assign(held_since=held_since(shown))
    columns: dict[str, Sequence[object]] = {
        **payment_columns(payments),
        "⚠": marks(view.shown, positions),
        "Verdict": list(map(str, words.verdicts(shown))),
        "Next action": list(
            map(
                words.next_action,
                python_values(next_actions(shown)),
                python_values(shown.verdicts["nothing_open"]),
                release_recorded(shown.portfolio).tolist(),
                reopened(shown).tolist(),
            )
        ),
    }
    undated = payments["no_hold_date"]
    start = "First listed" if undated.all() else "Hold set or first listed" if undated.any() else "Hold set"
    for label, name in ((start, "held_since"), ("Manager", "manager"), ("Reason", "reason_text")):
        if payments[name].notna().any():
            columns[label] = python_values(payments[name])
    config = {name: st.column_config.Column(width=width) for name, width in _WIDTHS.items()}
    documents = {"Next action": documents_to_review(shown)}
    payment_table(
        columns, view.shown.portfolio, positions, "Worklist", config, ["Verdict"], documents=documents
    )
