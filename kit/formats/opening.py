"""Opens a file as a document or as sheets. Its content decides the format; its name only for plain text."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from zipfile import ZipFile

from kit.domain.problems import Problem
from kit.errors import UnreadableError
from kit.formats import limits, signatures
from kit.formats.damage import ENCRYPTED, reporting_damage
from kit.formats.delimited import has_delimited_header, read_delimited
from kit.formats.grid import to_sheets
from kit.formats.sheet import IsHeader, Sheet
from kit.formats.text import EMPTY, NOT_TEXT, SourceText, decode, storable

_DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")
_TABLE_SUFFIXES = (*_DELIMITED_SUFFIXES, ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_START_BYTES = 100_000
_MARKUP = re.compile(
    r"\s*<(?:!doctype|!--|\?xml|(?:html|head|meta|title|style|link|body|form|div|span|center|font|table|h\d|p|br?"
    r"|(?:ss:)?workbook)[\s/>])",
    re.IGNORECASE,
)
_XML_SPREADSHEET = re.compile(r"<(?:\w+:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet")
_WEB_PAGE = re.compile(r"<(?:html|body|table|div|p)[\s>]", re.IGNORECASE)


@dataclass(slots=True)
class Opened:
    """A file holds one document, or one or more sheets. With neither, its problems say why."""

    name: str
    format: str = "text"
    document: SourceText | None = None
    sheets: Sequence[Sheet] = ()
    problems: list[Problem] = field(default_factory=list)  # an error means that a part went unread

    def warn(self, message: str) -> None:
        self.problems.append(Problem(self.name, None, "warning", message, "left_out"))


def open_file(name: str, data: bytes, is_header: IsHeader) -> Opened:
    """Raises `UnreadableError`. `is_header` tells a table from a document, where the format does not."""
    opened = Opened(name)
    if not data or data.isspace():
        raise UnreadableError(EMPTY, 1)
    limits.REGISTER_BYTES.check(len(data))
    if signatures.is_mail(name, data):
        _open_mail(opened, data)
    elif data.startswith((signatures.ZIP, signatures.COMPOUND)):
        with reporting_damage("Office file"):
            _open_office(opened, data)
    elif signatures.is_pdf(data) or signatures.is_picture(data):
        opened.format = "PDF" if signatures.is_pdf(data) else "picture"
        with reporting_damage(opened.format):
            _open_pages(opened, data, is_header)
    else:
        _open_text(opened, data, is_header)
    return opened


def is_named_as_table(name: str) -> bool:
    return name.lower().endswith(_TABLE_SUFFIXES)


def _open_mail(opened: Opened, data: bytes) -> None:
    from kit.formats.mail import mail_headers, mail_text

    limits.MAIL_BYTES.check(len(data))
    with reporting_damage("e-mail"):
        text = storable(mail_text(data, opened.warn))
        headers = storable(mail_headers(data))
    opened.format, opened.document = "e-mail", SourceText(opened.name, text, headers=headers)


def _open_pages(opened: Opened, data: bytes, is_header: IsHeader) -> None:
    from kit.formats.page_text import pages_text
    from kit.formats.pdf import pdf_pages
    from kit.formats.printed import pdf_sheets

    limits.DOCUMENT_BYTES.check(len(data))
    pages = pdf_pages(data) if signatures.is_pdf(data) else ()
    printed = [page for page in pages if not page.is_scan]
    opened.sheets = pdf_sheets(opened.name, printed, is_header, opened.warn)
    if not opened.sheets:
        opened.document = pages_text(opened.name, data)
    elif scans := [str(page.number) for page in pages if page.is_scan]:
        message = (
            f"Scanned pages of this report were not read: {', '.join(scans[:20])}"
            f"{' and more' * (len(scans) > 20)}. Print the report to PDF again, or export it."
        )
        opened.problems.append(Problem(opened.name, None, "error", message, "part_unread"))


def _open_text(opened: Opened, data: bytes, is_header: IsHeader) -> None:
    name, utf8 = opened.name, decode(data).encode()
    start = utf8[:_START_BYTES].decode(errors="ignore")
    if name.lower().endswith((".md", ".markdown")):
        from kit.formats.markdown import markdown_text

        limits.DOCUMENT_BYTES.check(len(data))
        opened.format = "Markdown"
        opened.document = SourceText(name, markdown_text(utf8.decode(), opened.warn))
    elif _MARKUP.match(start):
        with reporting_damage("web page or XML file"):
            _open_markup(opened, data, utf8.decode(), is_header)
    elif start.startswith("{\\rtf"):
        raise UnreadableError("This is rich text, whatever its name says. Save it as .docx or plain text.")
    elif name.lower().endswith(_DELIMITED_SUFFIXES) or has_delimited_header(start, is_header):
        opened.format, opened.sheets = "CSV", [read_delimited(name, utf8)]
    else:
        _open_plain_text(opened, data, utf8.decode(), is_header)


def _open_plain_text(opened: Opened, data: bytes, text: str, is_header: IsHeader) -> None:
    from kit.formats.printed import text_sheets

    name = opened.name
    if sheets := text_sheets(name, text, is_header, opened.warn):
        opened.format, opened.sheets = "printed report", sheets
    elif is_named_as_table(name):
        opened.format, opened.sheets = "CSV", [read_delimited(name, text.encode())]
    elif "\0" in text:
        raise UnreadableError(NOT_TEXT)
    else:
        limits.DOCUMENT_BYTES.check(len(data))
        opened.document = SourceText(name, text)


def _open_markup(opened: Opened, data: bytes, text: str, is_header: IsHeader) -> None:
    from kit.formats.html import WebPage, html_text
    from kit.formats.html_tables import has_table, html_grids
    from kit.formats.workbook.xml2003 import read_xml2003

    name, warn = opened.name, opened.warn
    if _XML_SPREADSHEET.search(text, 0, 10_000):
        _take_workbook(opened, to_sheets(name, read_xml2003(data), warn))
        return
    if not _WEB_PAGE.search(text):
        raise UnreadableError("This is XML, whatever its name says. Export it again as .xlsx or CSV.")
    limits.WEB_PAGE_BYTES.check(len(data))
    page = WebPage(text)
    if not is_named_as_table(name) and not has_table(page, is_header):
        limits.DOCUMENT_BYTES.check(len(data))
        opened.format, opened.document = "web page", SourceText(name, html_text(text, warn))
    elif sheets := to_sheets(name, html_grids(page, is_header), warn):
        opened.format, opened.sheets = "web page", sheets
    else:
        raise UnreadableError(
            "This is a web page with no table in it, whatever its name says. Open it, and save it as .xlsx."
        )


def _open_office(opened: Opened, data: bytes) -> None:
    warn = opened.warn
    if data.startswith(signatures.ZIP):
        archive = ZipFile(io.BytesIO(data))
        if signatures.is_word(data):
            from kit.formats.word import word_text

            limits.DOCUMENT_BYTES.check(len(data))
            opened.format, opened.document = "Word", SourceText(opened.name, word_text(data, warn))
            return
        is_encrypted = b"encryption-data" in _manifest(archive)
        is_excel = bool({"xl/workbook.xml", "xl/workbook.bin"} & set(archive.namelist()))
        is_workbook = is_excel or b"opendocument.spreadsheet" in _manifest(archive)
    else:
        is_encrypted = _has_stream(data, "EncryptedPackage")
        is_workbook = _has_stream(data, "Workbook") or _has_stream(data, "Book")
    if is_encrypted:
        raise UnreadableError(ENCRYPTED)
    if not is_workbook:
        raise UnreadableError(
            "This is an archive, or an Office format that is not read, such as .doc or .odt. "
            "Unpack it, or save it as .docx or .xlsx."
        )
    from kit.formats.workbook import read_workbook

    _take_workbook(opened, read_workbook(opened.name, data, warn))


def _take_workbook(opened: Opened, sheets: Sequence[Sheet]) -> None:
    if not sheets:
        raise UnreadableError("This workbook has no visible sheet with anything in it. Is it the right file?")
    opened.format, opened.sheets = "workbook", sheets


def _manifest(archive: ZipFile) -> bytes:
    if "META-INF/manifest.xml" not in archive.namelist():
        return b""
    with archive.open("META-INF/manifest.xml") as file:
        return file.read(limits.MB)


def _has_stream(data: bytes, name: str) -> bool:
    return f"{name}\0".encode("utf-16-le") in data
