"""What changed between two states of a workspace, in money that adds up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple, get_args

from kit.decide.review import Review
from kit.domain.entries import Entry, releases
from kit.domain.formatting import count, day, money
from kit.domain.plain_values import cents_to_decimal, python_rows
from kit.domain.records import OFF_HOLD
from kit.link.parties.identity import entry_payments, same_payments
from kit.link.portfolio import Portfolio
from kit.read.mapping import Mapping
from kit.views import words
from kit.views.change_lines import ChangeLine, held_positions, payment_lines, with_present_jobs
from kit.views.events import EVENTS, Event, events
from kit.views.holds import of_earlier_holds
from kit.views.tally import Held
from kit.views.worklist import Filters, select

Figure = Literal["opening", "added", "changed", "released", "no_longer_listed", "closing"]

FIGURES: tuple[Figure, ...] = get_args(Figure)
MOVES = FIGURES[1:-1]
OUTFLOWS = ("released", "no_longer_listed")  # given as positive amounts, and subtracted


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
    lines: dict[Figure | Event, list[ChangeLine]]  # the most money first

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
    before = replace(before, portfolio=with_present_jobs(old, new))
    was, now, held_then, held_now = (
        payment_lines(before.portfolio, bare),
        payment_lines(new, bare),
        held_positions(old),
        held_positions(new),
    )
    lines: dict[Figure | Event, list[ChangeLine]] = {figure: [] for figure in FIGURES}
    lines |= events(before, after, now, now_at, since or until, until).items()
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


def _departures(
    line: ChangeLine, new: Portfolio, release: Entry | None
) -> Iterator[tuple[Figure, ChangeLine]]:
    """What a part release left held goes its own way."""
    if release and release.left_cents:
        rest = min(cents_to_decimal(release.left_cents), line.size)
        yield _departure(line._replace(amount=rest), new, None)
        line = line._replace(amount=line.size - rest)
    yield _departure(line, new, release)


def _departure(line: ChangeLine, new: Portfolio, release: Entry | None) -> tuple[Figure, ChangeLine]:
    """How a payment that was held has ceased to be."""
    if release:
        return "released", line.noting(_released(release))
    if line.position is None:
        return "no_longer_listed", line
    if new.payments["payment_state"].array[line.position] in OFF_HOLD:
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


def _difference(was: ChangeLine, now: ChangeLine) -> Iterator[ChangeLine]:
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


def _no_money() -> dict[Figure, Decimal]:
    return dict.fromkeys(FIGURES, Decimal("0.00"))
