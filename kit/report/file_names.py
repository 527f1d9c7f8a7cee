"""Files that are named after a payee or a manager."""

import io
import re
import zipfile
from collections.abc import Iterable, Mapping

_LONGEST = 50  # characters, of up to four bytes each


def file_stem(prefix: str, name: str) -> str:
    """A file name, without its ending, that every operating system accepts."""
    return " ".join([prefix, *re.sub(r"[^\w&-]+", " ", name)[:_LONGEST].split()])


def named_files(prefix: str, contents: Iterable[tuple[str, bytes]], ending: str) -> dict[str, bytes]:
    """The contents by file name. Names that clash, even if only in case, are numbered."""
    files: dict[str, bytes] = {}
    taken: set[str] = set()
    for name, content in contents:
        stem = file_stem(prefix, name)
        free, number = stem, 1
        while free.casefold() in taken:
            number += 1
            free = f"{stem} ({number})"
        taken.add(free.casefold())
        files[f"{free}.{ending}"] = content
    return files


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
