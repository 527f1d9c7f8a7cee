"""Saving an export without losing any file, and recognising an export among the inputs."""

import io
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from kit.errors import OptionError

_DATABASE = b"SQLite format 3\0"
_OWN_TEXT = re.compile(
    rb"""(?:\xef\xbb\xbf)?(?:
      \{\s*"format":\ 1,\s*"(?:as_of|since|problems|documents)"
    | source,application_ref,payee_name,project,verification_regime,payment_state,hold_set_on,amount_held,
      amount_currency,judged_on,
    | id,recorded_at,recorded_by,kind,
    | Entry,Recorded,Released\ by,Payment,
    | X-Unsent:\ 1\r?\nX-Mailer:\ hold-reason
    | [^\n]{1,300},\ judged\ on\ [^\n]{1,60}\.\n\n(?:Nothing\ open|Held\ with\ no\ current\ reason)
    | <!doctype\ html>(?s:.{0,600})
      <(?:meta\ name="generator"\ content="hold-reason"|title>Held\ payments:\ review\ pack)
    )""",
    re.VERBOSE,
)
_LARGEST_PART = 100_000  # bytes of a workbook's list of sheets, or of its properties


def is_own_output(data: bytes) -> bool:
    """Whether a file is an export or a workspace of this program's, and so no source of holds."""
    if data.startswith(_DATABASE):
        return data[68:72] == b"Hold"  # SQLite's application_id
    return _is_own_workbook(data) if data.startswith(b"PK") else bool(_OWN_TEXT.match(data))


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
    if is_input and (start.startswith(_DATABASE) or not is_export):
        raise OptionError(f"{output}: is one of the inputs, and would be lost. Name another file.")
    if start.startswith(_DATABASE):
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
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=target.parent) as folder:
            draft = Path(folder, "export")
            with draft.open("wb") as file:
                file.writelines(parts)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise _cannot_write(output, error) from None


def _is_own_workbook(data: bytes) -> bool:
    try:
        with ZipFile(io.BytesIO(data)) as book:
            parts = [name for name in ("xl/workbook.xml", "docProps/core.xml") if name in book.namelist()]
            text = b"".join(book.open(name).read(_LARGEST_PART) for name in parts)
    except (BadZipFile, OSError, ValueError, RuntimeError, EOFError, zlib.error):
        return False  # its own reader will say what is wrong with it
    return b">Exported by hold-reason<" in text or (b'"Cited items"' in text and b'"Problems"' in text)


def _cannot_write(output: Path, error: OSError) -> OptionError:
    return OptionError(
        f"{output}: cannot be written ({error.strerror or error}). Any earlier file is as it was. Check that "
        "the disk has room, and that the file is not open elsewhere."
    )
