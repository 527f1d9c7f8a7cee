"""Migrating a workspace of format 3.

It kept each problem as one text, with the command's remedy inside. That is taken apart, so that the app can
give its own remedy. Each import also gains empty lists of jobs, contacts and notes, and is indexed again.
"""

import json
import re
import sqlite3
from typing import Any

from kit.domain.catalogue import code_of
from kit.domain.facts import Facts
from kit.workspace import listings, snapshot

_ADD_COLUMN = "Add one, or name it in a mapping."
_IGNORE_COLUMN = "If the column does not matter, remove it or map it to null."
_EXPLAIN = 'Retype it, or say what it means under "{}" in a mapping.'

# The remedies as the readers of formats 2 and 3 worded them, whatever the catalogue says today.
# "…" stands for the rest of a sentence.
_REMEDIES = [
    ("column_guessed", "A mapping can change this."),
    ("date_order", "Say how dates are written, with --date-order mdy or --date-order dmy."),
    ("date_order", "Give --date-order mdy or --date-order dmy."),
    ("date_order", "Correct them, or change --date-order."),
    ("file_unread.no_payment", "For a letter or another layout, try --reader auto."),
    ("model_unsupported.second_payment", "Use --reader rules or auto."),
    ("no_amount", "If it does, map it to amount_held."),
    (
        "no_check_date",
        'Add a "Last Verified" column, name one in a mapping, or record checks in a workspace.',
    ),
    ("no_hold_date.row", "Add the date, or give --as-of."),
    ("no_payee.no_column", _ADD_COLUMN),
    (
        "no_reasons.no_column",
        'Add a "Holding Payment" or "Reason for Hold" column, or name one in a mapping.',
    ),
    ("no_reference.no_column", _ADD_COLUMN),
    ("no_status.no_column", _ADD_COLUMN),
    ("release_date_unread", "If it is the day on which the hold was released, map it to released_on."),
    ("sheet_unread", "If it should be read, map its columns."),
    ("table_unread.headers", "Rename the columns, or name them with --mapping."),
    ("two_columns", "Remove one, or choose in a mapping."),
    ("unknown_cell.status", _EXPLAIN.format("statuses")),
    ("unknown_cell.status", 'Retype it, or say under "statuses" in a mapping….'),
    ("unknown_column", _IGNORE_COLUMN),
    ("unknown_column", "If it is none, remove it or map it to null."),
    (
        "unknown_column.reasons",
        'If so, map it to "reasons" under "columns" in a mapping. If not, map it to null.',
    ),
    ("unknown_column.reasons", 'If so, put "columns": …. If not, map it to null.'),
    ("unknown_word.state", _EXPLAIN.format("states")),
    ("unknown_word.state", 'Say under "states" in a mapping….'),
    ("unknown_word.status", _EXPLAIN.format("statuses")),
    ("unknown_word.status", 'Say under "statuses" in a mapping….'),
    ("unread_amount", "Map it to retainage, amount_paid or amount_due, or else to null."),
    ("unread_remark.column", _IGNORE_COLUMN),
]


def upgrade_imports(connection: sqlite3.Connection) -> None:
    for (import_id,) in connection.execute("SELECT id FROM imports").fetchall():
        remarks = json.loads(snapshot.checked_parts(connection, import_id, ["remarks"])["remarks"])
        remarks["problems"] = [_taken_apart(one) if "message" in one else one for one in remarks["problems"]]
        parts = {name: snapshot.parquet_of(getattr(Facts(), name)) for name in ("jobs", "contacts", "notes")}
        parts["remarks"] = json.dumps(remarks).encode()
        snapshot.store_parts(connection, import_id, parts)
        listings.add(connection, import_id, snapshot.load(connection, import_id).holds)


def _taken_apart(problem: dict[str, Any]) -> dict[str, Any]:
    message, code = problem.pop("message"), problem.pop("code")
    for kind, remedy in _REMEDIES:
        if code_of(kind) == code and (match := re.search(re.escape(remedy).replace("…", ".*?"), message)):
            found, postscript = message[: match.start()], message[match.end() :]
            return problem | {"found": found.strip(), "kind": kind, "postscript": postscript.strip()}
    return problem | {"found": message, "kind": f"{code}.as_stored"}  # a case to which no remedy is added
