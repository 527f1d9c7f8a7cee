"""Following one payment through a workspace's history, even after it was paid."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

import pandas as pd

from kit.decide.review import Review, review
from kit.domain.entries import withdrawn
from kit.domain.facts import OWNER
from kit.domain.imports import Import, in_force
from kit.domain.moments import PRESENT, Moment
from kit.domain.names import ref_key
from kit.domain.plain_values import python_rows
from kit.link.parties.identity import IDENTITY_COLUMNS, Identity, identities, pair_up, same_payments
from kit.link.parties.owners import reference_keys
from kit.link.portfolio import Portfolio, is_called
from kit.views.case import cases
from kit.views.standings import Standing, standings
from kit.views.story import Sought, Step, Story
from kit.workspace import listings, stored
from kit.workspace.database import WorkspaceError, transaction
from kit.workspace.history import History


def story(history: History, sought: Sought, known_on: date | None = None, today: date | None = None) -> Story:
    end = Moment(known_on) if known_on else PRESENT
    trace = Trace(history, sought, end)
    judged_on = known_on or max(today or date.today(), trace.last.dated)
    now = trace.review_at(end, judged_on)
    ordered = [step for _, step in sorted(trace.steps(), key=lambda one: one[0])]
    latest = trace.review_at(trace.last.moment) if now is None else now
    assert latest is not None
    return Story(cases(latest)[0], judged_on, now is not None, ordered)


class Trace:
    """One payment, as every import up to the moment `end` lists it."""

    def __init__(self, history: History, sought: Sought, end: Moment) -> None:
        self._history, self._end, self._mapping = history, end, history.workspace.mapping()
        self._imports = sorted(
            (one for one in history.imports if one.counts_at(end)), key=lambda one: one.moment
        )
        with transaction(history.workspace.path) as connection:
            rows = listings.with_reference(connection, sought.reference)
            self._documents = {one.document.key: one for one in stored.documents(connection)}
        self.listed = self._choose(rows, sought)  # the payment's row in each import that lists it
        self.last = max(self.listed, key=lambda one: one.moment)

    def steps(self) -> Iterator[tuple[Moment, Step]]:
        """Each event with its moment, unsorted: the imports, then the log entries, then the documents."""
        first = min(one.moment for one in self.listed)
        later = (
            one for one in self._imports if one.source == self.last.source and one.moment > self.last.moment
        )
        dropped_by = next(later, None)
        portfolio = self._as_last_listed() if dropped_by else self._history.portfolio_at(self._end)
        keys: set[str] = set()
        notes: dict[int | None, str | None] = {}  # by entry
        for one in self._imports:
            while_listed = first <= one.moment <= (dropped_by.moment if dropped_by else self._end)
            if while_listed and (one in self.listed or one is dropped_by or not one.is_hold_report):
                standing = self._standing_at_import(one)
                yield one.moment, Step(one.dated, one, standing)
                if standing:
                    keys.update(standing.documents)
                    notes |= standing.entries
        if (position := self._position(portfolio.payments, self._end)) is not None:
            keys |= portfolio.documents_on.get(position, set())
            notes |= {entry.id: entry.note for entry in portfolio.entries.get(position, ())}

        gone = withdrawn([entry for entry in self._history.log if entry.moment <= self._end])
        reference = ref_key(self.listed[self.last]["application_ref"].iloc[0])
        for entry in (
            one.model_copy(update={"note": notes[one.id]}) for one in self._history.log if one.id in notes
        ):
            is_own = ref_key(entry.application_ref or "") == reference
            if is_own or not dropped_by or entry.recorded_at <= dropped_by.imported_at:
                step = Step(entry.moment.day, entry, self._standing_at(entry.moment), entry.id in gone)
                yield entry.moment, step
        for document, moment in map(self._documents.__getitem__, sorted(keys)):
            if not dropped_by or moment <= dropped_by.moment:
                yield moment, Step(moment.day, document, self._standing_at(moment))

    def review_at(self, moment: Moment, judged_on: date | None = None) -> Review | None:
        """Of this payment alone."""
        if not self._is_listed_at(moment):
            return None
        judged_on = judged_on or moment.day
        portfolio = self._history.portfolio_at(moment, judged_on)
        position = self._position(portfolio.payments, moment)
        return None if position is None else review(portfolio.take([position]), as_of=judged_on)

    def _is_listed_at(self, moment: Moment) -> bool:
        return not self.listed.keys().isdisjoint(in_force(self._history.imports, moment))

    def _standing_at(self, moment: Moment) -> Standing | None:
        result = self.review_at(moment)
        return None if result is None else standings(result)[0]

    def _standing_at_import(self, kept: Import) -> Standing | None:
        table = self._history.kept_standings(kept) if self._is_listed_at(kept.moment) else None
        if table is None:
            return self._standing_at(kept.moment)
        position = self._position(table, kept.moment)
        return None if position is None else Standing.model_validate_json(table["standing"].iloc[position])

    def _as_last_listed(self) -> Portfolio:
        """A payment that is no longer listed can still have later entries. Its last import places them."""
        state = self._history.workspace.state
        return state(self._end)._replace(imported=state(self.last.moment).imported).portfolio()

    def _position(self, payments: pd.DataFrame, moment: Moment) -> int | None:
        earlier = [one for one in self.listed if one.moment <= moment] or [self.last]
        row = self.listed[max(earlier, key=lambda one: one.moment)]
        same_invoice = reference_keys(payments["application_ref"]) == ref_key(row["application_ref"].iloc[0])
        alike = payments.loc[
            same_invoice & (payments["is_retainage"] == row["is_retainage"].iloc[0]), IDENTITY_COLUMNS
        ]
        return next((int(alike.index[at]) for at in same_payments(alike, row, self._mapping)), None)

    def _choose(self, rows: pd.DataFrame, sought: Sought) -> dict[Import, pd.DataFrame]:
        """The one payment that fits. One that is still listed is preferred to an older one."""
        payments = self._payments(rows)
        fitting = [one for one in payments if any(_fits(row, sought) for row in one.values())]
        current = set(in_force(self._imports, self._end))
        fitting = [one for one in fitting if not current.isdisjoint(one)] or fitting
        if sought.is_retainage and fitting and not any(map(_is_retainage, fitting)):
            raise WorkspaceError(f'"{sought.reference}" has no retainage line. Ask for the invoice itself.')
        if len({_invoice(one) for one in fitting}) == 1:  # its progress line, and its retainage line
            fitting = [one for one in fitting if _is_retainage(one) == sought.is_retainage] or fitting
        if len(fitting) == 1:
            return fitting[0]
        if candidates := [python_rows(next(iter(one.values())))[0] for one in fitting or payments]:
            raise not_one_payment(sought.reference, candidates, several=bool(fitting))
        by_then = "" if self._end == PRESENT else " by that day"
        raise WorkspaceError(f'No import{by_then} has a payment "{sought.reference}". Check the reference.')

    def _payments(self, rows: pd.DataFrame) -> list[dict[Import, pd.DataFrame]]:
        """The rows of each payment, found by pairing each import with those after it."""
        of_import = {one: rows[rows["import_id"] == one.id] for one in reversed(self._imports)}
        of_import = {one: own for one, own in of_import.items() if len(own)}
        payments: list[dict[Import, pd.DataFrame]] = []
        earliest: list[Identity] = []  # each payment's identity in the earliest import so far
        keyed = identities(list(of_import.values()), self._mapping)
        for (one, own), keys in zip(of_import.items(), keyed, strict=True):
            # Two files of one import may list the same payment.
            distinct = {
                (key.payee, key.job, key.contract, key.invoice, key.is_retainage): at
                for at, key in enumerate(keys)
            }.values()
            known = pair_up([keys[at] for at in distinct], earliest)
            for number, at in enumerate(distinct):
                if number not in known:
                    known[number] = len(payments)
                    payments.append({})
                    earliest.append(keys[at])
                payments[known[number]][one] = own.iloc[[at]][IDENTITY_COLUMNS]
                earliest[known[number]] = keys[at]
        return payments


def _invoice(payment: dict[Import, pd.DataFrame]) -> tuple[object, ...]:
    """Whose invoice it is, as it was last listed."""
    (owner,) = python_rows(next(iter(payment.values()))[list(OWNER)])
    return tuple(owner.values())


def _is_retainage(payment: dict[Import, pd.DataFrame]) -> bool:
    return bool(next(iter(payment.values()))["is_retainage"].iloc[0])


def _fits(row: pd.DataFrame, sought: Sought) -> bool:
    (one,) = python_rows(row)
    return is_called(sought.payee, one["payee_name"], one["payee_number"]) and is_called(
        sought.project, one["project"], one["project_number"], one["subcontract"]
    )


def not_one_payment(reference: str, candidates: Sequence[dict[str, Any]], *, several: bool) -> WorkspaceError:
    said = (
        f'"{reference}" fits several payments. Add --payee or --project:'
        if several
        else f'No payment "{reference}" has that payee and project. There is:'
    )
    for one in candidates:
        whose = filter(None, [one["payee_name"], one["project"] or one["project_number"], one["subcontract"]])
        said += f"\n  {one['application_ref']}: {', '.join(whose)}"
    return WorkspaceError(said)
