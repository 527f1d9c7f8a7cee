"""What is on file for a payment, sorted by kind. A payee's payments on one job share it."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from kit.domain.requirement import Requirement
from kit.link.checklist.rows import ItemRow
from kit.reasons.requirements import Requirements


class NeededItem(NamedTuple):
    """One thing that an invoice needs."""

    wanted: Requirement  # may be narrower than the item: November's waiver, of one that has no period
    item: ItemRow | None = None  # None if the files have nothing for it
    served_by: ItemRow | None = None  # a later or stronger waiver that is in hand
    seen_at: ItemRow | None = None  # with no item: the cell whose through date falls short
    only_if_named: bool = False  # the office does not track it, so it is due only if the hold asks for it


class Series:
    """The items of one kind and supplier, such as a payee's conditional waivers."""

    def __init__(self, kind: Requirement, items: Sequence[ItemRow], requirements: Requirements) -> None:
        self.kind, self.items, self.rule = kind, items, requirements.due(kind)
        self.through = [item for item in items if item.is_through]
        self.undated = [item for item in items if item.period is None and not item.is_through]
        self.dated = [(item.period, item) for item in items if item.period and not item.is_through]
        self.months = {period.month for period, _ in self.dated}


class OnFile:
    def __init__(
        self,
        items: Sequence[ItemRow],
        requirements: Requirements,
        for_other_jobs: Collection[Requirement] = (),
        for_other_invoices: Collection[Requirement] = (),
        unmatched: Sequence[ItemRow] = (),
    ) -> None:
        """The payee has those kinds for other jobs and invoices too.

        `unmatched` are its items under subcontracts, where the payment names none.
        """
        self.items, self.unmatched, self._requirements = items, unmatched, requirements
        self.for_other_jobs, self.for_other_invoices = for_other_jobs, for_other_invoices
        self.standing: list[ItemRow] = []  # due for every invoice, as insurance is
        self.of_class: dict[str, list[ItemRow]] = {}
        of_kind: dict[Requirement, list[ItemRow]] = {}
        for item in items:
            self.of_class.setdefault(item.requirement.item_class, []).append(item)
            if item.period is None and requirements.due(item.requirement) == "always":
                self.standing.append(item)
            else:
                of_kind.setdefault(item.series, []).append(item)
        self.series = {kind: Series(kind, own, requirements) for kind, own in of_kind.items()}
        self.ids = [item.id for item in items]
        self.suppliers = tuple({item.series.supplier: None for item in items if item.series.supplier})

    @cached_property
    def own_waivers(self) -> list[ItemRow]:
        """The payee's, and not its suppliers'."""
        known = self._requirements
        own = (
            one
            for kind, one in self.series.items()
            if known.is_waiver(kind.item_class) and not known.is_suppliers(kind)
        )
        return [item for series in own for item in series.items]

    @cached_property
    def for_an_invoice(self) -> list[ItemRow]:
        """Those of its waivers that give an invoice's number or amount."""
        return [
            one for one in self.own_waivers if one.draw_invoice or one.draw_cents or one.scope == "payment"
        ]

    @cached_property
    def waiver_elsewhere(self) -> Requirement | None:
        """What the payee gives for each invoice on other jobs or invoices, if it has none here."""
        if any(series.rule == "billing_period" for series in self.series.values()):
            return None
        elsewhere = (*self.for_other_jobs, *self.for_other_invoices)
        return min(
            (kind for kind in elsewhere if self._requirements.due(kind) == "billing_period"),
            key=str,
            default=None,
        )
