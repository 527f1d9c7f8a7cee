"""The grid of payees by requirements, and the page for one payee."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import partial

import streamlit as st

from kit.app.session.payees import payees_download
from kit.app.session.view import View
from kit.domain.formatting import count, day
from kit.views import words
from kit.views.payees import OPEN, WORST_FIRST, Payee, PayeeLine
from pages.parts.shell import safe
from pages.parts.shell.forms import download
from pages.parts.shell.links import keep_in_address, open_document
from pages.parts.shell.rows import Amount, Columns, StateCell, row_table
from pages.parts.shell.tables import payment_table, sorted_page
from pages.parts.week.drafts import for_the_payee

_GRID_ROWS = 100
_DOCUMENT = {"waiting": "Awaits review", "accepted": "Accepted", "rejected": "Rejected"}


def chosen_payee(payees: Sequence[Payee]) -> Payee | None:
    """The one that the page's address names."""
    name, number = st.query_params.get("payee"), st.query_params.get("number")
    found = next((one for one in payees if one.name == name and number in (None, one.number)), None)
    if name and not found:
        safe.callout(f'No payee on file is called "{name}".', words.AMBER)
    return found


def payee_table(columns: Columns, payees: Sequence[Payee], name: str, sorted_as: str) -> None:
    """A click is a row number, so the table is keyed on its payees."""
    key = hashlib.sha256(repr((name, [(one.name, one.number) for one in payees])).encode()).hexdigest()
    click = row_table(columns, name, key, opens=[True] * len(payees), sorted_as=sorted_as)
    if click and click.row is not None:
        payee = payees[click.row]
        keep_in_address({"payee": payee.name} | ({"number": payee.number} if payee.number else {}))
        st.rerun()


def payee_grid(payees: Sequence[Payee], days: int, view: View) -> None:
    if not payees:
        st.text("No payee on file fits the filter.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        key = " · ".join(map(str, (*words.LINE.values(), words.EXPIRY)))
        safe.caption(
            f"{count(len(payees), 'payee')}, those with something open first. Click one to open it. "
            f"A date is the last covered day. {key}"
        )
        download(payees_download(payees, view.as_of))
    ranked = sorted(payees, key=lambda one: (not one.open, not one.expiring(days)))
    above_pager = st.container(key="payee_grid")
    shown, columns = sorted_page(ranked, partial(_grid_columns, days), "payees", _GRID_ROWS)
    with above_pager:
        payee_table(columns, shown, "Payees by requirements", "payees")


def _grid_columns(days: int, payees: Sequence[Payee]) -> Columns:
    """The requirements that most often need attention come first."""
    cells = [{kind: _cell(line, one, days) for kind, line in one.by_kind().items()} for one in payees]
    uses = Counter(kind for own in cells for kind in own)
    pressing = Counter(kind for own in cells for kind, cell in own.items() if cell.colour)
    named: dict[str, Sequence[object]] = {
        "Payee": [one.name for one in payees],
        "Held": [Amount.of(one.held) if one.holds else None for one in payees],
    }
    kinds = sorted(uses.keys() - named.keys(), key=lambda kind: (-pressing[kind], -uses[kind], kind))
    return named | {kind: [own.get(kind) for own in cells] for kind in kinds}


def _cell(line: PayeeLine, payee: Payee, days: int) -> StateCell:
    expires_soon = line in payee.expiring(days)
    look = words.EXPIRY if expires_soon else words.LINE[line.state]
    return StateCell(
        f"{look.mark} {day(line.expires_on)}" if line.expires_on else str(look),
        (WORST_FIRST.index(line.state), line.expires_on or date.max),
        look.colour if expires_soon or line.state in (*OPEN, "unknown") else None,
    )


def payee_page(payee: Payee, view: View) -> None:
    st.button(
        "All payees", icon=":material/arrow_back:", type="tertiary", on_click=keep_in_address, args=({},)
    )
    safe.heading(payee.name)
    safe.facts(
        {
            "Held": str(payee.held) if payee.holds else "Nothing",
            "Vendor number": payee.number,
            "E-mail": payee.contact,
            "Projects": ", ".join(payee.projects),
            "Judged on": day(payee.judged_on),
        }
    )
    for_the_payee(view, payee)
    for note in payee.notes:
        safe.callout(str(note), words.AMBER if note.status == "unread" else words.GREY)
    own = [line for line in payee.checklist if not line.supplier]
    pressing = [line for line in own if line.state in (*OPEN, "unknown") or line.expires_on]
    _lines("Requirements", pressing or own, "No requirement is on file for this payee.")
    if pressing and (rest := [line for line in own if line not in pressing]):
        with st.expander(f"{len(rest):,} more, in hand or not due"):
            _lines("", rest, "")
    _lines("Suppliers", [line for line in payee.checklist if line.supplier], "None is on file.")
    _holds(payee, view)
    _documents(payee)


def _lines(heading: str, lines: Sequence[PayeeLine], if_none: str) -> None:
    if heading:
        st.subheader(heading, anchor=False)
    if not lines:
        st.text(if_none)
        return
    columns: dict[str, Sequence[object]] = {
        "Requirement": [line.title for line in lines],
        "State": [str(words.LINE[line.state]) for line in lines],
        "Evidence": [line.evidence for line in lines],
    }
    row_table(columns, heading or "Other requirements", coloured=["State"])


def _holds(payee: Payee, view: View) -> None:
    st.subheader("Holds", anchor=False)
    if not payee.holds:
        st.text("No payment is held.")
        return
    columns: dict[str, Sequence[object]] = {
        "Payment": [hold.name or "no reference" for hold in payee.holds],
        "Project": [hold.project for hold in payee.holds],
        "Held": [Amount.of(hold.held) for hold in payee.holds],
        "Held for": [hold.reason for hold in payee.holds],
    }
    payment_table(columns, view.portfolio, [hold.position for hold in payee.holds], "Holds")


def _documents(payee: Payee) -> None:
    st.subheader("Documents", anchor=False)
    if not (documents := payee.documents):
        st.text("None has come in.")
        return
    columns: dict[str, Sequence[object]] = {
        "File": [one.document.source for one in documents],
        "Received": [one.document.received_on for one in documents],
        "Review": [_DOCUMENT[one.status] for one in documents],
    }
    key = "documents_" + "_".join(one.document.key for one in documents)
    click = row_table(columns, "Documents", key, opens=[True] * len(documents))
    if click and click.row is not None:
        open_document(documents[click.row].document.key)
