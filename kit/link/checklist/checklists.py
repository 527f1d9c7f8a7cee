"""Works out what each invoice needs and what its hold cites, a payee at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kit.domain.problems import quoted
from kit.formats import limits
from kit.link.checklist.citations import Citation, Citer
from kit.link.checklist.cited import Cited
from kit.link.checklist.due import Due, StillHeld
from kit.link.checklist.habits import WaiverHabits
from kit.link.checklist.holds import Hold
from kit.link.checklist.implied import ImpliedItems
from kit.link.checklist.item_rows import ItemRows
from kit.link.checklist.lines import Lines
from kit.link.checklist.listed_items import ListedItems
from kit.link.checklist.on_file import OnFile
from kit.link.checklist.rows import PaymentRow
from kit.link.context import Context
from kit.link.items.copies import Items
from kit.reasons.reader import ReasonReader

_NONE_HELD = StillHeld()
_NOT_LISTED = (
    "This hold gives no reason, and no table of requirements has the payee {}, so it cannot be judged. Add "
    "a reason or the payee's requirements, or check the name."
)
_NO_SUBCONTRACT = (
    "This payment names no subcontract, so which of its payee's requirements hold it is not known. Add it."
)
_ASSUMED_SUBCONTRACT = (
    "This payment names no subcontract, so it was given the requirements of its payee's only one, and its "
    "verdict is provisional. Add the subcontract."
)


class Checklists:
    def __init__(
        self, holds: Sequence[Hold], found: Items, items: ItemRows, reader: ReasonReader, context: Context
    ) -> None:
        self.implied = ImpliedItems(len(found.rows), context)
        self.lines, self.cited = Lines(self.implied), Cited()
        self.reasons_unknown: list[int] = []  # the payments that give none, and whose items were not found
        self.lacking_subcontract: list[int] = []
        self._items, self._reader, self._context, self._links = items, reader, context, 0
        self._reports = context.sources("holds")
        self._itemised = set(found.rows["payee"][context.comes_from(found.rows, "items")].tolist())
        self._habits = WaiverHabits.of(found.rows, holds, context.requirements)
        of_payee = defaultdict(list)
        for hold in holds:
            of_payee[hold.invoice.payment.payee].append(hold)
        for payee, listed in items.of_each_payee():
            if payee in of_payee:
                self._add_payee(of_payee.pop(payee), ListedItems(listed, context.requirements))
        for own in of_payee.values():
            self._add_payee(own, ListedItems([], context.requirements))

    def _add_payee(self, holds: Sequence[Hold], listed: ListedItems) -> None:
        on_file = [self._on_file(hold.invoice.payment, listed) for hold in holds]
        still_held = defaultdict(list)
        for invoice, _ in holds:
            if invoice.payment.may_be_held and not invoice.payment.is_retainage:
                still_held[invoice.payment.job].append(invoice)
        on_job, known = {job: StillHeld(own) for job, own in still_held.items()}, self._context.requirements
        dues = [
            Due(invoice, own, on_job.get(invoice.payment.job, _NONE_HELD), known, self._habits)
            for (invoice, _), own in zip(holds, on_file, strict=True)
        ]
        # One hold's memo may name something that the payee's other invoices need too, so all cite first.
        citations = [list(self._citations(hold, due)) for hold, due in zip(holds, dues, strict=True)]
        for due, own in zip(dues, citations, strict=True):
            is_listed = due.invoice.payment.source in self._reports
            self.cited.add(due.invoice.payment, own)
            self.lines.add(due, own, is_listed=is_listed)
            if is_listed and due.on_file.has_unread_periods:
                self._ask_about_periods(due)

    def _on_file(self, payment: PaymentRow, listed: ListedItems) -> OnFile:
        if payment.source not in self._reports:
            on_file = OnFile(self._items.of_payment[payment.id], self._context.requirements)
        else:
            on_file = listed.on_file(payment)
            if not payment.contract and listed.only_contract(payment) and payment.payment_state != "not_held":
                self._context.report(
                    payment.source, payment.line, "warning", "assumed_subcontract", _ASSUMED_SUBCONTRACT
                )
        if on_file.unmatched:
            self.lacking_subcontract.append(payment.id)
        self._links += len(on_file.items)
        limits.LINKED_ITEMS.check(self._links)
        return on_file

    def _citations(self, hold: Hold, due: Due) -> Iterator[Citation]:
        if (payment := hold.invoice.payment).is_retainage:
            return
        is_itemised = payment.source not in self._reports or payment.payee in self._itemised
        citer = Citer(due, self.implied, is_itemised, self._context)
        for row in hold.reasons:
            if row.reading:
                yield from citer.by_reason(row.reading, row.line)
            else:
                yield from citer.by_reference(row.reference or "", may_be_unread=row.may_be_unread)
        if payment.cites_open_items and payment.may_be_held:
            yield from citer.every_open_item()
            self._report_if_not_on_file(payment, due.on_file)

    def _ask_about_periods(self, due: Due) -> None:
        """A tick under "Draw 3" may or may not be for this invoice."""
        for line in due.lines:
            if (item := line.item) and item.period is None and (written := item.period_written):
                matters = item.is_through or item.rule == "billing_period"
                if (
                    matters
                    and item.id not in due.invoice.own_waivers
                    and not self._reader.says_final(written)
                ):
                    self._context.ask_about_period(written, item.source, item.line, due.invoice.day)

    def _report_if_not_on_file(self, payment: PaymentRow, on_file: OnFile) -> None:
        """For a hold that gives no reason."""
        if on_file.unmatched:
            kind, said = "no_subcontract", _NO_SUBCONTRACT
        elif payment.source in self._reports and not (on_file.items or on_file.for_other_jobs):
            kind, said = "payee_not_listed", _NOT_LISTED.format(quoted(payment.payee_name or ""))
        else:
            return
        self._context.report(payment.source, payment.line, "error", kind, said)
        self.reasons_unknown.append(payment.id)
