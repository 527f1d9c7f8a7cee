"""The queue of documents that came in, and what accepting one did."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, get_args

import numpy as np

from kit.decide.review import Review
from kit.domain.document_checks import CheckState, DocumentCheck
from kit.domain.document_kinds import KINDS
from kit.domain.documents import Document
from kit.domain.entries import Entry
from kit.domain.formatting import day
from kit.domain.masks import differ, is_true
from kit.domain.plain_values import python_rows, python_values
from kit.link.portfolio import Received
from kit.views.document_values import cover_name, requirement_name
from kit.views.item_effects import Effect, ItemEffect, bearing
from kit.views.names import item_name
from kit.views.tally import Held, references, tally

VERBS: dict[Effect, str] = {
    "cancels": "Cancels",
    "reinstates": "Would reinstate",
    "covers": "Covers",
    "unclear": "May cover",
    "falls_short": "Falls short of",
    "renews": "Renews",
}
CANCELLATION_STANDS = "The cancellation stands until a reinstatement or a new certificate is accepted."
CANCELLATION_REJECTED = "The cancellation no longer counts, so the cover is as the files have it."


@dataclass(frozen=True)
class Queued:
    """A document as the queue shows it."""

    received: Received
    effects: Sequence[ItemEffect]
    payments: list[int]  # those that wait on it; for one that is not assigned yet, its likely payee's
    held: Held
    checks: Sequence[DocumentCheck]  # the worst first

    @property
    def document(self) -> Document:
        return self.received.document

    @property
    def is_waiting(self) -> bool:
        return self.received.status == "waiting"

    @property
    def is_unassigned(self) -> bool:
        return self.document.is_unassigned

    @property
    def is_cancellation(self) -> bool:
        return self.document.kind == "cancellation"

    @property
    def title(self) -> str:
        document = self.document
        if document.kind == "other" and document.covers:
            return cover_name(document.covers[0])
        return "Could not be opened" if document.fault and self.is_unassigned else KINDS[document.kind].label

    @property
    def payee(self) -> str | None:
        """With a question mark where it is only proposed."""
        name = self.received.payee_name
        return name if self.received.payee_is_certain else self.document.party or (name and f"{name}?")

    @property
    def parties(self) -> str | None:
        """Who gave a waiver to whom. A supplier's is matched to the payee that is its customer."""
        document = self.document
        return f"From {document.party or 'someone'} to {document.customer}" if document.customer else None

    @property
    def summary(self) -> str:
        """What it does, in a line."""
        if decision := self.received.decision:
            said = f"{self.received.status.capitalize()} by {decision.recorded_by}"
            return f"{said} on {day(decision.recorded_at)}{f': {decision.note}' if decision.note else ''}"
        items: dict[Effect, dict[str, None]] = {}
        for on_item in self.effects:
            items.setdefault(on_item.effect, {})[on_item.item] = None
        said = ". ".join(f"{VERBS[effect]} {'; '.join(own)}" for effect, own in items.items())
        return said or self._why_it_has_no_effect()

    @property
    def for_the_payee(self) -> str | None:
        """Why it falls short or was rejected, ready to send."""
        if self.received.status == "rejected" and self.received.decision:
            return self.received.decision.note
        return " ".join(dict.fromkeys(one.sentence for one in self.failures)) or None

    @property
    def failures(self) -> list[DocumentCheck]:
        return [check for check in self.checks if check.stops_it]

    @property
    def passed_everything(self) -> bool:
        """Whether it may be accepted together with others: it is of use, and no check is in doubt."""
        is_of_use = any(one.effect in ("covers", "renews") for one in self.effects)
        return is_of_use and {check.state for check in self.checks} == {"passed"}

    @property
    def page_to_look_at(self) -> int:
        """Of a document that has pages: that of its worst check, or else its first."""
        boxes = (self.document.boxes.get(one.place or "") for one in self.checks if one.state != "passed")
        return next((box.page for box in boxes if box), self.document.pages[0])

    @property
    def checks_in_brief(self) -> str:
        to_look_at = sum(check.state == "look_at_this" for check in self.checks)
        overruled = sum(bool(check.overruled) for check in self.checks)
        counts = {"failed": len(self.failures), "to look at": to_look_at, "overruled": overruled}
        said = ", ".join(f"{number} {what}" for what, number in counts.items() if number)
        return said or ("All passed" if self.checks else "")

    @property
    def clears(self) -> list[str]:
        return list(dict.fromkeys(one.item for one in self.effects if one.clears))

    @property
    def why_it_clears_nothing(self) -> str:
        sentences = " ".join(dict.fromkeys(one.sentence for one in self.effects))
        return sentences or f"{self._why_it_has_no_effect()}."

    def _why_it_has_no_effect(self) -> str:
        if self.is_unassigned:
            wanted = self.received.mentions
            mention = f". It mentions: {requirement_name(wanted.key)}" if wanted else ""
            return f"Not assigned to a requirement{mention}"
        if not self.received.payee_is_certain:
            return "Its payee is not among those on file" if self.document.party else "Its payee was not read"
        if self.is_cancellation:
            return "It ends no cover that a held payment needs"
        if self.document.kind == "reinstatement":
            return "No held payment waits on cover that was cancelled"
        return "No held payment is waiting for this"


