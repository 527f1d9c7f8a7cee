"""Links the documents that came in to their items, and applies people's decisions about them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

import pandas as pd

from kit.domain import tables
from kit.domain.document_kinds import NOTICE_KINDS
from kit.domain.documents import Document
from kit.domain.entries import Entry
from kit.domain.facts import Facts
from kit.domain.problems import Problem, Question, quoted
from kit.domain.requirement import Requirement
from kit.link.context import Context
from kit.link.documents.acceptance import Acceptances, Accepted, Clearance
from kit.link.documents.company import Company, find_company
from kit.link.documents.matching import DocumentMatcher, Match
from kit.link.documents.needs import Need, Needs
from kit.link.documents.rejections import rejections
from kit.link.documents.senders import Senders
from kit.link.items.renewals import RENEWAL_DAYS
from kit.link.parties.jobs import Jobs
from kit.link.portfolio import MATCHES, LineKey, Received
from kit.reasons.requirements import WORD, without_whole_classes

_STATUS: dict[str, Literal["accepted", "rejected"]] = {"acceptance": "accepted", "rejection": "rejected"}


@dataclass
class LinkedDocuments:
    received: list[Received] = field(default_factory=list)
    matches: pd.DataFrame = field(default_factory=lambda: tables.empty(MATCHES))  # waiting documents only
    cleared: dict[int, Clearance] = field(default_factory=dict)  # by item
    on_payment: Mapping[int, set[str]] = field(default_factory=dict)  # document keys, by payment
    company: Company | None = None
    rejections: Mapping[LineKey, Received] = field(default_factory=dict)


class _ReceivedMatches(NamedTuple):
    received: Received
    matches: list[Match]
    of_payee: Sequence[Need]  # if it is rejected, and certainly one payee's


def link_documents(
    facts: Facts,
    standing: Sequence[Entry],
    checks: Mapping[int, Sequence[Entry]],
    needs: Needs,
    senders: Senders,
    jobs: Jobs,
    context: Context,
) -> LinkedDocuments:
    """`standing` are the log's entries that count, and `checks` those of them that are on each item."""
    decided = list(_as_decided(facts.documents, standing))
    believed = [one for one, decision in decided if not (decision and decision.kind == "rejection")]
    company = find_company(context.mapping.company, facts.source_tables, believed, senders)
    overruled = {
        (entry.document, entry.still_open): f"{entry.recorded_by}: {entry.note}"
        for entry in standing
        if entry.kind == "overruling"
    }
    matched, matcher = [], DocumentMatcher(needs, senders, jobs, context.requirements, company, overruled)
    as_read = {(one.key, one.kind) for one in facts.documents}
    for document, decision in decided:
        sender, own, matches = matcher.match(document, was_read=(document.key, document.kind) in as_read)
        payees = sender.payees if document.party else senders.mentioned_in(document.hint).payees
        name = senders.names.get(payees[0]) if len(payees) == 1 else None
        status = _STATUS[decision.kind] if decision else "waiting"
        received = Received(
            document, status, decision, name, _mentioned(document, context), sender.is_certain, own
        )
        is_returned = status == "rejected" and sender.is_certain
        matched.append(
            _ReceivedMatches(received, matches, needs.of_payee(sender.payees[0]) if is_returned else ())
        )

    acceptances = Acceptances(
        Accepted(match, received.decision)
        for received, matches, _ in matched
        if received.decision and received.status == "accepted"
        for match in matches
    )
    rows, on_payment = [], defaultdict(set)
    for (document, status, *_), matches, _ in matched:
        for match in matches:
            if match.fit.unread != "payee":
                on_payment[match.need.payment].add(document.key)
        if status == "waiting":
            imported_at = facts.imported_at.get(document.key)
            seen = {m.need.item for m in matches if _checked_since(imported_at, checks.get(m.need.item, ()))}
            _ask_about(document, [m for m in matches if m.need.item not in seen], senders, context)
            rows += [
                _row(document, match, match.need.item in seen, acceptances.also_needs(match, matches))
                for match in matches
            ]
    _report_unknown_minimums(context)
    waiting = tables.of_rows(MATCHES, rows).drop_duplicates()
    return LinkedDocuments(
        [one.received for one in matched],
        waiting,
        acceptances.clearances(),
        on_payment,
        company,
        rejections(matched),
    )


