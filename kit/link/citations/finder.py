"""What one hold cites: the items that its reasons name or, where it gives none, all that are open."""

from collections.abc import Collection, Iterator
from datetime import date
from typing import NamedTuple

from kit.domain.names import name_key, ref_key
from kit.domain.problems import quoted
from kit.domain.remedies import REMEDY
from kit.link.citations.listed_items import ItemMatches
from kit.link.citations.memo_items import MemoItems
from kit.link.citations.reasons import Reason
from kit.link.citations.rows import ItemRow, PaymentRow
from kit.link.context import Context
from kit.link.items.naming import name_by_class
from kit.reasons.reader import Cited, Memo
from kit.text.periods import Period, parse_period

_UNKNOWN_REQUIREMENT = (
    f"names no requirement that is known, so it cannot be judged. {REMEDY['reason_unplaced']}"
)
_PAYEE_NOT_LISTED = (
    "cannot be judged, since no table of requirements has this payee. Give that table too, or check the "
    "payee's name."
)
_UNDER_OTHER_SUBCONTRACT = (
    "is not on file for this payment, but its payee has it under a subcontract or project that could not be "
    "matched, so it cannot be judged. Give both the same subcontract."
)
_MAY_HAVE_OTHER_NAME = (
    "is not on file by that name, but a requirement that is not recognised may be the one, so it cannot be "
    f"judged. {REMEDY['unknown_requirement']}"
)


class Citation(NamedTuple):
    payment: int
    item: int | None
    item_ref: str | None = None  # where there is no item
    record_unknown: bool = False
    only_after: date | None = None  # it counts only after this day, when the item has expired
    asked_part: str | None = None  # the reason says "workers' comp", and the item is plain "insurance"
    asked_period: Period | None = None  # the reason says "March waiver", and the item has no period


class CitationFinder:
    def __init__(
        self, memo_items: MemoItems, itemised_payees: Collection[int | None], context: Context
    ) -> None:
        """`itemised_payees` are those in a table that has a row for each item."""
        self._memo_items, self._itemised, self._context = memo_items, itemised_payees, context
        self._hold_tables = context.sources("holds")

    def by_reference(self, payment: PaymentRow, matches: ItemMatches, reason: Reason) -> list[Citation]:
        key = ref_key(reason.reference or "")
        found = [Citation(payment.id, item.id) for item in matches.items if item.ref == key]
        return found or [Citation(payment.id, None, reason.reference, reason.may_be_unread)]

    def by_memo(
        self, payment: PaymentRow, matches: ItemMatches, memo: Memo, line: int | None
    ) -> Iterator[Citation]:
        for cited in memo.cited:
            yield from self._by_name(payment, matches, cited) or self._by_class(payment, matches, cited, line)
        if memo.everything:
            due = [
                Citation(payment.id, item.id) for item in matches.items if item.is_due(self.day_of(payment))
            ]
            yield from due or [self._undetermined(payment, line, "compliance", _PAYEE_NOT_LISTED)]
        yield from (self._undetermined(payment, line, words, _UNKNOWN_REQUIREMENT) for words in memo.unplaced)

    def every_open_item(self, payment: PaymentRow, matches: ItemMatches) -> list[Citation]:
        return _while_open(payment, [item for item in matches.items if item.is_due(self.day_of(payment))])

    def day_of(self, payment: PaymentRow) -> date:
        return payment.hold_set_on or self._context.usual_day

    def _by_name(self, payment: PaymentRow, matches: ItemMatches, cited: Cited) -> list[Citation]:
        """By the item's reference, or by a class that both tables spell alike and the policy lacks."""
        if not cited.name:
            return []
        found = [item for item in matches.items if item.ref == ref_key(cited.name)] or [
            item for item in matches.items if name_key(item.item_class or "") == name_key(cited.name)
        ]
        return [Citation(payment.id, item.id) for item in found]

    def _by_class(
        self, payment: PaymentRow, matches: ItemMatches, cited: Cited, line: int | None
    ) -> list[Citation]:
        if cited.requirement is None:
            name = cited.name or ""
            return [
                Citation(payment.id, None, name)
                if matches.items
                else self._undetermined(payment, line, name, _PAYEE_NOT_LISTED)
            ]
        (item_class, part), day = cited.requirement, self.day_of(payment)
        period = parse_period(cited.period, day, self._context.mapping.date_order) if cited.period else None
        of_class = [item for item in matches.items if item.item_class == item_class]
        in_period = [item for item in of_class if (_is_for(item, period) if period else item.is_due(day))]
        if exact := [item for item in in_period if part in (None, item.part)]:
            return [Citation(payment.id, item.id) for item in exact]

        # No item is exactly what the memo names, so try broader ones. A satisfied "insurance" item does not
        # show that workers' comp is in order, so the memo becomes an item too, until "insurance" expires.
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
                    payment.id, self._memo_items.add(payment, matches, cited.requirement, period, until, line)
                ),
            ]

        name = name_by_class(item_class, part, period and str(period))
        if any(item.item_class == item_class for item in matches.ambiguous):
            return [self._undetermined(payment, line, name, _UNDER_OTHER_SUBCONTRACT)]
        if any(item.item_class not in self._context.policy.classes for item in matches.items):
            return [self._undetermined(payment, line, name, _MAY_HAVE_OTHER_NAME)]
        return [Citation(payment.id, None, name)]

    def _undetermined(self, payment: PaymentRow, line: int | None, name: str, cause: str) -> Citation:
        self._context.report(
            payment.source, line, "error", "reason_unplaced", f"The reason {quoted(name)} {cause}"
        )
        return Citation(payment.id, None, name, record_unknown=True)


def _while_open(payment: PaymentRow, items: list[ItemRow]) -> list[Citation]:
    """Cites the flagged items, and each satisfied item from the day after it expires."""
    return [
        Citation(payment.id, item.id, only_after=item.lapses_after)
        for item in items
        if item.is_flagged or item.lapses_after
    ]


def _is_for(item: ItemRow, period: Period) -> bool:
    end = item.period_end
    return end is not None and period.overlaps(Period(end, is_month=item.period != end.isoformat()))
