"""Which hold a release belongs to. An invoice that is held again has a new hold, with no release."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from kit.domain.columns import Bools
from kit.domain.entries import Entry, withdrawn
from kit.domain.masks import marked
from kit.domain.names import word_key
from kit.domain.plain_values import python_rows, python_tuples, python_values
from kit.link.portfolio import Portfolio

_OF_HOLD = ["id", "amount_cents", "hold_set_on", "first_listed", "payment_state"]


class Recorded(NamedTuple):
    """A release of an invoice that is in the portfolio."""

    position: int
    entry: Entry
    is_withdrawn: bool
    is_same_money: bool  # the hold's amount and date are those that were released
    new_reason: str | None  # what the hold says now, if it asks for something that it did not then

    @property
    def is_of_this_hold(self) -> bool:
        return self.is_same_money and not self.new_reason


def recorded_releases(portfolio: Portfolio) -> Iterator[Recorded]:
    """Each payment's are in the order in which they were recorded."""
    ids = [id_ for id_, own in portfolio.entries.items() if any(entry.kind == "release" for entry in own)]
    if not ids:
        return
    positions = portfolio.payments.index[portfolio.payments["id"].isin(ids)].tolist()
    reasons = hold_reasons(portfolio, positions)
    for at, payment in zip(positions, python_rows(portfolio.payments[_OF_HOLD].take(positions)), strict=True):
        entries = portfolio.entries[payment["id"]]
        gone = withdrawn(entries)
        for entry in (entry for entry in entries if entry.kind == "release"):
            yield Recorded(
                at, entry, entry.id in gone, entry.is_about(payment), _new_reason(entry, reasons[at])
            )


def unpaid_releases(portfolio: Portfolio) -> dict[int, list[Entry]]:
    """By position: the releases, whole or in part, of money that the payment's present hold still lists."""
    found = defaultdict(list)
    for one in recorded_releases(portfolio):
        if one.is_of_this_hold and not one.is_withdrawn:
            found[one.position].append(one.entry)
    return dict(found)


def standing_releases(portfolio: Portfolio) -> dict[int, Entry]:
    """By position: the release that leaves nothing of the payment's present hold."""
    in_part = part_releases(portfolio)
    return {at: own[-1] for at, own in unpaid_releases(portfolio).items() if at not in in_part}


def part_releases(portfolio: Portfolio) -> dict[int, int]:
    """By position: the cents that are released of a payment whose rest stays held."""
    unpaid = unpaid_releases(portfolio)
    listed = python_values(portfolio.payments["amount_cents"].take(list(unpaid)))
    return {
        at: released
        for (at, own), cents in zip(unpaid.items(), listed, strict=True)
        if all(one.released_cents for one in own)
        and (released := sum(one.released_cents or 0 for one in own)) < (cents or 0)
    }


def cents_to_decide(portfolio: Portfolio) -> "pd.Series[int]":
    """Each payment's amount, less any part of it that is released."""
    cents = portfolio.payments["amount_cents"]
    return cents - pd.Series(part_releases(portfolio), dtype="Int64").reindex(cents.index, fill_value=0)


def of_earlier_holds(portfolio: Portfolio) -> set[int | None]:
    """The numbers of the releases whose invoice has been held again."""
    return {one.entry.id for one in recorded_releases(portfolio) if not one.is_of_this_hold}


def release_recorded(portfolio: Portfolio) -> Bools:
    """The payments whose release is recorded in full. They stay held until a report drops them."""
    is_held = (portfolio.payments["payment_state"] == "held").to_numpy()
    return marked(list(standing_releases(portfolio)), len(portfolio)) & is_held


def hold_reasons(portfolio: Portfolio, positions: list[int]) -> dict[int, dict[str, Any]]:
    """By position: `hold_reason` and `hold_cites`, as a release stores them."""
    cited = defaultdict(list)
    citations = portfolio.citations[portfolio.citations["payment"].isin(positions)]
    for at, reference in python_tuples(citations[["payment", "item_ref"]]):
        cited[at].append(reference)
    names = ["reason_text", "other_reasons", "last_line"]
    found = {}
    for at, (text, others, is_document) in zip(
        positions, python_tuples(portfolio.payments[names].take(positions)), strict=True
    ):
        text = text or (", ".join(cited[at]) if is_document else "")
        found[at] = {"hold_reason": text, "hold_cites": "\n".join([*cited[at], *(others or "").splitlines()])}
    return found


def _new_reason(release: Entry, now: dict[str, Any]) -> str | None:
    """Rewording a memo makes no new hold, and neither does a new policy that reads it differently."""
    if release.hold_reason is None or word_key(release.hold_reason) == word_key(now["hold_reason"]):
        return None
    is_more = set(now["hold_cites"].splitlines()) - set((release.hold_cites or "").splitlines())
    return now["hold_reason"] if is_more else None
