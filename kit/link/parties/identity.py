"""Recognises the same payment in two imports, or in an import and a log entry or a letter."""

import sys
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Any, NamedTuple

import pandas as pd

from kit.domain.entries import Entry
from kit.domain.facts import HOLDS, OWNER
from kit.domain.names import invoice_key, number_key, ref_key
from kit.domain.plain_values import python_tuples
from kit.domain.tables import of_rows
from kit.link.parties.jobs import Jobs
from kit.link.parties.near_names import NearNames
from kit.link.parties.payees import Payees
from kit.read.mapping import Mapping
from kit.text.firms import loose_key

# The columns that a payment is recognised by.
IDENTITY_COLUMNS = [*OWNER, "amount_cents", "hold_set_on", "is_retainage"]
_NET_SHARES = (0.9, 0.95)  # of a gross amount, after the usual retainage
_ANY = object()  # in a key: whatever the value is, even a missing one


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
    return row_identities([list(python_tuples(frame[IDENTITY_COLUMNS])) for frame in frames], mapping)


def row_identities(tables: Sequence[Sequence[tuple[Any, ...]]], mapping: Mapping) -> list[list[Identity]]:
    """Likewise, for rows with the values of `IDENTITY_COLUMNS`."""
    rows: list[tuple[Any, ...]] = [(str(at), *row) for at, table in enumerate(tables) for row in table]
    found = iter(_identities(rows, Jobs({row[3:5] for row in rows}, mapping.jobs), mapping))
    return [list(islice(found, len(table))) for table in tables]


def _identities(rows: Sequence[tuple[Any, ...]], jobs: Jobs, mapping: Mapping) -> list[Identity]:
    """Each row has its table's name, and then `IDENTITY_COLUMNS`."""
    payees = Payees((row[:3] for row in rows), mapping.payees)
    return [
        Identity(
            payees.of_spelling.get((table, name, vendor)),
            jobs.key(project, number),
            contract and number_key(contract),
            reference and ref_key(reference),
            cents,
            held_on,
            is_retainage,
        )
        for table, name, vendor, project, number, contract, reference, cents, held_on, is_retainage in rows
    ]


def pair_up(one: Sequence[Identity], other: Sequence[Identity]) -> dict[int, int]:
    """From positions in `one` to positions in `other`. No payment is paired twice."""
    pairs: dict[int, int] = {}
    invoices = {payment.invoice for payment in one}  # every test compares the invoice
    candidates = {at for at, payment in enumerate(other) if payment.invoice in invoices}
    for compared, stated in _TESTS:
        if len(pairs) == min(len(one), len(candidates)):
            break
        free: defaultdict[tuple[object, ...] | None, deque[int]] = defaultdict(deque)
        for at in sorted(candidates.difference(pairs.values())):
            free[_key(other[at], compared, stated)].append(at)
        free.pop(None, None)
        for at in sorted(set(range(len(one))) - pairs.keys()):
            alike = free.get(_key(one[at], compared, stated))
            if alike and not _on_two_subcontracts(one[at], other[alike[0]]):
                pairs[at] = alike.popleft()
    return pairs


def same_payments(one: pd.DataFrame, other: pd.DataFrame, mapping: Mapping) -> dict[int, int]:
    return pair_up(*identities([one, other], mapping))


