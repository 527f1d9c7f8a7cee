"""Bytes to text, and text to numbered lines."""

import re
import sys
from contextlib import suppress
from typing import NamedTuple

from kit.errors import UnreadableError

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
PAGE_BREAK = "\f"  # starts the first line of each further page
EMPTY = "The file is empty. Export or save it again."
NOT_TEXT = (
    "This is a binary file, or text that is damaged or in an unusual encoding. "
    "Check that it is the right file, and save it again as UTF-8."
)


class SourceText(NamedTuple):
    name: str
    text: str  # includes any contact details, so never show or store it
    scanned: tuple[int, ...] = ()  # the pages that were read by OCR
    headers: str = ""  # an e-mail's sender, addressee, date and subject, a line each


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, and refuse anything else."""
    import chardet

    if encoding := chardet.detect(data, max_bytes=sys.maxsize, include_encodings=_ENCODINGS)["encoding"]:
        with suppress(UnicodeError):
            return data.decode(encoding)
    raise UnreadableError(NOT_TEXT)


def storable(text: str) -> str:
    """Text that can be encoded: the lone surrogates left by undecodable bytes are replaced."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def split_lines(text: str, most: int | None = None) -> list[str]:
    """Lines as an editor numbers them: a form feed is no line end, though `splitlines` takes it for one."""
    text = re.sub(r"\r*\n|\r", "\n", text)
    return text.split("\n") if most is None else text.split("\n", most)[:most]
