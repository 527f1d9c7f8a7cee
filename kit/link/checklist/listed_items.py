"""Which items of a tracker, log or list apply to each payment of a hold report."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby, islice
from operator import attrgetter

from kit.domain.names import invoice_key, word_key
from kit.domain.problems import Question, quoted
from kit.domain.requirement import Requirement
from kit.link.checklist.on_file import OnFile
from kit.link.checklist.rows import ItemRow, PaymentRow
from kit.link.context import Context
from kit.link.parties.jobs import are_two_numbers, may_be_one_job

_JOBS_ASKED_ABOUT = 20  # for one payment, at a time
_PLACE = attrgetter("source", "payee", "scope", "job", "contract", "invoice")


@dataclass
class _OfPayee:
    """One payee's items by their scope, and then by the key of the job, subcontract or invoice."""

    by_scope: defaultdict[str, dict[str | None, list[ItemRow]]] = field(
        default_factory=lambda: defaultdict(dict)
    )

    def add(self, items: list[ItemRow]) -> None:
        """They have one owner and scope."""
        item = items[0]
        invoice = item.invoice and invoice_key(item.invoice)
        key = {"project": item.job, "subcontract": item.contract, "payment": invoice}.get(item.scope)
        self.by_scope[item.scope].setdefault(key, []).extend(items)

    def all_of(self, scope: str) -> list[ItemRow]:
        return [item for items in self.by_scope[scope].values() for item in items]

    @cached_property
    def kinds(self) -> dict[str, set[Requirement]]:
        series = {scope: {item.series for item in self.all_of(scope)} for scope in ("project", "payment")}
        return {scope: {one.kind for one in found} for scope, found in series.items()}


class ListedItems:
    def __init__(self, items: Sequence[ItemRow], payments: Sequence[PaymentRow], context: Context) -> None:
        self._context = context
        self._of_payee: defaultdict[int | None, _OfPayee] = defaultdict(_OfPayee)
        self._jobs_in: set[tuple[str, str | None]] = set()
        jobs_of_payments = {payment.job for payment in payments}
        # For each payee, an item on each job that no payment has. It may be a payment's, by another name.
        strays: defaultdict[int | None, dict[tuple[str, str], ItemRow]] = defaultdict(dict)
        for _, run in groupby(items, _PLACE):
            item, *others = run
            self._of_payee[item.payee].add([item, *others])
            self._jobs_in.add((item.source, item.job))
            if item.job and item.scope != "subcontract" and item.job not in jobs_of_payments:
                strays[item.payee].setdefault((item.source, item.job), item)
        self._on_file: dict[tuple[object, ...], OnFile] = {}
        self._answered = context.mapping.meanings("jobs")
        # Those with no answer come first, so that a payment stays in doubt while any is left.
        self._strays = {payee: sorted(own.values(), key=self._is_answered) for payee, own in strays.items()}

    def on_file(self, payment: PaymentRow) -> OnFile:
        listed = self._of_payee[payment.payee]
        contract = payment.contract
        if not contract and listed.by_scope["subcontract"]:
            contract = self._only_contract(payment, listed)
        invoice = invoice_key(payment.invoice or "") if listed.by_scope["payment"] else None
        if payment.job and (strays := self._strays.get(payment.payee)):
            for item in islice(filter(partial(self._may_be_on_job, payment), strays), _JOBS_ASKED_ABOUT):
                self._ask_about_job(payment, item)
        key = payment.payee, payment.job, contract, invoice and payment.invoice
        if key not in self._on_file:
            self._on_file[key] = self._applying(payment, listed, contract, invoice)
        return self._on_file[key]

    def _applying(
        self, payment: PaymentRow, listed: _OfPayee, contract: str | None, invoice: str | None
    ) -> OnFile:
        scopes, job = listed.by_scope, payment.job
        for_invoice = scopes["payment"].get(invoice, ())
        items = [
            *listed.all_of("payee"),
            *(scopes["project"].get(job, ()) if job else listed.all_of("project")),
            *scopes["subcontract"].get(contract, ()),
            *(item for item in for_invoice if item.job in (None, job) or item.invoice == payment.invoice),
        ]
        return OnFile(
            sorted(items),
            self._context.requirements,
            listed.kinds["project"] if job else (),
            listed.kinds["payment"],
            listed.all_of("subcontract") if contract is None else (),
        )

    def _only_contract(self, payment: PaymentRow, listed: _OfPayee) -> str | None:
        """For a payment that names no subcontract: the payee's only one on that job, or its only one."""
        narrow = listed.all_of("subcontract")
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

    def _may_be_on_job(self, payment: PaymentRow, item: ItemRow) -> bool:
        return (
            (item.source, payment.job) not in self._jobs_in
            and may_be_one_job(payment.project or "", _job_of(item))
            and not are_two_numbers(payment.job, item.job)
        )

    def _is_answered(self, item: ItemRow) -> bool:
        return word_key(_job_of(item)) in self._answered

    def _ask_about_job(self, payment: PaymentRow, item: ItemRow) -> None:
        ours, theirs = payment.project or "", _job_of(item)
        self._context.questions.append(Question("jobs", theirs, payment.source, payment.line, ours))
        if not self._is_answered(item):
            said = (
                f"This payee has requirements on the job {quoted(theirs)}. Is that {quoted(ours)}? They "
                "were kept apart."
            )
            self._context.report(payment.source, payment.line, "warning", "near_job", said)


def _job_of(item: ItemRow) -> str:
    return item.project or item.project_number or ""
