"""Collects every payment's checklist into one table of lines."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from kit.domain import tables
from kit.domain.records import CLEARED_FLAGS
from kit.domain.requirement import Requirement
from kit.link.checklist.citations import Citation
from kit.link.checklist.due import Due
from kit.link.checklist.implied import ImpliedItems
from kit.link.checklist.rows import ItemRow
from kit.link.portfolio import LINES

# By payment and item: what is wanted of an item that is broader, as "insurance" is than workers' comp.
Narrowed = Mapping[tuple[int, int], Sequence[Requirement]]


class Lines:
    def __init__(self, implied: ImpliedItems) -> None:
        self._implied = implied
        self._payments: list[int] = []
        self._items: list[int] = []
        self._is_due: list[bool] = []
        self._served_by: dict[tuple[int, int], int] = {}
        self.narrowed: defaultdict[tuple[int, int], list[Requirement]] = defaultdict(list)

    def add(self, due: Due, citations: Sequence[Citation], *, is_listed: bool) -> None:
        """A payment that `is_listed` in a hold report has a whole checklist. Any other has its own items."""
        payment, on_file = due.invoice.payment, due.on_file
        needed = {
            self._need(payment.id, one.item, one.wanted, one.in_place_of) for one in citations if one.item
        }
        if is_listed:
            for line in due.lines:
                if line.served_by:
                    needed.add(self._need(payment.id, line.served_by, None, line.item))
                elif (item := self._implied.for_line(payment, on_file, line)).id not in needed:
                    needed.add(self._need(payment.id, item, line.wanted, None))
            needed.update(item.id for item in on_file.standing)
            needed.update(item.id for item in self._implied.named_by_memos(payment) if due.is_due(item))
        items = sorted(needed.union(on_file.ids) if is_listed else needed.difference(on_file.ids))
        self._payments += [payment.id] * len(items)
        self._items += items
        self._is_due += map(needed.__contains__, items)

    def table(self, items: pd.DataFrame) -> pd.DataFrame:
        """What is in hand, and cannot expire, counts whether or not it is due."""
        is_settled = (items["flag_status"].isin(CLEARED_FLAGS) & items["expires_on"].isna()).to_numpy()
        at = np.array(self._items, np.int64)
        is_needed = np.array(self._is_due, bool) | is_settled[at]
        lines = tables.table(
            LINES, {"payment": np.array(self._payments, np.int64), "item": at, "is_needed": is_needed}
        )
        periods = {pair: str(own[0].period) for pair, own in self.narrowed.items() if own[0].period}
        pairs = pd.MultiIndex.from_frame(lines[["payment", "item"]])
        for name, values in (("served_by", self._served_by), ("period", periods)):
            if values:
                lines[name] = pd.Series(values).reindex(pairs).array
        return lines

    def _need(
        self, payment: int, item: ItemRow, wanted: Requirement | None, in_place_of: ItemRow | None
    ) -> int:
        if in_place_of:
            self._served_by[payment, in_place_of.id] = item.id
        elif wanted and wanted != item.requirement:
            self.narrowed[payment, item.id].append(wanted)
        return item.id
