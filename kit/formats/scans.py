"""The pages of a PDF or picture, with scans read by OCR. The results of OCR are cached on disk."""

import hashlib
from collections.abc import Sequence

from pydantic import TypeAdapter

from kit.formats import limits
from kit.formats.cache import remembered
from kit.formats.pages import Page, Progress
from kit.formats.pdf import pdf_pages
from kit.formats.signatures import is_pdf
from kit.formats.tax_numbers import masked_page

_STORED = TypeAdapter(Page)


def read_pages(data: bytes, progress: Progress | None = None) -> list[Page]:
    limits.DOCUMENT_BYTES.check(len(data))
    if is_pdf(data):
        pages = pdf_pages(data)
        return with_ocr(data, pages, [page.number for page in pages if page.is_scan], progress)
    from kit.formats.pictures import picture_count

    numbers = range(1, picture_count(data) + 1)
    return with_ocr(data, [Page(number, 0, 0, ()) for number in numbers], numbers, progress)


def with_ocr(
    data: bytes, pages: Sequence[Page], numbers: Sequence[int], progress: Progress | None = None
) -> list[Page]:
    """The pages, with those of the given numbers read from their pictures."""
    limits.SCANNED_PAGES.check(len(numbers))
    read, digest = list(pages), hashlib.sha256(data).hexdigest() if numbers else ""
    for done, number in enumerate(numbers):

        def recognise(done: int = done, number: int = number) -> Page:
            if progress:
                progress("Reading scanned pages", done, len(numbers))
            return _recognised(data, number)

        read[number - 1] = remembered(f"{digest}-{number}", _STORED, recognise)._replace(number=number)
    return read


def _recognised(data: bytes, number: int) -> Page:
    """A page read by OCR. It is also cached by its pixels, since the same page may be in another file."""
    from kit.formats.pictures import picture_of

    def recognise() -> Page:
        from kit.formats import ocr

        return masked_page(ocr.recognise(picture, number))

    picture = picture_of(data, number)
    return remembered(
        f"{hashlib.sha256(picture.tobytes()).hexdigest()}-{picture.width}px", _STORED, recognise
    )
