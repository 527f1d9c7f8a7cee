"""A document's original file, to look at or to download."""

import io
import re
from collections.abc import Sequence
from functools import lru_cache

from kit.domain.document_checks import DocumentCheck
from kit.domain.documents import Box, Document

_OUTLINES = {"look_at_this": (230, 130, 0), "failed": (205, 30, 30)}  # the worst is drawn last
_MARGIN, _THICKNESS = 10, 6  # pixels


def picture(content: bytes, document: Document, page: int, checks: Sequence[DocumentCheck] = ()) -> bytes:
    """A JPEG of one page, with the values that were read marked, and a frame on each that did not pass.

    Raises `UnreadableError`.
    """
    framed = tuple(
        (box, colour)
        for state, colour in _OUTLINES.items()
        for check in checks
        if check.state == state and (box := document.boxes.get(check.place or "")) and box.page == page
    )
    return _picture(content, page, tuple(document.boxes.values()), framed)


def file_name(document: Document) -> str:
    """Without the folder, e-mail or zip file that it came in."""
    return re.split(r" > |[/\\]", document.source)[-1] or "document"


@lru_cache(maxsize=16)  # the pages are drawn again at every click
def _picture(
    content: bytes, page: int, boxes: tuple[Box, ...], framed: tuple[tuple[Box, tuple[int, int, int]], ...]
) -> bytes:
    from PIL import Image, ImageDraw

    from kit.read.documents import page_picture

    marked = page_picture(content, page, boxes)
    if not framed:
        return marked
    drawn, file = Image.open(io.BytesIO(marked)).convert("RGB"), io.BytesIO()
    for box, colour in framed:
        top_left = box.left * drawn.width - _MARGIN, box.top * drawn.height - _MARGIN
        bottom_right = box.right * drawn.width + _MARGIN, box.bottom * drawn.height + _MARGIN
        ImageDraw.Draw(drawn).rectangle([top_left, bottom_right], outline=colour, width=_THICKNESS)
    drawn.save(file, "JPEG", quality=90)
    return file.getvalue()
