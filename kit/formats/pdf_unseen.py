"""Text in a PDF that nobody can see on the page, because it is painted over, white on white, or invisible.

Such text is rare, so it is first suspected from the order of drawing. Only then is the page drawn, with
and without it, to see whether it makes any difference.
"""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

Handle = Any  # pypdfium2 has no type annotations
Rectangle = tuple[float, float, float, float]  # left, bottom, right, top

_OVERLAP = 3  # points; any less is a ruled line, or a box's edge
_NEARLY_WHITE = 245
_SCALE = 1.5
_FAINT = 8  # of 255: the least change of shade that can be seen
_MOST_COVERS = 200  # the last drawn; a table's shading can run to thousands
_DEEPEST = 8  # forms inside forms
_COVERING_NOTES = (pdfium.FPDF_ANNOT_SQUARE, pdfium.FPDF_ANNOT_STAMP, pdfium.FPDF_ANNOT_FREETEXT)


def suspects(page: Handle) -> list[Handle]:
    """The text objects that may be unseen. Text behind a picture of the whole page is that scan's own."""
    found, covers, half = [], list(_notes(page)), page.get_width() * page.get_height() / 2
    red, green, blue, alpha, fill, stroke = (
        *(ctypes.c_uint() for _ in range(4)),
        ctypes.c_int(),
        ctypes.c_int(),
    )
    for drawn, kind, matrix in reversed(list(_objects(page.raw, None, 0))):
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            pdfium.FPDFPageObj_GetFillColor(drawn, red, green, blue, alpha)
            is_pale = min(red.value, green.value, blue.value) >= _NEARLY_WHITE or not alpha.value
            is_pale = (
                is_pale or pdfium.FPDFTextObj_GetTextRenderMode(drawn) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
            )
            if is_pale or (covers and _is_under(_bounds(drawn, matrix), covers)):
                found.append(drawn)
        elif len(covers) < _MOST_COVERS:
            is_filled = pdfium.FPDFPath_GetDrawMode(drawn, fill, stroke) and fill.value
            if is_filled or kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                left, bottom, right, top = box = _bounds(drawn, matrix)
                is_scan = kind == pdfium.FPDF_PAGEOBJ_IMAGE and (right - left) * (top - bottom) > half
                if min(right - left, top - bottom) > _OVERLAP and not is_scan:
                    covers.append(box)
    return found


def unseen(
    page: Handle, text_page: Handle, objects: Sequence[Handle], words: Sequence[tuple[int, int]]
) -> list[int]:
    """The start of each word that these objects draw to no effect. A word is a range of letters."""
    from PIL import ImageChops

    def picture(*, with_them: bool) -> Any:
        for drawn in objects:
            pdfium.FPDFPageObj_SetIsActive(drawn, with_them)
        with closing(page.render(scale=_SCALE, grayscale=True)) as bitmap:
            return bitmap.to_pil().convert("L")

    change: Any = ImageChops.difference(picture(with_them=False), picture(with_them=True))
    addresses, found = {ctypes.addressof(drawn.contents) for drawn in objects}, []
    to_pixels = pypdfium2.PdfPosConv(page, (0, 0, *change.size, 0)).to_bitmap
    for start, end in words:
        owner = pdfium.FPDFText_GetTextObject(text_page.raw, start)
        if owner and ctypes.addressof(owner.contents) in addresses:
            boxes = [text_page.get_charbox(at) for at in (start, end - 1)]
            xs, ys = zip(*(to_pixels(*corner) for box in boxes for corner in (box[:2], box[2:])), strict=True)
            # Only its middle is looked at, since a patch of white may leave the letters' tips showing.
            inset = (max(ys) - min(ys)) // 4
            if (
                change.crop((min(xs), min(ys) + inset, max(xs) + 1, max(ys) + 1 - inset)).getextrema()[1]
                < _FAINT
            ):
                found.append(start)
    return found


def _objects(holder: Handle, matrix: Handle, depth: int) -> Iterator[tuple[Handle, int, Handle]]:
    """In the order of drawing, each with its type and the matrix of the forms that it is inside."""
    count, get = (
        (pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject)
        if depth
        else (pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject)
    )
    for at in range(count(holder)):
        drawn = get(holder, at)
        if (kind := pdfium.FPDFPageObj_GetType(drawn)) != pdfium.FPDF_PAGEOBJ_FORM:
            yield drawn, kind, matrix
        elif depth < _DEEPEST:
            pdfium.FPDFPageObj_GetMatrix(drawn, raw := pdfium.FS_MATRIX())
            own = pypdfium2.PdfMatrix.from_raw(raw)
            yield from _objects(drawn, own.multiply(matrix) if matrix else own, depth + 1)


def _bounds(drawn: Handle, matrix: Handle) -> Rectangle:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    pdfium.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
    box = left.value, bottom.value, right.value, top.value
    return matrix.on_rect(*box) if matrix else box


def _is_under(text: Rectangle, covers: Sequence[Rectangle]) -> bool:
    left, bottom, right, top = text
    return any(
        y0 + _OVERLAP < top and bottom + _OVERLAP < y1 and x0 + _OVERLAP < right and left + _OVERLAP < x1
        for x0, y0, x1, y1 in covers
    )


def _notes(page: Handle) -> Iterator[Rectangle]:
    """The annotations with which a viewer can white something out."""
    for at in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        note, box = pdfium.FPDFPage_GetAnnot(page.raw, at), pdfium.FS_RECTF()
        covers = pdfium.FPDFAnnot_GetSubtype(note) in _COVERING_NOTES and pdfium.FPDFAnnot_GetRect(note, box)
        pdfium.FPDFPage_CloseAnnot(note)
        if covers:
            yield box.left, min(box.bottom, box.top), box.right, max(box.bottom, box.top)
