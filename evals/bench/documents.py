"""How long the documents that come in take to read, beside the libraries that do the heavy work."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pypdfium2

from evals.bench.forms import GRID, Policy, Text, as_form, certificate, drawn, scanned
from evals.bench.processes import Cost, command, compared, python
from evals.bench.timing import Figure, side_by_side
from kit.formats.cache import cache_folder
from kit.read.documents import read_documents

TEXT_PDFS, SCANS = 100, 3

_BANDS = ("general_liability", "auto", "umbrella", "workers_comp")
_PAGE_PIXELS = 2_200  # 11 inches at 200 dpi
_ENGINE = """
import os, pathlib, sys
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
from rapidocr import RapidOCR

engine = RapidOCR()
for path in pathlib.Path(sys.argv[1]).iterdir():
    engine(path)
"""


def text(_scratch: Path) -> list[Figure]:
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
    return [Figure(f"Read {TEXT_PDFS} PDFs with text", ours, "PDFium's text and picture", theirs, 2)]


def scans(scratch: Path) -> list[Figure]:
    (folder := scratch / "scans").mkdir()
    files = [scanned(_certificate(number), turn=0.8, longest_side=_PAGE_PIXELS) for number in range(SCANS)]
    for number, data in enumerate(files):
        (folder / f"{number}.png").write_bytes(data)

    def read_afresh() -> Cost:
        shutil.rmtree(cache_folder(), ignore_errors=True)
        cost = command(scratch, "documents", folder)()
        _read(files)  # from the command's cache
        return cost

    engine = partial(python, scratch, "-c", _ENGINE, folder)
    work, baseline = f"`documents` on {SCANS} scanned certificates", "The OCR engine at its defaults, 200 dpi"
    return [compared(work, read_afresh, baseline, engine, 0.65, rounds=1)]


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
