"""Following one payment through a workspace's history, even after it was paid."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from kit.decide.review import Review, review
from kit.domain.entries import withdrawn
from kit.domain.facts import OWNER
from kit.domain.imports import Import, in_force
from kit.domain.moments import PRESENT, Moment
from kit.domain.names import ref_key
from kit.domain.plain_values import python_tuples
from kit.link.parties.identity import IDENTITY_COLUMNS, Identity, pair_up, row_identities
from kit.link.portfolio import Portfolio, is_called
from kit.views.case import cases
from kit.views.standings import Standing, standings
from kit.views.story import Sought, Step, Story
from kit.workspace import listings, stored
from kit.workspace.database import WorkspaceError, transaction
from kit.workspace.history import History
from kit.workspace.kept_standings import kept_standings
from kit.workspace.listings import Listed


def story(history: History, sought: Sought, known_on: date | None = None, today: date | None = None) -> Story:
    end = Moment(known_on) if known_on else PRESENT
    trace = Trace(history, sought, end)
    judged_on = known_on or max(today or date.today(), trace.last.dated)
    now = trace.review_at(end, judged_on)
    ordered = [step for _, step in sorted(trace.steps(judged_on), key=lambda one: one[0])]
    latest = trace.review_at(trace.last.moment) if now is None else now
    assert latest is not None
    return Story(cases(latest)[0], judged_on, now is not None, ordered)


class Trace:
    """One payment, as every import up to the moment `end` lists it."""

    def __init__(self, history: History, sought: Sought, end: Moment) -> None:
        self._history, self._end, self._mapping = history, end, history.workspace.mapping()
        self._reference = ref_key(sought.reference)
        self._imports = sorted(
            (one for one in history.imports if one.counts_at(end)), key=lambda one: one.moment
        )
        with transaction(history.workspace.path) as connection:
            rows = listings.with_reference(connection, sought.reference)
            self._documents = {one.document.key: one for one in stored.documents(connection)}
        self.listed = self._choose(rows, sought)  # the payment's row in each import that lists it
        self.last = max(self.listed, key=lambda one: one.moment)

    def steps(self, judged_on: date) -> Iterator[tuple[Moment, Step]]:
        """Each event with its moment, unsorted: the imports, then the log entries, then the documents."""
        first = min(one.moment for one in self.listed)
        later = (
            one for one in self._imports if one.source == self.last.source and one.moment > self.last.moment
        )
        dropped_by = next(later, None)
        portfolio = (
            self._as_last_listed()
            if dropped_by
            else self._history.workspace.linked(self._end, judged_on).portfolio
        )
        keys: set[str] = set()
        notes: dict[int | None, str | None] = {}  # by entry
        for one in self._imports:
            while_listed = first <= one.moment <= (dropped_by.moment if dropped_by else self._end)
            if while_listed and (one in self.listed or one is dropped_by or not one.is_hold_report):
                standing = self._standing_at(one.moment)
                yield one.moment, Step(one.dated, one, standing)
                if standing:
                    keys.update(standing.documents)
                    notes |= standing.entries
        if (position := self._position(portfolio, self._end)) is not None:
            keys |= portfolio.documents_on.get(position, set())
            notes |= {entry.id: entry.note for entry in portfolio.entries.get(position, ())}

        gone = withdrawn([entry for entry in self._history.log if entry.moment <= self._end])
        for entry in (
            one.model_copy(update={"note": notes[one.id]}) for one in self._history.log if one.id in notes
        ):
            is_own = ref_key(entry.application_ref or "") == self._reference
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
        portfolio = self._history.workspace.linked(moment, judged_on).portfolio
        position = self._position(portfolio, moment)
        return None if position is None else review(portfolio.take([position]), as_of=judged_on)

    def _is_listed_at(self, moment: Moment) -> bool:
        return not self.listed.keys().isdisjoint(in_force(self._history.imports, moment))

    def _standing_at(self, moment: Moment) -> Standing | None:
        if not self._is_listed_at(moment):
            return None
        kept = kept_standings(self._history.workspace, self._history.editions, moment, self._reference)
        if (at := self._among([one.payment for one in kept], moment)) is not None:
            return Standing.model_validate_json(kept[at].standing)
        result = self.review_at(moment)
        return None if result is None else standings(result)[0]

    def _as_last_listed(self) -> Portfolio:
        """A payment that is no longer listed can still have later entries. Its last import places them."""
        state = self._history.workspace.state
        return state(self._end)._replace(imported=state(self.last.moment).imported).portfolio()

    def _position(self, portfolio: Portfolio, moment: Moment) -> int | None:
        alike = portfolio.payments.loc[portfolio.reference_keys == self._reference, IDENTITY_COLUMNS]
        at = self._among(list(python_tuples(alike)), moment)
        return None if at is None else int(alike.index[at])

    def _among(self, payments: Sequence[Listed], moment: Moment) -> int | None:
        """Which of these, which have its reference, is the payment as it was listed at that moment."""
        earlier = [one for one in self.listed if one.moment <= moment] or [self.last]
        row = self.listed[max(earlier, key=lambda one: one.moment)]
        alike = [at for at, one in enumerate(payments) if _is_retainage(one) == _is_retainage(row)]
        pairs = pair_up(*row_identities([[payments[at] for at in alike], [row]], self._mapping))
        return next((alike[at] for at in pairs), None)

    def _choose(self, rows: dict[int, list[Listed]], sought: Sought) -> dict[Import, Listed]:
        """The one payment that fits. One that is still listed is preferred to an older one."""
        payments = self._payments(rows)
        fitting = [one for one in payments if any(_fits(row, sought) for row in one.values())]
        current = set(in_force(self._imports, self._end))
        fitting = [one for one in fitting if not current.isdisjoint(one)] or fitting
        if sought.is_retainage and fitting and not any(_as_last(one)["is_retainage"] for one in fitting):
            raise WorkspaceError(f'"{sought.reference}" has no retainage line. Ask for the invoice itself.')
        invoices = {tuple(_as_last(one)[name] for name in OWNER) for one in fitting}
        if len(invoices) == 1:  # its progress line, and its retainage line
            fitting = [
                one for one in fitting if _as_last(one)["is_retainage"] == sought.is_retainage
            ] or fitting
        if len(fitting) == 1:
            return fitting[0]
        if candidates := [_as_last(one) for one in fitting or payments]:
            raise not_one_payment(sought.reference, candidates, several=bool(fitting))
        by_then = "" if self._end == PRESENT else " by that day"
        raise WorkspaceError(f'No import{by_then} has a payment "{sought.reference}". Check the reference.')

    def _payments(self, rows: dict[int, list[Listed]]) -> list[dict[Import, Listed]]:
        """The rows of each payment, found by pairing each import with those after it."""
        of_import = {one: rows[one.id] for one in reversed(self._imports) if one.id in rows}
        payments: list[dict[Import, Listed]] = []
        earliest: list[Identity] = []  # each payment's identity in the earliest import so far
        keyed = row_identities(list(of_import.values()), self._mapping)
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
                payments[known[number]][one] = own[at]
                earliest[known[number]] = keys[at]
        return payments


def _as_last(payment: dict[Import, Listed]) -> dict[str, Any]:
    return _named(next(iter(payment.values())))


def _named(row: Listed) -> dict[str, Any]:
    return dict(zip(IDENTITY_COLUMNS, row, strict=True))


def _is_retainage(row: Listed) -> bool:
    return bool(_named(row)["is_retainage"])


def _fits(row: Listed, sought: Sought) -> bool:
    one = _named(row)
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
