"""Which requirement a rejected document was sent for, so that its payee can be told why it is still owed."""

from collections.abc import Iterable, Sequence
from datetime import date

from kit.domain.document_checks import is_another_document
from kit.domain.document_kinds import KINDS
from kit.domain.records import CLEARED_FLAGS
from kit.link.documents.matching import Match
from kit.link.documents.needs import Need
from kit.link.portfolio import LineKey, Received


def rejections(
    matched: Iterable[tuple[Received, Sequence[Match], Sequence[Need]]],
) -> dict[LineKey, Received]:
    """Each document comes with its matches, and the needs of its payee if that is certain.

    A rejection is left out once a later document has come for the same thing.
    """
    latest: dict[LineKey, Received] = {}
    for received, matches, of_payee in sorted(matched, key=lambda one: _order(one[0])):
        own = [one for one in matches if one.fit.unread != "payee"]
        needs = [one.need for one in own if not is_another_document(one.fit.checks)]
        if received.status == "rejected" and all(map(_is_settled, needs)):  # the wrong period, or job
            kind = KINDS[received.document.kind].item_class
            needs = [one.need for one in own] or [
                one for one in of_payee if one.wanted.item_class == kind and not one.wanted.supplier
            ]
        latest |= {(need.payment, need.item_ref): received for need in needs}
    return {line: one for line, one in latest.items() if one.decision and one.decision.is_for_payee}


def _is_settled(need: Need) -> bool:
    """If September's waiver is on file, a rejected one for September was meant for another month."""
    return need.is_periodic and need.flag_status in CLEARED_FLAGS


def _order(received: Received) -> tuple[date, int]:
    return received.document.received_on or date.min, (received.decision and received.decision.id) or 0
