"""What changed since an earlier hold report, the trends over all of them, and the review log."""

from collections.abc import Sequence
from datetime import date

import streamlit as st

from kit.app.actions.recording import log_csv
from kit.app.session.history import changes_downloads, changes_of, looks_back, trends_of
from kit.app.session.view import View
from kit.domain.formatting import day, money
from kit.domain.imports import hold_reports
from kit.errors import HoldReasonError
from kit.views import week_words
from kit.views.change_lines import ChangeLine
from kit.views.changes import MOVES, Changes, Figure
from kit.views.events import EVENTS, Event
from pages.parts.review.filter_bar import filter_bar
from pages.parts.review.review_log import SAMPLE_NOTICE, log_table
from pages.parts.shell import safe, session
from pages.parts.shell.forms import download, tell_if_overtaken
from pages.parts.shell.frame import YOUR_DATA, link
from pages.parts.shell.remembered import remembered
from pages.parts.shell.rows import Amount, Columns
from pages.parts.shell.sidebar import review_frame
from pages.parts.shell.tables import payment_table, sorted_page
from pages.parts.week import charts
from pages.parts.week.importing import source_line
from pages.parts.week.story import find_history


def what_changed(view: View, days: list[date]) -> None:
    workspace = view.data.workspace
    assert workspace
    if looks_back(view, workspace):
        days = [one for one in days if one <= view.as_of]
        safe.caption(f"This shows what was known on {day(view.as_of)}, under the policy of the time.")
    if not days:
        st.info("No hold report is dated that early. Choose a later date in the sidebar.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = {"The hold report before the latest": None} | {day(one): one for one in days[::-1]}
        since = st.selectbox(
            "Since", list(options), width=300, **remembered("since", next(iter(options)), options)
        )
        with st.spinner("Comparing the hold reports…"):
            changes = changes_of(view, workspace, options[since])
        for offered in changes_downloads(changes):
            download(offered)
    opening, closing = changes.held("opening"), changes.held("closing")
    st.text(f"{week_words.period(changes)}. Held at the start: {opening}. At the end: {closing}.")
    for bridge in changes.bridge:
        charts.waterfall(bridge)
    safe.caption(week_words.NO_LONGER_LISTED)
    for kind in (*MOVES, *EVENTS):
        if changes.lines[kind]:
            listing(changes, kind)
    if len(days) > 1:
        st.subheader("Over all imports", anchor=False)
        with session.progress_bar("Comparing the hold reports…") as progress:
            figures = trends_of(view, workspace, days, progress)
        charts.trends(figures)


def listing(changes: Changes, kind: Figure | Event) -> None:
    heading, held = week_words.HEADING[kind], changes.held(kind)
    total = f": {held}" if held.payments else ""
    st.html(f"<b>{heading}</b>{safe.escaped(total)}")
    above_pager = st.container()
    lines, columns = sorted_page(changes.lines[kind], columns_of, kind, 10)
    with above_pager:
        payment_table(
            columns, changes.after.portfolio, [one.position for one in lines], heading, sorted_as=kind
        )


def columns_of(lines: Sequence[ChangeLine]) -> Columns:
    return {
        "Payment": [line.application_ref for line in lines],
        "Payee": [line.payee_name for line in lines],
        "Project": [line.project for line in lines],
        "Amount": [Amount(money(line.amount, line.amount_currency), line.amount) for line in lines],
        "Detail": [line.detail for line in lines],
    }


view = review_frame("Changes", needs_payments=False)
data = view.data
reports = hold_reports(data.workspace.imports()) if data.workspace else []
source_line(data)
if reports or view.filtered_by:
    filter_bar(view)
if len(reports) > 1:
    try:
        what_changed(view, sorted({one.dated for one in reports}))
    except HoldReasonError as error:
        safe.show_error(error)
else:
    start = "After the next hold report is imported" if reports else "Once a workspace has two hold reports"
    st.info(f"{start}, this shows how the money held has moved, which documents arrived and what lapsed.")
    link(YOUR_DATA, "Import files")

if reports:
    st.subheader("A payment's history, even after it was paid", anchor=False)
    find_history(data)

if data.log:
    st.subheader("The review log", anchor=False)
    if view.filtered_by:
        safe.caption(f"Only {view.filtered_by}.")
    if data.is_sample:
        st.caption(SAMPLE_NOTICE)
    entries = view.entries_shown(data.facts.entries)
    log_table(data.log, data.policy, entries, name_payments=True)
    if entries:
        st.download_button(
            "Download the log", lambda: log_csv(entries), "review-log.csv", "text/csv", on_click="ignore"
        )
tell_if_overtaken(data.log)
