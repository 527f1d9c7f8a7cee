"""Whether a document is of the kind, period and limit that an item needs.

Whether it is in force depends on the judging date, so `kit.decide` checks that.
"""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from kit.domain.document_kinds import KINDS
from kit.domain.documents import Coverage, Document
from kit.domain.formatting import day
from kit.domain.requirement import SERVED_BY, Period, Requirement
from kit.link.documents.needs import Need
from kit.reasons.requirements import Requirements
from kit.reasons.trade_words import part_labels

MAIN_COVERAGE = "general_liability"


class Fit(NamedTuple):
    shortfall: str | None = None  # why it falls short, in a sentence that can be sent to the payee
    unread: str | None = None  # the value that could not be read, such as "expiry date"
    also_needs: str | None = None  # what else it takes to clear the item


def fits(
    document: Document, need: Need, requirements: Requirements, *, from_supplier: bool = False
) -> Iterator[tuple[Coverage, Fit]]:
    """Each of the document's covers that is for this need's requirement and part, with how well it fits."""
    if document.kind in ("cancellation", "reinstatement"):
        yield from _reinstated(document, need, requirements) if document.kind == "reinstatement" else ()
        return
    if document.kind == "lien_waiver":
        found = [
            (cover, _runs_through(cover, need) if from_supplier else _waiver(cover, need, requirements))
            for cover in document.covers
        ]
        yield from ((cover, fit) for cover, fit in found if fit is not None)
        return
    for cover in _covers_about(document, need, requirements):
        if document.kind == "certified_payroll":
            yield cover, _payroll(cover, need.wanted.period)
        elif _is_endorsement(cover, requirements):
            yield cover, Fit()
        elif (too_old := _before_cancellation(document, need)).shortfall:
            yield cover, too_old
        elif _lacks_main_coverage(document, cover, need, requirements):
            yield cover, Fit("This certificate shows no general liability.")
        elif cover.expires_on is None and _must_show_expiry(document, need):
            yield cover, Fit(unread="expiry date")
        else:
            yield cover, _limit(cover, requirements)


def _reinstated(document: Document, need: Need, requirements: Requirements) -> Iterator[tuple[Coverage, Fit]]:
    """A reinstatement restores cover that was cancelled, to the day on which it was to expire."""
    wanted = need.wanted
    if not (need.cancelled_on or need.flag_status == "deficient") or requirements.is_endorsement(wanted):
        return
    for cover in document.covers:
        found = _requirement(cover, requirements)
        if (
            found
            and found.item_class == wanted.item_class
            and (None in (found.part, wanted.part) or found == wanted)
        ):
            restored = cover.model_copy(update={"expires_on": cover.expires_on or need.expiry_on_file})
            yield restored, _before_cancellation(document, need)


def _before_cancellation(document: Document, need: Need) -> Fit:
    written_on = document.dated or document.received_on or date.min
    if need.cancelled_on and written_on < need.cancelled_on:
        return Fit(f"This is from before the notice of cancellation of {day(need.cancelled_on)}.")
    return Fit()


def _covers_about(document: Document, need: Need, requirements: Requirements) -> list[Coverage]:
    covers = document.covers
    if document.kind == "certificate_of_insurance" and not covers:  # its table could not be read
        covers = (Coverage(item_class=document.kind, part=need.wanted.part),)
    given = [(cover, _requirement(cover, requirements)) for cover in covers]
    if exact := [cover for cover, found in given if found == need.wanted.kind]:
        return exact
    if need.wanted.part:
        return []
    parts = [
        cover
        for cover, found in given
        if found and found.item_class == need.wanted.item_class and not _is_endorsement(cover, requirements)
    ]
    # Plain "insurance" is general liability, for as long as every coverage on the certificate lasts.
    main = next((cover for cover in parts if cover.part == MAIN_COVERAGE), None)
    last_days = {
        part: max((one.expires_on for one in parts if one.part == part and one.expires_on), default=None)
        for part in {one.part for one in parts}
    }
    if main is None or main.expires_on is None:
        return [main] if main else parts[:1]
    return [main.model_copy(update={"expires_on": min(filter(None, last_days.values()))})]


def _lacks_main_coverage(document: Document, cover: Coverage, need: Need, requirements: Requirements) -> bool:
    is_plain = (
        need.wanted.kind
        == requirements.exactly(document.kind)
        == requirements.exactly("certificate_of_insurance")
    )
    return is_plain and cover.part not in (None, MAIN_COVERAGE)


def _requirement(cover: Coverage, requirements: Requirements) -> Requirement | None:
    """Other paperwork goes by the office's own words."""
    name = cover.part or cover.item_class
    return requirements.exactly(name) or Requirement(name)


def _is_endorsement(cover: Coverage, requirements: Requirements) -> bool:
    return requirements.is_endorsement(Requirement(cover.item_class, cover.part))


def _must_show_expiry(document: Document, need: Need) -> bool:
    always = KINDS[document.kind].must_show == "expires_on"
    return always or need.expires_on is not None or need.flag_status == "expired"


def _limit(cover: Coverage, requirements: Requirements) -> Fit:
    given = _requirement(cover, requirements)
    minimum = requirements.minimum_limits.get(given) if given else None
    if not minimum:
        return Fit()
    if cover.limit is None:
        return Fit(unread="limit")
    if cover.limit < minimum:
        what = f"{part_labels().get(cover.part, cover.part).lower()} " if cover.part else ""
        return Fit(f"The {what}limit is ${cover.limit:,.0f}, and at least ${minimum:,} is required.")
    return Fit()


def _waiver(cover: Coverage, need: Need, requirements: Requirements) -> Fit | None:
    asked = need.wanted.kind
    wanted = name if (name := requirements.trade_name(asked)) in SERVED_BY else None
    is_own_waiver = cover.part in (None, *SERVED_BY)  # and not a supplier's
    any_will_do = asked == requirements.exactly(cover.item_class)
    if not (is_own_waiver and (wanted or any_will_do)) and asked != _requirement(cover, requirements):
        return None
    if (in_time := _runs_through(cover, need)).shortfall:
        return in_time
    if wanted and cover.part in (None, "final") and cover.part != wanted:
        return Fit(unread="kind of waiver")
    if wanted and cover.part and cover.part not in SERVED_BY[wanted]:
        return Fit(f"This waiver is {_spelt(cover.part)}, and it needs to be {_spelt(wanted)}.")
    return in_time


def _runs_through(cover: Coverage, need: Need) -> Fit:
    if need.through and cover.through and cover.through < need.through:
        asked = need.wanted.period.end if need.wanted.period else need.through
        return Fit(f"This waiver runs through {day(cover.through)}, and one through {day(asked)} is needed.")
    is_final = cover.part in SERVED_BY["final"]  # a final waiver has no through date
    return Fit(unread="through date") if need.through and not (cover.through or is_final) else Fit()


def _payroll(cover: Coverage, period: Period | None) -> Fit:
    if period is None:
        return Fit()
    if cover.through is None:
        return Fit(unread="week")
    if period.overlaps(Period(cover.through, is_month=False)):
        return Fit(also_needs=f"the other weeks of {period.in_words}" if period.is_month else None)
    return Fit(f"This payroll is for the week ending {day(cover.through)}, and {period.in_words} is needed.")


def _spelt(part: str) -> str:
    return part.replace("_", " ")
