"""Editing the policy. Every change is a preview until the visitor clicks Save."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from kit import Policy
from kit.app.actions import policy_editing as editing
from kit.app.actions.policy_editing import DueChoice, PolicyTable
from kit.app.session.view import View
from kit.domain.plain_values import python_rows
from kit.errors import HoldReasonError, PolicyError
from kit.views.words import DUE, RED
from pages.parts.shell import safe, session
from pages.parts.shell.forms import your_name
from pages.parts.shell.tables import page_of

_ALIASES = {"aliases": "Other names in files, with semicolons between"}
_ROWS_AT_ONCE = 15
_FIELDS_IN_A_LINE = 6
_OVERTAKEN = (
    "Not saved: the same setting was changed elsewhere while this page was open. The preview above now "
    "starts from that change. Save to replace it, or Reset in the sidebar to keep it."
)
_NOUNS: dict[PolicyTable, str] = {"classes": "requirement", "regimes": "project type"}


def save_button(view: View) -> None:
    """Shown under the preview's notice, which says what will change."""
    visit = session.visit()
    is_kept = visit.keeps_policy_in_workspace
    with st.form("save_policy", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=220):
            by = your_name("policy_by") if is_kept else ""
            if view.data.kind == "contractor":
                st.caption("On this sample, it lasts until the page is reloaded.")
            elif not is_kept:
                st.caption("With no workspace open, it is saved for this tab only.")
        is_sent = st.form_submit_button("Save", type="primary")
    if visit.choices.is_overtaken:
        safe.callout(_OVERTAKEN, RED)
    if visit.choices.is_overtaken or not is_sent:
        return
    try:
        visit.save_policy(visit.choices.unsaved_policy(view.data.policy), by)
    except HoldReasonError as error:
        safe.show_error(error)
        return
    st.toast("Saved, and entered in the review log." if is_kept else "Saved for this tab.")
    st.rerun()


def policy_editor(policy: Policy) -> None:
    with st.container():
        if fault := st.session_state.pop("policy_fault", None):
            safe.callout(fault, RED)
    st.caption(
        "A check is trusted for this many days. A project type's own days win, and a blank takes those for "
        "any project."
    )
    days = {editing.override_column(key): policy.regime_label(key) for key in policy.regimes}
    _fields(
        policy, "classes", "windows", {"window_days": "Any project", **days, "hold_critical": "Hold-critical"}
    )
    _add_rename_remove(policy, "classes")
    window = _key("paperwork")
    st.number_input(
        "Re-check other paperwork every (days)",
        0,
        policy.LONGEST_WINDOW,
        policy.paperwork_window_days,
        key=window,
        help="For anything else that you track or that a hold asks for, such as a joint-check agreement.",
        on_change=_edit(
            lambda: editing.with_paperwork_window(policy, st.session_state[window]), is_shown=True
        ),
        width=280,
    )
    with st.expander("Other names for requirements, and minimum limits"):
        st.caption(f"Write minimum limits like: {editing.LIMITS_EXAMPLE}")
        _fields(policy, "classes", "spellings", _ALIASES | {"minimum_limits": "Minimum limits"})
    with st.expander("Project types"):
        _fields(policy, "regimes", "project_types", _ALIASES)
        _add_rename_remove(policy, "regimes")
    with st.expander("The policy's name, and its file"):
        _wording_and_file(policy)


def due_editor(policy: Policy, paperwork: Sequence[str]) -> None:
    st.subheader("What is due for an invoice", anchor=False)
    st.caption(
        "A requirement is due only where you track it. Whatever a hold names is due in any case. A line that "
        "is not due blocks nothing, and is in no chase draft."
    )
    by_invoice, others = editing.due_choices(policy, paperwork)
    _due_pickers(policy, by_invoice)
    with st.expander("Insurance, licences and every other requirement"):
        _due_pickers(policy, others)


def _due_pickers(policy: Policy, choices: Sequence[DueChoice]) -> None:
    def picker(choice: DueChoice) -> None:
        key = _key(f"due_{choice.names[0]}")
        change = _edit(lambda: editing.with_due(policy, choice, st.session_state[key]), is_shown=True)
        label, index = safe.label(choice.label), list(DUE).index(choice.rule)
        st.selectbox(label, list(DUE), index, DUE.__getitem__, key=key, on_change=change, width=440)

    with st.container(horizontal=True):
        for choice in choices:
            picker(choice)


