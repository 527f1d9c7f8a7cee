import subprocess
import sys
from pathlib import Path

import pytest

import kit
from kit import resources
from tests.holds import FIXTURES, SAMPLE, hold, item

HOLD_FILE = FIXTURES / "hold-file.txt"


def test_the_version_is_the_one_that_the_changelog_starts_with(command):
    ran = command("--version")
    assert (ran.code, ran.out) == (0, f"hold-reason {kit.__version__}\n")
    changelog = (resources.ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert changelog.split("\n## ")[1].startswith(kit.__version__)


def test_with_no_path_it_reviews_the_sample_and_says_so(command):
    ran = command("review", "--format", "json")
    assert (ran.code, len(ran.json["payments"])) == (0, 50)
    assert sum(payment["escalate"] for payment in ran.json["payments"]) == 14
    assert "sample" in ran.err


def test_the_table_leads_with_the_answer_and_shows_then_and_now(command):
    ran = command("review", HOLD_FILE)
    assert (ran.code, ran.err) == (0, "")
    for words in ("no current reason: 1 payment, $48,250.00", "At the hold date", "Now", "CI-81009", "⚠"):
        assert words in ran.out


@pytest.mark.parametrize(
    ("flags", "escalate"),
    [
        (["--window", "certified_payroll=10"], True),
        (["--window", "public_works.certified_payroll=8"], True),
        (["--window", "Public works.CPR=9"], False),
        (["--as-of", "2027-03-08"], False),
        (["--as-of", "drawn"], True),
    ],
)
def test_windows_and_judging_dates(command, flags, escalate):
    assert (
        command("review", HOLD_FILE, "--format", "json", *flags).json["payments"][0]["escalate"] is escalate
    )


def test_an_export_says_that_its_windows_were_changed(command):
    assert (
        "Certified payroll: 14 → 10 days"
        in command("review", HOLD_FILE, "--format", "csv", "--window", "CPR=10").out
    )


def test_a_folder_is_read_recursively_and_a_bad_file_exits_1(command, tmp_path):
    (tmp_path / "march").mkdir()
    (tmp_path / "march" / "a.txt").write_text(SAMPLE)
    (tmp_path / "empty.txt").touch()
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    ran = command("review", tmp_path, "--format", "json")
    assert (ran.code, [payment["source"] for payment in ran.json["payments"]]) == (1, ["march/a.txt"])
    assert ran.err.startswith("empty.txt")


@pytest.mark.parametrize("form", ["table", "json", "csv", "xlsx", "html"])
def test_every_format_gives_a_result_when_nothing_was_read(command, form):
    Path("empty.txt").touch()
    assert command("review", "empty.txt", "--format", form, "--output", "out").code == 1
    assert Path("out").stat().st_size


def test_a_warning_alone_exits_0(command):
    Path("a.txt").write_text(hold(item(), item()))
    ran = command("review", "a.txt")
    assert (ran.code, "warning" in ran.err) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nowhere"], "no such file"),
        (["--policy", "nowhere.json"], "cannot be opened"),
        (["--window", "payroll"], "Write it like"),
        (["--window", "drugs=3"], "no requirement"),
        (["--window", "CPR=99999"], "0 to 36500"),
        (["--as-of", "soon"], "Use hold, drawn"),
        (["--format", "pdf"], "--format"),
        (["--regime", "federal"], "no project type"),
        (["--timezone", "Mars"], "time zone"),
        (["--output", "nowhere/out.csv"], "folder that exists"),
        (["--workspace", "nowhere.sqlite"], "no workspace"),
    ],
)
def test_a_bad_flag_policy_or_path_exits_2(command, arguments, said):
    ran = command("review", *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert said in ran.err


def test_the_output_never_overwrites_an_input(command):
    Path("a.txt").write_text(SAMPLE)
    assert command("review", ".", "--output", "a.txt").code == 2
    assert Path("a.txt").read_text() == SAMPLE


def test_a_dry_run_shows_only_what_auto_would_send(command):
    ran = command("review", HOLD_FILE, FIXTURES / "letter.txt", "--reader", "auto", "--dry-run")
    assert (ran.code, "CI-81120" in ran.out) == (0, True)
    assert "CI-81001" not in ran.out
    assert "0012345678" not in ran.out


def test_help_does_not_wait_for_pandas():
    check = "import sys, kit.cli; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=resources.ROOT).returncode == 0


def test_the_python_interface():
    result = kit.review(
        kit.load(HOLD_FILE), kit.Policy.load().with_window("certified_payroll", 10), as_of="hold"
    )
    assert result.payments.loc[0, ["application_ref", "escalate"]].tolist() == ["PA-2027-0412", True]
    assert {"item_ref", "currency", "window_days", "refresh_due", "action", "notes", "reason"} <= set(
        result.rows
    )
    assert all(getattr(kit, name) for name in kit.__all__)


def test_with_no_model_set_up_one_sentence_says_that_nothing_was_called(command):
    ran = command("review", "--reader", "model", "--format", "json")
    assert (ran.code, ran.err.count("nothing was called"), len(ran.json["problems"])) == (1, 1, 50)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not allow such a name")
def test_a_file_whose_name_is_not_utf_8_is_read(command):
    Path("caf\udce9.txt").write_text(SAMPLE)
    assert command("review", ".", "--format", "json").json["payments"][0]["source"] == "caf\ufffd.txt"


@pytest.mark.slow
def test_a_review_of_a_csv_file_loads_no_library_that_it_does_not_need():
    review = ["-m", "kit", "review", FIXTURES / "register.csv", "--format", "csv"]
    ran = subprocess.run([sys.executable, "-X", "importtime", *review], capture_output=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.decode().splitlines()}
    assert "pandas" in loaded
    assert not loaded & {"httpx", "jinja2", "openpyxl", "pypdfium2", "rapidocr", "streamlit", "xlsxwriter"}
