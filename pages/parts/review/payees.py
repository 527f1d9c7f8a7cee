"""The grid of payees by requirements, and the page for one payee."""

import hashlib
from collections import Counter
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from kit.app.session.desk import payees_download
from kit.app.session.view import View
from kit.domain.formatting import count, day
from kit.views import words
from kit.views.payees import OPEN, Payee, PayeeLine
from pages.parts.shell import safe
from pages.parts.shell.forms import download
from pages.parts.shell.links import keep_in_address, open_document
from pages.parts.shell.remembered import recall, remember
from pages.parts.shell.rows import Amount, row_table
from pages.parts.shell.tables import page_of, payment_table
from pages.parts.week.drafts import for_the_payee

_GRID_ROWS = 200
_COLOURS = {look.mark: look.colour for look in (*words.LINE.values(), words.EXPIRY)}
_SPACER = " "  # a first column that opens nothing, since a grid selects its first cell on getting the focus
_DOCUMENT = {"waiting": "Awaits review", "accepted": "Accepted", "rejected": "Rejected"}


def open_payee(payee: Payee) -> None:
    remember("payees_opened", recall("payees_opened", 0) + 1)
    keep_in_address({"payee": payee.name} | ({"number": payee.number} if payee.number else {}))
    st.rerun()


def chosen_payee(payees: Sequence[Payee]) -> Payee | None:
    """The one that the page's address names."""
    name, number = st.query_params.get("payee"), st.query_params.get("number")
    found = next((one for one in payees if one.name == name and number in (None, one.number)), None)
    if name and not found:
        safe.callout(f'No payee on file is called "{name}".', words.AMBER)
    return found


def rows_key(payees: Sequence[Payee]) -> str:
    """A click is a row number, so a table is keyed on its payees, and starts afresh after a click."""
    shown = recall("payees_opened", 0), [(one.name, one.number) for one in payees]
    return hashlib.sha256(repr(shown).encode()).hexdigest()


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
    above_pager = st.container()
    shown = ranked[page_of(len(ranked), "payees", _GRID_ROWS)]
    cells = [{kind: _cell(line, one, days) for kind, line in one.by_kind().items()} for one in shown]
    uses = Counter(kind for own in cells for kind in own)
    pressing = Counter(line.kind for one in shown for line in (*one.open, *one.expiring(days)))
    kinds = sorted(uses, key=lambda kind: (-pressing[kind], -uses[kind], kind))
    named = {
        _SPACER: "",
        "Payee": [one.name for one in shown],
        "Held": [one.held.money * bool(one.holds) for one in shown],
    }
    table = pd.DataFrame(
        named | {kind: [own.get(kind, "") for own in cells] for kind in kinds if kind not in named}
    )
    event = above_pager.dataframe(
        table.style.map(_tint, subset=list(table.columns[len(named) :])),
        height="content" if len(shown) < 15 else 545,
        hide_index=True,
        column_config={
            _SPACER: st.column_config.TextColumn(width=1, pinned=True),
            "Payee": st.column_config.TextColumn(width=170, pinned=True),
            "Held": st.column_config.TextColumn(alignment="right"),
        },
        key=f"payees_{rows_key(shown)}",
        on_select="rerun",
        selection_mode="single-cell",
        alt="Payees by requirements",
    )
    for row, column in event.selection.cells:
        if column != _SPACER:
            open_payee(shown[row])


def _cell(line: PayeeLine, payee: Payee, days: int) -> str:
    look = words.EXPIRY if line in payee.expiring(days) else words.LINE[line.state]
    return f"{look.mark} {day(line.expires_on)}" if line.expires_on else str(look)


def _tint(cell: object) -> str:
    mark = str(cell)[:1]
    return f"color: {_COLOURS[mark]}" if mark in _COLOURS and mark != words.LINE["met"].mark else ""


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
