"""Which of a payee's items in trackers, logs and lists apply to each of its payments in a hold report."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

from kit.domain.names import invoice_key
from kit.domain.requirement import Requirement
from kit.link.checklist.on_file import OnFile
from kit.link.checklist.rows import ItemRow, PaymentRow
from kit.reasons.requirements import Requirements

_Place = tuple[str | None, str | None, str | None]  # a payment's job, subcontract and invoice


class ListedItems:
    def __init__(self, items: Sequence[ItemRow], requirements: Requirements) -> None:
        self._items, self._requirements = items, requirements
        self._everywhere: list[ItemRow] = []
        self._on_job: defaultdict[str | None, list[ItemRow]] = defaultdict(list)
        self._under_contract: defaultdict[str | None, list[ItemRow]] = defaultdict(list)
        self._for_invoice: defaultdict[str | None, list[ItemRow]] = defaultdict(list)
        for item in items:
            if item.scope == "project":
                self._on_job[item.job].append(item)
            elif item.scope == "subcontract":
                self._under_contract[item.contract].append(item)
            elif item.scope == "payment":
                self._for_invoice[item.invoice and invoice_key(item.invoice)].append(item)
            else:
                self._everywhere.append(item)
        self._on_file: dict[_Place, OnFile] = {}

    def on_file(self, payment: PaymentRow) -> OnFile:
        contract = payment.contract or self.only_contract(payment)
        place = payment.job, contract, payment.invoice if self._for_invoice else None
        if place not in self._on_file:
            self._on_file[place] = OnFile(
                self._applying(*place),
                self._requirements,
                self._kinds["project"] if payment.job else (),
                self._kinds["payment"],
                self._in_scope("subcontract") if self._under_contract and contract is None else (),
            )
        return self._on_file[place]

    def only_contract(self, payment: PaymentRow) -> str | None:
        """For a payment that names no subcontract: the payee's only one on that job, or its only one."""
        if not self._under_contract:
            return None
        narrow = self._in_scope("subcontract")
        on_job = {item.contract for item in narrow if item.job and item.job == payment.job}
        contracts = on_job or {item.contract for item in narrow}
        return contracts.pop() if len(contracts) == 1 else None

    def _applying(self, job: str | None, contract: str | None, invoice: str | None) -> list[ItemRow]:
        for_invoice = self._for_invoice.get(invoice_key(invoice or ""), ())
        items = [
            *self._everywhere,
            *(self._on_job.get(job, ()) if job else self._in_scope("project")),
            *self._under_contract.get(contract, ()),
            *(item for item in for_invoice if item.job in (None, job) or item.invoice == invoice),
        ]
        return sorted(items, key=attrgetter("id"))

    def _in_scope(self, scope: str) -> list[ItemRow]:
        return [item for item in self._items if item.scope == scope]

    @cached_property
    def _kinds(self) -> dict[str, set[Requirement]]:
        kinds: dict[str, set[Requirement]] = defaultdict(set)
        for scope, series in {(item.scope, item.series) for item in self._items}:
            kinds[scope].add(series.kind if series.supplier else series)
        return kinds
