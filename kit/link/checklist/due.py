"""What is due for one invoice, by the policy's rule for each kind of requirement."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from kit.domain.names import invoice_key
from kit.domain.requirement import SERVED_BY, WAIVER, Period, Requirement
from kit.link.checklist.invoices import Invoice
from kit.link.checklist.listed_items import OnFile
from kit.link.checklist.rows import ItemRow
from kit.reasons.requirements import Requirements

_REST_OF_A_WEEK = timedelta(6)
_SAME_WEEK = timedelta(3)  # a memo's Saturday and a log's Sunday


class ChecklistLine(NamedTuple):
    """One thing that an invoice needs."""

    wanted: Requirement  # may be narrower than the item: November's waiver, of one that has no period
    item: ItemRow | None = None  # None if the files have nothing for it
    served_by: ItemRow | None = None  # a later or stronger waiver that is in hand
    seen_at: ItemRow | None = None  # with no item: the cell whose through date falls short
    only_if_named: bool = False  # the tracker has no column for this month, so the office does not ask for it


class StillHeld(NamedTuple):
    """A payee's invoices on one job that have not been paid."""

    months: Collection[Period] = ()
    numbers: Collection[str] = ()

    @classmethod
    def of(cls, invoices: Sequence[Invoice]) -> "StillHeld":
        months = {one.period.month for one in invoices if one.period}
        return cls(months, {invoice_key(one.payment.invoice or "") for one in invoices})


