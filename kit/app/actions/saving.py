"""Saving an export without losing any file."""

import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from uuid import uuid4

from kit.errors import OptionError
from kit.formats.own_output import DATABASE, is_own_output


def check_output(output: Path | None, inputs: Sequence[str | Path]) -> None:
    """Refuses an output path that cannot be written or would overwrite data, before any work is done."""
    if output is None:
        return
    if output.is_dir() or not output.parent.is_dir():
        raise OptionError(f"{output}: cannot be written. Name a file in a folder that exists.")
    if not output.is_file():
        return
    try:
        with output.open("rb") as file:
            start = file.read(4_000)
        is_input = any(Path(path).exists() and output.samefile(path) for path in inputs)
        is_export = is_input and is_own_output(output.read_bytes() if start.startswith(b"PK") else start)
    except OSError as error:
        raise _cannot_write(output, error) from None
    if is_input and (start.startswith(DATABASE) or not is_export):
        raise OptionError(f"{output}: is one of the inputs, and would be lost. Name another file.")
    if start.startswith(DATABASE):
        raise OptionError(
            f"{output}: is a workspace or another database, and would be lost. Name another file."
        )


def save(parts: Iterable[bytes], output: Path) -> None:
    """Writes a temporary file and renames it, so that a full disk leaves any earlier file as it was."""
    try:
        if output.exists() and not output.is_file():  # a device or a pipe
            with output.open("wb") as stream:
                stream.writelines(parts)
            return
        target = output.resolve()
        # Made beside its target, since on Windows a file keeps the access list of the folder it was made in.
        draft = target.with_name(f".saving-{uuid4().hex}")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.writelines(parts)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _cannot_write(output, error) from None


def _cannot_write(output: Path, error: OSError) -> OptionError:
    return OptionError(
        f"{output}: cannot be written ({error.strerror or error}). Any earlier file is as it was. Check that "
        "the disk has room, and that the file is not open elsewhere."
    )
