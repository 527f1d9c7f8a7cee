"""What is on file for a payment, sorted by kind. A payee's payments on one job share it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import pairwise

from kit.domain.requirement import Period, Requirement
from kit.link.checklist.rows import ItemRow
from kit.reasons.requirements import Requirements

_WEEK = timedelta(7)


@dataclass(slots=True)
class NeededItem:
    """One thing that an invoice needs."""

    wanted: Requirement  # may be narrower than the item: November's waiver, of one that has no period
    item: ItemRow | None = None  # None if the files have nothing for it
    served_by: ItemRow | None = None  # a later or stronger waiver that is in hand
    seen_at: ItemRow | None = None  # with no item: the cell whose through date falls short
    only_if_named: bool = False  # the office does not track it, so it is due only if the hold asks for it


class Series:
    """The items of one kind and supplier, such as a payee's conditional waivers."""

    def __init__(self, items: Sequence[ItemRow]) -> None:
        self.items, self.kind, self.rule = items, items[0].series, items[0].rule
        self.through: list[ItemRow] = []
        self.undated: list[ItemRow] = []
        self.dated: list[tuple[Period, ItemRow]] = []
        self.months: set[Period] = set()
        for item in items:
            if item.is_through:
                self.through.append(item)
            elif item.period:
                self.dated.append((item.period, item))
                self.months.add(item.period.month)
            else:
                self.undated.append(item)

    @cached_property
    def skipped_weeks(self) -> list[Period]:
        """Those that have no row, between two that have."""
        ends = sorted(period.end for period, item in self.dated if not (period.is_month or item.is_column))
        gaps = (last for last, then in pairwise(ends) if then - last in (2 * _WEEK, 3 * _WEEK))
        return [Period(last + _WEEK, is_month=False) for last in gaps]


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
        self.of_class: defaultdict[str, list[ItemRow]] = defaultdict(list)
        of_kind: defaultdict[Requirement, list[ItemRow]] = defaultdict(list)
        for item in items:
            self.of_class[item.series.item_class].append(item)
            is_standing = item.period is None and item.rule == "always"
            (self.standing if is_standing else of_kind[item.series]).append(item)
        self.series = {kind: Series(own) for kind, own in of_kind.items()}
        self.ids, self.standing_ids = [item.id for item in items], [item.id for item in self.standing]
        self.suppliers = tuple({item.series.supplier: None for item in items if item.series.supplier})
        self.has_unread_periods = any(item.period_unread for item in items)
        self.waiver_elsewhere = self._waiver_elsewhere()
        self.own_waivers = [item for own in of_kind.values() for item in own if item.is_own_waiver]
        self.for_an_invoice = [  # those that give an invoice's number or amount
            one for one in self.own_waivers if one.draw_invoice or one.draw_cents or one.scope == "payment"
        ]

    @cached_property
    def has_waivers_of_several_jobs(self) -> bool:
        """Then it is not known which job the invoice is for."""
        return len({one.job for one in self.own_waivers} - {None}) > 1

    def _waiver_elsewhere(self) -> Requirement | None:
        """What the payee gives for each invoice on other jobs or invoices, if it has none here."""
        if any(series.rule == "billing_period" for series in self.series.values()):
            return None
        elsewhere = (*self.for_other_jobs, *self.for_other_invoices)
        return min(
            (kind for kind in elsewhere if self._requirements.due(kind) == "billing_period"),
            key=str,
            default=None,
        )
