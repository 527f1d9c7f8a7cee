"""Generates the sealed set from its seed: every stratum (kind of file) in every split."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from random import Random

from evals.datasets.dataset import write_cases
from evals.datasets.gold import Gold
from evals.sealed.split_generator import GeneratedFile, SplitGenerator
from evals.sealed.splits import SPLITS, Split
from evals.sealed.strata import dates, others, planted, prose, records, retyped, verdicts
from kit.policy import Policy

SEED = 6310
_FIRST_NUMBER = 2001  # above the sample corpus's reference numbers

# A planted file copies a clean or a prose one, so it comes after both.
STRATA: dict[str, Callable[[SplitGenerator, int], GeneratedFile]] = {
    "clean": verdicts.clean,
    "boundaries": verdicts.boundaries,
    "superseded": verdicts.superseded,
    "records": records.records,
    "released": verdicts.released,
    "retyped": retyped.retyped,
    "dates": dates.dates,
    "prose": prose.prose,
    "planted": planted.planted,
    "other": others.others,
}


def invent_set(
    policy: Policy, seed: int = SEED, splits: Sequence[Split] = SPLITS
) -> Iterator[tuple[Gold, bytes]]:
    numbers = count(_FIRST_NUMBER)
    for split in splits:
        generator = SplitGenerator(split, Random(f"{seed} {split.name}"), policy, numbers)
        for stratum, make in STRATA.items():
            for position in range(1, split.files_per_stratum + 1):
                name = generator.id_of(stratum, position)
                file = generator.made[name] = make(generator, position)
                gold = Gold(
                    id=name,
                    file=f"{split.name}/{name}{file.file_type.suffix}",
                    split=split.name,
                    stratum=stratum,
                    twin=file.twin,
                    private=file.private,
                    payment=file.payment,
                )
                yield gold, file.file_type.encode(file.text)


def write_set(folder: Path, policy: Policy, seed: int = SEED, splits: Sequence[Split] = SPLITS) -> int:
    """Write corpus/ and gold.jsonl, and return the number of files."""
    cases = invent_set(policy, seed, splits)
    return write_cases(folder, ((gold, {gold.file: content}) for gold, content in cases))
