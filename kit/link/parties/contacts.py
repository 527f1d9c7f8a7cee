"""Each payee's e-mail address, from the hold report or else a tracker or a list of contacts."""

import pandas as pd

from kit.domain.facts import OWNER, Facts
from kit.link.parties.owners import Owners


def with_contacts(payments: pd.DataFrame, facts: Facts, owners: Owners) -> pd.DataFrame:
    for rows in (rows for rows in (facts.items, facts.contacts) if rows["contact"].notna().any()):
        stated = owners.with_keys(
            rows[["source", *OWNER, "contact"]].dropna(subset="contact").drop_duplicates()
        )
        of_payee = stated.dropna(subset="payee").groupby("payee")["contact"].first().astype("str")
        contacts = payments["contact"].astype("str").fillna(payments["payee"].map(of_payee))
        payments = payments.assign(contact=contacts)
    return payments
