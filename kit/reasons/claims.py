"""What a note claims, as "WC expired 12/30" does, and whether the records answer it."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Literal, NamedTuple

from kit.domain.requirement import MAIN_COVERAGE, Period, Requirement
from kit.reasons.requirements import Requirements

Says = Literal["asked", "missing", "expired", "expires", "through", "starts", "employs", "paid", "promised"]

_SAME_DAY = timedelta(3)
_SOON = timedelta(30)


class Claim(NamedTuple):
    """That a requirement is wanted or has an end. With no requirement, it may be any."""

    says: Says
    requirement: Requirement | None
    when: Period | None
    is_followed_up: bool  # the note also tells of a renewal, or of a request for one


class OnRecord(NamedTuple):
    """What the records have for one line of a payment's checklist."""

    requirement: Requirement
    was_open: bool  # in the office's own files, before any check or accepted document
    expires_on: date | None
    checked_on: date | None
    received_on: date | None
    is_waived: bool
    is_cited: bool = False
    is_logged_beside: bool = False  # the note is on this one period's row or cell


class ClaimJudge:
    def __init__(self, requirements: Requirements, usual_day: date, today: date) -> None:
        self._requirements, self._usual_day, self._today = requirements, usual_day, today

    def is_answered(self, claim: Claim, lines: Sequence[OnRecord]) -> bool:
        """Whether the checklist already shows what the note claims, or has moved on since it was written."""
        if claim.says == "employs":  # then an exemption from workers' comp no longer holds
            return not any(line.is_waived and line.requirement == claim.requirement for line in lines)
        if claim.says == "paid":
            # Last month's work is what is held now.
            return bool(claim.when and claim.when.end + _SOON * claim.when.is_month < self._usual_day)
        if claim.says == "starts":
            return bool(claim.when and claim.when.end <= self._today)
        if claim.says in ("expires", "through") and claim.when and claim.when.end > self._today + _SOON:
            return True
        if claim.requirement:
            lines = [line for line in lines if self._is_about(claim, claim.requirement, line.requirement)]
        elif len(lines) > 1:
            lines = [line._replace(was_open=False) for line in lines if line.expires_on]
        return any(_is_answered_by(claim, line) for line in lines)

    def _is_about(self, claim: Claim, named: Requirement, line: Requirement) -> bool:
        if named.item_class != line.item_class:
            return False
        is_periodic = self._requirements.is_periodic(named.item_class)
        is_another_period = claim.when and line.period and claim.when.month != line.period.month
        if is_periodic and claim.says == "missing" and is_another_period:
            return False
        return named.part in (None, line.part) or (not line.part and named.part == MAIN_COVERAGE)


def _is_answered_by(claim: Claim, line: OnRecord) -> bool:
    if claim.says == "asked" or line.was_open:
        return True
    if claim.says == "promised":
        return bool(line.received_on or line.expires_on)
    if claim.says == "missing":
        is_this_copy = line.is_logged_beside and not claim.is_followed_up  # it lacks something
        return bool(
            claim.requirement
            and not (line.expires_on or is_this_copy)
            and (line.is_cited or line.received_on)
        )
    if not line.expires_on:
        return False
    if not claim.when:
        return claim.is_followed_up
    ended, seen = claim.when.end, max(filter(None, (line.checked_on, line.received_on)), default=None)
    days_off = (line.expires_on - ended).days % 365
    is_same_day_of_year = min(days_off, 365 - days_off) <= (31 if claim.when.is_month else _SAME_DAY.days)
    if abs(line.expires_on - ended) <= _SAME_DAY or (is_same_day_of_year and claim.says != "expired"):
        return True
    if claim.says == "through":
        return False
    return line.expires_on > ended and (seen >= ended if seen else is_same_day_of_year)
