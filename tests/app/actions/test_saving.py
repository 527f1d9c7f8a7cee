"""No write destroys a file, and an export is never read back as input."""

import errno
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kit
from kit.app.actions.saving import save
from kit.app.files.loading import load_sources, read_options
from kit.errors import OptionError
from kit.read.sources import Source
from kit.views.worklist import summarise
from tests.holds import FIXTURES
from tests.read.intake.reading import register

REGISTER = FIXTURES / "register.csv"


@pytest.mark.parametrize("name", ["site.sqlite", "site.csv"])
def test_a_workspace_is_never_written_over(command, name):
    command("import", REGISTER, "--workspace", name)
    command("import", REGISTER)
    before = Path(name).read_bytes()
    for arguments in (["review", REGISTER], ["review", "--workspace", name], ["log"]):
        assert command(*arguments, "--output", name).code == 2
    assert Path(name).read_bytes() == before


def test_a_write_that_fails_leaves_the_earlier_file_and_nothing_else(tmp_path):
    def parts():
        yield b"half"
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(OptionError, match="No space left"):
        save(parts(), tmp_path / "out.csv")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "earlier")]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files as Unix does")
@pytest.mark.parametrize("name", ["out.xlsx", "out.json"])
def test_an_export_that_runs_out_of_room_ends_in_a_message(name):
    Path(name).write_text("earlier")
    limited = "import resource as r, kit.cli; r.setrlimit(r.RLIMIT_FSIZE, (4000, 4000)); kit.cli.main()"
    ran = subprocess.run(
        [sys.executable, "-B", "-c", limited, "review", "--output", name], capture_output=True, text=True
    )
    assert (ran.returncode, "Traceback" in ran.stderr, Path(name).read_text()) == (2, False, "earlier")


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["csv", "json", "xlsx", "html", "txt"])
def test_an_export_in_the_input_folder_is_left_out_and_can_be_saved_again(command, tmp_path, ending):
    shutil.copy(REGISTER, tmp_path)
    expected = command("review", tmp_path, "--format", "json").json["payments"]
    assert [command("review", tmp_path, "--output", tmp_path / f"out.{ending}").code for _ in range(2)] == [
        0,
        0,
    ]
    ran = command("review", tmp_path, "--format", "json")
    assert (ran.code, ran.json["payments"]) == (0, expected)
    assert [problem["code"] for problem in ran.json["problems"] if problem["source"] == f"out.{ending}"] == [
        "own_output"
    ]


def test_totals_do_not_overflow():
    rows = ({"Pay_App": f"PA-{number}", "Amount_Held": "9999999999999.99"} for number in range(10_000))
    review = kit.review(load_sources([Source("a.csv", register(*rows).encode())], read_options()))
    assert summarise(review).held.money == "99,999,999,999,999,900.00"


@pytest.mark.skipif(sys.platform == "win32", reason="reads Unix permissions")
def test_an_export_is_written_beside_its_target_and_keeps_its_permissions(tmp_path):
    def parts():
        assert [path.is_file() for path in tmp_path.iterdir()] == [True, True]
        yield b"new"

    target = tmp_path / "out.csv"
    target.write_text("earlier")
    target.chmod(0o640)
    save(parts(), target)
    assert (list(tmp_path.iterdir()), target.read_text(), target.stat().st_mode & 0o777) == (
        [target],
        "new",
        0o640,
    )
