"""Records every call to a model, so that all threads and processes share one daily cap."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime

from kit.errors import HoldReasonError
from kit.formats.environment import make_folder, user_home
from kit.llm.calls import Attempt, Usage

FORMAT = 1

_TOKENS = tuple(Usage.model_fields)
_TABLE = f"""CREATE TABLE calls (
    id INTEGER PRIMARY KEY, day TEXT NOT NULL, started TEXT NOT NULL, provider TEXT NOT NULL,
    model TEXT NOT NULL, status INTEGER, seconds REAL, {", ".join(f"{name} INTEGER" for name in _TOKENS)}
)"""

# SQLite makes a waiting writer sleep and poll, so threads queue here instead.
_LOCK = threading.Lock()


class LedgerError(HoldReasonError):
    """A call cannot be counted, or would pass the cap, so it must not be made."""


class Ledger:
    """Stores only counts: no file name, text, reply or key."""

    def __init__(self) -> None:
        self.path = user_home() / "calls.sqlite"

    def reserve(self, provider: str, model: str, cap: int) -> int:
        """Count a call before it is made, so that a crash cannot hide it. Returns the entry's id."""
        today = date.today().isoformat()
        with self._transaction() as ledger:
            if ledger.execute("SELECT count(*) FROM calls WHERE day = ?", (today,)).fetchone()[0] >= cap:
                raise LedgerError(
                    f"Today's cap of {cap} model calls is reached. Raise MAX_CALLS_PER_DAY, or wait a day."
                )
            started = datetime.now().astimezone().isoformat(timespec="seconds")
            added = ledger.execute(
                "INSERT INTO calls (day, started, provider, model) VALUES (?, ?, ?, ?)",
                (today, started, provider, model),
            )
            return added.lastrowid or 0

    def record(self, entry: int, attempt: Attempt) -> None:
        values = {"status": attempt.status, "seconds": attempt.seconds, **dict(attempt.usage)}
        with self._transaction() as ledger:
            columns = ", ".join(f"{name} = :{name}" for name in values)
            ledger.execute(f"UPDATE calls SET {columns} WHERE id = :id", values | {"id": entry})

    def cancel(self, entry: int) -> None:
        """Give back a reserved call that never reached a model."""
        with self._transaction() as ledger:
            ledger.execute("DELETE FROM calls WHERE id = ?", (entry,))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            make_folder(self.path.parent)
            with _LOCK, closing(sqlite3.connect(self.path, timeout=30)) as ledger, ledger:
                ledger.execute("BEGIN IMMEDIATE")
                self._prepare(ledger)
                yield ledger
        except (OSError, sqlite3.Error) as error:
            raise LedgerError(
                f"The call ledger {self.path} cannot be used ({error}), so the daily cap cannot be kept. "
                "Move that file aside, or set HOLD_REASON_HOME to a folder that you can write to."
            ) from None

    def _prepare(self, ledger: sqlite3.Connection) -> None:
        found = ledger.execute("PRAGMA user_version").fetchone()[0]
        if found == 0:
            ledger.execute(_TABLE)
            ledger.execute("CREATE INDEX calls_by_day ON calls (day)")
            ledger.execute(f"PRAGMA user_version = {FORMAT}")
        elif found != FORMAT:
            raise LedgerError(f"The call ledger {self.path} is from a newer version. Upgrade hold-reason.")
