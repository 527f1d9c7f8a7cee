import csv
import io
from email import message_from_bytes, policy
from pathlib import Path

import openpyxl
import pytest

import kit
from kit.views.tasks import ToDo
from kit.workspace.workspace import Workspace
from tests.rows import (
    ASHGILL,
    ASHGILL_NO_W9,
    BY,
    KELL,
    ORRELL,
    ORRELL_LAPSED,
    ORRELL_RENEWED,
    dated,
)

ODD = "=1+1 <script>x</script> $needed =?utf-8?q?a=0ABcc:_b@example.com?= ../Ünal"


@pytest.fixture(autouse=True)
def _first_week(clock):
    clock(1)


def drafts(command, *flags):
    assert command("chase", "--output", "drafts", *flags).code == 0
    files = sorted(Path("drafts").glob("*"))
    return [message_from_bytes(file.read_bytes(), policy=policy.default) for file in files]


def cells(book):
    return [cell for sheet in openpyxl.load_workbook(book) for row in sheet.iter_rows() for cell in row]


@pytest.fixture
def lapsed_and_held(tracker, report, once):
    @once
    def _steps():
        tracker(ORRELL_LAPSED)
        report(ORRELL)


def test_a_hold_to_revisit_is_one_task_until_its_release_is_recorded(report, tracker, command, path):
    def tasks():
        return ToDo(kit.review(Workspace(path).portfolio(), as_of="today")).count("revisit_hold")

    tracker(ORRELL_RENEWED)
    report(ORRELL)
    assert tasks() == 1
    command("release", "101", *BY)
    assert tasks() == 0


@pytest.mark.slow
def test_a_release_warns_of_what_is_open_and_pays_nothing(report, tracker, command, judged):
    tracker(ORRELL_RENEWED, ASHGILL_NO_W9)
    report(ORRELL, ASHGILL)
    assert command("release", "101", *BY).err == ""
    assert "Still open: W-9" in command("release", "202", *BY, "--note", "Owner's say").err
    assert "already recorded" in command("release", "101", *BY).err
    assert {payment["payment_state"] for payment in judged().values()} == {"held"}
    command("withdraw", 1, *BY)
    (row,) = csv.DictReader(io.StringIO(command("releases").out))
    assert (row["Payment"], row["Amount"], row["Note"]) == ("202", "250.50", "Owner's say")
    assert "W-9" in row["Warning"]


def test_a_release_warns_of_an_item_that_the_hold_does_not_cite(report, tracker, command):
    tracker("Orrell Glazing,2027-11-20,2026-11-28,X")
    report(ORRELL)
    assert "Workers' comp (expired on 28 Nov 2026)" in command("release", "101", *BY).err


@pytest.mark.slow
def test_a_released_payment_is_flagged_only_by_a_later_report(report, command, clock, path):
    report(ORRELL, ASHGILL)
    command("release", "101", *BY)
    assert "still lists it" not in command("review", "--workspace", path).err
    clock(8)
    assert "still lists it" in report(ORRELL).err
    found = command("changes", "--format", "json").json
    assert [line["application_ref"] for line in found["still_listed"]] == ["101"]
    assert (found["bridge"][0]["released"], found["bridge"][0]["closing"]) == ("0.00", "1000.00")


@pytest.mark.slow
def test_a_draft_has_what_is_needed_and_nothing_internal(report, tracker, command):
    tracker(ORRELL_LAPSED, ASHGILL_NO_W9)
    report(ORRELL + "; Ana says they are going bust", ORRELL.replace("101", "102"), ASHGILL, KELL)
    command("record", "101", "--note", "Do not trust them", *BY)
    command("record", "202", "W-9", "--received", "today", *BY)
    command("release", "303", *BY)
    (draft,) = drafts(command)
    body = draft.get_content()
    assert (draft["X-Unsent"], draft["To"], draft["From"]) == ("1", None, None)
    assert all(said in body for said in ("101, Quay", "102, Quay", "2,000.00", "expired on 20 Nov 2026"))
    assert not any(said in body for said in ("bust", "trust", "Workers", "Ashgill"))
    assert body.count("General liability") == 1