class AcceptanceOutcome(NamedTuple):
    """What an acceptance did."""

    cleared: list[str]  # items, in words
    nothing_open: list[str]  # the payments that it left with nothing open
    why_not: str  # where it cleared nothing

    def __str__(self) -> str:
        if not self.cleared:
            return f"It cleared nothing. {self.why_not}".strip()
        free = f" Nothing is open now for: {', '.join(self.nothing_open)}." if self.nothing_open else ""
        return f"Cleared: {'; '.join(self.cleared)}.{free}"


def queue(review: Review) -> list[Queued]:
    """Every document: those that wait first, and among them the most held money first."""
    portfolio, (of_document, checks) = review.portfolio, bearing(review)
    held = portfolio.payments.loc[portfolio.payments["payment_state"] == "held", "payee_name"]
    found = []
    for received in portfolio.documents:
        own = of_document.get(received.document.key, [])
        payments = sorted({at for one in own if one.effect != "renews" for at in one.payments})
        if received.status == "waiting" and received.document.is_unassigned and received.payee_name:
            payments = held.index[held == received.payee_name].tolist()
        made = dict.fromkeys([*received.checks, *checks.get(received.document.key, ())])
        worst_first = sorted(made, key=lambda check: get_args(CheckState).index(check.state))
        found.append(Queued(received, own, payments, tally(portfolio, payments), worst_first))
    return sorted(found, key=_rank)


def queue_for(review: Review, shown: Review) -> list[Queued]:
    """The documents of some of a review's payments. Each still shows all that accepting it would do."""
    ids = set(shown.portfolio.payments["id"].tolist())
    keys = {key for at in ids for key in review.portfolio.documents_on.get(at, ())}
    return [one for one in queue(review) if one.document.key in keys or not ids.isdisjoint(one.payments)]


def queued(review: Review, key: str | None) -> Queued:
    return next(one for one in queue(review) if one.document.key == key)


def documents_to_review(review: Review) -> list[str | None]:
    """For each payment, the key of a document that covers a cited item and awaits review."""
    checks = review.checks
    covered = checks[checks["document"].notna() & checks["shortfall"].isna()].drop_duplicates("payment")
    return python_values(covered.set_index("payment")["document"].reindex(review.verdicts.index))


def outcome(before: Review, after: Review, *accepted: Entry) -> AcceptanceOutcome:
    """Two reviews of one import, without the acceptances and with them."""
    was, now = before.portfolio.items, after.portfolio.items
    changed = (was["flag_status"] != "satisfied").to_numpy() | differ(was["expires_on"], now["expires_on"])
    changed |= (was["expires_on"].notna() & now["expires_on"].isna()).to_numpy()
    cleared = python_rows(
        now[changed & is_true(now["last_verified_entry"].isin([one.id for one in accepted]))]
    )
    names = (item_name(after.policy, item) for item in cleared)
    freed = is_true(after.verdicts["nothing_open"]) & ~is_true(before.verdicts["nothing_open"])
    why_not = "" if cleared else queued(before, accepted[0].document).why_it_clears_nothing
    return AcceptanceOutcome(
        list(dict.fromkeys(names)), references(after.portfolio, np.flatnonzero(freed)), why_not
    )


def _rank(one: Queued) -> tuple[bool, Decimal, int, bool, str]:
    covers = any(on_item.effect in ("covers", "reinstates") for on_item in one.effects)
    most = max(one.held.totals.values(), default=Decimal(0))
    return not one.is_waiting, -most, -one.held.payments, not covers, one.document.source
