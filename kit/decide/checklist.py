"""Each invoice's checklist: the state of every line, and the cell, document or log entry behind it."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from kit.decide.checks import checks
from kit.decide.expiry import item_exists, standing
from kit.decide.terms import DOCUMENT_WAITS, LINE_STATES
from kit.decide.windows import class_keys, not_in_policy
from kit.domain import tables
from kit.domain.columns import Bools, Dates, as_text, values_at
from kit.domain.formatting import day
from kit.domain.grouping import per_combination, per_value
from kit.domain.masks import first_true, is_true
from kit.link.portfolio import CITATIONS, REQUIREMENT, Portfolio
from kit.policy import Policy

LINE_KEYS = ["item_ref", *REQUIREMENT, "state", "cited", "evidence"]

_PAIR = ["payment", "item"]
_OF_CHECK = ["freshness", "lapsed_on", "document", "shortfall"]


class Standings(NamedTuple):
    """For each needed line. One that is neither open nor unknown is met, waived, or no longer a line."""

    is_open: Bools
    is_unknown: Bools


def standings(portfolio: Portfolio, policy: Policy, judged_on: Dates, today: date) -> Standings:
    values = portfolio.needed_values
    on_day = judged_on.take(values.payment)
    exists, now = item_exists(values, on_day), standing(values, on_day)
    is_only_promised = values.evidence_received > np.fmax(on_day, np.datetime64(today, "s"))
    is_unknown = ~now.cleared | not_in_policy(portfolio, policy) | is_only_promised
    return Standings(now.open & exists, ~now.open & exists & is_unknown)


def checklist(
    portfolio: Portfolio, policy: Policy, cited: pd.DataFrame, judged_on: Dates, today: date
) -> pd.DataFrame:
    """A row for each line, in the order of the payments. `cited` are the review's checks."""
    on_file = _lines_on_file(portfolio, policy, judged_on, today)
    is_cited = pd.MultiIndex.from_frame(cited[_PAIR].dropna().astype("int64"))
    answered_by = on_file[_PAIR].assign(item=on_file["served_by"].fillna(on_file["item"]).astype("int64"))
    on_file["cited"] = pd.MultiIndex.from_frame(answered_by).isin(is_cited)
    no_record = portfolio.citations.take(cited.loc[cited["item"].isna(), "citation"].to_numpy())
    no_record = no_record[["payment", "item_ref", *REQUIREMENT]].assign(state="unknown", cited=True)
    lines = pd.concat([on_file, no_record.astype(dict.fromkeys(REQUIREMENT, "str"))], ignore_index=True)
    return lines.sort_values("payment", kind="stable", ignore_index=True)


def _lines_on_file(portfolio: Portfolio, policy: Policy, judged_on: Dates, today: date) -> pd.DataFrame:
    needed, items = portfolio.needed, portfolio.items
    everything = tables.conformed(CITATIONS, needed[_PAIR])
    judged = checks(replace(portfolio, citations=everything), policy, judged_on, today)
    at, now = judged["citation"].to_numpy(), standings(portfolio, policy, judged_on, today)
    states = {
        "document_waiting": now.is_open[at] & judged["outcome"].isin(DOCUMENT_WAITS).to_numpy(),
        "owed": now.is_open[at],
        "unknown": now.is_unknown[at],
        "waived": portfolio.needed_values.waived[at],
    }
    state = np.array([*states, "met"]).take(first_true(list(states.values())))
    judged = judged[[*_PAIR, *_OF_CHECK]].astype({"item": "int64"}).assign(state=state)

    lines = portfolio.lines.merge(judged, how="left", on=_PAIR)
    lines = lines[lines["state"].notna() | ~lines["is_needed"]].reset_index(drop=True)
    server = lines[["payment"]].assign(item=lines["served_by"]).merge(judged, how="left", on=_PAIR)
    lines["state"] = lines["state"].fillna(server["state"].where(server["state"] == "met")).fillna("not_due")
    own = {
        name: as_text(values_at(items[name], lines["item"]))
        for name in ("item_ref", "part", "period", "supplier")
    }
    cancelled_by = values_at(items["cancelled_by"], lines["item"]).where(lines["lapsed_on"].notna())
    return lines.assign(
        is_cancelled=cancelled_by.notna(),
        **own | {"period": own["period"].fillna(as_text(lines["period"]))},
        item_class=as_text(values_at(class_keys(items, policy), lines["item"])),
        state=pd.Categorical(lines["state"], LINE_STATES),
        evidence=cancelled_by.where(lines["state"] == "owed").fillna(_evidence(portfolio, lines)),
    )


def _evidence(portfolio: Portfolio, lines: pd.DataFrame) -> "pd.Series[str]":
    behind = lines["served_by"].fillna(lines["item"])
    names = ["source", "line", "flag_status_line", "last_verified_entry", "is_implied", "from_memo"]
    names += ["flag_status", "expires_on", "evidence_received"]
    item = pd.DataFrame({name: values_at(portfolio.items[name], behind) for name in names})
    files = {one.document.key: one.document.source for one in portfolio.documents}
    accepted = {
        one.decision.id: one.document.source
        for one in portfolio.documents
        if one.decision and one.status == "accepted"
    }
    tables_read = {table.source for table in portfolio.source_tables}

    def place(source: str, line: int | None, entry: int | None) -> str:
        if entry:
            return f"{accepted.get(entry, 'Review log')}, entry {entry}"
        return f"{source}, {'row' if source in tables_read else 'line'} {line}" if line else source

    gap = pd.Series("nothing on file for this period", item.index).mask(
        item["from_memo"], "named by the hold"
    )
    item = item.assign(
        line=lines["line"].fillna(item["flag_status_line"]).fillna(item["line"]),
        gap=gap.where(item["is_implied"] & item["last_verified_entry"].isna()),
        lapsed_on=lines["lapsed_on"],
        is_served=lines["served_by"].notna(),
    )
    places = per_combination(item, ["source", "line", "last_verified_entry"], place)
    said = per_combination(
        item, ["gap", "flag_status", "evidence_received", "expires_on", "lapsed_on", "is_served"], _standing
    )
    waiting = lines["document"].where(is_true(lines["state"] == "document_waiting"))
    return per_value(waiting, lambda key: f"{files[key]} awaits review").fillna(places + ": " + said)


def _standing(
    gap: str | None,
    flag: str | None,
    received: date | None,
    expires_on: date | None,
    lapsed_on: date | None,
    is_served: bool,
) -> str:
    if lapsed_on:
        return f"expired on {day(lapsed_on)}"
    status = "in hand" if flag == "satisfied" else (flag or "not understood").replace("_", " ")
    said = [
        gap or ("a later or stronger waiver serves" if is_served else status),
        f"received {day(received)}" if received else None,
        f"runs to {day(expires_on)}" if expires_on else None,
    ]
    return ", ".join(filter(None, said))
