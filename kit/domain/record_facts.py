"""The records that are read from hold files and letters, as `Facts`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any, NamedTuple

from kit.domain import tables
from kit.domain.facts import HOLD_MAY_BE_ABSENT, HOLDS, ITEM_MAY_BE_ABSENT, ITEMS, REASONS, Facts
from kit.domain.records import ITEM_VALUES, PAYMENT_VALUES, Item, Payment


class _ReasonCells(NamedTuple):
    hold: int
    line: int | None
    reference: str | None = None
    may_be_unread: bool = False
    memo: str | None = None
    cite: str | None = None


def facts_of(payments: Sequence[Payment], **others: Any) -> Facts:
    """`others` are further fields of the facts, such as their problems."""
    if not payments:
        return Facts(**others)
    holds = _columns(payments, HOLDS, PAYMENT_VALUES, HOLD_MAY_BE_ABSENT)
    holds["amount_cents"] = [None if p.amount_held is None else int(p.amount_held * 100) for p in payments]
    holds["verification_regime_unknown"] = ["verification_regime" in p.unknown for p in payments]

    own = [item for payment in payments for item in payment.items]
    items = _columns(own, ITEMS, ITEM_VALUES, ITEM_MAY_BE_ABSENT)
    items["hold"] = [hold for hold, payment in enumerate(payments) for _ in payment.items]
    items["requirement"] = [item.item_class for item in own]

    reasons = [row for hold, payment in enumerate(payments) for row in _reasons(payment, hold)]
    return Facts(
        holds=tables.table(HOLDS, holds),
        items=tables.table(ITEMS, items),
        reasons=tables.of_named_rows(REASONS, reasons),
        **others,
    )


def _reasons(payment: Payment, hold: int) -> Iterator[_ReasonCells]:
    line = payment.lines.get("hold_cited_refs", payment.line)
    for reference in payment.hold_cited_refs:
        yield _ReasonCells(hold, line, reference, reference in payment.unplaced_refs)
    for reason in payment.reasons:
        for cite in reason.cites or [None]:
            yield _ReasonCells(hold, reason.line, memo=reason.words, cite=cite)


def _columns(
    records: Sequence[Payment] | Sequence[Item],
    schema: Mapping[str, Any],
    values: Sequence[str],
    may_be_absent: Sequence[str],
) -> dict[str, list[Any]]:
    if not records:
        return {}
    names = [field.name for field in fields(records[0]) if field.name in schema]
    lines, unknown = [record.lines for record in records], [record.unknown for record in records]
    return (
        {name: list(map(attrgetter(name), records)) for name in names}
        | {f"{name}_line": [own.get(name) for own in lines] for name in values}
        | {f"{name}_unknown": [name in own for own in unknown] for name in may_be_absent}
    )
