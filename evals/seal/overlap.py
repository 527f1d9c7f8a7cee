"""Checks that no split repeats a file, payee or project from another split or from the sample corpus."""

from collections.abc import Iterator

from evals.datasets.dataset import Dataset
from evals.datasets.gold import Gold
from evals.digests import digest
from evals.tasks import TASKS
from kit.domain.names import name_key


def fingerprint(dataset: Dataset, gold: Gold) -> str:
    """Covers a payment's facts but not its names, so that a renamed or retyped copy is still caught."""
    payment = gold.payment
    if payment is None:
        return digest(b" ".join(dataset.content(gold).lower().split()))
    facts = payment.model_dump(mode="json", include={"payment_state", "hold_set_on", "amount_held"})
    items = sorted(item.model_dump_json(exclude={"item_ref"}) for item in payment.items)
    return digest([facts, items])


def overlaps(dataset: Dataset) -> list[str]:
    """Describes each overlap. The sample corpus counts as a split, and files with no split are ignored."""
    sample = Dataset.open()
    files = [("the sample corpus", sample, gold) for gold in sample.gold.values()]
    files += [(f"the {gold.split} split", dataset, gold) for gold in dataset.gold.values() if gold.split]
    first_seen: dict[tuple[str, str], tuple[str, str]] = {}
    found = {}
    for split, source, gold in files:
        for trait in _traits(source, gold):
            other_split, other_id = first_seen.setdefault(trait, (split, gold.id))
            if other_split != split:
                found[trait] = f"{gold.id} in {split} has the same {trait[0]} as {other_id} in {other_split}."
    return list(found.values())


def _traits(dataset: Dataset, gold: Gold) -> Iterator[tuple[str, str]]:
    yield "content", fingerprint(dataset, gold)
    for payee, project in TASKS[gold.task].names(gold.answer):
        names = {"payee": payee, "project": project}
        yield from ((kind, name_key(name)) for kind, name in names.items() if name)
