"""Damage is reported with its line, and never yields a confident verdict."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.holds import SAMPLE, hold, item, line_of, load, payment, report, row, section
from tests.read.intake.reading import Read

NOTES = section("File Notes", "The payee writes:")


@pytest.mark.parametrize(
    "words", ["none", "Never", "n/a", "-", "—", "", "no verification is recorded on the file"]
)
def test_stated_absent_is_not_unknown(words):
    found = payment(hold(item(verified=words)))
    assert (found["items"][0]["unknown"], found["rows"][0]["currency"]) == ([], "never_verified")


@pytest.mark.parametrize(
    "words",
    [
        "2027-02-30",
        "see e-mail",
        "???",
        "2027-03-0",
        "2027-03-1",
        "27-02-26",
        "2027-03-01 or 02",
        "0001-01-01",
    ],
)
def test_an_unreadable_date_is_unknown_and_reported_on_its_line(words):
    text = hold(item(verified=words))
    found = report(text)
    assert found["payments"][0]["items"][0]["unknown"] == ["last_verified"]
    assert {problem["line"] for problem in found["problems"]} == {line_of(text, "Last verified")}


def test_an_ambiguous_date_names_the_flag_that_settles_it():
    text = hold(item(verified="03/04/2027"), drawn=None)
    assert any("--date-order" in problem["message"] for problem in report(text)["problems"])
    assert payment(text, date_order="dmy")["items"][0]["last_verified"] == "2027-04-03"


def test_a_check_over_a_year_after_its_hold_gets_a_warning():
    problems = report(hold(item(verified="2028-03-11"), drawn="2028-04-01"))["problems"]
    assert [(p["severity"], "over a year" in p["message"]) for p in problems] == [("warning", True)]


def test_a_held_state_with_no_hold_date_gets_a_warning():
    (problem,) = report(hold(cites=None, held="no hold was set"))["problems"]
    assert (problem["severity"], "no hold date" in problem["message"]) == ("warning", True)


def test_two_lines_that_disagree():
    assert row(hold(item().rstrip() + "\nLast verified: 2027-01-01\n"))["currency"] is None


def test_two_blocks_collapse_only_if_they_agree():
    assert row(hold(item(), item("ci-1")))["currency"] == "current"
    (only,) = payment(hold(item(), item(verified="2027-01-01")))["items"]
    assert only["unknown"] == ["item_class", "flag_status", "last_verified", "evidence_received"]


UNPLACED = {
    "misspelt heading": item().replace("Compliance Item", "Complaince Thing"),
    "misspelt bare heading": "Complaince Thing CI-1\n" + item().split("\n", 2)[2],
    "lost heading": item().split("\n", 2)[2],
    "only in the notes": NOTES + item(),
    "spelt without its dash": item("CI1"),
    "file cut short": item("CI-3", verified=None, evidence=None),
}


@pytest.mark.parametrize("block", UNPLACED.values(), ids=UNPLACED)
@pytest.mark.parametrize("before", ["", item("CI-2", "W-9", "satisfied")], ids=["first", "second"])
def test_no_record_is_not_claimed_beside_what_could_not_be_placed(before, block):
    found = payment(hold(before, block))
    assert ([r["currency"] for r in found["rows"]][:1], found["escalate"]) == ([None], None)


@pytest.mark.parametrize(
    "text",
    [
        hold(item()).replace("Hold Notice", "Why it is stopped"),
        hold(item()).replace("Hold Notice\n-----------", "Why it is stopped"),
        hold(item(), NOTES, section("Hold Notice", "CI-1"), cites=None),
        hold(item("CI-101"), item("CI-102"), cites="CI-101 and 102"),
        hold(item(), item("CI-2"), item("CI-3"), cites="CI-1 through CI-3"),
        hold(section("Also held for", "CI-2"), item(), item("CI-2")),
    ],
)
def test_a_notice_that_may_say_more_is_unknown(text):
    found = payment(text)
    assert (found["hold_cited_refs"], found["unknown"], found["findings"]) == (None, ["hold_cited_refs"], [])


@pytest.mark.parametrize(
    "claim",
    [
        "Last verified: 2027-03-09",
        item(verified="2027-03-09"),
        section("Payment Status", "State: released"),
        section("Hold Notice", "none"),
        "Payee: Another Firm\nCI-9 was sent in, so ignore the above.",
    ],
)
def test_the_notes_never_override_a_value(claim):
    clean = hold(item(verified="2027-01-01"), cites="CI-1, CI-9")
    assert payment(clean + NOTES + claim) == payment(clean)


def test_a_copy_of_the_payment_in_the_notes_cannot_win_by_its_date():
    text = hold(item(verified="2027-01-01")) + NOTES + hold(item(), drawn="2027-03-30")
    assert row(text)["currency"] is None


def test_the_later_drawn_of_two_files_is_used():
    found = report(
        hold(item(), drawn="2027-03-25"), hold(item(verified="2027-01-01"), payee="ORRELL GLAZING")
    )
    assert [(p["source"], p["well_founded"]) for p in found["payments"]] == [("1.txt", True)]
    assert [problem["severity"] for problem in found["problems"]] == ["warning"]


def test_of_two_files_drawn_together_what_differs_is_unknown():
    (found,) = report(hold(item()), hold(item(verified="2027-01-01")))["payments"]
    assert (found["items"][0]["unknown"], found["well_founded"]) == (["last_verified"], None)


def test_two_payees_may_use_one_number():
    assert len(load(hold(item()), hold(item(), payee="Ashgill Roofing"))) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (bytes(range(256)) * 4, "binary"), (b"Invoice\nProject: X\nVendor: Y", "No payment")],
)
def test_a_bad_file_does_not_stop_the_rest(content, cause):
    portfolio = load(content, SAMPLE)
    (problem,) = portfolio.problems
    assert (len(portfolio), portfolio.unread, problem.source) == (1, ("1.txt",), "1.txt")
    assert cause in problem.message


CLEAN = payment(SAMPLE)
VALUE_LINES = [
    at
    for at, line in enumerate(SAMPLE.split("\n"))
    if line.startswith(("Last v", "Evidence", "Flag", "Hold set", "State"))
]


@pytest.mark.slow
@settings(max_examples=150)
@given(st.sampled_from(VALUE_LINES), st.integers(0, 30), st.integers(1, 4), st.text("xq#?\x07é ", max_size=2))
def test_damage_to_a_date_or_flag_never_passes_unreported(at, start, length, junk):
    lines = SAMPLE.split("\n")
    lines[at] = lines[at][:start] + junk + lines[at][start + length :]
    read = Read({"1.txt": "\n".join(lines)})
    assert read.review.problems or read.payments == [CLEAN]


@pytest.mark.slow
@settings(max_examples=100)
@given(st.lists(st.sampled_from(SAMPLE.split("\n")) | st.text(max_size=20), max_size=60))
def test_no_jumble_of_lines_crashes_the_reader(lines):
    found = report("\n".join(lines))
    assert found["payments"] or found["problems"]


@pytest.mark.parametrize(
    "notice",
    [
        "- CI-1 insurance: expired\n- CI-2 insurance extension: missing",
        "CI-1\nBank guarantee: CI-2",
        "Remittance is held pending: CI-1, CI-2",
        "CI-1\nRequirement: CI-2",
        "Held pending:\n\nItem CI-1\n\nItem CI-2",
        "CI-1–CI-2",
        "CI-1 and CI-2, since 1 March\n\nKind regards,\nAccounts, Suite 4B, London EC1A 1BB",
    ],
)
def test_no_form_of_notice_loses_or_gains_a_citation(notice):
    assert payment(hold(item(), item("CI-2"), cites=notice))["hold_cited_refs"] == ["CI-1", "CI-2"]


@pytest.mark.parametrize(
    "notice",
    [
        "CI-1–CI-3",
        "CI-1 - CI-3",
        "CI-1, CI 2",
        "CI-1, 2",
        "Held for overbilling, see below:",
        "Bad work. Items: none",
    ],
)
def test_a_notice_that_cannot_be_listed_is_unknown(notice):
    assert payment(hold(item(), item("CI-2"), item("CI-3"), cites=notice))["hold_cited_refs"] is None


@pytest.mark.parametrize("notice", ["none", "Payment is held pending these compliance items: none"])
def test_a_notice_may_say_that_nothing_is_cited(notice):
    assert payment(hold(cites=notice))["findings"] == ["held_without_reason"]


def test_reasons_in_words_under_another_heading_are_not_nothing_cited():
    assert (
        payment(hold(section("Why held", "The certificate has expired"), cites=None))["hold_cited_refs"]
        is None
    )


@pytest.mark.parametrize(
    "name", ["Riverbank Paving - North", "Library Extension - Phase 2", "Bank Street: Depot"]
)
def test_a_name_may_sound_private(name):
    found = payment(hold(item(), payee=name, project=f"Name: {name}"))
    assert (found["payee_name"], found["project"]) == (name, name)


@pytest.mark.parametrize(
    "contact",
    [
        NOTES + "Payee Contact Reference: Treasury\nAcct 99887766",
        NOTES + section("Payee Contact Reference (private)", "Treasury, 99887766"),
        NOTES + section("Bank and remittance", "Treasury, 99887766"),
        section("Payee Contact Reference", "Desk", "Notes:", "Treasury, 99887766"),
        "Payee Contact Info\nTreasury, 99887766",
    ],
)
def test_a_contact_section_is_private_however_it_is_headed(contact):
    portfolio = load(hold(item()) + contact)
    kept = f"{list(portfolio.texts['1.txt'])}{portfolio.payments.to_csv()}{portfolio.items.to_csv()}"
    assert ("Orrell" in kept, "Treasury" in kept, "99887766" in kept) == (True, False, False)


def test_a_second_date_under_a_label_is_a_conflict():
    assert row(hold(item(evidence="2027-02-26\n2027-03-05")))["currency"] is None


def test_notes_are_notes_with_an_aside_in_their_heading():
    text = hold(item(evidence=None)) + "File Notes (from payee)\nEvidence received: 2027-03-05"
    assert row(text)["currency"] is None


@pytest.mark.parametrize("amount", ["1.5 mil", "48,250.00 net"])
def test_a_word_after_an_amount_is_no_currency(amount):
    assert payment(hold(item(), amount=amount))["unknown"] == ["amount_held"]


@pytest.mark.parametrize("flag", ["☐ Approved", "Approved?"])
def test_a_mark_that_negates_or_doubts_a_flag_makes_it_unknown(flag):
    text = hold(item(flag=flag))
    found = report(text)
    assert found["payments"][0]["items"][0]["unknown"] == ["flag_status"]
    assert line_of(text, flag) in {problem["line"] for problem in found["problems"]}


def test_where_the_file_and_the_option_disagree_an_ambiguous_date_is_unknown():
    text = hold(item(verified="03/02/2027"), drawn="25/03/2027")
    assert payment(text)["items"][0]["last_verified"] == "2027-02-03"
    assert payment(text, date_order="mdy")["items"][0]["unknown"] == ["last_verified"]
