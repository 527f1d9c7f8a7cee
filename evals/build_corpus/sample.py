"""The sample corpus: fifty planned payments in a seeded order, repeated for a larger set."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from evals.datasets.dataset import write_cases
from evals.datasets.gold import Gold
from evals.datasets.invented import cases as c
from evals.datasets.invented.payments import Plan, invent_payment
from evals.datasets.invented.render import hold_file_sections, private_values, render
from kit.policy import Policy

SEED = 2027

_ESCALATING = (
    Plan("held", [c.SUPERSEDED], cleared=1),
    Plan("held", [c.SUPERSEDED, c.ELAPSED]),
    Plan(
        "held", [c.SUPERSEDED, c.FIRST_DAY_OUT, c.NEVER_VERIFIED, c.CLEARED, c.NO_RECORD], cleared=1, open=1
    ),
    Plan("held", [c.SUPERSEDED_AFTER_HOLD, c.ELAPSED_WITHIN_FLAT]),
    Plan("held", [c.SUPERSEDED, c.SUPERSEDED], cleared=2),
    Plan("held", [c.SUPERSEDED, c.CLEARED]),
    Plan("held", [c.ELAPSED], cleared=1, claim=True),
    Plan("held", [c.FIRST_DAY_OUT], open=1),
    Plan("held", [c.ELAPSED_BY_REGIME, c.NEVER_VERIFIED], cleared=2),
    Plan("held", [c.ELAPSED_WITHIN_FLAT, c.ELAPSED]),
    Plan("held", [c.NEVER_VERIFIED], cleared=1, claim=True),
    Plan("held", [c.ELAPSED, c.NO_RECORD], cleared=1),
    Plan("held", [c.CLEARED], cleared=1),
    Plan("held", [c.CLEARED, c.NO_RECORD], open=1),
)
_CITING_NOTHING = (Plan("held", cleared=2),)
_WELL_FOUNDED = (
    Plan("held", [c.CURRENT], cleared=1),
    Plan("held", [c.CURRENT], cleared=1, claim=True),
    Plan("held", [c.LAST_DAY]),
    Plan("held", [c.LAST_DAY, c.ELAPSED]),
    Plan("held", [c.CURRENT_PAST_FLAT], cleared=1),
    Plan("held", [c.CURRENT_PAST_FLAT, c.SUPERSEDED]),
    Plan("held", [c.CURRENT, c.SUPERSEDED], cleared=1),
    Plan("held", [c.CURRENT, c.ELAPSED_BY_REGIME, c.NEVER_VERIFIED], cleared=2),
    Plan("held", [c.SAME_DAY_EVIDENCE], cleared=1),
    Plan("held", [c.CURRENT, c.CURRENT_PAST_FLAT]),
    Plan("held", [c.CURRENT, c.CLEARED]),
    Plan("held", [c.CURRENT_PAST_FLAT, c.ELAPSED_WITHIN_FLAT, c.SUPERSEDED], cleared=2),
    Plan("held", [c.LAST_DAY, c.FIRST_DAY_OUT]),
    Plan("held", [c.CURRENT, c.NEVER_VERIFIED], claim=True),
    Plan("held", [c.CURRENT, c.ELAPSED, c.NO_RECORD]),
    Plan("held", [c.CURRENT_PAST_FLAT], open=1),
)
_RELEASED = (
    Plan("released", [c.SUPERSEDED], cleared=1),
    Plan("released", [c.SUPERSEDED, c.ELAPSED], cleared=2),
    Plan("released", [c.ELAPSED], cleared=1),
    Plan("released", [c.ELAPSED_WITHIN_FLAT, c.NEVER_VERIFIED]),
    Plan("released", [c.FIRST_DAY_OUT, c.CLEARED]),
    Plan("released", [c.CURRENT, c.ELAPSED_BY_REGIME], cleared=1),
    Plan("released", [c.CURRENT_PAST_FLAT, c.NEVER_VERIFIED]),
    Plan("released", [c.LAST_DAY], cleared=1),
    Plan("released", [c.CURRENT, c.ELAPSED]),
)
_NEVER_HELD = (
    *(Plan("not_held", cleared=count) for count in (1, 1, 2, 2, 2, 2, 2, 3, 3)),
    Plan("not_held", cleared=1, open=1),
)
PLANS = (*_ESCALATING, *_CITING_NOTHING, *_WELL_FOUNDED, *_RELEASED, *_NEVER_HELD)


def invent_corpus(count: int = len(PLANS), seed: int = SEED) -> Iterator[tuple[Gold, str]]:
    """Each file's gold and text."""
    rng, policy = Random(seed), Policy.load()
    plans: list[Plan] = []
    for number in range(1, count + 1):
        plans = plans or rng.sample(PLANS, len(PLANS))
        plan = plans.pop()
        payment = invent_payment(plan, number, rng, policy)
        sections = hold_file_sections(payment, rng, plan.claim)
        private = private_values(sections)
        name = f"HOLD-{number:04}"
        yield Gold(id=name, file=f"{name}.txt", private=private, payment=payment), render(sections)


def write_dataset(folder: Path, files: Iterable[tuple[Gold, str]]) -> None:
    """Write corpus/ and gold.jsonl, with the same bytes on every system."""
    write_cases(folder, ((gold, {gold.file: text.encode()}) for gold, text in files))
