"""The files inside zip files, mailboxes and e-mails, however they are nested."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from kit.errors import UnreadableError
from kit.formats import limits
from kit.formats.damage import reporting_damage
from kit.formats.signatures import MESSAGE_START, is_archive, is_clutter, is_mail, is_mailbox, is_winmail
from kit.formats.text import storable
from kit.text.tax_numbers import masked_name

_MESSAGE_START = re.compile(b"^" + MESSAGE_START, re.MULTILINE)
_NO_FILES_IN_WINMAIL = "This is Outlook's winmail.dat, with no file in it. Ask for any attachment again."


class UnpackedFile(NamedTuple):
    name: str  # "mail.eml > cert.pdf"
    data: bytes
    received_on: date | None = None  # the date of the outermost e-mail that it came in
    subject: str = ""  # of the e-mail that it was attached to
    fault: str | None = None  # why it could not be taken out, or opened


def unpack(name: str, data: bytes) -> list[UnpackedFile]:
    """Every file inside. An e-mail is listed before its attachments; a plain file gives just itself.

    It never raises. What cannot be opened has a `fault`, and a container over a limit is refused whole.
    """
    whole = UnpackedFile(name, data)
    try:
        return list(_Unpacker().files(whole, 0))
    except UnreadableError as error:
        return [whole._replace(fault=str(error))]


class _Unpacker:
    """Counts across all levels, so that nesting cannot multiply a limit."""

    def __init__(self) -> None:
        self._bytes = self._files = 0

    def files(self, file: UnpackedFile, depth: int) -> Iterator[UnpackedFile]:
        if file.fault:
            inside = []
        elif is_archive(file.name, file.data):
            inside = self._zipped(file)
        elif is_winmail(file.data):
            inside = self._wrapped(file)
        elif is_mailbox(file.name, file.data):
            inside = self._messages(file)
        elif is_mail(file.name, file.data):
            file, inside = self._attached(file)
            if inside:
                yield file
        else:
            inside = []
        if not inside:
            yield file
            return
        limits.NESTING.check(depth + 1)
        for member in _with_unique_names(inside):
            yield from self.files(member, depth + 1)

    def _count(self, sizes: list[int]) -> None:
        self._files += len(sizes)
        self._bytes += sum(sizes)
        limits.CONTAINER_FILES.check(self._files)
        limits.CONTAINER_UNPACKED.check(self._bytes)

    def _zipped(self, file: UnpackedFile) -> list[UnpackedFile]:
        try:
            with reporting_damage("zip file"):
                archive = ZipFile(io.BytesIO(file.data))
        except UnreadableError as error:
            return [file._replace(fault=str(error))]
        members = [member for member in archive.infolist() if not _is_skipped(member)]
        if not members:
            return [file._replace(fault="This zip file has no files in it. Ask for it again.")]
        self._count([member.file_size for member in members])
        return [_extracted(archive, member, file) for member in members]

    def _wrapped(self, file: UnpackedFile) -> list[UnpackedFile]:
        from kit.formats.winmail import wrapped_files

        try:
            limits.MAIL_BYTES.check(len(file.data))
            with reporting_damage("Outlook attachment (winmail.dat)"):
                files = [_inside(file, name, data) for name, data in wrapped_files(file.data)]
        except UnreadableError as error:
            return [file._replace(fault=str(error))]
        self._count([len(one.data) for one in files])
        return files or [file._replace(fault=_NO_FILES_IN_WINMAIL)]

    def _messages(self, file: UnpackedFile) -> list[UnpackedFile]:
        messages = _MESSAGE_START.split(file.data.removeprefix(b"\xef\xbb\xbf"))[1:]
        self._count([len(message) for message in messages])
        return [
            _inside(file, f"message {number}.eml", re.sub(rb"\n>(>*From )", rb"\n\1", message))
            for number, message in enumerate(messages, 1)
        ]

    def _attached(self, file: UnpackedFile) -> tuple[UnpackedFile, list[UnpackedFile]]:
        from kit.formats import mail

        try:
            limits.MAIL_BYTES.check(len(file.data))
            with reporting_damage("e-mail"):
                message = mail.parse_mail(file.data)
                file = file._replace(received_on=file.received_on or mail.sent_on(message))
                carrier = file._replace(subject=storable(str(message["Subject"] or "")))
                attached = [_inside(carrier, name, data) for name, data in mail.attachments(message)]
        except UnreadableError as error:
            return file._replace(fault=str(error)), []
        self._count([len(attachment.data) for attachment in attached])
        return file, attached


def _inside(container: UnpackedFile, name: str, data: bytes) -> UnpackedFile:
    name = masked_name(" ".join(storable(name).split()))
    return container._replace(name=f"{container.name} > {name}", data=data)


def _is_skipped(member: ZipInfo) -> bool:
    parts = [part for part in PurePosixPath(member.filename).parts if part != ".."]
    return member.is_dir() or any(map(is_clutter, parts))


def _extracted(archive: ZipFile, member: ZipInfo, container: UnpackedFile) -> UnpackedFile:
    file = _inside(container, member.filename, b"")
    if member.flag_bits & 1:
        return file._replace(fault="This file is encrypted. Unpack it with its password, and use that file.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others cannot be read up to a size limit
        return file._replace(fault="This file is compressed in an unusual way. Unpack it, and use that file.")
    try:
        with reporting_damage("zipped file"), archive.open(member) as stream:
            return file._replace(data=stream.read(member.file_size + 1))
    except UnreadableError as error:
        return file._replace(fault=str(error))


def _with_unique_names(files: list[UnpackedFile]) -> Iterator[UnpackedFile]:
    """Two attachments may have the same name. The second becomes "cert (2).pdf"."""
    uses: Counter[str] = Counter()
    for file in files:
        uses[file.name] += 1
        if (copy := uses[file.name]) > 1:
            file = file._replace(name=re.sub(r"(\.\w+)?$", rf" ({copy})\1", file.name, count=1))
        yield file
