"""A hold file in a PDF or an e-mail reads as a person sees it."""

import io

import pypdfium2
import pytest
from PIL import Image

from evals.bench.forms import Text, as_form, drawn
from evals.datasets.invented.saved_as import as_pdf, pdf_of, text_page
from kit.formats.pdf import pdf_pages
from kit.read.documents import page_picture
from tests.read.documents.drawing import page, read_one, said, with_typed_note
from tests.read.documents.test_waivers import CALIFORNIA, WAIVER
from tests.read.intake.reading import FIXTURES, Read
from tests.read.intake.writers import as_mail

REFERENCE = (FIXTURES / "faults/reference.txt").read_text(encoding="utf-8")
LINES = REFERENCE.splitlines()


def outcome(data, name="a.pdf"):
    payment = Read({name: data}, regime="standard").only
    return [row["currency"] for row in payment["rows"]], payment["provisional"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "verdicts", "provisional"),
    [
        ("filled-form.pdf", ["superseded_by_evidence"], False),
        ("flattened-form.pdf", ["superseded_by_evidence"], False),
        ("stamped-scan.pdf", [None], True),
        (
            "printed-from-browser.pdf",
            [
                "superseded_by_evidence",
                "stale_elapsed",
                "never_verified",
                "not_a_hold_reason",
                "no_record_on_file",
            ],
            False,
        ),
        ("split-body.eml", ["current"], False),
        ("reply-above-notice.eml", ["current"], True),
        ("struck.eml", ["stale_elapsed"], False),
        ("misspelt-label.txt", [None], False),
    ],
)
def test_files_that_were_misread(name, verdicts, provisional):
    assert outcome((FIXTURES / "faults" / name).read_bytes(), name) == (verdicts, provisional)


def lines_drawn(lines, *more):
    return as_form(drawn([*(Text(60, 80 + 16 * at, line, 10) for at, line in enumerate(lines)), *more]))


def test_a_date_typed_over_a_blank():
    blank = lines_drawn([*LINES[:-1], "Evidence received: ______________"])
    top = 792 - 70 - 16 * (len(LINES) - 1)
    typed = with_typed_note(blank, (150, top, 230, top - 14), "2027-03-09")
    assert (outcome(typed)[0], outcome(blank)[0]) == (["superseded_by_evidence"], [None])


def test_two_columns():
    right = [Text(340, 80 + 16 * (at + 4), line, 10) for at, line in enumerate(LINES[13:])]
    assert outcome(lines_drawn(LINES[:13], *right)) == (["current"], False)


def test_a_browsers_footer_is_not_cited_on_a_single_page():
    notice_last = [*LINES[:11], *LINES[13:], *LINES[11:13]]
    footer = Text(24, 775, "file:///holds/CI-77.html", 8), Text(570, 775, "1/1", 8)
    assert outcome(lines_drawn(notice_last, *footer)) == (["current"], False)


def test_a_watermark_and_text_printed_twice_change_nothing():
    watermark = b" BT /F1 70 Tf .7 .7 -.7 .7 80 300 Tm (DRAFT COPY) Tj ET"
    bold = b" q 1 0 0 1 .4 0 cm %s Q" % text_page(LINES)
    assert outcome(pdf_of([text_page(LINES) + watermark + bold])) == (["current"], False)


@pytest.mark.parametrize("shown_at", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "matrix", [b"1 0 0 1 0 0", b"0 1 -1 0 792 0", b"-1 0 0 -1 792 792", b"0 -1 1 0 0 792"]
)
def test_text_that_is_drawn_or_shown_turned(matrix, shown_at):
    pdf, file = (
        pypdfium2.PdfDocument(as_form(matrix + b" cm " + drawn(page(CALIFORNIA)), size=(792, 792))),
        io.BytesIO(),
    )
    pdf[0].set_rotation(shown_at)
    pdf.save(file)
    document = read_one(file.getvalue())
    assert said(document) == WAIVER | {"part": "unconditional"}
    box = document.boxes["party"]
    picture = Image.open(io.BytesIO(page_picture(file.getvalue(), 1, [box]))).convert("L")
    edges = [share * picture.width for share in (box.left, box.top, box.right, box.bottom)]
    assert picture.crop(edges).getextrema()[0] < 100  # the name's ink is inside its box


QUOTED = "".join(f"> {line}\n" for line in LINES)


@pytest.mark.parametrize(
    ("text", "pointed_out"),
    [
        (f"Paid.\n\nOn 10 March, Dana wrote:\n{QUOTED}", "Paid."),
        (f"On 10 March, Dana wrote:\n{QUOTED}\nThe payroll came today.", "The payroll came today."),
        (f"Hi Al,\nReleased\n-----Original Message-----\nFrom: Dana\n\n{REFERENCE}", "Released"),
        (f"Hi Al,\nFYI, see below.\nThanks,\nSam Roe\n\nFrom: Dana\nSubject: Hold\n\n{REFERENCE}", None),
        (f"From: Dana\nSubject: Hold\n\n{REFERENCE}", None),
    ],
)
@pytest.mark.parametrize("name", ["a.eml", "a.txt", "a.pdf"])
def test_newer_text_beside_a_quoted_hold_file(name, text, pointed_out):
    data = {"a.eml": bytes(as_mail(text)), "a.txt": text, "a.pdf": as_pdf(text)}[name]
    read = Read({name: data})
    assert read.only["provisional"] == bool(pointed_out)
    assert not pointed_out or pointed_out in read.said("Newer text").message


def test_the_html_version_is_read_since_only_it_shows_what_is_struck_out():
    note = as_mail(REFERENCE.replace(": CI-1001", ": CI-9 CI-1001"))
    note.add_alternative("<br>".join(LINES).replace(": CI-1001", ": <del>CI-9</del> CI-1001"), subtype="html")
    assert outcome(bytes(note), "a.eml") == (["current"], False)


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("Evidense recieved: 2027-03-09", None),
        ("Last verfied: 2026-01-01", None),
        ("Flga: satisfied", None),
        ("Last verified by: Dana", "current"),
        ("Evidence recieved:", "current"),
    ],
)
def test_a_near_miss_of_a_label_makes_its_value_unknown(line, verdict):
    assert outcome(f"{REFERENCE}\n{line}", "a.txt")[0] == [verdict]


def test_an_invoice_number_in_the_shape_of_a_tax_number_is_kept():
    text = REFERENCE.replace("PA-0501", "26-0000501") + "\nPayee Contact\nTax ID: 98-7654321"
    words = {word.text for word in pdf_pages(as_pdf(text))[0].words}
    assert {"26-0000501", "••-•••••••"} <= words
