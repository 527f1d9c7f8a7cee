"""No tax number is stored or exported, and the data folder is private. Every number here is invented."""

import io
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from kit.formats.environment import make_folder
from kit.text.tax_numbers import masked_name, masked_text
from kit.workspace.workspace import Workspace
from tests.link.documents.files import certificate_pdf, email
from tests.rows import BY, ORRELL

NUMBER = re.compile(r"444\D?55\D?6666")
TYPED = [
    *("SSN 444-55-6666", "444-55-6666", "SS 444556666", "SS# 444 55 6666", "SS444556666"),
    *("S.S. 444.55.6666", "ssn-444-55-6666", "soc sec 444556666"),
]


@pytest.mark.parametrize("text", TYPED)
def test_a_typed_number_is_masked(text):
    assert not NUMBER.search(masked_text(text))


@pytest.mark.parametrize(
    "text", ["PA-444-55-6666", "invoice 444556666", "business 444556666", "SS 2026-12-01"]
)
def test_a_reference_or_a_date_is_not_masked(text):
    assert masked_text(text) == text


@pytest.mark.parametrize("name", ["scan 2026-12-01 1.pdf", "IMG_20261201_093000.jpg", "SKM_C36826111914.pdf"])
def test_an_ordinary_files_name_is_not_masked(name):
    assert masked_name(name) == name


@pytest.mark.slow
def test_no_number_is_stored_or_exported_from_a_note_a_cell_or_a_files_name(report, command, path):
    report(
        ORRELL, "202,Bo Reed 444-55-6666,Quay,SS444556666,5.00,444-55-6666,W-9", file="holds 444-55-6666.csv"
    )
    archive = io.BytesIO()
    with ZipFile(archive, "w") as inside:
        inside.writestr("Reed 444 55 6666.pdf", certificate_pdf("Bo Reed"))
    files = {
        "W9_444556666.pdf": certificate_pdf("Kell Paving"),
        "W9_444556667.pdf": certificate_pdf("Ashgill Roofing"),
        "week.zip": archive.getvalue(),
        "mail.eml": email("Attached", **{"W9-444-55-6666": certificate_pdf()}),
    }
    for name, content in files.items():
        Path(name).write_bytes(content)
    command("import", *files)
    sources = [one.document.source for one in Workspace(path).portfolio().documents]
    assert {"W9_•••••••••.pdf", "W9_••••••••• (2).pdf"} < set(sources)

    note = "; ".join(TYPED)
    for arguments in (
        ["record", "101", "--note", note],
        ["chased", "Orrell Glazing", "--note", note],
        ["release", "101", "--note", note],
        ["correct", "Reed 444 55 6666.pdf", "--payee", "Bo Reed SS 444556666"],
        ["reject", "W9_444556666.pdf", "--reason", note],
        ["withdraw", "1", "--note", note],
    ):
        assert command(*arguments, *BY).code == 0
    exports = (
        ["log", "--csv"],
        ["releases"],
        ["queue", "--all", "--format", "json"],
        ["review", "--workspace", path, "--format", "json"],
    )
    with closing(sqlite3.connect(path)) as connection:
        texts = [*connection.iterdump(), *(command(*arguments).out for arguments in exports)]
    assert [text[:200] for text in texts if NUMBER.search(text)] == []


@pytest.mark.skipif(sys.platform == "win32", reason="reads Unix permissions")
@pytest.mark.parametrize(("before", "after"), [(None, 0o700), (0o755, 0o700), (0o1777, 0o1777)])
def test_the_data_folder_is_its_owners_alone(tmp_path, monkeypatch, before, after):
    home = tmp_path / "data"
    monkeypatch.setenv("HOLD_REASON_HOME", str(home))
    if before:
        home.mkdir()
        home.chmod(before)
    Workspace(home / "workspace.sqlite", create=True)
    assert home.stat().st_mode & 0o7777 == after


@pytest.mark.skipif(sys.platform == "win32", reason="reads Unix permissions")
def test_a_folder_elsewhere_keeps_its_permissions(tmp_path):
    tmp_path.chmod(0o755)
    make_folder(tmp_path)
    assert tmp_path.stat().st_mode & 0o777 == 0o755
