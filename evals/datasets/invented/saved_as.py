"""Saves text as a PDF, a Word document or an e-mail.

PDF and Word files are written without a library, because the sealed set must rebuild byte for byte.
"""

import io
import zipfile
from collections.abc import Sequence
from typing import NamedTuple
from xml.sax.saxutils import escape

LINES_PER_PAGE = 29

_SCHEMAS = "http://schemas.openxmlformats.org"
_WORD_PACKAGE = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" ContentType="application/'
    'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
    f'Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
    "</Relationships>",
}


class Field(NamedTuple):
    """A filled-in text field of a PDF form."""

    value: str
    box: tuple[float, float, float, float]  # left, bottom, right, top
    size: float


def as_pdf(text: str, lines_a_page: int = LINES_PER_PAGE, page_numbers: bool = False) -> bytes:
    lines = text.expandtabs(4).splitlines()
    pages = [lines[start : start + lines_a_page] for start in range(0, len(lines), lines_a_page)]
    if page_numbers:
        for number, page in enumerate(pages, 1):
            page += [*[""] * (lines_a_page + 1 - len(page)), f"Page {number} of {len(pages)}"]
    return pdf_of([text_page(page) for page in pages])


def text_page(lines: Sequence[str]) -> bytes:
    """The drawing commands for one PDF page. The text shrinks if there are too many lines to fit."""
    spacing = min(16, 540 // max(len(lines), 1))
    size = min(9, spacing * 3 / 4)
    shown = "\n".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in lines)
    return f"BT /F1 {size} Tf {spacing} TL 40 560 Td\n{shown}\nET".encode()


def pdf_of(
    pages: Sequence[bytes],
    trailer: bytes = b"",
    *,
    page_size: tuple[int, int] = (792, 612),
    fonts: Sequence[str] = ("Helvetica",),
    fields: Sequence[Field] = (),
) -> bytes:
    """A PDF from each page's drawing commands. The fonts are /F1, /F2 and so on; fields go on page 1."""
    first_page = 3 + len(fonts)
    first_field = first_page + 2 * len(pages)
    kids, widgets = _every_other(first_page, len(pages)), _every_other(first_field, len(fields))
    named = b"<</Font<<%s>>>>" % b" ".join(b"/F%d %d 0 R" % (at + 1, at + 3) for at in range(len(fonts)))
    form = b"/AcroForm<</Fields[%s]/DR%s>>" % (widgets, named) if fields else b""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % form,
        b"<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 %d %d]>>" % (kids, len(pages), *page_size),
        *(b"<</Type/Font/Subtype/Type1/BaseFont/%s/Encoding/WinAnsiEncoding>>" % f.encode() for f in fonts),
    ]
    for at, page in enumerate(pages):
        notes = b"/Annots[%s]" % widgets if fields and at == 0 else b""
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources%s/Contents %d 0 R%s>>" % (named, len(objects) + 2, notes),
            _stream(page),
        ]
    for field in fields:
        objects += _widget(field, len(objects) + 1, named)
    body, offsets = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        offsets += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    end = b"trailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n" % (size, trailer, len(body))
    return bytes(body + b"xref\n0 %d\n" % size + offsets + end)


def _every_other(first: int, count: int) -> bytes:
    """References to pages or fields. They are two apart, as each is followed by its drawing commands."""
    return b" ".join(b"%d 0 R" % (first + 2 * index) for index in range(count))


def _stream(commands: bytes, entries: bytes = b"") -> bytes:
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (entries, len(commands), commands)


def _widget(field: Field, number: int, resources: bytes) -> list[bytes]:
    """A text field, and the appearance that a PDF viewer saves with it."""
    left, bottom, right, top = field.box
    font = b"/F1 %.1f Tf" % field.size
    value, shown = (field.value.encode(code).hex().encode() for code in ("utf-16-be", "cp1252"))
    return [
        b"<</Type/Annot/Subtype/Widget/FT/Tx/F 4/T(Text%d)/V<feff%s>/DA(%s 0 g)" % (number, value, font)
        + b"/Rect[%.1f %.1f %.1f %.1f]/AP<</N %d 0 R>>>>" % (*field.box, number + 1),
        _stream(
            b"/Tx BMC BT %s 2 3 Td <%s> Tj ET EMC" % (font, shown),
            b"/Subtype/Form/BBox[0 0 %.1f %.1f]/Resources%s" % (right - left, top - bottom, resources),
        ),
    ]


def as_word(text: str) -> bytes:
    runs = [
        "<w:tab/>".join(f'<w:t xml:space="preserve">{escape(part)}</w:t>' for part in line.split("\t"))
        for line in text.splitlines()
    ]
    body = "".join(f"<w:p><w:r>{run}</w:r></w:p>" for run in runs)
    document = (
        f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    )
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as package:
        for name, xml in (_WORD_PACKAGE | {"word/document.xml": document}).items():
            entry = zipfile.ZipInfo(name)  # always dated 1980
            entry.create_system = 0  # the same on Windows and Unix
            package.writestr(entry, f'<?xml version="1.0" encoding="UTF-8"?>{xml}')
    return archive.getvalue()
