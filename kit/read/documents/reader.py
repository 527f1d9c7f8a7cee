"""From one file to its documents. A file that cannot be read is listed too, with the cause."""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from kit.domain.documents import Document
from kit.domain.problems import Problem
from kit.errors import UnreadableError
from kit.formats import limits, signatures
from kit.formats.containers import UnpackedFile, unpack
from kit.formats.damage import ENCRYPTED, reporting_damage
from kit.formats.pages import Progress
from kit.read.documents import values
from kit.read.documents.extract import extract
from kit.read.documents.form import Form
from kit.read.documents.kinds import is_about_a_hold
from kit.read.documents.messages import form_of_text, has_a_catch, notice_in
from kit.read.hints import hint_of, kept_lines
from kit.reasons.note_words import is_bad_news
from kit.text.firms import TRADE

_A_POLICY_NUMBER = re.compile(r"\b[A-Z]{2,5}-?\d{6,}\b")
_TEXT_KEPT = 5_000  # characters of an e-mail
_TYPED_WORDS = 300  # the most that the values of a filled form come to
_NAMES = {"party": "the name", "through": "the period's end", "expires_on": "an expiry date"}


class DocumentReading(NamedTuple):
    documents: list[Document]
    problems: list[Problem]


def read_documents(name: str, data: bytes) -> DocumentReading:
    """One file's documents. For a file that `unpack` gave, `read_file` keeps its subject and fault too."""
    return read_file(UnpackedFile(name, data))


def read_file(file: UnpackedFile, progress: Progress | None = None) -> DocumentReading:
    """One file's documents. Anything unrecognised has kind `other`; an e-mail's cover note is dropped."""
    blank = Document(
        source=file.name,
        sha256=hashlib.sha256(file.data).hexdigest(),
        received_on=file.received_on,
        hint=hint_of(file.name.rpartition(" > ")[2], file.subject),
    )
    problems: list[Problem] = []
    try:
        documents = _read(file, blank, progress, problems)
    except UnreadableError as error:
        fault = Problem(file.name, None, "error", str(error), "file_unread")
        return DocumentReading([blank.model_copy(update={"fault": fault.message})], [fault])
    return DocumentReading(
        documents, problems + [gap for document in documents for gap in unread_values(document)]
    )


def forms_of(data: bytes, document: Document) -> list[Form]:
    """The pages that a document was read from. Any that took OCR come from its cache."""
    from kit.formats.scans import read_pages, with_ocr
    from kit.formats.word import word_text

    if not document.pages:
        return [form_of_text(word_text(data, lambda _: None))]
    pages = read_pages(data)
    if document.read_by == "ocr":
        pages = with_ocr(data, pages, [at for at in document.pages if not pages[at - 1].is_scan])
    return [Form(pages[number - 1]) for number in document.pages]


def _read(
    file: UnpackedFile, blank: Document, progress: Progress | None, problems: list[Problem]
) -> list[Document]:
    data = file.data
    if file.fault or not data:
        raise UnreadableError(file.fault or "The file is empty. Ask for it again.")
    if signatures.is_pdf(data) or signatures.is_picture(data):
        return _on_pages(data, blank, progress)
    if signatures.is_mail(file.name, data):
        with reporting_damage("e-mail"):
            return _mail(data, blank)
    if signatures.is_word(data):
        from kit.formats.word import word_text

        limits.DOCUMENT_BYTES.check(len(data))
        with reporting_damage("Word document"):
            text = word_text(
                data, lambda why: problems.append(Problem(file.name, None, "warning", why, "left_out"))
            )
        return _without_pages(form_of_text(text), blank)
    if why := _why_unread(file):
        raise UnreadableError(why)
    return [blank]


def _on_pages(data: bytes, blank: Document, progress: Progress | None) -> list[Document]:
    from kit.formats.pdf import pages_on_pictures
    from kit.formats.scans import read_pages, with_ocr

    with reporting_damage("PDF" if signatures.is_pdf(data) else "picture"):
        pages = read_pages(data, progress)
    forms = [Form(page) for page in pages]
    documents = _documents(forms, blank, data)
    starts = {document.pages[0]: document for document in documents if document.kind != "other"}
    doubted = [form.page.number for form in forms if _may_need_ocr(form, starts.get(form.page.number))]
    with reporting_damage("PDF"):
        if not doubted or not (numbers := pages_on_pictures(data, doubted)):
            return documents
        pages = with_ocr(data, pages, numbers, progress)
    return _documents([Form(page) for page in pages], blank, data)


