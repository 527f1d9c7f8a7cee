"""What an import would replace, shown before it is kept; and the workspace's sources, with a way to undo."""

from dataclasses import replace
from datetime import date

import streamlit as st

from kit.app.actions.importing import undo_entries
from kit.app.actions.preview import Preview
from kit.app.actions.sources import proposed_sources, source_ages
from kit.app.session.data import Data
from kit.domain.formatting import count, day, moment
from kit.domain.imports import DEFAULT_SOURCE, in_force, source_label
from kit.errors import HoldReasonError
from kit.views import week_words, words
from kit.views.worklist import held_in_all
from pages.parts.shell import safe, session
from pages.parts.shell.forms import form_key, record, submit_row
from pages.parts.shell.rows import row_table
from pages.parts.shell.tables import page_of

_FILES_ASKED_ABOUT = 6


def import_preview(data: Data) -> Preview | None:
    """None for a workspace's own data, and for files that cannot be imported."""
    if data.intake is None:
        return None
    visit = session.visit()
    imports = visit.workspace.imports() if visit.workspace else []
    names = proposed_sources(data.intake, imports)
    with st.container(border=True):
        st.markdown("**If you import these files**")
        summary = st.container(gap="xsmall")
        with st.expander("Another source, or another date"), st.container(horizontal=True):
            known = list(dict.fromkeys([*(one.source for one in in_force(imports)), DEFAULT_SOURCE]))
            if len(names) > _FILES_ASKED_ABOUT:
                names = dict.fromkeys(names, _source("All the files", DEFAULT_SOURCE, known))
            else:
                names = {file: _source(file or "Hold files", name, known) for file, name in names.items()}
            why = "Leave it empty to use the date printed on the report, or else today."
            key = f"dated_{len(imports)}"
            dated = st.date_input("Exported on", None, max_value=date.today(), help=why, key=key, width=160)
    with summary:
        try:
            previewed = visit.preview(data.intake, names, dated)
        except HoldReasonError as error:
            safe.callout(str(error).replace("Nothing was imported", "They cannot be imported"), words.AMBER)
            return None
        documents = (
            [f"{count(new, 'new document')} to review."] if (new := len(previewed.new_documents)) else []
        )
        documents += [f"{count(new, 'letter')} to keep."] if (new := len(previewed.new_letters)) else []
        st.text(
            "\n".join([*map(str, previewed.exports), *documents]) or "They are all in the workspace already."
        )
        if (after := held_in_all(previewed.portfolio)) != held_in_all(data.portfolio):
            st.text(f"With what the workspace already has, held in all: {after}.")
        for caution in previewed.cautions:
            safe.callout(caution, words.AMBER)
    return previewed


def with_other_sources(data: Data, previewed: Preview | None) -> Data:
    """A tracker alone raises its questions only beside the workspace's hold report."""
    if previewed is None or not previewed.keeps_other_sources:
        return data
    return replace(data, portfolio=previewed.portfolio)


def source_line(data: Data) -> None:
    ages = source_ages(data.workspace.imports(), data.now) if data.workspace else []
    said = (
        f"{one.label}, dated {day(one.dated)}" + (f" ({count(days, 'day')} old)" if days > 0 else "")
        for one, days, _ in ages
    )
    if ages:
        safe.caption(f"Sources: {'; '.join(said)}.")
    for warning in filter(None, (age.warning for age in ages)):
        safe.callout(warning, words.AMBER)


def import_list(data: Data) -> None:
    log, imports = data.log, data.workspace.imports()[::-1] if data.workspace else []
    if not (log and imports):
        return
    source_line(data)
    current = in_force(imports)
    with st.expander("Imports, and undoing one"):
        shown = imports[page_of(len(imports), "imports", 10)]
        row_table(
            {
                "Import": [one.id for one in shown],
                "Source": [one.label for one in shown],
                "Dated": [one.dated for one in shown],
                "Payments": [f"{one.payments:,}" if one.is_hold_report else "" for one in shown],
                "Imported": [moment(one.imported_at) for one in shown],
                "By": [one.imported_by for one in shown],
                "Now": ["Undone" if one.undone_on else "In force" if one in current else "" for one in shown],
            },
            "Imports",
        )
        standing = {week_words.import_name(one): one.id for one in shown if not one.undone_on}
        key = form_key("undo", list(standing))
        with st.form(key, border=False):
            why = "The source goes back to its import before. Documents, answers and the log stay."
            chosen = st.selectbox("Import to undo", list(standing), None, help=why, key=f"{key}_import")
            note, by, sent = submit_row(key, "Undo the import")
        if sent and chosen:
            record(
                log,
                lambda: undo_entries(imports, standing[chosen], by=by, note=note),
                "The import is undone.",
            )
        elif sent:
            st.warning("Choose the import to undo.")


def _source(file: str, proposed: str, known: list[str]) -> str:
    options = list(map(source_label, dict.fromkeys([proposed, *known])))
    why = "An import replaces only its own source. Type a name to start another."
    label, key = safe.label(f"Source for {file}"), f"source_{file}_{proposed}"
    return str(st.selectbox(label, options, accept_new_options=True, help=why, key=key))
