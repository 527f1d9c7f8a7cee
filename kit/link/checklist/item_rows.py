"""The items that payments may need, as plain rows. Those of one payee are made at a time, to save memory."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import fields
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kit.domain.columns import Ints
from kit.domain.grouping import Distinct
from kit.domain.masks import all_null, among, marked
from kit.domain.plain_values import python_objects
from kit.domain.requirement import Requirement
from kit.link.checklist.rows import ItemRow
from kit.link.context import Context
from kit.link.items.copies import Items
from kit.link.portfolio import REQUIREMENT


class ItemRows:
    def __init__(self, found: Items, payments: Collection[int], context: Context) -> None:
        own, is_listed = found.own[found.own["payment"].isin(payments)], all_null(found.rows, "hold")
        ids = np.flatnonzero(is_listed | marked(own["item"], len(is_listed)))
        self.table, self._is_listed = found.rows.take(ids), is_listed[ids]
        self._columns = _columns(self.table, context)
        # Those that a register or a hold file lists under each payment.
        self.of_payment: defaultdict[int, list[ItemRow]] = defaultdict(list)
        for payment, item in zip(
            own["payment"].tolist(), self._at(np.searchsorted(ids, own["item"])), strict=True
        ):
            self.of_payment[payment].append(item)

    def of_each_payee(self, *, only_telling: bool = False) -> Iterator[tuple[int | None, list[ItemRow]]]:
        """Those in trackers, logs and lists.

        One is *telling* if it may bear on how a hold is read, as a supplier's or a draw's does.
        """
        is_telling = ~all_null(self.table, "supplier", "draw_invoice", "draw_cents")
        is_telling |= among(self.table["scope"], ["subcontract", "payment"])
        rows = np.flatnonzero(self._is_listed & (is_telling | (not only_telling)))
        in_order = rows[np.argsort(self.table["payee"].to_numpy(np.int64, na_value=-1)[rows], kind="stable")]
        return ((payee, list(own)) for payee, own in groupby(self._at(in_order), attrgetter("payee")))

    def _at(self, rows: Ints) -> Iterator[ItemRow]:
        return map(ItemRow, *(column.take(rows).tolist() for column in self._columns))


def _columns(items: pd.DataFrame, context: Context) -> list[NDArray[Any]]:
    """One for each field of `ItemRow`."""
    known = context.requirements
    written = Distinct.of(*(items[name] for name in REQUIREMENT))
    keys = Distinct([(context.requirement(*row),) for row in written.rows], written.group)

    def is_own_waiver(key: Requirement) -> bool:
        is_standing = key.period is None and known.due(key) == "always"
        return known.is_waiver(key.item_class) and not (known.is_suppliers(key) or is_standing)

    added = {
        "id": items.index.to_numpy(),
        "requirement": keys.each(lambda key: key, object),
        "series": keys.each(lambda key: key.for_period(None), object),
        "rule": keys.each(known.due, object),
        "period": keys.each(lambda key: key.period, object),
        "is_own_waiver": keys.each(is_own_waiver, bool),
        "is_column": context.comes_from(items, "tracker"),
    }
    names = (field.name for field in fields(ItemRow))
    return [added[name] if name in added else python_objects(items[name]) for name in names]
