"""Collects every payment's checklist into one table of lines."""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from kit.domain import tables
from kit.domain.columns import Ints, typed
from kit.domain.masks import all_null, among, marked
from kit.domain.records import CLEARED_FLAGS
from kit.domain.requirement import Requirement
from kit.link.checklist.citations import Citation
from kit.link.checklist.due import Due
from kit.link.checklist.implied import ImpliedItems
from kit.link.portfolio import LINES

# By payment and item: what is wanted of an item that is broader, as "insurance" is than workers' comp.
Narrowed = Mapping[tuple[int, int], Sequence[Requirement]]


class _Pairs:
    """Of a payment and an item."""

    def __init__(self) -> None:
        self._payments, self._counts, self._items = array("q"), array("q"), array("q")

    def add(self, payment: int, items: list[int]) -> None:
        self._payments.append(payment)
        self._counts.append(len(items))
        self._items.fromlist(items)

    def keys(self, item_count: int) -> Ints:
        """A number for each pair, which sorts by payment and then by item."""
        return np.asarray(np.repeat(self._payments, self._counts) * item_count + np.asarray(self._items))


class Lines:
    def __init__(self, implied: ImpliedItems) -> None:
        self._implied = implied
        self._due, self._on_file = _Pairs(), _Pairs()
        self._served_by: dict[tuple[int, int], int] = {}
        self.narrowed: defaultdict[tuple[int, int], list[Requirement]] = defaultdict(list)

    def add(self, due: Due, citations: Sequence[Citation], *, is_listed: bool) -> None:
        """A payment that `is_listed` in a hold report has a whole checklist. Any other has its own items."""
        payment, on_file = due.invoice.payment, due.on_file
        needed = {one.item.id for one in citations if one.item}
        for one in citations:
            if one.item and one.in_place_of:
                self._served_by[payment.id, one.in_place_of.id] = one.item.id
            elif one.item and one.wanted and one.wanted != one.item.requirement:
                self.narrowed[payment.id, one.item.id].append(one.wanted)
        if not is_listed:
            self._due.add(payment.id, list(needed.difference(on_file.ids)))
            return
        for line in due.lines:
            item = line.served_by or line.item or self._implied.for_line(payment, on_file, line)
            if line.served_by and line.item:
                self._served_by[payment.id, line.item.id] = item.id
            elif line.wanted != item.requirement and not line.served_by and item.id not in needed:
                self.narrowed[payment.id, item.id].append(line.wanted)
            needed.add(item.id)
        named = [item.id for item in self._implied.named_by_memos(payment) if due.is_due(item)]
        self._due.add(payment.id, [*needed, *named, *on_file.standing_ids])
        self._on_file.add(payment.id, on_file.ids)

    def table(self, items: pd.DataFrame) -> pd.DataFrame:
        """What is in hand, and cannot expire, counts whether or not it is due."""
        is_settled = among(items["flag_status"], CLEARED_FLAGS) & all_null(items, "expires_on")
        due = self._due.keys(len(items))
        keys = np.sort(np.concatenate([due, self._on_file.keys(len(items))]))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        payment, item = np.divmod(keys, len(items))

        def of_lines(values: Mapping[tuple[int, int], object], dtype: str) -> Any:
            given = pd.Index([payment * len(items) + item for payment, item in values], dtype="int64")
            return typed([*values.values(), None], dtype).take(given.get_indexer(pd.Index(keys)))

        periods = {pair: str(own[0].period) for pair, own in self.narrowed.items() if own[0].period}
        columns = {
            "payment": payment,
            "item": item,
            "is_needed": marked(np.searchsorted(keys, due), len(keys)) | is_settled[item],
            "served_by": of_lines(self._served_by, "Int64"),
            "period": of_lines(periods, "category"),
        }
        return tables.table(LINES, columns)
