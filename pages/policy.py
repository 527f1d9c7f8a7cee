"""The re-check windows, what is due, the six checks, and what another window would do."""

import streamlit as st

from kit.views import words
from kit.views.names import other_paperwork
from kit.views.what_if import window_curve
from pages.parts.review import charts
from pages.parts.review.policy_editor import due_editor, policy_editor, save_button
from pages.parts.shell import safe, session
from pages.parts.shell.rows import Columns, row_table
from pages.parts.shell.sidebar import review_frame, window_scope

view = review_frame("Policy", needs_payments=False)
policy = session.visit().choices.unsaved_policy(view.data.policy)

with st.container():
    if view.is_preview:
        save_button(view)
safe.heading(policy.name)
with st.container():
    if policy.notice:
        safe.callout(policy.notice, words.AMBER)
policy_editor(policy)
due_editor(policy, other_paperwork(view.portfolio))

st.subheader("The six checks", anchor=False)
st.caption(
    "Each cited requirement takes the first that fits. If a check needs a value that is unknown, there is "
    "not enough information. A hold has no current reason when nothing that it cites reaches the "
    "sixth. Hold-critical changes no verdict."
)
checks: Columns = {
    "When": [f"{number}. {when}" for number, (_, when, _) in enumerate(words.SIX_CHECKS, 1)],
    "Verdict": [words.FRESHNESS[freshness] for freshness, _, _ in words.SIX_CHECKS],
    "What to do": [words.ACTION[action] for _, _, action in words.SIX_CHECKS],
}
row_table(checks, "The six checks", coloured=["Verdict"])

if len(view.portfolio):
    st.subheader("What the length of a window changes", anchor=False)
    with st.container(horizontal=True):
        item_class, regime = window_scope(policy, "curve")
    charts.window_curve(window_curve(view.shown, item_class, regime), policy.window(item_class, regime))
    only = f" Only {view.filtered_by}." if view.filtered_by else ""
    safe.caption(
        f"No window helps where a document waits or nobody has checked, so the curve has a floor.{only}"
    )
