"""Whatever is written about a payee blocks its release, until it is understood as harmless or read."""

import io
from email.message import EmailMessage
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Color, Font, PatternFill

from tests.link.tables import AS_OF, holds, judged, tracker
from tests.read.intake.reading import Read

FIXTURES = Path(__file__).parents[1] / "fixtures" / "notes"
ROWS = [
    ["Subcontractor", "GL Exp", "W-9", "Last Checked"],
    ["Orrell Glazing", "2027-06-01", "X", "2026-11-25"],
    ["Kell Paving", "2027-06-01", "X", "2026-11-25"],
]
BOTH = holds("GL", {"Vendor": "Kell Paving", "Invoice": "8", "Hold Reason": "GL"})


def released(read):
    return {payment["payee_name"].split()[0] for payment in read.payments if payment["nothing_open"]}


def notes(payment):
    return [(note["text"], note["status"]) for note in payment["notes"]]


def book(**tabs):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for title, rows in ({"Subs": ROWS} | tabs).items():
        sheet = made.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return made


def saved(made):
    made.save(content := io.BytesIO())
    return content.getvalue()


def with_tracker(content, name="t.xlsx", **files):
    content = saved(content) if isinstance(content, openpyxl.Workbook) else content
    return Read({"h.csv": BOTH, name: content, **files}, as_of=AS_OF, regime="standard")


@pytest.mark.parametrize("folder", sorted(path.name for path in FIXTURES.iterdir()))
def test_an_office_with_something_unread_has_no_release(folder):
    files = {path.name: path.read_bytes() for path in (FIXTURES / folder).iterdir()}
    read = Read(files, as_of="2027-01-02", regime="standard")
    assert [bool(payment["nothing_open"]) for payment in read.payments] == [False] * max(
        len(read.payments), 1
    )


@pytest.mark.parametrize(
    ("header", "text"),
    [
        ("Notes", "see Tom"),
        ("Notes", "CPL exp 11/15"),
        ("Notes", "GL expired 11/28"),
        ("Notes", "need Oct waiver"),
        ("Notes", "WC exempt thru 10/31"),
        ("WC Alert", "Missing"),
        ("Hold?", "Yes"),
        ("Backcharges", "1,200.00"),
        ("Carrier", "Zurich - cancelled 11/28"),
        ("Foreman", "DO NOT PAY"),
    ],
)
def test_a_cell_blocks_until_its_column_is_left_out(header, text):
    tables = holds("GL"), tracker({header: text})
    assert not judged(*tables).only["nothing_open"]
    assert judged(*tables, mapping={"columns": {header: None}}).only["nothing_open"]


@pytest.mark.parametrize(
    "text",
    [
        "Renewal rcvd 11/3",
        "expired, asked for renewal",
        "GL exp 6/1",
        "OCIP",
        "new this fall",
        "has a different agent",
    ],
)
def test_a_harmless_note_is_shown_and_blocks_nothing(text):
    payment = judged(holds("GL"), tracker({"Notes": text})).only
    assert (payment["nothing_open"], notes(payment)) == (True, [(text, "harmless")])


@pytest.mark.parametrize(
    ("header", "text"),
    [("Carrier", "Oddly Named Mutual"), ("Foreman", "Zed"), ("Trade", "curtain wall"), ("Rating", "B+")],
)
def test_a_column_of_facts_is_neither_kept_nor_shown(header, text):
    payment = judged(holds("GL"), tracker({header: text})).only
    assert (payment["nothing_open"], payment["notes"]) == (True, [])


def test_a_note_is_masked():
    payment = judged(holds("GL"), tracker({"Notes": "SSN 123-45-6789, cell 555-201-3344"})).only
    assert not any(digits in payment["notes"][0]["text"] for digits in ("6789", "3344"))


@pytest.mark.parametrize("cells", [{"PM Says": "backcharge dispute"}, {"PM Says": "wait for me"}])
def test_a_note_in_a_hold_report(cells):
    assert not judged(holds({"Hold Reason": "GL"} | cells), tracker()).only["nothing_open"]


