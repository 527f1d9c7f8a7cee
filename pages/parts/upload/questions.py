"""Shows the questions about the files. An answer applies at once, on every page."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from kit.app.actions.policy_editing import NEW_WINDOW_DAYS
from kit.app.files.columns import KINDS, TableColumns, columns_of, ignoring
from kit.app.files.questions import Asked, Questions, with_setting
from kit.app.session.data import Data
from kit.domain.formatting import count
from pages.parts.shell import safe, session
from pages.parts.shell.tables import page_of, searchable_options
from pages.parts.upload.answering import answer, attempt, picker
from pages.parts.upload.settings import date_order_picker, kind_picker, project_type_picker

_AT_ONCE = 10


def ask_questions(data: Data, asked: Questions) -> None:
    _table_list(data, asked.tables, "tables")
    if asked.without_project_type.payments:
        with st.container(border=True, gap="xsmall"):
            _project_type(data, asked)
    if asked.needs_date_order:
        with st.container(border=True, gap="xsmall"):
            safe.question(
                "Are dates written with the month or the day first?", "The file does not show which."
            )
            date_order_picker(data)
    question_list(data, asked.pressing, "pressing")
    if asked.readings:
        with st.container(border=True, gap="xsmall"):
            _readings(data, asked)


def other_questions(data: Data, asked: Questions) -> None:
    for label, key, own in (
        ("The type of each project", "projects", asked.projects),
        ("Other paperwork that you track", "paperwork", asked.paperwork),
        ("Your answers, and questions that change no verdict", "others", asked.others),
    ):
        if (
            own
            and (panel := st.expander(f"{label} ({len(own):,})", key=f"open_{key}", on_change="rerun")).open
        ):
            with panel:
                if key == "paperwork":
                    st.caption("Each is on the checklist under its own name, and needs no answer.")
                question_list(data, own, key)
    if asked.spare_tables:
        with st.expander(f"Tables that were not read ({len(asked.spare_tables):,})", key="open_spare_tables"):
            _table_list(data, asked.spare_tables, "spare_tables")


def _table_list(data: Data, tables: Sequence[TableColumns], key: str) -> None:
    above_pager = st.container()
    for table in tables[page_of(len(tables), key, _AT_ONCE)]:
        layout = table.layout
        said, own_key = data.options.mapping.kind_of(layout.headers), f"{key}_{tables.index(table)}"
        with above_pager.container(border=True, gap="xsmall"):
            safe.question("What is this table?", f"{table.place}. It was not read.")
            with st.container(horizontal=True, vertical_alignment="bottom"):
                kind_picker(data, table, own_key)
                if not said:
                    st.button(
                        f"Proposed: {KINDS[layout.nearest]}",
                        f"propose_{own_key}",
                        on_click=answer,
                        args=(data, partial(table.said_to_be, layout.nearest)),
                        icon=":material/check:",
                    )
            if said and layout.needs:
                st.warning(
                    f"No column gives the {' or the '.join(layout.needs)}. Choose under Columns, below."
                )


def _project_type(data: Data, asked: Questions) -> None:
    safe.question(
        "Which type of project are these payments for?",
        f"The files do not say, and it sets how often to re-check. It affects {asked.without_project_type}. "
        "Further down, each project can have a type of its own.",
    )
    first = next(iter(data.policy.regimes))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        project_type_picker(data)
        label = safe.label(f"Use {data.policy.regime_label(first)} for all")
        st.button(label, "usual_regime", on_click=answer, args=(data, partial(with_setting, "regime", first)))


def question_list(data: Data, own: Sequence[Asked], key: str) -> None:
    above_pager = st.container()
    for one in own[page_of(len(own), key, _AT_ONCE)]:
        with above_pager.container(border=True, gap="xsmall"):
            affects = f" It affects {one.held}." if one.payments and not one.answer else ""
            safe.question(one.text, f"{one.place}.{affects}")
            with st.container(horizontal=True, vertical_alignment="bottom"):
                _controls(data, one)


def _controls(data: Data, one: Asked) -> None:
    if one.takes_several:
        _requirement_picker(data, one, one.answer)
    else:
        picker(
            data, "Answer", one.key, {None: "Not chosen", **one.choices}, one.answer, one.answered, hide=True
        )
    if one.answer:
        return
    if one.proposed:
        label, accept = (
            safe.label(f"Proposed: {one.in_words(one.proposed)}"),
            partial(one.answered, one.proposed),
        )
        st.button(label, f"propose_{one.key}", on_click=answer, args=(data, accept), icon=":material/check:")
    if one.question.topic == "requirements":
        _new_requirement(data, one)


def _new_requirement(data: Data, one: Asked) -> None:
    by = session.name_or_login()
    st.button(
        "Add as a new requirement",
        f"add_{one.key}",
        help=f"Saves it in the policy, to be re-checked every {NEW_WINDOW_DAYS} days. Change that on Policy.",
        on_click=attempt,
        args=(partial(session.visit().add_requirement, data, one.question.word, by),),
    )
    if columns := columns_of(one.question.word, data.intake):
        st.button(
            "Ignore the column", f"ignore_{one.key}", on_click=answer, args=(data, partial(ignoring, columns))
        )


def _readings(data: Data, asked: Questions) -> None:
    readings = asked.readings
    safe.question(
        f"{count(len(readings), 'typed reason was', 'typed reasons were')} read like this. Is that right?",
        "Their payments are provisional until you confirm. The same words need no answer next time.",
    )
    above_pager = st.container()
    shown = readings[page_of(len(readings), "readings")]
    table = {
        "As typed": [one.question.word for one in shown],
        "Read as": [one.in_words(one.proposed) for one in shown],
        "Holds": [str(one.held) for one in shown],
        "First at": [one.place for one in shown],
    }
    above_pager.dataframe(pd.DataFrame(table), hide_index=True, height="content", alt="Typed reasons")
    with st.container(horizontal=True):
        st.button(
            f"Confirm {'all ' * (len(readings) > 1)}{count(len(readings), 'reading')}",
            "confirm_readings",
            type="primary",
            on_click=answer,
            args=(data, asked.with_readings_confirmed),
        )
        with st.popover("Correct one"):
            by_words = {one.question.word: one for one in readings}
            words = st.selectbox(
                "Reason", searchable_options("Reason", list(by_words), "reading"), key="corrected"
            )
            if words:
                _requirement_picker(data, by_words[words], by_words[words].proposed)


def _requirement_picker(data: Data, one: Asked, chosen: Sequence[str] | None) -> None:
    """In a form, since a reason may ask for several things and must not be answered by the first of them."""
    key = f"{one.key}_{'_'.join(chosen or ())}"
    with st.form(f"form_{key}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            "It asks for", list(one.choices), list(chosen or ()), one.choices.__getitem__, key=key, width=380
        )
        st.form_submit_button(
            "Use this reading",
            key=f"use_{one.key}",
            on_click=lambda: answer(data, partial(one.answered, tuple(st.session_state[key]))),
        )
