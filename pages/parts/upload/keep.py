"""The button that imports files into the workspace, and the link to it."""

import streamlit as st

from kit.app.actions.importing import already_kept
from kit.app.actions.preview import Preview
from kit.app.session.data import Data
from kit.app.session.letters import keep_reading, to_import_with
from kit.domain.letters import Letter
from kit.errors import HoldReasonError
from pages.parts.shell import safe, session
from pages.parts.shell.frame import CHANGES, WORKLIST, YOUR_DATA, link


def import_button(data: Data, previewed: Preview) -> None:
    """Imports what the preview showed."""
    why = "Keeps the payments, the documents and your answers, so that you can record checks and see changes."
    if not st.button("Import into my workspace", type="primary", icon=":material/save:", help=why):
        return
    try:
        with st.spinner("Importing…"):
            visit, readings = session.visit(), _model_readings(data)
            imported = visit.keep(previewed, session.name_or_login())
            with already_kept():
                for letter in readings:
                    keep_reading(visit, visit.data(), letter)
    except HoldReasonError as error:
        safe.show_error(error)
        return
    st.toast("Imported." if imported.imports or imported.documents else str(imported))
    st.switch_page(CHANGES if imported.has_changes_to_show else WORKLIST)


def readings_notice(data: Data) -> None:
    if names := [letter.source for letter in _model_readings(data)]:
        safe.caption(f"An import also keeps the model's reading, unconfirmed, of: {', '.join(names)}.")


def _model_readings(data: Data) -> list[Letter]:
    if not st.session_state.get("model_calls"):
        return []
    from pages.parts.review.model_panel import unkept_readings  # the model's libraries are slow to load

    return to_import_with(data, unkept_readings())


def link_to_import() -> None:
    """For a page that needs a workspace. Your data says what an import would replace."""
    link(YOUR_DATA, "Import these files on Your data", "save")