@pytest.mark.parametrize(("text", "free"), [("see Tom", [False, True]), ("IRS levy", [False, False])])
def test_a_note_stays_on_its_job_unless_it_is_about_the_firm(text, free):
    report = holds(*({"Job": job, "Invoice": job, "Hold Reason": "GL"} for job in ("2601", "2602")))
    read = judged(report, tracker({"Job": "2601", "Notes": text}, {"Job": "2602"}))
    by_job = sorted(read.payments, key=lambda payment: payment["application_ref"])
    assert [bool(payment["nothing_open"]) for payment in by_job] == free


@pytest.mark.parametrize(
    ("rows", "free"),
    [
        ([*ROWS, [], ["Notes:"], ["Orrell WC has lapsed per the agent"]], {"Kell"}),
        ([*ROWS, [], ["Notes:"], ["Orrell Glazing moved to a new office in May"]], {"Kell", "Orrell"}),
        ([*ROWS[:2], ["DO NOT PAY"], ROWS[2]], {"Orrell"}),
        ([*ROWS[:2], ["", "", "", "", "levy received"], ROWS[2]], {"Kell"}),
        ([*ROWS, ["Orrell Glzg", "2027-06-01", "X", "2026-11-25", "see Tom"]], {"Kell"}),
    ],
)
def test_a_footnote_a_heading_or_a_second_row(rows, free):
    assert released(with_tracker(book(Subs=rows))) == free


@pytest.mark.parametrize(
    "mark", ["Vendor: Orrell Glazing,*** TAX LEVY ***", "Vendor: Orrell Glazing,DO NOT PAY"]
)
def test_a_captions_marks(mark):
    report = (
        f"Invoice,Job,Amount Held,Hold Date,Hold Reason\n{mark}\n7,2601,100.00,2026-11-20,GL\n"
        "Vendor: Kell Paving,Terms: Net 30\n8,2601,100.00,2026-11-20,GL\n"
    )
    assert released(with_tracker(book(), **{"h.csv": report})) == {"Kell"}


@pytest.mark.parametrize("state", ["visible", "hidden"])
@pytest.mark.parametrize(
    ("tab", "rows", "blocks"),
    [
        ("List", [["Who", "Problem"], ["Orrell Glazing", "talk to Dana"]], True),
        ("Do not pay", [["Orrell Glazing", "Dana"]], True),
        ("Notes", [["Orrell owes its supplier"]], True),
        (
            "Contacts",
            [["Vendor", "Phone", "Date Added"], ["Orrell Glazing", "555-0101", "2026-01-05"]],
            False,
        ),
        ("Lists", [["Orrell Glazing"], ["Kell Paving"]], False),
    ],
)
def test_a_tab_that_was_not_read(tab, rows, blocks, state):
    made = book(**{tab: rows})
    made[tab].sheet_state = state
    assert released(with_tracker(made)) == {"Kell", *["Orrell"] * (not blocks)}


@pytest.mark.parametrize(
    ("header", "cell", "blocks"),
    [("GL Exp", "2026-06-01", False), ("WC Exp", "2026-11-01", True), ("Oct-26 Uncond", None, True)],
)
def test_a_hidden_tracker_blocks_unless_the_records_have_moved_on(header, cell, blocks):
    made = book(Old=[["Subcontractor", header, "W-9"], ["Orrell Glazing", cell, "X"]])
    made["Old"].sheet_state = "hidden"
    assert ("Orrell" in released(with_tracker(made))) != blocks


@pytest.mark.parametrize(
    ("text", "free"), [("ask me first", {"Kell"}), ("Pat Doyle:\nrcvd 6/3", {"Kell", "Orrell"})]
)
def test_a_comment(text, free):
    made = book()
    made["Subs"]["B2"].comment = Comment(text, "Pat Doyle")
    assert released(with_tracker(made)) == free


def test_a_comment_on_a_tracker_that_is_on_its_side():
    made = book(
        Subs=[["Requirement", *row[1:]] if not at else row for at, row in enumerate(zip(*ROWS, strict=True))]
    )
    made["Subs"]["C2"].comment = Comment("cancelled", "Pat")
    assert released(with_tracker(made)) == {"Orrell"}


