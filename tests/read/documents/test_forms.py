"""W-9s, payrolls, licences, bonds and endorsements. The layouts are real; the prose is shortened."""

import random
from datetime import date
from pathlib import Path

import pytest

from evals.bench.forms import Policy, Text, certificate
from evals.datasets.invented.saved_as import as_pdf
from kit import resources
from kit.domain.documents import Document
from kit.formats.pages import laid_out
from kit.formats.pdf import pdf_pages
from kit.formats.tax_numbers import masked_page
from kit.read.documents import read_documents
from kit.read.documents.extract import extract
from kit.read.documents.form import Form
from kit.text.dates import dates_on_a_form
from tests.read.documents.drawing import page, pdf, read_one, said
from tests.read.documents.test_waivers import CALIFORNIA, TEXAS, WAIVERS


def w9(name="Castellan Drywall LLC", business=""):
    printed = [
        *((36, 52, "Form W-9"), (36, 62, "(Rev. October 2018)"), (36, 310, "Part I")),
        (62, 102, "1 Name (as shown on your income tax return). A name is required here."),
        (62, 126, "2 Business name/disregarded entity name, if different from above"),
        (62, 150, "3 Check appropriate box for federal tax classification"),
        *((422, 330, "Social security number"), (422, 378, "Employer identification number")),
        *((36, 430, "Under penalties of perjury, I certify what is above."), (36, 532, "Sign")),
        *((76, 532, "Signature of"), (76, 540, "U.S. person"), (386, 540, "Date")),
    ]
    return [
        *(Text(*text, 7) for text in printed),
        *(
            Text(235, 50, "Request for Taxpayer", 14),
            Text(185, 66, "Identification Number and Certification", 14),
        ),
        *(Text(66, 115, name), Text(66, 139, business), Text(420, 532, "11/19/2026")),
        *(Text(422 + 15 * at, 395, digit) for at, digit in enumerate("98-7654321")),
    ]


@pytest.mark.parametrize(
    ("names", "party"),
    [
        (("Castellan Drywall LLC", ""), "Castellan Drywall LLC"),
        (("Marta Castellan", "Castellan Drywall"), "Marta Castellan dba Castellan Drywall"),
        (("Castellan Drywall LLC", "Castellan Drywall"), "Castellan Drywall LLC"),
        (("Castellan Drywall LLC", "N/A"), "Castellan Drywall LLC"),
        (("", ""), None),
    ],
)
def test_a_w9(names, party):
    document = read_one(
        pdf(w9(*names), "Form W-9 (Rev. 10-2018) @500 Page 2\nName\nHow to give a taxpayer name")
    )
    assert (document.kind, document.party, str(document.dated)) == ("w9", party, "2026-11-19")


def test_a_w9_needs_its_number():
    assert read_one(pdf(w9())).exceptions is None
    assert read_one(pdf(w9()[:-10])).exceptions == "No taxpayer number was found"


@pytest.mark.parametrize(("status", "is_fine"), [("Active", True), ("This license is not valid", False)])
def test_a_licence_gives_its_status(status, is_fine):
    document = read_one(pdf(f"{OTHERS['licence card'][0]}\nStatus: {status}"))
    assert document.exceptions == (None if is_fine else f"Status: {status}")


def test_a_tax_number_in_boxes_is_masked():
    (first,) = pdf_pages(pdf(w9()))
    assert "".join(word.text for word in first.words if 385 < word.middle < 400) == "••-•••••••"


def payroll_2008(week="11/07/2026"):
    printed = [
        *(
            (40, 40, "U.S. Department of Labor"),
            (40, 50, "Wage and Hour Division"),
            (690, 80, "Rev. Dec. 2008"),
        ),
        *((40, 96, "NAME OF CONTRACTOR"), (150, 96, "OR SUBCONTRACTOR"), (380, 96, "ADDRESS")),
        *((690, 96, "OMB No.: 1235-0008"), (690, 105, "Expires: 09/30/2026"), (40, 122, "PAYROLL NO.")),
        *((200, 122, "FOR WEEK ENDING"), (380, 122, "PROJECT AND LOCATION")),
        *((600, 122, "PROJECT OR CONTRACT NO."), (40, 180, "NAME AND INDIVIDUAL IDENTIFYING NUMBER")),
        *((220, 190, "WORK CLASSIFICATION"), (340, 160, "(4) DAY AND DATE")),
    ]
    typed = [
        *((44, 110, "Juniper Ridge Sitework"), (384, 110, "2 Mill Lane"), (44, 137, "14"), (230, 137, week)),
        *((384, 137, "Orchard Elementary"), (604, 137, "24-102"), (44, 400, "Pat Doe 987654320")),
        (44, 430, "Sam Roe 987-65-4322"),
    ]
    return [Text(370, 44, "PAYROLL", 12), *(Text(*text, 6) for text in printed), *(Text(*t) for t in typed)]


