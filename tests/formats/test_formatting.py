"""A workbook reads as a person sees it, in every format."""

import io
from datetime import date

import pytest
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill

from kit.errors import UnreadableError
from kit.formats.looks import look_of
from kit.views.worklist import summarise
from tests.formats import xlsb
from tests.formats.opened import FILES, lines_of, opened, sheet_of
from tests.read.intake.reading import Read
from tests.read.intake.writers import as_xlsx, saved, unzipped, workbook, zipped


def tracker():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet, struck = book.add_worksheet("Subs"), book.add_format({"font_strikeout": True})
        sheet.write("A1", "Invented tracker")
        sheet.merge_range("A2:A3", "Vendor")
        sheet.merge_range("B2:C2", "Insurance Expiration")
        sheet.write_row("B3", ["GL", "Auto", "W-9", "Amount"])
        sheet.write("A4", "Orrell")
        sheet.write("B4", date(2027, 3, 4), book.add_format({"num_format": "m/d/yy"}))
        sheet.write("C4", None, book.add_format({"bg_color": "red"}))
        sheet.write("D4", "ü", book.add_format({"font_name": "Wingdings"}))
        sheet.write("E4", 1200.5, book.add_format({"num_format": "[$€-407]#,##0.00"}))
        sheet.write_row("A5", ["Kell", "", "", "X", ""], book.add_format({"bg_color": "silver"}))
        sheet.write("A6", "Quince", struck)
        sheet.write_rich_string("B6", struck, "1/1/26", " 1/1/27")
        sheet.write_formula("C6", "=NA()", None, "#N/A")
        sheet.write("D6", True)
        sheet.write("E6", -5, book.add_format({"num_format": '_("$"* #,##0.00_)'}))
        sheet.write_row("A7", ["Marlow", "N/A"])
        sheet.set_row(6, options={"hidden": True})
        old = book.add_worksheet("Old")
        old.write("A1", "x")
        old.hide()
    return file.getvalue()


TRACKER_2003 = """<?xml version="1.0"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
 xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles>
 <Style ss:ID="date"><NumberFormat ss:Format="m/d/yy"/></Style>
 <Style ss:ID="red"><Interior ss:Color="#FF0000" ss:Pattern="Solid"/></Style>
 <Style ss:ID="tick"><Font ss:FontName="Wingdings"/></Style>
 <Style ss:ID="euro"><NumberFormat ss:Format="Euro Currency"/></Style>
 <Style ss:ID="dollar"><NumberFormat ss:Format="Currency"/></Style>
 <Style ss:ID="struck"><Font ss:StrikeThrough="1"/></Style><Style ss:ID="gone" ss:Parent="struck"/>
</Styles>
<Worksheet ss:Name="Subs"><Table>
 <Row><Cell>(Invented tracker)</Cell></Row>
 <Row><Cell ss:MergeDown="1">(Vendor)</Cell><Cell ss:MergeAcross="1">(Insurance Expiration)</Cell></Row>
 <Row><Cell ss:Index="2">(GL)</Cell><Cell>(Auto)</Cell><Cell>(W-9)</Cell><Cell>(Amount)</Cell></Row>
 <Row><Cell>(Orrell)<Comment><Data>Ask Kell</Data></Comment></Cell>
  <Cell ss:StyleID="date"><Data ss:Type="DateTime">2027-03-04T00:00:00.000</Data></Cell>
  <Cell ss:StyleID="red"/><Cell ss:StyleID="tick">(ü)</Cell>
  <Cell ss:StyleID="euro"><Data ss:Type="Number">1200.5</Data></Cell></Row>
 <Row><Cell>(Kell)</Cell><Cell ss:Index="4">(X)</Cell></Row>
 <Row><Cell ss:StyleID="gone">(Quince)</Cell><Cell>(<S>1/1/26</S> 1/1/27)</Cell>
  <Cell><Data ss:Type="Error">#N/A</Data></Cell><Cell><Data ss:Type="Boolean">1</Data></Cell>
  <Cell ss:StyleID="dollar"><Data ss:Type="Number">-5</Data></Cell></Row>
 <Row ss:Index="7" ss:Hidden="1"><Cell>(Marlow)</Cell><Cell>(N/A)</Cell></Row>
</Table></Worksheet>
<Worksheet ss:Name="Old"><Table><Row><Cell>(x)</Cell></Row></Table>
 <WorksheetOptions xmlns="urn:schemas-microsoft-com:office:excel"><Visible>SheetHidden</Visible>
 </WorksheetOptions></Worksheet>
</Workbook>""".replace("(", '<Data ss:Type="String">').replace(")", "</Data>")


