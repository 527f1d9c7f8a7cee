import struct
from email.message import EmailMessage

import pytest
from asn1crypto.cms import ContentInfo
from compressed_rtf import compress

from kit.formats.containers import unpack
from kit.formats.mail import mail_headers
from tests.read.documents.outlook import as_msg, message

FILE = b"%PDF-1.4 invented"


def with_file(name="cert.pdf", data=FILE):
    mail = EmailMessage()
    mail.set_content("Attached.")
    mail.add_attachment(data, "application", "octet-stream", filename=name)
    return mail.as_bytes()


def winmail(*files):
    def attribute(number, data):
        return struct.pack("<BII", 2, number, len(data)) + data + struct.pack("<H", sum(data) % 65536)

    return b"\x78\x9f\x3e\x22\1\0" + b"".join(
        attribute(0x69002, bytes(14)) + attribute(0x18010, f"{name}\0".encode()) + attribute(0x6800F, data)
        for name, data in files
    )


def sealed(content):
    signed = {
        "version": "v1",
        "digest_algorithms": [],
        "encap_content_info": {"content_type": "data", "content": content},
        "signer_infos": [],
    }
    return ContentInfo({"content_type": "signed_data", "content": signed}).dump()


def inside(name, data):
    return [(file.name.partition(" > ")[2], file.fault or file.data) for file in unpack(name, data)[1:]]


@pytest.mark.parametrize(
    ("kind", "content"),
    [("IPM.Note.SMIME.MultipartSigned", with_file()), ("IPM.Note.SMIME", sealed(with_file()))],
    ids=["clear", "sealed"],
)
def test_a_signed_message_keeps_its_attachments(kind, content):
    data = as_msg(message("Certificate", "", [("smime.p7m", content)], more={0x001A: kind}))
    assert inside("a.msg", data) == [("cert.pdf", FILE)]


def test_winmail_is_unpacked_and_is_no_file_when_it_holds_none():
    data = with_file("winmail.dat", winmail(("cert.pdf", FILE)))
    assert inside("a.eml", data) == [("winmail.dat > cert.pdf", FILE)]
    assert inside("a.eml", with_file("winmail.dat", winmail())) == []


def test_winmail_falls_under_the_nesting_limit():
    data = FILE
    for _ in range(9):
        data = winmail(("winmail.dat", data))
    (refused,) = unpack("winmail.dat", data)
    assert "8 levels" in refused.fault


def test_a_logo_in_a_rich_text_body_is_no_attachment():
    body = compress(rb'{\rtf1\fromhtml1 {\*\htmltag84 <img src="cid:logo.png">}}')
    files = [("logo.png", b"\x89PNG\r\n"), ("cert.pdf", FILE)]
    assert inside("a.msg", as_msg(message("Hello", "Hi", files, more={0x1009: body}))) == [("cert.pdf", FILE)]


def test_a_sent_item_has_its_addressee():
    assert "Alder Tile, Inc." in mail_headers(
        as_msg(message("Hold", "Hi", more={0x0E04: "Alder Tile, Inc."}))
    )


@pytest.mark.parametrize("first", [b"From \n", b"From -\r\n", b"From - Tue Nov 24 09:00:00 2026\n"])
def test_a_mailbox_with_bare_from_lines_loses_no_message(first):
    data = first + b"Subject: one\n\nFrom Dana\nNote: call\n\nFrom \nSubject: two\n\nHello\n"
    assert [file.data[:12] for file in unpack("a.mbox", data)] == [b"Subject: one", b"Subject: two"]
