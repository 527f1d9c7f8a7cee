"""What is due for one invoice, by the policy's rule for each kind of requirement."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property

from kit.domain.names import invoice_key
from kit.domain.requirement import SERVED_BY, WAIVER, Period, Requirement
from kit.link.checklist.habits import WaiverHabits
from kit.link.checklist.invoices import Invoice
from kit.link.checklist.on_file import NeededItem, OnFile, Series
from kit.link.checklist.rows import ItemRow
from kit.reasons.requirements import Requirements

_REST_OF_A_WEEK = timedelta(6)
_SAME_WEEK = timedelta(3)  # a memo's Saturday and a log's Sunday


class StillHeld:
    """A payee's invoices on one job that have not been paid."""

    def __init__(self, invoices: Sequence[Invoice] = ()) -> None:
        self._invoices = invoices
        self.months = {one.month for one in invoices if one.period}

    @cached_property
    def numbers(self) -> set[str]:
        return {invoice_key(one.payment.invoice or "") for one in self._invoices}


class Due:
    """The lines that go by the invoice. What is always due is `OnFile.standing`."""

    def __init__(
        self,
        invoice: Invoice,
        on_file: OnFile,
        held: StillHeld,
        requirements: Requirements,
        habits: WaiverHabits,
    ) -> None:
        self._habits, final = habits, habits.final
        self.invoice, self.on_file, self._held, self._requirements = invoice, on_file, held, requirements
        self.lines_if_named: list[NeededItem] = []
        for series in on_file.series.values():
            self.lines_if_named += self._by_rule(series)
        # A payee who gives a waiver for other jobs or invoices owes one for this invoice too.
        if (kind := on_file.waiver_elsewhere) and invoice.period and not self._final_stands_for(kind):
            self.lines_if_named.append(self._missing(kind))
        if final and invoice.is_final and on_file.own_waivers and not self._final_stands_for(final.wanted):
            self.lines_if_named.append(final)
        self.lines = [line for line in self.lines_if_named if not line.only_if_named]

    @property
    def everything(self) -> list[NeededItem]:
        return [*map(_line, self.on_file.standing), *self.lines]

    def is_due(self, item: ItemRow) -> bool:
        """For an item that is not among those on file."""
        return any(line.item for line in self._by_rule(Series([item])))

    def usual_period(self, kind: Requirement) -> Period | None:
        """The period that this invoice needs it for, where the files do not list periods."""
        rule = self._requirements.due(kind)
        if self.invoice.period is None or rule not in ("billing_period", "paid_periods", "period_before"):
            return None
        return self._needed_period(kind)

    def for_period(self, series: Series, period: Period) -> list[NeededItem]:
        """The lines that show whether the payee has sent this for that period, due or not."""
        wanted = series.kind.for_period(period)
        for item in series.through:
            if self._reaches(item, wanted):
                return [_line(item)]
        if own := [item for item in series.items if self._is_for(item, wanted)]:
            return [self._served(_line(item), period) for item in own]
        if undated := [item for item in series.through if item.period is None]:
            return [self._served(NeededItem(wanted, item), period) for item in undated]
        return [self._served(NeededItem(wanted, seen_at=next(iter(series.through), None)), period)]

    def _by_rule(self, series: Series) -> list[NeededItem]:
        kind, rule = series.kind, series.rule
        if rule == "when_named" or (rule == "billing_period" and self._final_stands_for(kind)):
            return []
        if rule == "final_invoice":
            return list(map(_line, series.items)) if self.invoice.is_final else []
        if rule == "always":
            return list(map(_line, (*series.undated, *series.through, *self._come(series))))
        lines = self._undated(series) if series.undated else []
        if rule == "period_before" or series.through:
            is_dated = (series.dated or series.through) and all(
                one.scope != "payment" for one in series.undated
            )
            return lines + self.for_period(series, self._needed_period(kind)) if is_dated else lines
        if rule == "paid_periods":
            return [*lines, *map(_line, filter(self._was_paid, self._come(series)))]
        if self.invoice.period is None or not series.dated:
            return [*lines, *map(_line, self._come(series))]
        if rule == "billing_period":
            return lines + self._billing_period(series, has_own=bool(lines))
        is_logged = self.invoice.month in series.months or self.invoice.is_final
        gaps = self._skipped(series) if is_logged else [self._missing(kind)]
        return [*lines, *map(_line, self._come(series)), *gaps]

    def _undated(self, series: Series) -> list[NeededItem]:
        wanted = series.kind.for_period(self.usual_period(series.kind))
        return [
            _line(item) if item.period_unread else NeededItem(wanted, item)
            for item in series.undated
            if series.rule != "paid_periods" or self._was_paid(item)
        ]

    def _skipped(self, series: Series) -> list[NeededItem]:
        return [
            NeededItem(series.kind.for_period(week), only_if_named=True)
            for week in series.skipped_weeks
            if week.month == self.invoice.month
        ]

    def _billing_period(self, series: Series, *, has_own: bool) -> list[NeededItem]:
        invoice = self.invoice
        month, logged = invoice.month, invoice.own_waivers
        own = [
            item
            for period, item in series.dated
            if (period.month == month or item.id in logged) and invoice.place_of(item) == "this"
        ]
        # A payment that names no job may be on any of its payee's.
        jobs = set() if invoice.payment.job else {item.job for _, item in series.dated if item.job}
        if has_own or (own and jobs.issubset([item.job for item in own])):
            return [self._served(_line(item), month) for item in own]
        is_not_asked_yet = (
            invoice.month in self._habits.months_in_arrears
            and max(series.months) == invoice.month.month_before
            and all(item.is_column for _, item in series.dated)
        )
        return [*map(_line, own), replace(self._missing(series.kind), only_if_named=is_not_asked_yet)]

    def _come(self, series: Series) -> list[ItemRow]:
        """The periods that end by this invoice's. If that is unknown, a blank goes by the hold date."""
        ours, own = self.invoice.period, self.invoice.own_waivers
        if ours is None:
            day = self.invoice.day
            return [
                item for period, item in series.dated if not item.blank or period.end <= day or item.id in own
            ]
        ends = ours.end, ours.month.end
        return [
            item for period, item in series.dated if period.end <= ends[period.is_month] or item.id in own
        ]

    def _missing(self, kind: Requirement) -> NeededItem:
        """The files have nothing for this invoice's month, so it is owed."""
        month = self.invoice.month
        return self._served(NeededItem(kind.for_period(month)), month)

    def _needed_period(self, kind: Requirement) -> Period:
        rule, month = self._requirements.due(kind), self.invoice.month
        if rule not in ("paid_periods", "period_before"):
            return month
        month = month.month_before
        while rule == "paid_periods" and month in self._held.months:
            month = month.month_before
        return month

    def _was_paid(self, item: ItemRow) -> bool:
        place = self.invoice.place_of(item)
        if item.unpaid or place in ("this", "later"):
            return False
        if item.draw_invoice is not None and item.draw_invoice in self._held.numbers:
            return False
        if item.period is None:
            return True
        is_held = item.period.month in self._held.months and not item.draw_invoice
        return not is_held and not self._was_not_billed(item, item.period)

    def _was_not_billed(self, item: ItemRow, period: Period) -> bool:
        """A month with no waiver of any kind, followed by one that was paid, had no invoice."""
        if not item.blank or item.draw_cents:
            return False
        alike = [one for one in self.on_file.own_waivers if one.period and one.period.month == period.month]
        later = (one for one in self._alike(item.requirement) if one.is_in_hand)
        is_followed = any(one.period and one.period.end > period.end for one in later)
        return len(alike) > 1 and all(one.blank for one in alike) and is_followed

    def _final_stands_for(self, kind: Requirement) -> bool:
        """Whether a final waiver is on the checklist, in place of the last progress waiver."""
        known = self._requirements
        if not (self.invoice.is_final and known.is_waiver(kind.item_class)):
            return False
        return any(known.due(one.requirement) == "final_invoice" for one in self.on_file.own_waivers)

    def _alike(self, requirement: Requirement) -> Sequence[ItemRow]:
        series = self.on_file.series.get(requirement.for_period(None))
        return series.items if series else ()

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

    def _served(self, line: NeededItem, period: Period) -> NeededItem:
        """A later waiver serves for a conditional one or a supplier's, and so does a stronger one."""
        if line.item and line.item.flag_status not in ("not_received", "open"):
            return line
        requirements = self._requirements
        if not requirements.is_waiver(line.wanted.item_class) or self.on_file.has_waivers_of_several_jobs:
            return line
        kind = line.wanted.for_period(None)
        if requirements.is_suppliers(kind):
            later = (one for one in self._alike(kind) if one.period and one.period.end > period.end)
            return replace(line, served_by=next((one for one in later if one.is_in_hand), None))
        if requirements.due(kind) != "billing_period":
            return line
        serving = (one for one in self.on_file.own_waivers if self._serves(one, kind, period))
        return replace(line, served_by=next(serving, None))

    def _serves(self, waiver: ItemRow, kind: Requirement, period: Period) -> bool:
        wanted, given = (self._requirements.trade_name(one) for one in (kind, waiver.requirement))
        if given not in SERVED_BY.get(wanted, {given}) and (wanted, given) != ("conditional", WAIVER):
            return False
        if waiver.period is None:
            return waiver.is_in_hand and given in SERVED_BY["final"]
        is_earlier = period.month == self.invoice.month and self.invoice.place_of(waiver) == "earlier"
        return self._reaches(waiver, kind.for_period(period)) and not is_earlier


def _line(item: ItemRow) -> NeededItem:
    return NeededItem(item.requirement, item)
