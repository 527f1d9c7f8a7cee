"""The text layer of a PDF."""

import threading
from collections.abc import Callable
from contextlib import closing

import pypdfium2
import pypdfium2.raw

from kit.errors import UnreadableError
from kit.read.formats import limits

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, and the app has a thread for each visitor
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# PDFium joins a line that ends in a hyphen to the next, and leaves one of these for the hyphen.
_HYPHENS = str.maketrans("\x02\ufffe", "--", "\0")


def pdf_text(data: bytes, missed: Callable[[str], None]) -> str:
    with _ONE_AT_A_TIME, closing(_open(data)) as pdf:
        limits.DOCUMENT_PAGES.check(len(pdf))
        pages, scans, length = [], [], 0
        for number in range(1, len(pdf) + 1):
            with closing(pdf[number - 1]) as page:
                text = page.get_textpage().get_text_range().translate(_HYPHENS)
                if not text.strip() and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                    scans.append(number)
            length += len(text)
            limits.DOCUMENT_BYTES.check(length)
            pages.append(text.strip("\r\n"))
    if not any(page.strip() for page in pages):
        raise UnreadableError(
            "This PDF has no text: it is probably a scan. Run text recognition (OCR) on it, or give the "
            "file that it was printed from."
        )
    if scans:
        missed(
            f"Scanned pages with no text were not read: {', '.join(map(str, scans[:20]))}"
            f"{' and more' * (len(scans) > 20)}. Run text recognition (OCR) on the file, or remove them."
        )
    return "\n".join(pages)


def _open(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise UnreadableError("This PDF is encrypted. Save a copy without the password.") from None
        raise
