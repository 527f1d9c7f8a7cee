"""What each invoice is for: its billing period, and whether it is the final one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, cached_property
from typing import Literal

from kit.domain.names import invoice_key
from kit.domain.reason import Reason
from kit.domain.requirement import EARLIEST_CUT_OFF, Period, Requirement
from kit.link.checklist.on_file import OnFile
from kit.link.checklist.rows import ItemRow, PaymentRow
from kit.link.context import Context
from kit.reasons.reader import ReasonReader
from kit.text.periods import month_in

PeriodFrom = Literal["person", "column", "description", "waiver_log", "invoice_date"]
Place = Literal["earlier", "this", "later"]

_SAME_DRAW = timedelta(10)  # through dates further apart than this are two draws


@dataclass(frozen=True)
class Invoice:
    payment: PaymentRow
    day: date  # when it was held, or as near to that as is known
    period: Period | None = None  # a day, if the files say where in the month it ends
    period_from: PeriodFrom | None = None
    is_final: bool = False
    own_waivers: Collection[int] = ()  # the items that were logged against this very invoice
    asks: Sequence[Requirement] = ()  # what its hold asks for

    @cached_property
    def month(self) -> Period:
        """With no billing period, the last month that had ended by the hold stands in."""
        return self.period.month if self.period else Period.month_of(self.day + timedelta(1)).month_before

    def last_day_of(self, period: Period) -> date:
        """A waiver must run through this day. A month ends early if this invoice's own month did."""
        cut_off = self.period.end if self.period and not self.period.is_month else self.payment.invoice_date
        is_early = cut_off and EARLIEST_CUT_OFF <= cut_off.day < period.end.day
        if period.is_month and cut_off and is_early and Period.month_of(cut_off) == self.month:
            return period.end.replace(day=cut_off.day)
        return period.end

    def place_of(self, item: ItemRow) -> Place | None:
        """Whether an item is for this invoice's period, or another. None if either is not known."""
        if item.id in self.own_waivers:
            return "this"
        ours, theirs = self.period, item.period
        if ours is None or theirs is None:
            return None
        if ours.month == theirs.month and not (item.draw_invoice or self._is_another_draw(theirs, ours)):
            return "this"
        return "later" if theirs.end > ours.end else "earlier"

    def _is_another_draw(self, theirs: Period, ours: Period) -> bool:
        are_far_apart = not (ours.is_month or theirs.is_month) and abs(ours.end - theirs.end) > _SAME_DRAW
        return are_far_apart or _stops_short(theirs, ours, self.payment)


class Invoices:
    def __init__(self, reader: ReasonReader, context: Context) -> None:
        self._context, self._says_final = context, cache(reader.says_final)
        self._logs = context.sources("waiver_log")

    def day_of(self, payment: PaymentRow) -> date:
        return payment.hold_set_on or payment.first_listed or payment.invoice_date or self._context.usual_day

    def of(
        self,
        payment: PaymentRow,
        on_file: OnFile,
        reasons: Sequence[Reason],
        corrected: Period | None,
    ) -> Invoice:
        day = self.day_of(payment)
        near, order = (payment.invoice_date or day).replace(day=15), self._context.mapping.date_order
        own = self._own_waivers(payment, on_file.for_an_invoice) if on_file.for_an_invoice else []
        in_column = self._context.period(payment.period, near) if payment.period else None
        if (
            payment.period
            and payment.may_be_held
            and not (in_column or corrected or self._says_final(payment.period))
        ):
            self._context.ask_about_period(payment.period, payment.source, payment.line, near)
        described = month_in(payment.description, near, order) if payment.description else None
        found: dict[PeriodFrom, Period | None] = {
            "person": corrected,
            "column": in_column,
            "description": described or next(filter(None, (one.billed_for for one in reasons)), None),
            "waiver_log": max((item.period for item in own if item.period), key=_end, default=None),
            "invoice_date": Period.month_of(payment.invoice_date) if payment.invoice_date else None,
        }
        origin = next((name for name, period in found.items() if period), None)
        is_final = any(one.is_final for one in reasons) or any(
            self._says_final(text) for text in (payment.description, payment.pay_type, payment.period) if text
        )
        is_final &= not payment.is_retainage  # that line only waits for the final invoice
        period = found[origin] if origin else None
        if corrected:
            own = [item for item in own if not item.period or item.period.month == corrected]
        elif period and origin in ("column", "description") and not is_final:
            # The row with its amount is no proof, if its waiver stops short of the work that was billed.
            own = [item for item in own if not (item.period and _stops_short(item.period, period, payment))]
        asks = [asked for reason in reasons for asked in reason.asks]
        return Invoice(payment, day, period, origin, is_final, {item.id for item in own}, asks)

    def _own_waivers(self, payment: PaymentRow, waivers: Sequence[ItemRow]) -> list[ItemRow]:
        """The payee's waivers that have this invoice's number, or else the one draw that has its amount."""
        number = invoice_key(payment.invoice or "")
        # A compliance list may file last month's unconditional waiver under this month's invoice.
        if numbered := [
            item
            for item in waivers
            if item.scope == "payment"
            or (item.draw_invoice == number and (item.source in self._logs or not item.period))
        ]:
            return numbered
        alike = [item for item in waivers if item.draw_cents and item.draw_cents == payment.amount_cents]
        alike = [item for item in alike if item.unpaid] or alike
        # Equal monthly amounts are common, and a held invoice is no draw from before the last.
        latest = max((item.period.end for item in waivers if item.period and item.draw_cents), default=None)
        is_one_draw = len({item.period for item in alike}) == 1
        is_plausible = all(item.unpaid or not item.period or item.period.end == latest for item in alike)
        return alike if is_one_draw and (is_plausible or not any(one.unpaid for one in waivers)) else []


def _stops_short(waived: Period, billed: Period, payment: PaymentRow) -> bool:
    """A month's billing may close some days early, and is never later than its invoice."""
    if billed.is_month and not payment.invoice_date:
        return waived.end < billed.month_before.end
    return min(billed.end, payment.invoice_date or billed.end) - waived.end > _SAME_DRAW + timedelta(1)


def _end(period: Period) -> date:
    return period.end
