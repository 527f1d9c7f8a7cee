"""Collects every payment's checklist into one table of lines."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from kit.domain import tables
from kit.domain.columns import typed
from kit.domain.masks import all_null, among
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
        self._counts: dict[int, int] = {}  # by payment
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
                elif (item := line.item or self._implied.for_line(payment, on_file, line)).id not in needed:
                    needed.add(self._need(payment.id, item, line.wanted, None))
            named = filter(due.is_due, self._implied.named_by_memos(payment))
            needed.update([item.id for item in (*on_file.standing, *named)])
        items = sorted(needed.union(on_file.ids) if is_listed else needed.difference(on_file.ids))
        self._counts[payment.id] = len(items)
        self._items += items
        self._is_due += map(needed.__contains__, items)

    def table(self, items: pd.DataFrame) -> pd.DataFrame:
        """What is in hand, and cannot expire, counts whether or not it is due."""
        is_settled = among(items["flag_status"], CLEARED_FLAGS) & all_null(items, "expires_on")
        payments = np.repeat(np.array(list(self._counts), np.int64), list(self._counts.values()))
        at = np.array(self._items, np.int64)

        def of_lines(values: Mapping[tuple[int, int], object], dtype: str) -> Any:
            pairs = pd.Index([payment * len(items) + item for payment, item in values], np.int64)
            return typed([*values.values(), None], dtype).take(pairs.get_indexer(payments * len(items) + at))

        periods = {pair: str(own[0].period) for pair, own in self.narrowed.items() if own[0].period}
        return tables.table(
            LINES,
            {
                "payment": payments,
                "item": at,
                "is_needed": np.array(self._is_due, bool) | is_settled[at],
                "served_by": of_lines(self._served_by, "Int64"),
                "period": of_lines(periods, "category"),
            },
        )

    def _need(
        self, payment: int, item: ItemRow, wanted: Requirement | None, in_place_of: ItemRow | None
    ) -> int:
        if in_place_of:
            self._served_by[payment, in_place_of.id] = item.id
        elif wanted and wanted != item.requirement:
            self.narrowed[payment, item.id].append(wanted)
        return item.id