@pytest.mark.parametrize(
    ("name", "data", "changed", "order"),
    [
        ("tracker.xlsx", tracker(), "1/1/27|#N/A|TRUE", "mdy"),
        ("tracker.ods", None, "1/1/27|#N/A|1", None),  # LibreOffice saved a 1, and dates by locale
        ("tracker.xls", None, "|#N/A|TRUE", "mdy"),  # the whole cell has the font of its first letters
        ("xml.xls", TRACKER_2003, "1/1/27|#N/A|TRUE", "mdy"),
    ],
    ids=["xlsx", "ods", "xls", "XML 2003"],
)
def test_a_tracker_reads_alike_in_any_format(name, data, changed, order):
    file = opened(name, data)
    (sheet,) = file.sheets
    assert lines_of(sheet) == [
        "Invented tracker",
        "Vendor|Insurance Expiration",
        "Vendor|GL|Auto|W-9|Amount",
        "Orrell|2027-03-04||✓|€1200.5",
        "Kell|||X",
        f"|{changed}|$-5",
        "Marlow|N/A",
    ]
    assert (sheet.title, sheet.tab, sheet.date_order) == ("Subs", None, order)
    assert (sheet.hidden_rows, sheet.coloured, sheet.merged) == ({6}, {(3, 2)}, {(1, 1, 2)})
    struck, hidden = (problem.message for problem in file.problems)
    assert 'row 6 of "Subs"' in struck
    assert 'hidden sheet "Old"' in hidden


def binary_tracker():
    cell, row = xlsb.cell, xlsb.row
    rows = [
        row(0, cell(0, "Vendor"), cell(1, "Insurance"), cell(3, "Amount")),
        row(
            1,
            cell(0, "Orrell"),
            cell(1, 46450, xlsb.DATED),
            cell(2, None, xlsb.RED),
            cell(3, 12.5, xlsb.EUROS),
        ),
        row(2, cell(1, "#N/A"), cell(2, "ü", xlsb.WINGDINGS), cell(3, 7, xlsb.STRUCK), hidden=True),
    ]
    return xlsb.as_xlsb(rows, merges=[(0, 0, 1, 2), (1, 2, 0, 0)])


def test_a_binary_workbook():
    sheet = sheet_of("a.xlsb", binary_tracker())
    assert lines_of(sheet) == ["Vendor|Insurance||Amount", "Orrell|2027-03-04||€12.5", "Orrell|#N/A|✓"]
    assert (sheet.date_order, sheet.hidden_rows) == ("dmy", {2})
    assert (sheet.coloured, sheet.merged) == ({(1, 2)}, {(0, 1, 2)})


@pytest.mark.parametrize(
    "data",
    [
        xlsb.as_xlsb([xlsb.row(0, xlsb.cell(0, "a")), xlsb.row(1_000_000, xlsb.cell(16_000, "x"))]),
        TRACKER_2003.replace('ss:Index="7"', 'ss:Index="999999999"'),
        TRACKER_2003.replace('ss:Index="4"', 'ss:Index="999999999"'),
    ],
    ids=["xlsb", "far row", "far column"],
)
def test_a_far_cell_is_refused_before_the_sheet_is_laid_out(data):
    with pytest.raises(UnreadableError, match="over the limit"):
        opened("a.xls", data)


def test_a_struck_item_is_left_out_with_a_warning():
    file = opened("struck-row.xlsx")
    assert lines_of(file.sheets[0])[2] == "PA-22|Quince Roofing|2026-12-10|30000"
    assert "struck out or hidden was not read, in row 3" in file.problems[0].message


def test_a_run_outranks_the_font_of_its_cell():
    old, new = TextBlock(InlineFont(strike=True), "Expired"), TextBlock(InlineFont(b=True), " OK")
    book = workbook(Holds=[[CellRichText(old, new), CellRichText("Expired", new)]])
    book["Holds"]["B1"].font = Font(strike=True)
    assert lines_of(sheet_of("a.xlsx", saved(book))) == ["OK|OK"]


