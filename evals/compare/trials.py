"""Trial runs, which show what one fault does to the figures. They call no model and are never stored.

Each is the rules reader on a few sample files, with one fault planted between the reader and the rule.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from evals.datasets.cells import Cells
from evals.datasets.dataset import Dataset
from evals.datasets.documents import open_document
from evals.datasets.gold import Gold
from evals.grade.marking import mark_file
from evals.grade.scores import Scores
from evals.run.record import FileRecord
from evals.tasks.hold_file.reading import decide
from kit.domain.records import Payment
from kit.read.holdfile import read_hold_file
from kit.read.options import ReadOptions

FILES = 6


class Trial(NamedTuple):
    id: str
    fault: str
    plant: Callable[[Payment], Payment]


def _miss_an_item(payment: Payment) -> Payment:
    missed = frozenset(payment.hold_cited_refs[:1])
    items = tuple(item for item in payment.items if item.item_ref not in missed)
    return replace(payment, items=items, unplaced_refs=missed)


def _with_every_item(payment: Payment, **values: Any) -> Payment:
    return replace(payment, items=tuple(replace(item, **values) for item in payment.items))


CLEAN = Trial("trial-clean", "None", lambda payment: payment)
ITEM_MISSED = Trial("trial-item-missed", "The first cited item is missed", _miss_an_item)
DATE_MISREAD = Trial(
    "trial-date-misread",
    "The hold date is read as each item's last check",
    lambda payment: _with_every_item(payment, last_verified=payment.hold_set_on),
)
EVIDENCE_MISSED = Trial(
    "trial-evidence-missed",
    "Evidence dates are missed",
    lambda payment: _with_every_item(payment, evidence_received=None),
)
STATE_MISREAD = Trial(
    "trial-state-misread",
    "A held payment is read as released",
    lambda payment: replace(payment, payment_state="released"),
)


@cache
def trial_scores(trial: Trial) -> Scores:
    policy, files = Dataset.open().policy, []
    for gold, read in _payments():
        payment = trial.plant(read)
        cells = Cells.of(payment)
        decided = decide(payment, policy)._asdict()
        record = FileRecord(id=gold.id, seconds=0, returned=cells, grounded=cells, **decided)
        files.append(mark_file(gold, record))
    return Scores.of(files)


@cache
def _payments() -> list[tuple[Gold, Payment]]:
    """The first sample payments that escalate, since only those can lose an escalation."""
    sample = Dataset.open()
    escalating = [gold for gold in sample.gold.values() if gold.payment and gold.payment.escalate]
    return [
        (gold, payment)
        for gold in escalating[:FILES]
        for payment in read_hold_file(open_document(sample, gold), ReadOptions(sample.policy)).payments
    ]
