"""The releases that must be stopped, and the list for accounting."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from kit.decide.review import Review
from kit.domain.columns import Bools
from kit.domain.entries import Entry, releases
from kit.domain.formatting import day, moment
from kit.domain.masks import marked
from kit.views.holds import Recorded, recorded_releases
from kit.views.outstanding import Outstanding, outstanding

HandedOver = Mapping[int | None, datetime]  # by entry: when it was first on a list for accounting


class Stopped(NamedTuple):
    """A release that is not known to be paid, and whose payment has reopened."""

    position: int
    title: str
    entry: Entry
    why: str

    def __str__(self) -> str:
        return (
            f"Stop the release of {self.title}, recorded by {self.entry.recorded_by} on "
            f"{day(self.entry.recorded_at)} (entry {self.entry.id}). {self.why} "
            "Tell accounting not to pay it, and withdraw the entry."
        )


class ForAccounting(NamedTuple):
    entry: Entry
    status: str
    warning: str | None
    is_new: bool = False


def stopped_releases(result: Review) -> list[Stopped]:
    latest = {
        one.position: one
        for one in recorded_releases(result.portfolio)
        if one.is_same_money and not one.is_withdrawn
    }
    positions, found = list(latest), []
    for payment in outstanding(result.take(positions)) if positions else ():
        release = latest[positions[payment.position]]
        if why := _why_to_stop(release, payment):
            found.append(Stopped(release.position, payment.title, release.entry, why))
    return found


def reopened(result: Review) -> Bools:
    return marked([one.position for one in stopped_releases(result)], len(result.portfolio))


def for_accounting(
    result: Review, log: Sequence[Entry], handed_over: HandedOver, *, everything: bool = False
) -> list[ForAccounting]:
    """One row for each released payment that is still listed: those to stop, the new ones, then the rest."""
    stopped = {one.position: one for one in stopped_releases(result)}
    is_lifted = result.portfolio.payments["payment_state"].isin(["released", "not_held"]).to_numpy()
    of_payment: defaultdict[int, list[Recorded]] = defaultdict(list)
    recorded = list(recorded_releases(result.portfolio))
    for one in recorded:
        if one.is_same_money and not is_lifted[one.position]:
            of_payment[one.position].append(one)

    to_stop, new, repeated = [], [], []
    for position, own in of_payment.items():
        listed_at = min(filter(None, (handed_over.get(one.entry.id) for one in own)), default=None)
        entry = next((one.entry for one in own[::-1] if one.is_of_this_hold and not one.is_withdrawn), None)
        if stop := stopped.get(position):
            to_stop.append(ForAccounting(stop.entry, "Do not pay: reopened", stop.why))
        elif entry and listed_at:
            repeated.append(
                ForAccounting(entry, f"Already on the list of {moment(listed_at)}", entry.still_open)
            )
        elif entry:
            new.append(ForAccounting(entry, "New", entry.still_open, is_new=True))
        elif listed_at:
            to_stop.append(ForAccounting(own[-1].entry, "Do not pay: withdrawn", None))
    rows = [*to_stop, *sorted(new, key=_number), *sorted(repeated, key=_number)]
    shown, held_again = (
        {row.entry.id for row in rows},
        {one.entry.id for one in recorded if not one.is_of_this_hold},
    )
    return rows + [
        ForAccounting(
            entry, "Of an earlier hold" if entry.id in held_again else "No longer listed", entry.still_open
        )
        for entry in (releases(log) if everything else ())
        if entry.id not in shown
    ]


def _why_to_stop(release: Recorded, payment: Outstanding) -> str | None:
    if release.new_reason:
        return f"It is now held for: {release.new_reason.removesuffix('.')}."
    return f"Since then: {'; '.join(payment.reopened)}." if payment.reopened else None


def _number(row: ForAccounting) -> int:
    return row.entry.id or 0
