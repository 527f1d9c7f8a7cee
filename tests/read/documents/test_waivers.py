"""Lien waivers. The layouts are those of the states' statutory forms; the prose is shortened."""

import pytest

from evals.datasets.invented.saved_as import as_word
from tests.read.documents.drawing import pdf, read_one, said, with_typed_note

CALIFORNIA = """
@110 UNCONDITIONAL WAIVER AND RELEASE ON PROGRESS PAYMENT
NOTICE TO CLAIMANT: THIS PAPER WAIVES LIEN RIGHTS. IF YOU HAVE NOT BEEN PAID, USE A
CONDITIONAL WAIVER AND RELEASE FORM
Identifying Information
Name of Claimant: @170 Dunmore Steel Erectors
Name of Customer: @170 Marlow Ridge Builders
Job Location: @170 Lakeview Medical Office
Owner: @170 Lakeview Health Trust
Through Date: @170 10/31/2026
Unconditional Waiver and Release
This paper waives rights for labor through the Through Date. The claimant has received the
following progress payment: $ [88,000.00]
Exceptions
Date(s) of waiver and release: 09/30/2026
Amount(s) of unpaid progress payment(s): $ [1,200.00]
Claimant's Signature: []
Claimant's Title: [President]
Date of Signature: [11/28/2026]
"""
TEXAS = """
NOTICE: If you have not been paid, use a conditional release form.

@110 CONDITIONAL WAIVER AND RELEASE ON FINAL PAYMENT
Project [Lakeview Medical Office]
Job No. [24-101]
On receipt by the signer of a check from [Marlow Ridge Builders] (maker of check) in the sum of
$[88,000.00] payable to [Dunmore Steel Erectors] (payee or payees of check) and when it is paid,
the signer gives up any mechanic's lien on the property of [Lakeview Health Trust] (owner).
Date [November 28, 2026]
[Dunmore Steel Erectors] (Company name)
By [R. Dunmore] (Signature)
"""
ARIZONA = """
@110 CONDITIONAL WAIVER AND RELEASE
@150 ON PROGRESS PAYMENT
Project: [Lakeview Medical Office] @380 Job No.: [24-101]
On receipt by the undersigned of a check from [Marlow Ridge Builders]
@270 (Maker of Check)
in the sum of $[88,000.00] payable to [Dunmore Steel Erectors]
@100 (Amount of Check) @240 (Payee or Payees of Check)
and when it is paid, this covers labor furnished to [Marlow Ridge Builders] through
@260 (Person with whom Undersigned Contracted)
[10/31/26] only.
(Date)

Date: [11/28/26] @330 [Dunmore Steel Erectors]
@370 (Company Name)
@330 By: [R. Dunmore]
"""
NEVADA = """
@90 UNCONDITIONAL WAIVER AND RELEASE UPON PROGRESS PAYMENT
Property Name: [Lakeview Medical Office]
Property Location: [9 Shore Road]
Undersigned's Customer: [Marlow Ridge Builders]
Invoice/Payment Application Number: [DS-882]
Payment Amount: [$88,000.00]
Payment Period: [10/1/2026 - 10/31/2026]
The undersigned has been paid for its labor, and waives its lien.
Dated: [Nov. 28, 2026]

@330 [Dunmore Steel Erectors]
@350 Company Name

@330 By: [R. Dunmore]
"""
FLORIDA = """
@120 WAIVER AND RELEASE OF LIEN UPON PROGRESS PAYMENT
The undersigned lienor, in consideration of the sum of $[88,000.00], waives its lien for labor
furnished through [October 31, 2026] to [Marlow Ridge Builders] on the job of [Lakeview Health Trust]
to the following property: [Lakeview Medical Office]
This waiver does not cover retention.
DATED on [November 28], 20[26].
@330 [Dunmore Steel Erectors]
@370 (Lienor)
"""
GEORGIA = """
@60 WAIVER AND RELEASE OF LIEN AND PAYMENT BOND RIGHTS UPON INTERIM PAYMENT
THE UNDERSIGNED WORKS ON IMPROVEMENTS KNOWN AS [Lakeview Medical Office] (TITLE OF PROJECT).
UPON THE RECEIPT OF THE SUM OF $[88,000.00], IT WAIVES ITS LIENS THROUGH THE DATE OF
[10/31/2026] (DATE). GIVEN UNDER HAND AND SEAL THIS [28th] DAY OF [November], [2026].
Company Name: [Dunmore Steel Erectors]
"""
LABELS_ABOVE = """
@150 Subcontractor Unconditional Lien Waiver
Project Information
SUBCONTRACTOR @230 PROJECT @420 INVOICE DATE
Dunmore Steel Erectors @230 Lakeview Medical Office @420 11/02/2026

AMOUNT @230 THROUGH DATE @420 DATE SIGNED
$88,000.00 @230 10/31/2026 @420 11/28/2026

The undersigned waives its lien.
"""
WAIVER = {
    "kind": "lien_waiver",
    "party": "Dunmore Steel Erectors",
    "project": "Lakeview Medical Office",
    "amount": "88000.00",
    "through": "2026-10-31",
    "dated": "2026-11-28",
}
WAIVERS = {
    "California": (CALIFORNIA, {"part": "unconditional"}),
    "Texas": (TEXAS, {"part": "conditional_final", "through": None}),
    "Arizona": (ARIZONA, {"part": "conditional"}),
    "Nevada": (NEVADA, {"part": "unconditional"}),
    "Florida": (FLORIDA, {}),
    "Georgia": (GEORGIA, {"part": "conditional"}),
    "labels above": (LABELS_ABOVE, {"part": "unconditional"}),
}


