"""The other tabs of To do."""

from typing import get_args

import streamlit as st

from kit.app.actions.acting import check_entries
from kit.app.actions.recording import Log
from kit.app.session.view import View
from kit.app.session.week import manager_lists_download, to_act_on
from kit.domain.formatting import spelt_out
from kit.domain.records import Flag
from kit.views.outstanding import outstanding
from pages.parts.review.filter_bar import filter_bar
from pages.parts.shell import safe
from pages.parts.shell.forms import download, expiry_fields, form_key, record, submit_row, tick_boxes
from pages.parts.shell.frame import YOUR_DATA, link
from pages.parts.shell.remembered import from_address, remembered
from pages.parts.shell.tables import page_of
from pages.parts.week.ageing import ageing_chart
from pages.parts.week.chase import chase_list
from pages.parts.week.check_run import check_run
from pages.parts.week.drafts import reminder_list
from pages.parts.week.release import release_list
from pages.parts.week.updates import tracker_updates

_TASKS, _RELEASE, _CHASE, _REMIND = "Tasks", "Release", "Chase", "Remind"
_CHECKS, _AGEING = "Record checks", "Ageing"
_UNFILTERED = {"Check run": check_run, "Tracker updates": tracker_updates}
_PARTS = _TASKS, _RELEASE, _CHASE, _REMIND, _CHECKS, _AGEING, *_UNFILTERED


def shows_tasks(view: View) -> bool:
    """Draws the filter and the tabs. Returns True if Tasks is chosen, and otherwise draws the chosen tab."""
    part = from_address("part", "to_do_part", _PARTS)
    with st.container():
        if part not in _UNFILTERED:
            filter_bar(view)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        widget_args = remembered("to_do_part", _TASKS)
        st.segmented_control(
            "Show", _PARTS, required=True, label_visibility="collapsed", wrap=True, **widget_args
        )
        if part not in _UNFILTERED:
            download(manager_lists_download(view))
    if part == _TASKS:
        return True
    if view.preview_changes:
        safe.caption("This follows the saved policy and the usual date, not the preview.")
    if part in _UNFILTERED:
        _UNFILTERED[part](view)
    elif part == _CHASE:
        chase_list(view)
    elif part == _REMIND:
        reminder_list(view)
    elif part == _AGEING:
        ageing_chart(to_act_on(view))
    elif view.data.log is None:
        st.info("Releases and checks are recorded in a workspace, where they outlast the next export.")
        link(YOUR_DATA, "Import your files")
    else:
        (release_list if part == _RELEASE else _record_checks)(view, view.data.log)
    return False


def _record_checks(view: View, log: Log) -> None:
    result, today = to_act_on(view), view.data.today
    # A requirement that holds several payments is listed once.
    once = {item.position: (one, item) for one in outstanding(result) for item in one.open_items}
    found = sorted(once.values(), key=lambda pair: pair[0].payee_name or "")
    if not found:
        st.success("Nothing is open on these payments.")
        return
    safe.caption("Tick the open requirements that you checked, and say what you found.")
    options = [
        (
            (one, item),
            " · ".join(filter(None, [one.payee_name, one.project if item.for_job else None, str(item)])),
        )
        for one, item in found[page_of(len(found), "checks", 25)]
    ]
    key = form_key("checks", [text for _, text in options])
    with st.form(key):
        ticked = tick_boxes(options, key)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            when = st.date_input("Checked on", today, max_value=today, key=f"{key}_date", width=160)
            flag = st.selectbox("Status found", get_args(Flag), None, spelt_out, key=f"{key}_flag", width=190)
            expires = expiry_fields(key)
        note, by, sent = submit_row(key, "Record the checks")
    if sent:
        record(
            log,
            lambda: check_entries(
                result.portfolio,
                ticked,
                by=by,
                verified=when,
                flag=flag,
                expires_on=expires,
                note=note,
                today=today,
            ),
            "Recorded. Nothing was released, and no source file changed.",
        )
