import pytest

from evals.bench.forms import Policy, Text, certificate
from kit.domain.documents import Document
from kit.formats.pages import joined, phrases, rows
from kit.formats.pdf import pdf_pages
from kit.read.documents import read_documents
from kit.read.documents.extract import extract
from kit.read.documents.form import Form
from tests.read.documents.drawing import covers, pdf, read_one

FIRM = ["Alder Creek Electric, Inc."]
YEAR = Policy("11/15/2026", "11/15/2027")
ROWS_IN_BAND = {"general_liability": 7, "auto": 5, "umbrella": 3, "workers_comp": 4}


def read(policies, insured=FIRM, extra=(), without=(), **more):
    texts = [text for text in certificate(insured, policies, **more) if text.words not in without]
    return read_one(pdf([*texts, *extra]))


def parts(document):
    return [cover.part for cover in document.covers]


@pytest.mark.parametrize("share", [0, 0.5, 1], ids=["top", "middle", "bottom"])
def test_dates_belong_to_the_band_that_they_stand_in(share):
    policies = {
        band: Policy(f"{at}/2/2026", f"0{at}/02/2027", f"{at},000,000", share * 12 * (lines - 1))
        for at, (band, lines) in enumerate(ROWS_IN_BAND.items(), 1)
    }
    document = read(policies)
    assert (document.party, str(document.dated)) == (FIRM[0], "2026-11-24")
    assert covers(document) == [
        (band, f"2026-0{at}-02", f"2027-0{at}-02", f"{at}000000.00") for at, band in enumerate(policies, 1)
    ]


@pytest.mark.parametrize("band", ROWS_IN_BAND)
def test_a_printed_heading_without_dates_is_no_cover(band):
    assert parts(read({band: YEAR})) == [band]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Professional Liability", ["professional"]),
        ("Contractors Pollution", ["pollution"]),
        ("Professional/Pollution", ["professional", "pollution"]),
        ("Excess Liability", ["umbrella"]),
        ("Leased Equipment", []),
        ("", []),
    ],
)
def test_the_free_band_is_never_workers_comp(typed, expected):
    document = read({"auto": YEAR, "free": YEAR._replace(typed_name=typed, limit="2,000,000")})
    assert covers(document)[1:] == [(part, "2026-11-15", "2027-11-15", "2000000.00") for part in expected]


def test_typed_coverages_do_not_take_each_others_names():
    second = [
        Text(40, 549.5, "Builders Risk", 8),
        Text(334, 549.5, "1/1/2026", 8),
        Text(381, 549.5, "1/1/2029", 8),
    ]
    document = read({"free": YEAR._replace(typed_name="Pollution")}, extra=second)
    assert covers(document) == [("pollution", "2026-11-15", "2027-11-15", "1000000.00")]


def test_an_older_forms_garage_band_is_not_auto():
    garage = {"extra": [Text(54, 428, "GARAGE LIABILITY", 5.8)], "without": ["HIRED AUTOS ONLY"]}
    assert parts(read({"auto": YEAR._replace(drop=48), "umbrella": YEAR}, **garage)) == ["umbrella"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("11/15/202611/15/2027", ("2026-11-15", "2027-11-15")),
        ("11/15/2026|11/15/2027", ("2026-11-15", "2027-11-15")),
        ("11/15/2011/15/21", ("2020-11-15", "2021-11-15")),
        ("03-04-26     03-04-27", ("2026-03-04", "2027-03-04")),
        ("11/15/2026   11/15/202", ("2026-11-15", None)),
        ("11/15/2026   15/11/2027", ("2026-11-15", None)),
        ("11/15/2027   11/15/2026", (None, None)),
    ],
)
def test_dates_as_they_come(written, expected):
    assert covers(read({"auto": Policy(written, "")}))[0][1:3] == expected


def test_a_policy_number_and_a_date_in_the_remarks_are_not_cover():
    extra = [Text(216, 453, "10-12-2026", 8), Text(334, 600, "01/01/2026     01/01/2030", 8)]
    assert parts(read({"auto": YEAR}, extra=extra)) == ["auto"]


