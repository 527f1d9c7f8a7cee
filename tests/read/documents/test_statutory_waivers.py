"""Invented waivers, in the layouts of the states' forms."""

import pytest

from tests.read.documents.drawing import pdf, read_one

STATES = {
    "Arizona": (
        """UNCONDITIONAL WAIVER AND RELEASE ON PROGRESS PAYMENT
        Project: [Elm Clinic]
        The undersigned has been paid a progress payment in the sum of [$9,100.00] for labor
        furnished to [Birch Builders] through [10/31/2026] only, and releases any mechanic's lien.
        @300 [Alder Tile LLC]
        @300 (Company Name)""",
        "unconditional",
        "2026-10-31",
    ),
    "Florida": (
        """WAIVER AND RELEASE OF LIEN UPON FINAL PAYMENT
        The undersigned lienor, for the final payment in the amount of [$9,100.00], waives its
        lien for labor on this job.
        Lienor: [Alder Tile LLC]""",
        "final",
        None,
    ),
    "Georgia": (
        """WAIVER AND RELEASE OF LIEN
        AND PAYMENT BOND RIGHTS
        UPON FINAL PAYMENT
        UPON THE RECEIPT OF THE SUM OF [$9,100.00], THE UNDERSIGNED WAIVES ITS LIENS.
        [Alder Tile LLC] (SEAL)""",
        "conditional_final",
        None,
    ),
    "Massachusetts": (
        """Partial Waiver and Subordination of Lien
        CONTRACTOR: [Alder Tile LLC]
        LENDER/MORTGAGEE: [Harbor Bank]
        The undersigned acknowledges receipt of [$70,000.00] and upon receipt of [$9,100.00] waives
        its liens for labor through the following date: [10/31/2026], except for retainage.""",
        "conditional",
        "2026-10-31",
    ),
    "Michigan": (
        """PARTIAL CONDITIONAL WAIVER
        I/we waive my/our construction lien to the amount of [$9,100.00] for labor through [10/31/2026].
        This waiver (circle one) does does not cover all amounts due to me/us.
        [Alder Tile LLC]
        (signature of lien claimant)""",
        "conditional",
        "2026-10-31",
    ),
    "Mississippi": (
        """INTERIM WAIVER AND RELEASE UPON PAYMENT
        UPON THE RECEIPT OF THE SUM OF [$9,100.00], THE UNDERSIGNED WAIVES ITS LIENS
        THROUGH THE DATE OF [10/31/2026] (DATE).
        [Alder Tile LLC] (SEAL)""",
        "conditional",
        "2026-10-31",
    ),
    "Missouri": (
        """UNCONDITIONAL FINAL LIEN WAIVER FOR RESIDENTIAL REAL PROPERTY
        Claimant [Alder Tile LLC] hereby fully and finally waives its right to a mechanic's lien,
        for the sum of [$9,100.00].""",
        "unconditional_final",
        None,
    ),
    "Nevada": (
        """CONDITIONAL WAIVER AND RELEASE UPON FINAL PAYMENT
        Amount of Disputed Claims: [$0.00]
        Payment Amount: [$9,100.00]
        Once its check is paid, the undersigned waives any notice of lien.
        [Alder Tile LLC]
        (Company Name)""",
        "conditional_final",
        None,
    ),
    "Utah": (
        """UTAH WAIVER AND RELEASE UPON FINAL PAYMENT
        Payment Amount: [$9,100.00]
        This document becomes effective, and the undersigned waives its lien rights, once its check is paid.
        [Alder Tile LLC]
        (Company Name)""",
        "conditional_final",
        None,
    ),
    "Wyoming": (
        """LIEN WAIVER
        FROM: [Alder Tile LLC]
        DATE: [11/28/2026]
        PAYMENT: [$9,100.00]
        For the payment received to date, the undersigned waives its lien for labor.
        The undersigned has not been paid the sum of $[] and retains the right to file a lien for it.
        The undersigned acknowledges receipt of payment.""",
        "unconditional",
        "2026-11-28",
    ),
    "to date": (
        """WAIVER OF LIEN TO DATE
        The undersigned, in consideration of [$9,100.00], the receipt whereof is acknowledged, waives
        its lien for labor furnished to this date.
        DATE [11/30/2026] @200 COMPANY NAME [Alder Tile LLC]""",
        "unconditional",
        "2026-11-30",
    ),
}
UNCONDITIONAL = """UNCONDITIONAL WAIVER AND RELEASE ON PROGRESS PAYMENT
If you have not been paid, use a conditional form.
Name of Claimant: Alder Tile LLC
The claimant waives its lien rights for labor through 10/31/2026.
{}
It has received the sum of $9,100.00.
Exceptions
This document does not affect: (1) Retentions. (2) Extras for which the claimant has not received payment.
{}
Signature: /s/ R. Alder"""


@pytest.mark.parametrize(("layout", "part", "through"), STATES.values(), ids=STATES)
def test_each_states_form(layout, part, through):
    waiver = read_one(pdf(layout))
    (cover,) = waiver.covers
    assert (waiver.party, waiver.amount, waiver.exceptions) == ("Alder Tile LLC", 9100, None)
    assert (cover.part, cover.through and str(cover.through), waiver.unread) == (part, through, [])


@pytest.mark.parametrize(
    ("words", "part"),
    [
        ("It is not effective until check 1042 has been paid.", "conditional"),
        ("This release is conditioned upon receipt of cleared funds.", "conditional"),
        ("It is void if the check is returned.", "conditional"),
        ("It is given subject to collection of the check.", "conditional"),
        ("It is not conditioned on anything.", "unconditional"),
    ],
)
def test_its_words_outrank_its_title(words, part):
    assert read_one(pdf(UNCONDITIONAL.format(words, ""))).covers[0].part == part


@pytest.mark.parametrize(
    ("in_the_text", "under_exceptions", "shown"),
    [
        ("", "", None),
        ("", "None", None),
        ("", "Disputed claims for extras in the amount of: $0.00", None),
        ("It reserves its right to retainage of $900.00.", "", None),
        ("", "Disputed claims for extras in the amount of: $6,500.00", "$6,500.00"),
        ("", "Winter heating and stair tower rework", "Winter heating and stair tower rework"),
        ("Claimant reserves its lien rights for change order 4.", "", "change order 4"),
        ("The undersigned has not been paid the sum of $1,275.00.", "", "$1,275.00"),
        ("This waiver does not cover all amounts due to us.", "", "does not cover all amounts"),
    ],
)
def test_only_what_the_claimant_added_is_an_exception(in_the_text, under_exceptions, shown):
    waiver = read_one(pdf(UNCONDITIONAL.format(in_the_text, under_exceptions)))
    assert shown in waiver.exceptions if shown else waiver.exceptions is None
    assert ("exceptions" in waiver.boxes, waiver.amount) == (bool(shown), 9100)


def test_a_firm_with_no_label_is_kept_as_a_hint_to_the_payee():
    layout = "Alder Tile LLC\nCONDITIONAL WAIVER\nCustomer: Birch Builders\nThe undersigned waives its lien."
    waiver = read_one(pdf(layout))
    assert (waiver.party, waiver.hint) == (None, "a.pdf\nAlder Tile LLC")
