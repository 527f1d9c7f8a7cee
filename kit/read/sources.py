"""The files behind the paths that a user names, or uploads."""

import os
import stat
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kit.errors import OptionError, UnreadableError
from kit.formats.limits import size_limit
from kit.formats.signatures import is_clutter
from kit.formats.text import storable
from kit.text.tax_numbers import masked_name

PathLike = str | os.PathLike[str]


class Source(NamedTuple):
    name: str  # as problems and reports show it; no two in one load share it
    content: str | bytes  # a path, or an upload's bytes

    def read(self) -> bytes:
        """The bytes, unless there are too many for any file of this name."""
        if isinstance(self.content, bytes):
            size_limit(self.name).check(len(self.content))
            return self.content
        try:
            status = Path(self.content).stat()
            if stat.S_ISFIFO(status.st_mode) or stat.S_ISCHR(status.st_mode):  # reading might never end
                raise UnreadableError("This is a pipe or a device, not a file. Save its content to a file.")
            size_limit(self.name).check(status.st_size)
            return Path(self.content).read_bytes()
        except OSError as error:
            raise UnreadableError(f"The file cannot be opened ({error.strerror}). Check it.") from None


def find_sources(paths: Iterable[PathLike]) -> list[Source]:
    """Each file once. A file is named by its own name, or by its path within the folder given."""
    names: dict[str, str] = {}
    for given in paths:
        path = Path(given).expanduser()
        if path.is_dir():
            found = dict(_walk(str(path.resolve()), ""))
            if not found:
                raise OptionError(f"{given}: the folder has no files. Name one with hold files or registers.")
            names |= {file: name for file, name in found.items() if file not in names}
        elif path.is_file():
            names.setdefault(str(path.resolve()), path.name)
        else:
            raise OptionError(f"{given}: no such file or folder. Check the path.")
    return _numbered((storable(name), path) for path, name in _with_unique_names(names).items())


def uploaded_sources(uploads: Iterable[tuple[str, bytes]], beside: Iterable[Source] = ()) -> list[Source]:
    """Each upload once. One is numbered if another file, here or `beside` them, has its name."""
    return _numbered(uploads, beside)


def _numbered(files: Iterable[tuple[str, str | bytes]], beside: Iterable[Source] = ()) -> list[Source]:
    taken, sources = {one.name: one.content for one in beside}, {}
    for name, content in files:
        free, copies = masked_name(name), 1
        path = PurePosixPath(free)
        while taken.setdefault(free, content) != content:
            copies += 1
            free = str(path.with_name(f"{path.stem} ({copies}){path.suffix}"))
        sources[free] = Source(free, content)
    return list(sources.values())


def _walk(folder: str, prefix: str) -> Iterator[tuple[str, str]]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder, prefix or folder  # reading it will fail too, and be reported
        return
    for entry in entries:
        if is_clutter(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{prefix}{entry.name}/")
        elif entry.is_file() or entry.is_symlink():
            yield entry.path, prefix + entry.name


def _with_unique_names(names: dict[str, str]) -> dict[str, str]:
    """Files that share a name are named by their paths from their common folder instead."""
    uses = Counter(names.values())
    shared = [path for path, name in names.items() if uses[name] > 1]
    if not shared:
        return names
    root = os.path.commonpath(shared) if len({Path(path).anchor for path in shared}) == 1 else None
    return names | {path: Path(path).relative_to(root).as_posix() if root else path for path in shared}
