"""How long the documents that come in take to read, beside the libraries that do the heavy work."""

import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import starmap
from pathlib import Path

import pypdfium2

from evals.bench.forms import GRID, Policy, Text, as_form, certificate, drawn, scanned
from evals.bench.processes import Cost, command, compared, python
from evals.bench.timing import Figure, NotMeasuredError, seconds, side_by_side
from kit.formats.cache import cache_folder
from kit.formats.pages import rows
from kit.formats.scans import read_pages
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
    folder = _scans(scratch)
    ours, engine = partial(_read_afresh, scratch, folder), partial(python, scratch, "-c", _ENGINE, folder)
    work, baseline = f"`documents` on {SCANS} scanned certificates", "The OCR engine at its defaults, 200 dpi"
    return [compared(work, ours, baseline, engine, 0.65, rounds=3)]


def tesseract(scratch: Path) -> list[Figure]:
    """For comparison only. It gives text, where our command also starts Python and reads the forms."""
    if not (program := shutil.which("tesseract")):
        raise NotMeasuredError("Tesseract is not installed")
    pages, theirs = sorted(_scans(scratch).iterdir()), []
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}  # its threads slow it down on a busy machine

    def recognise() -> None:
        for page in pages:
            arguments = [program, str(page), "stdout", "--dpi", "200"]
            theirs.append(subprocess.check_output(arguments, encoding="utf-8", env=one_thread))

    taken, our_time = seconds(recognise), _read_afresh(scratch, _scans(scratch)).seconds
    ours = [
        " ".join(word.text for row in rows(read_pages(page.read_bytes())[0].words) for word in row)
        for page in pages
    ]
    values = sum(_values(number).total() for number in range(SCANS))
    found, our_found = (sum(starmap(_values_found, enumerate(texts))) for texts in (theirs, ours))
    return [
        Figure("Tesseract on those scans, with one thread", taken, "`documents`", our_time, None),
        Figure(
            f"What it reads exactly, of {values} typed values", found, "Our OCR", our_found, None, "values"
        ),
    ]


@cache
def _scans(scratch: Path) -> Path:
    (folder := scratch / "scans").mkdir()
    for number in range(SCANS):
        scan = scanned(_certificate(number), turn=0.8, longest_side=_PAGE_PIXELS)
        (folder / f"{number}.png").write_bytes(scan)
    return folder


def _read_afresh(scratch: Path, folder: Path) -> Cost:
    shutil.rmtree(cache_folder(), ignore_errors=True)
    cost = command(scratch, "documents", folder)()
    _read([page.read_bytes() for page in folder.iterdir()])  # from the command's cache
    return cost


def _values(number: int) -> Counter[str]:
    """The insured's name, and each policy's number, dates and limit."""
    typed = Counter(text.words for text in _filled_in(number) if len(text.words) > 1)
    return typed - Counter(text.words for text in certificate([], {}))


def _values_found(number: int, text: str) -> int:
    return sum(
        min(times, len(re.findall(rf"(?<!\d){re.escape(value)}(?!\d)", text)))
        for value, times in _values(number).items()
    )


def _read(files: Sequence[bytes]) -> None:
    for data in files:
        (document,), problems = read_documents("document", data)
        if problems or len(document.covers) != (
            len(_BANDS) if document.kind == "certificate_of_insurance" else 1
        ):
            raise RuntimeError("A document was not read whole, so its time means nothing.")


def _certificate(number: int) -> bytes:
    return as_form(drawn(_filled_in(number), GRID))


def _filled_in(number: int) -> list[Text]:
    policy = Policy(f"{number % 12 + 1}/{number % 28 + 1}/2026", f"{number % 12 + 1}/{number % 28 + 1}/2027")
    return certificate([f"Alder Creek Electric {number}"], dict.fromkeys(_BANDS, policy))


def _unsigned_waiver(number: int) -> bytes:
    lines = (
        "CONDITIONAL WAIVER AND RELEASE ON PROGRESS PAYMENT",
        f"Name of Claimant: Dunmore Steel {number}",
        "Through Date: 10/31/2026",
        "The claimant waives its lien rights for labor on this job.",
        f"Signature: {'_' * 30}",
    )
    return as_form(drawn([Text(40, 60 + 30 * at, line, 11) for at, line in enumerate(lines)]))
