"""What was learned by drawing or recognising a page, kept on disk so that it is done only once."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from kit.formats.environment import make_folder, user_home

T = TypeVar("T")

_VERSION = 3  # raise it after a change to OCR or masking, so that every page is read again


def cache_folder() -> Path:
    return user_home() / "ocr"


def remembered(key: str, shape: TypeAdapter[T], work_out: Callable[[], T]) -> T:
    path = cache_folder() / f"{_VERSION}-{key}.json"
    with suppress(OSError, ValidationError):
        return shape.validate_json(path.read_bytes())
    value = work_out()
    _store(path, shape.dump_json(value))
    return value


def _store(path: Path, content: bytes) -> None:
    """Writes atomically, readable by the owner only. If that fails, the work is just done again next time."""
    with suppress(OSError):
        make_folder(path.parent)
        path.parent.chmod(0o700)
        handle, draft = tempfile.mkstemp(dir=path.parent)
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        Path(draft).replace(path)
