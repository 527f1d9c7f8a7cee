"""What a person's acceptance of a document does to the items that the document covers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

import pandas as pd

from kit.domain.entries import Entry
from kit.domain.records import Flag
from kit.domain.requirement import MAIN_COVERAGE, Requirement
from kit.link.documents.matching import Match
from kit.link.documents.needs import Need, OneDocument
from kit.reasons.trade_words import part_labels


class Accepted(NamedTuple):
    match: Match
    entry: Entry


class Clearance(NamedTuple):
    checks: list[Entry]  # the acceptances, as checks of the item
    starts_on: date | None  # where the cover had not started when it was accepted


class Acceptances:
    """An acceptance names only its document, so it is matched again with every later import."""

    def __init__(self, accepted: Iterable[Accepted]) -> None:
        self._of_item: defaultdict[int, list[Accepted]] = defaultdict(list)
        for one in filter(_counts, accepted):
            self._of_item[one.match.need.item].append(one)

    def clearances(self) -> dict[int, Clearance]:
        """By item. An item that needs several documents is cleared once all of them are accepted."""
        return {
            item: _clearance(own)
            for item, own in self._of_item.items()
            if not _unmet(own[0].match.needs_of_item, [one.match for one in own])
        }

    def also_needs(self, match: Match, of_document: Sequence[Match]) -> str | None:
        """What the item would still lack if this match's document were accepted too."""
        if not match.satisfies:
            return None
        item = match.need.item
        met = [one.match for one in self._of_item.get(item, ())]
        met += [one for one in of_document if one.need.item == item and one.satisfies]
        unmet = _unmet(match.needs_of_item, met)
        return match.fit.also_needs or "; ".join(dict.fromkeys(map(_in_words, unmet))) or None


def with_start_dates(
    items: pd.DataFrame, before: pd.DataFrame, cleared: Mapping[int, Clearance]
) -> pd.DataFrame:
    """A renewal that was accepted before it starts counts from its start date.

    Until then the old expiry date applies. `before` has the items as they were without the log.
    """
    items = items.copy(deep=False)
    for item, (checks, starts_on) in cleared.items():
        latest = items.loc[[item], "last_verified_entry"]
        if starts_on and latest.isin([check.id for check in checks]).all():
            items.loc[item, "covered_from"] = pd.Timestamp(starts_on)
            if before.loc[[item], "flag_status"].isin(["satisfied"]).all():
                items.loc[[item], "previous_expiry"] = before.loc[[item], "expires_on"]
    return items


def _counts(accepted: Accepted) -> bool:
    """Whether this acceptance helps to clear the matched item."""
    match, entry = accepted
    day = entry.verified or date.min
    if not match.satisfies or match.fit.also_needs or (match.cover.expires_on or day) < day:
        return False
    need = match.need
    if _has_turned_bad(need, entry.flag_on_file):
        return False
    is_in_force = need.flag_status == "satisfied" and (need.expires_on or date.min) >= day
    if is_in_force and need.is_whole_class and match.cover.part not in (None, MAIN_COVERAGE):
        return False  # a later date for one lesser coverage does not put off the expiry of the rest
    # October's waiver must not answer a hold that asks for "the waiver" in January.
    asked_on = [need.last_verified, *(one.hold_set_on for one in match.needs_of_item if one.cited)]
    return not (need.wants_a_newer_copy and any(later and later > day for later in asked_on))


def _has_turned_bad(need: Need, when_accepted: Flag | None) -> bool:
    """The newest word wins. An old date that runs out in a tracker that nobody has updated is no news."""
    if need.flag_status == "deficient":
        return when_accepted != "deficient"
    is_news = need.flag_status == "expired" and need.expires_on is None
    return is_news and when_accepted not in (None, "deficient", "expired")


def _unmet(needs: Sequence[Need], matches: Sequence[Match]) -> list[Need]:
    """The needs that no match meets. An uncited need that names no part, period or job is ignored."""
    met = {match.need.one_document for match in matches}
    return [need for need in needs if need.one_document not in met and (need.cited or not _is_vague(need))]


def _is_vague(need: Need) -> bool:
    return need.one_document == OneDocument(Requirement(need.wanted.item_class))


def _clearance(accepted: Sequence[Accepted]) -> Clearance:
    """For each thing needed, the document that expires last counts. The item expires with the first."""
    by_expiry = sorted(accepted, key=lambda one: one.match.cover.expires_on or date.max)
    best = {one.match.need.one_document: one for one in by_expiry}.values()
    expires_on = min(filter(None, (one.match.cover.expires_on for one in best)), default=None)
    starts_on = max(filter(None, (_later_start(one, accepted) for one in best)), default=None)
    checks = {one.entry.id: one.entry for one in accepted}.values()
    found = {"flag": "satisfied", "expires_on": expires_on}
    return Clearance([entry.model_copy(update=found) for entry in checks], starts_on)


def _later_start(latest: Accepted, accepted: Sequence[Accepted]) -> date | None:
    """The cover's start date, unless it had started when accepted or follows another without a gap."""
    starts_on = latest.match.cover.effective_on
    if starts_on is None or starts_on <= (latest.entry.verified or date.min):
        return None
    alike = (
        one.match.cover for one in accepted if one.match.need.one_document == latest.match.need.one_document
    )
    earlier = (cover for cover in alike if (cover.effective_on or date.min) < starts_on)
    joins = any(cover.expires_on and (starts_on - cover.expires_on).days <= 1 for cover in earlier)
    return None if joins else starts_on


def _in_words(need: Need) -> str:
    job = (need.project or need.project_number) if need.is_periodic else None
    _, part, period, supplier = need.wanted
    what = part_labels().get(part, part).lower() if part and not need.is_periodic else "one"
    invoice, policy = need.one_document.invoice, need.policy and part_labels()[need.policy].lower()
    what = f"{supplier}'s" if supplier else need.form or what
    return " for ".join(
        filter(None, [what, policy, period and period.in_words, job, invoice and f"invoice {invoice}"])
    )
