"""The items that payments may need, as plain rows. Those of one payee are made at a time, to save memory."""

from collections.abc import Collection
from dataclasses import fields
from itertools import starmap

import numpy as np
import pandas as pd

from kit.domain.columns import Ints
from kit.domain.grouping import Distinct
from kit.domain.masks import all_null, among, marked
from kit.domain.plain_values import python_objects
from kit.domain.requirement import Requirement
from kit.link.checklist.rows import ItemRow
from kit.link.context import Context
from kit.link.items.copies import Items
from kit.link.portfolio import REQUIREMENT

_NONE = np.empty(0, np.int64)


class ItemRows:
    """An item is *telling* if it may bear on how a hold is read, as a supplier's or a draw's does."""

    def __init__(self, found: Items, payments: Collection[int], context: Context) -> None:
        own, is_listed = found.own[found.own["payment"].isin(payments)], all_null(found.rows, "hold")
        ids = np.flatnonzero(is_listed | marked(own["item"], len(is_listed)))
        items, is_listed = found.rows.take(ids), is_listed[ids]
        self._cells = _cells(items, context)
        self._is_telling = ~all_null(items, "supplier", "draw_invoice", "draw_cents")
        self._is_telling |= among(items["scope"], ["subcontract", "payment"])
        self._of_payee = _by_key(items["payee"][is_listed], np.flatnonzero(is_listed))
        self._of_payment = _by_key(own["payment"], np.searchsorted(ids, own["item"]))
        self.table = items

    def of_payee(self, payee: int | None, *, only_telling: bool = False) -> list[ItemRow]:
        """Those in trackers, logs and lists."""
        return self._among(self._of_payee.get(payee, _NONE), only_telling)

    def of_payment(self, payment: int, *, only_telling: bool = False) -> list[ItemRow]:
        """Those that a register or a hold file lists under it."""
        return self._among(self._of_payment.get(payment, _NONE), only_telling)

    def _among(self, rows: Ints, only_telling: bool) -> list[ItemRow]:
        rows = rows[self._is_telling[rows]] if only_telling else rows
        return list(starmap(ItemRow, self._cells[rows].tolist()))


def _by_key(keys: "pd.Series[int]", rows: Ints) -> dict[object, Ints]:
    return {key: rows[at] for key, at in keys.groupby(keys.to_numpy(np.int64)).indices.items()}


def _cells(items: pd.DataFrame, context: Context) -> "np.ndarray[tuple[int, int], np.dtype[np.object_]]":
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
    return np.stack([added[name] if name in added else python_objects(items[name]) for name in names], axis=1)
