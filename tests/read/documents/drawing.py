"""Invented forms in the layouts that real ones have, and ways to read them."""

import ctypes
import io
import re

import pypdfium2
import pypdfium2.raw as pdfium

from evals.bench.forms import Text, as_form, drawn
from kit.read.documents import read_documents

_TYPED = re.compile(r"\[([^\]]*)\]")


def page(layout, size=10, spacing=15):
    """A line of layout is a line on the page. "@300 " moves to that position, and [x] is typed on a blank.

    Typed values are drawn last and a little high, over underscores, as on a filled form.
    """
    printed, typed = [], []
    for row, line in enumerate(layout.strip("\n").split("\n")):
        baseline, left = 50 + row * spacing, 40
        for piece in filter(None, re.split(r"(@\d+ |\[[^\]]*\])", line.lstrip())):
            if piece.startswith("@"):
                left = int(piece[1:])
            elif value := _TYPED.fullmatch(piece):
                blank = "_" * max(len(value[1]) + 1, 6)
                printed.append(Text(left, baseline, blank, size))
                typed.append(Text(left + 2, baseline - 1.5, value[1], size * 0.9))
                left += _width(blank, size)
            else:
                printed.append(Text(left, baseline, piece, size))
                left += _width(piece, size)
    return [text for text in printed + typed if text.words]


def _width(text, size):
    pdf = pypdfium2.PdfDocument(as_form(drawn([Text(0, 50, f"{text}|", size)])))
    letters = pdf[0].get_textpage()
    return letters.get_charbox(letters.count_chars() - 1)[0]


def pdf(*pages, size=(612, 792)):
    pages = [page(texts) if isinstance(texts, str) else texts for texts in pages]
    return as_form(*(drawn(texts, height=size[1]) for texts in pages), size=size)


def with_typed_note(data, rectangle, text):
    """As a viewer's "add text" tool does it."""
    document, file = pypdfium2.PdfDocument(data), io.BytesIO()
    first = document[0]
    note = pdfium.FPDFPage_CreateAnnot(first, pdfium.FPDF_ANNOT_FREETEXT)
    pdfium.FPDFAnnot_SetRect(note, pdfium.FS_RECTF(*rectangle))
    content = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
    pdfium.FPDFAnnot_SetStringValue(note, b"Contents", ctypes.cast(content, pdfium.FPDF_WIDESTRING))
    pdfium.FPDFPage_CloseAnnot(note)
    document.save(file)
    return file.getvalue()


def read_one(data, name="a.pdf"):
    (document,) = read_documents(name, data).documents
    return document


def said(document):
    """The values that were read, as text. Those of a single cover are beside the document's own."""
    values = document.model_dump(mode="json", include={"kind", "party", "dated", "project", "amount"})
    if len(document.covers) == 1:
        values |= document.covers[0].model_dump(mode="json", exclude={"item_class"})
    return {name: value for name, value in values.items() if value}


def covers(document):
    return [
        tuple(c.model_dump(mode="json", exclude={"item_class", "through"}).values()) for c in document.covers
    ]
