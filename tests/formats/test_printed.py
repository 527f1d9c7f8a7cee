"""Reports printed to text or PDF, and documents that only look like them. All are invented."""

import pytest

from evals.datasets.invented.saved_as import as_pdf, pdf_of
from kit import resources
from kit.formats.opening import open_file
from kit.formats.printed import text_sheets
from tests.formats.opened import lines_of, opened, sheet_of
from tests.read.intake.writers import SCANNED_PAGE

HEADER = "Vendor|Invoice|Net Due|Hold Code|Memo"
REPORT = """\
Marlow Builders         Invoices On Hold            Page 1

Vendor          Invoice      Net Due  Hold Code  Memo
--------------  -------  -----------  ---------  ---------------
Job: 24-101  Lakeview Medical Office             PM: Tom Ruiz
ALDER ELECTRIC  App 5      43,380.00  INS        License lapsed;
                                                 need waiver
TOTAL ROOFING   4471    1,101,160.00             GL exp 11/15

                                                 Continued
\fMarlow Builders         Invoices On Hold            Page 2

Vendor          Invoice      Net Due  Hold Code  Memo
--------------  -------  -----------  ---------  ---------------
KELL            G-77     $     60.00  LW
     Total for Lakeview 1,144,600.00

                                                 Continued
"""


def in_courier(text):
    def page(lines):
        shown = (b"<%s> Tj T*" % line.encode().hex().encode() for line in lines.split("\n"))
        return b"BT /F1 10 Tf 12 TL 40 560 Td " + b" ".join(shown) + b" ET"

    return pdf_of(list(map(page, text.split("\f")))).replace(b"/Helvetica", b"/Courier  ")


def placed(*cells):
    return b" ".join(
        b"BT /F1 10 Tf %d %.1f Td (%s) Tj ET" % (x, 560 - y, text.encode()) for x, y, text in cells
    )


def at_height(y, row):
    return [(x, y, text) for x, text in zip((40, 140, 200, 270, 340), row.split("|"), strict=False) if text]


def test_row_n_is_line_n_and_a_pdf_is_cut_alike():
    sheet = sheet_of("report.txt", REPORT)
    assert sheet.printed
    assert lines_of(sheet)[1:] == [
        *("", HEADER, ""),
        "Job: 24-101 Lakeview Medical Office||||PM: Tom Ruiz",
        "ALDER ELECTRIC|App 5|43,380.00|INS|License lapsed;",
        "||||need waiver",
        "TOTAL ROOFING|4471|1,101,160.00||GL exp 11/15",
        *("", "", "", "", HEADER, ""),
        "KELL|G-77|$60.00|LW",
        "Total for Lakeview||1,144,600.00",
        *("", "", ""),
    ]
    in_pdf = lines_of(sheet_of("report.pdf", in_courier(REPORT)))
    assert list(filter(None, in_pdf)) == list(filter(None, lines_of(sheet)))


@pytest.mark.parametrize(
    "header",
    [
        "Vendor         Invoice   Net Due Hold Code Memo",
        "                             Net Hold\nVendor         Invoice       Due Code      Memo",
        "Vendor         Invoice       Net Hold      Memo\n                             Due Code",
    ],
    ids=["one line", "set at the bottom", "set at the top"],
)
def test_columns_that_are_one_space_apart(header):
    body = "ALDER ELECTRIC App 5   43,380.00 INS       GL exp\n"
    body += "KELL           DS-8820 10,160.00 LW        No waiver"
    assert lines_of(sheet_of("a.prn", f"{header}\n{body}"))[-3:] == [
        HEADER,
        "ALDER ELECTRIC|App 5|43,380.00|INS|GL exp",
        "KELL|DS-8820|10,160.00|LW|No waiver",
    ]


def test_a_record_without_figures_is_no_second_line_of_the_header():
    text = "Vendor    GL       Auto   W-9\nOrrell    Missing  N/A    No\nKell      3/4/27   X      X"
    assert lines_of(sheet_of("a.txt", text)) == [
        "Vendor|GL|Auto|W-9",
        "Orrell|Missing|N/A|No",
        "Kell|3/4/27|X|X",
    ]


def test_names_of_groups_stay_above_the_header():
    text = "            October         November\n"
    text += "Vendor   Cond  Uncond    Cond  Uncond\nOrrell   X     X         X"
    sheet = sheet_of("a.txt", text)
    assert lines_of(sheet) == ["|October||November", "Vendor|Cond|Uncond|Cond|Uncond", "Orrell|X|X|X"]
    assert sheet.merged == {(0, 1, 2), (0, 3, 4)}