@pytest.mark.slow
def test_the_address_comes_from_the_tracker(report, tracker, command):
    rows, header = [f"{ORRELL_LAPSED},Pat <pat@orrell.example>; 555-0100"], "Subcontractor,GL,WC,W-9,Email"
    report(ORRELL)
    tracker(*rows, header=header)
    assert drafts(command)[0]["To"] == "pat@orrell.example"


def test_the_wording_can_be_replaced(report, command):
    report(ORRELL)
    Path("own.txt").write_text("Subject: $$ for $payee\n\n$needed\nSaludos, $sender", encoding="utf-16")
    (draft,) = drafts(command, "--template", "own.txt", "--by", "Inés")
    assert (draft["Subject"], draft.get_content().split()[-1]) == ("$ for Orrell Glazing", "Inés")
    for text, said in (("Subject: a\n$vendor", "own.txt:2"), ("Hello", "no subject"), ("", "no subject")):
        Path("own.txt").write_text(text)
        ran = command("chase", "--template", "own.txt")
        assert (ran.code, said in ran.err) == (2, True)


@pytest.mark.slow
def test_a_promise_falls_overdue_until_the_item_is_cleared(report, command, clock):
    report(ORRELL, ASHGILL)
    assert command("chased", "ashgill roofing", "--promised-by", "2026-12-04", *BY).code == 0
    for flags in (["--promised-by", "2026-11-01"], ["--on", "2026-12-09"]):
        assert command("chased", "Ashgill Roofing", *flags, *BY).code == 2
    assert "Name one of" in command("chased", "Nobody", *BY).err
    clock(4)
    assert "overdue" not in command("chase").out
    clock(5)
    assert command("chase").out.startswith(
        "Ashgill Roofing: 1 payment, 250.50. Chased on 1 Dec 2026. Promised by 4 Dec 2026: overdue."
    )
    command("record", "202", "W-9", "--verified", "today", "--flag", "satisfied", *BY)
    assert "Ashgill" not in command("chase").out


def test_each_manager_gets_only_their_own_payments(report, command):
    report(ORRELL, ASHGILL, KELL.replace("Ben", "BEN"), KELL.replace("Ben", "").replace("303", "404"))
    command("handout", "--output", "lists")
    assert {file.stem[11:] for file in Path("lists").iterdir()} == {"Ana", "Ben", "No manager"}
    rows = list(openpyxl.load_workbook("lists/2026-12-01 Ben.xlsx").active.values)
    assert [row[2:6] for row in rows[1:3]] == [("202", 250.5, None, 6), ("303", 40, None, 6)]
    assert (rows[4][0], rows[4][3], "Orrell" in str(rows)) == ("Total", 290.5, False)


def test_many_checks_are_recorded_together_or_not_at_all(report, tracker, command, path):
    tracker(ORRELL_LAPSED, ASHGILL_NO_W9)
    report(ORRELL, ASHGILL)
    check = (
        "record",
        "101",
        "GL",
        "WC",
        "--verified",
        "today",
        "--flag",
        "satisfied",
        "--expires",
        "none",
        *BY,
    )
    assert (command(*check, "--also", "202=bond").code, Workspace(path).entries()) == (2, [])
    assert command(*check, "--also", "202=W-9").code == 0
    assert [entry.application_ref for entry in Workspace(path).entries()] == ["101", "101", "202"]


