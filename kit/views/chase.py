"""Who must be chased, and for what."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from kit.domain.names import number_key, word_key
from kit.views.outstanding import Outstanding
from kit.views.tally import Held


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
    def needed(self) -> list[str]:
        """A sentence or two for each item that is needed, ready to send to the payee."""
        sentences = []
        for payment in self.payments:
            for item in payment.needed:
                job = f" ({payment.project})" if item.for_job and payment.project else ""
                said = f"{item.asked_as}{job}".removesuffix(".") + "."
                if item.lapse:
                    said += (
                        f" The one that we have on file {item.lapse.replace('cancelled', 'was cancelled')}."
                    )
                if item.shortfall:
                    said += f" What we received does not meet this. {item.shortfall}"
                sentences.append(said)
        return list(dict.fromkeys(sentences))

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
    of_payee: defaultdict[tuple[str, str], list[Outstanding]] = defaultdict(list)
    for payment in payments:
        if payment.needed and payment.payee_name:
            of_payee[_payee_key(payment.payee_name, payment.payee_number)].append(payment)
    found = map(Chase, of_payee.values())
    return sorted(found, key=lambda one: (not one.is_overdue(today), -sum(one.held.totals.values())))


def total_held(payments: Sequence[Outstanding]) -> Held:
    return Held.of((one.amount, one.amount_currency) for one in payments)


def _payee_key(name: str, number: str | None) -> tuple[str, str]:
    """By name and number together, so that a draft never lists another firm's invoices."""
    return word_key(name), number_key(number or "")
