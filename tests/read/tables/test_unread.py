"""Nothing that may be open is dropped in silence."""

import pytest

from tests.link.tables import judged
from tests.read.tables.sheets import Read, workbook

TRACKER = [
    ["Vendor", "GL Exp", "W-9"],
    ["Ash Grading LLC", "2027-06-30", "X"],
    ["Birch Co", "2027-06-30", "X"],
]
PLAIN = "".join(",".join(row) + "\n" for row in TRACKER)
REPORT = "Vendor,Invoice,Gross,Hold Date,Hold Reason,{}\nAsh Grading,A-1,200.00,2026-12-03,GL,{}\n"


def with_column(*cells, **options):
    rows = [[*row, cell] for row, cell in zip([*TRACKER, ["Cedar", "", "X"]], cells, strict=False)]
    return Read("".join(",".join(row) + "\n" for row in rows), **options)


@pytest.mark.parametrize(
    "cells",
    [
        ("", "2026-11-01", "2027-06-30"),
        ("?", "X", ""),
        ("WC Days Left", "-12", "200"),
        ("WC $", "2026-11-01", "2027-06-30"),
        ("WC Carrier / Exp", "2026-11-01", "2027-06-30"),
        ("WC Exp - updated monthly", "2026-11-01", "2027-06-30"),
        ("Crane Lift Plan", "maybe", "see Bob", "X"),
    ],
)
def test_a_column_that_may_be_a_requirement_puts_the_whole_tracker_in_doubt(cells):
    problem = with_column(*cells).problem("unknown_column")
    assert (problem.line, problem.everywhere, problem.doubt) == (1, True, "unsure")


@pytest.mark.parametrize(
    "cells",
    [
        ("", "1", "2"),
        ("Foreman", "Al", "Bo"),
        ("Union", "No", "Yes"),
        ("WC Requested", "2026-11-01", "2026-11-02"),
        ("Insurance Updated", "2026-11-01", "2026-11-02"),
        ("Notes", "GL expired - asked for renewal", "OK"),
    ],
)
def test_a_harmless_column_gives_no_warning(cells):
    assert with_column(*cells).codes == []


def test_a_paper_is_a_requirement_whatever_else_its_header_says():
    assert with_column("Union Letter", "", "X").items("requirement", "blank")[2] == ("Union Letter", True)


@pytest.mark.parametrize("header", ["Good til", "Runs out"])
def test_a_tab_with_odd_headers_is_told_by_its_payees_and_its_name(header):
    read = Read(
        workbook({"Subs": TRACKER, "WC": [["Outfit", header], ["Ash Grading", "2026-11-01"]]}), "t.xlsx"
    )
    assert read.tracked["Ash Grading"] == ["workers_comp satisfied 2026-11-01"]


def test_a_payee_whose_name_ends_in_total():
    assert "A Plus Total" in Read(PLAIN + "A Plus Total,Yes,X\n").tracked


def test_a_second_column_of_reasons_is_read():
    assert Read(REPORT.format("Hold Reason 2", "backcharge")).memos == [["GL; backcharge"]]


@pytest.mark.parametrize("header", ["Pd Amt", "Pymts", "Rtng", "Ret 10%", "Retention W/H", "Pd to Date"])
def test_a_terse_deduction_is_taken_from_the_gross(header):
    read = Read(REPORT.format(header, "20.00"))
    assert (read.notes, read.codes) == (f'The amount held is "Gross" less "{header}".', [])


def test_a_deduction_that_is_not_recognised_is_pointed_out():
    assert Read(REPORT.format("Less Joint Checks", "20.00")).problem("unread_amount").doubt == "provisional"


def test_a_formula_error_for_a_job_does_not_cut_an_invoice_in_two():
    read = Read(REPORT.format("Job", "#N/A") + "Ash Grading,A-1,200.00,2026-12-03,WC,2601\n")
    assert (read.memos, read.problem("formula_error").lines) == ([["GL", "WC"]], (2,))


def test_a_row_with_a_formula_error_for_its_payee_may_be_anybodys():
    report, waivers = REPORT.format("Job", "2601"), "Vendor,Nov-26 Cond,Nov-26 Uncond\nBirch Co,X,X\n"
    assert [payment["nothing_open"] for payment in judged(report, PLAIN, waivers).payments] == [True]
    damaged = judged(report, PLAIN, waivers + "#N/A,X,\n")
    assert [payment["nothing_open"] for payment in damaged.payments] == [None]
