"""The releases that must be stopped, and the list for accounting."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from kit.decide.review import Review
from kit.domain.columns import Bools
from kit.domain.entries import Entry, releases
from kit.domain.formatting import day, moment
from kit.domain.masks import marked
from kit.domain.records import OFF_HOLD
from kit.views.holds import Recorded, recorded_releases
from kit.views.outstanding import Outstanding, outstanding

HandedOver = Mapping[int | None, datetime]  # by entry: when it was first on a list for accounting

_DO_NOT_PAY = "Do not pay"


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
    unpaid: defaultdict[int, list[Recorded]] = defaultdict(list)
    for one in recorded_releases(result.portfolio):
        if one.is_same_money and not one.is_withdrawn:
            unpaid[one.position].append(one)
    positions, found = list(unpaid), []
    for payment in outstanding(result.take(positions)) if positions else ():
        own = unpaid[positions[payment.position]]
        if why := _why_to_stop(own[-1], payment):
            parts = (one for one in own if one.new_reason == own[-1].new_reason)
            found += [Stopped(one.position, payment.title, one.entry, why) for one in parts]
    return found


def reopened(result: Review) -> Bools:
    return marked([one.position for one in stopped_releases(result)], len(result.portfolio))


def for_accounting(
    result: Review, log: Sequence[Entry], handed_over: HandedOver, *, everything: bool = False
) -> list[ForAccounting]:
    """One row for each release of money that is still listed: those to stop, the new ones, then the rest."""
    stopped = {one.entry.id: one.why for one in stopped_releases(result)}
    is_lifted = result.portfolio.payments["payment_state"].isin(OFF_HOLD).to_numpy()
    of_payment: defaultdict[int, list[Recorded]] = defaultdict(list)
    recorded = list(recorded_releases(result.portfolio))
    for one in recorded:
        if one.is_same_money and not is_lifted[one.position]:
            of_payment[one.position].append(one)

    rows = [row for own in of_payment.values() for row in _rows(own, stopped, handed_over)]
    rows.sort(key=lambda row: (not row.status.startswith(_DO_NOT_PAY), not row.is_new, row.entry.id))
    shown, held_again = (
        {row.entry.id for row in rows},
        {one.entry.id for one in recorded if not (one.is_of_this_hold or one.entry.left_cents)},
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


def _rows(
    own: Sequence[Recorded], stopped: Mapping[int | None, str], handed_over: HandedOver
) -> Iterator[ForAccounting]:
    """Of one payment. A release that was withdrawn and then recorded again is not handed over twice."""
    in_force = {
        one.entry.id: one.entry
        for one in own
        if one.entry.id in stopped or (one.is_of_this_hold and not one.is_withdrawn)
    }
    ended = [one for one in own if one.entry.id in handed_over and one.entry.id not in in_force]
    for number, entry in in_force.items():
        listed_at = handed_over.get(number)
        if not listed_at and (same := next((one for one in ended if _pay_alike(one.entry, entry)), None)):
            ended.remove(same)
            listed_at = handed_over[same.entry.id]
        if number in stopped:
            yield ForAccounting(entry, f"{_DO_NOT_PAY}: reopened", stopped[number])
        elif listed_at:
            yield ForAccounting(entry, f"Already on the list of {moment(listed_at)}", entry.still_open)
        else:
            yield ForAccounting(entry, "New", _warning(entry, ended), is_new=True)
    for one in ended:
        yield ForAccounting(
            one.entry, f"{_DO_NOT_PAY}: {'withdrawn' if one.is_withdrawn else 'reopened'}", None
        )


def _pay_alike(one: Entry, other: Entry) -> bool:
    return (one.cents_to_pay, one.joint_payee) == (other.cents_to_pay, other.joint_payee)


def _warning(entry: Entry, ended: Sequence[Recorded]) -> str | None:
    replaces = (f"Entry {one.entry.id} was on an earlier list: see that it was not paid." for one in ended)
    return " ".join(filter(None, [*replaces, entry.still_open])) or None