def test_a_thread_of_comments():
    made, content = book(), io.BytesIO()
    made["Subs"]["B2"].comment = Comment("[Threaded comment] Your version of Excel…", "tc")
    link = b'<Relationship Id="t" Target="../threadedComments/threadedComment1.xml"/></Relationships>'
    replies = "".join(f'<threadedComment ref="B2"><text>{said}</text></threadedComment>' for said in "AB")
    with ZipFile(io.BytesIO(saved(made))) as plain, ZipFile(content, "w") as threaded:
        for name in plain.namelist():
            part = plain.read(name)
            threaded.writestr(name, part.replace(b"</Relationships>", link) if "sheet1" in name else part)
        threaded.writestr("xl/threadedComments/threadedComment1.xml", f"<all>{replies}</all>")
    assert [note["text"] for one in with_tracker(content.getvalue()).payments for note in one["notes"]] == [
        "A; B"
    ]


def test_a_comment_in_an_xml_spreadsheet():
    def cell(text):
        comment = "<Comment><Data>cancelled</Data></Comment>" * (text == "Orrell Glazing")
        return f"<Cell><Data>{text}</Data>{comment}</Cell>"

    rows = "".join(f"<Row>{''.join(map(cell, row))}</Row>" for row in ROWS)
    content = (
        '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'
        f"<Worksheet><Table>{rows}</Table></Worksheet></Workbook>"
    )
    assert released(with_tracker(content.encode(), "t.xls")) == {"Kell"}


def test_a_comment_in_an_opendocument_sheet():
    def cell(text):
        comment = "<o:annotation><p>cancelled</p></o:annotation>" * (text == "Orrell Glazing")
        return f"<table-cell>{comment}<p>{text}</p></table-cell>"

    rows = "".join(f"<table-row>{''.join(map(cell, row))}</table-row>" for row in ROWS)
    office = "urn:oasis:names:tc:opendocument:xmlns:office:1.0"
    with ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("META-INF/manifest.xml", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f'<o:document xmlns:o="{office}"><table>{rows}</table></o:document>')
    assert released(with_tracker(content.getvalue(), "t.ods")) == {"Kell"}


@pytest.mark.parametrize(
    ("colour", "legend", "blocks"),
    [
        ("FF0000", "Red = cancelled / do not pay", True),
        ("FFC7CE", "Key: green - ok, red - see Tom", True),
        (Color(theme=5, tint=0.6), "Red rows are on hold", True),
        (Color(indexed=13), "Highlighted = problem", True),
        ("C6EFCE", "Green = current, red = cancelled", False),
        ("FFFF00", "Yellow = expires within 30 days", False),
        ("DDEBF7", "Red = cancelled", False),
        ("FF0000", "Kept by Marlys", False),
    ],
)
@pytest.mark.parametrize("tab", ["Subs", "Legend"])
def test_a_fill_that_a_legend_explains(colour, legend, blocks, tab):
    made = book(Legend=[["About this book"]])
    made[tab]["A6"] = legend
    made["Subs"]["B2"].fill = PatternFill("solid", fgColor=colour)
    assert released(with_tracker(made)) == {"Kell", *["Orrell"] * (not blocks)}


@pytest.mark.parametrize(
    ("colour", "legend", "blocks"),
    [
        ("FF0000", "Names in red = do not pay", True),
        ("C00000", "Red text - carrier sent notice", True),
        ("0000FF", "Red text - carrier sent notice", False),
        ("FF0000", None, False),
    ],
)
def test_a_text_colour_that_a_legend_explains(colour, legend, blocks):
    made = book()
    made["Subs"]["A6"], made["Subs"]["A2"].font = legend, Font(color=colour)
    assert released(with_tracker(made)) == {"Kell", *["Orrell"] * (not blocks)}


@pytest.mark.parametrize("sample", ["A6", "B6"])
def test_a_legend_that_shows_its_colour(sample):
    made = book(Key=[["Colours"]])
    made["Key"]["B6"] = "Carrier sent notice"
    made["Key"][sample].fill = made["Subs"]["A2"].fill = PatternFill("solid", fgColor="7030A0")
    assert released(with_tracker(made)) == {"Kell"}


