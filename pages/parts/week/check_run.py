"""The tab of To do that screens a check run."""

from collections.abc import Sequence

import streamlit as st

from kit.app.session.check_run import check_run_download, check_run_questions, screened
from kit.app.session.view import View
from kit.domain.formatting import count, money
from kit.errors import HoldReasonError
from kit.views.check_run import LOOKS, CheckRun, Screen, Screened
from pages.parts.shell import safe
from pages.parts.shell.forms import download
from pages.parts.shell.problems import problem_list
from pages.parts.shell.remembered import recall, remember
from pages.parts.shell.rows import Amount, Columns
from pages.parts.shell.tables import payment_table, sorted_page
from pages.parts.shell.tiles import Tile, tiles
from pages.parts.upload.questions import question_list


def check_run(view: View) -> None:
    if not (uploads := _drop_zone()):
        safe.caption(
            "Each invoice gets the same checklist as a held one. Nothing is imported, and nothing is paid."
        )
        return
    try:
        with st.spinner("Screening…"):
            run = screened(view, uploads)
    except HoldReasonError as error:
        safe.show_error(error)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        names = ", ".join(name for name, _ in uploads)
        safe.caption(" ".join([f"{names}: {run.total()}.", *run.notes]))
        if run.payments:
            download(check_run_download(run))
    if run.problems:
        problem_list(run.problems, "check_run", view.data)
    if run.payments:
        totals = {look: run.total(screen) for screen, look in LOOKS.items()}
        tiles(
            *(
                Tile(look.words, held.money, count(held.payments, "payment"), look)
                for look, held in totals.items()
            )
        )
    for screen in filter(run.having, LOOKS):
        _payments(view, run, screen)
    if asked := check_run_questions(view.data, run):
        st.subheader("Questions about this list", anchor=False)
        safe.caption("An answer screens it again, and is remembered. To take one back, go to Your data.")
        for fault in st.session_state.pop("faults", ()):
            safe.show_error(fault)
        question_list(view.data, asked, "check_run_questions")


def _drop_zone() -> Sequence[tuple[str, bytes]]:
    """The list outlasts a visit to a payment's page. The next one replaces it."""
    drops = recall("check_run_drops", 0)

    def take() -> None:
        remember(
            "check_run",
            [(file.name, file.getvalue()) for file in st.session_state[f"check_run_{drops}"] or ()],
        )
        remember("check_run_drops", drops + 1)

    label = "Drop in accounting's proposed payments or open payables"
    st.file_uploader(label, accept_multiple_files=True, key=f"check_run_{drops}", on_change=take)
    uploads: list[tuple[str, bytes]] = recall("check_run", [])
    return uploads


def _payments(view: View, run: CheckRun, screen: Screen) -> None:
    st.subheader(LOOKS[screen].words, anchor=False)
    above_pager, name = st.container(), f"Check run: {LOOKS[screen].words}"
    shown, columns = sorted_page(run.having(screen), _columns, name)
    with above_pager:
        payment_table(columns, view.portfolio, [one.hold for one in shown], name, sorted_as=name)


def _columns(shown: Sequence[Screened]) -> Columns:
    return {
        "Payee": [one.payee_name or "Unknown" for one in shown],
        "Project": [one.project for one in shown],
        "Payment": [one.name for one in shown],
        "To pay": [Amount(money(one.amount, one.amount_currency), one.amount) for one in shown],
        "Why": [" ".join(one.reasons) or "Nothing is open." for one in shown],
    }
