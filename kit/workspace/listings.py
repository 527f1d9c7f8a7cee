"""The table `listed`: an index of every import's payments, to follow one without reading each import."""

import sqlite3
from collections.abc import Collection
from datetime import date
from itertools import repeat
from typing import Any

import pandas as pd

from kit.domain import tables
from kit.domain.columns import DATE
from kit.domain.facts import HOLDS
from kit.domain.imports import Import
from kit.domain.names import ref_key
from kit.domain.plain_values import python_tuples, python_values
from kit.domain.records import OFF_HOLD
from kit.link.parties.identity import IDENTITY_COLUMNS, Identity, pair_up, row_identities
from kit.link.parties.owners import reference_keys
from kit.read.mapping import Mapping

# Some imports, each with the payments that it lists as held, as rows of `IDENTITY_COLUMNS`.
HeldIn = dict[Import, list[tuple[Any, ...]]]

_LISTED = {"import_id": "int64", **{name: HOLDS[name] for name in IDENTITY_COLUMNS}}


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


def with_reference(connection: sqlite3.Connection, reference: str) -> pd.DataFrame:
    """Every payment with this reference in any import: its `import_id`, and what it is recognised by."""
    condition = "import_id IN (SELECT id FROM imports) AND reference = ?"
    query = f"SELECT {', '.join(_LISTED)} FROM listed WHERE {condition} ORDER BY rowid"
    return tables.of_rows(_LISTED, [dict(row) for row in connection.execute(query, [ref_key(reference)])])


def held_in(connection: sqlite3.Connection, imports: Collection[Import]) -> HeldIn:
    query = f"SELECT {', '.join(IDENTITY_COLUMNS)} FROM listed WHERE import_id = ? AND is_held ORDER BY rowid"
    return {
        one: [
            (*values, held_on and date.fromisoformat(held_on), bool(is_retainage))
            for *values, held_on, is_retainage in connection.execute(query, [one.id])
        ]
        for one in imports
    }


def first_listed(kept: Import, holds: pd.DataFrame, history: HeldIn, mapping: Mapping) -> "pd.Series[date]":
    """For each hold, the date of the first in its source's unbroken run of imports that list it as held."""
    earlier = [one for one in history if one.source == kept.source and one.moment < kept.moment]
    earlier.sort(key=lambda one: one.moment, reverse=True)
    held = holds[_is_held(holds)]
    rows = list(python_tuples(held[IDENTITY_COLUMNS]))
    own, *before = row_identities([rows, *(history[one] for one in earlier)], mapping)
    # Two files of one import may list the same payment, so each identity is followed once.
    followed: dict[Identity, Identity] = dict(zip(own, own, strict=True))  # to how it was last seen
    since = dict.fromkeys(own, kept.dated)
    for one, listed in zip(earlier, before, strict=True):
        payments, pairs = list(followed), pair_up(list(followed.values()), listed)
        followed = {payments[at]: listed[then] for at, then in pairs.items()}
        since |= dict.fromkeys(followed, one.dated)
    return pd.Series([since[one] for one in own], held.index, DATE).reindex(holds.index)


def _is_held(holds: pd.DataFrame) -> "pd.Series[bool]":
    """A list of all unpaid bills may show one for weeks before it is held."""
    return ~holds["payment_state"].isin(OFF_HOLD)
