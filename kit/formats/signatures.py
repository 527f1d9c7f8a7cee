"""Recognises a kind of file by its first bytes or its name."""

import io
import re
from zipfile import BadZipFile, ZipFile

_PDF = re.compile(rb"\W{0,1000}%PDF-")
_PICTURES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
_HEIC = re.compile(rb"(?s).{4}ftyp(?:hei[cxms]|hev[cx]|mif1)")
_WINMAIL = b"\x78\x9f\x3e\x22"
ZIP = b"PK\x03\x04"
_ZIPS = (ZIP, b"PK\x05\x06")  # the second starts an empty zip file
COMPOUND = (
    b"\xd0\xcf\x11\xe0"  # Microsoft's container for .xls, .doc and .msg, and for encrypted Office files
)
_OUTLOOK_STREAM = "__properties_version1.0".encode("utf-16-le")
# Before each message of a mailbox: "From ", then a sender and a time, a sender alone, or nothing.
MESSAGE_START = rb"From (?:\S+ [^\n]*\d\d:\d\d[^\n]*|(?:-|\S+@\S+|MAILER-DAEMON)? *\r?)\n(?=[\w-]+:)"
_MAILBOX = re.compile(rb"(?:\xef\xbb\xbf)?" + MESSAGE_START)


def is_clutter(name: str) -> bool:
    """Whether a file or folder is hidden, or is one that Windows, macOS or Office leaves behind."""
    return name.startswith((".", "~$")) or name.lower() in ("thumbs.db", "desktop.ini", "__macosx")


def is_pdf(data: bytes) -> bool:
    return bool(_PDF.match(data))


def is_picture(data: bytes) -> bool:
    return data.startswith(_PICTURES) or is_heic(data)


def is_heic(data: bytes) -> bool:
    return bool(_HEIC.match(data))


def is_winmail(data: bytes) -> bool:
    return data.startswith(_WINMAIL)


def is_binary(data: bytes) -> bool:
    """A PDF, a picture, a zip file or an Office file."""
    return data.startswith((*_ZIPS, COMPOUND)) or is_picture(data) or is_pdf(data)


def is_outlook_message(data: bytes) -> bool:
    return data.startswith(COMPOUND) and _OUTLOOK_STREAM in data


def is_mail(name: str, data: bytes) -> bool:
    """An .eml file is plain text, so only its name tells."""
    return is_outlook_message(data) or (name.lower().endswith(".eml") and not is_binary(data))


def is_mailbox(name: str, data: bytes) -> bool:
    return bool(_MAILBOX.match(data, 0, 1000)) and not name.lower().endswith(".eml")


def is_word(data: bytes) -> bool:
    return data.startswith(_ZIPS) and any(part.startswith("word/") for part in _zipped_names(data))


def is_archive(name: str, data: bytes) -> bool:
    """A zip file of files. Office files are zip files too, and list their parts."""
    if not data.startswith(_ZIPS):
        return False
    parts = _zipped_names(data)
    is_office = "[Content_Types].xml" in parts or "mimetype" in parts or "META-INF/manifest.xml" in parts
    return not is_office and (bool(parts) or name.lower().endswith(".zip"))


def _zipped_names(data: bytes) -> list[str]:
    try:
        return ZipFile(io.BytesIO(data)).namelist()
    except (BadZipFile, NotImplementedError, ValueError):  # whoever opens it will report the damage
        return []
