"""The notice that a trial policy or date is in use, and the verdicts that it changes."""

import streamlit as st

from kit.app.session.view import View
from kit.domain.formatting import count, day
from kit.views import words
from kit.views.what_if import changed_payments, changed_requirements
from pages.parts.shell import safe, session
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
    safe.callout(f"Preview, not saved: {'; '.join(view.preview_changes)}.", _PREVIEW_COLOUR)
    changed = changed_payments(view.baseline, view.review)
    label = f"{count(len(changed), 'payment changes', 'payments change')}, against the saved policy on "
    details = st.expander(label + day(view.data.now), key="flips", on_change="rerun")
    if not (details.open and len(changed)):
        return
    with details:
        shown = changed[page_of(len(changed), "flips")]
        was, now = view.baseline.take(shown), view.review.take(shown)
        before, after = words.verdicts(was), words.verdicts(now)
        names = payment_columns(now.portfolio.payments)
        columns = {
            **{name: names[name] for name in ("Payment", "Payee", "Held")},
            "⚠": marks(view.review, shown),
            "Was": list(map(str, before)),
            "Becomes": [
                str(new) if new != old else "The same" for old, new in zip(before, after, strict=True)
            ],
            "Because of": [
                "; ".join(f"{name}: {words.FRESHNESS[freshness].words.lower()}" for name, freshness in own)
                for own in changed_requirements(was, now)
            ],
        }
        payment_table(columns, view.portfolio, shown, "What changes", coloured=["Was", "Becomes"])
