"""The words on one page of a PDF: its text layer, its form fields and its typed annotations."""

import ctypes
import math
import re
import textwrap
from collections.abc import Callable, Iterator
from statistics import mode
from typing import Any, Literal

import pypdfium2.raw as pdfium
from pydantic import TypeAdapter

from kit.formats.cache import remembered
from kit.formats.pages import TICK, Page, Word
from kit.formats.pdf_unseen import suspects, unseen

Handle = Any  # pypdfium2 has no type annotations
Placer = Callable[[str, Handle, Handle], Word]

# PDFium joins a line that ends in a hyphen to the next, and leaves \x02 or \ufffe for the hyphen.
# A row of underscores, which is a blank to write on, is a word of its own.
_WORD = re.compile(r"(?:[^\s_\0\x02\ufffe]+|_(?!_))+[\x02\ufffe]?|_+")
# What comes out of a font that has no Unicode mapping.
_UNMAPPED = re.compile(r"[\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_NOT_SHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_TYPE_SIZE = 10  # points; a field does not say where its letters fall
_SAMPLES = 12  # letters that are sampled for the text's direction
_STAMP_WORDS = 60  # a scan may carry this much real text, such as a fax header or a stamp
_STARTS = TypeAdapter(list[int])
_OUTLINES = 150  # with this many shapes and little text, the letters are drawn as outlines


def read_page(page: Handle, number: int, digest: str) -> Page:
    """`digest` is the file's hash."""
    text_page = page.get_textpage()
    text = _characters(text_page)
    letters = [at for at in range(0, len(text), len(text) // _SAMPLES + 1) if not text[at].isspace()]
    angle = _writing_angle(text_page.raw, letters) if letters else page.get_rotation()
    left, bottom, right, top = frame = page.get_bbox()
    place = _placer(frame, angle)
    read_by: Literal["text", "ocr"] = "ocr" if letters and _is_invisible(text_page.raw, letters) else "text"
    spans = [found.span() for found in _WORD.finditer(text)]
    if read_by == "text" and (doubted := suspects(page)):
        hidden = set(
            remembered(f"{digest}-{number}-unseen", _STARTS, lambda: unseen(page, text_page, doubted, spans))
        )
        spans = [span for span in spans if span[0] not in hidden]
    words = _printed_words(text_page.raw, text, spans, place, sideways=bool(angle % 180))
    is_garbled = len(_UNMAPPED.findall(text)) > 0.2 * len(text)
    is_scan = is_garbled or (len(words) <= _STAMP_WORDS and _is_picture(page, len(words)))
    words += _typed_words(page, place)
    width, height = (top - bottom, right - left) if angle % 180 else (right - left, top - bottom)
    return Page(number, width, height, words, read_by, is_scan, turn=(page.get_rotation() - angle) % 360)


def _characters(text_page: Handle) -> str:
    """One character for each of PDFium's, so that a position in the text finds its box."""
    count = text_page.count_chars()
    text: str = text_page.get_text_range()
    if len(text) != count:
        codes = (pdfium.FPDFText_GetUnicode(text_page.raw, at) for at in range(count))
        text = "".join(chr(code) if code < 0xD800 or 0xE000 <= code < 0x110000 else " " for code in codes)
    return text


def _writing_angle(text_page: Handle, letters: list[int]) -> int:
    """The clockwise turn, in whole right angles, that makes most of the text run from left to right."""
    angles = (math.degrees(pdfium.FPDFText_GetCharAngle(text_page, at)) for at in letters)
    return mode(-round(angle / 90) * 90 % 360 for angle in angles)


def _is_invisible(text_page: Handle, letters: list[int]) -> bool:
    """Whether the text is invisible, like the OCR layer that a scanner adds to its picture."""
    shown = pdfium.FPDFText_GetTextObject(text_page, letters[len(letters) // 2])
    return bool(pdfium.FPDFTextObj_GetTextRenderMode(shown) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)


def _placer(frame: tuple[float, float, float, float], angle: int) -> Placer:
    """A function from the PDF boxes of a word's first and last letters to a `Word` on the upright page."""
    x0, y0, x1, y1 = frame
    placers: dict[int, Placer] = {
        0: lambda text, a, z: Word(text, a.left - x0, y1 - a.top, z.right - x0, y1 - a.bottom),
        90: lambda text, a, z: Word(text, a.bottom - y0, a.left - x0, z.top - y0, a.right - x0),
        180: lambda text, a, z: Word(text, x1 - a.right, a.bottom - y0, x1 - z.left, a.top - y0),
        270: lambda text, a, z: Word(text, y1 - a.top, x1 - a.right, y1 - z.bottom, x1 - a.left),
    }
    return placers[angle]


def _printed_words(
    text_page: Handle, text: str, spans: list[tuple[int, int]], place: Placer, *, sideways: bool
) -> list[Word]:
    """The text layer's words, without diagonal watermarks or vertical text, which would break up lines."""
    words, first, last = [], pdfium.FS_RECTF(), pdfium.FS_RECTF()
    box_of, shown = pdfium.FPDFText_GetLooseCharBox, text.replace("\x02", "-").replace("\ufffe", "-")
    for start, end in spans:
        box_of(text_page, start, first)
        box_of(text_page, end - 1, last)
        word = place(shown[start:end], first, last)
        rise = first.left - last.left if sideways else first.bottom - last.bottom
        if abs(rise) <= 0.4 * (word.bottom - word.top):
            words.append(word)
    return words


def _is_picture(page: Handle, words: int) -> bool:
    """A logo beside a few words is no scan, so with text the pictures must fill much of the page."""
    count = pdfium.FPDFPage_CountObjects(page.raw)
    if count > _OUTLINES + 20 * words:
        return True
    types = {pdfium.FPDFPageObj_GetType(pdfium.FPDFPage_GetObject(page.raw, at)) for at in range(count)}
    may_have_pictures = bool(types & {pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM})
    return may_have_pictures and picture_share(page) > (0.25 if words else 0)


def picture_share(page: Handle) -> float:
    """How much of the page its pictures fill."""
    area = 0.0
    for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
        bounds, inner = image.get_bounds(), image
        while inner := inner.container:
            bounds = inner.get_matrix().on_rect(*bounds)
        area += (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])
    return float(area / (page.get_width() * page.get_height()))


def _typed_words(page: Handle, place: Placer) -> Iterator[Word]:
    """The words in form fields and text annotations."""
    box = pdfium.FS_RECTF()
    for at in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, at)
        try:
            if text := _typed_text(page.pdf.formenv, annotation).strip():
                pdfium.FPDFAnnot_GetRect(annotation, box)
                box.left, box.right = sorted((box.left, box.right))
                box.bottom, box.top = sorted((box.bottom, box.top))
                alignment = ctypes.c_float()  # 0 is left, 1 centred and 2 right
                pdfium.FPDFAnnot_GetNumberValue(annotation, b"Q", alignment)
                yield from _laid_out(place(text, box, box), min(max(alignment.value / 2, 0), 1))
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _typed_text(form: Handle, annotation: Handle) -> str:
    subtype = pdfium.FPDFAnnot_GetSubtype(annotation)
    if pdfium.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
        return ""
    if subtype == pdfium.FPDF_ANNOT_FREETEXT:
        return _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if subtype != pdfium.FPDF_ANNOT_WIDGET:
        return ""
    field_type = pdfium.FPDFAnnot_GetFormFieldType(form.raw, annotation) if form else -1
    if field_type < 0:  # merging PDFs often keeps the fields and loses the form that lists them
        value = _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"V")
        return "" if value == "Off" else value
    if field_type in _TICKED:
        return TICK if pdfium.FPDFAnnot_IsChecked(form.raw, annotation) else ""
    return _string(pdfium.FPDFAnnot_GetFormFieldValue, form.raw, annotation)


def _string(getter: Callable[..., int], *arguments: Handle) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def _laid_out(field: Word, indent: float) -> Iterator[Word]:
    """A field's words, about where a viewer draws them. `indent` is the share of spare room on the left."""
    width, lines = field.right - field.left, field.text.splitlines()
    if field.height > 2.5 * _TYPE_SIZE:
        fits = max(int(width / (0.4 * _TYPE_SIZE)), 20)
        lines = [part for line in lines for part in textwrap.wrap(line, fits, break_on_hyphens=False)]
    size = min(_TYPE_SIZE, field.height / len(lines))
    top = field.top if field.height > 2.5 * size else field.middle - size * len(lines) / 2
    for line in lines:
        letter = min(size / 2, width / max(len(line), 1))
        start = field.left + indent * (width - letter * len(line))
        for word in _WORD.finditer(line):
            left, right = (start + letter * at for at in word.span())
            yield Word(word[0], left, top, right, top + size)
        top += size