@pytest.mark.parametrize(
    ("subject", "free"),
    [("Orrell Glazing - a word", {"Kell"}), ("Orrell Glazing pay app 4", {"Kell", "Orrell"})],
)
def test_a_document_that_was_not_recognised(subject, free):
    mail = (
        f"From: a@b.example\nTo: c@d.example\nSubject: {subject}\nDate: 27 Nov 2026 09:12 -0800\n\nHello.\n"
    )
    assert released(with_tracker(book(), **{"m.eml": mail})) == free


@pytest.mark.parametrize(
    ("footnote", "free"),
    [("* per phone call, certificate not seen", {"Kell"}), ("* renewal rcvd", {"Kell", "Orrell"})],
)
def test_a_footnote_belongs_to_the_cells_with_its_mark(footnote, free):
    made = book()
    made["Subs"]["B2"], made["Subs"]["A6"] = "2027-06-01*", footnote
    assert released(with_tracker(made)) == free


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "notice.txt",
            "STOP PAYMENT NOTICE\nTo: Vesk Builders, Inc.\nGoods supplied to Orrell Glazing are unpaid.\n"
            "You are required to withhold sufficient funds.\n",
        ),
        (
            "letter.txt",
            "November 27, 2026\nTo: Kell Paving\nWe are holding invoice 8 for $100.00 until we have your GL "
            "certificate.\nOrrell Glazing is in the same position.\n",
        ),
        ("carrier.txt", "To the holder: policy GL-185170 is cancelled effective 11/28/2026.\n"),
        ("note.txt", "I signed off 20417 by mistake. That work is not in place.\n"),
        (
            "long.eml",
            "From: a@b.example\nSubject: A word\nDate: 27 Nov 2026 09:12 -0800\n\n"
            + "I trust that the week went well. " * 20
            + "Sadly we no longer act for Orrell Glazing.\n",
        ),
        (
            "m.eml",
            "From: a@b.example\nSubject: Orrell Glazing invoice 7\nDate: 27 Nov 2026 09:12 -0800\n\n"
            "Our bank has changed, so send this invoice's money to the account that I will give you today.\n",
        ),
    ],
)
def test_a_notice_or_a_message_that_speaks_of_the_payee(name, text):
    report = BOTH.replace("\n7,", "\n20417,")
    read = with_tracker(book(), **{name: text, "h.csv": report})
    assert (len(read.payments), "Orrell" in released(read)) == (2, False)


@pytest.mark.parametrize("name", ["Orrell Glazing (new row)", "Orrell Glazing dba Trueline"])
def test_a_second_row_with_a_remark_in_its_name(name):
    made = book()
    made["Subs"].append([name, "Cancelled"])
    assert released(with_tracker(made)) == {"Kell"}


def test_a_letter_that_names_no_invoice_speaks_for_all_of_the_payees():
    mail = (
        "From: lc@city.example\nSubject: Labor compliance\nDate: 27 Nov 2026 09:12 -0800\n\n"
        "Our audit of Orrell Glazing is open. Withhold their progress payments until we write again.\n"
    )
    assert released(with_tracker(book(), **{"m.eml": mail})) == {"Kell"}


@pytest.mark.parametrize(("words", "free"), [("Orrell's comp is off risk.", set()), ("Thanks.", {"Orrell"})])
def test_bad_news_in_a_cover_note(words, free):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "a@b.example", "Papers for Orrell Glazing"
    mail.set_content(words)
    mail.add_attachment(b"Price list\n", maintype="text", subtype="plain", filename="price list.txt")
    assert released(with_tracker(book(), **{"m.eml": mail.as_bytes()})) == {"Kell", *free}


def test_bad_news_in_a_bills_description():
    report = holds({"Hold Reason": "GL", "Description": "Nov progress - pd by hand ck 3318"})
    assert released(with_tracker(book(), **{"h.csv": report})) == set()
