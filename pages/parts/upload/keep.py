"""The button that imports files into the workspace, and the link to it."""

import streamlit as st

from kit.app.actions.preview import Preview
from kit.errors import HoldReasonError
from pages.parts.shell import safe, session
from pages.parts.shell.frame import CHANGES, WORKLIST, YOUR_DATA, link


def import_button(previewed: Preview) -> None:
    """Imports what the preview showed."""
    why = "Keeps the payments, the documents and your answers, so that you can record checks and see changes."
    if not st.button("Import into my workspace", type="primary", icon=":material/save:", help=why):
        return
    try:
        with st.spinner("Importing…"):
            imported = session.visit().keep(previewed, session.name_or_login())
    except HoldReasonError as error:
        safe.show_error(error)
        return
    st.toast("Imported." if imported.imports or imported.documents else str(imported))
    st.switch_page(CHANGES if imported.has_changes_to_show else WORKLIST)


def link_to_import() -> None:
    """For a page that needs a workspace. Your data says what an import would replace."""
    link(YOUR_DATA, "Import these files on Your data", "save")
