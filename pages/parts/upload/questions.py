"""Shows the questions about the files. An answer applies at once, on every page."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from kit.app.actions.policy_editing import NEW_WINDOW_DAYS
from kit.app.files.asked import Answer, ShownQuestion
from kit.app.files.columns import KINDS, TableColumns, columns_of, ignoring
from kit.app.files.questions import Questions, with_setting
from kit.app.session.data import Data
from kit.domain.formatting import count
from pages.parts.shell import safe, session
from pages.parts.shell.rows import row_table
from pages.parts.shell.tables import page_of, searchable_options
from pages.parts.upload.answering import answer, attempt, picker
from pages.parts.upload.columns import kind_picker
from pages.parts.upload.settings import date_order_picker, project_type_picker

_AT_ONCE = 10


def ask_questions(data: Data, asked: Questions) -> None:
    _table_list(data, asked.tables, "tables")
    if asked.needs_date_order:
        with st.container(border=True, gap="xsmall"):
            safe.question(
                "Are dates written with the month or the day first?", "The file does not show which."
            )
            date_order_picker(data)
    above_pager, cards = st.container(), asked.in_order
    shown = cards[page_of(len(cards), "pressing", _AT_ONCE)]
    for card in shown:
        with above_pager.container(border=True, gap="xsmall"):
            if isinstance(card, ShownQuestion):
                _question(data, card)
            else:
                {"project_type": _project_type, "readings": _readings, "untracked": _untracked}[card](
                    data, asked
                )


def other_questions(data: Data, asked: Questions) -> None:
    untracked = [one for one in asked.untracked if not one.is_pressing]
    for label, key, own in (
        ("Held payees with no row in any tracker", "untracked", untracked),
        ("The type of each project", "projects", asked.projects),
        ("Other paperwork that you track", "paperwork", asked.paperwork),
        ("Words that change no verdict today, and need no answer", "idle", asked.idle),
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


def question_list(data: Data, own: Sequence[ShownQuestion], key: str) -> None:
    above_pager = st.container()
    for one in own[page_of(len(own), key, _AT_ONCE)]:
        with above_pager.container(border=True, gap="xsmall"):
            _question(data, one)


def _question(data: Data, one: ShownQuestion) -> None:
    affects = f" It affects {one.held}." if one.is_pressing else ""
    later = " Your answer applies when you import this table again." if one.needs_the_file else ""
    safe.question(one.text, f"{one.place}.{affects}{later}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        answer_picker(data, one, one.key, one.answer)
        if one.answer is None:
            _shortcuts(data, one)


def answer_picker(data: Data, one: ShownQuestion, key: str, chosen: Answer) -> None:
    if one.takes_several:
        _requirement_picker(data, one, key, chosen)
        return
    choices: dict[Any, str] = {None: "Not chosen"} | one.choices
    others = [*searchable_options("Name", one.other_names, key), *filter(None, [chosen])]
    choices |= {name: str(name) for name in others if name not in choices}
    label = "Answer" if one.proposed else safe.label(one.text)
    picker(data, label, key, choices, chosen, one.answered, hide=True)


def _untracked(data: Data, asked: Questions) -> None:
    own = asked.to_find
    safe.question(
        f"{count(len(own), 'held payee has', 'held payees have')} no row in any tracker.",
        "If one is there under another name, choose that name. Until then, its hold is taken at its word.",
    )
    above_pager = st.container(gap="xsmall")
    for one in own[page_of(len(own), "to_find", _AT_ONCE)]:
        with above_pager.container(horizontal=True, vertical_alignment="center"):
            with st.container(width=380):
                safe.question(one.question.word, f"{one.place}. {one.held}.")
            answer_picker(data, one, one.key, None)
    label = "None of these has a row" if len(own) > 1 else "It has no row"
    st.button(label, "none_found", on_click=answer, args=(data, asked.with_none_found))


def _shortcuts(data: Data, one: ShownQuestion) -> None:
    if one.proposed:
        label, accept = (
            safe.label(f"Proposed: {one.in_words(one.proposed)}"),
            partial(one.answered, one.proposed),
        )
        st.button(label, f"propose_{one.key}", on_click=answer, args=(data, accept), icon=":material/check:")
    if one.question.topic == "requirements":
        _new_requirement(data, one)


def _new_requirement(data: Data, one: ShownQuestion) -> None:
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
    reasons = sum(one.takes_several for one in readings)
    counts = [
        count(*each) for each in ((reasons, "typed reason"), (len(readings) - reasons, "name")) if each[0]
    ]
    safe.question(
        f"{' and '.join(counts)} {'were' if len(readings) > 1 else 'was'} read like this. Is that right?",
        "Their payments are provisional until you confirm. The same words need no answer next time.",
    )
    above_pager = st.container()
    shown = readings[page_of(len(readings), "readings")]
    table = {
        "As typed": [one.question.word for one in shown],
        "Read as": [one.reading for one in shown],
        "Holds": [str(one.held) for one in shown],
        "First at": [one.place for one in shown],
    }
    with above_pager:
        row_table(table, "Typed reasons")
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
                "As typed", searchable_options("Reading", list(by_words), "reading"), key="corrected"
            )
            if words:
                one = by_words[words]
                answer_picker(data, one, one.key, one.proposed if one.takes_several else None)


def _requirement_picker(data: Data, one: ShownQuestion, name: str, chosen: Answer) -> None:
    """In a form, since a reason may ask for several things and must not be answered by the first of them."""
    key = f"{name}_{'_'.join(chosen or ())}"
    with st.form(f"form_{key}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            "It asks for", list(one.choices), list(chosen or ()), one.choices.__getitem__, key=key, width=380
        )
        st.form_submit_button(
            "Use this reading",
            key=f"use_{name}",
            on_click=lambda: answer(data, partial(one.answered, tuple(st.session_state[key]))),
        )
