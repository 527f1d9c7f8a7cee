"""What a table's title and headers say about the office: its name, and the limits that it requires."""

import re
from collections.abc import Iterator, Sequence

from kit.read.tables.layout import Layout
from kit.text.firms import TRADE, has_ending
from kit.text.money import limits_in

_PIECES = re.compile(r" {2,}| [-–—|] |: ")
_THE_REPORT = re.compile(
    r"(?i)\b(?:report|log|register|tracker|list|holds?|invoices?|payables?|compliance|insurance|waivers?"
    r"|job|project|vendors?|subcontractors?|sage|all)\b|\d[/-]\d"
)
AGGREGATE = re.compile(r"(?i)\bagg")


def firm_in_title(titles: Sequence[Sequence[str]]) -> str | None:
    pieces = (piece.strip() for row in titles for cell in row for piece in _PIECES.split(cell))
    firms = (one for one in pieces if " " in one and (has_ending(one) or TRADE.search(one)))
    return next((one for one in firms if not _THE_REPORT.search(one)), None)


def minimum_limits(layout: Layout) -> Iterator[tuple[str, int]]:
    """Of "GL 1M/2M" the first is for each occurrence. An aggregate alone cannot be compared."""
    for tracked in layout.tracked:
        for header in tracked.columns.values():
            limits = list(limits_in(header))
            if len(limits) > bool(AGGREGATE.search(header)):
                yield tracked.requirement, min(one.value for one in limits)
