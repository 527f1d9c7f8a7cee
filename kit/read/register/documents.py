"""A document log: the latest document that belongs to an item is that item's evidence."""

import numpy as np
import pandas as pd

from kit.read.register import values
from kit.read.register.arrays import BLANK, UNKNOWN, Ints, any_in, first_rows, groups, stated
from kit.read.register.owners import keys_of, read_classes, read_listed_owners, read_periods, read_references
from kit.read.register.table import Table


class DocumentLog:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._documents = read_listed_owners(table).assign(
            item_key=keys_of(read_references(table, "item_ref")),
            item_class=read_classes(table),
            period=read_periods(table),
        )
        self._received = values.read_dates(table, "evidence_received")
        self._placed = ~stated(self._documents["payee_name"])  # those are reported already
        table.report(
            self._received == BLANK,
            "warning",
            "This document has no date, so it does not count as received. Fill the date in if it was.",
        )

    def add_evidence(self, items: pd.DataFrame, table: Table) -> pd.DataFrame:
        """The items of `table`, each with its latest document where that is later than its own evidence."""
        items = items.assign(item_key=keys_of(items["item_ref"]), no_evidence_log=False)
        shared = [name for name in ("subcontract", "period") if name in table and name in self._table]
        referenced = self._documents["item_key"].notna().to_numpy() & ("item_ref" in table)
        classed = stated(self._documents["item_class"]) & ~referenced
        # A document may be filed under an invoice while its item covers them all.
        of_payment = self._documents["payment_key"].notna().to_numpy() & ("application_ref" in table)
        for naming, named in (("item_key", referenced), ("item_class", classed)):
            keys = ["payee_name", naming, *shared]
            self._add(items, named & of_payment, [*keys, "payment_key"])
            self._add(items, named & ~of_payment, keys)
            if of_payment.any():
                self._add(items, named & of_payment, keys, only=items["payment_key"].isna().to_numpy())
        return items

    def report_unplaced(self) -> None:
        self._table.report(
            ~self._placed,
            "warning",
            "This document fits no item, so it is evidence for none. It needs the same payee, subcontract, "
            "requirement and period as its item.",
        )

    def _add(
        self, items: pd.DataFrame, chosen: np.ndarray, keys: list[str], only: np.ndarray | None = None
    ) -> None:
        rows = np.flatnonzero(chosen)
        if not len(rows):
            return
        rows = rows[np.argsort(_lateness(self._received[rows]), kind="stable")[::-1]]
        both = pd.concat([self._documents[keys].take(rows), items[keys]], ignore_index=True)
        group = groups(
            *(both[key] if both[key].dtype == "int64" else both[key].factorize()[0] for key in keys)
        )
        of_document, of_item = group[: len(rows)], group[len(rows) :]
        wanted = np.ones(len(items), bool) if only is None else only
        self._placed[rows] |= any_in(of_item, wanted, len(group))[of_document]

        latest = first_rows(group, np.arange(len(group)) < len(rows))[of_item]
        received = self._received[rows[latest]]
        later = (
            wanted & (latest >= 0) & (_lateness(received) > _lateness(items["evidence_received"].to_numpy()))
        )
        items.loc[later, "evidence_received"] = received[later]
        items.loc[later, "evidence_line"] = self._table.lines[rows[latest[later]]]
        items.loc[later, "evidence_source"] = self._table.directory.sources.number(self._table.source)


def _lateness(days: Ints) -> Ints:
    """A date that cannot be read might be the latest of all."""
    return np.where(days == UNKNOWN, np.iinfo(np.int64).max, np.maximum(days, BLANK))
