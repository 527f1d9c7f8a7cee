"""Certificates that are not ACORD's, and what stands around ACORD's table."""

import pytest

from evals.bench.forms import GRID, Policy, Text, as_form, certificate, drawn
from kit.read.documents import read_documents
from tests.read.documents.drawing import page, pdf, read_one

GL, WC = "general_liability", "workers_comp"
YEAR = Policy("11/15/2026", "11/15/2027")
OWN_FORMS = {
    "a state fund": (
        """Certificate of Ohio Workers' Compensation
        This certifies that the employer below is in the State Insurance Fund.
        Policy number and employer @340 Period Specified Below
        01234567 @340 07/01/2026 to 07/01/2027
        Alder Tile LLC""",
        {WC: "2027-07-01"},
    ),
    "an exemption": (
        """CERTIFICATE OF ELECTION TO BE EXEMPT
        This certifies that the person below is exempt from the Workers' Compensation law.
        EFFECTIVE DATE: 3/4/2026 @300 EXPIRATION DATE: 3/3/2028
        BUSINESS NAME AND ADDRESS:
        Alder Tile LLC""",
        {WC: "2028-03-03"},
    ),
    "a carrier's blocks": (
        """CERTIFICATE OF INSURANCE
        Named Insured: Alder Tile LLC
        Certificate Holder: Birch Builders
        Business Auto
        Policy Number: A-17
        Policy Period: 02/01/2026 to 02/01/2027
        General Liability
        Policy Number: G-18
        Policy Period: 06/01/2026 to 06/01/2027""",
        {"auto": "2027-02-01", GL: "2027-06-01"},
    ),
    "a carrier's table": (
        """VERIFICATION OF INSURANCE
        This is to certify that these policies are in force.
        Policyholder: Alder Tile LLC
        Coverage @200 Policy Number @320 Begins @420 Ends
        General Liability @200 G-18 @320 06/01/2026 @420 06/01/2027
        Workers Compensation @200 W-19 @320 08/01/2026 @420 08/01/2027""",
        {GL: "2027-06-01", WC: "2027-08-01"},
    ),
}


def expiries(document):
    return {cover.part: cover.expires_on and str(cover.expires_on) for cover in document.covers}


def acord(*more, policies=None):
    return drawn([*certificate(["Alder Tile LLC"], policies or {GL: YEAR}), *more], GRID)


@pytest.mark.parametrize(("layout", "expected"), OWN_FORMS.values(), ids=OWN_FORMS)
def test_a_form_of_its_own(layout, expected):
    document = read_one(pdf(layout))
    assert (document.party, expiries(document)) == ("Alder Tile LLC", expected)


@pytest.mark.parametrize(
    ("remark", "is_additional", "forms"),
    [
        (
            "The holder is an additional insured per CG 20 10 04 13 and CG2037.",
            True,
            ("CG 20 10", "CG 20 37"),
        ),
        ("The holder is an additional insured on general liability and auto.", True, ()),
        ("The holder is an additional insured on the auto policy only.", False, ()),
        ("Auto policy CA-472518 01/01/2026, and CA-472501 01/01/2026 before it.", False, ()),
        ("Auto CA-4725 01/01/2026 01/01/2027, WC470318 1/1/26 1/1/27, CA47259918.", False, ()),
        ("The holder will be added as additional insured, with CG 20 37 to follow.", False, ()),
    ],
)
def test_remarks_count_on_the_certificate_or_on_its_remarks_page(remark, is_additional, forms):
    schedule = page(
        f"""ADDITIONAL REMARKS SCHEDULE
        NAMED INSURED @300 CERTIFICATE HOLDER
        FORM TITLE: Certificate of Liability Insurance
        {remark}"""
    )
    for data in (as_form(acord(Text(22, 586, remark, 8))), as_form(acord(), drawn(schedule))):
        document = read_one(data)
        assert ("additional_insured" in expiries(document), document.forms) == (is_additional, forms)


def test_the_holder_is_read_from_its_box():
    document = read_one(as_form(acord()))
    assert document.holder == "Marlow Ridge Builders"
    assert document.boxes["holder"].top > 0.8


def test_a_dated_row_of_no_known_coverage_is_named_in_a_warning():
    row = [
        Text(40, 540, "Inland Marine", 8),
        Text(335, 540, "01/01/2027", 8),
        Text(385, 540, "01/01/2028", 8),
    ]
    _, (problem,) = read_documents("a.pdf", as_form(acord(*row)))
    assert "Inland Marine" in problem.message


def test_dates_that_were_painted_over_are_not_read():
    page_of_dates = acord(policies={GL: YEAR._replace(limit="1,000,000"), WC: YEAR})
    white_out = b"\n1 g 330 430 96 75 re f 0 g\n"
    assert expiries(read_one(as_form(page_of_dates + white_out))) == {GL: None, WC: "2027-11-15"}


@pytest.mark.parametrize(
    ("before", "after", "is_read"),
    [
        (b"1 g\n", b"", False),
        (b"3 Tr\n", b"", False),
        (b"0 g 30 680 300 25 re f 1 g\n", b"", True),
        (b"0.9 g 30 680 300 25 re f 0 g\n", b"", True),
        (b"", b"\nq 0 0 1 1 re W n 1 g 30 680 300 25 re f Q", True),
    ],
    ids=["white on white", "invisible", "white on black", "on a tint", "under a clipped patch"],
)
def test_only_text_that_can_be_seen_is_read(before, after, is_read):
    licence = drawn(page("Contractor License\nLicense No. 771204\nLicensee: Alder Tile LLC, of Elm County"))
    expiry = drawn([Text(40, 100, "Expires: 10/31/2028", 10)])
    (cover,) = read_one(as_form(licence + b"\n" + before + expiry + after)).covers
    assert bool(cover.expires_on) is is_read


def test_a_pay_application_is_a_document_of_its_packet():
    application = """APPLICATION AND CERTIFICATE FOR PAYMENT
        TO CONTRACTOR: Birch Builders
        FROM SUBCONTRACTOR: Alder Tile LLC
        ORIGINAL CONTRACT SUM @300 $61,000.00
        LESS PREVIOUS CERTIFICATES @300 $22,000.00
        CURRENT PAYMENT DUE @300 $4,900.00"""
    (first, second), problems = read_documents("a.pdf", as_form(drawn(page(application)), acord()))
    assert (first.kind, first.party, first.amount, first.covers) == (
        "pay_application",
        "Alder Tile LLC",
        4900,
        (),
    )
    assert (second.kind, problems) == ("certificate_of_insurance", [])
