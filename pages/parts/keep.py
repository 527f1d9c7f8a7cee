"""Importing files into the workspace from the app."""

import getpass
from collections.abc import Sequence

import streamlit as st

from kit.errors import HoldReasonError
from kit.portfolio import Portfolio
from kit.read.loading import load_sources
from kit.read.options import ReadOptions
from kit.read.sources import Source
from kit.workspace.workspace import Workspace, check_importable
from pages.parts import safe, session
from pages.parts.frame import CHANGES, WORKLIST


def offer_to_keep(
    sources: Sequence[Source], options: ReadOptions, portfolio: Portfolio | None = None
) -> None:
    """A button that makes these files the workspace's present state. Pass the portfolio if it is read."""
    why = "Keeps the payments, the policy and the mapping, so that you can record checks and see changes."
    if not st.button("Import into my workspace", icon=":material/save:", help=why):
        return
    try:
        with st.spinner("Importing…"):
            portfolio = load_sources(sources, options) if portfolio is None else portfolio
            check_importable(portfolio)
            workspace = Workspace(session.workspace_file(), create=True)
            is_new = workspace.add_import(
                portfolio, options, st.session_state.get("visitor") or getpass.getuser()
            )
    except HoldReasonError as error:
        safe.fault(error)
        return
    session.choose("workspace")
    st.toast("Imported." if is_new else "Nothing changed: these files say the same as the latest import.")
    st.switch_page(CHANGES if is_new and len(workspace.imports()) > 1 else WORKLIST)
