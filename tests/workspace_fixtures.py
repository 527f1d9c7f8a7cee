"""Fixtures for tests that import files into a workspace."""

import shutil
import time
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path

import pytest
import time_machine

HEADER = "Invoice,Vendor,Job,Project Manager,Amount Held,Hold Date,Hold Memo"


@pytest.fixture(scope="session")
def _saved_folders():
    return {}


@pytest.fixture
def once(home, tmp_path_factory, _saved_folders):
    """Runs a set-up that tests share, once. Later tests get a copy of the files that it left."""

    hours_early = iter([3, 2, 1])

    def once(steps):
        # A moved clock starts again in each test, so set-ups are dated before that start, and in their order.
        began = time.time() - 3600 * next(hours_early)
        folders = {"home": home, "working": Path.cwd()}
        if saved := _saved_folders.get(steps.__code__):
            for name, folder in folders.items():
                shutil.copytree(saved / name, folder, dirs_exist_ok=True)
            return
        with time_machine.travel(began) if time_machine.escape_hatch.is_travelling() else nullcontext():
            steps()
        saved = _saved_folders[steps.__code__] = tmp_path_factory.mktemp("saved")
        for name, folder in folders.items():
            shutil.copytree(folder, saved / name)

    return once


@pytest.fixture
def bring(command):
    """Imports these texts, as one export, into the default workspace."""

    def bring(*texts, flags=(), ending="txt"):
        paths = [Path(f"{number}.{ending}") for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return command("import", *paths, *flags)

    return bring


@pytest.fixture
def path(home):
    return home / "workspace.sqlite"


@pytest.fixture
def judged(command, path):
    """The workspace's payments by reference."""

    def judged(as_of="2027-03-20"):
        report = command("review", "--workspace", path, "--as-of", as_of, "--format", "json").json
        return {payment["application_ref"]: payment for payment in report["payments"]}

    return judged


@pytest.fixture
def clock():
    """Moves the clock to a morning in December 2026."""
    with time_machine.travel(datetime(2026, 12, 1, 9).astimezone().timestamp()) as traveller:
        yield lambda day: traveller.move_to(datetime(2026, 12, day, 9).astimezone().timestamp())


@pytest.fixture
def report(command):
    """Imports a hold report with these rows, as `HEADER` has them."""

    def report(*rows, flags=(), header=HEADER, file="report.csv"):
        Path(file).write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
        return command("import", file, "--regime", "standard", *flags)

    return report


@pytest.fixture
def tracker(command):
    def tracker(*rows, flags=("--source", "tracker"), header="Subcontractor,GL,WC,W-9", file="tracker.csv"):
        Path(file).write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
        return command("import", file, *flags)

    return tracker
