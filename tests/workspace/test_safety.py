import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date
from functools import partial

import pytest

import kit
from kit import resources
from kit.app.actions.importing import keep
from kit.app.actions.preview import preview
from kit.app.files.loading import read_options, read_sources
from kit.domain.moments import Moment
from kit.read.mapping import Mapping
from kit.read.sources import find_sources
from kit.workspace import database
from kit.workspace.history import History
from kit.workspace.snapshot import frame_of
from kit.workspace.workspace import Workspace
from tests.holds import FIXTURES, SAMPLE
from tests.rows import ASHGILL, ORRELL, dated

VERSION_1 = FIXTURES / "workspace-format-1.sqlite"
DOCUMENTS = FIXTURES / "contractor/week2/received"

# Stops with the import written but not committed, and so much of it that it has reached the file.
STALLED = """
import sqlite3, sys, time
from kit.cli import main

class Stalling(sqlite3.Connection):
    def executemany(self, statement, rows):
        self.execute("PRAGMA cache_size = 1")
        if super().executemany(statement, rows).rowcount > 0:
            print("written", flush=True)
            time.sleep(600)

connect = sqlite3.connect
sqlite3.connect = lambda *arguments, **options: connect(*arguments, factory=Stalling, **options)
main()
"""
WRITER = """
import sys
from pathlib import Path
from kit.domain.entries import Entry
from kit.workspace.workspace import Workspace

print("ready", flush=True)
input()
workspace = Workspace(Path(sys.argv[1]), create=True)
for number in range(40):
    workspace.append(Entry(kind="review", recorded_by=sys.argv[2], note=str(number)))
"""


def python(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(
        command, cwd=resources.ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


@pytest.fixture
def sample_imported(bring, once):
    once(lambda: bring(SAMPLE))


@pytest.mark.slow
@pytest.mark.usefixtures("sample_imported")
def test_a_process_killed_during_an_import_loses_nothing(command, judged, path):
    command("record", "PA-2027-0412", "CI-81001", "--received", "today", "--by", "Site office")
    before, content = judged(), path.read_bytes()
    with python(STALLED, "import", resources.SAMPLE_CORPUS, DOCUMENTS, "--workspace", path) as importer:
        assert "written\n" in importer.stdout
        importer.kill()
    assert path.read_bytes() != content
    assert judged() == before
    assert "2 new documents" in command("import", resources.SAMPLE_CORPUS, DOCUMENTS).out
    assert len(judged()) == 50


@pytest.mark.slow
def test_two_writers_lose_no_entry(path):
    with python(WRITER, path, "one") as one, python(WRITER, path, "two") as two:
        assert one.stdout.readline() == two.stdout.readline() == "ready\n"
        for writer in (one, two):
            print(file=writer.stdin, flush=True)
    assert (one.returncode, two.returncode) == (0, 0)
    assert len({(entry.recorded_by, entry.note) for entry in Workspace(path).entries()}) == 80


def sql(statement):
    def change(path):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(statement)

    return change


FAULTS = {
    "newer": (sql("PRAGMA user_version = 99"), "upgrade"),
    "another program's": (sql("PRAGMA application_id = 0"), "not a hold-reason workspace"),
    "no bytes": (lambda path: path.write_bytes(b""), "the file is empty"),
    "one byte": (lambda path: path.write_bytes(b"x"), "not a hold-reason workspace"),
    "text": (lambda path: path.write_text(SAMPLE), "damaged"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
    "a changed import": (sql("UPDATE import_parts SET parquet = x'00' WHERE name = 'items'"), "checksum"),
    "a lost table": (sql("DROP TABLE settings"), "damaged"),
}


@pytest.mark.parametrize(("spoil", "said"), FAULTS.values(), ids=FAULTS)
@pytest.mark.usefixtures("sample_imported")
def test_a_corrupt_or_newer_file_is_refused_and_left_untouched(command, path, spoil, said):
    spoil(path)
    content = path.read_bytes()
    for arguments in (
        ["review"],
        ["import", "0.txt"],
        ["record", "PA-2027-0412", "COI", "--note", "x", "--by", "y"],
    ):
        ran = command(*arguments, "--workspace", path)
        assert (ran.code, said in ran.err) == (2, True)
    assert path.read_bytes() == content


def assert_whole(path, judged):
    workspace = Workspace(path)
    assert [found.payments for found in workspace.imports()] == [4, 4]
    assert [entry.kind for entry in workspace.entries()] == ["review", "review", "withdrawal", "policy"]
    assert workspace.policy().window("bond_rider") == 75
    assert workspace.mapping().regime == "standard"
    assert len(History(workspace).changes().lines["no_longer_listed"]) == 3
    assert "Orrell Glazing (PAY-5108)" in workspace.portfolio().texts["hold-file.txt"]
    verdicts = {reference: payment["well_founded"] for reference, payment in judged().items()}
    assert verdicts == {"PA-2027-0412": True, "1181": True, "2207": False, "3340": False}


def test_a_format_1_workspace_opens_whole(path, judged):
    shutil.copy(VERSION_1, path)
    assert_whole(path, judged)


def test_a_migration_runs_once_and_keeps_everything(path, judged, monkeypatch):
    shutil.copy(VERSION_1, path)
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, ("CREATE TABLE later (x)",)])
    assert_whole(path, judged)
    sql("INSERT INTO later VALUES (1)")(path)


def test_a_migration_that_fails_changes_nothing(path, monkeypatch):
    shutil.copy(VERSION_1, path)
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, ("DROP TABLE settings", "not SQL")])
    with pytest.raises(database.WorkspaceError):
        Workspace(path)
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_a_migration_that_meets_a_damaged_import_changes_nothing(path):
    shutil.copy(VERSION_1, path)
    sql("UPDATE import_parts SET parquet = x'00' WHERE name = 'texts' AND import_id = 2")(path)
    content = path.read_bytes()
    with pytest.raises(database.WorkspaceError, match="import 2"):
        Workspace(path)
    assert path.read_bytes() == content


