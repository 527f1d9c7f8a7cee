"""Runs on disk: finding them, and opening one."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, TypeVar

from pydantic import BaseModel, ValidationError

from evals.datasets.dataset import read_gold
from evals.datasets.gold import Gold
from evals.errors import RunError
from evals.run.record import FORMAT, FileRecord, Guards, Header, PromptParts
from evals.tasks import tasks_in
from evals.tasks.task import AnyTask
from kit import resources
from kit.errors import HoldReasonError
from kit.formats.environment import user_home

HEADER = "run.json"
FILES = "files.jsonl"
GOLD = "gold.jsonl"  # the run's own copy, so that it opens without its dataset
GRADES = "grades.json"
PROMPT_PARTS = "prompt-parts.json"

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}")
_RESTORE = "Restore it from a backup, or record the run again under a new id."

Part = TypeVar("Part", bound=BaseModel)


class GradedWith(BaseModel, frozen=True):
    """The part of grades.json that says which gold and graders the saved grades came from."""

    format: Literal[1] = 1
    gold: str
    graders: str


@dataclass(frozen=True, eq=False)
class Run:
    folder: Path
    header: Header
    records: tuple[FileRecord, ...]
    gold: dict[str, Gold]  # by id, for the files chosen
    graded_with: GradedWith | None = None
    prompt_parts: PromptParts | None = None

    @classmethod
    def open(cls, folder: Path) -> Self:
        try:
            header = _parse((folder / HEADER).read_bytes(), Header, f"{folder / HEADER}")
            run = cls(
                folder,
                header,
                _records(folder / FILES, header),
                read_gold(folder / GOLD),
                _optional(folder / GRADES, GradedWith, "Delete it, and grade the run again."),
                _optional(folder / PROMPT_PARTS, PromptParts, "Delete it: only the Cost page uses it."),
            )
        except OSError as error:
            raise RunError(f"{error.filename}: cannot be opened ({error.strerror}). {_RESTORE}") from None
        if tuple(run.gold) != header.file_ids:
            raise RunError(f"{folder / GOLD}: does not list the files of this run. {_RESTORE}")
        return run

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def guards(self) -> Guards:
        """The header's guards, with the gold and graders of the latest regrade."""
        regraded = self.graded_with.model_dump(exclude={"format"}) if self.graded_with else {}
        return self.header.guards.model_copy(update=regraded)

    @property
    def reader(self) -> str:
        return self.header.guards.reader

    @property
    def tasks(self) -> list[AnyTask]:
        return tasks_in(self.gold.values())

    @property
    def planned(self) -> int:
        return len(self.header.file_ids) * self.header.repeat

    @property
    def finished(self) -> bool:
        return len(self.records) == self.planned

    @property
    def failed_calls(self) -> int:
        """The readings in which the provider refused or failed."""
        return sum(record.call_failed for record in self.records)

    @property
    def is_whole(self) -> bool:
        return self.finished and not self.failed_calls

    @property
    def called_a_model(self) -> bool:
        return any(record.model_called for record in self.records)

    def reading(self, repeat: int = 1) -> dict[str, FileRecord]:
        """One pass over the files, by id. A file that the run has not reached is left out."""
        return {record.id: record for record in self.records if record.repeat == repeat}


def user_results() -> Path:
    return user_home() / "results"


def results_folders(results: Path | None = None) -> list[Path]:
    """The folder given, or by default the user's runs and the shipped ones."""
    return [results] if results else list(dict.fromkeys([user_results().resolve(), resources.RESULTS]))


def run_folders(results: Path | None = None) -> list[Path]:
    """Every folder that has part of a run in it. Other files and folders are ignored."""
    roots = [root for root in results_folders(results) if root.is_dir()]
    folders = [folder for root in roots for folder in sorted(root.iterdir()) if _ID.fullmatch(folder.name)]
    return [folder for folder in folders if any((folder / name).is_file() for name in (HEADER, FILES))]


def check_id(run_id: str) -> str:
    if not _ID.fullmatch(run_id) or run_id.endswith("."):
        raise RunError(f'"{run_id}" cannot be a run\'s id. Use up to 80 letters, digits, dots and dashes.')
    return run_id


def find_run(run_id: str, results: Path | None = None) -> Run:
    folders = run_folders(results)
    if found := [folder for folder in folders if folder.name == run_id]:
        return Run.open(found[0])
    known = ", ".join(folder.name for folder in folders)
    remedy = f"Use one of: {known}." if known else "Record one with python -m evals.run."
    raise RunError(
        f'There is no run "{run_id}" in {" or ".join(map(str, results_folders(results)))}. {remedy}'
    )


def load_runs(results: Path | None = None) -> tuple[list[Run], list[str]]:
    """Every run that opens, oldest first, and why each other one was skipped."""
    runs: dict[str, Run] = {}
    skipped = []
    for folder in run_folders(results):
        try:
            if folder.name in runs:
                raise RunError(
                    f"{runs[folder.name].folder}: hides a shipped run of that id. Rename its folder."
                )
            runs[folder.name] = Run.open(folder)
        except HoldReasonError as error:
            skipped.append(f"{folder.name} was skipped. {error}")
    return sorted(runs.values(), key=lambda run: run.header.started), skipped


def _records(path: Path, header: Header) -> tuple[FileRecord, ...]:
    # Text after the last line end is a record that was cut off when the process was killed.
    lines = path.read_bytes().split(b"\n")[:-1]
    expected, records = set(header.file_ids), {}
    for number, line in enumerate(lines, 1):
        record = _parse(line, FileRecord, f"{path}:{number}")
        key = (record.id, record.repeat)
        if key in records or record.id not in expected or not 1 <= record.repeat <= header.repeat:
            raise RunError(f"{path}:{number}: repeats a reading, or is of another run. {_RESTORE}")
        records[key] = record
    return tuple(records.values())


def _optional(path: Path, part: type[Part], remedy: str) -> Part | None:
    return _parse(path.read_bytes(), part, str(path), remedy) if path.exists() else None


def _parse(data: bytes, part: type[Part], place: str, remedy: str = _RESTORE) -> Part:
    try:
        return part.model_validate_json(data)
    except ValidationError as invalid:
        errors = invalid.errors()
    if any(error["loc"] == ("format",) for error in errors):
        found = json.loads(data)["format"]
        raise RunError(
            f"{place}: has format {found!r}, and this version reads {FORMAT}. Upgrade hold-reason."
        )
    cause = f"{'.'.join(map(str, errors[0]['loc']))}: " if errors[0]["loc"] else ""
    raise RunError(f"{place}: is damaged ({cause}{errors[0]['msg']}). {remedy}")
