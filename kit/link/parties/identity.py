"""Recognises the same payment in two imports, or in an import and a log entry."""

from collections import defaultdict, deque
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import pandas as pd

from kit.domain.entries import Entry
from kit.domain.facts import HOLDS, OWNER
from kit.domain.names import number_key, ref_key
from kit.domain.plain_values import python_tuples
from kit.domain.tables import of_rows
from kit.link.parties.jobs import Jobs
from kit.link.parties.payees import Payees, Spelling
from kit.read.mapping import Mapping

# The columns that a payment is recognised by.
IDENTITY_COLUMNS = [*OWNER, "amount_cents", "hold_set_on", "is_retainage"]


class Identity(NamedTuple):
    payee: int | None
    job: str | None
    contract: str | None
    invoice: str | None
    cents: int | None
    held_on: date | None
    is_retainage: bool


# Each test has the values that must agree, and those of them that may not be missing. The surest is first.
_TESTS = [
    (("payee", "job", "invoice", "contract", "cents"), ("invoice",)),  # also retainage that is left alone
    (("payee", "job", "invoice", "contract", "is_retainage"), ("invoice",)),
    (("payee", "job", "invoice", "is_retainage"), ("invoice",)),  # one export has no subcontracts
    (("payee", "job", "invoice", "cents", "held_on"), ()),  # it has no invoice number
    (("payee", "invoice", "cents", "held_on"), ("invoice", "cents", "held_on")),  # the job was renamed
    (("job", "invoice", "cents", "held_on"), ("invoice", "cents", "held_on")),  # the payee was renamed
]


def entry_payments(entries: Sequence[Entry]) -> pd.DataFrame:
    """For each log entry, the payment that it was made on, with the columns `IDENTITY_COLUMNS`."""
    rows = [{name: getattr(entry, name) for name in IDENTITY_COLUMNS} for entry in entries]
    return of_rows({name: HOLDS[name] for name in IDENTITY_COLUMNS}, rows)


def identities(frames: Sequence[pd.DataFrame], mapping: Mapping) -> list[list[Identity]]:
    """Each frame's payments, as keys that can be compared across frames. A frame needs `IDENTITY_COLUMNS`."""
    rows = [list(python_tuples(frame[IDENTITY_COLUMNS])) for frame in frames]
    spellings = [[Spelling(str(at), *row[:2]) for row in own] for at, own in enumerate(rows)]
    payees = Payees((one for own in spellings for one in own), mapping.payees)
    projects = {row[2:4] for own in rows for row in own}
    jobs = Jobs(projects, mapping.jobs)
    job_keys = {written: jobs.key(*written) for written in projects}
    return [
        [
            Identity(
                payees.of_spelling.get(spelling),
                job_keys[project, number],
                contract and number_key(contract),
                reference and ref_key(reference),
                cents,
                held_on,
                is_retainage,
            )
            for spelling, (_, _, project, number, contract, reference, cents, held_on, is_retainage) in zip(
                own_spellings, own, strict=True
            )
        ]
        for own_spellings, own in zip(spellings, rows, strict=True)
    ]


def pair_up(one: Sequence[Identity], other: Sequence[Identity]) -> dict[int, int]:
    """From positions in `one` to positions in `other`. No payment is paired twice."""
    pairs: dict[int, int] = {}
    for compared, stated in _TESTS:
        free: defaultdict[tuple[object, ...] | None, deque[int]] = defaultdict(deque)
        for at in sorted(set(range(len(other))) - set(pairs.values())):
            free[_key(other[at], compared, stated)].append(at)
        free.pop(None, None)
        for at in sorted(set(range(len(one))) - pairs.keys()):
            alike = free.get(_key(one[at], compared, stated))
            if alike and not _on_two_subcontracts(one[at], other[alike[0]]):
                pairs[at] = alike.popleft()
    return pairs


def same_payments(one: pd.DataFrame, other: pd.DataFrame, mapping: Mapping) -> dict[int, int]:
    return pair_up(*identities([one, other], mapping))


def _key(payment: Identity, compared: Sequence[str], stated: Sequence[str]) -> tuple[object, ...] | None:
    if any(getattr(payment, name) is None for name in stated):
        return None
    return tuple(getattr(payment, name) for name in compared)


def _on_two_subcontracts(one: Identity, other: Identity) -> bool:
    return bool(one.contract and other.contract and one.contract != other.contract)
