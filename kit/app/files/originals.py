"""A document's original file, to look at or to download."""

import re
from functools import lru_cache

from kit.domain.documents import Box, Document


def picture(content: bytes, document: Document, page: int) -> bytes:
    """A PNG of one page, with the values that were read marked. Raises `UnreadableError`."""
    return _picture(content, page, tuple(document.boxes.values()))


def file_name(document: Document) -> str:
    """Without the folder, e-mail or zip file that it came in."""
    return re.split(r" > |[/\\]", document.source)[-1] or "document"


@lru_cache(maxsize=4)  # the page is drawn again at every click
def _picture(content: bytes, page: int, boxes: tuple[Box, ...]) -> bytes:
    from kit.read.documents import page_picture

    return page_picture(content, page, boxes)
