"""The reader for documents that come in, such as certificates and waivers, and for whatever is left."""

import hashlib
from collections.abc import Sequence

from kit.domain.documents import Document
from kit.domain.problems import Problem
from kit.formats import signatures
from kit.formats.containers import UnpackedFile
from kit.read.hints import hint_of, kept_lines
from kit.read.intake.arrival import ExaminedFile, Finding, under_code
from kit.read.options import ReadOptions

_PAGE_UNREAD = "Page {} is no document that is known, and no hold file. Look at it, in case it matters."


def identify(file: ExaminedFile) -> bool:
    """A document of a known kind, or an e-mail that only brings its attachments."""
    found = file.arrival.documents
    return found is not None and (not found or bool(file.arrival.recognised))


def read(files: Sequence[ExaminedFile], options: ReadOptions) -> list[Finding]:
    """Their pages were read when they were opened, so that OCR is done once."""
    return [without_holds(file) for file in files]


def may_be_one(file: UnpackedFile) -> bool:
    data = file.data
    has_pages = signatures.is_pdf(data) or signatures.is_picture(data) or signatures.is_word(data)
    return not file.fault and (has_pages or signatures.is_mail(file.name, data))


def without_holds(file: ExaminedFile, why: Sequence[Problem] = ()) -> Finding:
    """A file that gave no payment. If it is no document either, it waits for a person to assign it."""
    arrival, found = file.arrival, file.arrival.documents or ()
    if identify(file):
        others = [
            Problem(one.source, None, "warning", _PAGE_UNREAD.format(one.pages[0]), "page_unread")
            for one in found
            if one.kind == "other" and one.pages
        ]
        return Finding([*arrival.document_problems, *others], found)
    problems = under_code([*arrival.opened.problems, *why], "file_unread")
    return Finding(problems, found or [_unrecognised(file)], is_unread=True)


def _unrecognised(examined: ExaminedFile) -> Document:
    file, letter = examined.arrival.file, examined.as_letter
    sha256 = hashlib.sha256(file.data or file.name.encode()).hexdigest()
    fault = next((one.message for one in examined.arrival.opened.problems if one.severity == "error"), None)
    lines = letter.letter.lines if letter else _shown_lines(examined)
    return Document(
        source=file.name,
        sha256=sha256,
        received_on=file.received_on,
        hint=hint_of(file.name, " ".join(lines)),
        lines=kept_lines(lines),
        fault=fault,
    )


def _shown_lines(examined: ExaminedFile) -> tuple[str, ...]:
    """Its first lines, without any contact section."""
    from kit.read.model.selection import select

    text = examined.arrival.opened.document
    return kept_lines(select(text, examined.options).shown) if text else ()
