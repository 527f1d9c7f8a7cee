"""A payment as it is listed among the changes."""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd

from kit.domain.columns import as_text
from kit.domain.grouping import per_combination
from kit.domain.names import number_key
from kit.domain.plain_values import cents_to_decimal, python_rows
from kit.link.portfolio import Portfolio


class ChangeLine(NamedTuple):
    """One payment listed under a figure or an event. A document for no payment has a line to itself."""

    application_ref: str | None
    payee_name: str | None
    project: str | None
    amount: Decimal | None
    amount_currency: str | None
    detail: str | None = None
    position: int | None = None  # among the present payments

    @property
    def size(self) -> Decimal:
        return abs(self.amount or Decimal(0))

    def noting(self, remark: str | None) -> "ChangeLine":
        return self._replace(detail=". ".join(filter(None, [self.detail, remark])) or None)


def payment_lines(portfolio: Portfolio, default_currency: str | None) -> list[ChangeLine]:
    names = ["application_ref", "payee_name", "project", "amount_cents", "amount_currency"]
    rows = (row.values() for row in python_rows(portfolio.payments[names]))
    return [
        ChangeLine(reference, payee, project, None, currency, None, at)
        if cents is None
        else ChangeLine(
            reference, payee, project, cents_to_decimal(cents), currency or default_currency, None, at
        )
        for at, (reference, payee, project, cents, currency) in enumerate(rows)
    ]


def with_present_jobs(old: Portfolio, new: Portfolio) -> Portfolio:
    """An earlier report may give only a job's number. Its name and manager may have been imported since."""
    columns = ["project_number", "project", "manager"]
    rows = (
        row for table in (new.payments, new.jobs) for row in python_rows(table[columns].drop_duplicates())
    )
    present = {
        number_key(row["project_number"]): row
        for row in rows
        if row["project_number"] and row["project"] not in (None, row["project_number"])
    }

    def now(column: str) -> "pd.Series[str]":
        return per_combination(
            old.payments,
            ["project_number", "project"],
            lambda number, name: present.get(number_key(number or name or ""), {}).get(column),
        )

    was = old.payments
    payments = was.assign(
        project=now("project").fillna(as_text(was["project"])),
        manager=as_text(was["manager"]).fillna(now("manager")),
    )
    return replace(old, payments=payments)


def held_positions(portfolio: Portfolio) -> set[int]:
    return set(np.flatnonzero(portfolio.payments["payment_state"] == "held").tolist())
