"""The pages of a PDF or picture, with scans read by OCR. The results of OCR are cached on disk."""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from kit.formats import limits
from kit.formats.environment import user_home
from kit.formats.pages import Page, Progress
from kit.formats.pdf import pdf_pages
from kit.formats.signatures import is_pdf
from kit.formats.tax_numbers import masked_page

_CACHE_VERSION = 2  # raise it after a change to OCR or masking, so that every page is read again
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
        key = f"{digest}-{number}"
        if (page := _load(key)) is None:
            if progress:
                progress("Reading scanned pages", done, len(numbers))
            page = _recognised(data, number)
            _store(key, page)
        read[number - 1] = page._replace(number=number)
    return read


def cache_folder() -> Path:
    return user_home() / "ocr"


def _recognised(data: bytes, number: int) -> Page:
    """A page read by OCR. It is also cached by its pixels, since the same page may be in another file."""
    from kit.formats.pictures import picture_of

    picture = picture_of(data, number)
    key = f"{hashlib.sha256(picture.tobytes()).hexdigest()}-{picture.width}px"
    if (page := _load(key)) is None:
        from kit.formats import ocr

        page = masked_page(ocr.recognise(picture, number))
        _store(key, page)
    return page


def _path(key: str) -> Path:
    return cache_folder() / f"{_CACHE_VERSION}-{key}.json"


def _load(key: str) -> Page | None:
    try:
        return _STORED.validate_json(_path(key).read_bytes())
    except (OSError, ValidationError):
        return None


def _store(key: str, page: Page) -> None:
    """Writes atomically, readable by the owner only. If that fails, the page is just read again next time."""
    path = _path(key)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent)
        with os.fdopen(handle, "wb") as file:
            file.write(_STORED.dump_json(page))
        Path(draft).replace(path)
