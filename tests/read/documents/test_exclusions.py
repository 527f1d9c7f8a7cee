import pytest

from kit.read.documents.exceptions import exclusion
from kit.read.documents.messages import form_of_text

BOX = "DESCRIPTION OF OPERATIONS / LOCATIONS / VEHICLES:"


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("Coverage does not apply to work at the depot.", "Coverage does not apply to work at the depot"),
        ("GL policy excludes roofing.", "excludes roofing"),
        ("Residential exclusion applies.", "Residential exclusion applies"),
        (f"{BOX} Comp applies to Idaho only. CERTIFICATE HOLDER", "Comp applies to Idaho only"),
        (f"{BOX[:-1]} SAMPLE FOR BID ONLY. CERTIFICATE HOLDER", "SAMPLE FOR BID ONLY"),
        (f"{BOX} Job No. 14. Holder is additional insured, but only for its work. CERTIFICATE HOLDER", None),
        (f"{BOX} Additional insured on the auto policy only.", "Additional insured on the auto policy only"),
        ("ADDITIONAL REMARKS The aggregate is exhausted.", "The aggregate is exhausted"),
        (f"{BOX} Depot. CERTIFICATE HOLDER Vesk. This is not a policy.", None),
        ("SUBJECT TO ALL THE TERMS, EXCLUSIONS AND CONDITIONS. OFFICER/MEMBER EXCLUDED? N", None),
    ],
)
def test_an_exclusion_that_an_agent_typed(words, found):
    value = exclusion([form_of_text(words)])
    assert (value and value.value) == found
