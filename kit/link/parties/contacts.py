"""Each payee's e-mail address: from the hold report, a tracker or a list of contacts, or else as typed."""

import pandas as pd

from kit.domain.entries import standing
from kit.domain.facts import OWNER, Facts
from kit.domain.grouping import per_value
from kit.link.parties.owners import Owners
from kit.text.addresses import addresses_in


def with_contacts(payments: pd.DataFrame, facts: Facts, owners: Owners) -> pd.DataFrame:
    contact, payee = _addresses(payments), payments["payee"]
    for rows in (facts.holds, facts.items, facts.contacts):
        if (is_stated := rows["contact"].notna()).any():
            stated = rows.loc[is_stated, ["source", *OWNER, "contact"]].drop_duplicates()
            of_payee = _addresses(stated).groupby(owners.keys_of(stated)["payee"]).first()
            contact = contact.fillna(payee.map(of_payee))
    typed = {
        owners.payees.find(entry.payee_name, entry.payee_number): entry.contact
        for entry in standing(facts.entries)
        if entry.kind == "address"
    }
    as_typed = per_value(payee, typed.get).where(contact.isna())
    return payments.assign(contact=contact.fillna(as_typed), contact_is_typed=as_typed.notna())


def _addresses(rows: pd.DataFrame) -> "pd.Series[str]":
    """A cell such as "call Pat" has none."""
    return per_value(rows["contact"], lambda cell: ", ".join(addresses_in(cell)) or None)