@pytest.mark.slow
def test_a_process_killed_during_a_migration_loses_nothing(path, judged):
    shutil.copy(VERSION_1, path)
    with python(STALLED, "log", "--workspace", path) as migrating:
        assert migrating.stdout.readline() == "written\n"
        migrating.kill()
    sql("SELECT * FROM log")(path)  # whoever opens it next rolls the journal back
    assert path.read_bytes() == VERSION_1.read_bytes()
    assert_whole(path, judged)


@pytest.mark.parametrize("released", [VERSION_1, FIXTURES / "released/workspace.sqlite"])
def test_a_migration_keeps_every_payment_entry_and_source_line(path, released):
    shutil.copy(released, path)
    with closing(sqlite3.connect(path)) as connection:
        (entries,) = connection.execute("SELECT count(*) FROM log").fetchone()
        parts = connection.execute("SELECT import_id, name, parquet FROM import_parts").fetchall()
    then = {(number, name): frame_of(content) for number, name, content in parts}
    workspace = Workspace(path)
    assert (len(workspace.entries()), len(workspace.imports())) == (entries, 2)
    for kept in workspace.imports():
        facts = workspace.imported(kept)
        for column in ("application_ref", "amount_cents"):
            assert facts.holds[column].tolist() == then[kept.id, "payments"][column].tolist()
        lines = then[kept.id, "texts"].groupby("source")["text"].agg(list).to_dict()
        assert {source: list(text) for source, text in facts.texts.items()} == lines


@pytest.mark.slow
@pytest.mark.usefixtures("sample_imported")
def test_a_full_disk_loses_nothing_and_keeps_no_half_of_an_import(command, path, monkeypatch):
    content, connect = path.read_bytes(), sqlite3.connect

    def with_little_room(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute(f"PRAGMA max_page_count = {len(content) // 4096 + 12}")
        return connection

    files = FIXTURES / "contractor/week2"
    with monkeypatch.context() as patched:
        patched.setattr(sqlite3, "connect", with_little_room)
        ran = command("import", files, "--regime", "standard")
    assert (ran.code, "the disk has room" in ran.err, path.read_bytes()) == (2, True, content)
    assert "2 new documents" in command("import", files, "--regime", "standard").out


def test_two_imports_that_overlap_keep_both_with_their_documents_answers_and_policy(path):
    def previewed(file, word, source):
        mapping = Mapping.empty().with_answer("statuses", word, "expired")
        files = [FIXTURES / file, DOCUMENTS]
        return preview(path, read_sources(find_sources(files), read_options(mapping=mapping)), source)

    workspace = Workspace(path, create=True)
    one, other = previewed("register.csv", "Gone", "north"), previewed("hold-file.txt", "Out", "south")
    workspace.set_policy(workspace.policy().with_window("COI", 5), "Site office")
    assert [keep(own, "Site office").documents for own in (one, other)] == [2, 0]
    state = workspace.state()
    assert (len(state.imported), state.mapping.statuses.keys()) == (2, {"Gone", "Out"})
    assert state.policy.window("certificate_of_insurance") == 5
    assert all(workspace.original(kept.document.sha256) for kept in state.documents)


def test_a_migration_keeps_the_policy_of_each_day(path):
    shutil.copy(VERSION_1, path)
    sql("UPDATE imports SET imported_at = '2020-01-06T09:00:00+00:00' WHERE id = 1")(path)
    workspace = Workspace(path)
    assert workspace.state(Moment(date(2020, 1, 6))).policy == kit.Policy.load()
    assert workspace.policy().window("bond_rider") == 75


@pytest.mark.slow
@pytest.mark.parametrize("fails_from", range(5))
def test_the_message_is_true_whenever_the_disk_fills(report, command, path, monkeypatch, fails_from):
    """The disk fails from the import's own transaction on, or from one of those after it."""
    report(ORRELL, flags=dated(1))
    begun = []

    class Failing(sqlite3.Connection):
        def execute(self, statement, *values):
            if statement == "BEGIN IMMEDIATE" or (begun and statement == "BEGIN"):
                begun.append(statement)
            if statement == "COMMIT" and len(begun) > fails_from**2:
                error = sqlite3.OperationalError("database or disk is full")
                error.sqlite_errorcode = sqlite3.SQLITE_FULL
                raise error
            return super().execute(statement, *values)

    with monkeypatch.context() as patched:
        patched.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Failing))
        ran = report(ORRELL, ASHGILL, flags=dated(8))
    is_kept = len(Workspace(path).imports()) == 2
    assert is_kept == (fails_from > 0)
    assert ("Nothing was changed" in ran.err) != is_kept
    assert ("was kept" in ran.err or "Imported" in ran.out) == is_kept