STATEMENT = """
Date [12/03/2026]
I pay the persons employed by [Juniper Ridge Sitework] on the
@190 (Contractor or Subcontractor)
[Orchard Elementary]; the payroll period ended as the first page says.
"""
PAYROLL_2025 = """
@150 Davis-Bacon and Related Acts Weekly Certified Payroll Form
SUBMISSION OF FINAL DBRA CERTIFIED PAYROLL FORM @400 PRIME CONTRACTOR @560 SUBCONTRACTOR
PROJECT NAME @180 PROJECT NO. or CONTRACT NO. @340 CERTIFIED PAYROLL NO. @470 PRIME CONTRACTOR'S/SUBCONTRACTOR'S BUSINESS NAME
Orchard Elementary @180 24-102 @340 14 @470 JUNIPER RIDGE SITEWORK
PROJECT LOCATION @180 WAGE DETERMINATION NO. @340 WEEK ENDING DATE @470 BUSINESS ADDRESS
4 Orchard Way @180 XX20260001 @340 11/07/2026 @470 2 Mill Lane
"""  # noqa: E501
PAYROLL = {"kind": "certified_payroll", "project": "Orchard Elementary", "through": "2026-11-07"}


def test_payrolls_are_divided_by_week():
    data = pdf(payroll_2008(), payroll_2008(), STATEMENT, payroll_2008("11/14/2026"), size=(792, 612))
    first, second = read_documents("a.pdf", data).documents
    assert said(first) == PAYROLL | {"party": "Juniper Ridge Sitework", "dated": "2026-12-03"}
    assert (first.pages, second.pages, said(second)["through"]) == ((1, 2, 3), (4,), "2026-11-14")
    assert [w.text for w in pdf_pages(data)[0].words if "•" in w.text] == ["•••••••••", "•••-••-••••"]


@pytest.mark.parametrize("label", ["EIN:", "Employer ID (EIN):", "FEIN.", "Vendor TIN,"])
def test_a_tax_number_is_masked_whatever_punctuation_follows_its_label(label):
    assert masked_page(laid_out(f"{label} 12-3456789")).words[-1].text == "••-•••••••"


def test_a_day_in_full_width_digits_is_read():
    assert [span.value for span in dates_on_a_form("March ４, 2027")] == [date(2027, 3, 4)]


def test_the_2025_payroll():
    document = read_one(pdf(page(PAYROLL_2025, size=7, spacing=12), size=(792, 612)))
    assert said(document) == PAYROLL | {"party": "JUNIPER RIDGE SITEWORK"}


OTHERS = {
    "licence card": (
        "CONTRACTORS STATE LICENSE BOARD\nLicense Number @140 771204 @300 Entity @350 CORP\n"
        "Business Name @140 FENNICK CONCRETE INC\nExpiration Date @140 10/31/2028",
        {"kind": "licence", "party": "FENNICK CONCRETE INC", "expires_on": "2028-10-31"},
    ),
    "licence in a sentence": (
        "Contractor License\nThis certifies that\nFennick Concrete\nis duly licensed. "
        "It expires on\nOctober 31, 2028.",
        {"kind": "licence", "party": "Fennick Concrete", "expires_on": "2028-10-31"},
    ),
    "bond": (
        "PERFORMANCE BOND\nBond No. 5521\nKnow that we, Fennick Concrete, Inc., as Principal, and Hart, as\n"
        "Surety, are firmly bound to the Obligee in the sum of Fifty Thousand Dollars ($50,000.00).",
        {"kind": "bond", "party": "Fennick Concrete, Inc.", "amount": "50000.00"},
    ),
    "rider": (
        "BOND RIDER\nBond Number: 5521\nPrincipal: Fennick Concrete\nSurety: Harrow\n"
        "Expiration Date: 6/30/2027",
        {"kind": "bond", "party": "Fennick Concrete", "expires_on": "2027-06-30"},
    ),
    "endorsement": (
        "POLICY NUMBER: HM-1\nTHIS ENDORSEMENT CHANGES THE POLICY. PLEASE READ IT CAREFULLY.\n"
        "ADDITIONAL INSURED - OWNERS, LESSEES OR CONTRACTORS\nNamed Insured: Fennick Concrete\n"
        "Policy Period: 1/1/2026 to 1/1/2027",
        {"kind": "endorsement", "party": "Fennick Concrete", "part": "additional_insured"}
        | {"effective_on": "2026-01-01", "expires_on": "2027-01-01"},
    ),
}


@pytest.mark.parametrize("name", OTHERS)
def test_licences_bonds_and_endorsements(name):
    layout, expected = OTHERS[name]
    assert said(read_one(pdf(layout))) == expected


