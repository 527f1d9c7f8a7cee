"""Real OCR runs on small pages only. What surrounds it is tested with a scripted engine."""

import io
import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from evals.bench.forms import Policy, Text, as_form, certificate, drawn, scanned
from evals.datasets.invented.saved_as import as_pdf, pdf_of, text_page
from kit.formats import ocr
from kit.formats.cache import cache_folder
from kit.formats.pages import laid_out
from kit.formats.pdf import pdf_pages
from kit.formats.scans import read_pages
from kit.read.documents import page_picture, read_documents
from kit.resources import ROOT
from tests.read.documents.drawing import covers, pdf, read_one
from tests.read.intake.reading import HOLD_FILE, Read
from tests.read.intake.writers import SCANNED_PAGE

SIZE = (380, 300)
SMALL_CERTIFICATE = [
    Text(20, 30, "CERTIFICATE OF LIABILITY INSURANCE", 11),
    *(Text(20, 60, "INSURED", 7), Text(40, 72, "Alder Creek Electric")),
    *(
        Text(20, 110, "TYPE OF INSURANCE", 7),
        Text(250, 110, "POLICY EFF", 7),
        Text(315, 110, "POLICY EXP", 7),
    ),
    *(Text(20, 125, "GENERAL LIABILITY", 7), Text(20, 165, "AUTOMOBILE LIABILITY", 7)),
    *(Text(250, 155, "01/15/2026"), Text(315, 155, "01/15/2027")),  # at the very bottom of the first band
]


def small_scan(turn, **how):
    return scanned(
        as_form(drawn(SMALL_CERTIFICATE, height=SIZE[1]), size=SIZE), turn, longest_side=900, **how
    )


def photographed_sideways():
    tag, file = Image.Exif(), io.BytesIO()
    tag[0x0112] = 6
    Image.open(io.BytesIO(small_scan(90))).save(file, "JPEG", exif=tag)
    return file.getvalue()


SCANS = {
    "leaning and blurred": (lambda: small_scan(-2, blur=0.9, kind="PDF"), 2),
    "upside down": (lambda: small_scan(181, kind="TIFF"), 179),
    "sideways": (lambda: small_scan(89), 271),
    "turned by its EXIF tag": (photographed_sideways, 0),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SCANS)
def test_a_scan_reads_like_the_original(name):
    make, turn = SCANS[name]
    document = read_one(data := make())
    assert (document.party, document.read_by) == ("Alder Creek Electric", "ocr")
    assert covers(document) == [("general_liability", "2026-01-15", "2027-01-15", None)]
    box = document.boxes["party"]
    assert (box.turn - turn + 180) % 360 == pytest.approx(180, abs=0.5)
    picture = Image.open(io.BytesIO(page_picture(data, 1, [box])))
    edges = [
        share * side
        for share, side in zip((box.left, box.top, box.right, box.bottom), picture.size * 2, strict=True)
    ]
    (darkest_red, _), _, (_, lightest_blue) = picture.crop(edges).getextrema()
    assert (darkest_red < 170, lightest_blue < 220) == (True, True)  # ink, under a yellow mark


@pytest.fixture
def engine(monkeypatch):
    """Reads every page as `engine.text`, and notes which it was given."""

    def recognise(_picture, number):
        if number == recognise.stops_at:
            raise KeyboardInterrupt
        recognise.pages.append(number)
        return laid_out(recognise.text)._replace(number=number, read_by="ocr", is_scan=True)

    recognise.pages, recognise.stops_at, recognise.text = [], None, "Tax ID\n98-7654321\nSam 987-65-4320"
    monkeypatch.setattr(ocr, "recognise", recognise)
    return recognise


def tiff(*greys):
    file, pages = io.BytesIO(), [Image.new("L", (50, 50), grey) for grey in greys]
    pages[0].save(file, "TIFF", save_all=True, append_images=pages[1:])
    return file.getvalue()


def test_no_page_is_read_twice_even_after_an_interruption_or_in_another_file(engine):
    engine.stops_at = 3
    with pytest.raises(KeyboardInterrupt):
        read_pages(tiff(1, 2, 3))
    engine.stops_at, told = None, []
    first = read_pages(tiff(1, 2, 3), lambda *progress: told.append(progress))
    assert (read_pages(tiff(1, 2, 3)), [page.number for page in read_pages(tiff(3, 1))]) == (first, [1, 2])
    assert (engine.pages, told) == ([1, 2, 3], [("Reading scanned pages", 2, 3)])


