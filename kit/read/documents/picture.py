"""A page's picture, with the values that were read from it marked."""

import io
from collections.abc import Iterable

from kit.domain.documents import Box
from kit.errors import UnreadableError
from kit.formats import signatures
from kit.formats.damage import reporting_damage

_LONGEST_SIDE = 1400  # pixels; Streamlit would resize a picture that is any wider
_PADDING = 4
_FILL, _OUTLINE = (255, 200, 0, 60), (200, 90, 0, 255)


def page_picture(data: bytes, page: int, boxes: Iterable[Box] = ()) -> bytes:
    """A JPEG of a PDF's or picture's page, counted from 1. Boxes on other pages are ignored."""
    from PIL import ImageDraw

    from kit.formats.pictures import picture_of, turned

    if not (signatures.is_pdf(data) or signatures.is_picture(data)):
        raise UnreadableError("Only a PDF or a picture has pages to show. Open the original instead.")
    marked = [box for box in boxes if box.page == page]
    with reporting_damage("document"):
        picture = turned(picture_of(data, page, _LONGEST_SIDE), marked[0].turn if marked else 0)
    pen, (width, height) = ImageDraw.Draw(picture, "RGBA"), picture.size
    for box in marked:
        top_left = box.left * width - _PADDING, box.top * height - _PADDING
        bottom_right = box.right * width + _PADDING, box.bottom * height + _PADDING
        pen.rectangle([top_left, bottom_right], _FILL, _OUTLINE, width=2)
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=90)
    return file.getvalue()
