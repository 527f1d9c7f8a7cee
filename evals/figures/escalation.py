"""What other escalation conditions would raise, to show why only "no current row" escalates."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import NamedTuple

from evals.datasets.dataset import Dataset
from evals.datasets.gold import Gold, GoldPayment
from evals.tables import Table
from kit.decide.terms import STALE
from kit.domain.formatting import money
from kit.policy import Policy


class Escalated(NamedTuple):
    condition: str
    payments: int
    amount: Decimal
    well_founded: int  # how many of those still have a current reason


def escalation_table() -> Table:
    """What each condition would escalate among the sample corpus's held payments."""
    sample = Dataset.open()
    headings = ("Escalate on", "Payments", "Amount held", "Of those, still well-founded")
    return [
        dict(zip(headings, (name, str(payments), money(amount, "USD"), str(well_founded)), strict=True))
        for name, payments, amount, well_founded in escalation_conditions(sample.gold.values(), sample.policy)
    ]


def escalation_conditions(gold: Iterable[Gold], policy: Policy) -> list[Escalated]:
    """Over the payments that are still held, by gold's own verdicts."""
    held = [line.payment for line in gold if line.payment and line.payment.payment_state == "held"]
    critical = {name for name, item_class in policy.classes.items() if item_class.hold_critical}

    def stale_critical(payment: GoldPayment) -> bool:
        refs = {item.item_ref for item in payment.items if item.item_class in critical}
        return any(row.currency in STALE and row.item_ref in refs for row in payment.rows)

    conditions: dict[str, Callable[[GoldPayment], bool]] = {
        "Any stale row": lambda payment: any(row.currency in STALE for row in payment.rows),
        "Any superseded row": lambda payment: any(
            row.currency == "superseded_by_evidence" for row in payment.rows
        ),
        "A stale hold-critical row": stale_critical,
        "No current row (the rule)": lambda payment: bool(payment.escalate),
    }
    return [_escalated(name, list(filter(raises, held))) for name, raises in conditions.items()]


def _escalated(condition: str, payments: list[GoldPayment]) -> Escalated:
    amount = sum((payment.amount_held or Decimal() for payment in payments), Decimal())
    return Escalated(
        condition, len(payments), amount, sum(bool(payment.well_founded) for payment in payments)
    )
