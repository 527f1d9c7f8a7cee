"""What a payee is asked for, in sentences that can be sent as they are. They say nothing internal."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from kit.domain.document_kinds import KINDS
from kit.domain.formatting import day
from kit.domain.names import word_key
from kit.link.documents.needs import Need
from kit.link.items.renewals import RENEWAL_DAYS
from kit.link.portfolio import Received
from kit.reasons.trade_words import part_labels
from kit.views.for_payee import name_for_payee
from kit.views.outstanding import OpenItem, Outstanding

INSURANCE = "certificate_of_insurance"
_JOINT_CHECK_AGREEMENT = "Joint-check agreement"
_ON_FILE = {"deficient": "does not meet our requirements", "expired": "has expired"}


class PaperworkRequest(NamedTuple):
    name: str  # with its period, supplier, limit and form
    why: str  # what is wrong with the one that we have; or empty
    job: str | None  # only if it is owed for each job

    def sentences(self, for_which: str = "") -> str:
        name = f"{self.name} ({for_which})" if for_which else self.name
        return f"{_with_full_stop(name)} {self.why}".strip()


def asked_for(payment: Outstanding, item: OpenItem) -> list[PaperworkRequest]:
    """One for each document that the item takes, as where a hold names two endorsement forms."""
    portfolio = payment.portfolio
    needs = portfolio.needs().get((payment.id, item.reference), ())
    why, job = " ".join(_why(payment, item)), payment.project if item.for_job else None
    named = [
        name_for_payee(portfolio.policy, need.wanted.columns, is_waiver=item.is_waiver) + terms(need)
        for need in needs
    ]
    if item.reference == _JOINT_CHECK_AGREEMENT and len(payment.paid_jointly) == 1:
        named = [f"{item.asked_as} with {payment.paid_jointly[0]}"]
    return [PaperworkRequest(name, why, job) for name in dict.fromkeys(named or [item.asked_as])]


def agent_of(payee: str, documents: Sequence[Received]) -> str | None:
    """The address of the agent who issued the payee's last certificate."""
    own = [
        one.document
        for one in documents
        if one.document.kind == INSURANCE
        and one.payee_is_certain
        and word_key(one.payee_name or "") == word_key(payee)
    ]
    last = max(own, key=lambda one: one.dated or one.received_on or date.min, default=None)
    return last.agent if last else None


def terms(need: Need) -> str:
    """What follows the name of a document: its form, its policy and its limits."""
    part = need.wanted.key
    if part == INSURANCE:
        limits = [
            f"${least:,} for {_coverage(name)}"
            for name, least in need.minimums.items()
            if least and name in part_labels()
        ]
        return f", with limits of at least {' and '.join(limits)}" if limits else ""
    said = [
        need.form and f", form {need.form}",
        need.policy and f", on the {_coverage(need.policy)} policy",
        (least := need.minimums.get(part)) and f", with a limit of at least ${least:,}",
    ]
    return "".join(term for term in said if isinstance(term, str))


def _why(payment: Outstanding, item: OpenItem) -> Iterator[str]:
    if item.lapse:
        yield f"The one that we have on file {item.lapse.replace('cancelled', 'was cancelled')}."
    rejected = item.rejected
    decision = rejected and rejected.decision
    # Last year's rejection is not why this year's hold stands.
    since = (payment.held_since or date.min + timedelta(RENEWAL_DAYS)) - timedelta(RENEWAL_DAYS)
    if rejected and decision and decision.note and decision.recorded_at.date() >= since:
        document = rejected.document
        what = "document" if document.kind == "other" else _in_a_sentence(KINDS[document.kind].label)
        when = f" on {day(document.received_on)}" if document.received_on else ""
        yield f"We could not accept the {what} that we received{when}: {_with_full_stop(decision.note)}"
    elif item.shortfall:
        yield f"We could not accept what we received. {item.shortfall}"
    elif item.flag_status in _ON_FILE and not item.lapse:
        yield f"The one that we have on file {_ON_FILE[item.flag_status]}."


def _coverage(part: str) -> str:
    return part_labels().get(part, part).lower().replace("workers' comp", "workers' compensation")


def _in_a_sentence(label: str) -> str:
    return label if label.isupper() else label.lower()


def _with_full_stop(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
