"""Bytes to text, and text to numbered lines."""

import re
from codecs import BOM_UTF8
from typing import NamedTuple

from charset_normalizer import from_bytes

from kit.errors import UnreadableError

_UTF_8 = ["ascii", "utf_8"]  # ASCII is UTF-8 too, and the library is twice as quick to accept it
_ENCODINGS = [*_UTF_8, "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_LARGE = 10_000_000  # bytes; from here on ASCII is the slower to try, as the library copies the file for it
_MOST_CHAOS = 0.2  # the library's default limit on how garbled a decoding may look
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
    return to_utf8(data).decode()


def to_utf8(data: bytes) -> bytes:
    """Read UTF-8, UTF-16 or Windows-1252, and refuse anything else."""
    encodings = _ENCODINGS if len(data) < _LARGE else _ENCODINGS[1:]
    # Valid UTF-8 is accepted whatever its score, since the library takes rows of ticks for garbled text.
    matches = from_bytes(data, cp_isolation=encodings, threshold=2, preemptive_behaviour=False)
    match = min(matches, key=lambda match: (match.encoding not in _UTF_8, match), default=None)
    if match is None or (match.encoding not in _UTF_8 and match.chaos >= _MOST_CHAOS):
        raise UnreadableError(NOT_TEXT)
    return (data if match.encoding in _UTF_8 else str(match).encode()).removeprefix(BOM_UTF8)


def storable(text: str) -> str:
    """Text that can be encoded: the lone surrogates left by undecodable bytes are replaced."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def split_lines(text: str, most: int | None = None) -> list[str]:
    """Lines as an editor numbers them: a form feed is no line end, though `splitlines` takes it for one."""
    if "\r" in text:
        text = re.sub(r"\r*\n|\r", "\n", text)
    return text.split("\n") if most is None else text.split("\n", most)[:most]
