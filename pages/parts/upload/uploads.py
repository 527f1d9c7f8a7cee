"""The drop zone, the table of what each file was recognised as, and the buttons for the next step."""

from typing import Literal

import streamlit as st

from kit import Policy
from kit.app.actions.exporting import template_download
from kit.app.actions.preview import Preview
from kit.app.files.file_summary import file_summaries, problems_in
from kit.app.files.intake import Intake
from kit.app.session.data import Data
from kit.app.session.remedies import note_on_screen
from kit.app.session.visit import NAMES
from kit.domain.formatting import first_few
from kit.domain.problems import Problem
from kit.views import words
from kit.views.worklist import held_in_all
from pages.parts.shell import safe, session
from pages.parts.shell.forms import form_key
from pages.parts.shell.frame import POLICY, WORKLIST, link
from pages.parts.shell.problems import problem_list
from pages.parts.shell.rows import row_table
from pages.parts.shell.tables import page_of, searchable_options
from pages.parts.upload.keep import import_button, readings_notice

_NOTES_SHOWN = 12


def drop_zone() -> None:
    visit, drops = session.visit(), st.session_state.get("drops", 0)
    key = f"drop_{drops}"  # emptied after each drop: the list of files below is the only one

    def take() -> None:
        files = [(file.name, file.getvalue()) for file in st.session_state[key] or ()]
        st.session_state.update(faults=visit.add_uploads(files), drops=drops + 1)
        if not st.session_state["faults"] and any(name.lower().endswith(".json") for name, _ in files):
            st.toast("Your saved policy or answers were taken in.")

    st.file_uploader(
        "Drop in your hold report and compliance tracker, with any certificates, waivers or e-mails",
        accept_multiple_files=True,
        key=key,
        on_change=take,
    )
    with st.container():
        for fault in st.session_state.pop("faults", ()):
            safe.show_error(fault)
        if visit.choices.edited:
            link(POLICY, "A changed policy is being previewed. Save it on Policy to use it", "tune")


def what_to_drop(policy: Policy) -> None:
    st.markdown(
        "Give them as they are: Excel, CSV, PDF, Word or e-mail. One table of payments and requirements, "
        "hold notices, and a saved policy or saved answers are read too."
    )
    st.download_button(*template_download(policy), icon=":material/table:", on_click="ignore")
    st.caption("Files are read on this machine, and are not kept unless you import them.")


def what_was_read(data: Data) -> None:
    st.subheader("What was read" if data.kind == "uploads" else NAMES[data.kind], anchor=False)
    if data.kind == "uploads":
        st.caption("These files and your answers are not kept until you import them: a reload loses them.")
        if copies := session.visit().draft.namesakes:
            said = f"Another file has the same name, so both are kept: {first_few(copies, 5)}."
            safe.callout(
                f"{said} If one replaces the other, take the old one out under Remove files.", words.AMBER
            )
    if data.intake:
        _files(data, data.intake)
    notes = [
        f"{table.source}: {' '.join(map(note_on_screen, table.notes))}"
        for table in data.portfolio.source_tables
        if table.notes
    ]
    notes += [f"{one.place}: {one.message}" for one in data.facts.problems if one.code == "totals_differ"]
    held = held_in_all(data.portfolio)
    st.text("\n".join([f"Held in all: {held}.", *notes[-_NOTES_SHOWN:]]))
    if len(held.totals) == 2 and None in held.totals:
        safe.caption(
            f"{words.sums_apart(held.totals)} For one total, give the report's amounts a currency format "
            "in Excel, or add a Currency column. Do so every week, or Changes lists each amount as changed."
        )


def _files(data: Data, intake: Intake) -> None:
    summaries = file_summaries(intake)
    shown = summaries[page_of(len(summaries), "files", size=10)]

    columns = dict(zip(("File", "Taken for", "Payments", "Problems"), zip(*shown, strict=True), strict=False))
    key, opens = form_key("files", shown), [bool(one.problems) for one in shown]
    click = row_table(columns, "What each file was taken for", key, opens=opens) if shown else None
    if click and click.row is not None:
        st.session_state["problems_of"] = shown[click.row].source
    if any(opens):
        st.caption("Click a file to see its problems.")
    if problems := problems_in(intake, st.session_state.get("problems_of", "")):
        with st.container(border=True):
            problem_list(problems, "of_file", data)
            st.button("Close", "close_problems", on_click=st.session_state.pop, args=("problems_of",))


def not_read(data: Data, unread: dict[str, Problem | None]) -> None:
    if problems := list(filter(None, unread.values())):
        problem_list(problems, "unread", data)
    if others := [name for name, problem in unread.items() if not problem]:
        where = "Look at each on Documents" if data.workspace else "See Problems, below"
        safe.caption(f"Not read: {first_few(others, 5)}. {where}.")


def next_steps(data: Data, previewed: Preview | None) -> None:
    visit = session.visit()
    if previewed:
        readings_notice(data)
    with st.container(horizontal=True):
        if previewed:
            import_button(data, previewed)
        kind: Literal["primary", "secondary"] = "secondary" if previewed else "primary"
        if st.button("Go on to the worklist", type=kind, icon=":material/arrow_forward:"):
            visit.chosen = data.kind
            st.switch_page(WORKLIST)
        st.download_button(
            "Download the answers",
            data.options.mapping.to_json(),
            "mapping.json",
            "application/json",
            icon=":material/download:",
            help="Drop this file in with later ones. A workspace remembers the answers by itself.",
            on_click="ignore",
        )
        if data.kind == "uploads":
            draft = visit.draft
            with st.popover("Remove files", icon=":material/delete:"):
                name = st.selectbox(
                    "File", searchable_options("File", list(draft.sources), "remove"), key="removed"
                )
                with st.container(horizontal=True):
                    st.button("Remove it", on_click=draft.remove, args=([name],))
                    st.button("Remove all", on_click=draft.remove, args=(draft.sources,))