@pytest.mark.parametrize(("number", "party"), [("HM-40-22817", "Fennick Concrete"), ("HM-40-99999", None)])
def test_an_endorsement_takes_its_insured_from_the_certificate_for_its_policy(number, party):
    insurance = certificate(["Fennick Concrete"], {"auto": Policy("1/1/2026", "1/1/2027")})
    endorsement = (
        OTHERS["endorsement"][0].replace("HM-1", number).replace("Named Insured: Fennick Concrete", "")
    )
    assert read_documents("a.pdf", pdf(insurance, endorsement)).documents[1].party == party


def test_several_documents_in_one_pdf():
    insurance = certificate(["Fennick Concrete"], {"auto": Policy("1/1/2026", "1/1/2027")})
    data = pdf(
        "Fax to Marlow", insurance, "ACORD 101\nMore remarks", [], w9(), CALIFORNIA, TEXAS, "Toolbox talk"
    )
    assert [(d.kind, d.pages) for d in read_documents("a.pdf", data).documents] == [
        ("other", (1,)),
        ("certificate_of_insurance", (2, 3, 4)),
        ("w9", (5,)),
        ("lien_waiver", (6,)),
        ("lien_waiver", (7,)),
        ("other", (8,)),
    ]


@pytest.mark.parametrize(
    "layout",
    [
        "Unconditional Waiver and Release\nIt is on hold.\nClaimant: Dunmore\nThrough Date: 10/31/2026",
        "Dear Al,\nContractor License\nLicense No: 771204\nExpiration Date: 10/31/2026",
        "Re: Certificate of Insurance\nName us as certificate holder, and show the policy expiration.",
        "Send these:\n- Lien Waiver\n- Certified Payroll\nfor the week ending 11/7, from the claimant",
        "INVOICE\nClaimant: Dunmore\nAmount: $88,000.00\nLabor through 10/31. Lien waiver to follow.",
        "Payroll\nWeek ending 11/7/2026",
    ],
)
def test_a_page_that_only_mentions_a_document_is_not_one(layout):
    assert read_one(pdf(layout)).kind == "other"


def test_no_hold_file_or_notice_is_taken_for_a_document():
    notices = Path(__file__).parents[2] / "fixtures/contractor/notices"
    folders = (resources.SAMPLE_CORPUS, resources.DATA / "sealed/corpus/development", notices)
    for path in (path for folder in folders for path in folder.iterdir()):
        if path.name == "dev-other-04.txt":  # it is a waiver
            continue
        data = path.read_bytes()
        if path.suffix == ".txt":
            data = as_pdf(data.decode(errors="ignore").encode("cp1252", "ignore").decode("cp1252"))
        assert {d.kind for d in read_documents(path.name, data).documents} == {"other"}, path.name


def test_a_page_with_words_lost_or_garbled_gives_no_error_and_no_invented_date():
    insurance = certificate(["Fennick Concrete"], {"auto": Policy("1/1/2026", "1/1/2027")})
    layouts = [insurance, w9(), *(layout for layout, _ in [*WAIVERS.values(), *OTHERS.values()])]
    pages = pdf_pages(pdf(*layouts)) + pdf_pages(pdf(payroll_2008(), size=(792, 612)))
    scraps, chance = (
        ["(", ")", ":", "$", "ﬁ", "½", "İ", "区", "—", "X", "Date", "Jan", "20"],
        random.Random(1),
    )
    expiries = []
    for whole in pages * 25:
        words = [
            word._replace(text=chance.choice(scraps)) if chance.random() < 0.08 else word
            for word in whole.words
            if chance.random() > 0.08
        ]
        form = Form(whole._replace(words=words, read_by=chance.choice(["text", "ocr"])))
        (document,) = extract([form], Document(source="a", sha256=""))
        expiries += [cover.expires_on for cover in document.covers if cover.expires_on]
    assert len(expiries) >= 40
    # The last is what a page says once the scrap "20" has replaced its day.
    assert set(map(str, expiries)) <= {"2027-01-01", "2027-06-30", "2028-10-31", "2028-10-20"}


@pytest.mark.parametrize(
    ("file", "kind", "party"),
    [
        ("document-07.pdf", "w9", "Norrabin Excavating, Inc."),  # its line for a trade name is blank
        ("week-01/received/doc1027-4.pdf", "certificate_of_insurance", "Norrabin Excavating, Inc."),
    ],
)
def test_forms_in_an_issuers_own_layout(file, kind, party):
    document = read_one((resources.DATA / "sealed-2/corpus/development" / file).read_bytes())
    assert (document.kind, document.party) == (kind, party)


@pytest.mark.parametrize(
    ("text", "is_masked"),
    [
        ("SS\n123456789", True),
        ("SS No.\n123456789", True),
        ("State of Ohio ) ss.\nCounty of Lake 1234567", False),
    ],
)
def test_ss_is_a_label_unless_it_is_a_notarys(text, is_masked):
    assert ("•" in masked_page(laid_out(text)).words[-1].text) == is_masked
