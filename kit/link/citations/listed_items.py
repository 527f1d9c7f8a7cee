"""Which items of a tracker or item table apply to each payment of a hold report."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kit.domain.names import word_key
from kit.domain.problems import Question, quoted
from kit.domain.remedies import REMEDY
from kit.link.citations.rows import ItemRow, PaymentRow
from kit.link.context import Context
from kit.link.parties.jobs import may_be_one_job


class ItemMatches(NamedTuple):
    """The items that apply to one payment."""

    items: Sequence[ItemRow]
    ambiguous: Sequence[ItemRow] = ()  # the payee's items under a subcontract or job that was not matched

    @property
    def lacks_subcontract(self) -> bool:
        return any(item.scope == "subcontract" for item in self.ambiguous)


class ListedItems:
    def __init__(self, items: Sequence[ItemRow], payments: Sequence[PaymentRow], context: Context) -> None:
        self._context = context
        self._of_payee: defaultdict[int | None, list[ItemRow]] = defaultdict(list)
        for item in items:
            self._of_payee[item.payee].append(item)
        self._jobs_of_items = {item.job for item in items}
        self._jobs_of_payments = {payment.job for payment in payments}
        self._answered = context.mapping.meanings("jobs")

    def matching(self, payment: PaymentRow) -> ItemMatches:
        listed = self._of_payee.get(payment.payee, [])
        contract = payment.contract or self._only_contract(payment, listed)
        items, ambiguous = [], []
        for item in listed:
            if item.scope == "payment":
                items += [item] if item.invoice == payment.invoice else []
            elif item.scope == "subcontract":
                items += [item] if item.contract == contract else []
                ambiguous += [item] if contract is None else []
            elif item.job and payment.job and item.job != payment.job:
                ambiguous.append(item)
                self._ask_about_job(payment, item)
            else:
                items.append(item)
        return ItemMatches(items, ambiguous)

    def _only_contract(self, payment: PaymentRow, listed: Sequence[ItemRow]) -> str | None:
        """For a payment that names no subcontract: the payee's only one on that job, or its only one."""
        narrow = [item for item in listed if item.scope == "subcontract"]
        on_job = {item.contract for item in narrow if item.job and item.job == payment.job}
        contracts = on_job or {item.contract for item in narrow}
        if len(contracts) != 1:
            return None
        if payment.payment_state != "not_held":
            said = (
                "This payment names no subcontract, so it was given the requirements of its payee's only "
                "one, and its verdict is provisional. Add the subcontract."
            )
            self._context.report(payment.source, payment.line, "warning", "assumed_subcontract", said)
        return contracts.pop()

    def _ask_about_job(self, payment: PaymentRow, item: ItemRow) -> None:
        """An item on a job that no payment has may be on this payment's job, under another name."""
        if item.job in self._jobs_of_payments or payment.job in self._jobs_of_items:
            return
        ours, theirs = payment.project or "", item.project or item.project_number or ""
        if may_be_one_job(ours, theirs):
            self._context.questions.append(Question("jobs", theirs, payment.source, payment.line, ours))
            if word_key(theirs) not in self._answered:
                said = (
                    f"This payee has requirements on the job {quoted(theirs)}. Is that {quoted(ours)}? They "
                    f"were kept apart. {REMEDY['near_job']}"
                )
                self._context.report(payment.source, payment.line, "warning", "near_job", said)
