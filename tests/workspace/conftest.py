from pathlib import Path

import pytest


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
