"""Web pages, Markdown, Word and plain text."""

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from kit.errors import UnreadableError
from kit.formats.environment import user_home
from kit.formats.html import html_text
from kit.formats.markdown import markdown_text
from kit.formats.markup import STRUCK_OUT
from kit.formats.text import decode
from tests.formats.opened import lines_of, opened, sheet_of
from tests.read.intake.writers import saved, unzipped, zipped

HEADER = "<tr><th>Vendor<th>Invoice<th>Amount"


def test_a_web_page_saved_as_a_workbook():
    assert sheet_of("web-page.xls").top(2)[1][:4] == ("PA-41", "Marlow Tile", "2026-12-10", "4000.00")


def test_cells_that_span_rows_and_columns():
    sheet = sheet_of(
        "a.html",
        f"""<h1>On hold</h1>As of <b>today</b><table><caption>By job</caption>
        <tfoot><tr><td colspan=2>Total<td>3</tfoot>{HEADER}
        <tr><td rowspan=2>Orrell<td>1<td>1&nbsp;<tr><td>2<td bgcolor=red>
        <tr style="display: none"><td>Kell<td><table><tr><td>3</table><td><s>9</s> 2</table>""",
    )
    assert lines_of(sheet) == [
        *("On hold", "As of today", "By job", "Vendor|Invoice|Amount"),
        *("Orrell|1|1", "Orrell|2", "Kell|3|2", "Total||3"),
    ]
    assert (sheet.merged, sheet.hidden_rows, sheet.coloured) == ({(7, 0, 1)}, {6}, {(5, 2)})


def test_a_table_continues_the_one_before_unless_its_header_differs():
    page = f"""<table><tr><td>
        <table>{HEADER}<tr><td>Orrell<td>1<td>5</table><p>Job: 24-102</p>
        <table><tr><td>Kell<td>2<td>6</table><table>{HEADER}<tr><td>Quince<td>3<td>7</table>
        <h2>Insurance</h2><table><tr><th>Vendor<th>GL<th>Auto<tr><td>Orrell<td>X<td>X</table>
    </table>"""
    holds, tracker = opened("a.xls", page.encode("utf-16")).sheets
    header = "Vendor|Invoice|Amount"
    assert lines_of(holds) == [header, "Orrell|1|5", "Job: 24-102", "Kell|2|6", header, "Quince|3|7"]
    assert (tracker.name, lines_of(tracker)) == (
        "a.xls [Table 2]",
        ["Insurance", "Vendor|GL|Auto", "Orrell|X|X"],
    )


def test_a_row_that_its_class_strikes_out():
    page = (
        f"<style>tr.old {{text-decoration: line-through}}</style><table>{HEADER}<tr class=old><td>A<td>1<td>5"
    )
    file = opened("a.xls", page)
    assert lines_of(file.sheets[0]) == ["Vendor|Invoice|Amount", ""]
    assert ["in row 2" in problem.message for problem in file.problems] == [True]


@pytest.mark.parametrize(
    ("html", "text", "warned"),
    [
        ("<p>a\n <b>b</b><br></p><p>&nbsp;</p><div>c<br><br>d</div>", "a b\n\nc\n\nd", False),
        ("<title>x</title><script>x</script><!-- x --><pre>a   b\n c</pre>", "a   b\n c", False),
        ("<table><tr><td>State:<td>Held<tr><td>a<td>b<td>c</table>", "State: Held\na | b | c", False),
        ("a <del>b</del> <span style='TEXT-DECORATION: line-through'>c</span> d", "a d", True),
        ("a<div hidden>b</div><p style='display:none !important'>c</p>", "a", True),
        ("<style>@media (width < 9px) {.a {color: red} .b {display: none}}</style><p class=b>b", "b", False),
        ("", "", False),
    ],
)
def test_html_as_text(html, text, warned):
    warnings = []
    assert (html_text(html, warnings.append), warnings) == (text, [STRUCK_OUT] * warned)


@pytest.mark.parametrize(
    ("markdown", "text", "warned"),
    [
        (
            "## **Item**\n\n> - *Class:* w9_tax_form\n\n- CI-1",
            "## Item\n\nClass: w9_tax_form\n\n- CI-1",
            False,
        ),
        ("Item\n----\n    [a](b) &amp; c\\\nd\n1. e", "Item\n----\na & c\nd\n1. e", False),
        ("| a | b |\n|---|---|\n| State | x \\| y |", "a: b\n\nState: x | y", False),
        ("a ~~b\nc~~ d\n<del>e</del>f", "a \n d\nf", True),
    ],
)
def test_markdown_keeps_its_line_numbers(markdown, text, warned):
    warnings = []
    assert (markdown_text(markdown, warnings.append), warnings) == (text, [STRUCK_OUT] * warned)


def test_a_date_that_its_style_strikes_out():
    file = opened("struck-by-style.docx")
    assert file.document.text.endswith("Evidence received: ")
    assert [problem.message for problem in file.problems] == [STRUCK_OUT]


def test_an_inherited_paragraph_style_hides_text_unless_the_run_says_otherwise():
    document = docx.Document()
    hidden = document.styles.add_style("Old", WD_STYLE_TYPE.PARAGRAPH)
    hidden.font.hidden = True
    document.styles.add_style("Older", WD_STYLE_TYPE.PARAGRAPH).base_style = hidden
    document.add_paragraph("gone", "Older").add_run("kept").font.hidden = False
    assert opened("a.docx", saved(document)).document.text == "kept"


@pytest.mark.parametrize(
    "changes",
    [
        {b"openxmlformats-officedocument.wordprocessingml.document": b"ms-word.document.macroEnabled"},
        {
            b"schemas.openxmlformats.org/wordprocessingml/2006": b"purl.oclc.org/ooxml/wordprocessingml",
            b"schemas.openxmlformats.org/officeDocument/2006": b"purl.oclc.org/ooxml/officeDocument",
        },
    ],
    ids=["docm", "Strict"],
)
def test_other_kinds_of_word_document(changes):
    document = docx.Document()
    document.add_paragraph("State: held").add_run(" released").font.strike = True
    parts = unzipped(saved(document))
    for old, new in changes.items():
        parts = {name: content.replace(old, new) for name, content in parts.items()}
    assert opened("a.docm", zipped(parts)).document.text == "State: held"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_env_file_in_any_encoding(encoding, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HOLD_REASON_HOME", raising=False)
    (tmp_path / ".env").write_bytes("HOLD_REASON_HOME=Peña\r\n".encode(encoding))
    assert user_home().name == "Peña"


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(UnreadableError, match="save it again as UTF-8"):
        decode(bytes(range(256)))


@pytest.mark.parametrize(
    ("payee", "encoding"), [("Pena", "ascii"), ("Peña", "utf-8"), ("Peña", "utf-8-sig"), ("Peña", "cp1252")]
)
def test_a_large_file_is_decoded_like_a_small_one(payee, encoding):
    text = "101,Orrell Glazing,1000.00\n" * 400_000 + f"102,{payee} Drywall,40.00\n"
    assert decode(text.encode(encoding)).splitlines()[::400_000] == text.splitlines()[::400_000]
