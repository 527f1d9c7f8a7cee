"""What is done once, before the server answers its first request."""

import streamlit as st
from streamlit import cli_util, net_util


def stay_on_this_machine() -> None:
    """Before it refuses another site's request, Streamlit asks outside hosts for this machine's address.

    No setting turns that off.
    """
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def open_browser() -> None:
    """Streamlit does this for a plain script, but not for an `st.App`."""
    if not st.get_option("server.headless"):
        cli_util.open_browser(f"http://localhost:{st.get_option('server.port')}")