def test_the_cache_is_private_and_has_no_tax_number(engine):
    (page,) = read_pages(tiff(1))
    assert [word.text for word in page.words] == ["Tax", "ID", "••-•••••••", "Sam", "•••-••-••••"]
    files = list(cache_folder().iterdir())
    assert [path.stat().st_mode & 0o077 for path in (cache_folder(), *files)] == [0, 0, 0]
    assert not any(digits in path.read_text("utf-8") for path in files for digits in ("7654321", "4320"))


def test_a_damaged_or_unwritable_cache_only_costs_a_second_reading(engine, home, monkeypatch):
    first = read_pages(tiff(1))
    for path in cache_folder().iterdir():
        path.write_text("{")
    assert read_pages(tiff(1)) == first
    (home / "file").touch()
    monkeypatch.setenv("HOLD_REASON_HOME", str(home / "file"))
    assert (read_pages(tiff(1)), engine.pages) == (first, [1, 1, 1])


def test_only_pages_that_need_it_are_read(engine):
    logo = b"q 60 0 0 30 50 570 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q "
    read_pages(
        pdf_of([logo + text_page(["A short letter"]), b"", SCANNED_PAGE + b" " + text_page(["Received"])])
    )
    assert engine.pages == [3]


def test_too_many_scanned_pages_are_refused_before_any_is_read(engine):
    assert ("100 scanned pages" in read_one(tiff(*range(101))).fault, engine.pages) == (True, [])


@pytest.mark.parametrize("layer", ["values only", "a scanner's own"])
def test_text_on_a_picture_of_a_form_is_read_again(engine, layer):
    texts = certificate(["Orrell Glazing"], {"auto": Policy("1/1/2026", "1/1/2027")})
    text = drawn([Text(40, 20 * at, "Orrell Glazing Inc") for at in range(1, 30)])
    backdrop = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q "
    read_one(as_form(backdrop + (text if layer == "values only" else b"3 Tr " + drawn(texts))))
    assert engine.pages == [1]


def test_a_scanned_hold_file_is_provisional_and_does_not_claim_no_record(engine):
    engine.text = HOLD_FILE.replace("_", "-")
    typed, scan = Read({"a.txt": HOLD_FILE}).only, Read({"a.tif": tiff(1)}).only
    verdicts = [[row["currency"] for row in payment["rows"]] for payment in (typed, scan)]
    assert verdicts[0][-1] == "no_record_on_file"
    assert (verdicts[1], scan["provisional"]) == ([*verdicts[0][:-1], None], True)


def test_an_engine_that_cannot_start_gives_a_remedy(monkeypatch):
    monkeypatch.setattr(ocr, "engine", ocr.engine.__wrapped__)
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    assert "pip install" in read_one(small_scan(0)).fault


@pytest.mark.slow
def test_a_review_with_no_scans_does_not_import_the_engine(tmp_path):
    (tmp_path / "hold.pdf").write_bytes(as_pdf(HOLD_FILE))
    (tmp_path / "cert.pdf").write_bytes(pdf(SMALL_CERTIFICATE))
    script = (
        "import sys, kit, pathlib, kit.read.documents as documents; folder = pathlib.Path(sys.argv[1]);"
        "kit.review(kit.load(folder)); documents.read_documents('a', (folder / 'cert.pdf').read_bytes());"
        "print(sorted(sys.modules.keys() & {'rapidocr', 'onnxruntime', 'cv2', 'pypdfium2'}))"
    )
    ran = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True, cwd=ROOT)
    assert (ran.stdout, ran.stderr) == ("['pypdfium2']\n", "")


@pytest.mark.slow
def test_a_scan_leaves_no_device_id_or_queued_telemetry(tmp_path, home):
    scan, user = tmp_path / "cert.png", tmp_path / "user"
    scan.write_bytes(small_scan(0))
    user.mkdir()
    # Nothing else is inherited: onnxruntime also keeps quiet where a variable says that this is a CI run.
    settings = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA", "TMPDIR"), str(user))
    settings |= {"HOLD_REASON_HOME": str(home), "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    command = [sys.executable, "-m", "kit", "documents", scan, "--format", "json"]
    ran = subprocess.run(command, env=settings, cwd=ROOT, capture_output=True, check=True)
    assert json.loads(ran.stdout)["documents"][0]["read_by"] == "ocr"
    assert [path.name for path in user.rglob("*") if path.is_file()] == []


def test_a_pdfs_text_is_extracted_once_for_both_readers():
    data = as_pdf(HOLD_FILE)
    pdf_pages.cache_clear()
    read_documents("a.pdf", data)
    Read({"a.pdf": data})
    assert pdf_pages.cache_info().misses == 1
