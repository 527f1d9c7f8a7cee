"""A dataset: a folder of cases with their gold and, if gold assumes its own windows, policy.json.

It has corpus/ and gold.jsonl, or else a folder SPLIT/OFFICE/ for each office, with files/ and expected.json.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from evals.datasets.gold import Gold
from evals.datasets.labels import GoldOffice
from evals.digests import digest
from evals.errors import DatasetError
from kit import resources
from kit.errors import UnreadableError
from kit.formats.jsonfile import read_json_file, validate
from kit.formats.text import decode, split_lines
from kit.policy import Policy

SAMPLE = "sample"
CONFIRMATION = "confirmation"  # the held-out split: readers must not be tuned on it
EXPECTED = "expected.json"


@dataclass(frozen=True, eq=False)
class Dataset:
    folder: Path
    gold: dict[str, Gold]  # by id, in the file's order
    policy: Policy

    @classmethod
    def open(cls, folder: Path | None = None) -> Self:
        """The dataset in a folder, or the sample corpus by default."""
        folder = dataset_folder(folder or resources.DATA)
        is_labelled = (folder / "gold.jsonl").is_file() and (folder / "corpus").is_dir()
        if not (gold := read_gold(folder / "gold.jsonl") if is_labelled else _offices(folder)):
            raise DatasetError(
                f"{folder}: is not a dataset. Give a folder that holds corpus/ and gold.jsonl, "
                f"or SPLIT/OFFICE/{EXPECTED}."
            )
        own_policy = folder / "policy.json"
        policy = Policy.load(own_policy if own_policy.exists() else None)
        return cls(folder, gold, policy)

    @classmethod
    def at(cls, location: str) -> Self:
        """The dataset that a run's header names."""
        return cls.open(folder_at(location))

    @property
    def location(self) -> str:
        """The name of a shipped dataset, which is valid on any machine, or else the folder's path."""
        if self.folder == resources.DATA:
            return SAMPLE
        shipped = self.folder.is_relative_to(resources.DATA)
        return (self.folder.relative_to(resources.DATA) if shipped else self.folder).as_posix()

    @property
    def is_sealed(self) -> bool:
        return (self.folder / "seal.json").exists()

    def path(self, gold: Gold) -> Path:
        corpus = corpus_of(self.folder).resolve()
        path = (corpus / gold.file).resolve()
        is_there = path.is_dir() if gold.week or gold.office else path.is_file()
        if not path.is_relative_to(corpus) or not is_there:
            raise DatasetError(
                f'{self.folder / "gold.jsonl"}: {gold.id} names "{gold.file}", which is not in corpus/. '
                "Put the file there, or correct the name."
            )
        return path

    def paths(self, gold: Gold) -> list[Path]:
        """The case's one file, or those in its folder."""
        path = self.path(gold)
        inside = (found for found in path.rglob("*") if found.is_file() and not found.name.startswith("."))
        return sorted(inside) if path.is_dir() else [path]

    def content(self, gold: Gold) -> bytes:
        return b"".join(path.read_bytes() for path in self.paths(gold))

    def choose(self, split: str | None = None, ids: Sequence[str] | None = None) -> list[Gold]:
        chosen = [gold for gold in self.gold.values() if split in (None, gold.split)]
        if not chosen:
            splits = ", ".join(sorted({gold.split for gold in self.gold.values() if gold.split}))
            remedy = f"Use one of: {splits}" if splits else "It has no splits, so leave out --split"
            raise DatasetError(f'{self.location}: has no split "{split}". {remedy}.')
        if ids is None:
            return chosen
        if unknown := sorted(set(ids) - {gold.id for gold in chosen}):
            where = f"the {split} split" if split else "gold.jsonl"
            raise DatasetError(
                f'{self.location}: "{unknown[0]}" is not an id in {where}. Give ids such as {chosen[0].id}.'
            )
        return [gold for gold in chosen if gold.id in ids]

    @cached_property
    def documents_digest(self) -> str:
        return digest({gold.id: digest(self.content(gold)) for gold in self.gold.values()})

    @cached_property
    def gold_digest(self) -> str:
        return digest({gold.id: gold.to_line() for gold in self.gold.values()})

    @cached_property
    def policy_digest(self) -> str:
        """Covers only the windows, since a new label or alias changes no right answer."""
        policy = self.policy
        return digest(
            {
                regime: {name: policy.window(name, regime) for name in policy.classes}
                for regime in policy.regimes
            }
        )


def only_tasks(files: Sequence[Gold], tasks: Sequence[str]) -> list[Gold]:
    known = dict.fromkeys(gold.task for gold in files)
    if unknown := [task for task in tasks if task not in known]:
        raise DatasetError(f'No file chosen has the task "{unknown[0]}". Use any of: {", ".join(known)}.')
    return [gold for gold in files if gold.task in tasks]


def dataset_folder(given: Path) -> Path:
    """A path such as data/sealed means the shipped set, unless the working folder has one of its own."""
    shipped = resources.ROOT / given
    return (shipped if not given.exists() and shipped.is_dir() else given).resolve()


def corpus_of(folder: Path) -> Path:
    return folder / "corpus" if (folder / "corpus").is_dir() else folder


def case_files(folder: Path) -> list[Path]:
    """Every file of every case, labelled or not."""
    found = corpus_of(folder).rglob("*")
    return [path for path in found if path.is_file() and path.parent != folder]


def write_cases(folder: Path, cases: Iterable[tuple[Gold, Mapping[str, bytes]]]) -> int:
    """Writes each case's files to corpus/ and its line to gold.jsonl, and returns the number of cases."""
    lines = []
    for gold, files in cases:
        lines.append(gold.to_line())
        for name, content in files.items():
            path = folder / "corpus" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    (folder / "gold.jsonl").write_bytes("".join(lines).encode())
    return len(lines)


def folder_at(location: str) -> Path:
    return resources.DATA if location == SAMPLE else resources.DATA / location


def published_path(location: str) -> str:
    """How a recorded command names its dataset, without revealing a path on this machine."""
    return "DIR" if Path(location).is_absolute() else f"data/{location}"


def read_gold(path: Path) -> dict[str, Gold]:
    try:
        lines = split_lines(decode(path.read_bytes()))
    except UnreadableError:
        raise DatasetError(f"{path}: is not a text file. Save it as JSON lines in UTF-8.") from None
    labels: dict[str, Gold] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            content = json.loads(line)
        except (ValueError, RecursionError):
            raise DatasetError(f"{path}:{number}: is not valid JSON. Keep one object on each line.") from None
        gold = validate(content, f"{path}:{number}", Gold, DatasetError)
        if labels.setdefault(gold.id, gold) is not gold:
            raise DatasetError(f'{path}:{number}: the id "{gold.id}" is used twice. Give each file its own.')
    if not labels:
        raise DatasetError(f"{path}: is empty. Add a line for each file in corpus/.")
    return labels


def _offices(folder: Path) -> dict[str, Gold]:
    offices = {}
    for path in sorted(folder.glob(f"*/*/{EXPECTED}")):
        split, name = path.parts[-3:-1]
        if not (path.parent / "files").is_dir():
            raise DatasetError(f"{path.parent}: has no folder files/. Put the office's files in one.")
        office = read_json_file(path, GoldOffice, DatasetError)
        line = {"id": f"{split}-{name}", "file": f"{split}/{name}/files", "split": split, "stratum": name}
        offices[line["id"]] = Gold.model_validate(line | {"task": "office", "office": office})
    return offices
