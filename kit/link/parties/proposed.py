"""The payments of a check run: which holds they are, and whether their payees and jobs are on file."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from kit.domain.columns import Bools, as_text
from kit.domain.names import invoice_key
from kit.domain.plain_values import named_rows, python_values
from kit.domain.records import OFF_HOLD
from kit.link.context import Context
from kit.link.parties.identity import InvoiceIndex
from kit.link.parties.owners import Owners

# What a check run may leave out, and another report may say of the same invoice.
_DETAILS = [
    "job",
    "project",
    "project_number",
    "contract",
    "description",
    "period",
    "pay_type",
    "invoice_date",
]


class Proposed(NamedTuple):
    """Payments are known by their positions among the holds, and in a portfolio by their ids."""

    own: int
    holds: Sequence[int]  # the holds on the same invoice
    possible: Sequence[int]  # holds that may be on it, under another number or none
    payee_on_file: bool
    job_on_file: bool  # also where it names no job


class _ProposedRow(NamedTuple):
    payee: int | None
    job: str | None
    project: str | None
    project_number: str | None
    number: str | None
    amount_cents: int | None
    invoice_date: date | None
    is_retainage: bool
    payment_state: str | None

    @property
    def may_be_held(self) -> bool:
        return self.payment_state not in OFF_HOLD


def with_proposed(
    holds: pd.DataFrame, owners: Owners, context: Context
) -> tuple[pd.DataFrame, list[Proposed]]:
    """An invoice that is on hold is judged as that hold. Any other is judged as a hold with no reason."""
    is_run = holds["source"].isin(context.check_run).to_numpy()
    finder = _Finder(holds, is_run, owners, context)
    rows, same = finder.rows, {at: finder.same_invoice(at) for at in np.flatnonzero(is_run).tolist()}
    taken = {other for others in same.values() for other in others}
    found = []
    for at, others in same.items():
        held = [other for other in others if rows[other].may_be_held]
        possible = [] if held else [other for other in finder.possible(at) if other not in taken]
        is_known = bool(others) or rows[at].payee in owners.payees_on_file
        found.append(Proposed(at, held, possible, is_known, rows[at].job in owners.jobs_on_file))

    details_from = np.arange(len(holds))
    details_from[list(same)] = [others[0] if len(others) == 1 else at for at, others in same.items()]
    holds = holds.assign(
        **{
            name: holds[name].fillna(holds[name].take(details_from).set_axis(holds.index))
            for name in _DETAILS
        }
    )
    # A row that the list itself marks as held keeps its reasons.
    is_plain = is_run & holds["payment_state"].isin(OFF_HOLD)
    state = as_text(holds["payment_state"]).mask(is_plain, "held")
    state = state.mask(is_plain & holds.index.isin([one.own for one in found if one.holds]), "not_held")
    return holds.assign(
        is_proposed=is_plain,
        payment_state=state.astype(holds["payment_state"].dtype),
        cites_open_items=holds["cites_open_items"] & ~is_plain,
    ), found


def as_payments(proposed: Sequence[Proposed], of_hold: "pd.Series[int]") -> list[Proposed]:
    payment_of = python_values(of_hold) if proposed else []

    def payments(holds: Sequence[int]) -> list[int]:
        return list(dict.fromkeys(payment_of[at] for at in holds if payment_of[at] is not None))

    return [
        one._replace(own=payment_of[one.own], holds=payments(one.holds), possible=payments(one.possible))
        for one in proposed
    ]


class _Finder:
    def __init__(self, holds: pd.DataFrame, is_run: Bools, owners: Owners, context: Context) -> None:
        numbers = holds["invoice"].map(invoice_key, na_action="ignore")
        self.rows, self._owners = named_rows(holds.assign(number=numbers), _ProposedRow), owners
        listed = np.flatnonzero(~is_run).tolist()
        self._filed: defaultdict[tuple[object, ...], list[int]] = defaultdict(list)
        for at in listed:
            row = self.rows[at]
            for key in ((row.payee,), (row.payee, row.number), (row.payee, "amount", row.amount_cents)):
                self._filed[key].append(at)
        # Checks cut names short, so a payee who is not on file may be found by an invoice.
        self._index = None
        if any(self.rows[at].payee not in owners.payees_on_file for at in np.flatnonzero(is_run)):
            self._index = InvoiceIndex(holds.assign(project=None, project_number=None), context.mapping)
            for at in listed:
                self._index.add(at)

    def same_invoice(self, at: int) -> list[int]:
        """The rows of the same invoice. Its retainage line counts only if the amount to pay includes it."""
        ours = self.rows[at]
        numbered = (
            self._filed.get((ours.payee, ours.number), []) if ours.number and ours.payee is not None else []
        )
        if self._index and ours.payee not in self._owners.payees_on_file:
            numbered = self._index.like(at)
        lines = [other for other in numbered if self._is_on_its_job(ours, self.rows[other])]
        progress = [other for other in lines if not self.rows[other].is_retainage]
        retained = [other for other in lines if self.rows[other].is_retainage]
        cents = ours.amount_cents or 0
        if retained and (ours.is_retainage or cents == self._cents(retained) != self._cents(progress)):
            return retained
        return lines if cents > self._cents(progress) else progress

    def possible(self, at: int) -> list[int]:
        """The holds of its payee that differ only in how the invoice or the job is written."""
        ours, filed = self.rows[at], self._filed
        keys = [(ours.payee, None), (ours.payee, "amount", ours.amount_cents), (ours.payee, ours.number)]
        found = {other for key in (keys if ours.number else [(ours.payee,)]) for other in filed.get(key, ())}
        return [other for other in sorted(found) if self._may_be(ours, self.rows[other])]

    def _may_be(self, ours: _ProposedRow, theirs: _ProposedRow) -> bool:
        if not theirs.may_be_held or theirs.is_retainage or ours.payee is None:
            return False
        if ours.number and (ours.number, ours.amount_cents) == (theirs.number, theirs.amount_cents):
            return True
        if ours.invoice_date and theirs.invoice_date and ours.invoice_date != theirs.invoice_date:
            return False
        job = ours.project_number or ours.project or ""
        return self._is_on_its_job(ours, theirs) or (
            self._owners.jobs.is_job(job, theirs.project, theirs.project_number) is not False
        )

    def _is_on_its_job(self, ours: _ProposedRow, theirs: _ProposedRow) -> bool:
        return ours.job is None or theirs.job in (None, ours.job) or ours.job not in self._owners.jobs_on_file

    def _cents(self, holds: Sequence[int]) -> int:
        return sum(self.rows[at].amount_cents or 0 for at in holds)
