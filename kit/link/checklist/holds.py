"""Works out one hold after another: what is on file for it, what its invoice needs, and what it cites."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kit.domain.grouping import Distinct
from kit.domain.masks import all_null, marked
from kit.domain.plain_values import named_rows
from kit.domain.problems import quoted
from kit.domain.reason import Reason
from kit.domain.requirement import Period
from kit.formats import limits
from kit.link.checklist.citations import Citation, Citer
from kit.link.checklist.due import Due, StillHeld
from kit.link.checklist.habits import WaiverHabits
from kit.link.checklist.implied import ImpliedItems
from kit.link.checklist.invoices import Invoice, Invoices
from kit.link.checklist.lines import Lines
from kit.link.checklist.listed_items import ListedItems
from kit.link.checklist.on_file import OnFile
from kit.link.checklist.reasons import ReasonRow, TypedReasons
from kit.link.checklist.rows import ItemRow, PaymentRow
from kit.link.context import Context
from kit.link.items.copies import Items
from kit.link.parties.jobs import Jobs
from kit.link.portfolio import REQUIREMENT
from kit.reasons.reader import OfficeWords

_NONE_HELD = StillHeld()
_NOT_LISTED = (
    "This hold gives no reason, and no table of requirements has the payee {}, so it cannot be judged. Add "
    "a reason or the payee's requirements, or check the name."
)
_NO_SUBCONTRACT = (
    "This payment names no subcontract, so which of its payee's requirements hold it is not known. Add it."
)


@dataclass(slots=True)
class MatchedHold:
    """One payment, as it is worked out."""

    invoice: Invoice
    on_file: OnFile
    reasons: list[tuple[ReasonRow, Reason | None]]  # with no reading for an item's reference
    citations: Sequence[Citation] = ()
    reasons_unknown: bool = False

    @property
    def reason_text(self) -> str | None:
        return "; ".join({text: None for row, _ in self.reasons if (text := row.memo or row.code)}) or None

    @property
    def other_reasons(self) -> str | None:
        """One to a line."""
        others = {words: None for _, reason in self.reasons if reason for words in reason.other_reasons}
        return "\n".join(others) or ("Retainage" if self.invoice.payment.is_retainage else None)


class HoldMatcher:
    def __init__(self, payments: Sequence[PaymentRow], found: Items, jobs: Jobs, context: Context) -> None:
        self._payments, self._context, self._hold_tables = payments, context, context.sources("holds")
        self.implied = ImpliedItems(len(found.rows), context)
        own = found.own[found.own["payment"].isin([payment.id for payment in payments])]
        listed = all_null(found.rows, "hold")
        items = _item_rows(
            found.rows.take(np.flatnonzero(listed | marked(own["item"], len(listed)))), context
        )
        self._own: defaultdict[int, list[ItemRow]] = defaultdict(list)
        for payment, item in zip(own["payment"].tolist(), own["item"].tolist(), strict=True):
            self._own[payment].append(items[item])
        self._listed = ListedItems([items[at] for at in np.flatnonzero(listed).tolist()], payments, context)
        self._itemised = set(found.rows["payee"][context.comes_from(found.rows, "items")].tolist())
        self._typed = _typed_reasons(found.rows, jobs, context)
        self._items = found.rows
        self._invoices = Invoices(self._typed.reader, context)

    def holds(
        self, rows_of: Mapping[int, Sequence[ReasonRow]], periods: Mapping[int, Period]
    ) -> list[MatchedHold]:
        found, links = [], 0
        for payment in self._payments:
            is_listed = payment.source in self._hold_tables
            on_file = (
                self._listed.on_file(payment)
                if is_listed
                else OnFile(self._own[payment.id], self._context.requirements)
            )
            limits.LINKED_ITEMS.check(links := links + len(on_file.items))
            day = self._invoices.day_of(payment)
            reasons = [
                (row, None if row.reference else self._typed.read(row, payment, day, on_file.suppliers))
                for row in rows_of.get(payment.id, ())
            ]
            read = [reason for _, reason in reasons if reason]
            invoice = self._invoices.of(payment, day, on_file, read, periods.get(payment.id))
            found.append(MatchedHold(invoice, on_file, reasons))
        return found

    def cite(self, holds: Sequence[MatchedHold]) -> Lines:
        """Gives each hold its citations, and gathers every checklist."""
        due_for, lines = self._due_for(holds), Lines(self.implied)
        for hold in holds:
            due, is_listed = due_for(hold), hold.invoice.payment.source in self._hold_tables
            hold.citations = list(self._citations(hold, due))
            lines.add(due, hold.citations, is_listed=is_listed)
            for line in due.lines if is_listed else ():
                if (item := line.item) and item.period is None and item.period_written:
                    self._ask_about_period(item, item.period_written, hold.invoice)
        lines.add_missing()
        # One hold's memo may name something that its payee's other payments need too.
        for hold in holds:
            payment = hold.invoice.payment
            if payment.source in self._hold_tables and (named := self.implied.named_by_memos(payment)):
                lines.add_due(payment.id, [item.id for item in filter(due_for(hold).is_due, named)])
        return lines

    def _due_for(self, holds: Sequence[MatchedHold]) -> Callable[[MatchedHold], Due]:
        """What is due for one invoice depends on the others that are held, and on what their holds ask."""
        requirements, still_held = self._context.requirements, defaultdict(list)
        for hold in holds:
            if (payment := hold.invoice.payment).may_be_held and not payment.is_retainage:
                still_held[payment.payee, payment.job].append(hold.invoice)
        unpaid = {owner: StillHeld(invoices) for owner, invoices in still_held.items()}
        asks = (
            (hold.invoice.month, one)
            for hold in holds
            for _, said in hold.reasons
            if said
            for one in said.asks
        )
        habits = WaiverHabits.of(self._items, asks, requirements)

        def due(hold: MatchedHold) -> Due:
            others = unpaid.get((hold.invoice.payment.payee, hold.invoice.payment.job), _NONE_HELD)
            return Due(hold.invoice, hold.on_file, others, requirements, habits)

        return due

    def _citations(self, hold: MatchedHold, due: Due) -> Iterator[Citation]:
        payment = hold.invoice.payment
        is_itemised = payment.source not in self._hold_tables or payment.payee in self._itemised
        citer = Citer(due, self.implied, is_itemised, self._context)
        for row, reason in () if payment.is_retainage else hold.reasons:
            if reason:
                yield from citer.by_reason(reason, row.line)
            else:
                yield from citer.by_reference(row.reference or "", may_be_unread=row.may_be_unread)
        if payment.cites_open_items and payment.may_be_held and not payment.is_retainage:
            yield from citer.every_open_item()
            hold.reasons_unknown = self._report_if_not_on_file(payment, hold.on_file)

    def _ask_about_period(self, item: ItemRow, written: str, invoice: Invoice) -> None:
        """A tick under "Draw 3" may or may not be for this invoice."""
        matters = item.is_through or item.rule == "billing_period"
        if matters and item.id not in invoice.own_waivers and not self._typed.reader.says_final(written):
            self._context.ask_about_period(written, item.source, item.line, invoice.day)

    def _report_if_not_on_file(self, payment: PaymentRow, on_file: OnFile) -> bool:
        """For a hold that gives no reason: whether its items could not be found."""
        if on_file.unmatched:
            kind, said = "no_subcontract", _NO_SUBCONTRACT
        elif payment.source in self._hold_tables and not (on_file.items or on_file.for_other_jobs):
            kind, said = "payee_not_listed", _NOT_LISTED.format(quoted(payment.payee_name or ""))
        else:
            return False
        self._context.report(payment.source, payment.line, "error", kind, said)
        return True


def _item_rows(items: pd.DataFrame, context: Context) -> dict[int, ItemRow]:
    written = Distinct.of(*(items[name] for name in REQUIREMENT))
    keys = Distinct([(context.requirement(*row),) for row in written.rows], written.group)
    rows = named_rows(
        items,
        ItemRow,
        id=items.index.to_numpy(),
        requirement=keys.each(lambda key: key, object),
        series=keys.each(lambda key: key.for_period(None), object),
        rule=keys.each(context.requirements.due, object),
        period=keys.each(lambda key: key.period, object),
        is_column=context.comes_from(items, "tracker"),
    )
    return dict(zip(items.index.tolist(), rows, strict=True))


def _typed_reasons(items: pd.DataFrame, jobs: Jobs, context: Context) -> TypedReasons:
    def classes(chosen: "pd.Series[bool]") -> list[str]:
        return [
            name
            for name in items["item_class"][chosen].dropna().unique()
            if name not in context.policy.classes
        ]

    references = set(items["ref"][items["has_reference"]].unique())
    unknown, paperwork = classes(~items["is_paperwork"]), classes(items["is_paperwork"])
    return TypedReasons(references, unknown, OfficeWords(paperwork, jobs.names), context)
