"""The tabs of To do. The page itself draws Tasks."""

import streamlit as st

from kit.app.session.to_do import manager_lists_download, to_act_on
from kit.app.session.view import View
from pages.parts.review.filter_bar import filter_bar
from pages.parts.shell import safe
from pages.parts.shell.forms import download
from pages.parts.shell.frame import YOUR_DATA, link
from pages.parts.shell.remembered import from_address, remembered
from pages.parts.week.ageing import ageing_chart
from pages.parts.week.chase import chase_list
from pages.parts.week.check_run import check_run
from pages.parts.week.drafts import reminder_list
from pages.parts.week.record_checks import record_checks
from pages.parts.week.release import release_list
from pages.parts.week.updates import tracker_updates

TASKS, _RELEASE, _CHASE, _REMIND = "Tasks", "Release", "Chase", "Remind"
_CHECKS, _AGEING = "Record checks", "Ageing"
_UNFILTERED = {"Check run": check_run, "Tracker updates": tracker_updates}
_PARTS = TASKS, _RELEASE, _CHASE, _REMIND, _CHECKS, _AGEING, *_UNFILTERED


def tab_bar(view: View) -> str:
    """Draws the filter and the tabs, and returns the tab that is chosen."""
    part = from_address("part", "to_do_part", _PARTS)
    with st.container():
        if part not in _UNFILTERED:
            filter_bar(view)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        widget_args = remembered("to_do_part", TASKS)
        st.segmented_control(
            "Show", _PARTS, required=True, label_visibility="collapsed", wrap=True, **widget_args
        )
        if part not in _UNFILTERED:
            download(manager_lists_download(view))
    return part


def show_tab(view: View, part: str) -> None:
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
        (release_list if part == _RELEASE else record_checks)(view, view.data.log)
