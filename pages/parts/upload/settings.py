"""Answers that are about whole files: the project type, and how dates are written."""

from functools import cache, partial
from zoneinfo import available_timezones

import streamlit as st

from kit.app.files.questions import Questions, with_setting
from kit.app.session.data import Data
from pages.parts.shell import safe
from pages.parts.upload.answering import answer, picker

_ORDERS = {None: "As the file shows", "mdy": "Month first: 4 March", "dmy": "Day first: 3 April"}


def project_type_picker(data: Data) -> None:
    types: dict[str | None, str] = {key: data.policy.regime_label(key) for key in data.policy.regimes}
    _setting(data, "regime", "Project type, where a file names none", {None: "Not chosen", **types})


def date_order_picker(data: Data) -> None:
    _setting(data, "date_order", "Dates like 03/04/2027", _ORDERS)


def offer_hold_date_as_check(data: Data) -> None:
    is_on = bool(data.options.mapping.checked_at_hold)
    if not (is_on or any(problem.code == "no_check_date" for problem in data.facts.problems)):
        return
    with st.container(border=True, gap="xsmall"):
        safe.question(
            "Nothing says when each requirement was last checked.",
            "Whoever set a hold looked that day, so that date can stand in. Verdicts are then provisional.",
        )
        st.session_state["checked_at_hold"] = is_on
        change = partial(with_setting, "checked_at_hold", None if is_on else True)
        st.toggle(
            "Take the hold date as the last check",
            key="checked_at_hold",
            on_change=answer,
            args=(data, change),
        )


def settings(data: Data, asked: Questions) -> None:
    """The settings that are not already shown as questions further up the page."""
    with st.expander("Settings"), st.container(horizontal=True):
        if not asked.without_project_type.payments:
            project_type_picker(data)
        if data.intake:  # a workspace has already read its dates
            if not asked.needs_date_order:
                date_order_picker(data)
            _setting(data, "timezone", "Time zone for timestamps", _zones())


def _setting(data: Data, name: str, label: str, choices: dict[str | None, str]) -> None:
    picker(data, label, name, choices, getattr(data.options.mapping, name), partial(with_setting, name))


@cache
def _zones() -> dict[str | None, str]:
    return {None: "As written", **{zone: zone for zone in sorted(available_timezones())}}
