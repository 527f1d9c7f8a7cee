"""What each waiting document does for each of its items on the judging date, such as cover or renew it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import repeat
from typing import Any, Literal, NamedTuple, get_args

import pandas as pd

from kit.decide.documents import shortfalls
from kit.decide.expiry import item_exists, standing
from kit.decide.review import Review
from kit.domain.columns import values_at
from kit.domain.formatting import day
from kit.domain.masks import is_true
from kit.domain.plain_values import python_rows
from kit.views.names import NAMED_BY, item_name, lapse

# A document "renews" an item that is still in order, and "reinstates" one that was cancelled.
Effect = Literal["cancels", "reinstates", "covers", "unclear", "falls_short", "renews"]


class ItemEffect(NamedTuple):
    item: str  # in words
    effect: Effect
    sentence: str
    clears: bool  # accepting the document would clear the item, or give it a later expiry
    payments: list[int]  # positions


def item_effects(review: Review) -> dict[str, list[ItemEffect]]:
    """By the document's key."""
    alike: defaultdict[tuple[str, str, Effect, str, bool], set[int]] = defaultdict(set)
    for match in python_rows(_matches(review)) if len(review.portfolio.matches) else ():
        if effect := _effect(match):
            name = item_name(review.policy, match)
            alike[match["document"], name, *effect].add(match["payment"])
    for key, ended, payment in _cancelled(review):
        said = f"It is {lapse(ended['expires_on'], True)}. This counts already, with no acceptance."
        alike[key, item_name(review.policy, ended), "cancels", said, False].add(payment)
    found: defaultdict[str, list[ItemEffect]] = defaultdict(list)
    for (key, item, kind, sentence, clears), payments in alike.items():
        found[key].append(ItemEffect(item, kind, sentence, clears, sorted(payments)))
    return {
        key: sorted(own, key=lambda one: get_args(Effect).index(one.effect)) for key, own in found.items()
    }


def _cancelled(review: Review) -> Iterator[tuple[str, dict[str, Any], int]]:
    """Each cancellation's key, with each item whose cover it ends and each payment that needs the item."""
    portfolio, items = review.portfolio, review.portfolio.items
    for one in portfolio.documents:
        if one.document.kind == "cancellation":
            is_ended = is_true(items["cancelled_by"].str.startswith(f"{one.document.source}: "))
            lines = portfolio.needed[is_ended[portfolio.needed["item"]]]
            ended = python_rows(items[[*NAMED_BY, "expires_on"]].take(lines["item"].to_numpy()))
            yield from zip(repeat(one.document.key), ended, lines["payment"].tolist())


def _matches(review: Review) -> pd.DataFrame:
    """The matches, each with how its item stands."""
    portfolio, items = review.portfolio, review.portfolio.items
    judged_on = review.verdicts["judged_on"].fillna(pd.Timestamp(review.today)).to_numpy()
    day_of_line = judged_on[portfolio.needed_values.payment]
    lines = portfolio.needed[["payment", "item"]].assign(
        judged_on=day_of_line, in_order=standing(portfolio.needed_values, day_of_line).cleared
    )
    cited = review.checks[["payment", "item", "checked_on"]].dropna(subset="item").assign(cited=True)
    exists = item_exists(portfolio.needed_values, day_of_line)
    rows = portfolio.matches.merge(lines[exists]).merge(cited, how="left")
    rows = rows.assign(
        **{name: values_at(items[name], rows["item"]) for name in NAMED_BY},
        item_expires_on=values_at(items["expires_on"], rows["item"]),
        checked=rows["checked_on"].fillna(values_at(items["last_verified"], rows["item"])),
        cited=rows["cited"].eq(True),
    )
    return rows.assign(why_short=shortfalls(rows))


def _effect(match: dict[str, Any]) -> tuple[Effect, str, bool] | None:
    """The effect, its sentence, and whether accepting would clear the item. None if it has no effect."""
    expires_on, until = match["expires_on"], match["item_expires_on"]
    has_expired = bool(expires_on and expires_on < match["judged_on"])
    clears = not (match["shortfall"] or match["unread"] or match["also_needs"] or has_expired)
    if match["in_order"]:
        if clears and expires_on and until and expires_on > until:
            return "renews", f"It moves the expiry from {day(until)} to {day(expires_on)}.", True
        return None
    if match["unread"]:
        return None if has_expired else ("unclear", f"Its {match['unread']} is not clear.", False)
    if match["why_short"]:
        return "falls_short", match["why_short"], clears
    is_reinstatement = match["kind"] == "reinstatement"
    remarks = [
        is_reinstatement and "The cover stays cancelled until this is accepted.",
        expires_on and f"It runs to {day(expires_on)}.",
        match["also_needs"] and f"Clearing it also takes {match['also_needs']}.",
        not match["cited"] and "The hold does not cite this requirement, but it is open.",
        match["checked_since"] and "A check was recorded after it was imported, so it changes no verdict.",
    ]
    said = " ".join(remark for remark in remarks if isinstance(remark, str))
    return "reinstates" if is_reinstatement else "covers", said, clears
