"""Reading and writing the workspace's tables, within a transaction that the caller holds."""

import sqlite3
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from functools import lru_cache
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from kit.domain.documents import Document
from kit.domain.entries import Entry
from kit.domain.facts import Facts
from kit.domain.imports import Import, TableShape
from kit.domain.moments import Moment
from kit.workspace import listings, snapshot
from kit.workspace.database import WorkspaceError
from kit.workspace.texts import store_texts

Connection = sqlite3.Connection
Setting = Literal["policy", "mapping"]

_SHAPES = TypeAdapter(tuple[TableShape, ...])
_IMPORTS = """
SELECT *, (SELECT min(recorded_at) FROM log AS undo WHERE undoes = imports.id
           AND NOT EXISTS (SELECT 1 FROM log WHERE withdraws = undo.id)) AS undone_at
FROM imports ORDER BY id
"""


class KeptDocument(NamedTuple):
    document: Document
    moment: Moment  # that of the import which first brought it


def imports(connection: Connection) -> list[Import]:
    return [
        Import(
            id=row["id"],
            source=row["source"],
            dated=date.fromisoformat(row["dated"]),
            imported_at=datetime.fromisoformat(row["imported_at"]),
            imported_by=row["imported_by"],
            files=row["files"],
            payments=row["payments"],
            is_hold_report=bool(row["is_hold_report"]),
            tables=_SHAPES.validate_json(row["tables"]),
            undone_on=row["undone_at"] and datetime.fromisoformat(row["undone_at"]).date(),
        )
        for row in connection.execute(_IMPORTS)
    ]


def add_import(connection: Connection, new: Import, facts: Facts) -> int:
    values = {name: getattr(new, name) for name in ("source", "imported_by", "files", "payments")} | {
        "dated": new.dated.isoformat(),
        "imported_at": new.imported_at.isoformat(),
        "is_hold_report": new.is_hold_report,
        "tables": _SHAPES.dump_json(new.tables).decode(),
    }
    import_id = _insert(connection, "imports", values)
    snapshot.store(connection, import_id, facts)
    listings.add(connection, import_id, facts.holds)
    store_texts(connection, import_id, facts.texts)
    return import_id


def entries(connection: Connection) -> list[Entry]:
    rows = connection.execute("SELECT * FROM log ORDER BY id")
    names = tuple(column[0] for column in rows.description)
    return [_entry(names, tuple(row)) for row in rows]


@lru_cache(maxsize=1 << 15)  # the log is read again for each state and after each entry
def _entry(names: tuple[str, ...], row: tuple[object, ...]) -> Entry:
    return Entry.model_validate(dict(zip(names, row, strict=True)))


def entries_dated_after(connection: Connection, today: date) -> int:
    query = "SELECT count(*) FROM log WHERE verified > :today OR received > :today"
    return int(connection.execute(query, {"today": today.isoformat()}).fetchone()[0])


def append(connection: Connection, entry: Entry) -> Entry:
    try:
        entry_id = _insert(connection, "log", entry.model_dump(mode="json", exclude={"id"}))
    except sqlite3.IntegrityError:
        raise WorkspaceError(f"Entry {entry.withdraws} is already withdrawn.") from None
    return entry.model_copy(update={"id": entry_id})


def documents(connection: Connection) -> list[KeptDocument]:
    rows = connection.execute("SELECT * FROM documents ORDER BY rowid")
    return [KeptDocument(Document.model_validate_json(row["reading"]), _moment(row)) for row in rows]


def new_documents(kept: Sequence[KeptDocument], found: Sequence[Document]) -> list[Document]:
    """Those that are not stored yet, or that a model has now read. Of several with one key, the first."""
    known = {one.document.key: one.document for one in kept}
    new = []
    for key, one in reversed({one.key: one for one in reversed(found)}.items()):
        if (old := known.get(key)) is None:
            new.append(one)
        elif one.read_by == "model" != old.read_by:
            new.append(one.model_copy(update={"source": old.source, "received_on": old.received_on}))
    return new


def add_documents(
    connection: Connection, new: Sequence[Document], originals: Mapping[str, bytes], moment: Moment
) -> None:
    """Stores each reading, and the original file once, however many documents it holds."""
    for document in new:
        reading = as_received(document, moment.day).model_dump_json()
        connection.execute(
            "INSERT INTO documents VALUES (:key, :dated, :made_at, :reading)"
            " ON CONFLICT DO UPDATE SET reading = :reading",
            {"key": document.key, "reading": reading, **_columns(moment)},
        )
        if content := originals.get(document.sha256):
            connection.execute("INSERT OR IGNORE INTO originals VALUES (?, ?)", (document.sha256, content))


def as_received(document: Document, dated: date) -> Document:
    """A document that came in no e-mail was received on the date of the import that first brought it."""
    return document.model_copy(update={"received_on": document.received_on or dated})


def setting(connection: Connection, name: Setting, moment: Moment) -> str | None:
    """Its value at that moment. The first value also serves for imports that were dated before it."""
    rows = connection.execute("SELECT id, dated, made_at FROM settings WHERE name = ? ORDER BY id", (name,))
    made = [(row["id"], _moment(row)) for row in rows]
    if not made:
        return None
    chosen = max((number for number, since in made if since <= moment), default=made[0][0])
    value: str = connection.execute("SELECT value FROM settings WHERE id = ?", (chosen,)).fetchone()[0]
    return value


def change_setting(connection: Connection, name: Setting, value: str, since: Moment) -> None:
    if setting(connection, name, Moment(date.max)) != value:  # a repeated import writes nothing
        _insert(connection, "settings", {"name": name, "value": value, **_columns(since)})


def changes_made(connection: Connection) -> list[Moment]:
    """The moment of every entry, document, setting and letter, in order.

    A document that a model has read counts twice, since that reading may have replaced an earlier one.
    """
    rows = connection.execute(
        "SELECT substr(recorded_at, 1, 10) AS dated, recorded_at AS made_at FROM log"
        " UNION ALL SELECT dated, made_at FROM documents UNION ALL SELECT dated, made_at FROM settings"
        " UNION ALL SELECT dated, made_at FROM letters"
        " UNION ALL SELECT dated, made_at FROM documents WHERE json_extract(reading, '$.read_by') = 'model'"
    )
    return sorted(map(_moment, rows))


def _moment(row: sqlite3.Row) -> Moment:
    return Moment(date.fromisoformat(row["dated"]), datetime.fromisoformat(row["made_at"]))


def _columns(moment: Moment) -> dict[str, str]:
    return {"dated": moment.day.isoformat(), "made_at": moment.made_at.isoformat()}


def _insert(connection: Connection, table: str, values: Mapping[str, object]) -> int:
    statement = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    return connection.execute(statement, [*values.values()]).lastrowid or 0