def test_a_blank_limit_is_not_the_next_one():
    extra = [Text(550, 321.5, "300,000", 8), Text(550, 405.5, "50,000", 8)]
    blank = YEAR._replace(limit="")
    assert [c.limit for c in read({"general_liability": blank, "auto": blank}, extra=extra).covers] == [
        None
    ] * 2


@pytest.mark.parametrize(
    ("lines", "party"),
    [
        (["Ines Varga DBA Varga Tile"], "Ines Varga DBA Varga Tile"),
        (["Ines Varga", "DBA: Varga Tile"], "Ines Varga DBA: Varga Tile"),
        (["Ines Varga d/b/a", "Varga Tile"], "Ines Varga d/b/a Varga Tile"),
        (["Orrell Glazing and Curtain Wall,", "LLC"], "Orrell Glazing and Curtain Wall, LLC"),
        (["3 Rivers Paving"], "3 Rivers Paving"),
        (["A-1 ROOFING"], "A-1 ROOFING"),
        (["We Care Plumbing"], "We Care Plumbing"),
        ([], None),
    ],
)
def test_the_insured(lines, party):
    assert read({"auto": YEAR}, lines, extra=[Text(250, 188, "VARGTIL-01", 7)]).party == party


def test_the_insured_on_the_right():
    mirrored = [
        text._replace(left=(text.left + 290) % 580) if 120 < text.baseline < 240 else text
        for text in certificate(FIRM, {"auto": YEAR})
    ]
    assert read_one(pdf(mirrored)).party == FIRM[0]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, False),
        ({"extra": [Text(182, 333, "Y", 8)]}, True),
        ({"extra": [Text(182, 333, "N", 8), Text(200, 333, "Y", 8)]}, False),
        ({"extra": [Text(182, 405, "X", 8)]}, False),
        ({"remarks": "Certificate holder is named as an additional insured."}, True),
        ({"remarks": "Marlow Ridge Builders is not an additional insured."}, False),
    ],
)
def test_additional_insured_only_where_the_certificate_says_so(more, expected):
    assert ("additional_insured" in parts(read({"general_liability": YEAR}, **more))) == expected


def test_a_heading_that_was_missed_gives_its_dates_to_no_other_band():
    bands = {"auto": YEAR, "umbrella": YEAR, "workers_comp": YEAR._replace(drop=12)}
    document = read(bands, without=("AUTOMOBILE LIABILITY", "UMBRELLA LIAB", "WORKERS COMPENSATION"))
    assert parts(document) == list(bands)


def test_labels_as_ocr_gives_them():
    """Without spaces, with look-alike letters, and with a letter wrong."""
    (page,) = pdf_pages(pdf(certificate(FIRM, {"general_liability": YEAR, "workers_comp": YEAR})))
    lines = [joined(phrase) for row in rows(page.words) for phrase in phrases(row)]
    words = [
        line._replace(
            text=line.text.replace(" ", "")
            .replace("LI", "L1")
            .replace("PENS", "PEHS")
            .replace("INSURED", "NSURED")
        )
        if line.text.isupper()
        else line
        for line in lines
    ]
    (document,) = extract([Form(page._replace(words=words, read_by="ocr"))], Document(source="a", sha256=""))
    assert (document.party, parts(document)) == (FIRM[0], ["general_liability", "workers_comp"])


def test_each_value_keeps_its_place_and_survives_json():
    document = read({"auto": YEAR})
    box = document.boxes["covers.0.expires_on"]
    assert (box.page, box.left * 612, box.bottom * 792) == pytest.approx((1, 381, 395), abs=2)
    assert Document.model_validate_json(document.model_dump_json()) == document


def test_what_could_not_be_read_is_pointed_out():
    (problem,) = read_documents("a.pdf", pdf(certificate([], {}))).problems
    assert (problem.severity, "the name and an expiry date" in problem.message) == ("warning", True)
