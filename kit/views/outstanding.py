"""For each held payment: what is still open, and what people have done about it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import pandas as pd

from kit.decide.review import Review, review
from kit.decide.terms import Action
from kit.domain import tables
from kit.domain.columns import values_at
from kit.domain.entries import Entry, standing
from kit.domain.formatting import day
from kit.domain.plain_values import cents_to_decimal, python_rows
from kit.link.portfolio import CITATIONS, Portfolio
from kit.views.case import item_name
from kit.views.worklist import in_order, next_actions

_AS_STORED = [
    "application_ref",
    "payee_name",
    "payee_number",
    "project",
    "manager",
    "contact",
    "amount_currency",
    "due_on",
]
_ALSO_READ = ["id", "payment_state", "amount_cents", "hold_set_on", "other_reasons"]
_OF_ITEM = ["item_class", "flag_status"]


class OpenItem(NamedTuple):
    position: int  # among the items
    reference: str
    name: str
    lapsed_on: date | None
    shortfall: str | None  # why the document that came for it fell short
    on_file: bool  # a document for it is here, so it is not asked for again
    for_job: bool  # it is owed for each job, as a waiver is

    def __str__(self) -> str:
        return f"{self.name} (expired on {day(self.lapsed_on)})" if self.lapsed_on else self.name


@dataclass(frozen=True)
class Outstanding:
    position: int
    application_ref: str | None
    payee_name: str | None
    payee_number: str | None
    project: str | None
    manager: str | None
    contact: str | None
    amount: Decimal | None
    amount_currency: str | None
    days_held: int | None
    due_on: date | None
    action: Action | None
    nothing_open: bool | None
    other_reasons: list[str]
    open_items: list[OpenItem]
    release: Entry | None
    chased_on: date | None
    promised_by: date | None

    @property
    def title(self) -> str:
        return " · ".join(filter(None, [self.application_ref, self.payee_name]))

    @property
    def needed(self) -> list[OpenItem]:
        """What the payee has still to send. Nothing, once a release is recorded."""
        return [] if self.release else [item for item in self.open_items if not item.on_file]

    def is_overdue(self, today: date) -> bool:
        return bool(self.needed and self.promised_by and self.promised_by < today)


def outstanding(result: Review) -> list[Outstanding]:
    """The held payments, in the worklist's order."""
    portfolio = result.portfolio
    today = result.as_of if isinstance(result.as_of, date) else result.today
    rows = python_rows(
        portfolio.payments[[*_AS_STORED, *_ALSO_READ]].assign(
            action=next_actions(result), nothing_open=result.verdicts["nothing_open"]
        )
    )
    open_items, found = _open_items(result, today), []
    for position in in_order(result).tolist():
        row = rows[position]
        if row["payment_state"] != "held":
            continue
        entries = standing(portfolio.entries.get(row["id"], ()))
        chases = [entry for entry in entries if entry.kind == "chase"]
        found.append(
            Outstanding(
                position=position,
                **{name: row[name] for name in (*_AS_STORED, "action")},
                amount=None if row["amount_cents"] is None else cents_to_decimal(row["amount_cents"]),
                days_held=row["hold_set_on"] and (today - row["hold_set_on"]).days,
                nothing_open=row["nothing_open"],
                other_reasons=(row["other_reasons"] or "").splitlines(),
                open_items=open_items[position],
                release=next((entry for entry in entries if entry.kind == "release"), None),
                chased_on=max((entry.chased_on for entry in chases if entry.chased_on), default=None),
                promised_by=next((entry.promised_by for entry in chases[::-1] if entry.promised_by), None),
            )
        )
    return found


def _open_items(result: Review, today: date) -> defaultdict[int, list[OpenItem]]:
    portfolio, policy = _citing_everything(result.portfolio), result.policy
    checks = review(portfolio, policy, today).checks
    # A document that covers some item is not called short for another: week 1's payroll is not week 2's.
    of_use = checks["document"].isin(checks.loc[checks["shortfall"].isna(), "document"].dropna())
    checks = checks.assign(shortfall=checks["shortfall"].mask(of_use))[checks["is_open"]]
    rows = checks[["payment", "item", "item_ref", "freshness", "lapsed_on", "shortfall"]].assign(
        **{name: values_at(portfolio.items[name], checks["item"]) for name in (*_OF_ITEM, "scope")}
    )
    unclear = portfolio.matches[portfolio.matches["unread"].notna()]
    may_be_here = set(zip(unclear["payment"].tolist(), unclear["item"].tolist(), strict=True))
    found: defaultdict[int, list[OpenItem]] = defaultdict(list)
    for row in python_rows(rows):
        on_file = (
            row["freshness"] == "superseded_by_evidence"
            or row["flag_status"] == "awaiting_review"
            or (row["payment"], row["item"]) in may_be_here
        )
        name = item_name(policy, row["item_ref"], row["item_class"])
        for_job = row["scope"] != "payee"
        found[row["payment"]].append(
            OpenItem(row["item"], row["item_ref"], name, row["lapsed_on"], row["shortfall"], on_file, for_job)
        )
    return found


def _citing_everything(portfolio: Portfolio) -> Portfolio:
    """The portfolio as if each hold cited all of its items, so that the rule judges the uncited ones too."""
    needed = portfolio.needed
    references = values_at(portfolio.items["item_ref"], needed["item"])
    cited: pd.DataFrame = needed[["payment", "item"]].assign(item_ref=references)
    return replace(portfolio, citations=tables.conformed(CITATIONS, cited))
