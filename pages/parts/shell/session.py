"""The visitor's state, which lasts as long as their browser tab."""

import getpass
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import quote, unquote

import streamlit as st

from kit.app.session.data import Data
from kit.app.session.visit import Visit

_PROGRESS_STEPS = 50
_NAME_COOKIE = "hold_reason_name"
_A_YEAR = 365 * 24 * 60 * 60


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
        st.session_state["visit"].restore_from_address(query())
    own: Visit = st.session_state["visit"]
    return own


def name() -> str:
    """The name that the visitor last gave in this browser."""
    cookies = st.context.cookies.to_dict()
    return str(st.session_state.get("visitor") or unquote(cookies.get(_NAME_COOKIE, "")))


def name_or_login() -> str:
    """For an action that has no field for the name."""
    return name() or getpass.getuser()


def keep_name_in_browser() -> None:
    """In a cookie, since in the URL it would pass to whoever is sent a link."""
    if given := st.session_state.get("visitor"):
        value = quote(given, safe="", errors="replace")
        cookie = f"{_NAME_COOKIE}={value}; max-age={_A_YEAR}; samesite=strict; path=/"
        st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)


def query() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def current() -> Data:
    with progress_bar() as progress:
        return visit().data(progress)


@contextmanager
def progress_bar(task: str = "Reading…") -> Iterator[Callable[[str, int, int], None]]:
    """A bar for work that reports its progress, and a spinner for the rest. Quick work shows neither."""
    place = st.empty()
    with place.container():
        bar = st.empty()

        def progress(step: str, done: int, total: int) -> None:
            if total and done % (total // _PROGRESS_STEPS + 1) == 0:
                bar.progress(done / total, f"{step.partition(':')[0]}: {done:,} of {total:,}")

        with st.spinner(task, show_time=True):
            yield progress
    place.empty()