class Due:
    def __init__(
        self, invoice: Invoice, on_file: OnFile, held: StillHeld, requirements: Requirements
    ) -> None:
        self.invoice, self.on_file, self._held, self._requirements = invoice, on_file, held, requirements
        self.by_kind: defaultdict[Requirement, list[ItemRow]] = defaultdict(list)
        for item in on_file.items:
            self.by_kind[item.requirement.for_period(None)].append(item)

    @cached_property
    def lines(self) -> list[ChecklistLine]:
        return [line for line in self.lines_if_named if not line.only_if_named]

    @cached_property
    def lines_if_named(self) -> list[ChecklistLine]:
        lines = [line for kind, items in self.by_kind.items() for line in self._by_rule(kind, items)]
        return [*lines, *self._tracked_elsewhere()]

    def is_due(self, item: ItemRow) -> bool:
        """For an item that is not among those on file."""
        return any(line.item for line in self._by_rule(item.requirement.for_period(None), [item]))

    def usual_period(self, kind: Requirement) -> Period | None:
        """The period that this invoice needs it for, where the files do not list periods."""
        rule = self._requirements.due(kind)
        if self.invoice.period is None or rule not in ("billing_period", "paid_periods", "period_before"):
            return None
        return self._needed_period(kind)

    def for_period(self, kind: Requirement, period: Period) -> list[ChecklistLine]:
        """The lines that show whether the payee has sent this for that period, due or not."""
        items, wanted = self.by_kind.get(kind, []), kind.for_period(period)
        own = [item for item in items if self._is_for(item, wanted)]
        if reaching := [item for item in items if item.is_through and self._reaches(item, wanted)]:
            return [ChecklistLine(reaching[0].requirement, reaching[0])]
        if own:
            return [self._served(ChecklistLine(item.requirement, item), period) for item in own]
        if undated := [item for item in items if item.is_through and item.period is None]:
            return [self._served(ChecklistLine(wanted, item), period) for item in undated]
        seen_at = next((item for item in items if item.is_through), None)
        return [self._served(ChecklistLine(wanted, seen_at=seen_at), period)]

    def _by_rule(self, kind: Requirement, items: Sequence[ItemRow]) -> list[ChecklistLine]:
        rule, invoice = self._requirements.due(kind), self.invoice
        if rule == "when_named" or (rule == "final_invoice" and not invoice.is_final):
            return []
        if rule == "billing_period" and invoice.is_final and self._tracks_finals(kind):
            return []
        if rule in ("always", "final_invoice"):
            return [
                ChecklistLine(item.requirement, item)
                for item in items
                if rule != "always" or self._has_come(item)
            ]
        undated = [item for item in items if item.period is None and not item.is_through]
        listed = [item for item in items if item.period and not item.is_through]
        lines = [
            ChecklistLine(
                item.requirement if item.period_unread else kind.for_period(self.usual_period(kind)), item
            )
            for item in undated
            if rule != "paid_periods" or self._was_paid(item)
        ]
        if rule == "period_before" or any(item.is_through for item in items):
            is_dated = len(undated) < len(items) and not any(item.scope == "payment" for item in undated)
            return lines + self.for_period(kind, self._needed_period(kind)) * is_dated
        if rule == "billing_period":
            return lines + self._billing_period(kind, listed, has_own=bool(lines))
        if rule == "paid_periods":
            return lines + [ChecklistLine(item.requirement, item) for item in listed if self._was_paid(item)]
        return lines + self._each_period(kind, listed)

    def _billing_period(
        self, kind: Requirement, listed: Sequence[ItemRow], *, has_own: bool
    ) -> list[ChecklistLine]:
        invoice = self.invoice
        own = [item for item in listed if invoice.place_of(item) == "this"]
        if invoice.period is None:
            return [ChecklistLine(item.requirement, item) for item in listed if self._has_come(item)]
        # A payment that names no job may be on any of its payee's.
        is_logged = own and {item.job for item in listed} - {None} <= {item.job for item in own}
        if is_logged or has_own or not listed:
            return [self._served(ChecklistLine(item.requirement, item), invoice.month) for item in own]
        return [*(ChecklistLine(item.requirement, item) for item in own), self._missing(kind, listed)]

    def _each_period(self, kind: Requirement, listed: Sequence[ItemRow]) -> list[ChecklistLine]:
        invoice = self.invoice
        lines = [ChecklistLine(item.requirement, item) for item in listed if self._has_come(item)]
        is_logged = any(item.period and item.period.month == invoice.month for item in listed)
        if listed and invoice.period and not (is_logged or invoice.is_final):
            return [*lines, self._missing(kind, listed)]
        return lines

    def _tracked_elsewhere(self) -> Iterator[ChecklistLine]:
        """A payee who gives a waiver for other jobs or invoices owes one for this invoice too."""
        due = self._requirements.due
        elsewhere = {*self.on_file.for_other_jobs, *self.on_file.for_other_invoices}
        kinds = sorted((kind for kind in elsewhere if due(kind) == "billing_period"), key=str)
        is_tracked_here = any(due(kind) == "billing_period" for kind in self.by_kind)
        if not kinds or self.invoice.period is None or is_tracked_here:
            return
        if not (self.invoice.is_final and self._tracks_finals(kinds[0])):
            yield self._missing(kinds[0])

    def _missing(self, kind: Requirement, listed: Sequence[ItemRow] = ()) -> ChecklistLine:
        """Some trackers go only up to the month before the one that is billed."""
        month = self.invoice.month
        last = max((item.period.month.end for item in listed if item.period), default=None)
        lags = last == month.month_before.end and all(item.is_column for item in listed)
        is_complete = not any(
            one.is_flagged and one.period and one.period.month.end == last for one in listed
        )
        return self._served(ChecklistLine(kind.for_period(month), only_if_named=lags and is_complete), month)

    def _needed_period(self, kind: Requirement) -> Period:
        rule, month = self._requirements.due(kind), self.invoice.month
        if rule not in ("paid_periods", "period_before"):
            return month
        month = month.month_before
        while rule == "paid_periods" and month in self._held.months:
            month = month.month_before
        return month

    def _has_come(self, item: ItemRow) -> bool:
        """Whether its period ends by this invoice's. If that is unknown, a blank goes by the hold date."""
        if item.period is None or item.id in self.invoice.own_waivers:
            return True
        if (ours := self.invoice.period) is None:
            return not item.blank or item.period.end <= self.invoice.day
        return item.period.end <= (ours.month if item.period.is_month else ours).end

    def _was_paid(self, item: ItemRow) -> bool:
        place = self.invoice.place_of(item)
        if item.unpaid or place in ("this", "later") or item.draw_invoice in self._held.numbers:
            return False
        if item.period is None:
            return True
        is_held = item.period.month in self._held.months and not item.draw_invoice
        return self._has_come(item) and not is_held and not self._was_not_billed(item, item.period)

    def _was_not_billed(self, item: ItemRow, period: Period) -> bool:
        """A month with no waiver of any kind, followed by one that was paid, had no invoice."""
        if not item.blank or item.draw_cents:
            return False
        alike = [one for one in self._own_waivers if one.period and one.period.month == period.month]
        later = (one for one in self.by_kind.get(item.requirement.for_period(None), ()) if one.is_in_hand)
        is_followed = any(one.period and one.period.end > period.end for one in later)
        return len(alike) > 1 and all(one.blank for one in alike) and is_followed

    def _tracks_finals(self, kind: Requirement) -> bool:
        """Whether a final waiver is on the checklist, to stand for the last progress waiver."""
        finals = (
            one for one in self._own_waivers if self._requirements.due(one.requirement) == "final_invoice"
        )
        return self._requirements.is_waiver(kind.item_class) and any(finals)

    @cached_property
    def _own_waivers(self) -> list[ItemRow]:
        is_waiver = self._requirements.is_waiver
        return [
            item
            for item in self.on_file.items
            if is_waiver(item.requirement.item_class)
            and not self._requirements.is_suppliers(item.requirement)
        ]

    def _is_for(self, item: ItemRow, wanted: Requirement) -> bool:
        ours, theirs = wanted.period, item.period
        if item.id in self.invoice.own_waivers and self.invoice.period and ours:
            return ours.month == self.invoice.month
        if ours is None or theirs is None or item.is_through:
            return False
        if ours.month == self.invoice.month and item.draw_invoice and self.invoice.own_waivers:
            return False  # another invoice of the same month
        return ours.overlaps(theirs) or abs(ours.end - theirs.end) <= _SAME_WEEK

    def _reaches(self, item: ItemRow, wanted: Requirement) -> bool:
        """Whether it is in hand, and runs through the wanted period or beyond."""
        if not (item.is_in_hand and item.period and wanted.period):
            return False
        last_day = self.invoice.last_day_of(wanted.period)
        if wanted.period.is_month and self._requirements.due(wanted) == "each_period":
            last_day -= _REST_OF_A_WEEK
        return item.period.end >= last_day

    def _served(self, line: ChecklistLine, period: Period) -> ChecklistLine:
        """A later waiver serves for a conditional one or a supplier's, and so does a stronger one."""
        item, kind, requirements = line.item, line.wanted.for_period(None), self._requirements
        if not requirements.is_waiver(kind.item_class) or (
            item and item.flag_status not in ("not_received", "open")
        ):
            return line
        if len({one.job for one in self._own_waivers} - {None}) > 1:
            return line  # it is not known which job the invoice is for
        if requirements.is_suppliers(kind):
            later = (one for one in self.by_kind.get(kind, ()) if one.period and one.period.end > period.end)
            return line._replace(served_by=next((one for one in later if one.is_in_hand), None))
        if requirements.due(kind) != "billing_period":
            return line
        return line._replace(
            served_by=next((one for one in self._own_waivers if self._serves(one, kind, period)), None)
        )

    def _serves(self, waiver: ItemRow, kind: Requirement, period: Period) -> bool:
        wanted, given = (self._requirements.trade_name(one) for one in (kind, waiver.requirement))
        if given not in SERVED_BY.get(wanted, {given}) and (wanted, given) != ("conditional", WAIVER):
            return False
        if waiver.period is None:
            return waiver.is_in_hand and given in SERVED_BY["final"]
        is_earlier = period.month == self.invoice.month and self.invoice.place_of(waiver) == "earlier"
        return self._reaches(waiver, kind.for_period(period)) and not is_earlier
