"""An invented hold file as a PDF, a Word document or an e-mail."""

import io
from collections.abc import Sequence
from email.message import EmailMessage
from typing import Any

import docx


def text_page(lines: Sequence[str]) -> bytes:
    shown = (line.encode("cp1252").hex().encode() for line in lines)
    return b"BT /F 10 Tf 12 TL 40 800 Td " + b" ".join(b"<%s> Tj T*" % line for line in shown) + b" ET"


def as_pdf(text: str, lines_a_page: int = 60) -> bytes:
    lines = text.split("\n")
    return pdf_of([text_page(lines[at : at + lines_a_page]) for at in range(0, len(lines), lines_a_page)])


def pdf_of(pages: Sequence[bytes], trailer: bytes = b"") -> bytes:
    kids = b" ".join(b"%d 0 R" % (4 + 2 * at) for at in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%s] /Count %d /MediaBox [0 0 842 842] >>" % (kids, len(pages)),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        fonts = b"/Resources << /Font << /F 3 0 R >> >>"
        objects.append(b"<< /Type /Page /Parent 2 0 R %s /Contents %d 0 R >>" % (fonts, len(objects) + 2))
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(page), page))
    data, offsets = bytearray(b"%PDF-1.4\n"), b""
    for number, content in enumerate(objects, 1):
        offsets += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    end = b"trailer\n<< /Size %d /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF\n" % (size, trailer, len(data))
    return bytes(data + b"xref\n0 %d\n0000000000 65535 f \n" % size + offsets + end)


def as_word(text: str) -> bytes:
    document = docx.Document()
    for line in text.split("\n"):
        document.add_paragraph(line)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def as_mail(text: str, subtype: str = "plain", **encoding: Any) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["Subject"] = "accounts@example.com", "Hold file"
    message.set_content(text, subtype=subtype, **encoding)
    return message
