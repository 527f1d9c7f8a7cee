"""Widgets that show an answer and change it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from kit.app.session.data import Data
from kit.app.session.visit import Change
from kit.errors import HoldReasonError
from pages.parts.shell import session


def answer(data: Data, change: Change) -> None:
    attempt(partial(session.visit().answer, data, change))


def attempt(action: Callable[[], None]) -> None:
    """Runs an action in a callback. The page shows any error under its drop zone."""
    try:
        action()
    except HoldReasonError as error:
        st.session_state["faults"] = [error]


def picker(
    data: Data,
    label: str,
    key: str,
    choices: Mapping[Any, str],
    chosen: object,
    answered: Callable[[Any, Any], Any],
    *,
    hide: bool = False,
    width: int = 300,
) -> None:
    """`answered` takes a choice and a mapping, and gives the new mapping. The choice None is no answer."""
    values = {name: value for value, name in choices.items()}
    st.session_state[key] = choices.get(chosen, choices[None])
    st.selectbox(
        label,
        list(values),
        key=key,
        on_change=lambda: answer(data, partial(answered, values[st.session_state[key]])),
        label_visibility="collapsed" if hide else "visible",
        width=width,
    )
