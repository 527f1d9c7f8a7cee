"""A cache that makes a payment's history quick.

A history gives the payment's verdict and checklist, its *standing*, after each import, document and entry.
Working those out means linking the workspace once for each, so they are stored as each is recorded.
"""

from collections.abc import Set
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from kit.decide.review import Review, review
from kit.domain.imports import in_force
from kit.domain.moments import Moment
from kit.errors import HoldReasonError
from kit.link.parties.identity import IDENTITY_COLUMNS
from kit.link.portfolio import Portfolio
from kit.views.standings import standings
from kit.workspace import snapshot
from kit.workspace.database import transaction
from kit.workspace.editions import Editions
from kit.workspace.workspace import Workspace


class KeptStanding(NamedTuple):
    payment: tuple[Any, ...]  # the values of `IDENTITY_COLUMNS`
    standing: str  # a `Standing`, as JSON


class _Place(NamedTuple):
    """Standings are stored as a further part of the newest import in force."""

    import_id: int
    name: str


def keep_standings(workspace: Workspace, moment: Moment, only: Set[int | str | None] | None = None) -> None:
    """Of every payment, or `only` of those that these entry numbers and document keys bear on."""
    with suppress(HoldReasonError):  # a history can do without them
        if not (place := _place(workspace.editions(), moment)):
            return
        portfolio = workspace.linked(moment, moment.day).portfolio
        if len(portfolio := portfolio if only is None else _concerned(portfolio, only)):
            table = _table(review(portfolio, as_of=moment.day))
            with transaction(workspace.path, write=True) as connection:
                snapshot.store_parts(connection, place.import_id, {place.name: table})


def _concerned(portfolio: Portfolio, events: Set[int | str | None]) -> Portfolio:
    """With the other payments that have their references, so that none is taken for another."""
    found = [at for at, own in portfolio.entries.items() if any(entry.id in events for entry in own)]
    found += [at for at, keys in portfolio.documents_on.items() if not events.isdisjoint(keys)]
    references = portfolio.reference_keys
    return portfolio.take(np.flatnonzero(references.isin(references.take(found))))


def _table(result: Review) -> bytes:
    portfolio = result.portfolio
    said = [one.model_dump_json() for part in result.parts() for one in standings(part)]
    table = portfolio.payments[IDENTITY_COLUMNS].assign(reference=portfolio.reference_keys, standing=said)
    return snapshot.parquet_of(table)


def kept_standings(
    workspace: Workspace, editions: Editions, moment: Moment, reference: str
) -> list[KeptStanding]:
    """Of the payments with this reference key. There are none if what was known then has changed since."""
    if place := _place(editions, moment):
        with transaction(workspace.path) as connection, suppress(snapshot.ChecksumError):
            part = snapshot.checked_parts(connection, place.import_id, [place.name])[place.name]
            return [
                KeptStanding(tuple(row[name] for name in IDENTITY_COLUMNS), row["standing"])
                for row in snapshot.rows_with(part, "reference", reference)
            ]
    return []


def _place(editions: Editions, moment: Moment) -> _Place | None:
    imports = [one.id for one in in_force(editions.imports, moment)]
    return _Place(max(imports), f"standings {moment.day} {editions.at(moment)}") if imports else None