class InvoiceIndex:
    """Finds the holds that a letter's hold may be. Each is known by its position in `holds`.

    Letters shorten names and leave values out, so an equal amount can make up for either.
    """

    def __init__(self, holds: pd.DataFrame, mapping: Mapping) -> None:
        rows = list(python_tuples(holds[["source", *IDENTITY_COLUMNS]]))
        self._names, self._projects = [row[1] for row in rows], [row[3:5] for row in rows]
        self._jobs = Jobs(set(self._projects), mapping.jobs)
        self._holds = [
            one._replace(payee=one.payee if name else None, invoice=invoice_key(one.invoice or "") or None)
            for one, name in zip(_identities(rows, self._jobs, mapping), self._names, strict=True)
        ]
        self._payees = _PayeeNames(zip(self._names, (one.payee for one in self._holds), strict=True))
        invoices = [(row[0], *one[:2], one.invoice) for row, one in zip(rows, self._holds, strict=True)]
        progress = {invoices[at]: at for at, one in enumerate(self._holds) if not one.is_retainage}
        self._progress_line = {
            at: progress.get(invoices[at]) for at, one in enumerate(self._holds) if one.is_retainage
        }
        self._filed: defaultdict[tuple[object, ...], list[int]] = defaultdict(list)

    def add(self, at: int) -> None:
        """Lets a hold be found. A retainage line leads to its invoice's progress line."""
        payee, _, _, invoice, cents, *_ = self._holds[at]
        if (line := self._progress_line.get(at, at)) is not None:
            for key in (
                (payee, invoice, cents),
                (_ANY, invoice, cents),
                (payee, _ANY, cents),
                (payee, invoice, _ANY),
                (payee, _ANY, _ANY),
            ):
                self._filed[key].append(line)

    def like(self, at: int) -> list[int]:
        """The holds that were added and fit this one, in order."""
        found = {other for key in self._tests(at) for other in self._filed.get(key, ())}
        return sorted(other for other in found if not self._on_two_jobs(at, other))

    def of_payee(self, at: int) -> list[int]:
        """For a hold with no invoice number, the others of its payee that it could be."""
        payee, _, _, invoice, *_ = self._holds[at]
        found = () if invoice or payee is None else self._filed.get((payee, _ANY, _ANY), ())
        return sorted({other for other in found if not self._on_two_jobs(at, other)})

    def _tests(self, at: int) -> Iterator[tuple[object, ...]]:
        """Each payee, invoice and amount that would make another hold this one."""
        payee, _, _, invoice, cents, *_ = self._holds[at]
        if payee is not None and invoice:
            yield from ((one, invoice, _ANY) for one in self._payees.shorter_or_longer(self._names[at]))
        if cents is None:
            return
        if payee is not None and invoice:
            yield from ((one, invoice, cents) for one in self._payees.near(self._names[at]))
            yield from [(None, invoice, cents), (payee, None, cents)]
        elif invoice:
            yield _ANY, invoice, cents
        elif payee is not None:
            yield from ((payee, _ANY, net) for net in (cents, *(round(cents * kept) for kept in _NET_SHARES)))

    def _on_two_jobs(self, at: int, other: int) -> bool:
        (project, number), theirs = self._projects[at], self._projects[other]
        job = number or project
        return bool(job and any(theirs)) and self._jobs.is_job(job, *theirs) is False


class _PayeeNames:
    """The payees that a name may stand for."""

    def __init__(self, named: Iterable[tuple[str | None, int | None]]) -> None:
        self._payees: defaultdict[str, set[int | None]] = defaultdict(set)
        names = []
        for name, payee in dict.fromkeys(named):
            if name:
                self._payees[loose_key(name)].add(payee)
                names.append(name)
        self._keys, self._near = sorted(self._payees), NearNames(names)

    def shorter_or_longer(self, name: str) -> set[int | None]:
        key = loose_key(name)
        longer = self._keys[bisect_left(self._keys, key) : bisect_left(self._keys, key + chr(sys.maxunicode))]
        return self._of([*(key[:length] for length in range(1, len(key))), *longer])

    def near(self, name: str) -> set[int | None]:
        return self._of(map(loose_key, self._near.near(name)))

    def _of(self, keys: Iterable[str]) -> set[int | None]:
        return {payee for key in keys for payee in self._payees.get(key, ())}


def _key(payment: Identity, compared: Sequence[str], stated: Sequence[str]) -> tuple[object, ...] | None:
    if any(getattr(payment, name) is None for name in stated):
        return None
    return tuple(getattr(payment, name) for name in compared)


def _on_two_subcontracts(one: Identity, other: Identity) -> bool:
    return bool(one.contract and other.contract and one.contract != other.contract)
