"""Collects every hold's citations into one table, and the faults that the holds find with items."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import pandas as pd

from kit.domain import tables
from kit.domain.names import ref_key
from kit.domain.requirement import Requirement
from kit.link.checklist.citations import Citation
from kit.link.checklist.faults import Complaint
from kit.link.checklist.rows import PaymentRow
from kit.link.portfolio import CITATIONS, REQUIREMENT

_COLUMNS = ("payment", "item", "item_ref", "record_unknown", "only_after", *REQUIREMENT)
_NOTHING_WANTED = Requirement("").columns.values()


class Cited:
    def __init__(self) -> None:
        self._cells: list[Any] = []  # row after row
        self.complaints: list[Complaint] = []

    def add(self, payment: PaymentRow, citations: Sequence[Citation]) -> None:
        """One for each item. One that always counts is preferred to one that counts only after expiry."""
        kept: dict[object, Citation] = {}
        for one in citations:
            key = one.item.id if one.item else ref_key(one.name or "")
            if key not in kept or (kept[key].only_after and not one.only_after):
                kept[key] = one
            is_faulted = one.fault != "missing" or (one.item and one.item.flag_status is None)
            if one.item and one.fault and is_faulted and payment.may_be_held:
                said_on = payment.hold_set_on or payment.first_listed or date.today()
                self.complaints.append(Complaint(one.item.id, one.fault, said_on, bool(payment.hold_set_on)))
        for one in kept.values():
            wanted = one.wanted.columns.values() if one.wanted and not one.item else _NOTHING_WANTED
            self._cells += payment.id, one.item and one.item.id, one.name, one.record_unknown, one.only_after
            self._cells += wanted

    def table(self) -> pd.DataFrame:
        return tables.table(
            CITATIONS, {name: self._cells[at :: len(_COLUMNS)] for at, name in enumerate(_COLUMNS)}
        )
