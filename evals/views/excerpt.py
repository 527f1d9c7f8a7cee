"""The lines of a file that a missed answer is about."""

from typing import NamedTuple

from evals.grade.misses import Miss
from kit.domain.names import ref_key
from kit.domain.records import Payment

CONTEXT = 2  # lines on each side of a marked one

# The values that each verdict is worked out from. Any other miss is about its own value.
_DEPENDS_ON = {
    "currency": ("item_class", "flag_status", "last_verified", "evidence_received"),
    "refresh_due": ("item_class", "last_verified"),
    "well_founded": ("payment_state", "hold_set_on", "hold_cited_refs"),
    "escalate": ("payment_state", "hold_set_on", "hold_cited_refs"),
}


class SourceLine(NamedTuple):
    number: int  # 0 for a heading
    text: str
    marked: bool


class Source(NamedTuple):
    text: str | None
    note: str
    excerpt: tuple[SourceLine, ...] = ()  # the lines that the miss is about, and those around them
    picture: bytes | None = None


def excerpt(text: str, payment: Payment | None, miss: Miss) -> tuple[SourceLine, ...]:
    """Empty if the miss has no place in the text. `payment` is the rules reader's reading of the text."""
    lines = dict(enumerate(text.split("\n"), 1))
    marked = (payment and _lines_read(payment, miss)) or _lines_naming(lines, miss)
    return tuple(
        SourceLine(number, line, number in marked)
        for number, line in lines.items()
        if any(abs(number - mark) <= CONTEXT for mark in marked)
    )


def _lines_read(payment: Payment, miss: Miss) -> set[int]:
    fields = _DEPENDS_ON.get(miss.field, (miss.field,))
    if miss.item_ref is None:
        return {payment.lines[field] for field in fields if field in payment.lines}
    items = [item for item in payment.items if ref_key(item.item_ref) == ref_key(miss.item_ref)]
    values = {item.lines[field] for item in items for field in fields if field in item.lines}
    return values | {item.line for item in items if item.line}


def _lines_naming(lines: dict[int, str], miss: Miss) -> set[int]:
    """For prose, and for an item that is cited but has no block."""
    if miss.item_ref is None and (miss.field in _DEPENDS_ON or miss.gold in ("yes", "no", "none", "unknown")):
        return set()
    wanted = [miss.item_ref] if miss.item_ref else miss.gold.split(", ")
    return {number for number, line in lines.items() if any(ref_key(one) in ref_key(line) for one in wanted)}
