import pytest

from tests.read.documents.drawing import pdf, read_one

HEAD = """POLICY NUMBER: 55120 @400 {}
THIS ENDORSEMENT CHANGES THE POLICY. PLEASE READ IT CAREFULLY.
{}
Named Insured: Alder Tile LLC
"""
SCHEDULE = """@280 SCHEDULE
@90 Name Of Additional Insured Person(s)
@130 Or Organization(s) @380 Location(s) Of Covered Operations
{} @380 Elm Clinic"""
OWNERS = "ADDITIONAL INSURED - OWNERS, LESSEES OR CONTRACTORS"
GL, AI = "general_liability", "additional_insured"


@pytest.mark.parametrize(
    ("number", "title", "words", "expected"),
    [
        (
            "CG 20 37 04 13",
            OWNERS,
            SCHEDULE.format("Birch Builders"),
            ([AI], "Birch Builders", GL, ("CG 20 37",)),
        ),
        (
            "CG20100413",
            OWNERS,
            SCHEDULE.format("Any person, where a contract requires"),
            ([AI], None, GL, ("CG 20 10",)),
        ),
        (
            "CG 20 28 04 13",
            "ADDITIONAL INSURED - LESSOR OF LEASED EQUIPMENT",
            "Name of Person or Organization: Crane Rentals Inc",
            ([], "Crane Rentals Inc", GL, ("CG 20 28",)),
        ),
        (
            "",
            "ADDITIONAL INSURED",
            "This endorsement modifies the Business Auto policy.",
            ([], None, "auto", ()),
        ),
        ("", "ADDITIONAL INSURED", "Birch Builders will be added as an insured.", ([], None, None, ())),
        (
            "WC 00 03 13",
            "WAIVER OF OUR RIGHT TO RECOVER FROM OTHERS ENDORSEMENT",
            "Schedule: Birch Builders - Elm Clinic",
            (["waiver_of_subrogation"], "Birch Builders", "workers_comp", ("WC 00 03 13",)),
        ),
        (
            "CG 20 01 04 13",
            "PRIMARY AND NONCONTRIBUTORY - OTHER INSURANCE CONDITION",
            "This insurance is primary for an additional insured.",
            (["primary_noncontributory"], None, GL, ("CG 20 01",)),
        ),
    ],
)
def test_what_it_gives_to_whom_and_on_which_policy(number, title, words, expected):
    one = read_one(pdf(HEAD.format(number, title) + words))
    assert (one.kind, one.party) == ("endorsement", "Alder Tile LLC")
    assert ([cover.part for cover in one.covers], one.holder, one.amends, one.forms) == expected
