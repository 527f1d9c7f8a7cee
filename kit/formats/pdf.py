"""A PDF's pages, as placed words or as pictures."""

import hashlib
import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

import pypdfium2
import pypdfium2.raw

from kit.errors import UnreadableError
from kit.formats import limits
from kit.formats.pages import Page
from kit.formats.pdf_words import picture_share, read_page
from kit.formats.tax_numbers import masked_page

if TYPE_CHECKING:
    from PIL.Image import Image

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, and the app has a thread for each visitor
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
_FINEST_SCALE = 3.1  # pixels to the point

# The IRS's forms carry a second, XFA copy of their fields. The first is read, so the warning misleads.
logging.getLogger("pypdfium2._helpers.document").addFilter(lambda record: "XFA" not in record.getMessage())


@lru_cache(maxsize=2)  # a file is tried both as a document and as a hold file
def pdf_pages(data: bytes) -> tuple[Page, ...]:
    """Each page's words, from its text layer and form fields. No OCR is run."""
    with _opened(data) as pdf:
        limits.DOCUMENT_PAGES.check(len(pdf))
        pages, words, digest = [], 0, hashlib.sha256(data).hexdigest()
        for number in range(1, len(pdf) + 1):
            with closing(pdf[number - 1]) as page:
                pages.append(masked_page(read_page(page, number, digest)))
            words += len(pages[-1].words)
            limits.DOCUMENT_WORDS.check(words)
    return tuple(pages)


def pages_on_pictures(data: bytes, numbers: list[int]) -> list[int]:
    """Which of these pages have their text over a picture, as when a scanned blank form is typed on."""
    with _opened(data) as pdf:
        found = []
        for number in numbers:
            with closing(pdf[number - 1]) as page:
                if picture_share(page) > 0.6:
                    found.append(number)
    return found


def pdf_picture(data: bytes, number: int, longest_side: int, cut: Sequence[float] = (0, 0, 0, 0)) -> "Image":
    """`cut` is how many points to leave off the left, bottom, right and top."""
    with _opened(data) as pdf, closing(pdf[number - 1]) as page:
        scale = min(longest_side / max(page.get_size()), _FINEST_SCALE)
        if pdf.formenv:
            pypdfium2.raw.FPDF_RemoveFormFieldHighlight(pdf.formenv)
        with closing(page.render(scale=scale, crop=cut)) as bitmap:
            picture: Image = bitmap.to_pil()
            return picture if bitmap.mode == "BGR" else picture.convert("RGB")  # either way, a copy


@contextmanager
def _opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    with _ONE_AT_A_TIME:
        try:
            pdf = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in _LOCKED:
                raise UnreadableError("This PDF is encrypted. Save a copy without the password.") from None
            raise
        with closing(pdf):
            pdf.init_forms()
            yield pdf
