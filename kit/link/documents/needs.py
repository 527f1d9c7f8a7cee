"""What each held payment needs of each item on its checklist. Documents are compared with these."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from kit.domain.columns import values_at
from kit.domain.plain_values import python_rows
from kit.domain.records import Flag
from kit.domain.requirement import Requirement
from kit.link.checklist.holding import Holding
from kit.link.context import Context
from kit.link.portfolio import REQUIREMENT

_PAIR = ["payment", "item"]
_OF_PAYMENT = ["payee", "job", "project", "project_number", "hold_set_on"]
_OF_ITEM = [*REQUIREMENT, "flag_status", "expires_on", "last_verified", "cancelled_on", "expiry_on_file"]


class Need(NamedTuple):
    payment: int
    item: int
    cited: bool
    payee: int | None
    job: str | None
    project: str | None
    project_number: str | None
    hold_set_on: date | None
    wanted: Requirement  # the item's own, or else the narrower one that the hold or the invoice needs
    through: date | None  # the day that a waiver must run through
    is_whole_class: bool  # the item itself names no part
    is_periodic: bool  # it is owed for each job and period, as a waiver and a payroll are
    flag_status: Flag | None
    expires_on: date | None
    last_verified: date | None
    cancelled_on: date | None
    expiry_on_file: date | None  # before any cancellation

    @property
    def one_document(self) -> tuple[Requirement, str | None]:
        """Tells apart the documents that one item needs: two coverages, two months, or a waiver per job."""
        return self.wanted, self.job if self.is_periodic else None

    @property
    def wants_a_newer_copy(self) -> bool:
        """Whether a document must be newer than the last check, since nothing else shows that it is new."""
        return self.flag_status == "deficient" or (self.is_periodic and self.wanted.period is None)


class Needs:
    """Only the payees that sent a document are looked at, since a portfolio may be large."""

    def __init__(self, holding: Holding, context: Context) -> None:
        payments, items, lines, citations = holding[:4]
        self._holding, self._context = holding, context
        rows = lines.loc[lines["is_needed"], _PAIR].merge(
            citations[_PAIR].dropna().assign(cited=True), how="left"
        )
        rows = rows.assign(
            **{name: values_at(payments[name], rows["payment"]) for name in (*_OF_PAYMENT, "payment_state")},
            **{name: values_at(items[name], rows["item"]) for name in _OF_ITEM},
            cited=rows["cited"].eq(True),
        )
        is_settled = rows["payment_state"].isin(["released", "not_held"]) | (rows["flag_status"] == "waived")
        self._rows = rows[~is_settled].dropna(subset="item_class")
        self._positions = self._rows.groupby("payee").indices
        self.of_payee, self.cited = cache(self._of_payee), cache(self._cited)
        self.of_suppliers = cache(self._of_suppliers)

    def _of_payee(self, payee: int) -> Sequence[Need]:
        return self._needs(self._rows.iloc[self._positions.get(payee, [])])

    def _cited(self) -> Sequence[Need]:
        return self._needs(self._rows[self._rows["cited"]])

    def _of_suppliers(self) -> Sequence[Need]:
        return self._needs(self._rows.dropna(subset="supplier"))

    def _needs(self, rows: pd.DataFrame) -> list[Need]:
        return [need for row in python_rows(rows) for need in self._needs_in(row)]

    def _needs_in(self, row: dict[str, Any]) -> Iterator[Need]:
        own = self._context.requirement(*(row[name] for name in REQUIREMENT))
        invoice = self._holding.invoices.get(row["payment"])
        for narrow in dict.fromkeys(self._holding.narrowed.get((row["payment"], row["item"]), [own])):
            wanted = own._replace(part=own.part or narrow.part, period=own.period or narrow.period)
            period = wanted.period
            values: dict[str, Any] = row | {
                "wanted": wanted,
                "through": period and (invoice.last_day_of(period) if invoice else period.end),
                "is_whole_class": own.part is None,
                "is_periodic": self._context.requirements.is_periodic(own.item_class),
            }
            yield Need(*(values[name] for name in Need._fields))
