"""A document's checks, and the company whose name they look for."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from kit.app.files.questions import with_setting
from kit.app.session.view import View
from kit.domain.document_checks import CheckState, DocumentCheck
from kit.domain.formatting import printable
from kit.errors import HoldReasonError
from kit.views import words
from pages.parts.shell import safe, session

_LOOKS: dict[CheckState, tuple[str, str, str]] = {
    "failed": ("✕", "Failed", words.RED),
    "look_at_this": ("?", "Look at this", words.AMBER),
    "passed": ("✓", "Passed", words.GREEN),
}


def check_list(checks: Sequence[DocumentCheck]) -> None:
    if checks:
        rows = "".join(map(_row, checks))
        st.html(f'<ul aria-label="Checks" style="list-style:none;margin:0;padding:0">{rows}</ul>')


def company_form(view: View) -> None:
    """A question until it is answered, and then a setting."""
    company = view.portfolio.company
    if company is None:
        return
    setting = safe.label(f"Your company: {company.name}")
    place = st.popover(setting, type="tertiary") if company.is_confirmed else st.container()
    with place, st.form("company", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Your company, which certificates and waivers must name"
        name = printable(st.text_input(label, company.name, key=f"company_{company.name}")).strip()
        if not st.form_submit_button("Change the name" if company.is_confirmed else "Confirm the name"):
            return
    try:
        session.visit().answer(view.data, partial(with_setting, "company", name or None))
    except HoldReasonError as error:
        safe.show_error(error)
    else:
        st.rerun()


def _row(check: DocumentCheck) -> str:
    mark, state, colour = ("–", "Overruled", words.GREY) if check.overruled else _LOOKS[check.state]
    said = f"{check.sentence} Overruled by {check.overruled}" if check.overruled else check.sentence
    heading = check.label if check.state == "passed" else f"{check.label}: {state.lower()}"
    background = "none" if check.state == "passed" else f"{colour}1f"
    return (
        f'<li style="display:flex;gap:.6em;margin:0 0 2px;padding:.3em .6em;border-radius:6px;'
        f'overflow-wrap:anywhere;background:{background}">'
        f'<b role="img" aria-label="{state}" style="color:{colour};flex:0 0 1em">{mark}</b>'
        f"<span><b>{heading}.</b> {safe.escaped(said)}</span></li>"
    )
