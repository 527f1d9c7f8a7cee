"""The SQLite file: its format, its migrations, and transactions that leave it whole."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from kit.errors import HoldReasonError
from kit.formats.environment import make_folder
from kit.workspace.format_1 import convert_imports, convert_settings
from kit.workspace.format_3 import upgrade_imports
from kit.workspace.snapshot import ChecksumError

APPLICATION_ID = 0x486F6C64  # "Hold"
_BUSY_SECONDS = 60
_SMALLEST_PAGE = 512

# Entry n takes a file from format n to n + 1. Never edit a released one: add the next.
MIGRATIONS: list[tuple[str | Callable[[sqlite3.Connection], None], ...]] = [
    (
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE imports (id INTEGER PRIMARY KEY, imported_at TEXT NOT NULL, files INTEGER NOT NULL,"
        " payments INTEGER NOT NULL)",
        "CREATE TABLE import_parts (import_id INTEGER NOT NULL REFERENCES imports, name TEXT NOT NULL,"
        " sha256 TEXT NOT NULL, parquet BLOB NOT NULL, PRIMARY KEY (import_id, name))",
        "CREATE TABLE log (id INTEGER PRIMARY KEY, recorded_at TEXT NOT NULL, recorded_by TEXT NOT NULL,"
        " kind TEXT NOT NULL, payee_name TEXT, project TEXT, subcontract TEXT, application_ref TEXT,"
        " item_ref TEXT, item_class TEXT, scope TEXT, flag_on_file TEXT, namesake TEXT,"
        " verified TEXT, flag TEXT,"
        " received TEXT, note TEXT, withdraws INTEGER UNIQUE REFERENCES log, policy TEXT)",
        "CREATE TRIGGER log_is_never_changed BEFORE UPDATE ON log"
        " BEGIN SELECT RAISE(ABORT, 'the review log is append-only'); END",
        "CREATE TRIGGER log_is_never_cut BEFORE DELETE ON log"
        " BEGIN SELECT RAISE(ABORT, 'the review log is append-only'); END",
    ),
    (
        "ALTER TABLE imports ADD COLUMN source TEXT NOT NULL DEFAULT 'main'",
        "ALTER TABLE imports ADD COLUMN dated TEXT",
        "ALTER TABLE imports ADD COLUMN imported_by TEXT",
        "ALTER TABLE imports ADD COLUMN is_hold_report INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE imports ADD COLUMN tables TEXT NOT NULL DEFAULT '[]'",
        "UPDATE imports SET dated = substr(imported_at, 1, 10)",
        "CREATE TABLE source_lines (import_id INTEGER NOT NULL REFERENCES imports, source TEXT NOT NULL,"
        " number INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (import_id, source, number))"
        " WITHOUT ROWID",
        # An index of each import's payments, so that one can be traced without reading every import.
        "CREATE TABLE listed (import_id INTEGER NOT NULL REFERENCES imports, reference TEXT, payee_name TEXT,"
        " payee_number TEXT, project TEXT, project_number TEXT, subcontract TEXT, application_ref TEXT,"
        " amount_cents INTEGER, hold_set_on TEXT)",
        "CREATE INDEX listed_by_reference ON listed (import_id, reference)",
        "CREATE TABLE originals (sha256 TEXT PRIMARY KEY, content BLOB NOT NULL)",
        "CREATE TABLE documents (key TEXT PRIMARY KEY, dated TEXT NOT NULL, made_at TEXT NOT NULL,"
        " reading TEXT NOT NULL)",
        # A day's figures for the trends. `edition` names the state that they were worked out from.
        "CREATE TABLE figures (day TEXT PRIMARY KEY, edition TEXT NOT NULL, content TEXT NOT NULL)",
        "ALTER TABLE settings RENAME TO old_settings",
        "CREATE TABLE settings (id INTEGER PRIMARY KEY, name TEXT NOT NULL, dated TEXT NOT NULL,"
        " made_at TEXT NOT NULL, value TEXT NOT NULL)",
        *(
            f"ALTER TABLE log ADD COLUMN {column}"
            for column in (
                *("payee_number TEXT", "project_number TEXT", "part TEXT", "period TEXT", "expires_on TEXT"),
                *("document TEXT", "reading TEXT", "amount_cents INTEGER", "amount_currency TEXT"),
                *("hold_set_on TEXT", "still_open TEXT", "chased_on TEXT", "promised_by TEXT"),
                "undoes INTEGER REFERENCES imports",
            )
        ),
        "CREATE INDEX log_by_import ON log (undoes) WHERE undoes IS NOT NULL",
        convert_imports,
        convert_settings,
        "DROP TABLE old_settings",
    ),
    (
        "CREATE TABLE letters (id INTEGER PRIMARY KEY, dated TEXT NOT NULL, made_at TEXT NOT NULL,"
        " reading TEXT NOT NULL)",
    ),
    (
        "DELETE FROM listed",
        "ALTER TABLE listed ADD COLUMN is_retainage INTEGER",
        "ALTER TABLE listed ADD COLUMN is_held INTEGER",
        "ALTER TABLE log ADD COLUMN supplier TEXT",
        "ALTER TABLE log ADD COLUMN is_retainage INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE log ADD COLUMN notes_read TEXT",
        *(
            f"ALTER TABLE log ADD COLUMN {column}"
            for column in ("no_expiry INTEGER", "first_listed TEXT", "hold_reason TEXT", "hold_cites TEXT")
        ),
        *(
            f"ALTER TABLE log ADD COLUMN {column}"
            for column in (
                *("released_cents INTEGER", "left_cents INTEGER", "joint_payee TEXT", "contact TEXT"),
                "is_for_payee INTEGER NOT NULL DEFAULT 0",
            )
        ),
        # When each release was first on a list for accounting.
        "CREATE TABLE handovers (entry INTEGER PRIMARY KEY REFERENCES log, made_at TEXT NOT NULL)",
        upgrade_imports,
        "DELETE FROM figures",  # the trends are worked out again, from each invoice's checklist
    ),
]


class WorkspaceError(HoldReasonError):
    """A workspace cannot be used, or refuses what was asked. It is left as it was."""


def damaged(path: Path, why: object) -> WorkspaceError:
    return WorkspaceError(
        f"{path}: the workspace is damaged ({why}). It was left untouched; restore a backup."
    )


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All of it happens, or none. A writer waits for any other."""
    try:
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection
            connection.execute("COMMIT")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:  # a table or column is gone
            raise damaged(path, error) from None
        failed = f"cannot be written ({error}). Nothing was changed" if write else f"cannot be read ({error})"
        raise WorkspaceError(
            f"{path}: the workspace {failed}. Check that the disk has room, that you may write there, and "
            "that no other program holds the file."
        ) from None
    except (sqlite3.DatabaseError, ChecksumError) as error:
        raise damaged(path, error) from None
    except ValidationError as error:
        raise damaged(path, f"a stored {error.title.lower()} cannot be read") from None


