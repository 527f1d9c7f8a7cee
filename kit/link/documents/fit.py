"""Which of a document's covers are for what an item needs, and which checks each must pass."""

from collections.abc import Iterator
from typing import NamedTuple

from kit.domain.document_checks import DocumentCheck, failed, is_another_document, not_clear
from kit.domain.document_kinds import KINDS
from kit.domain.documents import Coverage, Document
from kit.domain.requirement import MAIN_COVERAGE, SERVED_BY, Requirement
from kit.link.documents import checks
from kit.link.documents.needs import Need
from kit.reasons.requirements import Requirements


class Fit(NamedTuple):
    checks: tuple[DocumentCheck, ...] = ()
    also_needs: str | None = None  # what else it takes to clear the item

    @property
    def shortfall(self) -> str | None:
        """Why it falls short, in words that can be sent to the payee."""
        return " ".join(one.sentence for one in self.checks if one.stops_it) or None

    @property
    def unread(self) -> str | None:
        """The value that could not be read, such as "expiry date". Moot if it falls short."""
        return None if self.shortfall else next(filter(None, (one.unread for one in self.checks)), None)


def fits(
    document: Document, need: Need, requirements: Requirements, *, from_supplier: bool = False
) -> Iterator[tuple[Coverage, Fit]]:
    """Each of the document's covers that is for this need's requirement and part, with how well it fits."""
    if document.kind in ("cancellation", "reinstatement"):
        yield from _reinstated(document, need, requirements) if document.kind == "reinstatement" else ()
        return
    if document.kind == "lien_waiver":
        for cover in document.covers:
            if from_supplier:
                yield cover, Fit(tuple(checks.through_date(document, cover, need)))
            elif (fit := _waiver(document, cover, need, requirements)) is not None:
                yield cover, fit
        return
    period = need.wanted.period
    for cover in _covers_about(document, need, requirements):
        if document.kind == "certified_payroll":
            others = f"the other weeks of {period.in_words}" if period and period.is_month else None
            yield cover, Fit(tuple(checks.payroll_week(document, cover, period)), others)
        else:
            yield cover, Fit(tuple(_cover_checks(document, cover, need, requirements)))


def _waiver(waiver: Document, cover: Coverage, need: Need, requirements: Requirements) -> Fit | None:
    asked = need.wanted.kind
    wanted = name if (name := requirements.trade_name(asked)) in SERVED_BY else None
    is_own_waiver = cover.part in (None, *SERVED_BY)  # and not a supplier's
    any_will_do = asked == requirements.exactly(cover.item_class)
    if not (is_own_waiver and (wanted or any_will_do)) and asked != _requirement(cover, requirements):
        return None
    found = (*checks.through_date(waiver, cover, need), *checks.waiver_kind(cover, wanted))
    if is_own_waiver and not is_another_document(found):
        found += tuple(checks.waiver_amount(waiver, cover, need, wanted))
    return Fit(found)


def _cover_checks(
    document: Document, cover: Coverage, need: Need, requirements: Requirements
) -> checks.Checks:
    if _is_endorsement(cover, requirements):
        yield from checks.endorsement_form(document, need.form)
        yield from checks.endorsed_policy(document, need.policy)
        return
    yield from checks.after_cancellation(document, need)
    is_plain = _is_plain_insurance(document, need, requirements)
    if is_plain and cover.part not in (None, MAIN_COVERAGE):
        yield failed("kind", "This certificate shows no general liability.")
        return
    if cover.expires_on is None and _must_show_expiry(document, need):
        yield not_clear("dates", "expiry date")
    is_faulted = need.faults_a_limit and "limit" in KINDS[document.kind].values
    others = [one for one in document.covers if is_plain and one.part != cover.part]
    for one in (cover, *others):
        minimum = need.minimums.get(one.part or one.item_class)
        yield from checks.limit(document, one, minimum, is_faulted=is_faulted and one is cover)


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
            yield restored, Fit(tuple(checks.after_cancellation(document, need)))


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


def _is_plain_insurance(document: Document, need: Need, requirements: Requirements) -> bool:
    return document.kind == "certificate_of_insurance" and need.wanted.kind == requirements.exactly(
        document.kind
    )


def _requirement(cover: Coverage, requirements: Requirements) -> Requirement | None:
    """Other paperwork goes by the office's own words."""
    name = cover.part or cover.item_class
    return requirements.exactly(name) or Requirement(name)


def _is_endorsement(cover: Coverage, requirements: Requirements) -> bool:
    return requirements.is_endorsement(Requirement(cover.item_class, cover.part))


def _must_show_expiry(document: Document, need: Need) -> bool:
    always = KINDS[document.kind].must_show == "expires_on"
    return always or need.expires_on is not None or need.flag_status == "expired"
