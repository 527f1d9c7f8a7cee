"""The table `listed`: an index of every import's payments, to follow one without reading each import."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import repeat
from typing import Any, NamedTuple

import pandas as pd

from kit.domain.columns import DATE
from kit.domain.imports import Import
from kit.domain.names import ref_key
from kit.domain.plain_values import python_tuples, python_values
from kit.domain.records import OFF_HOLD
from kit.link.parties.identity import IDENTITY_COLUMNS, Identity, pair_up, row_identities
from kit.link.parties.owners import reference_keys
from kit.read.mapping import Mapping
from kit.workspace.texts import Connect

Listed = tuple[Any, ...]  # a payment's values of `IDENTITY_COLUMNS`

_COLUMNS = ", ".join(IDENTITY_COLUMNS)
_IN_ANY_IMPORT = "import_id IN (SELECT id FROM imports)"  # so that the index is used
_HELD_WITH = f"""
SELECT reference, {_COLUMNS} FROM json_each(?) AS wanted CROSS JOIN listed
WHERE import_id = ? AND reference IS wanted.value AND is_held ORDER BY listed.rowid
"""


def add(connection: sqlite3.Connection, import_id: int, holds: pd.DataFrame) -> None:
    listed = holds[IDENTITY_COLUMNS].assign(
        hold_set_on=holds["hold_set_on"].dt.strftime("%Y-%m-%d"),
        reference=reference_keys(holds["application_ref"]),
        is_held=_is_held(holds),
    )
    names = ["import_id", *listed.columns]
    connection.executemany(
        f"INSERT INTO listed ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})",
        zip(repeat(import_id), *(python_values(listed[name]) for name in listed.columns)),
    )


def with_reference(connection: sqlite3.Connection, reference: str) -> dict[int, list[Listed]]:
    """By import, every payment with this reference."""
    query = (
        f"SELECT import_id, {_COLUMNS} FROM listed WHERE {_IN_ANY_IMPORT} AND reference = ? ORDER BY rowid"
    )
    found = defaultdict(list)
    for import_id, *row in connection.execute(query, [ref_key(reference)]):
        found[import_id].append(_listed(row))
    return dict(found)


class Reports(NamedTuple):
    """Every hold report so far, also those that were replaced. Their rows are read when they are needed."""

    imports: Sequence[Import]
    connect: Connect

    def first_listed(self, report: Import, holds: pd.DataFrame, mapping: Mapping) -> "pd.Series[date]":
        """For each hold, the first day of its source's unbroken run of imports that list it as held."""
        earlier = [one for one in self.imports if one.source == report.source and one.moment < report.moment]
        earlier.sort(key=lambda one: one.moment, reverse=True)
        held = holds[_is_held(holds)]
        history = self._held_in(earlier, set(python_values(reference_keys(held["application_ref"]))))
        own, *before = row_identities([list(python_tuples(held[IDENTITY_COLUMNS])), *history], mapping)
        # Two files of one import may list the same payment, so each identity is followed once.
        followed: dict[Identity, Identity] = dict(zip(own, own, strict=True))  # to how it was last seen
        since = dict.fromkeys(own, report.dated)
        for one, listed in zip(earlier, before, strict=True):
            payments, pairs = list(followed), pair_up(list(followed.values()), listed)
            followed = {payments[at]: listed[then] for at, then in pairs.items()}
            since |= dict.fromkeys(followed, one.dated)
        return pd.Series([since[one] for one in own], held.index, DATE).reindex(holds.index)

    def _held_in(self, imports: Sequence[Import], references: set[str | None]) -> list[list[Listed]]:
        """Each import's held payments, for those of these references that no import so far has lacked."""
        if not imports:
            return []
        history = []
        with self.connect() as connection:
            for one in imports:
                rows = connection.execute(_HELD_WITH, [json.dumps(list(references)), one.id]).fetchall()
                references = {row[0] for row in rows}
                history.append([_listed(row[1:]) for row in rows])
        return history


def _listed(row: Sequence[Any]) -> Listed:
    *values, held_on, is_retainage = row
    return *values, held_on and date.fromisoformat(held_on), bool(is_retainage)


def _is_held(holds: pd.DataFrame) -> "pd.Series[bool]":
    """A list of all unpaid bills may show one for weeks before it is held."""
    return ~holds["payment_state"].isin(OFF_HOLD)