@pytest.mark.slow
def test_a_users_text_stays_text_in_every_export(report, command):
    report(KELL, flags=["--dated", "2026-11-30"])
    report(f'{ODD},"{ODD}\nBcc: c@example.com",{ODD},{ODD},5.00,2026-11-25,GL', flags=dated(1))
    (draft,) = drafts(command, "--by", "A\nBcc: d@example.com")
    assert set(draft) == {
        "X-Unsent",
        "X-Mailer",
        "Subject",
        "Content-Type",
        "Content-Transfer-Encoding",
        "MIME-Version",
    }
    assert ("\n" in draft["Subject"], "Ünal" in draft["Subject"], ODD in draft.get_content()) == (
        False,
        True,
        True,
    )

    command("release", ODD, "--by", ODD, "--note", ODD)
    command("handout", "--output", "lists")
    for name, arguments in {"c.xlsx": ["changes"], "r.xlsx": ["releases"]}.items():
        command(*arguments, "--output", name)
    for book in ("c.xlsx", "r.xlsx", *Path("lists").iterdir()):
        assert ODD in {cell.value for cell in cells(book)}
        assert "f" not in {cell.data_type for cell in cells(book)}
    for arguments in (["changes"], ["case", ODD]):
        command(*arguments, "--output", "page.html")
        page = Path("page.html").read_text("utf-8")
        assert ("&lt;script&gt;" in page, "<script" in page) == (True, False)


@pytest.mark.slow
def test_the_weeks_exports_are_not_read_back_as_input(report, command, path):
    Path("week").mkdir()
    report(ORRELL, ASHGILL, file="week/report.csv")
    command("release", "202", *BY)
    for name in ("changes.json", "changes.html", "changes.xlsx", "releases.csv"):
        command(Path(name).stem, "--output", f"week/{name}")
    for arguments in (["chase"], ["handout"]):
        command(*arguments, "--output", "week")
    command("case", "101", "--output", "week/case.html")
    assert "Nothing changed" in command("import", "week").out
    assert command("case", "101", "--output", path).code == 2


@pytest.mark.parametrize("row", [ORRELL_LAPSED, "Orrell Glazing,Expired,2027-06-30,X"])
def test_lapsed_cover_is_not_cleared_without_its_new_date(command, report, tracker, path, row):
    tracker(row)
    report(ORRELL)
    done = command("record", "101", "WC", "GL", "--verified", "today", *BY, "--flag", "satisfied")
    assert (done.code, Workspace(path).entries()) == (2, [])
    assert "General liability of Orrell Glazing has lapsed" in done.err
    assert "--expires none" in done.err


def test_cover_that_only_the_memo_calls_expired_needs_its_new_date_too(command, report):
    report(f"{ORRELL} expired; need W-9")
    check = "--verified", "today", "--flag", "satisfied", *BY
    assert [command("record", "101", name, *check).code for name in ("GL", "W-9")] == [2, 0]


@pytest.mark.parametrize(
    ("found", "expiry", "nothing_open"),
    [
        (["satisfied", "--expires", "2027-11-20"], "2027-11-20", True),
        (["satisfied", "--expires", "None"], None, True),
        (["expired"], "2026-11-20", False),
    ],
)
@pytest.mark.usefixtures("lapsed_and_held")
def test_a_check_of_lapsed_cover_gives_its_date_or_says_that_it_has_none(
    command, judged, found, expiry, nothing_open
):
    done = command("record", "101", "GL", "--verified", "today", *BY, "--flag", *found)
    payment = judged("today")["101"]
    assert (payment["items"][0]["expires_on"], payment["nothing_open"]) == (expiry, nothing_open)
    assert ("It has no expiry date." in done.out) == (expiry is None)


def test_a_check_with_no_date_does_not_clear_a_lapse_that_a_later_import_shows(
    command, report, tracker, judged
):
    tracker("Orrell Glazing,,2027-06-30,X")
    report(ORRELL)
    assert command("record", "101", "GL", "--verified", "today", *BY, "--flag", "satisfied").code == 0
    tracker(ORRELL_LAPSED)
    assert judged("today")["101"]["nothing_open"] is False


def test_no_report_suggests_a_release_that_is_recorded(command, report, tracker, path):
    tracker(ORRELL_RENEWED)
    report(ORRELL)

    def shown(form):
        return command("review", "--workspace", path, "--format", form).out

    assert "consider releasing it." in shown("html")
    command("release", "101", *BY)
    page = shown("html")
    assert ("its release is recorded." in page, "consider releasing it." in page) == (True, False)
    for text in (page, shown("table")):
        assert "Release recorded, but still on the hold report: 1 payment" in text