def _fields(policy: Policy, table: PolicyTable, name: str, labels: dict[str, str]) -> None:
    """A line of fields for each row, which wraps on a phone. In one line, only the first has labels."""
    state, rows = st.session_state, python_rows(editing.as_table(policy, table))
    lines = st.container(gap="xsmall", key=f"fields_{name}" if len(labels) <= _FIELDS_IN_A_LINE else None)
    shown = range(len(rows))[page_of(len(rows), name, _ROWS_AT_ONCE)]
    keys = {at: {column: _key(f"{name}_{at}_{column}") for column in labels} for at in shown}

    def edited() -> Policy:
        """Every field is read, since the next may change before the page has been drawn again."""
        cells = {
            at: {column: state[key] for column, key in own.items() if state[key] != rows[at][column]}
            for at, own in keys.items()
        }
        return editing.with_cells(policy, table, cells)

    for at, own in keys.items():
        with lines.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            st.html(f'<b class="field-name">{safe.escaped(rows[at]["label"])}</b>', width=260)
            for column, key in own.items():
                value, label = rows[at][column], safe.label(labels[column])
                if key not in state or state[key] != value:  # to set it again would undo any typing
                    state[key] = value
                change = _edit(edited, is_shown=True)
                if isinstance(value, bool):
                    st.checkbox(label, key=key, on_change=change)
                elif isinstance(value, str):
                    st.text_input(label, key=key, on_change=change)
                else:
                    st.number_input(label, value=None, step=1, key=key, on_change=change, width=108)


def _add_rename_remove(policy: Policy, table: PolicyTable) -> None:
    key, noun, names = _key(table), _NOUNS[table], editing.labels(policy, table)

    def field(name: str) -> Any:
        return st.session_state[f"{key}_{name}"]

    def picker(name: str) -> None:
        st.selectbox(noun.capitalize(), list(names), format_func=names.__getitem__, key=f"{key}_{name}")

    with st.container(horizontal=True):
        with st.popover(f"Add a {noun}"), st.form(f"{key}_adding", border=False):
            st.text_input("Name", key=f"{key}_added")
            add = _edit(lambda: editing.with_added(policy, table, field("added")))
            st.form_submit_button("Add", key=f"{key}_add", on_click=add)
        with st.popover("Rename"), st.form(f"{key}_renaming", border=False):
            picker("renamed")
            st.text_input("New name", key=f"{key}_name", help="Files that use the old name still find it.")
            rename = _edit(lambda: editing.with_renamed(policy, table, field("renamed"), field("name")))
            st.form_submit_button("Rename", key=f"{key}_rename", on_click=rename)
        with st.popover("Remove"), st.form(f"{key}_removing", border=False):
            picker("removed")
            remove = _edit(lambda: editing.without(policy, table, field("removed")))
            st.form_submit_button("Remove", key=f"{key}_remove", on_click=remove)


def _wording_and_file(policy: Policy) -> None:
    state, name, notice, file = st.session_state, _key("name"), _key("notice"), _key("file")
    reword = _edit(lambda: editing.with_wording(policy, state[name], state[notice]), is_shown=True)
    st.text_input("Name", policy.name, key=name, on_change=reword)
    st.text_area("Notice, shown with it", policy.notice or "", height=68, key=notice, on_change=reword)
    replace = _edit(lambda: Policy.from_bytes(state[file].getvalue(), state[file].name))
    st.file_uploader("Use your own policy file", key=file, max_upload_size=1, on_change=replace)
    st.download_button(
        "Download this policy",
        policy.to_json(),
        "policy.json",
        "application/json",
        icon=":material/download:",
        on_click="ignore",
    )


def _key(name: str) -> str:
    """A change that was not typed into the widgets gets fresh ones, which show the policy as it then is."""
    visit = session.visit()
    return f"{name}_{visit.kind()}_{visit.choices.edits}"


def _edit(changed: Callable[[], Policy], *, is_shown: bool = False) -> Callable[[], None]:
    def apply() -> None:
        choices = session.visit().choices
        try:
            choices.edit(changed(), is_shown=is_shown)
        except PolicyError as error:
            st.session_state["policy_fault"] = str(error)
            choices.edits += 1

    return apply
