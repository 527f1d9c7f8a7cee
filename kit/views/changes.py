"""What changed between two states of a workspace, in money that adds up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from kit.decide.review import Review
from kit.domain.entries import Entry, releases
from kit.domain.formatting import count, day, money
from kit.domain.masks import is_true
from kit.domain.plain_values import cents_to_decimal, python_rows, python_values
from kit.link.parties.identity import entry_payments, same_payments
from kit.link.portfolio import Portfolio
from kit.read.mapping import Mapping
from kit.views import words
from kit.views.holds import of_earlier_holds
from kit.views.names import NAMED_BY, cited_names, item_name, lapse
from kit.views.tally import Held
from kit.views.worklist import Filters, select

Figure = Literal["opening", "added", "changed", "released", "no_longer_listed", "closing"]
Event = Literal["nothing_open", "lost_last_reason", "documents_arrived", "cover_lapsed", "still_listed"]

FIGURES: tuple[Figure, ...] = get_args(Figure)
MOVES = FIGURES[1:-1]
EVENTS: tuple[Event, ...] = get_args(Event)
OUTFLOWS = ("released", "no_longer_listed")  # given as positive amounts, and subtracted


class Line(NamedTuple):
    """One payment listed under a figure or an event. A document for no payment has a line to itself."""

    application_ref: str | None
    payee_name: str | None
    project: str | None
    amount: Decimal | None
    amount_currency: str | None
    detail: str | None = None
    position: int | None = None  # among the present payments

    @property
    def size(self) -> Decimal:
        return abs(self.amount or Decimal(0))

    def noting(self, remark: str | None) -> "Line":
        return self._replace(detail=". ".join(filter(None, [self.detail, remark])) or None)


class Bridge(NamedTuple):
    """From the opening to the closing amount held, in one currency."""

    amount_currency: str | None
    figures: dict[Figure, Decimal]

    def bars(self) -> Iterator[tuple[Figure, Decimal, Decimal]]:
        """Each figure with where its bar starts and ends in a waterfall."""
        level = Decimal(0)
        for figure, amount in self.figures.items():
            start = level if figure in MOVES else Decimal(0)
            level = start - amount if figure in OUTFLOWS else start + amount
            yield figure, start, level


@dataclass(frozen=True, eq=False)
class Changes:
    since: date | None  # None where nothing was imported before
    until: date
    after: Review  # of every payment: a line's position is in this one
    shown: Review  # of those that pass the filter
    lines: dict[Figure | Event, list[Line]]  # the most money first

    @property
    def bridge(self) -> list[Bridge]:
        """One for each currency, the largest first."""
        sums: defaultdict[str | None, dict[Figure, Decimal]] = defaultdict(_no_money)
        for figure in FIGURES:
            for line in self.lines[figure]:
                if line.amount is not None:
                    sums[line.amount_currency][figure] += line.amount
        found = [Bridge(*pair) for pair in sums.items()] or [Bridge(None, _no_money())]
        return sorted(found, key=lambda one: -one.figures["closing"])

    def held(self, kind: Figure | Event) -> Held:
        """A payment with several lines counts once."""
        lines = self.lines[kind]
        if kind in EVENTS:
            lines = list({line.position: line for line in lines if line.position is not None}.values())
        held = Held.of((line.amount, line.amount_currency) for line in lines)
        # A payment whose currency changed has a line in each.
        return replace(held, payments=len({line.position for line in lines})) if kind == "changed" else held


def changes(
    before: Review,
    after: Review,
    since: date | None,
    until: date,
    log: Sequence[Entry],
    mapping: Mapping,
    filters: Filters,
) -> Changes:
    """`log` and `mapping` say what was released, and who was renamed."""
    old, new = before.portfolio, after.portfolio
    now_at = same_payments(old.payments, new.payments, mapping)
    recorded = releases(log)
    released, held_again = _releases(old, recorded, mapping), of_earlier_holds(new)
    # A hold that was released is over, though its invoice may be held again.
    ended = {at for at, entry in released.items() if entry.id in held_again and entry.is_about(_row(old, at))}
    part_paid = {
        at
        for at, entry in released.items()
        if at in now_at and _is_rest_of(_row(old, at), _row(new, now_at[at]), entry)
    }
    now_at = {at: later for at, later in now_at.items() if at not in ended or at in part_paid}
    # One week's "$" and another's bare numbers are one currency.
    bare = "USD" if any((one.payments["amount_currency"] == "USD").any() for one in (old, new)) else None
    was, now, held_then, held_now = _lines(old, bare), _lines(new, bare), _held(old), _held(new)
    lines: dict[Figure | Event, list[Line]] = {figure: [] for figure in FIGURES}
    lines |= _newly_answered(before, after, now, now_at)
    lines["documents_arrived"] = [*_documents_read(old, new, now), *_documents_logged(old, new, now, now_at)]
    lines["cover_lapsed"] = list(_lapses(new, now, since or until, until))
    lines["still_listed"] = [
        now[at].noting(_released(entry))
        for at, entry in _releases(new, recorded, mapping).items()
        if at in held_now
    ]
    shown = after
    if selection := words.filters(filters, after.policy):
        passed, passes = (set(select(one, filters).tolist()) for one in (before, after))
        lines = {kind: [line for line in own if line.position in passes] for kind, own in lines.items()}
        # A payment that is still held passes as it is now, so that the closing figure is the worklist's.
        gone = {at for at in passed if now_at.get(at) not in held_now}
        held_then &= gone | {at for at, later in now_at.items() if later in passes}
        held_now &= passes
        shown = after.narrowed(sorted(passes), selection)

    unread = _still_unread(old, new)
    for at in sorted(held_then):
        later = now_at.get(at)
        line = was[at]._replace(position=later)
        lines["opening"].append(line)
        if later in held_now and at in part_paid:
            paid = (line.amount or 0) - now[later].size
            lines["released"].append(line._replace(amount=paid).noting(_released(released[at])))
        elif later in held_now:
            lines["changed"] += _difference(line, now[later])
        else:
            for figure, gone_line in _departures(line, new, released.get(at)):
                lines[figure].append(gone_line.noting(unread.get(at) if figure in OUTFLOWS else None))
    continued = {now_at.get(at) for at in held_then}
    lines["closing"] = [now[at] for at in sorted(held_now)]
    lines["added"] = [line for line in lines["closing"] if line.position not in continued]
    by_money = {kind: sorted(own, key=lambda line: -line.size) for kind, own in lines.items()}
    return Changes(since, until, after, shown, by_money)


def _is_rest_of(was: dict[str, Any], now: dict[str, Any], release: Entry) -> bool:
    """Whether a hold that is released in parts has gone down by no more than those parts."""
    if release.left_cents is None or release.predates(now):
        return False
    return release.left_cents <= (now["amount_cents"] or -1) < (was["amount_cents"] or 0)


def _departures(line: Line, new: Portfolio, release: Entry | None) -> Iterator[tuple[Figure, Line]]:
    """What a part release left held goes its own way."""
    if release and release.left_cents:
        rest = min(cents_to_decimal(release.left_cents), line.size)
        yield _departure(line._replace(amount=rest), new, None)
        line = line._replace(amount=line.size - rest)
    yield _departure(line, new, release)


def _departure(line: Line, new: Portfolio, release: Entry | None) -> tuple[Figure, Line]:
    """How a payment that was held has ceased to be."""
    if release:
        return "released", line.noting(_released(release))
    if line.position is None:
        return "no_longer_listed", line
    if new.payments["payment_state"].array[line.position] in ("released", "not_held"):
        return "released", line.noting("The export no longer has it on hold")
    lost = None if line.amount is None else -line.amount
    return "changed", line._replace(amount=lost).noting("Whether it is still held is not known")


def _still_unread(old: Portfolio, new: Portfolio) -> dict[int, str]:
    """For each earlier payment, a remark on the documents that waited on it then and still do."""
    waiting = {one.document.key: one.document.source for one in new.documents if one.status == "waiting"}
    files = defaultdict(list)
    for match in python_rows(old.matches[["payment", "document"]].drop_duplicates()):
        if match["document"] in waiting:
            files[match["payment"]].append(waiting[match["document"]])
    return {
        at: f"It left with {count(len(own), 'document')} unread: {', '.join(own)}"
        for at, own in files.items()
    }


def _newly_answered(
    before: Review, after: Review, now: Sequence[Line], now_at: dict[int, int]
) -> dict[Figure | Event, list[Line]]:
    known = set(now_at.values())

    def newly(answer: str) -> dict[int, Line]:
        already = {now_at.get(at) for at in np.flatnonzero(is_true(before.verdicts[answer])).tolist()}
        found = (at for at in np.flatnonzero(is_true(after.verdicts[answer])).tolist() if at not in already)
        return {at: now[at].noting(None if at in known else "A new hold") for at in found}

    lost = newly("no_current_reason")
    cited = after.checks[after.checks["payment"].isin(list(lost))]
    why = defaultdict(list)
    for at, name, freshness in zip(
        cited["payment"].tolist(),
        cited_names(after, cited.index.tolist()),
        python_values(cited["freshness"]),
        strict=True,
    ):
        why[at].append(f"{name}: {words.FRESHNESS[freshness].words.lower()}")
    return {
        "nothing_open": list(newly("nothing_open").values()),
        "lost_last_reason": [
            line.noting("; ".join(why[at]) or "It cites nothing that is open") for at, line in lost.items()
        ],
    }


def _difference(was: Line, now: Line) -> Iterator[Line]:
    """An amount that is not stated is in no total, so stating it is a change."""
    if (was.amount, was.amount_currency) == (now.amount, now.amount_currency):
        return
    before, after = (
        "not stated" if one.amount is None else money(one.amount, one.amount_currency) for one in (was, now)
    )
    moved: defaultdict[str | None, Decimal] = defaultdict(Decimal)
    for line, sign in ((was, -1), (now, 1)):
        if line.amount is not None:
            moved[line.amount_currency] += sign * line.amount
    for currency, amount in moved.items():
        yield now._replace(amount=amount, amount_currency=currency, detail=f"From {before} to {after}")


def _documents_read(old: Portfolio, new: Portfolio, now: Sequence[Line]) -> Iterator[Line]:
    known = {one.document.key for one in old.documents}
    bears_on = defaultdict(list)
    for payment, keys in new.documents_on.items():
        for key in keys:
            bears_on[key].append(now[payment])
    for one in new.documents:
        if (key := one.document.key) not in known:
            detail = f"{one.document.source}, received {day(one.document.received_on)} ({one.status})"
            alone = Line(None, one.payee_name or one.document.party, one.document.project, None, None)
            yield from (line._replace(detail=detail) for line in bears_on.get(key, [alone]))


def _documents_logged(
    old: Portfolio, new: Portfolio, now: Sequence[Line], now_at: dict[int, int]
) -> Iterator[Line]:
    """Items in both states that have a later document, or have begun to await review."""
    before = {(now_at.get(item.payment), item.ref.upper()): item for item in _evidence(old)}
    for item in _evidence(new):
        if was := before.get((item.payment, item.ref.upper())):
            is_later = item.received and item.received > (was.received or date.min) and not was.unknown
            if is_later or (item.awaits_review and not was.awaits_review):
                when = f", received {day(item.received)}" if is_later else ", awaits review"
                yield now[item.payment]._replace(detail=item_name(new.policy, item.values) + when)


class _Evidence(NamedTuple):
    payment: int
    ref: str
    values: dict[str, Any]
    received: date | None
    unknown: bool
    awaits_review: bool


def _evidence(portfolio: Portfolio) -> Iterator[_Evidence]:
    items = portfolio.items.assign(awaits=portfolio.items["flag_status"] == "awaiting_review")
    rows = [
        (row["item_ref"], row, row["evidence_received"], row["evidence_received_unknown"], row["awaits"])
        for row in python_rows(items[[*NAMED_BY, "evidence_received", "evidence_received_unknown", "awaits"]])
    ]
    for payment, item in zip(*(portfolio.needed[name].tolist() for name in ("payment", "item")), strict=True):
        yield _Evidence(payment, *rows[item])


def _lapses(new: Portfolio, now: Sequence[Line], since: date, until: date) -> Iterator[Line]:
    """An expiry date is the last day that is covered."""
    items, held = new.items, _held(new)
    ended = items["expires_on"].between(np.datetime64(since), np.datetime64(until), inclusive="left")
    lines = new.needed[(ended & (items["flag_status"] != "waived")).to_numpy()[new.needed["item"]]]
    lapsed = python_rows(items[[*NAMED_BY, "expires_on", "cancelled_by"]].take(lines["item"].to_numpy()))
    for payment, item in zip(lines["payment"].tolist(), lapsed, strict=True):
        if payment in held:
            name = item_name(new.policy, item)
            yield now[payment]._replace(
                detail=f"{name} {lapse(item['expires_on'], bool(item['cancelled_by']))}"
            )


def _releases(portfolio: Portfolio, recorded: Sequence[Entry], mapping: Mapping) -> dict[int, Entry]:
    earlier = of_earlier_holds(portfolio)
    recorded = [entry for entry in reversed(recorded) if entry.id not in earlier]
    pairs = same_payments(portfolio.payments, entry_payments(recorded), mapping) if recorded else {}
    return {payment: recorded[at] for payment, at in pairs.items()}


def _row(portfolio: Portfolio, at: int) -> dict[str, Any]:
    return python_rows(portfolio.payments[["amount_cents", "hold_set_on", "first_listed"]].take([at]))[0]


def _released(entry: Entry) -> str:
    what = "Part release" if entry.left_cents else "Release"
    return f"{what} recorded by {entry.recorded_by} on {day(entry.recorded_at)}"


def _lines(portfolio: Portfolio, bare: str | None) -> list[Line]:
    names = ["application_ref", "payee_name", "project", "amount_cents", "amount_currency"]
    rows = (row.values() for row in python_rows(portfolio.payments[names]))
    return [
        Line(reference, payee, project, None, currency, None, at)
        if cents is None
        else Line(reference, payee, project, cents_to_decimal(cents), currency or bare, None, at)
        for at, (reference, payee, project, cents, currency) in enumerate(rows)
    ]


def _held(portfolio: Portfolio) -> set[int]:
    return set(np.flatnonzero(portfolio.payments["payment_state"] == "held").tolist())


def _no_money() -> dict[Figure, Decimal]:
    return dict.fromkeys(FIGURES, Decimal("0.00"))
