"""Which items a document covers, falls short of, or might cover."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kit.domain.documents import Coverage, Document
from kit.link.documents.fit import Fit, fits
from kit.link.documents.needs import Need, Needs
from kit.link.documents.senders import Sender
from kit.link.parties.jobs import Jobs
from kit.reasons.requirements import Requirements


class Match(NamedTuple):
    """One part of a document, such as a certificate's auto coverage, compared with one need."""

    need: Need
    needs_of_item: Sequence[Need]  # the same item's needs under all of its payments
    cover: Coverage
    fit: Fit

    @property
    def satisfies(self) -> bool:
        return not (self.fit.shortfall or self.fit.unread)


def matches_of(
    document: Document, sender: Sender, needs: Needs, jobs: Jobs, requirements: Requirements
) -> Iterator[Match]:
    """A document with no name on it might be for any item that a hold cites."""
    if document.is_unassigned:
        return
    own = [need for payee in sender.payees for need in needs.of_payee(payee)]
    of_item: defaultdict[int, list[Need]] = defaultdict(list)
    for need in own if document.party else needs.cited():
        of_item[need.item].append(need)
    for needs_of_item in of_item.values():
        for need in needs_of_item:
            for cover, fit in fits(document, need, requirements):
                on_job = _is_on_job(document, need, jobs)
                doubt = "payee" if not sender.is_certain else "job" if on_job is None else None
                # A document that falls short is of no use, so a doubt about its payee or job does not matter.
                if on_job is not False and not (doubt and fit.shortfall):
                    yield Match(need, needs_of_item, cover, fit._replace(unread=doubt or fit.unread))


def _is_on_job(document: Document, need: Need, jobs: Jobs) -> bool | None:
    """None where it cannot be told."""
    if not need.is_periodic or need.job is None:
        return True
    return jobs.is_job(document.project, need.project, need.project_number) if document.project else None
