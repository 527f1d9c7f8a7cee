"""A payee's suppliers, from a list, a column or a tracker's cell."""

import pytest

from tests.read.tables.sheets import Read

WAIVER = ("supplier", "flag_status", "period", "is_through", "blank")


def waivers(read):
    return [row[1:] for row in read.items("requirement", *WAIVER) if row[0] == "lower_tier"]


def test_a_list_of_suppliers():
    read = Read("""
Job,Subcontractor,Supplier / 2nd tier,Prelim Date,Est. Amount,Released Thru,Joint Check?
2611,Ash,Keel Lumber,6/19/26,4000,10/31/26,Y
2611,Ash,"Smith, Jones & Co",6/19/26,4000,,N
2611,Ash,Ames Supply,6/19/26,4000,paid in full,
2611,Birch,,,,,
""")
    assert (read.kinds, read.codes) == (["suppliers"], [])
    assert (
        read.items("payee_name", "project", "joint_check")
        == [("Ash", "2611", True)] + [("Ash", "2611", False)] * 2
    )
    assert waivers(read) == [
        ("Keel Lumber", "satisfied", "2026-10-31", True, False),
        ("Smith, Jones & Co", "not_received", None, True, True),
        ("Ames Supply", "satisfied", None, True, False),
    ]


@pytest.mark.parametrize(
    ("name", "header"),
    [("t.csv", "Hired By,Claimant,Date Served,Date Received"), ("NTO log.csv", "Sub,Vendor,Dated,NTO Rcvd")],
)
def test_the_day_of_a_notice_is_no_waiver(name, header):
    read = Read(f"{header}\nAsh,Keel Lumber,6/15/26,6/19/26\n", name)
    assert (read.items("payee_name", *WAIVER), read.codes) == (
        [("Ash", "Keel Lumber", "not_received", None, True, True)],
        [],
    )


def test_a_suppliers_release_is_not_the_payees_wherever_its_column_stands():
    read = Read("Released Thru,Prelim Date,Supplier,Sub\n10/31/26,6/19/26,Keel Lumber,Ash\n")
    assert read.items("requirement", "supplier") == [("lower_tier", "Keel Lumber")]


def test_a_column_for_each_month():
    read = Read("Sub,Supplier,Oct,Nov\nAsh,Keel Lumber,x,\n", "Prelims.csv")
    assert [(period, blank) for _, _, period, _, blank in waivers(read)] == [("Oct", False), ("Nov", True)]


def test_of_two_waivers_the_unconditional_counts():
    read = Read("Sub,Supplier,Cond Thru,Uncond Thru\nAsh,Keel Lumber,11/30/26,9/30/26\n")
    assert waivers(read) == [("Keel Lumber", "satisfied", "2026-09-30", True, False)]


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        ("", []),
        ("none", []),
        ("Keel Lumber", [("Keel Lumber", "not_received", None, True, True)]),
        ("Keel Lumber (prelim 6/19/26)", [("Keel Lumber", "not_received", None, True, True)]),
        ("Keel Lumber - Oct rcvd", [("Keel Lumber", "satisfied", "Oct", True, False)]),
        ("need Keel Lumber", [("Keel Lumber", "not_received", None, True, False)]),
        (
            "Keel Lumber (thru 10/31/26), Ames Supply, Inc. - need Oct",
            [
                ("Keel Lumber", "satisfied", "2026-10-31", True, False),
                ("Ames Supply, Inc.", "not_received", "Oct", False, False),
            ],
        ),
    ],
)
def test_suppliers_in_a_trackers_cell(cell, found):
    read = Read(f'Sub,GL Exp,Oct Uncond,Suppliers\nAsh,6/30/27,x,"{cell}"\n')
    assert (waivers(read), read.tracked["Ash"][1], read.codes) == (found, "unconditional Oct satisfied", [])


def test_a_blank_under_supplier_waivers_means_that_there_are_none():
    read = Read("Sub,GL Exp,Supplier Waivers\nAsh,6/30/27,\nBirch,6/30/27,missing\n")
    assert (len(read.tracked["Ash"]), read.tracked["Birch"][1]) == (1, "lower_tier not_received")


def test_a_log_has_rows_for_the_payee_and_for_its_supplier():
    read = Read("Sub,Supplier,Period To,Uncond\nAsh,,10/31/26,x\nAsh,Keel Lumber,10/31/26,\n")
    assert read.items("requirement", "supplier", "blank") == [
        ("Uncond", None, False),
        ("lower_tier", "Keel Lumber", True),
    ]


def test_a_supplier_is_a_lower_tier_only_beside_a_payee():
    alone = Read("Supplier Number,Supplier Name,Invoice,Amount Held,Reason\n10,Ash,1,5.00,GL\n")
    assert (alone.holds("payee_name"), waivers(alone)) == (["Ash"], [])
    beside = Read("Vendor,Supplier,Invoice,Amount Held,Reason\nAsh,Keel Lumber,1,5.00,waiver\n")
    assert (beside.holds("payee_name"), beside.items("supplier")) == (["Ash"], ["Keel Lumber"])
