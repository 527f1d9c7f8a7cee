"""Streamlit drops a widget's value on a page switch, so choices that must last are kept apart from it."""

from collections.abc import Collection
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")


def remembered(key: str, default: object, options: Collection[object] | None = None) -> dict[str, Any]:
    """Arguments for a widget whose value lasts for the session, or for as long as it is among `options`."""
    value = recall(key, default)
    if options is not None and isinstance(value, list):
        value = [choice for choice in value if choice in options]
    elif options is not None and value not in options:
        value = default
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: remember(key, st.session_state[key])}


def from_address(name: str, key: str, options: Collection[T]) -> T:
    """A remembered choice that the URL also carries. The first option is the default, and is left out."""
    usual, named = next(iter(options)), st.query_params.get(name)
    value: T = recall(key, next((one for one in options if str(one) == named), usual))
    remember(key, value)
    if value == usual:
        st.query_params.pop(name, None)
    elif str(value) != named:
        st.query_params[name] = str(value)
    return value


def recall(key: str, default: object) -> Any:
    return _choices().get(key, default)


def remember(key: str, value: object) -> None:
    _choices()[key] = value


def _choices() -> dict[str, object]:
    choices: dict[str, object] = st.session_state.setdefault("remembered", {})
    return choices
