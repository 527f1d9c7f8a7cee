"""Files and workspaces are read once, for every visitor, for as long as they stay the same."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from threading import Lock

from cachetools import LRUCache, cached

from kit.app.files.loading import read_sources
from kit.app.session.data import Data, Kind
from kit.formats.pages import Progress
from kit.read.options import ReadOptions
from kit.read.sources import find_sources


def workspace_data(path: Path, kind: Kind = "workspace") -> Data:
    return _cached((kind, path, _signature(str(path))), lambda: Data.of_workspace(path, kind))


def file_data(kind: Kind, paths: Sequence[Path], options: ReadOptions, progress: Progress) -> Data:
    sources = find_sources(paths)

    def read() -> Data:
        intake = read_sources(sources, replace(options, progress=progress))
        return Data.of_files(kind, sources, replace(intake, options=options))

    version = hash(tuple((source, _signature(str(source.content))) for source in sources))
    return _cached((kind, version, options.policy.to_json(), options.answers.to_json()), read)


@cached(LRUCache(maxsize=4), key=lambda version, _read: (version, date.today()), lock=Lock())
def _cached(_version: Hashable, read: Callable[[], Data]) -> Data:
    return read()


def _signature(path: str) -> tuple[int, ...] | None:
    """Changes whenever the file's content does."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
