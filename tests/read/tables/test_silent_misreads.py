"""Files that could be read to a wrong answer without a word."""

import io

import docx
import pytest
import xlsxwriter

import kit
from evals.datasets.invented.saved_as import pdf_of, text_page
from kit.app.files.loading import load_sources, read_options
from kit.read.sources import Source
from kit.text.masking import mask
from kit.views.worklist import summarise
from tests.holds import SAMPLE, hold, item
from tests.read.intake.writers import saved

HEADER = "Pay App,Vendor,Hold Date,Requirement,Status,Last Verified,Evidence Received"


def judged(name, content):
    content = content.encode() if isinstance(content, str) else content
    return kit.review(load_sources([Source(name, content)], read_options(regime="standard")))


@pytest.mark.parametrize("step", [1, -1])
def test_one_released_row_does_not_release_a_payment_that_another_still_holds(step):
    rows = [
        "1,O,2027-03-10,W-9,Not received,2027-03-01,,",
        "1,O,2027-03-10,COI,Compliant,2027-03-12,,2027-03-12",
    ]
    result = judged("r.csv", "\n".join([f"{HEADER},Payment Hold Released", *rows[::step]]))
    assert (result.payments["payment_state"].isna().all(), result.complete) == (True, False)


def test_rows_under_a_header_in_another_order_are_not_read_by_the_first():
    swapped = HEADER.replace("Last Verified,Evidence Received", "Evidence Received,Last Verified")
    first, second = (
        "1,O,2027-03-10,COI,Expired,2027-03-01,2027-03-05",
        "2,O,2027-03-10,COI,Expired,2027-03-05,2027-03-01",
    )
    result = judged("r.csv", "\n".join([HEADER, first, swapped, second, HEADER, first.replace("1,O", "3,O")]))
    assert result.rows["currency"].tolist() == ["superseded_by_evidence"] * 3


def test_a_reason_counts_when_the_preferred_column_is_blank():
    header = "Invoice Number,Vendor,Hold Date,Non-Compliant Legal Documents,Reason for Hold"
    text = f"{header}\n1,O,2027-03-10,,Overbilling"
    result = judged("r.csv", text)
    assert (result.payments["other_reasons"][0], result.payments["findings"][0]) == (["Overbilling"], [])


def test_currencies_shown_by_cell_formats_are_not_added_up():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [*HEADER.split(","), "Amount Held"])
        for at, shown in enumerate(["[$€-2] #,##0.00", '"$"#,##0.00'], 1):
            sheet.write_row(at, 0, [str(at), "O", "2027-03-10", "COI", "Expired", "2027-03-01"])
            sheet.write(at, 7, at * 100.5, book.add_format({"num_format": shown}))
    assert summarise(judged("r.xlsx", content.getvalue())).held.money == "$201.00 + €100.50"


@pytest.mark.slow
@pytest.mark.parametrize("header", ["Acme Builders", "Pay Application: PA-2027-0412"])
def test_a_pdfs_headers_and_footers_are_no_content_wherever_the_page_breaks(header):
    lines, clean = SAMPLE.split("\n"), judged("a.txt", SAMPLE)
    for at in range(2, 60, 2):
        pages = [
            [header, *part, f"Form HF-12   Page {n} of 2"]
            for n, part in enumerate([lines[:at], lines[at:]], 1)
        ]
        result = judged("a.pdf", pdf_of(list(map(text_page, pages))))
        assert result.rows.drop(columns="source").equals(clean.rows.drop(columns="source")), at


def test_a_citation_that_is_struck_out_does_not_count_and_is_reported():
    text = hold(item(), item("CI-2"), cites="CI-1 ~~CI-2~~")
    document = docx.Document()
    for line in text.split("\n"):
        paragraph = document.add_paragraph()
        for at, part in enumerate(line.split("~~")):
            paragraph.add_run(part).font.strike = at == 1
    for result in (judged("a.md", text), judged("a.docx", saved(document))):
        assert result.rows["item_ref"].tolist() == ["CI-1"]
        assert "struck out" in result.problems[0].message


@pytest.mark.parametrize("text", ["Account number (checking): 1234567", "acct x4417", "DDA 123-456-789"])
def test_an_account_number_is_masked_however_it_is_introduced(text):
    assert not any(map(str.isdigit, mask(text)))