@pytest.mark.parametrize("name", WAIVERS)
def test_a_waiver(name):
    layout, differences = WAIVERS[name]
    assert said(read_one(pdf(layout))) == {
        key: value for key, value in (WAIVER | differences).items() if value
    }


@pytest.mark.parametrize("name", WAIVERS)
def test_a_blank_is_not_filled_from_its_neighbours(name):
    layout = WAIVERS[name][0]
    for value in ("Dunmore Steel Erectors", "88,000.00", "10/31/2026", "10/31/26", "October 31, 2026"):
        layout = layout.replace(value, "")
    assert said(read_one(pdf(layout))).keys().isdisjoint({"party", "amount", "through"})


@pytest.mark.parametrize(("marks", "part"), [(("", ""), None), (("", "X"), "unconditional_final")])
def test_a_waiver_that_offers_several_types(marks, part):
    layout = f"""
    {marks[0]} @60 Conditional Waiver on Progress Payment
    {marks[1]} @60 Unconditional Waiver on Final Payment
    The undersigned waives its lien.
    """
    assert read_one(pdf(layout)).covers[0].part == part


def test_a_waiver_in_word():
    text = CALIFORNIA.replace("@170 ", "").replace("@110 ", "").replace("[", "").replace("]", "")
    document = read_one(as_word(text), "a.docx")
    assert (said(document), document.boxes) == (WAIVER | {"part": "unconditional"}, {})


def test_a_value_typed_as_an_annotation():
    data = with_typed_note(pdf(CALIFORNIA.replace("10/31/2026", "")), (170, 633, 260, 619), "10/31/2026")
    assert said(read_one(data))["through"] == "2026-10-31"


def waiver_saying(words):
    return read_one(pdf(f"@150 Unconditional Lien Waiver\n\nThe undersigned waives its lien.\n{words}"))


@pytest.mark.parametrize("name", ["California", "Arizona", "Nevada", "Florida"])
def test_the_customer_on_a_states_form(name):
    layout = WAIVERS[name][0]
    document = read_one(pdf(layout))
    assert (document.customer, "customer" in document.boxes) == ("Marlow Ridge Builders", True)
    assert read_one(pdf(layout.replace("Marlow Ridge Builders", ""))).customer is None


@pytest.mark.parametrize("firm", ["Ace Tile", "J. R. Ruiz & Sons", "The Tile Shop", "Ace Bros. Tile, LLC"])
@pytest.mark.parametrize(
    "words",
    [
        "My contract with [{}] (other contracting party) has been paid.",
        "It has been employed by [{}] to furnish tile.",
        "It contracted with [{}]. It supplied grout.",
        "It has been paid by [{}] for its labor.",
        "It was paid for labor furnished to the property or to [{}]\n(person with whom signer contracted).",
    ],
)
def test_the_customer_in_a_sentence(words, firm):
    assert waiver_saying(words.format(firm)).customer == firm
    assert waiver_saying(words.format("")).customer is None


@pytest.mark.parametrize(
    "words",
    [
        "It covers labor furnished to the Owner on this job.",
        "It covers labor furnished to General Contractor for the job.",
        "IT HAS BEEN EMPLOYED BY [] TO FURNISH TILE FOR THE JOB.",
        "IT TAKES EFFECT ONCE THE CHECK HAS BEEN PAID BY THE BANK ON WHICH IT IS DRAWN.",
    ],
)
def test_a_forms_own_words_are_not_the_customer(words):
    assert waiver_saying(words).customer is None
