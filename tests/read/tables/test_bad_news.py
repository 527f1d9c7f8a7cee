"""Exemptions that end, and headers under which yes is bad news."""

import pytest

from tests.read.tables.sheets import Read


def tracked(header, cells):
    return Read(f"Subcontractor,Auto Exp,{header}\nAlder,11/15/2027,{cells}").tracked["Alder"][1:]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("WC Exp", "exempt thru 12/15/2026"),
        ("WC Exp", "waived until 12/15/2026"),
        ("WC Exp", "Exempt exp 12/15/26"),
        ("WC", "N/A until 12/15/26"),
        ("WC", "Exempt (ends 12/15/26)"),
        ("WC", "exempt - good thru 12/15/26"),
        ("WC Exp", "Exempt 12/15/26"),
        ("WC Exp", "exempt 12/16/24 - 12/15/26"),
        ("WC Exp,WC Exempt", ",Yes thru 12/15/26"),
        ("WC Exp,WC Exempt,WC Exemption Exp", ",Yes,12/15/26"),
    ],
)
def test_an_exemption_ends_on_its_date(header, cells):
    assert tracked(header, cells) == ["workers_comp satisfied 2026-12-15"]


@pytest.mark.parametrize(
    "cell", ["exempt thru Dec", "exempt thru 12/15", "waived - temporary", "N/A (ends soon)"]
)
def test_an_exemption_whose_end_cannot_be_read_is_unknown(cell):
    assert tracked("WC Exp", cell) == ["workers_comp unknown"]


@pytest.mark.parametrize("cell", ["Exempt", "waived per Tom 11/3/26", "exempt - sole owner", "N/A"])
def test_an_exemption_with_no_end_stands(cell):
    assert tracked("WC Exp", cell) == ["workers_comp waived"]


@pytest.mark.parametrize(
    ("cells", "flag"),
    [("Exempt,12/15/26", "satisfied"), (",exempt to 12/15/26", "satisfied"), ("Waived,12/15/26", "waived")],
)
def test_an_exemption_in_a_list_ends_too(cells, flag):
    read = Read(f"Vendor,Requirement,Status,Expires\nAlder,Workers comp,{cells}")
    assert read.tracked["Alder"] == [f"workers_comp {flag} 2026-12-15"]


@pytest.mark.parametrize("yes", ["Yes", "X", "☑", "yes 12/1/26", "Y (AB)"])
@pytest.mark.parametrize(
    "header",
    [
        *(
            "No W-9",
            "Missing W-9?",
            "W-9 Hold",
            "W-9 Not Received",
            "W9 not on file",
            "Needs W-9",
            "W-9 Due?",
        ),
        *("W-9 Issue", "W-9 Pending", "Waiting on W-9", "W-9 Non-Compliant", "Without W-9", "Hold for W-9"),
    ],
)
def test_yes_under_a_negative_header_is_bad_news(header, yes):
    read = Read(f"Subcontractor,Auto Exp,{header}\nAlder,11/15/2027,{yes}\nAsh,11/15/2027,No\nElm,1/1/28,No")
    assert read.tracked["Alder"][1:] == ["w9_tax_form open"]
    assert read.tracked["Ash"][1:] in ([], ["w9_tax_form satisfied"])


@pytest.mark.parametrize(
    ("header", "cells", "items"),
    [
        ("GL Exp,Expired?", "11/15/27,Yes", ["general_liability open 2027-11-15"]),
        ("GL Exp,Expired?", "11/15/27,No", ["general_liability satisfied 2027-11-15"]),
        ("GL Exp,Expired?", ",No", ["general_liability not_received"]),
        ("GL Exp,GL Cancelled", "11/15/27,Yes", ["general_liability open 2027-11-15"]),
        ("GL Exp,GL Cancelled", "11/15/27,12/20/26", ["general_liability open 2027-11-15"]),
        ("GL Exp,GL Cancelled", "11/15/27,", ["general_liability satisfied 2027-11-15"]),
        ("No Drug Test", "Yes", ["Drug testing open"]),
        ("No W-9", "received", ["w9_tax_form satisfied"]),
        ("WC Not Required", "Yes", ["workers_comp waived"]),
        ("W-9 (Yes/No)", "Yes", ["w9_tax_form satisfied"]),
        ("W-9 Yes or No", "Yes", ["w9_tax_form satisfied"]),
        ("GL Policy No,GL Exp", "77-1,11/15/27", ["general_liability satisfied 2027-11-15"]),
        ("Hold Harmless Agreement", "Yes", ["Hold Harmless Agreement satisfied"]),
    ],
)
def test_what_a_header_makes_of_its_marks(header, cells, items):
    assert tracked(header, cells) == items


@pytest.mark.parametrize("header", ["Non-Compliant", "Suspended?", "Debarred", "Do Not Pay"])
def test_yes_under_a_warning_is_never_in_order(header):
    read = Read(f"Subcontractor,W-9,{header}\nAlder,Yes,Yes\nAsh,Yes,No")
    assert read.doubts or any(" open" in item for item in read.tracked["Alder"])
    assert read.tracked["Ash"] == ["w9_tax_form satisfied"]


@pytest.mark.parametrize(
    ("header", "item"),
    [
        *(
            (f"Subcontract {word}", "Signed subcontract satisfied")
            for word in ("Ret'd", "Returned", "Back", "Executed")
        ),
        *(
            (header, "workers_comp satisfied 2027-07-15")
            for header in (
                "Ohio BWC Cert Good Thru",
                "WA L&I Exp",
                "North Dakota WSI",
                "Wyoming Workers Comp",
            )
        ),
        ("Oregon CCB License Exp", "subcontractor_licence satisfied 2027-07-15"),
    ],
)
def test_a_known_requirement_is_known_in_any_state_and_wording(header, item):
    assert tracked(header, "12/15/2026" if "Subcontract" in header else "7/15/2027") == [item]
