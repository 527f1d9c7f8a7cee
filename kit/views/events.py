"""What happened to the payments between two states of a workspace, other than to their money."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from kit.decide.review import Review
from kit.decide.terms import Freshness
from kit.domain.formatting import count, day
from kit.domain.masks import is_true
from kit.domain.plain_values import python_rows, python_values
from kit.link.portfolio import Portfolio
from kit.views import words
from kit.views.change_lines import ChangeLine, held_positions
from kit.views.names import NAMED_BY, cited_names, item_name, lapse

Event = Literal["nothing_open", "lost_last_reason", "documents_arrived", "cover_lapsed", "still_listed"]

EVENTS: tuple[Event, ...] = get_args(Event)
_CLEARED = "not_a_hold_reason"


def events(
    before: Review, after: Review, now: Sequence[ChangeLine], now_at: dict[int, int], since: date, until: date
) -> dict[Event, list[ChangeLine]]:
    """`now` has a line for each present payment, and `now_at` gives each earlier one's present position."""
    old, new = before.portfolio, after.portfolio
    return _newly_answered(before, after, now, now_at) | {
        "documents_arrived": [*_documents_read(old, new, now), *_documents_logged(old, new, now, now_at)],
        "cover_lapsed": list(_lapses(new, now, since, until)),
    }


def _newly_answered(
    before: Review, after: Review, now: Sequence[ChangeLine], now_at: dict[int, int]
) -> dict[Event, list[ChangeLine]]:
    known = set(now_at.values())

    def newly(answer: str) -> dict[int, ChangeLine]:
        already = {now_at.get(at) for at in np.flatnonzero(is_true(before.verdicts[answer])).tolist()}
        found = (at for at in np.flatnonzero(is_true(after.verdicts[answer])).tolist() if at not in already)
        return {at: now[at].noting(None if at in known else "A new hold") for at in found}

    lost = newly("no_current_reason")
    cited = after.checks[after.checks["payment"].isin(list(lost))]
    why: defaultdict[int, defaultdict[Freshness | None, list[str]]] = defaultdict(lambda: defaultdict(list))
    for at, name, freshness in zip(
        cited["payment"].tolist(),
        cited_names(after, cited.index.tolist()),
        python_values(cited["freshness"]),
        strict=True,
    ):
        why[at][freshness].append(name)
    return {
        "nothing_open": list(newly("nothing_open").values()),
        "lost_last_reason": [
            line.noting(_summary(why[at]) or "It cites nothing that is open") for at, line in lost.items()
        ],
    }


def _summary(cited: dict[Freshness | None, list[str]]) -> str:
    """The requirements that share a verdict are named together. Many cleared ones are only counted."""
    said = [
        f"{', '.join(names) if name != _CLEARED or len(names) < 3 else count(len(names), 'requirement')}: "
        f"{words.FRESHNESS[name].words.lower()}"
        for name, names in sorted(cited.items(), key=lambda pair: pair[0] == _CLEARED)
    ]
    return "; ".join(said)


def _documents_read(old: Portfolio, new: Portfolio, now: Sequence[ChangeLine]) -> Iterator[ChangeLine]:
    known = {one.document.key for one in old.documents}
    bears_on = defaultdict(list)
    for payment, keys in new.documents_on.items():
        for key in keys:
            bears_on[key].append(now[payment])
    for one in new.documents:
        if (key := one.document.key) not in known:
            detail = f"{one.document.source}, received {day(one.document.received_on)} ({one.status})"
            alone = ChangeLine(None, one.payee_name or one.document.party, one.document.project, None, None)
            yield from (line._replace(detail=detail) for line in bears_on.get(key, [alone]))


def _documents_logged(
    old: Portfolio, new: Portfolio, now: Sequence[ChangeLine], now_at: dict[int, int]
) -> Iterator[ChangeLine]:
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


def _lapses(new: Portfolio, now: Sequence[ChangeLine], since: date, until: date) -> Iterator[ChangeLine]:
    """An expiry date is the last day that is covered."""
    items, held = new.items, held_positions(new)
    ended = items["expires_on"].between(np.datetime64(since), np.datetime64(until), inclusive="left")
    lines = new.needed[(ended & (items["flag_status"] != "waived")).to_numpy()[new.needed["item"]]]
    lapsed = python_rows(items[[*NAMED_BY, "expires_on", "cancelled_by"]].take(lines["item"].to_numpy()))
    for payment, item in zip(lines["payment"].tolist(), lapsed, strict=True):
        if payment in held:
            name = item_name(new.policy, item)
            yield now[payment]._replace(
                detail=f"{name} {lapse(item['expires_on'], bool(item['cancelled_by']))}"
            )
