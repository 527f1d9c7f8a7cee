"""What a payment's history shows of it at one moment, in words that can be kept."""

from pydantic import BaseModel

from kit.decide.review import Review
from kit.domain.formatting import day
from kit.views import words
from kit.views.case import Case, Values, cases
from kit.views.checklist import KNOWN_OPEN


class Standing(BaseModel):
    listing: list[str]  # what the hold report says
    source: str
    verdict: words.Badge
    grounds: list[str]
    policy: str
    documents: list[str]  # the keys of those that bear on it
    entries: dict[int | None, str | None]  # those that bear on it, each with the note that it may show


def standings(review: Review) -> list[Standing]:
    """One for each payment."""
    portfolio = review.portfolio
    return [
        Standing(
            listing=_listing(case.payment),
            source=case.payment["source"],
            verdict=words.verdict(case.payment),
            grounds=_grounds(case),
            policy=review.policy.name,
            documents=sorted(portfolio.documents_on.get(payment, ())),
            entries={entry.id: entry.note for entry in portfolio.entries.get(payment, ())},
        )
        for payment, case in zip(portfolio.payments["id"].tolist(), cases(review, KNOWN_OPEN), strict=True)
    ]


def _listing(payment: Values) -> list[str]:
    state, held_on = words.STATE[payment["payment_state"] or "unknown"], payment["held_since"]
    since = "first listed on" if payment["no_hold_date"] else "on hold since"
    figures = f"{state}: {words.amount(payment)}" + (f", {since} {day(held_on)}" if held_on else "")
    reason = [f"Reason given: {payment['reason_text']}"] if payment["reason_text"] else []
    return [f"{figures}.", *reason]


def _grounds(case: Case) -> list[str]:
    return [
        *(f"{row['name']}: {row['reason']}" for row in case.rows),
        *(f"Another reason: {reason}" for reason in case.payment["other_reasons"]),
        *filter(None, [case.open_item_warning]),
        *["Provisional."] * case.payment["to_confirm"],
    ]
