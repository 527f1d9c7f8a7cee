"""Who must be chased, and for what."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from kit.domain.names import number_key, word_key
from kit.views.asking import PaperworkRequest, agent_of, asked_for
from kit.views.outstanding import Outstanding
from kit.views.tally import Held

_SAYS_WHAT_IT_IS = re.compile(r"(?i)(?:(?:pay )?app(?:lication)?|draw|inv(?:oice)?|req(?:uisition)?)[.#]? ")


@dataclass(frozen=True)
class Chase:
    """One payee, with those of its held payments that wait for something from it."""

    payments: list[Outstanding]

    @property
    def payee(self) -> str:
        return self.payments[0].payee_name or ""

    @property
    def contact(self) -> str | None:
        return next((payment.contact for payment in self.payments if payment.contact), None)

    @property
    def held(self) -> Held:
        return total_held(self.payments)

    @property
    def requirements(self) -> list[str]:
        return list(dict.fromkeys(item.name for payment in self.payments for item in payment.needed))

    @property
    def other_reasons(self) -> list[str]:
        """What would still hold its payments once the paperwork is in. A draft does not mention these."""
        return list(dict.fromkeys(reason for payment in self.payments for reason in payment.other_reasons))

    @property
    def agent(self) -> str | None:
        """Whom to copy, if insurance is asked for."""
        is_insurance = any(item.is_insurance for payment in self.payments for item in payment.needed)
        return agent_of(self.payee, self.payments[0].portfolio.documents) if is_insurance else None

    @property
    def needed(self) -> list[str]:
        """A sentence or two for each thing that is needed, ready to send to the payee."""
        invoices: defaultdict[PaperworkRequest, list[str]] = defaultdict(list)
        for payment in self.payments:
            for asked in dict.fromkeys(one for item in payment.needed for one in asked_for(payment, item)):
                invoices[asked].append(payment.name)
        return [asked.sentences(self._for_which(asked, names)) for asked, names in invoices.items()]

    def _for_which(self, asked: PaperworkRequest, invoices: Sequence[str]) -> str:
        """Nothing needs saying of what all the invoices share."""
        if len(invoices) == len(self.payments):
            return ""
        return ", ".join(filter(None, [asked.job, named_invoices(invoices)]))

    @property
    def chased_on(self) -> date | None:
        return max((one.chased_on for one in self.payments if one.chased_on), default=None)

    @property
    def promised_by(self) -> date | None:
        return min((one.promised_by for one in self.payments if one.promised_by), default=None)

    def is_overdue(self, today: date) -> bool:
        return any(payment.is_overdue(today) for payment in self.payments)


def chases(payments: Sequence[Outstanding], today: date) -> list[Chase]:
    """Broken promises first, then the most money."""
    found = map(Chase, by_payee([one for one in payments if one.needed]))
    return sorted(found, key=lambda one: (not one.is_overdue(today), -sum(one.held.totals.values())))


def by_payee(payments: Sequence[Outstanding]) -> list[list[Outstanding]]:
    of_payee: defaultdict[tuple[str, str], list[Outstanding]] = defaultdict(list)
    for payment in payments:
        if payment.payee_name:
            of_payee[_payee_key(payment.payee_name, payment.payee_number)].append(payment)
    return list(of_payee.values())


def named_invoices(names: Sequence[str]) -> str:
    """As in "invoices 101 and 102". Empty if none has a number."""
    *first, last = list(dict.fromkeys(filter(None, names))) or [""]
    return f"invoices {', '.join(first)} and {last}" if first else last and invoice(last)


def invoice(name: str) -> str:
    """As in "invoice 101". A reference such as "App 3" says for itself what it is."""
    return name if _SAYS_WHAT_IT_IS.match(name) else f"invoice {name}".strip()


def total_held(payments: Sequence[Outstanding]) -> Held:
    return Held.of((one.amount, one.amount_currency) for one in payments)


def _payee_key(name: str, number: str | None) -> tuple[str, str]:
    """By name and number together, so that a draft never lists another firm's invoices."""
    return word_key(name), number_key(number or "")
