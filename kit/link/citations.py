"""What one hold cites: the items that its reasons name or, where it gives none, all that are open."""

from collections.abc import Collection, Iterator
from datetime import date
from typing import NamedTuple

from kit.domain.names import name_key, ref_key
from kit.domain.problems import quoted
from kit.domain.remedies import REMEDY
from kit.link.context import Context
from kit.link.covers import Cover
from kit.link.items import name_by_class
from kit.link.memo_items import MemoItems
from kit.link.reasons import Reason
from kit.link.rows import Held, OnFile
from kit.read.memo import Cited, Memo
from kit.read.periods import Period, parse_period

_UNPLACED = f"names no requirement that is known, so it cannot be judged. {REMEDY['reason_unplaced']}"
_UNLISTED = (
    "cannot be judged, since no table of requirements has this payee. Give that table too, or check the "
    "payee's name."
)
_ELSEWHERE = (
    "is not on file for this payment, but its payee has it under a subcontract or project that could not be "
    "matched, so it cannot be judged. Give both the same subcontract."
)
_UNRECOGNISED = (
    "is not on file by that name, but a requirement that is not recognised may be the one, so it cannot be "
    f"judged. {REMEDY['unknown_requirement']}"
)


class Citation(NamedTuple):
    payment: int
    item: int | None
    item_ref: str | None = None  # where there is no item
    record_unknown: bool = False
    only_after: date | None = None
    asked_part: str | None = None  # where the reason names a part, and the item is the whole class
    asked_period: Period | None = None  # likewise, where the item has no period


class Citer:
    def __init__(
        self, memo_items: MemoItems, itemised_payees: Collection[int | None], context: Context
    ) -> None:
        """`itemised_payees` are those in a table that has a row for each item."""
        self._memo_items, self._itemised, self._context = memo_items, itemised_payees, context
        self._hold_tables = context.sources("holds")

    def by_reference(self, payment: Held, cover: Cover, reason: Reason) -> list[Citation]:
        key = ref_key(reason.reference or "")
        found = [Citation(payment.id, item.id) for item in cover.items if item.ref == key]
        return found or [Citation(payment.id, None, reason.reference, reason.may_be_unread)]

    def by_memo(self, payment: Held, cover: Cover, memo: Memo, line: int | None) -> Iterator[Citation]:
        for cited in memo.cited:
            yield from self._by_name(payment, cover, cited) or self._by_class(payment, cover, cited, line)
        if memo.everything:
            due = [Citation(payment.id, item.id) for item in cover.items if item.is_due(self.day_of(payment))]
            yield from due or [self._undetermined(payment, line, "compliance", _UNLISTED)]
        yield from (self._undetermined(payment, line, words, _UNPLACED) for words in memo.unplaced)

    def every_open_item(self, payment: Held, cover: Cover) -> list[Citation]:
        return _while_open(payment, [item for item in cover.items if item.is_due(self.day_of(payment))])

    def day_of(self, payment: Held) -> date:
        return payment.hold_set_on or self._context.usual_day

    def _by_name(self, payment: Held, cover: Cover, cited: Cited) -> list[Citation]:
        """By the item's reference, or by a class that both tables spell alike and the policy lacks."""
        if not cited.name:
            return []
        found = [item for item in cover.items if item.ref == ref_key(cited.name)] or [
            item for item in cover.items if name_key(item.item_class or "") == name_key(cited.name)
        ]
        return [Citation(payment.id, item.id) for item in found]

    def _by_class(self, payment: Held, cover: Cover, cited: Cited, line: int | None) -> list[Citation]:
        if cited.requirement is None:
            name = cited.name or ""
            return [
                Citation(payment.id, None, name)
                if cover.items
                else self._undetermined(payment, line, name, _UNLISTED)
            ]
        (item_class, part), day = cited.requirement, self.day_of(payment)
        period = parse_period(cited.period, day, self._context.mapping.date_order) if cited.period else None
        of_class = [item for item in cover.items if item.item_class == item_class]
        in_period = [item for item in of_class if (_is_for(item, period) if period else item.is_due(day))]
        if exact := [item for item in in_period if part in (None, item.part)]:
            return [Citation(payment.id, item.id) for item in exact]

        # One good insurance date says nothing about workers' comp, so the memo stands until that lapses.
        broader = [
            item
            for item in of_class
            if (part is None or item.part in (None, part)) and (item in in_period or item.period_end is None)
        ]
        found = [one._replace(asked_part=part, asked_period=period) for one in _while_open(payment, broader)]
        if any(item.is_flagged for item in broader):
            return found
        if broader or (payment.source in self._hold_tables and payment.payee not in self._itemised):
            until = min(filter(None, (item.lapses_after for item in broader)), default=None)
            return [
                *found,
                Citation(
                    payment.id, self._memo_items.add(payment, cover, cited.requirement, period, until, line)
                ),
            ]

        name = name_by_class(item_class, part, period and str(period))
        if any(item.item_class == item_class for item in cover.ambiguous):
            return [self._undetermined(payment, line, name, _ELSEWHERE)]
        if any(item.item_class not in self._context.policy.classes for item in cover.items):
            return [self._undetermined(payment, line, name, _UNRECOGNISED)]
        return [Citation(payment.id, None, name)]

    def _undetermined(self, payment: Held, line: int | None, name: str, cause: str) -> Citation:
        self._context.report(
            payment.source, line, "error", "reason_unplaced", f"The reason {quoted(name)} {cause}"
        )
        return Citation(payment.id, None, name, record_unknown=True)


def _while_open(payment: Held, items: list[OnFile]) -> list[Citation]:
    """Each item is cited only while it is open. For one that expires, the judging date decides."""
    return [
        Citation(payment.id, item.id, only_after=item.lapses_after)
        for item in items
        if item.is_flagged or item.lapses_after
    ]


def _is_for(item: OnFile, period: Period) -> bool:
    end = item.period_end
    return end is not None and period.overlaps(Period(end, is_month=item.period != end.isoformat()))
