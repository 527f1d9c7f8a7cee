"""What reaches the wire."""

import pytest

import kit
from kit.formats.text import SourceText
from kit.read.model import prompt_for, read_with_model
from kit.read.options import ReadOptions
from kit.text.masking import MASK, mask
from tests.fake_provider import says
from tests.read.model.samples import CORPUS, FIXTURES, GOLD, HOLD_FILE, HOLD_FILE_REPLY, LETTER, LETTER_REPLY

CONTACT = ["Accounts desk", "4417", "RM-990231", "Treasury", "555-0142"]
CONTACT_LINES = "Project accountant: Accounts desk 2\nExtension: 4417\nRemittance reference: RM-990231\n"


@pytest.mark.parametrize("protocol", ["openai-compatible", "anthropic"])
def test_no_sample_files_contact_section_or_notes_are_sent_or_shown(serve, protocol):
    provider = serve(says(HOLD_FILE_REPLY), PROVIDER=protocol)
    readings = read_with_model(CORPUS, ReadOptions())
    wire = "".join(request.raw for request in provider.requests)
    assert all(entry["payment"]["application_ref"] in wire for entry in GOLD)
    for document, entry in zip(CORPUS, GOLD, strict=True):
        contact, _, notes = document.text.partition("Payee Contact Reference")[2].partition("File Notes")
        private = [*entry["private"], *(line for line in contact.split("\n") if ":" in line)]
        assert not [text for text in private if text in wire or text in repr(readings[GOLD.index(entry)])]
        assert not [line for line in notes.split("\n") if " " in line and line in wire]


@pytest.mark.parametrize(
    "text",
    [
        LETTER.text + "\nPayee Contact Reference\n-----------------------\n" + CONTACT_LINES,
        LETTER.text + "\nPAYEE CONTACT REFERENCE:\n" + CONTACT_LINES,
        LETTER.text + "\n## Contact details\n\n" + CONTACT_LINES,
        "".join(f"> {line}\n" for line in HOLD_FILE.text.split("\n")),
        HOLD_FILE.text.replace("Pay Application", "Draw").replace("Compliance Item", "Paperwork"),
        HOLD_FILE.text.replace("Extension: 4417", "\nTreasury\n--------\nExtension: 4417"),
        HOLD_FILE.text.replace("\n", "\r\n"),
    ],
    ids=[
        "underlined",
        "capitals",
        "Markdown",
        "quoted in a reply",
        "other headings",
        "a sub-heading",
        "CRLF",
    ],
)
def test_a_contact_section_is_left_out_of_other_layouts_too(serve, text):
    provider = serve(says("not JSON"))
    (reading,) = read_with_model([SourceText("odd.txt", text)], ReadOptions())
    assert all("PA-2027-04" in request.raw for request in provider.requests)
    seen = "".join(request.raw for request in provider.requests) + repr(reading)
    assert [private for private in CONTACT if private in seen] == []


def test_a_letter_is_sent_whole_but_masked():
    body = LETTER.text.partition("Remit")[0]
    assert prompt_for(LETTER, ReadOptions()).document == body.strip()
    unlabelled = LETTER._replace(text=LETTER.text.replace("Remit to:", "Please use").replace("ns:", "ns to"))
    assert prompt_for(unlabelled, ReadOptions()).document == (
        f"{body}Please use routing {MASK}, account {MASK}. Questions to {MASK}, {MASK}."
    )


@pytest.mark.parametrize("top", ["Synthetic Record\n----------------\nInvented.\n", "Cycle: March\n"])
def test_a_letter_is_not_lost_under_a_heading(top):
    assert "CI-81121" in prompt_for(SourceText("letter.txt", top + LETTER.text), ReadOptions()).document


def test_only_lines_that_can_answer_a_field_are_sent():
    sent = prompt_for(HOLD_FILE, ReadOptions()).document
    assert [
        text for text in ("48,250", "SC-7210", "file drawn", "The payee says", "---") if text in sent
    ] == []
    assert "Compliance Item CI-81003\nClass: bond_rider\nFlag: not_received" in sent


@pytest.mark.parametrize(
    ("before", "private"),
    [
        ("write to ", "o'neil+pay@mail.example.co.uk"),
        ("call ", "(415) 555-0142"),
        ("call ", "1-415-555-0142"),
        ("call ", "415.555.0142"),
        ("call ", "555–0142"),
        ("call ", "+44 20 7946 0958"),
        ("call ", "020 7946 0958"),
        ("ext. ", "4417"),
        ("Acct #", "12-3456"),
        ("our account number is\n", "123456"),
        ("account no. ", "20270310"),
        ("sort code ", "20-00-00"),
        ("pay into ", "0012345678"),
        ("pay into ", "GB29 NWBK 6016 1331 9268 19"),
        ("pay by ", "4111 1111 1111 1111"),
        ("we are ", "12-3456789"),
        ("he is ", "000-12-3456"),
        ("VAT no. ", "GB123456789"),
    ],
)
def test_private_numbers_are_masked(before, private):
    assert mask(f"{before}{private}, thanks") == f"{before}{MASK}, thanks"


@pytest.mark.parametrize(
    "text",
    [
        "PA-2027-0412, CI-555-0142, CI-123456789 and CI81001",
        "2027-03-10, 03-10-2027, 10.03.2027, 20270310, 2027-03-10T10:15:00+01:00",
        "paid on account 2027-03-10",
        "asked for by phone. 12 March 2027 was the last check",
        "w9_tax_form for $48,250.00 under clause 14.2",
    ],
)
def test_references_dates_and_amounts_are_not(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "text",
    ["Payee Contact Reference\n-----\n" + CONTACT_LINES, "Far too long.\n" * 12_000],
    ids=["private", "long"],
)
def test_a_file_with_nothing_to_send_or_far_too_much_costs_no_call(serve, text):
    provider = serve(says(HOLD_FILE_REPLY))
    (reading,) = read_with_model([SourceText("file.txt", text)], ReadOptions())
    assert reading.problems[0].message.startswith("Nothing is sent")
    assert provider.requests == []


@pytest.mark.parametrize(("reader", "calls", "read"), [("rules", 0, 1), ("auto", 1, 2), ("model", 2, 2)])
def test_only_the_chosen_reader_sends_a_file(serve, reader, calls, read):
    provider = serve(lambda request: says(LETTER_REPLY if "Ashgill" in request.document else HOLD_FILE_REPLY))
    portfolio = kit.load([FIXTURES / HOLD_FILE.name, FIXTURES / LETTER.name], reader=reader)
    assert (len(provider.requests), len(portfolio)) == (calls, read)
