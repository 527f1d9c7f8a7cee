"""What an office's own files show of the waivers that it asks for."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

import pandas as pd

from kit.domain.requirement import Period
from kit.link.checklist.holds import Hold
from kit.link.checklist.on_file import NeededItem
from kit.reasons.requirements import Requirements

_PROGRESS_OR_FINAL = re.compile(r"(?i)progress|partial|interim|final")


class WaiverHabits(NamedTuple):
    final: NeededItem | None  # what a final invoice owes, where its payee has only progress waivers
    months_in_arrears: Collection[Period]

    @classmethod
    def of(cls, items: pd.DataFrame, holds: Sequence[Hold], requirements: Requirements) -> Self:
        return cls(_final_waiver(items, requirements), _months_in_arrears(holds, requirements))


def _final_waiver(items: pd.DataFrame, requirements: Requirements) -> NeededItem | None:
    """An office that heads a waiver "progress" or "final" asks for both. Any other does so in a hold."""
    written = items["requirement"].dropna().unique()
    kinds = (requirements.named_in(text)[0] for text in written if _PROGRESS_OR_FINAL.search(text))
    is_tracked = any(kind and requirements.is_waiver(kind.item_class) for kind in kinds)
    found = requirements.exactly("conditional_final")
    is_due = found and requirements.due(found) == "final_invoice"
    return NeededItem(found, only_if_named=not is_tracked) if found and is_due else None


def _months_in_arrears(holds: Sequence[Hold], requirements: Requirements) -> set[Period]:
    """Those whose invoices are held for the waiver of the month before, and never for their own."""
    asked = {
        (invoice.month, one.period.month)
        for invoice, reasons in holds
        for row in reasons
        for one in (row.reading.asks if row.reading else ())
        if one.period and requirements.is_waiver(one.item_class) and not requirements.is_suppliers(one)
    }
    return {month for month, other in asked if other == month.month_before and (month, month) not in asked}
