"""The notice that a trial policy or date is in use, and the verdicts that it changes."""

import streamlit as st

from kit.app.session.to_do import to_act_on
from kit.app.session.view import View
from kit.domain.formatting import day
from kit.views import words
from kit.views.tally import tally
from kit.views.what_if import changed_payments, changed_requirements, earlier_verdicts, effect
from pages.parts.shell import safe, session
from pages.parts.shell.rows import Columns
from pages.parts.shell.tables import marks, page_of, payment_columns, payment_table

_PREVIEW_COLOUR = "#7048e8"


def preview_buttons(view: View) -> None:
    with st.container(horizontal=True):
        st.button("Reset", on_click=session.visit().choices.reset, icon=":material/undo:")
        if view.is_preview:
            st.download_button(
                "Download policy", view.policy.to_json(), "policy.json", "application/json", on_click="ignore"
            )


def preview_notice(view: View) -> None:
    before, after = to_act_on(view), view.shown
    changed = changed_payments(before, after)
    what = "; ".join(view.preview_changes)
    safe.callout(f"Preview, not saved: {what}.\n{effect(before, after, changed)}", _PREVIEW_COLOUR)
    if not len(changed):
        return
    label = safe.label(f"What changes: {tally(after.portfolio, changed)}")
    details = st.expander(label, key="flips", on_change="rerun")
    if not details.open:
        return
    with details:
        safe.caption(f"Against the saved policy, on {day(view.data.now)}.")
        shown = changed[page_of(len(changed), "flips")]
        was, now = before.take(shown), after.take(shown)
        names = payment_columns(now.portfolio.payments)
        columns: Columns = {
            **{name: names[name] for name in ("Payee", "Payment", "Held")},
            "What changes": changed_requirements(was, now),
            "⚠": marks(after, shown),
            "Verdict": words.verdicts(now),
            "Was": earlier_verdicts(was, now),
        }
        payment_table(columns, after.portfolio, shown, "What changes", coloured=["Verdict"])
