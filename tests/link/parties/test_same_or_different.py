"""Different things are not taken for one, nor one for two, and doubt reaches the verdict."""

import json
from datetime import date, timedelta

import pytest

from kit.views.case import problems_about
from tests.holds import FIXTURES, hold, item
from tests.link.tables import holds, items, judged
from tests.read.intake.reading import Read, one_row, register

LOG = "Vendor,Requirement,Date Received\nOrrell Glazing,COI,2027-03-05\n"


@pytest.fixture
def sample(command):
    def read(name):
        ran = command("review", FIXTURES / "faults" / name, "--regime", "standard", "--format", "json")
        return ran.json["payments"]

    return read


def verdicts(payments):
    return {payment["application_ref"]: [row["currency"] for row in payment["rows"]] for payment in payments}


def test_one_jobs_waiver_does_not_supersede_anothers(sample):
    assert verdicts(sample("waiver-for-other-job")) == {"A1": ["superseded_by_evidence"], "B1": ["current"]}


def test_a_document_logged_under_a_subcontract_reaches_the_payees_own_item(sample):
    payments = sample("vendor-wide-certificate")
    assert verdicts(payments)["INV-9"] == ["superseded_by_evidence"]
    assert [payment["application_ref"] for payment in payments if payment["provisional"]] == [
        "INV-5",
        "INV-8",
    ]


def test_a_document_log_is_matched_however_it_spells_the_payee(sample):
    assert list(verdicts(sample("vendor-spelling")).values()) == [["superseded_by_evidence"]] * 3


def test_the_row_of_a_renewed_policy_holds_nothing(sample):
    assert verdicts(sample("renewal-row")) == {"PA-61": ["not_a_hold_reason"]}


def test_a_good_status_does_not_clear_lapsed_insurance(sample):
    ((row,),) = (payment["rows"] for payment in sample("status-past-expiry.csv"))
    assert (row["currency"], row["notes"]) == ("current", ["lapsed"])


@pytest.mark.parametrize("name", ["names-with-marks.csv", "project-numbers.csv"])
def test_vowel_marks_and_the_gaps_between_digits_matter(sample, name):
    assert [payment["escalate"] for payment in sample(name)] == [False, True]


def test_a_document_log_reaches_a_hold_files_item():
    assert Read({"a.txt": hold(item()), "log.csv": LOG}).verdicts == {"PA-1": ["superseded_by_evidence"]}


def test_a_hold_files_items_serve_only_its_own_payment():
    files = {"a.txt": hold(item(flag="satisfied")), "b.txt": hold(item(evidence="2027-03-05"), ref="PA-2")}
    files["holds.csv"] = holds({"Hold Reason": "COI", "Hold Date": "2027-03-10"})
    read = Read(files, regime="standard")
    assert read.verdicts == {
        "PA-1": ["not_a_hold_reason"],
        "PA-2": ["superseded_by_evidence"],
        "7": ["current"],
    }
    assert read["PA-1"]["nothing_open"] is True


@pytest.mark.parametrize("placeholder", ["1970-01-01", "1/1/1980", "1900-01-01", "2010-12-26"])
def test_a_placeholder_is_no_check_date_in_a_register_or_a_hold_file(placeholder):
    for files in (one_row(Last_Verified=placeholder), {"a.txt": hold(item(verified=placeholder))}):
        assert Read(files).verdicts == {"PA-1": [None]}


def test_judged_today_a_check_in_the_future_is_unknown():
    held_on, checked = (str(date.today() + timedelta(days)) for days in (-16, 310))
    read = Read(one_row(Hold_Date=held_on, Last_Verified=checked), as_of="today")
    assert (read.verdicts, read.review.complete) == ({"PA-1": [None]}, False)


def test_every_payment_with_a_bad_cell_is_provisional_and_shows_the_problem():
    read = Read(
        register(
            {"Amount_Held": "ask"},
            {"Pay_App": "PA-2", "Amount_Held": "ask"},
            {"Pay_App": "PA-3", "Item_Ref": "CI-3"},
        )
    )
    assert [payment["provisional"] for payment in read.payments] == [True, True, False]
    assert [len(problems_about(read.review.take([at]))) for at in range(3)] == [1, 1, 0]


def test_a_row_that_names_nobody_may_be_anybodys():
    read = judged(holds("GL"), items({"Vendor": "", "Requirement": "W-9", "Status": "Not received"}, {}))
    assert read.only["nothing_open"] is None


def test_a_filtered_export_has_nothing_of_other_projects(command, tmp_path):
    other = {"Invoice": "8", "Vendor": "Ashgill Roofing", "Job": "South", "Hold Reason": "secret quarrel"}
    unheld = {"Vendor": "Tarn Paving", "Status": "puzzling"}
    (tmp_path / "holds.csv").write_text(holds({"Job": "North", "Hold Reason": "odd words"}, other))
    (tmp_path / "items.csv").write_text(items({}, {"Vendor": "Ashgil Roofing"}, unheld))
    for form in ("json", "html"):
        ran = command("review", tmp_path, "--regime", "standard", "--project", "North", "--format", form)
        assert [
            word for word in ("odd words", "Ashgil", "secret", "puzzling") if word in ran.out + ran.err
        ] == ["odd words"]
    assert json.loads(command("review", tmp_path, "--project", "North", "--format", "json").out)["problems"]


def test_a_filtered_review_still_says_that_a_file_went_unread(command, tmp_path):
    report = holds(
        {"Job": "North", "Hold Reason": "GL"}, {"Invoice": "8", "Job": "South", "Hold Reason": "GL"}
    )
    (tmp_path / "holds.csv").write_text(report)
    (tmp_path / "South quarrel.txt").write_text("Dear Sir")
    ran = command("review", tmp_path, "--regime", "standard", "--project", "North")
    assert (ran.code, "1 file could not be read" in ran.err, "South" in ran.out + ran.err) == (1, True, False)
