import io
import zipfile
from datetime import date
from pathlib import Path

import pytest
from PIL import Image

from evals.datasets.invented.saved_as import pdf_of, text_page
from kit.formats import limits
from kit.formats.opening import open_file
from kit.formats.pictures import picture_of
from kit.read.documents import read_file, unpack
from tests.read.documents.drawing import pdf
from tests.read.documents.outlook import as_msg, message
from tests.read.documents.test_waivers import CALIFORNIA
from tests.read.intake.reading import HOLD_FILE
from tests.read.intake.writers import as_mail, as_xlsx, zipped

WAIVER = pdf(CALIFORNIA)
SENT = "Fri, 27 Nov 2026 22:12:00 -0800"


def mail(*attachments, text="Attached.", sent=SENT):
    note = as_mail(text)
    note.replace_header("Subject", "Dunmore papers")
    note["Date"] = sent
    for attached in attachments:
        if isinstance(attached, tuple):
            note.add_attachment(attached[1], "application", "octet-stream", filename=attached[0])
        else:
            note.add_attachment(attached)
    return note


def documents(name, data):
    return [document for file in unpack(name, data) for document in read_file(file).documents]


def listed(name, data):
    return [(d.source, d.kind, d.received_on and str(d.received_on)) for d in documents(name, data)]


def test_a_file_that_holds_no_others_is_itself():
    for name, data in (("a.pdf", WAIVER), ("a.xlsx", as_xlsx(Holds=[["a"]])), ("a.txt", b"From here on")):
        assert [tuple(file)[:2] for file in unpack(name, data)] == [(name, data)]


def test_a_forwarded_attachment_arrived_with_the_outer_mail():
    inner = mail(("w.pdf", WAIVER), ("w.pdf", WAIVER), sent="Mon, 02 Nov 2026 09:00:00 +0000")
    assert listed("a.eml", bytes(mail(inner))) == [
        ("a.eml > forwarded.eml > w.pdf", "lien_waiver", "2026-11-27"),
        ("a.eml > forwarded.eml > w (2).pdf", "lien_waiver", "2026-11-27"),
    ]


def test_outlook_messages_and_those_forwarded_inside_them():
    inner = message("Waiver", "Here.", [("w.pdf", WAIVER)], header=24)
    data = as_msg(message("FW: Waiver", "See this.", [("Waiver", inner), ("x.pdf", WAIVER)], SENT))
    assert sorted(listed("a.msg", data)) == [
        ("a.msg > forwarded.eml > w.pdf", "lien_waiver", "2026-11-27"),
        ("a.msg > x.pdf", "lien_waiver", "2026-11-27"),
    ]


def test_a_hold_file_in_an_outlook_message():
    opened = open_file("a.msg", as_msg(message("Hold", HOLD_FILE)), lambda _: False)
    assert opened.document.text.strip() == HOLD_FILE.strip()


def test_a_mailbox_in_a_zip_file():
    notes = (mail(("w.pdf", WAIVER)), mail(text="Soon.\n>From Al", sent="Sat, 28 Nov 2026 09:00:00 +0000"))
    box = b"".join(b"From al@example.com Fri Nov 27 09:12:00 2026\n%s\n" % bytes(note) for note in notes)
    assert listed("a.zip", zipped({"in/b.mbox": box, "__MACOSX/._b": "x"})) == [
        ("a.zip > in/b.mbox > message 1.eml > w.pdf", "lien_waiver", "2026-11-27"),
        ("a.zip > in/b.mbox > message 2.eml", "other", "2026-11-28"),
    ]


def test_a_table_and_a_notice_in_a_mail_stay_whole_for_their_own_readers():
    data = bytes(mail(("holds.csv", b"a,b"), text="We are holding your payment."))
    assert [file.data for file in unpack("a.eml", data)] == [data, b"a,b"]
    assert [kind for _, kind, _ in listed("a.eml", data)] == ["other", "other"]


def test_a_logo_under_a_signature_is_no_attachment():
    note = as_mail('Our licence follows. <img src="cid:logo">', "html")
    note.add_related(
        b"\x89PNG\r\n", "image", "png", cid="<logo>", filename="image001.png", disposition="inline"
    )
    assert listed("a.eml", bytes(note)) == [("a.eml", "other", None)]


def test_a_hint_has_no_tax_number():
    (document,) = documents("a.eml", bytes(mail(text="Ours is 98-7654321, and mine 987 65 4320.")))
    assert document.hint == "Dunmore papers\naccounts@example.com\nOurs is ••-•••••••, and mine ••• •• ••••."
    assert document.received_on == date(2026, 11, 27)


def picture(size):
    file = io.BytesIO()
    Image.new("1", size).save(file, "PNG")
    return file.getvalue()


LOCK = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >> /ID [<00> <00>]" % (
    (b"01" * 32,) * 2
)
UNREADABLE = {
    "cut.pdf": (lambda: WAIVER[:200], "damaged"),
    "locked.pdf": (lambda: pdf_of([text_page(["Payee"])], LOCK), "encrypted"),
    "empty.pdf": (lambda: b"", "empty"),
    "page.pdf": (lambda: b"<html>Sign in</html>", "not a .pdf file"),
    "cut.png": (lambda: picture((500, 500))[:60], "damaged"),
    "huge.png": (lambda: picture((9_000, 9_000)), "80 megapixels"),
    "vast.png": (lambda: picture((14_000, 14_000)), "80 megapixels"),
    "photo.heic": (lambda: b"\0\0\0\x18ftypheic", "damaged"),
    "photo.webp": (lambda: b"RIFF\0\0\0\0WEBP", "Save it as JPEG"),
    "cut.zip": (lambda: zipped({"w.pdf": WAIVER})[:-40], "damaged"),
    "locked.eml": (lambda: b"Content-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
    "cut.msg": (lambda: as_msg(message("a", "b"))[:-700], "damaged"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_listed_with_its_cause_and_stops_no_other(name):
    make, cause = UNREADABLE[name]
    bad, good = documents("a.zip", zipped({name: make(), "w.pdf": WAIVER}))
    assert (bad.source, bad.kind, cause in bad.fault) == (f"a.zip > {name}", "other", True)
    assert good.kind == "lien_waiver"


def test_an_encrypted_member_of_a_zip_file():
    data = bytearray(zipped({"w.pdf": WAIVER}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert "encrypted" in unpack("a.zip", bytes(data))[0].fault


def test_a_zip_file_that_unpacks_past_the_limit_is_refused_unopened(monkeypatch):
    data = bytearray(zipped({"w.pdf": WAIVER}))
    size = data.index(b"PK\x01\x02") + 24
    data[size : size + 4] = (limits.CONTAINER_UNPACKED.most + 1).to_bytes(4, "little")
    monkeypatch.delattr(zipfile.ZipFile, "open")
    (file,) = unpack("a.zip", bytes(data))
    assert "250 MB unpacked" in file.fault


def test_too_many_files():
    (file,) = unpack("a.zip", zipped({f"{number}.txt": "" for number in range(5_001)}))
    assert "5,000 files" in file.fault


@pytest.mark.parametrize("depth", [9, 3_000])
def test_mail_that_is_nested_too_deep(depth):
    (file,) = unpack("a.eml", b"Content-Type: message/rfc822\n\n" * depth + b"Subject: x\n\nHello")
    assert "8 levels" in file.fault


def test_a_phones_heic_photograph_opens():
    picture = picture_of(Path(__file__).with_name("half-black.heic").read_bytes(), 1).convert("L")
    assert picture.getpixel((8, 8)) < 30 < 220 < picture.getpixel((56, 8))
