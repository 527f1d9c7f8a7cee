"""Which items a document covers, falls short of, or might cover."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kit.domain.documents import Coverage, Document
from kit.link.documents.fit import Fit, fits
from kit.link.documents.needs import Need, Needs
from kit.link.documents.senders import Sender, Senders
from kit.link.parties.jobs import Jobs
from kit.reasons.requirements import Requirements
from kit.text.firms import is_short_for


class Match(NamedTuple):
    """One part of a document, such as a certificate's auto coverage, compared with one need."""

    need: Need
    needs_of_item: Sequence[Need]  # the same item's needs under all of its payments
    cover: Coverage
    fit: Fit

    @property
    def satisfies(self) -> bool:
        return not (self.fit.shortfall or self.fit.unread)


class Matched(NamedTuple):
    sender: Sender  # for a supplier's waiver, the payee that the supplier served
    matches: list[Match]


class DocumentMatcher:
    def __init__(self, needs: Needs, senders: Senders, jobs: Jobs, requirements: Requirements) -> None:
        self._needs, self._senders, self._jobs, self._requirements = needs, senders, jobs, requirements

    def match(self, document: Document) -> Matched:
        """A document with no name on it might be for any item that a hold cites."""
        sender = self._senders.named(document.party)
        if document.is_unassigned:
            return Matched(sender, [])
        if document.kind == "lien_waiver" and document.party and (found := self._suppliers(document, sender)):
            return found
        own = [need for payee in sender.payees for need in self._needs.of_payee(payee)]
        needs = own if document.party else self._needs.cited()
        return Matched(sender, list(self._matches(document, needs, None if sender.is_certain else "payee")))

    def _suppliers(self, waiver: Document, claimant: Sender) -> Matched | None:
        """A waiver whose customer is a payee is a supplier's, and answers nothing of the claimant's own."""
        customer, party = self._senders.named(waiver.customer), waiver.party or ""
        if customer.is_certain and customer.payees != claimant.payees:
            needs = [
                need
                for need in self._needs.of_payee(customer.payees[0])
                if self._requirements.is_suppliers(need.wanted)
                and is_short_for(need.wanted.supplier or party, party)
            ]
            return Matched(customer, list(self._matches(waiver, needs, None, from_supplier=True)))
        needs = [
            need for need in self._needs.of_suppliers() if is_short_for(need.wanted.supplier or "", party)
        ]
        if claimant.is_certain or not needs:
            return None
        payees = sorted({need.payee for need in needs if need.payee is not None})
        return Matched(Sender(payees), list(self._matches(waiver, needs, "customer", from_supplier=True)))

    def _matches(
        self, document: Document, needs: Sequence[Need], unread: str | None, *, from_supplier: bool = False
    ) -> Iterator[Match]:
        of_item: defaultdict[int, list[Need]] = defaultdict(list)
        for need in needs:
            of_item[need.item].append(need)
        # A person may file a waiver under its payee as a supplier's. That does not say which supplier's.
        is_one_of_several = not from_supplier and len({need.wanted.supplier for need in needs} - {None}) > 1
        for needs_of_item in of_item.values():
            for need in needs_of_item:
                for cover, fit in fits(document, need, self._requirements, from_supplier=from_supplier):
                    on_job = self._is_on_job(document, need)
                    doubt = unread or ("job" if on_job is None else None)
                    doubt = doubt or ("supplier" if is_one_of_several and need.wanted.supplier else None)
                    # A document that falls short is of no use, so a doubt about whose it is does not matter.
                    if on_job is not False and not (doubt and fit.shortfall):
                        yield Match(need, needs_of_item, cover, fit._replace(unread=doubt or fit.unread))

    def _is_on_job(self, document: Document, need: Need) -> bool | None:
        """None where it cannot be told."""
        if not need.is_periodic or need.job is None:
            return True
        printed = document.project
        return self._jobs.is_job(printed, need.project, need.project_number) if printed else None
