from datetime import date
from pathlib import Path

import pytest

import kit
from kit.views.case import source_lines
from kit.workspace.history import History
from kit.workspace.workspace import Workspace
from tests.holds import CONTACT_DETAILS, FIXTURES, SAMPLE, hold, item


def test_an_import_reviews_like_its_files(command, path):
    files = [FIXTURES / "hold-file.txt", FIXTURES / "register.csv"]
    assert command("import", *files).code == 0
    kept = command("review", "--workspace", path, "--as-of", "hold", "--format", "json").json
    assert kept == command("review", *files, "--format", "json").json


def test_a_workspace_is_judged_as_of_today(bring, command, path):
    bring(SAMPLE)
    assert command("review", "--workspace", path, "--format", "json").json["as_of"] == str(date.today())


def test_a_repeated_import_changes_nothing_even_under_another_name(bring, path):
    bring(SAMPLE)
    before = path.read_bytes()
    assert "Nothing changed" in bring(SAMPLE, ending="text").out
    assert path.read_bytes() == before


def test_an_unread_table_stops_the_whole_import(command, path):
    Path("hold.txt").write_text(SAMPLE, encoding="utf-8")
    Path("register.xlsx").write_bytes(b"PK\x03\x04 cut short")
    assert command("import", "hold.txt", "register.xlsx").code == 2
    assert not path.exists()


@pytest.mark.slow
def test_an_unread_file_stops_an_import_only_if_it_gave_payments_last_time(bring, path):
    assert bring(SAMPLE, "").code == 0
    bring(SAMPLE, hold(item()))
    before = path.read_bytes()
    ran = bring(SAMPLE, "")
    assert (ran.code, "Nothing was imported" in ran.err, path.read_bytes()) == (2, True, before)


@pytest.mark.slow
def test_what_changed_since_the_last_import(bring, path, judged):
    current = item(verified="2099-01-01")
    late = {"held": "2099-01-02", "drawn": "2099-02-01"}
    bring(*(hold(current, ref=ref, **late) for ref in ("A", "B", "C", "D", "E")))
    ran = bring(
        hold(item(verified="2099-01-01", evidence="2099-01-05"), ref="A", **late),
        hold(item(verified="2099-01-01", flag="satisfied"), ref="B", **late),
        hold(current, ref="C", state="released", **late),
        hold(current, ref="E", **late),
    )
    lines = History(Workspace(path)).changes().lines
    found = {kind: [line.application_ref for line in own] for kind, own in lines.items()}
    assert found["documents_arrived"] == ["A"]
    assert found["lost_last_reason"] == ["A", "B"]
    assert (found["released"], found["no_longer_listed"]) == (["C"], ["D"])
    assert "Now with no current reason: 2 payments, $2,000.00" in ran.out
    assert list(judged()) == ["A", "B", "C", "E"]
    assert [kept.payments for kept in Workspace(path).imports()] == [5, 4]


def test_the_policy_is_remembered_and_its_change_is_logged(bring, path):
    bring(SAMPLE)
    Path("p.json").write_text(kit.Policy.load().with_window("COI", 5).to_json())
    bring(SAMPLE, flags=["--policy", "p.json", "--by", "Site office"])
    bring(hold(item()))
    (entry,) = Workspace(path).entries()
    assert (entry.recorded_by, entry.note) == ("Site office", "Certificate of insurance: 30 → 5 days")
    assert Workspace(path).policy().window("certificate_of_insurance") == 5


@pytest.mark.slow
def test_mappings_and_reading_flags_are_remembered(bring, judged):
    register = (
        "Pay App,Vendor,Hold Date,Requirement,Status,Last Verified\n1,Orrell,2027-03-10,COI,{},2027-03-01\n"
    )
    for word in ("Lapsed", "Gone"):
        Path("m.json").write_text(f'{{"format": 1, "statuses": {{"{word}": "expired"}}}}')
        bring(register.format(word), flags=["--mapping", "m.json", "--regime", "standard"], ending="csv")
    bring(register.format("Lapsed").replace("\n1,", "\n2,"), ending="csv")
    assert judged()["2"]["well_founded"] is True


def test_contact_sections_are_not_stored(bring, path):
    bring(SAMPLE)
    portfolio = Workspace(path).portfolio()
    stored = f"{list(map(list, portfolio.texts.values()))}{portfolio.payments.to_csv()}{portfolio.problems}"
    assert "week 8 is unsigned" in stored
    assert not [detail for detail in CONTACT_DETAILS if detail in stored]


def test_the_same_payments_in_another_order_are_no_new_import(bring):
    files = SAMPLE, hold(item())
    bring(*files)
    assert "Nothing changed" in bring(*files[::-1]).out


@pytest.mark.slow
def test_a_stored_source_has_the_lines_of_its_file(command, path):
    files = [FIXTURES / "hold-file.txt", FIXTURES / "register.csv"]
    command("import", *files)
    kept, read = (
        [source_lines(kit.review(portfolio).take([at])) for at in range(4)]
        for portfolio in (Workspace(path).portfolio(), kit.load(files))
    )
    assert kept == read
    assert "PA-0503" in kept[3][0].text


def test_a_review_of_the_sample_points_to_a_workspace_if_there_is_one(command, bring, path):
    assert "--workspace" not in command("review").err
    bring(hold(item()))
    assert f'For your imports, add --workspace "{path}".' in command("review").err
