"""How long the documents that come in take to read, beside the libraries that do the heavy work."""

import io
import shutil
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import pypdfium2
from PIL import Image

from evals.bench.forms import GRID, Policy, Text, as_form, certificate, drawn, scanned
from evals.bench.timing import Figure, side_by_side
from kit.formats import ocr
from kit.formats.cache import cache_folder
from kit.read.documents import read_documents

DOCUMENTS, SCANS_AMONG_THEM = 1_000, 20
TEXT_PDFS = 100

_BANDS = ("general_liability", "auto", "umbrella", "workers_comp")


def text(_scratch: Path) -> Figure:
    files = [_certificate(number) for number in range(TEXT_PDFS // 2)]
    files += [_unsigned_waiver(number) for number in range(TEXT_PDFS // 2)]

    def extract_and_draw() -> None:
        for data in files:
            with pypdfium2.PdfDocument(data) as pdf:
                pdf[0].get_textpage().get_text_range()
                pdf[0].render(scale=2).to_pil()

    def read_afresh() -> None:
        shutil.rmtree(cache_folder(), ignore_errors=True)
        _read(files)

    ours, theirs = side_by_side(read_afresh, extract_and_draw)
    return Figure(f"Read {TEXT_PDFS} PDFs with text", ours, "PDFium's text and picture", theirs, 2)


def scan(_scratch: Path) -> Figure:
    data, engine = scanned(_certificate(0), turn=0.8), ocr.engine()

    def recognise() -> None:
        engine(Image.open(io.BytesIO(data)), use_det=True, use_cls=True, use_rec=True)

    def read_afresh() -> None:
        shutil.rmtree(cache_folder(), ignore_errors=True)
        _read([data])

    ours, theirs = side_by_side(read_afresh, recognise, rounds=3)
    return Figure("Read a scanned certificate", ours, "The OCR engine alone", theirs, 1.3)


def second_reading(_scratch: Path) -> Figure:
    files = [_scanned_w9(number) for number in range(SCANS_AMONG_THEM)]
    files += [_certificate(number) for number in range(DOCUMENTS - SCANS_AMONG_THEM)]
    pages = []
    for _ in range(2):
        with patch.object(ocr, "recognise", wraps=ocr.recognise) as recognise:
            _read(files)
        pages.append(recognise.call_count)
    work = f"OCR in a second reading of {DOCUMENTS:,} documents"
    return Figure(work, pages[1], "In the first", pages[0], 0, "pages")


def _read(files: Sequence[bytes]) -> None:
    for data in files:
        (document,), problems = read_documents("document", data)
        if problems or len(document.covers) != (
            len(_BANDS) if document.kind == "certificate_of_insurance" else 1
        ):
            raise RuntimeError("A document was not read whole, so its time means nothing.")


def _certificate(number: int) -> bytes:
    policy = Policy(f"{number % 12 + 1}/{number % 28 + 1}/2026", f"{number % 12 + 1}/{number % 28 + 1}/2027")
    return as_form(
        drawn(certificate([f"Alder Creek Electric {number}"], dict.fromkeys(_BANDS, policy)), GRID)
    )


def _unsigned_waiver(number: int) -> bytes:
    lines = (
        "CONDITIONAL WAIVER AND RELEASE ON PROGRESS PAYMENT",
        f"Name of Claimant: Dunmore Steel {number}",
        "Through Date: 10/31/2026",
        "The claimant waives its lien rights for labor on this job.",
        f"Signature: {'_' * 30}",
    )
    return as_form(drawn([Text(40, 60 + 30 * at, line, 11) for at, line in enumerate(lines)]))


def _scanned_w9(number: int) -> bytes:
    lines = ("Form W-9 Request for Taxpayer Identification Number", f"Name: Castellan Drywall {number}")
    texts = [Text(20, 40 + 24 * at, line, 11) for at, line in enumerate(lines)]
    return scanned(as_form(drawn(texts, height=300), size=(340, 300)), longest_side=800)
