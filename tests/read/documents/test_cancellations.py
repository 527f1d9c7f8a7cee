from email.message import EmailMessage

import pytest

import kit
from tests.read.documents.drawing import page, pdf, read_one

GL, WC, AUTO = "general_liability", "workers_comp", "auto"
LICENCE, BOND = "subcontractor_licence", "bond_rider"
SIGNED_OFF = "\n\nIda Voss\nVoss & Marsh Insurance Services\n"


def mail(subject, body):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ida Voss <ida@example.com>", subject
    message["Date"] = "Fri, 12 Mar 2027 09:00:00 -0800"
    message.set_content(body)
    return message.as_bytes()


def told(document):
    days = {one.part or one.item_class: str(one.effective_on or "") for one in document.covers}
    return document.kind, document.party, days


FORMS = {
    "a carrier's notice": (
        """NOTICE OF CANCELLATION OF INSURANCE
        Date of mailing: 03/01/2027
        Named Insured: Alder Tile LLC
        Policy Number: 55120 @300 Commercial General Liability
        Policy period: 12/15/2026 to 12/15/2027
        This policy is cancelled effective 03/15/2027 at 12:01 AM. If you pay, it may be reinstated.""",
        ("cancellation", "Alder Tile LLC", {GL: "2027-03-15"}),
    ),
    "labels alone": (
        """NOTICE OF NONRENEWAL
        Insured: Alder Tile LLC
        Type of policy: Workers' Compensation
        Effective Date of Nonrenewal: April 1, 2027""",
        ("cancellation", "Alder Tile LLC", {WC: "2027-04-01"}),
    ),
    "no day": (
        "CANCELLATION NOTICE\nInsured: Alder Tile LLC\nPolicy period: 12/15/2026 to 12/15/2027",
        ("cancellation", "Alder Tile LLC", {"certificate_of_insurance": ""}),
    ),
    "an endorsement": (
        """THIS ENDORSEMENT CHANGES THE POLICY. PLEASE READ IT CAREFULLY.
        Named Insured: Alder Tile LLC
        This endorsement modifies insurance provided under the Business Auto Coverage Form.
        It is agreed that the policy is canceled as of 03/09/2027.""",
        ("cancellation", "Alder Tile LLC", {AUTO: "2027-03-09"}),
    ),
    "a licence": (
        """STATE CONTRACTORS BOARD
        ORDER OF SUSPENSION
        Licensee: Alder Tile LLC
        Your license is suspended as of March 3, 2027 for failure to carry workers' compensation.""",
        ("cancellation", "Alder Tile LLC", {LICENCE: "2027-03-03"}),
    ),
    "a surety's letter": (
        """Dear Obligee,
        Bond No. 4410 for Alder Tile LLC will be cancelled on 04/10/2027.
        Sincerely, Granary Surety Company""",
        ("cancellation", "Alder Tile LLC", {BOND: "2027-04-10"}),
    ),
    "a rescinded notice": (
        """NOTICE OF REINSTATEMENT
        Named Insured: Alder Tile LLC
        Policy: Commercial General Liability, 05/01/2026 to 05/01/2027
        The notice of cancellation effective 03/10/2027 is rescinded. The policy stays in force.""",
        ("reinstatement", "Alder Tile LLC", {GL: "2027-03-10"}),
    ),
    "a gap in cover": (
        """REINSTATEMENT NOTICE
        Insured: Alder Tile LLC
        The auto policy that was cancelled effective 03/01/2027 is reinstated effective 03/08/2027.""",
        ("reinstatement", "Alder Tile LLC", {AUTO: "2027-03-08"}),
    ),
}


@pytest.mark.parametrize(("layout", "expected"), FORMS.values(), ids=FORMS)
def test_a_notice_gives_the_insured_and_each_cover_with_its_day(layout, expected):
    assert told(read_one(pdf(layout))) == expected


@pytest.mark.parametrize(
    "words",
    [
        "If we cancel this policy, we will give 30 days' notice to the person in the Schedule.",
        "Should this policy be cancelled before it expires, we will mail a notice.",
        "This policy shall not be cancelled or non-renewed without thirty (30) days prior written notice.",
        "Number of Days: 30",
    ],
)
def test_a_promise_of_notice_is_no_cancellation(words):
    layout = f"""THIS ENDORSEMENT CHANGES THE POLICY. PLEASE READ IT CAREFULLY.
        NOTICE OF CANCELLATION TO THIRD PARTIES
        Named Insured: Alder Tile LLC
        {words}"""
    assert read_one(pdf(layout)).kind == "endorsement"


