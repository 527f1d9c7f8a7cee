"""The form that corrects a document's reading, or assigns one that was not recognised."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

import streamlit as st

from kit import Portfolio
from kit.app.actions.assigning import Assigner, values_of, with_covers
from kit.app.actions.corrections import form_numbers
from kit.app.session.choices import FIRST_DAY, LAST_DAY
from kit.domain.document_kinds import KINDS, NOTICE_KINDS
from kit.domain.documents import Coverage, Document
from kit.views.document_values import LABELS
from kit.views.documents import Queued
from kit.views.names import other_paperwork
from pages.parts.shell.forms import note_click, was_clicked, your_name

_MOST_OPTIONS = 2_000


class Corrected(NamedTuple):
    document: Document
    by: str
    accepts: bool


def correction_form(chosen: Queued, portfolio: Portfolio, key: str) -> Corrected | None:
    """Not an `st.form`, since the requirements that are picked decide which dates are asked for."""
    document, is_unassigned = chosen.document, chosen.is_unassigned
    needs_it = is_unassigned or any(on_item.effect == "unclear" for on_item in chosen.effects)
    with st.expander("Assign it" if is_unassigned else "Correct the reading", expanded=needs_it):
        payee = chosen.received.payee_name
        with st.container(horizontal=True):
            party = _name("party", document.party or payee, [payee, *_known(portfolio, "payee_name")], key)
            project = _name("project", document.project, _known(portfolio, "project"), key)
        assigner = Assigner(portfolio.policy, other_paperwork(portfolio))
        choices, proposed = assigner.choices, assigner.proposed(chosen.received)
        picked = st.multiselect("It is for", list(choices), list(proposed), key=f"correct_for_{key}")
        covers = [
            _cover(name, cover, f"{key}_{name}_{at}")
            for name in picked
            for at, cover in enumerate(proposed.get(name) or [choices[name]])
        ]
        customer = document.customer
        if any(KINDS["lien_waiver"].item_class == cover.item_class for cover in covers):
            customer = _name("customer", customer, _known(portfolio, "payee_name"), key)
            st.caption("For a supplier's waiver, give the supplier as Payee, and your payee as Customer.")
        with st.container(horizontal=True):
            own = {
                name: _field(name, getattr(document, name), key)
                for name in ("dated", "received_on", "amount")
            }
        own |= _checked_values(document, covers, assigner, key)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            by = your_name(f"correct_by_{key}")
            saves = was_clicked(st.button("Save", f"correct_save_{key}", on_click=note_click))
            accepts = was_clicked(st.button("Save and accept", f"correct_accept_{key}", on_click=note_click))
    if not (saves or accepts):
        return None
    corrected = document.model_copy(update={"party": party, "customer": customer, "project": project, **own})
    return Corrected(with_covers(corrected, covers), by, accepts)


def _checked_values(
    document: Document, covers: Sequence[Coverage], assigner: Assigner, key: str
) -> dict[str, Any]:
    """The values that the checks look at, for the kinds of document that have them."""
    kinds = {
        kind for kind, rules in KINDS.items() for cover in covers if rules.item_class == cover.item_class
    }
    values: dict[str, Any] = {}
    with st.container(horizontal=True):
        if any(KINDS[kind].is_signed for kind in kinds):
            values["signed"] = _choice("signed", document.signed, {"Yes": True, "No": False}, key)
        if "lien_waiver" in kinds or document.exceptions:
            values["exceptions"] = _typed("exceptions", document.exceptions, key)
        if "certificate_of_insurance" in kinds and document.kind not in NOTICE_KINDS:
            values["holder"] = _typed("holder", document.holder, key)
            forms = form_numbers(_typed("forms", ", ".join(document.forms or ()), key) or "")
            values["forms"] = forms if forms or document.forms else document.forms
        if document.kind == "endorsement":
            values["amends"] = _choice("amends", document.amends, assigner.coverages, key)
    return values


def _choice(name: str, value: object, choices: Mapping[str, object], key: str) -> object:
    options = {"Cannot tell": None, **choices}
    at = next((at for at, one in enumerate(options.values()) if one == value), 0)
    return options[st.selectbox(LABELS[name], list(options), at, key=f"correct_{name}_{key}")]


def _typed(name: str, value: str | None, key: str) -> str | None:
    return st.text_input(LABELS[name], value or "", key=f"correct_{name}_{key}").strip() or None


def _known(portfolio: Portfolio, column: str) -> list[str]:
    return sorted(portfolio.payments[column].dropna().unique())[:_MOST_OPTIONS]


def _name(name: str, value: str | None, known: Sequence[str | None], key: str) -> str | None:
    options = list(dict.fromkeys(filter(None, [value, *known])))
    chosen = st.selectbox(
        LABELS[name],
        options,
        0 if value else None,
        accept_new_options=True,
        placeholder="Choose or type",
        key=f"correct_{name}_{key}",
    )
    return (chosen or "").strip() or None


def _cover(label: str, cover: Coverage, key: str) -> Coverage:
    if names := values_of(cover):
        st.text(label)
    with st.container(horizontal=True):
        return cover.model_copy(update={name: _field(name, getattr(cover, name), key) for name in names})


def _field(name: str, value: date | Decimal | None, key: str) -> Any:
    label, key = LABELS[name], f"correct_{name}_{key}"
    if name not in ("amount", "limit"):
        assert not isinstance(value, Decimal)
        return st.date_input(
            label, value, min(FIRST_DAY, value or FIRST_DAY), max(LAST_DAY, value or LAST_DAY), key=key
        )
    assert not isinstance(value, date)
    number = st.number_input(
        label, 0.0, value=None if value is None else float(value), format="%.2f", key=key
    )
    return None if number is None else Decimal(f"{number:.2f}")
