"""Each payee's e-mail address, from the hold report or else a tracker."""

import pandas as pd

from kit.domain.facts import OWNER
from kit.link.parties.owners import Owners


def with_contacts(payments: pd.DataFrame, items: pd.DataFrame, owners: Owners) -> pd.DataFrame:
    if items["contact"].isna().all():
        return payments
    stated = owners.with_keys(items[["source", *OWNER, "contact"]].dropna(subset="contact").drop_duplicates())
    of_payee = stated.dropna(subset="payee").groupby("payee")["contact"].first().astype("str")
    return payments.assign(contact=payments["contact"].astype("str").fillna(payments["payee"].map(of_payee)))
