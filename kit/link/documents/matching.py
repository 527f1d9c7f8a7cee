"""Which items a document covers, falls short of, or might cover."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kit.domain.document_checks import DocumentCheck, is_another_document, look, not_clear
from kit.domain.documents import Coverage, Document
from kit.domain.requirement import SUPPLIERS_WAIVER
from kit.link.documents.checks import own_checks
from kit.link.documents.company import Company
from kit.link.documents.fit import Fit, fits
from kit.link.documents.needs import Need, Needs
from kit.link.documents.senders import DocumentSender, Senders
from kit.link.parties.jobs import Jobs
from kit.reasons.requirements import Requirements
from kit.text.firms import is_short_for

_SUPPLIED_WHOM = look(
    "customer", "It is taken for a supplier's. See that its customer is the payee.", "customer"
)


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
    sender: DocumentSender  # for a supplier's waiver, the payee that the supplier served
    checks: tuple[DocumentCheck, ...]  # those that depend on no payment
    matches: list[Match]


class _Candidates(NamedTuple):
    """Whose a document is, and the needs that it may be for."""

    sender: DocumentSender
    needs: Sequence[Need]
    doubt: DocumentCheck | None = None
    from_supplier: bool = False


@dataclass(frozen=True)
class DocumentMatcher:
    needs: Needs
    senders: Senders
    jobs: Jobs
    requirements: Requirements
    company: Company | None
    overruled: Mapping[tuple[str | None, str | None], str]  # by a document's key and a check's sentence

    def match(self, document: Document, *, was_read: bool) -> Matched:
        """Unless it `was_read`, a person gave the document its kind."""
        found = self._candidates(document)
        sender = found.sender
        supplied = document.customer if found.from_supplier and sender.is_certain else None
        own = self._decided(
            document, own_checks(document, self.company, supplied=supplied, was_read=was_read)
        )
        if not supplied and (
            found.from_supplier or any(one.part == SUPPLIERS_WAIVER for one in document.covers)
        ):
            own = tuple(_SUPPLIED_WHOM if one.name == "customer" else one for one in own)
        return Matched(sender, own, list(self._matches(document, own, found)))

    def _candidates(self, document: Document) -> _Candidates:
        """A document with no name on it might be for any item that a hold cites."""
        sender = self.senders.named(document.party)
        if document.is_unassigned:
            return _Candidates(sender, [])
        if document.kind == "lien_waiver" and document.party and (found := self._suppliers(document, sender)):
            return found
        if not document.party and (payee := self.senders.on_its_page(document)) is not None:
            said = f"No name was read in its place, and {self.senders.names[payee]} stands on the page."
            return _Candidates(
                DocumentSender([payee], is_certain=True), self.needs.of_payee(payee), look("payee", said)
            )
        own = [need for payee in sender.payees for need in self.needs.of_payee(payee)]
        doubt = None if sender.is_certain else not_clear("payee", "payee")
        return _Candidates(sender, own if document.party else self.needs.cited(), doubt)

    def _suppliers(self, waiver: Document, claimant: DocumentSender) -> _Candidates | None:
        """A waiver whose customer is a payee is a supplier's, and answers nothing of the claimant's own."""
        customer, party = self.senders.named(waiver.customer), waiver.party or ""
        # A letter that was misread may have made a payee of our own company.
        is_ours = self.company and self.company.sure_name and self.company.is_named(waiver.customer or "")
        if customer.is_certain and customer.payees != claimant.payees and not is_ours:
            needs = [
                need
                for need in self.needs.of_payee(customer.payees[0])
                if self.requirements.is_suppliers(need.wanted)
                and is_short_for(need.wanted.supplier or party, party)
            ]
            return _Candidates(customer, needs, from_supplier=True)
        needs = [
            need for need in self.needs.of_suppliers() if is_short_for(need.wanted.supplier or "", party)
        ]
        if claimant.is_certain or not needs:
            return None
        payees = sorted({need.payee for need in needs if need.payee is not None})
        return _Candidates(DocumentSender(payees), needs, not_clear("payee", "customer"), from_supplier=True)

    def _matches(
        self, document: Document, own: Sequence[DocumentCheck], found: _Candidates
    ) -> Iterator[Match]:
        of_item: defaultdict[int, list[Need]] = defaultdict(list)
        for need in found.needs:
            of_item[need.item].append(need)
        # A person may file a waiver under its payee as a supplier's. That does not say which supplier's.
        suppliers = set() if found.from_supplier else {need.wanted.supplier for need in found.needs} - {None}
        for needs_of_item in of_item.values():
            matches = []
            for need in needs_of_item:
                for cover, fit in fits(document, need, self.requirements, from_supplier=found.from_supplier):
                    on_job = self._is_on_job(document, need)
                    doubt = found.doubt or (not_clear("job", "job") if on_job is None else None)
                    if len(suppliers) > 1 and need.wanted.supplier:
                        doubt = doubt or not_clear("payee", "supplier")
                    checks = (*filter(None, [doubt]), *self._decided(document, fit.checks), *own)
                    fit = fit._replace(checks=checks)
                    # A document that falls short is of no use, so a doubt about whose it is does not matter.
                    if on_job is not False and not (doubt and fit.shortfall):
                        matches.append(Match(need, needs_of_item, cover, fit))
            yield from _without_other_forms(matches)

    def _decided(self, document: Document, checks: Iterable[DocumentCheck]) -> tuple[DocumentCheck, ...]:
        """An overruling goes by the check's words, so it does not excuse next month's shortfall too."""
        return tuple(
            one._replace(overruled=self.overruled.get((document.key, one.sentence))) for one in checks
        )

    def _is_on_job(self, document: Document, need: Need) -> bool | None:
        """None where it cannot be told."""
        if not need.is_periodic or need.job is None:
            return True
        printed = document.project
        if printed and (found := self.jobs.is_job(printed, need.project, need.project_number)) is not None:
            return found
        # A name that is only near a known job's, such as its second phase, stays in doubt.
        others = (line.replace(printed or "", "") for line in document.lines)
        on_page = set(filter(None, map(self.jobs.mentioned_in, others)))
        return True if on_page == {need.job} else None


def _without_other_forms(matches: Sequence[Match]) -> list[Match]:
    """Where a hold names two forms or policies, a document that has one does not fall short of the other."""
    answered = {one.need.payment for one in matches if not is_another_document(one.fit.checks)}
    return [
        one
        for one in matches
        if not (
            (one.need.form or one.need.policy)
            and one.need.payment in answered
            and is_another_document(one.fit.checks)
        )
    ]
