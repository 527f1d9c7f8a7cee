"""Damage is reported with its line, and never yields a confident verdict."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.holds import SAMPLE, hold, item, line_of, load, payment, report, row, section

NOTES = section("File Notes", "The payee writes:")


@pytest.mark.parametrize(
    "words", ["none", "Never", "n/a", "-", "—", "", "no verification is recorded on the file"]
)
def test_stated_absent_is_not_unknown(words):
    found = payment(hold(item(verified=words)))
    assert (found["items"][0]["unknown"], found["rows"][0]["currency"]) == ([], "never_verified")


@pytest.mark.parametrize(
    "words", ["2027-02-30", "see e-mail", "???", "2027-03-0", "2027-03-1", "2027-03-01 or 02", "0001-01-01"]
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


@settings(max_examples=150)
@given(st.sampled_from(VALUE_LINES), st.integers(0, 30), st.integers(1, 4), st.text("xq#?\x07é ", max_size=2))
def test_damage_to_a_date_or_flag_never_passes_unreported(at, start, length, junk):
    lines = SAMPLE.split("\n")
    lines[at] = lines[at][:start] + junk + lines[at][start + length :]
    found = report("\n".join(lines))
    assert found["problems"] or found["payments"] == [CLEAN]


@settings(max_examples=100)
@given(st.lists(st.sampled_from(SAMPLE.split("\n")) | st.text(max_size=20), max_size=60))
def test_no_jumble_of_lines_crashes_the_reader(lines):
    found = report("\n".join(lines))
    assert found["payments"] or found["problems"]
