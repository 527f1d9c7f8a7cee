"""Which open line a document that will not do was meant for, so that its payee is told of it once."""

from collections.abc import Mapping, Sequence
from typing import Any

from kit.link.portfolio import Portfolio, Received
from kit.views.names import period_of

Line = Mapping[str, Any]  # of a checklist, with its payment's `id`


def turned_down(lines: Sequence[Line], portfolio: Portfolio) -> list[tuple[str | None, Received | None]]:
    """For each line: why a document that waits falls short of it, and the one that was rejected for it."""
    received = {one.document.key: one for one in portfolio.documents}
    short = _where_meant(lines, [received.get(line["shortfall"] and line["document"]) for line in lines])
    rejected = _where_meant(lines, [portfolio.rejections.get((one["id"], one["item_ref"])) for one in lines])
    return [
        (one and line["shortfall"], other) for line, one, other in zip(lines, short, rejected, strict=True)
    ]


def _where_meant(lines: Sequence[Line], documents: Sequence[Received | None]) -> list[Received | None]:
    """A waiver or a payroll is for one period, though it falls short of every later one too."""
    distances = [one and _distance(line, one) for line, one in zip(lines, documents, strict=True)]
    least: dict[str, tuple[int, bool]] = {}
    for one, distance in zip(documents, distances, strict=True):
        if one and distance:
            least[one.document.key] = min(distance, least.get(one.document.key, distance))
    return [
        one if one and distance in (None, least.get(one.document.key)) else None
        for one, distance in zip(documents, distances, strict=True)
    ]


def _distance(line: Line, received: Received) -> tuple[int, bool] | None:
    """The days between their periods, and whether they differ in kind. None for a line with no period."""
    if not (period := period_of(line["period"])):
        return None
    covers = received.document.covers
    days = min((abs((period.end - one.through).days) for one in covers if one.through), default=0)
    return days, all(one.part != line["part"] for one in covers)
