import re
from html import escape

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from evals.datasets.invented.saved_as import as_pdf, as_word, pdf_of, text_page
from tests.read.intake.reading import HOLD_FILE, REGISTER, Read, rows_of
from tests.read.intake.writers import SCANNED_PAGE, as_mail, as_xlsx, saved, zipped

LABELLED = re.compile(
    r"^((?:State|Hold set on|Class|Flag|Last verified|Evidence received)): (.*)$", re.MULTILINE
)
HEADING = re.compile(r"^(.*)\n-{3,}$", re.MULTILINE)
MARKDOWN = HEADING.sub(r"## \1", HOLD_FILE)


def word_with_tables():
    document = docx.Document()
    for line in MARKDOWN.split("\n"):
        if labelled := LABELLED.match(line):
            label, value = document.add_table(1, 2).rows[0].cells
            label.text, value.text = labelled.groups()
        elif line.startswith("## "):
            document.add_heading(line[3:])
        else:
            document.add_paragraph(line)
    return saved(document)


def word_with_a_tracked_change():
    document = docx.Document()
    for line in HOLD_FILE.split("\n"):
        paragraph = document.add_paragraph(line.removesuffix("2027-03-05"))
        if line.endswith("2027-03-05"):
            for change, text, day in (("del", "delText", "2027-02-05"), ("ins", "t", "2027-03-05")):
                xml = f"<w:{change} {nsdecls('w')}><w:r><w:{text}>{day}</w:{text}></w:r></w:{change}>"
                paragraph._p.append(parse_xml(xml))
    return saved(document)


def html():
    body = LABELLED.sub(r"<table><tr><td><b>\1</b></td><td>\2</td></tr></table>", escape(HOLD_FILE))
    return "<style>p {margin: 0}</style>" + "".join(f"<div>{line}</div>\n" for line in body.split("\n"))


SAME = {
    "plain.pdf": lambda: as_pdf(HOLD_FILE),
    "a-page-a-line.pdf": lambda: as_pdf(HOLD_FILE, lines_a_page=1),
    "broken-at-a-hyphen.pdf": lambda: as_pdf(HOLD_FILE.replace("CI-81003,", "CI-\n81003,")),
    "misnamed.txt": lambda: as_pdf(HOLD_FILE),
    "plain.docx": lambda: as_word(HOLD_FILE),
    "tables.docx": word_with_tables,
    "tracked.docx": word_with_a_tracked_change,
    "page.html": html,
    "plain.md": lambda: HOLD_FILE,
    "bold.md": lambda: LABELLED.sub(r"- **\1:** `\2`", MARKDOWN),
    "escaped.md": lambda: MARKDOWN.replace("_", "\\_").replace("$", "\\$"),
    "table.md": lambda: LABELLED.sub(r"| \1 | \2 |", MARKDOWN),
    "fenced.md": lambda: f"```text\n{HOLD_FILE}```\n",
    "plain.eml": lambda: bytes(as_mail(HOLD_FILE)),
    "encoded.eml": lambda: bytes(as_mail(HOLD_FILE, charset="cp1252", cte="base64")),
    "quoted.eml": lambda: bytes(as_mail("See below.\n\n" + re.sub("(?m)^", "> ", HOLD_FILE))),
    "flowed.eml": lambda: bytes(
        as_mail(HOLD_FILE.replace(" is rec", " \nis rec"), params={"format": "flowed"})
    ),
    "html.eml": lambda: bytes(as_mail(html(), "html")),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SAME)
def test_a_hold_file_reads_alike_in_any_format(name):
    read = Read({name: SAME[name]()})
    assert (read.content, read.portfolio.problems) == (Read({"a.txt": HOLD_FILE}).content, [])
    assert "RM-990231" not in "".join(read.portfolio.texts[name])


LOCK = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >> /ID [<00> <00>]" % (
    b"00" * 32,
    b"11" * 32,
)
COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
REFUSED = {
    "scan.pdf": (lambda: pdf_of([SCANNED_PAGE]), "No text was found"),
    "locked.pdf": (lambda: pdf_of([text_page(["Payee"])], LOCK), "encrypted"),
    "locked.docx": (lambda: COMPOUND + "EncryptedPackage\0".encode("utf-16-le"), "encrypted"),
    "locked.eml": (lambda: "Content-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
    "old.doc": (lambda: COMPOUND, "save it as .docx"),
    "cut.pdf": (lambda: as_pdf(HOLD_FILE)[:200], "damaged"),
    "cut.docx": (lambda: as_word(HOLD_FILE)[:-500], "damaged"),
    "cut.xlsx": (lambda: as_xlsx(Holds=rows_of(REGISTER))[:-500], "damaged"),
    "page.xls": (lambda: "<html><table></table></html>", "web page"),
    "data.xls": (lambda: '<?xml version="1.0"?><holds/>', "This is XML"),
    "letter.doc": (lambda: "{\\rtf1 Dear Sir}", "rich text"),
    "empty.csv": (lambda: "\ufeff\n", "empty"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_read_is_refused_by_name_and_the_rest_is_read(name):
    make, words = REFUSED[name]
    read = Read({name: make(), "good.txt": HOLD_FILE})
    assert (read.said(words).source, read.portfolio.unread, len(read.payments)) == (name, (name,), 1)


def test_a_hold_file_in_a_zip_file_is_read():
    assert Read({"holds.zip": zipped({"a.txt": HOLD_FILE})}).only["source"] == "holds.zip > a.txt"


@pytest.mark.slow
def test_no_record_is_not_claimed_of_a_pdf_with_a_scanned_page():
    lines = HOLD_FILE.split("\n")
    read = Read({"a.pdf": pdf_of([text_page(lines[:46]), SCANNED_PAGE, text_page(lines[46:])])})
    assert (read.only["rows"][-1]["currency"], read.only["provisional"]) == (None, True)
    assert "text recognition: 2." in read.said("Scanned pages").message
