"""Writes a run so that it still opens, and can be resumed, if the process is killed at any moment."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from evals.datasets.gold import Gold
from evals.errors import RunError
from evals.run.record import FileRecord, Header
from evals.run.store import FILES, GOLD, HEADER
from kit.formats.environment import make_folder


def create(folder: Path, header: Header, gold: Iterable[Gold]) -> None:
    """Creates the folder atomically, and never over one that has files."""
    make_folder(folder.parent)
    with TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        draft = Path(scratch) / "run"
        draft.mkdir()
        write_json(draft / HEADER, header)
        write_gold(draft, gold)
        (draft / FILES).touch()
        draft.rename(folder)


def write_json(path: Path, part: BaseModel) -> None:
    replace_file(path, part.model_dump_json(indent=2) + "\n")


def write_gold(folder: Path, gold: Iterable[Gold]) -> None:
    replace_file(folder / GOLD, "".join(without_private(line).to_line() for line in gold))


def without_private(gold: Gold) -> Gold:
    return gold.model_copy(update={"private": ()})


def replace_file(path: Path, text: str) -> None:
    data = text.encode()
    if not path.exists() or path.read_bytes() != data:
        draft = path.with_name(f".{path.name}")
        draft.write_bytes(data)
        draft.replace(path)


@contextmanager
def exclusive_lock(folder: Path) -> Iterator[None]:
    """Keeps a second process from paying for the same files. The lock ends if its process dies."""
    path = folder / ".lock"
    with closing(sqlite3.connect(path, timeout=0)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise RunError(
                f"{folder}: another process is recording this run, or the folder cannot be written to. "
                "Wait for it, or choose another id."
            ) from None
        try:
            yield
        finally:
            lock.close()
            with suppress(OSError):
                path.unlink()


class RecordWriter:
    """Appends records to files.jsonl. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILES
        self._lock = threading.Lock()
        os.truncate(self._path, self._path.read_bytes().rfind(b"\n") + 1)  # drop an unfinished last line

    def append(self, record: FileRecord) -> None:
        with self._lock, self._path.open("ab") as file:
            file.write(record.model_dump_json(exclude_defaults=True).encode() + b"\n")
