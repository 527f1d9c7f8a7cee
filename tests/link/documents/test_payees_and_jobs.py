"""Which payee and job a document is taken to be for."""

import pytest

from tests.link.documents.cases import DEPOT, SCHOOL, TARN, Office, certificate, hold, lapsed, w9, waiver
from tests.link.documents.test_effects import GL, OCTOBER


@pytest.mark.parametrize(
    ("on_file", "printed"),
    [
        ("TARN GLASS", "Tarn Glass, Inc."),
        ("Tarn & Sons Glass", "Tarn and Sons Glass LLC"),
        ("Tarn Glass", "Ivo Petrak dba Tarn Glass"),
        ("Ivo Petrak", "Ivo Petrak DBA Tarn Glass"),
        ("Ivo Petrak d/b/a Tarn Glass", "Tarn Glass"),
        ("Ivo Petrak d/b/a Tarn Glass", "Ivo Petrak"),
    ],
)
def test_the_same_payee(on_file, printed):
    office = Office(hold("GL", payee=on_file), lapsed(payee=on_file), certificate(party=printed))
    assert (office.effects, office.asked) == (["covers"], [])


@pytest.mark.parametrize("printed", ["Tam Glass", "Tarn GIass LLC", "Tarn Glas", "Tarn Glass and Mirror"])
def test_a_near_name_is_asked_about_and_not_taken(printed):
    things = [*GL, certificate(party=printed)]
    office = Office(*things)
    assert (office.effects, office.payment["provisional"]) == ([None], True)
    asked = [(one.word, one.proposed) for one in office.portfolio.questions if one.topic == "payees"]
    assert asked == [(printed, TARN)]
    assert Office(*things, payees={printed: TARN}).effects == ["covers"]
    another = Office(*things, payees={printed: None})
    assert (another.effects, another.asked, another.payment["provisional"]) == ([None], [], False)


def test_an_owner_of_two_firms_is_asked_about():
    glass, roofing = "Ivo Petrak dba Tarn Glass", "Ivo Petrak dba Orrell Roofing"
    both = [hold("No W-9", "1", glass), hold("No W-9", "2", roofing)]
    assert Office(*both, w9(party=roofing)).effects == [None, "covers"]
    office = Office(*both, w9(party="Ivo Petrak"))
    assert (office.effects, office.asked[0].payments) == ([None, None], (0, 1))


@pytest.mark.parametrize(
    "printed",
    [
        "24-101",
        "Job #24-101",
        "TAMSIN ROAD DEPOT",
        f"24-101 {DEPOT}",
        f"{DEPOT} (24-101)",
        "24-101 The Depot",
        f"{DEPOT}, 12 Quarry Lane",
    ],
)
def test_a_waiver_finds_its_job_by_number_or_name_and_leaves_the_other(printed):
    office = Office(
        *OCTOBER, hold("Need Oct uncond waiver", "1182", job=SCHOOL, number="24-102"), waiver(job=printed)
    )
    assert (office.effects, office.asked) == (["covers", None], [])


def test_a_waiver_for_a_payment_that_is_no_longer_held_is_no_error():
    office = Office(
        hold("Need Oct uncond waiver", job=SCHOOL, number="24-102"), waiver(job=f"24-101 {DEPOT}")
    )
    assert (office.effects, office.asked, office.review.complete) == ([None], [], True)
    assert office.queue[0].summary == "No held payment is waiting for this"


@pytest.mark.parametrize(
    ("hint", "effects"), [("scan.pdf\nTarn Glass LLC", ["covers"]), ("Tarn Glass.pdf", [None])]
)
def test_a_known_payee_on_the_page_stands_for_a_name_that_was_not_read(hint, effects):
    assert (
        Office(hold("Need Oct uncond waiver"), waiver(party=None, hint=hint, pages=(1,))).effects == effects
    )


@pytest.mark.parametrize(
    ("lines", "effects"), [((f"Work done at {DEPOT}",), ["covers"]), (("Work done on the site",), [None])]
)
def test_a_known_job_on_the_page_stands_for_one_that_was_not_read(lines, effects):
    assert Office(hold("Need Oct uncond waiver"), waiver(job=None, lines=lines)).effects == effects


@pytest.mark.parametrize(
    ("words", "state"), [("Good for $1,000.00", "passed"), ("$1,000.00 less $400.00", "look_at_this")]
)
def test_the_invoices_amount_on_the_page_stands_for_one_that_was_not_read(words, state):
    office = Office(hold("Need Oct cond waiver"), waiver("conditional", lines=(words,)))
    (checks,) = office.portfolio.matches["checks"]
    assert [one.state for one in checks if one.name == "amount"] == [state]
