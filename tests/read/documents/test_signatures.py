import io
import math

import numpy as np
import pytest
from PIL import Image, ImageFilter

from evals.bench.forms import as_form, drawn, scanned
from kit.formats.pictures import picture_of
from tests.read.documents.drawing import page, read_one

HEIGHT = 300
WAIVER = """CONDITIONAL WAIVER AND RELEASE ON PROGRESS PAYMENT
Name of Claimant: Alder Tile LLC
Through Date: 10/31/2026
The claimant waives its lien rights for labor on this job.


"""
W9 = """Form W-9 @150 Request for Taxpayer Identification Number
Name: Alder Tile LLC
Under penalties of perjury, I certify that I am a U.S. person.



"""
PAYROLL = """STATEMENT OF COMPLIANCE
Name of Subcontractor: Alder Tile LLC
Payroll No. 4 @200 For Week Ending 11/07/2026



"""
LINE = "_" * 32
# Each layout, and where its pen starts. The seventh line's baseline is at 140.
PLACES = {
    "beside a label": (f"{WAIVER}Claimant's Signature: {LINE}\nTitle: {LINE}\nDate: {LINE}", 160, 137),
    "after By": (f"{WAIVER}@300 By: {LINE}\n\n@300 Its: President", 330, 137),
    "over a caption": (f"{WAIVER}{LINE}\n@80 (Signature)", 60, 135),
    "over a bare caption": (f"{WAIVER}{LINE} @300 {LINE}\nAuthorized Signature @300 Date", 60, 135),
    "a W-9": (f"{W9}Sign Here @100 Signature of U.S. person @420 Date", 240, 137),
    "a payroll's box": (f"{PAYROLL}NAME AND TITLE @300 SIGNATURE\nR. Alder, President", 320, 154),
}


def scrawl(left, level, width=90):
    points = [
        (
            left + width * at / 120 + 4 * math.cos(at / 2.4),
            HEIGHT - level + (4 + 3 * math.sin(at / 11)) * math.sin(at / 2.4),
        )
        for at in range(120)
    ]
    strokes = b" ".join(b"%.1f %.1f l" % point for point in points)
    return b"\n0.1 0.1 0.5 RG 0.9 w %.1f %.1f m %s S" % (*points[0], strokes)


def form(layout, ink=b""):
    return as_form(drawn(page(layout), height=HEIGHT) + ink, size=(612, HEIGHT))


def photographed(data):
    """Leaning, unevenly lit, soft and grainy."""
    picture = picture_of(data, 1, 1400).convert("L").rotate(-3, Image.Resampling.BICUBIC, fillcolor="white")
    light = np.linspace(0.95, 0.55, picture.width)
    grain = np.random.default_rng(1).normal(0, 5, (picture.height, picture.width))
    pixels = np.asarray(picture.filter(ImageFilter.GaussianBlur(0.8))) * light + grain
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype("uint8")).save(file, "JPEG", quality=60)
    return file.getvalue()


@pytest.mark.parametrize(("layout", "left", "level"), PLACES.values(), ids=PLACES)
def test_ink_in_the_place_is_a_signature_and_a_blank_is_none(layout, left, level):
    signed, blank = read_one(form(layout, scrawl(left, level))), read_one(form(layout))
    assert (signed.signed, blank.signed) == (True, False)
    box = signed.boxes["signed"]
    assert box.left < (left + 45) / 612 < box.right
    assert box.top < level / HEIGHT < box.bottom


@pytest.mark.parametrize(
    ("block", "signed"),
    [
        ("Signature: /s/ R. Alder", True),
        ("@100 DocuSigned by:\nSignature: @100 R. Alder", True),
        ("Signature: [R. Alder]", None),
        ("By: R. Alder, President", None),
        (f"Signature: {LINE}\nDate: 11/28/2026", None),
        ("Thank you for your business", None),
    ],
)
def test_what_is_typed_signs_only_as_an_e_signature(block, signed):
    assert read_one(form(WAIVER + block)).signed is signed


@pytest.mark.parametrize(
    ("block", "left", "level"),
    [
        (f"Signature: {LINE}\n\nTitle: {LINE}", 100, 167),
        (f"Signature: {LINE} @300 Date: {LINE}", 340, 137),
        (f"Signature: {LINE}\n\n\nSubscribed and sworn before me\n\nSignature: {LINE}", 110, 212),
    ],
)
def test_other_handwriting_is_no_signature(block, left, level):
    assert read_one(form(WAIVER + block, scrawl(left, level))).signed is False


def test_a_second_reading_draws_nothing(monkeypatch):
    layout, *start = PLACES["after By"]
    data = form(layout, scrawl(*start))
    read_one(data)
    monkeypatch.delattr("pypdfium2.PdfPage.render")
    assert read_one(data).signed


@pytest.mark.slow
@pytest.mark.parametrize(
    "copied", [lambda data: scanned(data, 1.5, 0.6, 1300, "PDF"), photographed], ids=["scan", "photograph"]
)
@pytest.mark.parametrize(
    ("typed", "has_ink", "signed"), [("", True, True), ("", False, False), ("R. Alder", False, None)]
)
def test_a_scan_or_photograph(copied, typed, has_ink, signed):
    layout = f"{WAIVER}Claimant's Signature: [{typed.ljust(30)}]\nTitle: {LINE}"
    assert read_one(copied(form(layout, scrawl(160, 137) * has_ink))).signed is signed
