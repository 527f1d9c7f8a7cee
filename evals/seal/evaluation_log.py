"""Logs each evaluation of the held-out split, because each one makes the next a weaker test."""

import os
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from evals.datasets.dataset import CONFIRMATION, Dataset
from evals.errors import DatasetError
from evals.run.guards import graders_digest, reader_code_digest
from evals.seal.manifest import Seal
from evals.tasks.task import prompts_digest
from kit import resources
from kit.formats.environment import make_folder, user_home

LOG_FILE = "looks.jsonl"  # kept beside the seal, but not sealed


class LogEntry(BaseModel, frozen=True):
    format: Literal[1] = 1
    at: AwareDatetime
    run_id: str
    split: str | None
    files: int  # of the confirmation split
    seal: str
    code: dict[str, str]  # digests of the readers, graders and prompt


def log_evaluation(dataset_dir: Path, split: str | None, run_id: str, file_ids: Collection[str]) -> None:
    """Call this before the files are read, so that a run that is killed or discarded still counts."""
    gold = Dataset.open(dataset_dir).gold
    held_out = sum(gold[name].split == CONFIRMATION for name in file_ids)
    if not held_out:
        return
    seal = Seal.read(dataset_dir)
    entry = LogEntry(
        at=datetime.now(UTC).replace(microsecond=0),
        run_id=run_id,
        split=split,
        files=held_out,
        seal=seal.sha256,
        code={"readers": reader_code_digest(), "graders": graders_digest(), "prompt": prompts_digest()},
    )
    beside_seal, in_user_folder = _logs(dataset_dir, seal)
    read_only = resources.is_installed(dataset_dir) or not os.access(dataset_dir, os.W_OK)
    log = in_user_folder if read_only else beside_seal
    make_folder(log.parent)
    with log.open("ab") as file:
        file.write(entry.model_dump_json().encode() + b"\n")


def read_log(dataset_dir: Path, seal: Seal) -> list[LogEntry]:
    """Oldest first. Evaluations of an earlier version count too, since it shares most of its files."""
    entries = []
    for log in filter(Path.exists, _logs(dataset_dir, seal)):
        for number, line in enumerate(log.read_bytes().splitlines(), 1):
            try:
                entries.append(LogEntry.model_validate_json(line))
            except ValidationError:
                raise DatasetError(
                    f"{log.name}:{number}: is damaged, so evaluations cannot be counted. Restore the log."
                ) from None
    return sorted(entries, key=lambda entry: entry.at)


def _logs(dataset_dir: Path, seal: Seal) -> tuple[Path, Path]:
    return dataset_dir / LOG_FILE, user_home() / "looks" / f"{seal.sha256[:16]}.jsonl"
