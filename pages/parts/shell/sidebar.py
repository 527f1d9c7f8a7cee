"""The frame of a review page: the data, the judging date and trial windows, which survive a page switch."""

import streamlit as st

from kit import Policy
from kit.app.session.choices import FIRST_DAY, LAST_DAY, Choices
from kit.app.session.data import Data
from kit.app.session.view import View
from kit.app.session.visit import NAMES
from kit.domain.formatting import count, day
from kit.errors import HoldReasonError
from pages.parts.shell import safe, session
from pages.parts.shell.frame import YOUR_DATA, frame, link
from pages.parts.shell.links import keep_in_address
from pages.parts.shell.preview import preview_buttons, preview_notice
from pages.parts.shell.remembered import remembered

_ANY = ""  # in place of a regime: the base window, for regimes with no override
_OTHER = "Another date…"


def review_frame(title: str, *, needs_payments: bool = True) -> View:
    frame(title)
    visit = session.visit()
    with st.sidebar:
        _data_picker()
    try:
        data = session.current()
    except HoldReasonError as error:
        safe.show_error(error)
        st.stop()
    view = visit.view(data)
    with st.sidebar:
        _judging_date(data, visit.choices)
        _trial_window(view.policy, visit.choices)
        if view.preview_changes:
            preview_buttons(view)
        session.keep_name_in_browser()
    with st.container():  # always there, so that a preview does not rebuild the page below it
        lost_uploads_notice()
        if view.preview_changes:
            preview_notice(view)
    keep_in_address()
    if needs_payments and not len(data.portfolio):
        no_payments()
        st.stop()
    return view


def lost_uploads_notice() -> None:
    if session.visit().pop_lost_uploads():
        st.info("Uploaded files last only until the page is reloaded. Import them to keep them.")


def no_payments() -> None:
    st.info("There are no payments here yet. Add your files, or choose a sample in the sidebar.")
    link(YOUR_DATA, "Add your files")


def window_scope(policy: Policy, key: str) -> tuple[str, str | None]:
    """Pickers for one window: a class, and its base window or one regime's."""
    classes = {name: policy.class_label(name) for name in policy.classes}
    regimes = {_ANY: "Any project"} | {name: policy.regime_label(name) for name in policy.regimes}
    item_class = _picker("Requirement", classes, f"{key}_class")
    return item_class, _picker("Project type", regimes, f"{key}_regime") or None


def _picker(label: str, options: dict[str, str], key: str) -> str:
    widget_args = remembered(key, next(iter(options)), options)
    return str(st.selectbox(label, list(options), format_func=options.__getitem__, **widget_args))


def _data_picker() -> None:
    visit = session.visit()

    def switch() -> None:
        visit.chosen = st.session_state["data_picker"]
        st.query_params.clear()

    st.session_state["data_picker"] = visit.kind()
    st.selectbox("Data", visit.kinds, format_func=NAMES.__getitem__, key="data_picker", on_change=switch)


def _judging_date(data: Data, choices: Choices) -> None:
    named = {f"{name}, {day(when)}": when for name, when in data.named_days.items()}
    usual = next(iter(named))

    def pick() -> None:
        name = st.session_state["judge_on"]
        choices.day = None if name == usual else named.get(name, choices.day or data.now)
        st.session_state["asks_for_a_day"] = name == _OTHER

    def pick_day() -> None:
        choices.day = st.session_state["judging_day"]

    chosen = next((name for name, when in named.items() if when == (choices.day or data.now)), _OTHER)
    is_other = chosen == _OTHER or (choices.day and st.session_state.get("asks_for_a_day"))
    st.session_state["judge_on"] = _OTHER if is_other else chosen
    st.selectbox("Judge on", [*named, _OTHER], key="judge_on", on_change=pick)
    if is_other:
        st.session_state["judging_day"] = choices.day
        st.date_input(
            "Judging date", min_value=FIRST_DAY, max_value=LAST_DAY, key="judging_day", on_change=pick_day
        )


def _trial_window(trial: Policy, choices: Choices) -> None:
    with st.container(border=True, gap="xsmall"):
        st.markdown("**Try another re-check window**")
        item_class, regime = window_scope(trial, "trial")

        def keep() -> None:
            choices.try_window(item_class, regime, st.session_state["trial_days"])

        st.session_state["trial_days"] = trial.window(item_class, regime)
        # With no default, an emptied box gives None and not 0 days.
        st.number_input(
            "Re-check every (days)", 0, Policy.LONGEST_WINDOW, None, key="trial_days", on_change=keep
        )
        kept = [
            f"{trial.regime_label(name)} keeps its own {count(other.overrides[item_class], 'day')}."
            for name, other in trial.regimes.items()
            if regime is None and item_class in other.overrides
        ]
        if kept:
            safe.caption(" ".join(kept))
