"""Migrating a workspace of format 1.

It kept each import already linked, with a copy of each item under every payment. The copies become each
payment's own items, and the citations become references, so that linking them gives the same portfolio.
"""

import sqlite3

import pandas as pd

from kit.domain import tables
from kit.domain.entries import now
from kit.domain.facts import HOLDS, ITEMS, REASONS, Facts
from kit.domain.plain_values import python_rows
from kit.domain.problems import Problem
from kit.policy import Policy
from kit.workspace import snapshot

_PARTS = ("payments", "items", "citations", "problems", "texts")


def convert_imports(connection: sqlite3.Connection) -> None:
    for (import_id,) in connection.execute("SELECT id FROM imports").fetchall():
        parts = snapshot.checked_parts(connection, import_id, _PARTS)
        payments, items, citations, problems, texts = (snapshot.frame_of(parts[name]) for name in _PARTS)
        connection.execute("DELETE FROM import_parts WHERE import_id = ?", (import_id,))
        snapshot.store(connection, import_id, _facts(payments, items, citations, problems))
        lines = ((import_id, row["source"], row["position"] + 1, row["text"]) for row in python_rows(texts))
        connection.executemany("INSERT INTO source_lines VALUES (?, ?, ?, ?)", lines)


def convert_settings(connection: sqlite3.Connection) -> None:
    """Format 1 kept only the latest policy and mapping. The log has the policies before that."""
    first = connection.execute("SELECT min(imported_at) FROM imports").fetchone()[0]
    changes = connection.execute("SELECT recorded_at, policy FROM log WHERE kind = 'policy' ORDER BY id")
    history = [("policy", made_at, policy) for made_at, policy in changes]
    # A policy that came with the first import was logged a moment after that import's time.
    if first and history and history[0][1][:10] > first[:10]:
        history.insert(0, ("policy", first, Policy.load().to_json()))
    for name, value in connection.execute("SELECT name, value FROM old_settings").fetchall():
        changed_at = [made_at for changed, made_at, _ in history if changed == name]
        history.append((name, changed_at[-1] if changed_at else first or now().isoformat(), value))
    connection.executemany(
        "INSERT INTO settings (name, dated, made_at, value) VALUES (?, ?, ?, ?)",
        ((name, made_at[:10], made_at, value) for name, made_at, value in history),
    )


def _facts(
    payments: pd.DataFrame, items: pd.DataFrame, citations: pd.DataFrame, problems: pd.DataFrame
) -> Facts:
    reasons = citations.rename(
        columns={"payment": "hold", "item_ref": "reference", "record_unknown": "may_be_unread"}
    )
    return Facts(
        holds=tables.conformed(
            HOLDS, payments.assign(verification_regime_unknown=payments["verification_regime"].isna())
        ),
        items=tables.conformed(ITEMS, items.rename(columns={"payment": "hold", "item_class": "requirement"})),
        reasons=tables.conformed(REASONS, reasons),
        problems=tuple(
            Problem(row["source"], row["line"] and int(row["line"]), row["severity"], row["message"])
            for row in python_rows(problems)
        ),
    )