def start(path: Path) -> None:
    """Make an empty workspace beside `path` and then give it that name, unless another writer came first.

    So no workspace is ever seen half made, and a file of no bytes is always one that was damaged.
    """
    try:
        make_folder(path.parent)
        with TemporaryDirectory(dir=path.parent, prefix=".hold-reason-") as folder:
            new = Path(folder, path.name)
            _migrate(new)
            try:
                path.hardlink_to(new)
            except OSError:  # it exists by now, or this kind of disk has no links
                if not path.exists():
                    new.rename(path)
    except OSError as error:
        raise WorkspaceError(f"{path}: cannot be made ({error.strerror}). Check the path.") from None


def prepare(path: Path) -> None:
    """Refuse a file that is damaged, newer or not a workspace, and migrate an older one."""
    size = path.stat().st_size
    if not size:
        raise damaged(path, "the file is empty")
    if path.is_dir() or size < _SMALLEST_PAGE:  # SQLite would take one byte for an empty database
        raise _not_a_workspace(path)
    with transaction(path) as connection:
        is_older = _format(connection, path) < len(MIGRATIONS)
    if is_older:
        _migrate(path)


def _migrate(path: Path) -> None:
    with transaction(path, write=True) as connection:
        if (fault := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise damaged(path, " ".join(fault.split()))
        for steps in MIGRATIONS[_format(connection, path) :]:  # another writer may have come first
            for step in steps:
                if callable(step):
                    step(connection)
                else:
                    connection.execute(step)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    with suppress(OSError):  # another account's file, or a disk without permissions
        make_folder(path.parent)  # an earlier release left the data folder open to others
        path.chmod(0o600)  # it will hold documents, and some have tax numbers


def _format(connection: sqlite3.Connection, path: Path) -> int:
    application, version = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
    )
    is_new = not (application or version or connection.execute("SELECT 1 FROM sqlite_master").fetchone())
    if application != APPLICATION_ID and not is_new:
        raise _not_a_workspace(path)
    if version > len(MIGRATIONS):
        raise WorkspaceError(
            f"{path}: the workspace has format {version}, newer than the {len(MIGRATIONS)} that this version "
            "reads. It was left untouched; upgrade hold-reason."
        )
    return int(version)


def _not_a_workspace(path: Path) -> WorkspaceError:
    return WorkspaceError(
        f"{path}: is not a hold-reason workspace. It was left untouched; name another file."
    )
