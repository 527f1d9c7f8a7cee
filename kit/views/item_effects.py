"""What each waiting document does for each of its items on the judging date, such as cover or renew it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any, Literal, NamedTuple, get_args

import pandas as pd

from kit.decide.documents import shortfalls
from kit.decide.expiry import item_exists, standing
from kit.decide.review import Review
from kit.domain.columns import values_at
from kit.domain.document_checks import DocumentCheck, failed, is_another_document, passed
from kit.domain.formatting import day
from kit.domain.masks import is_true
from kit.domain.plain_values import python_rows
from kit.policy import Policy
from kit.views.names import NAMED_BY, item_name, lapse

# A document "renews" an item that is still in order, and "reinstates" one that was cancelled.
Effect = Literal["cancels", "reinstates", "covers", "unclear", "falls_short", "renews"]
Match = dict[str, Any]  # a row of the portfolio's matches, with how its item stands


class ItemEffect(NamedTuple):
    item: str  # in words
    effect: Effect
    sentence: str
    clears: bool  # accepting the document would clear the item, or give it a later expiry
    payments: list[int]  # positions


class Bearing(NamedTuple):
    """By the documents' keys."""

    effects: dict[str, list[ItemEffect]]
    checks: dict[str, list[DocumentCheck]]  # of each against the items that it is meant for


def bearing(review: Review) -> Bearing:
    of_document = defaultdict(list)
    for match in python_rows(_matches(review)) if len(review.portfolio.matches) else ():
        if not match["in_order"] or _is_a_renewal(match):
            of_document[match["document"]].append(match)
    meant = {key: _meant_for(matches) for key, matches in of_document.items()}
    checks = {
        key: [check for match in own for check in _checks(match, review.policy)] for key, own in meant.items()
    }
    return Bearing(_effects(review, [match for own in meant.values() for match in own]), checks)


def _meant_for(matches: Sequence[Match]) -> Sequence[Match]:
    """October's waiver is not short for failing to be November's. One that suits nothing is short."""
    suited = [one for one in matches if not is_another_document(one["checks"])]
    is_wanted = any(not one["in_order"] for one in suited)
    return suited if is_wanted else [one for one in matches if one["cited"] or one in suited] or matches


def _checks(match: Match, policy: Policy) -> Iterator[DocumentCheck]:
    yield from match["checks"]
    ends = match["expires_on"]
    if match["untimely"] and not match["in_order"]:  # a renewal may well come before it starts
        yield failed("in_force", match["untimely"], match["expiry_place"])
    elif ends:
        yield passed("in_force", f"{item_name(policy, match)} runs to {day(ends)}.", match["expiry_place"])


def _effects(review: Review, matches: Sequence[Match]) -> dict[str, list[ItemEffect]]:
    alike: defaultdict[tuple[str, str, Effect, str, bool], set[int]] = defaultdict(set)
    for match in matches:
        if effect := _effect(match):
            name = item_name(review.policy, match)
            alike[match["document"], name, *effect].add(match["payment"])
    for key, ended, payment in _cancelled(review):
        said = f"It is {lapse(ended['expires_on'], True)}. This counts already, with no acceptance."
        alike[key, item_name(review.policy, ended), "cancels", said, False].add(payment)
    found: defaultdict[str, list[ItemEffect]] = defaultdict(list)
    for (key, name, kind, sentence, clears), payments in alike.items():
        found[key].append(ItemEffect(name, kind, sentence, clears, sorted(payments)))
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
    return rows.assign(why_short=shortfalls(rows), untimely=shortfalls(rows.assign(shortfall=None)))


def _has_expired(match: Match) -> bool:
    return bool(match["expires_on"] and match["expires_on"] < match["judged_on"])


def _is_a_renewal(match: Match) -> bool:
    expires_on, until = match["expires_on"], match["item_expires_on"]
    return bool(expires_on and until and expires_on > until)


def _effect(match: Match) -> tuple[Effect, str, bool] | None:
    """The effect, its sentence, and whether accepting would clear the item. None if it has no effect."""
    expires_on, until = match["expires_on"], match["item_expires_on"]
    has_expired = _has_expired(match)
    clears = not (match["shortfall"] or match["unread"] or match["also_needs"] or has_expired)
    if match["in_order"]:
        said = f"It moves the expiry from {day(until)} to {day(expires_on)}."
        return ("renews", said, True) if clears else None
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
