"""Whether there is handwriting in a place on a page, apart from its printed words and ruled lines."""

import hashlib
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from kit.formats.cache import remembered
from kit.formats.pages import Page, Word

Ink = Literal["writing", "marks", "none"]  # marks are too small, or too far off, to tell
Mask = NDArray[np.bool_]

_STORED: TypeAdapter[Ink] = TypeAdapter(Ink)
_SCALE = 2  # pixels to the point; the sizes below are in pixels
_MARGIN = 12
_SHADE = 15  # anything dark that is wider than this both ways is a shadow or a tint
_DARK = 0.78  # of the paper's brightness around it
_RULE_ACROSS, _RULE_DOWN = 71, 35
_LETTER_GAP = 9
_LEAST_MARK = 8
_LEAST_WRITING = 10, 36  # height and width
_LEAST_JOINED = 50  # a stroke this wide is longer than letters of type that blur together
_THIN = 0.3  # the most of its own box that such a stroke fills


class Blank(NamedTuple):
    """A place to write in."""

    area: Word
    printed: Sequence[Word]  # the words to overlook
    has_type: bool  # something may be typed in it, so only joined-up writing counts


def ink_in(data: bytes, page: Page, blank: Blank) -> Ink:
    digest = hashlib.sha256(data + repr((page.number, page.turn, blank)).encode()).hexdigest()
    return remembered(f"{digest}-ink", _STORED, lambda: _ink(data, page, blank))


def _ink(data: bytes, page: Page, blank: Blank) -> Ink:
    from kit.formats.pictures import part_of_page

    area, margin = blank.area, _MARGIN / _SCALE
    left, top = max(area.left - margin, 0), max(area.top - margin, 0)
    frame = Word("", left, top, min(area.right + margin, page.width), min(area.bottom + margin, page.height))
    if min(frame.height, frame.right - frame.left) < margin:
        return "marks"
    strokes = _strokes(np.asarray(part_of_page(data, page, frame, _SCALE)))
    for word in blank.printed:
        edges = (word.left - left - 1, word.top - top - 1, word.right - left + 2, word.bottom - top + 2)
        x0, y0, x1, y1 = (max(round(edge * _SCALE), 0) for edge in edges)
        strokes[y0:y1, x0:x1] = False
    return _judged(strokes, blank.has_type) if strokes.any() else "none"


def _strokes(grey: NDArray[np.uint8]) -> Mask:
    """The dark pixels, without ruled lines. Those may lean a little, as in a photograph."""
    import cv2

    def box(height: int, width: int) -> NDArray[np.uint8]:
        return np.ones((height, width), np.uint8)

    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, box(_SHADE, _SHADE))
    dark = (grey < _DARK * paper.astype(np.float32)).astype(np.uint8)
    across = cv2.morphologyEx(cv2.dilate(dark, box(3, 3)), cv2.MORPH_OPEN, box(1, _RULE_ACROSS))
    down = cv2.morphologyEx(cv2.dilate(dark, box(1, 3)), cv2.MORPH_OPEN, box(_RULE_DOWN, 1))
    strokes: Mask = (dark > 0) & (across == 0) & (down == 0)
    return strokes


def _judged(strokes: Mask, has_type: bool) -> Ink:
    import cv2

    reach = np.ones((7, 1 if has_type else _LETTER_GAP), np.uint8)  # it also mends what a ruled line cut
    joined = cv2.morphologyEx(strokes.astype(np.uint8), cv2.MORPH_CLOSE, reach)
    _, _, shapes, centres = cv2.connectedComponentsWithStats(joined)
    found: Ink = "none"
    for (x, y, width, height, _), (_, middle) in zip(shapes[1:], centres[1:], strict=True):
        inked = strokes[y : y + height, x : x + width]
        if min(width, height) < _LEAST_MARK or inked.sum() < 3 * _LEAST_MARK:
            continue
        is_inside = _MARGIN <= middle <= len(strokes) - _MARGIN
        is_large = height >= _LEAST_WRITING[0] and width >= _LEAST_WRITING[1]
        if is_inside and is_large and (not has_type or (width >= _LEAST_JOINED and inked.mean() < _THIN)):
            return "writing"
        found = "marks"
    return found
