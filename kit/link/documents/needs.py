"""What each held payment needs of each item that covers it. Documents are compared with these."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from kit.domain.columns import values_at
from kit.domain.plain_values import python_rows
from kit.domain.records import Flag
from kit.link.citations.finder import Citation
from kit.link.citations.holding import Holding
from kit.link.context import Context
from kit.text.periods import Period, parse_period

_PAIR = ["payment", "item"]
_OF_PAYMENT = ["payee", "job", "project", "project_number", "hold_set_on"]
_OF_ITEM = ["item_class", "part", "period", "flag_status", "expires_on", "last_verified"]


class Need(NamedTuple):
    payment: int
    item: int
    cited: bool
    payee: int | None
    job: str | None
    project: str | None
    project_number: str | None
    hold_set_on: date | None
    item_class: str
    part: str | None  # the item's own, or else the one that the hold's reason names
    period: Period | None  # the item's own, or else the reason's
    is_whole_class: bool  # the item itself names no part
    is_periodic: bool  # it is owed for each job and period, as a waiver and a payroll are
    flag_status: Flag | None
    expires_on: date | None
    last_verified: date | None

    @property
    def wanted(self) -> tuple[str | None, Period | None, str | None]:
        """Tells apart the documents that one item needs: two coverages, two months, or a waiver per job."""
        return self.part, self.period, self.job if self.is_periodic else None

    @property
    def wants_a_newer_copy(self) -> bool:
        """Whether a document must be newer than the last check, since nothing else shows that it is new."""
        return self.flag_status == "deficient" or (self.is_periodic and self.period is None)


class Needs:
    """Only the payees that sent a document are looked at, since a portfolio may be large."""

    def __init__(self, holding: Holding, context: Context) -> None:
        payments, items, covers, citations, narrow_citations = holding
        self._narrow: defaultdict[tuple[int, int | None], list[Citation]] = defaultdict(list)
        for one in narrow_citations:
            self._narrow[one.payment, one.item].append(one)
        rows = covers[_PAIR].merge(citations[_PAIR].dropna().assign(cited=True), how="left")
        rows = rows.assign(
            **{name: values_at(payments[name], rows["payment"]) for name in (*_OF_PAYMENT, "payment_state")},
            **{name: values_at(items[name], rows["item"]) for name in _OF_ITEM},
            cited=rows["cited"].eq(True),
        )
        is_settled = rows["payment_state"].isin(["released", "not_held"]) | (rows["flag_status"] == "waived")
        self._rows, self._context = rows[~is_settled].dropna(subset="item_class"), context
        self._positions = self._rows.groupby("payee").indices
        self.of_payee, self.cited = cache(self._of_payee), cache(self._cited)

    def _of_payee(self, payee: int) -> Sequence[Need]:
        return self._needs(self._rows.iloc[self._positions.get(payee, [])])

    def _cited(self) -> Sequence[Need]:
        return self._needs(self._rows[self._rows["cited"]])

    def _needs(self, rows: pd.DataFrame) -> list[Need]:
        return [need for row in python_rows(rows) for need in self._needs_in(row)]

    def _needs_in(self, row: dict[str, Any]) -> Iterator[Need]:
        period = row["period"] and parse_period(row["period"], self._context.usual_day)
        narrow = self._narrow.get((row["payment"], row["item"]), ())
        for part, asked_period in [(one.asked_part, one.asked_period) for one in narrow] or [(None, None)]:
            values: dict[str, Any] = row | {
                "part": row["part"] or part,
                "period": period or asked_period,
                "is_whole_class": row["part"] is None,
                "is_periodic": self._context.requirements.is_periodic(row["item_class"]),
            }
            yield Need(*(values[name] for name in Need._fields))