def test_a_hidden_row_is_read_and_marked():
    sheet = sheet_of("hidden-row.xlsx")
    assert (sheet.hidden_rows, sheet.top(3)[2][3]) == ({2}, "90000")


def test_both_rows_of_a_merged_cell_have_its_date():
    assert [row[7] for row in sheet_of("merged.ods").top(3)[1:]] == ["2027-03-08"] * 2


def test_an_error_is_kept_however_the_file_writes_it():
    assert sheet_of("prefixed-xml.xlsx").top(3)[2][7] == "#N/A"
    assert "#N/A" in "".join(lines_of(sheet_of("register-with-error.xls")))


def test_cells_need_not_give_their_places():
    parts = unzipped(as_xlsx(Holds=[["a", "#REF!"]]))
    sheet = parts["xl/worksheets/sheet1.xml"]
    for place in (b' r="A1"', b' r="B1"', b' r="1"'):
        sheet = sheet.replace(place, b"")
    assert lines_of(sheet_of("a.xlsx", zipped(parts | {"xl/worksheets/sheet1.xml": sheet}))) == ["a|#REF!"]


def test_euros_and_pounds_are_not_added_up():
    read = Read({name: (FILES / name).read_bytes() for name in ("euros.xlsx", "pounds.xlsx")})
    assert sorted(summarise(read.review).held.money.split(" + ")) == ["£49,250.00", "€49,250.00"]


@pytest.mark.parametrize(
    ("code", "currency", "order"),
    [
        ('"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "$", None),
        ("#,##0.00\\ [$€-1]", "€", None),
        ("_-[$£-809]* #,##0.00_-", "£", None),
        ("[$CHF-807] #,##0.00", "CHF ", None),
        ('#,##0.00 "CAD"', "CAD ", None),
        ("#,##0.00 [$kr-41D]", "SEK ", None),
        ("#,##0.00_€", "", None),
        ('"INV"0000', "", None),
        ("[$-409]m/d/yy;@", "", "mdy"),
        ("dd\\.mm\\.yyyy", "", "dmy"),
        ("DD/MM/YYYY hh:mm", "", "dmy"),
        ("d-mmm-yy", "", None),
        ("yyyy-mm-dd", "", None),
        ("[$-F800]dddd, mmmm dd, yyyy", "", None),
    ],
)
def test_what_a_number_format_says(code, currency, order):
    assert (look_of(code).currency, look_of(code).date_order) == (currency, order)


@pytest.mark.parametrize(
    ("codes", "order"),
    [(["mm-dd-yy"], None), (["mm-dd-yy", "d/m/yy"], "dmy"), (["m/d/yy", "d/m/yy"], None)],
    ids=["the built-in format 14", "one order", "both orders"],
)
def test_the_order_of_dates_holds_for_the_workbook(codes, order):
    book = workbook(Dated=[[date(2027, 3, 4)] * len(codes)], Typed=[["4/3/27"]])
    for cell, code in zip(book["Dated"][1], codes, strict=True):
        cell.number_format = code
    assert [sheet.date_order for sheet in opened("a.xlsx", saved(book)).sheets] == [order] * 2


@pytest.mark.parametrize(
    ("fills", "marked"),
    [
        ({"B3": "FF0000"}, {(2, 1)}),
        ({"A3:B3": "FF0000"}, {(2, 1)}),
        ({"A3:C3": "DDDDDD"}, set()),
        ({"A3:C3": "DDDDDD", "C3": "FF0000"}, {(2, 2)}),
        ({"B2:B3": "FFFF99"}, set()),
        ({"C2:C3": "00FF00"}, {(1, 2), (2, 2)}),
        ({"B3": "FFFFFF", "B9": "FF0000", "F3": "FF0000"}, set()),
    ],
    ids=[
        "a cell",
        "with its name",
        "a band",
        "in a band",
        "a shaded column",
        "colour alone",
        "white or outside",
    ],
)
def test_a_colour_marks_a_cell_unless_it_decorates_the_table(fills, marked):
    book = workbook(Subs=[["Vendor", "GL", "W-9"], ["Orrell", "X"], ["Kell"]])
    for cells, colour in fills.items():
        for row in book["Subs"][cells if ":" in cells else f"{cells}:{cells}"]:
            for cell in row:
                cell.fill = PatternFill("solid", fgColor=colour)
    assert sheet_of("a.xlsx", saved(book)).coloured == marked
