"""The files that a text arrives in. Each is written here, so that its bytes depend on no library."""

import io
import quopri
import zipfile
from collections.abc import Callable
from typing import NamedTuple
from xml.sax.saxutils import escape

LINES_A_PAGE = 29


class Carrier(NamedTuple):
    suffix: str
    encode: Callable[[str], bytes]


def _saved_as(encoding: str, line_end: str = "\n", mark: str = "") -> Callable[[str], bytes]:
    return lambda text: (mark + text.replace("\n", line_end)).encode(encoding)


def _email(text: str) -> bytes:
    headers = (
        "From: Payables <payables@example.com>\nTo: Site office <site@example.com>\n"
        "Subject: For your review\nDate: Mon, 22 Mar 2027 09:14:00 -0500\nMIME-Version: 1.0\n"
        "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
    )
    return (headers.encode() + quopri.encodestring(text.encode())).replace(b"\n", b"\r\n")


def _word(text: str) -> bytes:
    schemas = "http://schemas.openxmlformats.org"
    runs = [
        "<w:tab/>".join(f'<w:t xml:space="preserve">{escape(part)}</w:t>' for part in line.split("\t"))
        for line in text.splitlines()
    ]
    body = "".join(f"<w:p><w:r>{run}</w:r></w:p>" for run in runs)
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Override PartName="/word/document.xml" ContentType="application/'
        'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="rId1" '
        f'Type="{schemas}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
        "</Relationships>",
        "word/document.xml": f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main">'
        f"<w:body>{body}</w:body></w:document>",
    }
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as package:
        for name, xml in parts.items():
            entry = zipfile.ZipInfo(name)  # dated 1980, whenever it is written
            entry.create_system = 0
            package.writestr(entry, f'<?xml version="1.0" encoding="UTF-8"?>{xml}')
    return archive.getvalue()


def _pdf(text: str) -> bytes:
    """Pages break wherever they are full, and each has its number at the foot."""
    lines = text.expandtabs(4).splitlines()
    pages = [lines[start : start + LINES_A_PAGE] for start in range(0, len(lines), LINES_A_PAGE)]
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 792 612]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for number, page in enumerate(pages, 1):
        rows = [*page, *[""] * (LINES_A_PAGE + 1 - len(page)), f"Page {number} of {len(pages)}"]
        shown = "\n".join(f"<{row.encode('cp1252').hex()}> Tj T*" for row in rows)
        stream = f"BT /F1 9 Tf 16 TL 40 560 Td\n{shown}\nET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F1 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode()


PLAIN = Carrier(".txt", _saved_as("utf-8"))
EMAIL = Carrier(".eml", _email)
OTHER_CARRIERS = (
    Carrier(".txt", _saved_as("utf-8", "\r\n", "\ufeff")),
    Carrier(".txt", _saved_as("utf-16-le", "\r\n", "\ufeff")),
    Carrier(".txt", _saved_as("cp1252", "\r\n")),
    Carrier(".txt", _saved_as("utf-8", "\r")),
    Carrier(".md", _saved_as("utf-8")),
    Carrier(".docx", _word),
    Carrier(".pdf", _pdf),
    EMAIL,
)