def test_a_group_leaves_the_names_beside_and_under_it_alone():
    lines = [
        "Vendor   Insurance Expiration",
        "         GL         Auto      W-9",
        "Orrell   3/4/27     4/5/27    X",
    ]
    assert lines_of(sheet_of("a.txt", "\n".join(lines))) == [
        "|Insurance Expiration",
        "Vendor|GL|Auto|W-9",
        "Orrell|3/4/27|4/5/27|X",
    ]


@pytest.mark.parametrize("title", ["Hold Report", "Kell Inc     Holds"])
def test_a_title_right_above_the_header_is_no_part_of_it(title):
    text = f"{title}\nVendor       Invoice    Amount\nOrrell       4471         5.00"
    assert lines_of(sheet_of("a.txt", text))[1:] == ["Vendor|Invoice|Amount", "Orrell|4471|5.00"]


def test_dates_set_to_the_right_under_names_set_to_the_left():
    text = "Vendor   GL           Auto         W-9\nOrrell         3/4/27       4/5/27 X"
    assert lines_of(sheet_of("a.txt", text))[1] == "Orrell|3/4/27|4/5/27|X"


def test_another_header_starts_another_sheet():
    holds, tracker = opened("a.txt", f"{REPORT}\fVendor   GL      Auto\nKELL     3/4/27  4/5/27").sheets
    assert (holds.tab, len(tracker), lines_of(tracker)[-1]) == ("Table 1", 20, "KELL|3/4/27|4/5/27")


@pytest.mark.parametrize(("first", "record", "second"), [(45, 45, 57), (45, 51, 57), (45, 57, 57)])
def test_a_wrapped_memo_stays_with_its_record_whether_set_top_middle_or_bottom(first, record, second):
    cells = [*at_height(15, HEADER), *at_height(30, "Orrell|1|5.00|INS|GL expired")]
    cells += [*at_height(record, "Kell|2|6.00|LW"), (340, first, "Need the October"), (340, second, "waiver")]
    cells += at_height(72, "Quince|3|7.00|W9|No W-9")
    lines = "\n".join(lines_of(sheet_of("a.pdf", pdf_of([placed(*cells)])))).replace("\n||||", " ")
    assert lines.split("\n")[1:3] == [
        "Orrell|1|5.00|INS|GL expired",
        "Kell|2|6.00|LW|Need the October waiver",
    ]


def test_a_scanned_page_and_overprinted_text_are_reported():
    cells = [*at_height(15, HEADER), *at_height(30, "Orrell|1|5.00|INS|GL expired"), (341, 32, "waiver")]
    overprinted, scanned = opened("a.pdf", pdf_of([placed(*cells), SCANNED_PAGE])).problems
    assert "run into one another" in overprinted.message
    assert (scanned.severity, "were not read: 2." in scanned.message) == ("error", True)


@pytest.mark.parametrize(
    ("cell", "garbled"), [("ELECTRIC  App 5", "ELECTRIC&SApp 5"), ("43,380.00", "#" * 9)]
)
def test_columns_that_were_too_narrow_are_reported(cell, garbled):
    assert not opened("a.txt", REPORT).problems
    (problem,) = opened("a.txt", REPORT.replace(cell, garbled)).problems
    assert 'run into one another, first in "ALDER' in problem.message


TABLE = "Project      Invoice    Amount\nLakeview     4471       43,380.00\n"
LETTER = "We write to say that the invoices below are held until we have your renewed certificate.\n"


@pytest.mark.parametrize(
    "text",
    [
        f"CONDITIONAL WAIVER AND RELEASE ON PROGRESS PAYMENT\n{TABLE}",
        f"CERTIFICATE OF LIABILITY INSURANCE\n{TABLE}",
        f"Certified Payroll Report\n{TABLE}",
        f"{LETTER}\n{TABLE}",
        "Project: Lakeview    Invoice: 4471    Amount: 5.00\nVendor:  Orrell   Status:  Held   Job:  24",
    ],
    ids=["waiver", "certificate", "payroll", "letter", "labels"],
)
def test_a_document_with_a_table_in_it_stays_a_document(text):
    assert opened("a.txt", f"Lien Waiver Log\n{TABLE}").sheets
    assert not opened("a.txt", text).sheets
    assert not opened("a.pdf", in_courier(text)).sheets


def test_no_hold_file_is_a_table_even_if_any_row_may_be_a_header():
    for path in sorted(resources.SAMPLE_CORPUS.iterdir()):
        text = path.read_text(encoding="utf-8")
        assert not text_sheets(path.name, text, lambda _: True, print), path.name
    assert open_file("a.pdf", as_pdf(text), lambda _: True).document
