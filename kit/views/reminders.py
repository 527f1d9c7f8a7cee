"""Who should be reminded that cover is about to end, whether or not a payment is held."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from kit.domain.formatting import day
from kit.views.asking import INSURANCE, agent_of, terms
from kit.views.payees import Payee, PayeeLine

USUAL_DAYS = 30


@dataclass(frozen=True)
class Reminder:
    about: Payee
    lines: list[PayeeLine]  # the soonest first

    @property
    def payee(self) -> str:
        return self.about.name

    @property
    def contact(self) -> str | None:
        return self.about.contact

    @property
    def agent(self) -> str | None:
        is_insurance = any(line.item_class == INSURANCE for line in self.lines)
        return agent_of(self.payee, self.about.documents) if is_insurance else None

    @property
    def needed(self) -> list[str]:
        return list(dict.fromkeys(map(self._sentence, self.lines)))

    def _sentence(self, line: PayeeLine) -> str:
        last_day = line.expires_on or date.min
        has_ended = last_day < self.about.judged_on
        ends = f"{'expired' if has_ended else 'expires'} on {day(last_day)}"
        if line.is_cancelled:
            ends = f"{'was' if has_ended else 'is'} cancelled from {day(last_day + timedelta(1))}"
        job = f" ({line.project})" if line.project else ""
        needs = self.about.portfolio.needs()
        own = (need for payment in self.about.payment_ids for need in needs.get((payment, line.item_ref), ()))
        asked = max(map(terms, own), key=len, default="")
        return f"{line.asked_as}{asked}{job}. The one that we have on file {ends}."


def reminders(payees: Iterable[Payee], days: int = USUAL_DAYS) -> list[Reminder]:
    """For cover that ends in the next `days`, or ended in the last `days` if the payee has no hold."""
    found = []
    for payee in payees:
        since = payee.judged_on - timedelta(days)
        lapsed = (one for one in payee.checklist if one.state == "owed" and not payee.holds)
        lines = [one for one in lapsed if since <= (one.expires_on or date.min) < payee.judged_on]
        if lines := [one for one in (*lines, *payee.expiring(days)) if not _renewal_waits(one, payee)]:
            found.append(Reminder(payee, lines))
    return sorted(found, key=lambda one: one.lines[0].expires_on or date.max)


def _renewal_waits(line: PayeeLine, payee: Payee) -> bool:
    return not line.is_cancelled and any(
        cover.item_class == line.item_class
        and line.part in (None, cover.part)
        and (cover.expires_on or date.min) > (line.expires_on or date.max)
        for one in payee.documents
        if one.status == "waiting" and one.payee_is_certain
        for cover in one.document.covers
    )
