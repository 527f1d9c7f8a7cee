"""A checklist belongs to an invoice. A payee with no held invoice gets a stand-in, with no amount."""

from datetime import date

import pandas as pd

from kit.domain import tables
from kit.domain.facts import HOLDS, OWNER, Facts, SourceTable
from kit.link.context import Context
from kit.link.parties.owners import Owners

STAND_IN = "(no invoice)"  # stands for a file's name, as each stand-in's source

_PLACE = ["payee", "job", "contract"]


def stand_in_table(day: date) -> SourceTable:
    return SourceTable(STAND_IN, STAND_IN, "holds", 0, dated=day)


def with_stand_ins(holds: pd.DataFrame, facts: Facts, owners: Owners, context: Context) -> pd.DataFrame:
    """One for each job and subcontract that a payee is tracked on. `holds` have their owners' keys."""
    listed = facts.items.loc[facts.items["hold"].isna(), ["source", *OWNER]].assign(application_ref=None)
    tracked = owners.with_keys(listed.drop_duplicates()).dropna(subset="payee")
    held = holds[context.comes_from(holds, "holds") & (holds["payment_state"] == "held")]
    places = pd.concat([held[_PLACE].assign(at=-1), tracked[_PLACE].assign(at=tracked.index)])
    places = places.drop_duplicates(_PLACE).fillna({"payee": -1}).astype({"job": "str", "contract": "str"})
    # What is on file for the whole firm, or the whole job, is on the checklist of any narrower invoice.
    on_job = places.groupby(["payee", "job"], dropna=False)["at"].transform("size")
    of_payee = places.groupby("payee")["at"].transform("size")
    is_covered = places["contract"].isna() & (on_job.where(places["job"].notna(), of_payee) > 1)
    new = tracked.loc[places.loc[(places["at"] >= 0) & ~is_covered, "at"]]
    schema = {**HOLDS, "payee": "Int64", "job": "category", "contract": "category", "invoice": "str"}
    stand_ins = new.assign(source=STAND_IN, payment_state="held", no_hold_date=True, hold_set_on_unknown=True)
    return tables.stack(schema, [holds, tables.conformed(schema, stand_ins)])
