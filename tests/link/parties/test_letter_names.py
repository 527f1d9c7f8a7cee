import pytest

from tests.read.letters.reviewing import HEADER, cited, reviewed

REPORT = f"{HEADER}Halloran Pike,Mill Yard,6120,900,2026-11-16,W-9\n"
REPORT += "Kestrel Masonry,Dock Lane,77,50,2026-11-16,W-9\n"


@pytest.mark.parametrize(
    "words",
    [
        "halloran's inv 6120 is on hold",
        "we are holding the $900.00 for halloran",
        "invoice 6120 ($900.00) is on hold",
    ],
)
def test_a_note_joins_the_listed_payment_that_it_names_loosely(words):
    review = reviewed(
        {"holds.csv": REPORT, "a.txt": f"November 17, 2026\n\n{words} because the bond rider is missing."}
    )
    assert (len(review.payments), "bond_rider" in cited(review)) == (2, True)


def test_a_known_payee_and_job_are_found_for_an_invoice_that_is_not_listed():
    note = "November 17, 2026\n\nhalloran pike inv 7000 ($10.00), dock lane, is on hold for the bond rider."
    payments = reviewed({"holds.csv": REPORT, "a.txt": note}).payments.set_index("application_ref")
    assert payments.loc["7000", ["payee_name", "project"]].tolist() == ["Halloran Pike", "Dock Lane"]


def test_another_firms_invoice_of_the_same_number_stays_apart():
    note = "November 17, 2026\nTo: Wren Interiors\n\nInvoice 6120 ($20.00) is on hold for the bond rider."
    assert len(reviewed({"holds.csv": REPORT, "a.txt": note}).payments) == 3