def cancellations(documents: Sequence[Document], standing: Sequence[Entry]) -> list[Document]:
    """Those that nobody has rejected, and reinstatements, which tell of one."""
    decided = _as_decided(documents, standing)
    return [
        one
        for one, decision in decided
        if one.kind in NOTICE_KINDS and not (decision and decision.kind == "rejection")
    ]


def _as_decided(
    documents: Sequence[Document], entries: Sequence[Entry]
) -> Iterable[tuple[Document, Entry | None]]:
    """Each document once, whatever its files are called: as it was decided on, last corrected, or read."""
    corrections = {entry.document: entry for entry in entries if entry.kind == "correction"}
    decisions = {entry.document: entry for entry in entries if entry.kind in _STATUS}
    distinct: dict[str, Document] = {}
    for document in documents:
        distinct.setdefault(document.key, document)
    for key, as_read in distinct.items():
        logged = (entry.as_read for entry in (decisions.get(key), corrections.get(key)) if entry)
        yield next(filter(None, logged), as_read), decisions.get(key)


def _mentioned(document: Document, context: Context) -> Requirement | None:
    """For a document that was not recognised, the first requirement in its name or opening words."""
    if not document.is_unassigned:
        return None
    meanings = (meaning for _, meaning in context.requirements.scan(WORD.findall(document.hint)))
    return next(iter(without_whole_classes([one for one in meanings if isinstance(one, Requirement)])), None)


def _checked_since(imported_at: datetime | None, entries: Sequence[Entry]) -> bool:
    return imported_at is not None and any(e.verified and e.recorded_at > imported_at for e in entries)


def _row(document: Document, match: Match, checked_since: bool, also_needs: str | None) -> dict[str, Any]:
    return {
        "payment": match.need.payment,
        "item": match.need.item,
        "document": document.key,
        "kind": document.kind,
        "received_on": document.received_on or document.dated,
        "effective_on": match.cover.effective_on,
        "expires_on": match.cover.expires_on,
        "expiry_place": document.place_of(match.cover, "expires_on"),
        "checks": match.fit.checks,
        "shortfall": match.fit.shortfall,
        "unread": match.fit.unread,
        "also_needs": also_needs,
        "must_follow_check": match.need.wants_a_newer_copy,
        "checked_since": checked_since,
    }


def _ask_about(document: Document, matches: Sequence[Match], senders: Senders, context: Context) -> None:
    """Reports a document whose unread value might change a verdict."""
    unclear = [match for match in matches if match.fit.unread and _might_cover(document, match, context)]
    if not unclear:
        return
    unread = " and ".join(dict.fromkeys(match.fit.unread or "" for match in unclear))
    said = f"This document may cover something open, but its {unread} is not clear. Correct its reading."
    kind = "document_unclear"
    if document.party and unread == "payee" and (payee := unclear[0].need.payee) is not None:
        name, kind = senders.names[payee], "document_unclear.payee"
        context.questions.append(Question("payees", document.party, document.source, None, name))
        said = (
            f"Is {quoted(document.party)} the payee {quoted(name)}? If so, this document may cover an open "
            "requirement."
        )
    payments = tuple(sorted({match.need.payment for match in unclear}))
    context.problems.append(Problem(document.source, None, "warning", said, kind, payments=payments))


def _might_cover(document: Document, match: Match, context: Context) -> bool:
    """Whether a cited item is open or soon will be, and the document is not plainly an old one."""
    need, expires_on = match.need, match.cover.expires_on or date.max
    held_on = need.hold_set_on or context.usual_day
    if not need.cited or expires_on < held_on:
        return False
    if need.flag_status != "satisfied":
        return True
    if need.expires_on is None or need.expires_on >= expires_on:
        return False
    arrived_on = document.received_on or document.dated or held_on
    return (need.expires_on - max(held_on, arrived_on)).days <= RENEWAL_DAYS


def _report_unknown_minimums(context: Context) -> None:
    """Reports a minimum limit that the policy sets under a misspelt name. It would let any limit pass."""
    for key, entry in context.policy.classes.items():
        for name in entry.minimum_limits or ():
            if (found := context.requirements.exactly(name)) is None or found.item_class != key:
                said = (
                    f"The policy sets a minimum limit for {quoted(name)}, which is not a part of {key}, so "
                    "no document was checked against it. Name a part such as general_liability."
                )
                context.problems.append(Problem("policy", None, "error", said, "unknown_minimum"))