@pytest.mark.parametrize(
    ("subject", "body", "kind", "days"),
    [
        (
            "RE: cert",
            "Dana,\n\nThe general liability policy for Alder Tile cancelled effective 3/10/2027 for "
            "non-payment. I can't issue a cert until the carrier reinstates.",
            "cancellation",
            {GL: "2027-03-10"},
        ),
        (
            "Heads up",
            "Alder Tile's GL and auto were canceled on 3/9/27. Their workers comp remains in force.",
            "cancellation",
            {GL: "2027-03-09", AUTO: "2027-03-09"},
        ),
        (
            "Alder Tile - GL",
            "A pending cancellation is on it, effective 4/1/2027.",
            "cancellation",
            {GL: "2027-04-01"},
        ),
        ("Alder Tile - WC", "The carrier is not renewing the policy.", "cancellation", {WC: ""}),
        (
            "Alder Tile - GL",
            "The policy was cancelled 3/2/2027. It will be reinstated if they pay. Best hold payment.",
            "cancellation",
            {GL: "2027-03-02"},
        ),
        (
            "FW: Alder Tile",
            "See below.\n\nFrom: Al\nSent: Monday\n\nTheir license was suspended on March 1, 2027.",
            "cancellation",
            {LICENCE: "2027-03-01"},
        ),
        (
            "RE: Alder Tile GL cancelled",
            "It was reinstated effective 3/11/2027.\n\nOn Monday, Ida wrote:\n> GL was cancelled 3/2/2027.",
            "reinstatement",
            {GL: "2027-03-11"},
        ),
    ],
)
def test_an_agents_mail_is_a_document(subject, body, kind, days):
    document = read_one(mail(subject, body + SIGNED_OFF), "a.eml")
    assert told(document) == (kind, "Alder Tile", days)
    assert str(document.dated) == "2027-03-12"


@pytest.mark.parametrize(
    "body",
    [
        "The GL policy for Alder Tile has not been cancelled.",
        "Was the GL policy for Alder Tile cancelled?",
        "Tuesday's meeting about the insurance is cancelled.",
        "Our license was reinstated on 3/2/2027.",
        "We cancelled the crane for Tuesday, and still need their insurance.",
        "We terminated them last week. Their insurance is on file.",
        "Payments are suspended until we get their insurance.",
        "The old policy was cancelled and rewritten with a new carrier.",
        "Please do not use e-mail to cancel or change coverage.",
        "We will tell you if the policy is cancelled.",
        "We are holding invoice 4471 for Alder Tile, since their GL was cancelled on 3/2/2027.",
        "Do not pay Alder Tile. Their GL was cancelled on 3/2/2027.",
    ],
)
def test_other_mail_about_cancelling_is_none(body):
    assert read_one(mail("Alder Tile", body), "a.eml").kind == "other"


def test_a_cancellation_makes_no_payment(tmp_path):
    body = "The general liability policy for Alder Tile cancelled effective 3/10/2027 for non-payment."
    (tmp_path / "a.eml").write_bytes(mail("Alder Tile - GL", body + SIGNED_OFF))
    (tmp_path / "b.pdf").write_bytes(pdf(FORMS["a carrier's notice"][0]))
    (tmp_path / "holds.csv").write_text("Vendor,Invoice,Amount,Hold Reason\nBirch Glass,7,100.00,W-9\n")
    review = kit.review(kit.load(tmp_path, regime="standard"), as_of="2027-03-12")
    assert len(review.payments) == 1


@pytest.mark.parametrize(("beside", "size"), [("Copy sent to", 10), ("Interested Party", 7)])
def test_the_label_of_the_next_box_is_not_the_insured(beside, size):
    labels = page(f"NOTICE OF CANCELLATION\nNamed Insured @300 {beside}", size)
    values = page(".\n.\nAlder Tile LLC @300 Rook Builders\n\nCancellation Date: 03/15/2027")
    assert read_one(pdf(labels + values[2:])).party == "Alder Tile LLC"


@pytest.mark.parametrize(
    ("insured", "is_stopped"),
    [("Policy Services\nRe: Alder Tile, 9 Ochre Court", True), ("Alder Roofing", False)],
)
def test_a_cancellation_for_nobody_on_file_stops_a_payee_that_its_page_names(tmp_path, insured, is_stopped):
    notice = FORMS["a carrier's notice"][0].replace("Alder Tile LLC", insured)
    (tmp_path / "b.pdf").write_bytes(pdf(notice))
    (tmp_path / "holds.csv").write_text(
        "Vendor,Invoice,Amount,Hold Reason\nAlder Tile,7,100.00,GL\nBirch Glass,8,100.00,GL\n"
    )
    (tmp_path / "tracker.csv").write_text("Vendor,GL Exp\nAlder Tile,2027-12-15\nBirch Glass,2027-12-15\n")
    review = kit.review(kit.load(tmp_path, regime="standard"), as_of="2027-03-20")
    assert review.verdicts["nothing_open"].fillna(False).tolist() == [not is_stopped, True]
