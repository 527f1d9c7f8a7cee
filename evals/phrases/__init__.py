"""Scores the reader of reasons on each batch of data/phrases, with a classifier fitted to all the others."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal, NamedTuple

from kit.domain.reason import EVERYTHING, OTHER, Reason
from kit.policy import Policy
from kit.reasons.guessing import Guesser
from kit.reasons.learned import (
    INDEPENDENT_BATCHES,
    NOTHING,
    PAPERWORK,
    PHRASES,
    Classifier,
    Example,
    examples_in,
    fit,
)
from kit.reasons.reader import ReasonReader
from kit.reasons.requirements import Requirements

Mark = Literal["right", "asked", "wrong"]

_JOINS = (", ", "; ", ". ", " - ")
_PAIRS = 100  # of each kind, in a batch


class Trial(NamedTuple):
    batch: str
    kind: str
    text: str
    wanted: set[str]
    found: set[str]
    mark: Mark


def trials() -> Iterator[Trial]:
    """Only the batches that were written without sight of the reader are scored. Periods are not."""
    requirements = Requirements(Policy.load())
    for batch in sorted(PHRASES.glob(INDEPENDENT_BATCHES)):
        others = examples_in(one for one in sorted(PHRASES.glob("*.txt")) if one != batch)
        reader = ReasonReader(requirements)
        reader.guesser = Guesser(requirements, Classifier(fit([*others])))
        for kind, text, wanted in _reasons(list(examples_in([batch]))):
            read = reader.read(text)
            found = _labels(read, requirements)
            is_asked = read.unplaced or read.unknown_words or not found
            mark: Mark = "asked" if is_asked else "right" if found == wanted else "wrong"
            yield Trial(batch.stem, kind, text, wanted, found, mark)


def _reasons(examples: Sequence[Example]) -> Iterator[tuple[str, str, set[str]]]:
    """Each clause that gives a reason, and then some of those with a second clause."""
    random = Random(0)
    faults = [one for one in examples if not one.is_fine and one.label != NOTHING]
    yield from (("one clause", one.text, {one.label}) for one in faults)
    seconds = {
        "with a remark": [one for one in examples if one.label == NOTHING],
        "with something in order": [one for one in examples if one.is_fine],
        "two reasons": [one for one in faults if one.label != EVERYTHING],
    }
    for kind, clauses in seconds.items():
        for _ in range(_PAIRS if clauses else 0):
            pair = random.choice(seconds["two reasons"]), random.choice(clauses)
            text = random.choice(_JOINS).join(one.text for one in pair)
            yield kind, text, {one.label for one in pair if not one.is_fine} - {NOTHING}


def _labels(read: Reason, requirements: Requirements) -> set[str]:
    """The phrases' labels do not tell the kinds of final waiver, or of closeout document, apart."""
    found = {*[OTHER] * bool(read.other_reasons), *[EVERYTHING] * read.everything}
    for one in read.asks:
        name, of_class = requirements.trade_name(one), requirements.trade_name(one._replace(part=None))
        name = of_class if of_class == "closeout" else "final" if name.endswith("_final") else name
        found.add(name if requirements.exactly(name) else PAPERWORK)
    return found
