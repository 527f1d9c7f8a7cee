"""What each invoice is for: its billing period, and whether it is the final one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from typing import Literal

from kit.domain.names import invoice_key
from kit.domain.reason import Reason
from kit.domain.requirement import EARLIEST_CUT_OFF, Period
from kit.link.checklist.on_file import OnFile
from kit.link.checklist.rows import ItemRow, PaymentRow
from kit.link.context import Context
from kit.reasons.reader import ReasonReader
from kit.text.periods import mid_month, month_in

PeriodFrom = Literal["person", "column", "description", "waiver_log", "invoice_date"]
Place = Literal["earlier", "this", "later"]

_SAME_DRAW = timedelta(10)  # through dates further apart than this are two draws


@dataclass(slots=True)
class Invoice:
    payment: PaymentRow
    day: date  # when it was held, or as near to that as is known
    period: Period | None  # a day, if the files say where in the month it ends
    month: Period  # with no billing period, the last that had ended by the hold
    period_from: PeriodFrom | None
    is_final: bool
    own_waivers: Collection[int]  # the items that were logged against this very invoice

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
        if self.month == theirs.month and not (item.draw_invoice or self._is_another_draw(theirs, ours)):
            return "this"
        return "later" if theirs.end > ours.end else "earlier"

    def _is_another_draw(self, theirs: Period, ours: Period) -> bool:
        are_far_apart = not (ours.is_month or theirs.is_month) and abs(ours.end - theirs.end) > _SAME_DRAW
        return are_far_apart or _stops_short(theirs, ours, self.payment)


class Invoices:
    def __init__(self, reader: ReasonReader, context: Context) -> None:
        self._context, self._says_final = context, cache(reader.says_final)
        self._period = cache(context.period)
        self._logs = context.sources("waiver_log")

    def day_of(self, payment: PaymentRow) -> date:
        return payment.hold_set_on or payment.first_listed or payment.invoice_date or self._context.usual_day

    def of(
        self,
        payment: PaymentRow,
        day: date,
        on_file: OnFile,
        reasons: Sequence[Reason],
        corrected: Period | None,
    ) -> Invoice:
        near = mid_month(payment.invoice_date or day)
        own = self._own_waivers(payment, on_file.for_an_invoice) if on_file.for_an_invoice else []
        in_column = self._period(payment.period, near) if payment.period else None
        if (
            payment.period
            and payment.may_be_held
            and not (in_column or corrected or self._says_final(payment.period))
        ):
            self._context.ask_about_period(payment.period, payment.source, payment.line, near)
        period, origin = self._billing_period(payment, near, corrected, in_column, reasons, own)
        texts = filter(None, (payment.description, payment.pay_type, payment.period))
        is_final = any(one.is_final for one in reasons) or any(map(self._says_final, texts))
        is_final &= not payment.is_retainage  # that line only waits for the final invoice
        if corrected:
            own = [item for item in own if not item.period or item.period.month == corrected]
        elif period and origin in ("column", "description") and not is_final:
            # The row with its amount is no proof, if its waiver stops short of the work that was billed.
            own = [item for item in own if not (item.period and _stops_short(item.period, period, payment))]
        month = period.month if period else Period.month_of(day + timedelta(1)).month_before
        return Invoice(payment, day, period, month, origin, is_final, tuple([item.id for item in own]))

    def _billing_period(
        self,
        payment: PaymentRow,
        near: date,
        corrected: Period | None,
        in_column: Period | None,
        reasons: Sequence[Reason],
        own_waivers: Sequence[ItemRow],
    ) -> tuple[Period | None, PeriodFrom | None]:
        if corrected:
            return corrected, "person"
        if in_column:
            return in_column, "column"
        described = month_in(payment.description or "", near, self._context.mapping.date_order)
        if described := described or next(filter(None, (one.billed_for for one in reasons)), None):
            return described, "description"
        if logged := [item.period for item in own_waivers if item.period]:
            return max(logged, key=_end), "waiver_log"
        return (
            (Period.month_of(payment.invoice_date), "invoice_date") if payment.invoice_date else (None, None)
        )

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
    is_mid_month = waived.end.day < EARLIEST_CUT_OFF <= billed.end.day and waived.month == billed.month
    if is_mid_month and not billed.is_month:
        return True
    return min(billed.end, payment.invoice_date or billed.end) - waived.end > _SAME_DRAW + timedelta(1)


def _end(period: Period) -> date:
    return period.end
