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
from kit.views.held_for import held_for, next_steps, still_open
from kit.views.worklist import Listing, Order
from pages.parts.shell.tables import marks, payment_columns, payment_table

# The orders that a header gives, on a first click and a second.
_SORTS: dict[str, dict[Order, str]] = {
    "Payee": {"payee": "↑"},
    "Project": {"project": "↑"},
    "Manager": {"manager": "↑"},
    "Payment": {"reference": "↑"},
    "Held": {"amount": "↓", "least": "↑"},
    "Verdict": {"urgency": "↓"},
}


def downloads(view: View, listing: Listing) -> None:
    with st.popover("Download", icon=":material/download:"):
        st.caption("The payments that are listed. Each file names the judging date and the filter.")
        for download in review_downloads(view, listing):
            st.download_button(*download, on_click="ignore", width="stretch")


def table(view: View, positions: Ints, order: Order) -> Order | None:
    """Returns the order that a click on a header asks for."""
    shown = view.shown.take(positions)
    payments = shown.portfolio.payments.assign(held_since=held_since(shown))
    names, verdicts = payment_columns(payments), words.verdicts(shown)
    columns: dict[str, Sequence[object]] = {
        **{name: names[name] for name in ("Payee", "Project", "Payment", "Held")},
        "Held for": held_for(shown),
        "Still open": still_open(shown),
        "⚠": marks(view.shown, positions),
        "Verdict": verdicts,
        "Next action": [
            "" if step.lower() in verdict.words.lower() else step  # some verdicts say it already
            for step, verdict in zip(next_steps(shown), verdicts, strict=True)
        ],
    }
    undated = payments["no_hold_date"]
    start = "First listed" if undated.all() else "Hold set or first listed" if undated.any() else "Hold set"
    for label, name in ((start, "held_since"), ("Manager", "manager")):
        if payments[name].notna().any():
            columns[label] = python_values(payments[name])
    sorts: dict[str, dict[Order, str]] = {**_SORTS, start: {"age": "↑", "newest": "↓"}}
    header = payment_table(
        columns,
        view.shown.portfolio,
        positions,
        "Worklist",
        coloured=["Verdict"],
        documents={"Next action": documents_to_review(shown)},
        sorts={name: arrows.get(order, "") for name, arrows in sorts.items()},
    )
    return next((other for other in sorts[header] if other != order), None) if header else None