def _may_need_ocr(form: Form, document: Document | None) -> bool:
    """Whether to use OCR on a page that has text, should that text turn out to lie over a picture.

    The text may be only the values typed over a scanned form. Or it may be a scanner's own OCR, which does
    not correct skew: on a certificate, that can move dates to another coverage.
    """
    if form.page.is_scan:
        return False
    if document is None:
        return len(form.page.words) < _TYPED_WORDS and not is_about_a_hold(form)
    return bool(document.unread) or (
        document.kind == "certificate_of_insurance" and document.read_by == "ocr"
    )


def _documents(forms: Sequence[Form], blank: Document, data: bytes | None = None) -> list[Document]:
    return [_with_lines(_with_clues(one, forms), forms) for one in extract(forms, blank, data)]


def _with_lines(document: Document, forms: Sequence[Form]) -> Document:
    first = forms[document.pages[0] - 1]
    if document.kind == "certificate_of_insurance":
        return document.model_copy(update={"lines": kept_lines(_A_POLICY_NUMBER.findall(first.prose))})
    is_kept = (
        document.kind in ("lien_waiver", "cancellation")  # whose party may be misread
        or (document.kind == "other" and not is_about_a_hold(first))
    )
    if not is_kept:
        return document
    return document.model_copy(update={"lines": kept_lines(line.text for line in first.lines)})


def _mail(data: bytes, blank: Document) -> list[Document]:
    from kit.formats import mail

    limits.MAIL_BYTES.check(len(data))
    message = mail.parse_mail(data)
    subject, text = str(message["Subject"] or ""), mail.mail_text(data, lambda _: None)
    sent_on, has_attachments = mail.sent_on(message), any(mail.attachments(message))
    hint = hint_of(subject, str(message["From"] or ""), text)
    blank = blank.model_copy(update={"hint": hint, "received_on": blank.received_on or sent_on})
    if notice := notice_in(subject, text, has_attachments=has_attachments):
        return [
            one.model_copy(update={"dated": one.dated or sent_on}) for one in _without_pages(notice, blank)
        ]
    matters = is_bad_news(text) or has_a_catch(text) or is_about_a_hold(form_of_text(f"{subject}\n{text}"))
    if has_attachments and not matters:
        return []
    return [blank.model_copy(update={"lines": kept_lines(text[:_TEXT_KEPT].splitlines())})]


def _without_pages(form: Form, blank: Document) -> list[Document]:
    return [document.model_copy(update={"pages": (), "boxes": {}}) for document in _documents([form], blank)]


def _why_unread(file: UnpackedFile) -> str | None:
    """Why the file cannot be read at all. None for text and tables, which have their own readers."""
    ending = file.name.rpartition(".")[2].lower()
    if signatures.is_archive(file.name, file.data) or signatures.is_mailbox(file.name, file.data):
        return unpack(file.name, file.data)[0].fault or "This holds other files. Unpack it, and use those."
    if "EncryptedPackage".encode("utf-16-le") in file.data:
        return ENCRYPTED
    if ending in ("webp", "gif", "bmp"):
        return "This kind of picture is not read. Save it as JPEG, PNG or PDF."
    if ending in ("doc", "rtf", "odt", "pages", "xps"):
        return "This kind of document is not read. Save it as PDF or .docx."
    if ending in ("pdf", "png", "jpg", "jpeg", "tif", "tiff", "heic", "heif", "docx", "msg", "zip"):
        return f"This is not a .{ending} file, or it is damaged. Save or download it again."
    return None


def _with_clues(document: Document, forms: Sequence[Form]) -> Document:
    """Adds words to its hint in which a known payee can be looked for, where no party was read.

    They are an unrecognised page's first lines, or a form's lines that name a firm. A hold file gives none,
    as it may be private.
    """
    first = forms[document.pages[0] - 1]
    if document.party or is_about_a_hold(first):
        return document
    lines = [line.text for line in first.lines]
    others = [name for name in (document.customer, document.holder) if name]
    firms = (text for text in lines if _is_a_firm(text) and not any(name in text for name in others))
    clues = " ".join(lines if document.kind == "other" else firms)
    return document.model_copy(update={"hint": hint_of(*document.hint.split("\n"), clues)})


def _is_a_firm(text: str) -> bool:
    return bool(TRADE.search(text) and values.party(text))


def unread_values(document: Document) -> list[Problem]:
    """A warning for what a person must supply before the document can count, and for rows passed over."""
    page = f"On page {document.pages[0]}" if document.pages else "In this document"
    problems = []
    if unread := " and ".join(_NAMES[name] for name in document.unread):
        message = f"{page}, {unread} could not be read. Check the original."
        problems.append(Problem(document.source, None, "warning", message, "value_unread"))
    if rows := "; ".join(document.other_rows):
        message = f"{page}, these rows have dates but are no known coverage: {rows}. Check the original."
        problems.append(Problem(document.source, None, "warning", message, "left_out"))
    return problems
