"""Items that no table lists: what only a memo names, and a period that a log has not reached.

Each counts as open, and as checked when the hold was set.
"""

from collections import defaultdict
from datetime import date
from operator import attrgetter
from typing import Any

import numpy as np

from kit.domain.requirement import Requirement
from kit.link.checklist.on_file import NeededItem, OnFile
from kit.link.checklist.rows import ItemRow, PaymentRow
from kit.link.context import Context
from kit.link.portfolio import REQUIREMENT

_Owner = tuple[int | None, str | None, int | None]  # a payee, and perhaps its job or its payment
_AS_IN_A_ROW = ("source", "line", "payee", "job", "scope", "ref", "flag_status")
_NEVER_LISTED = ("is_implied", "checked_at_hold", "no_check_date", "last_verified_unknown")


class ImpliedItems:
    """Waivers, payrolls, other paperwork and what is tracked by job are for one job; the rest, for all."""

    def __init__(self, first_id: int, context: Context) -> None:
        self._first_id, self._context = first_id, context
        self._made: dict[tuple[_Owner, Requirement, date | None], ItemRow] = {}
        self._from_memos: defaultdict[_Owner, dict[int, ItemRow]] = defaultdict(dict)

    def for_line(self, payment: PaymentRow, on_file: OnFile, line: NeededItem) -> ItemRow:
        """The line's item, made now if the files have none."""
        if line.item:
            return line.item
        place = (line.seen_at.source, line.seen_at.line) if line.seen_at else (payment.source, payment.line)
        return self._item(payment, on_file, line.wanted, None, place)

    def for_memo(
        self, payment: PaymentRow, on_file: OnFile, wanted: Requirement, until: date | None, line: int | None
    ) -> ItemRow:
        """Memos that ask one payee for the same thing share one item. It ends after `until`."""
        item = self._item(payment, on_file, wanted, until, (payment.source, line))
        self._from_memos[_owners(payment)[item.scope]][item.id] = item
        return item

    def named_by_memos(self, payment: PaymentRow) -> list[ItemRow]:
        """What this payment's memo, or that of another of its payee's payments, says is missing."""
        owners = filter(self._from_memos.__contains__, _owners(payment).values() if self._from_memos else ())
        return [item for owner in owners for item in self._from_memos[owner].values()]

    def columns(self) -> dict[str, Any]:
        """As columns of the linked items."""
        items, classes = self._made.values(), self._context.policy.classes
        from_memos = {item for own in self._from_memos.values() for item in own}
        described = {one: one.columns for one in {item.requirement for item in items}}
        return {
            **{name: list(map(attrgetter(name), items)) for name in _AS_IN_A_ROW},
            **{name: [described[item.requirement][name] for item in items] for name in REQUIREMENT},
            **{name: np.ones(len(items), bool) for name in _NEVER_LISTED},
            "item_ref": [item.requirement.reference for item in items],
            "stands_until": [until for _, _, until in self._made],
            "from_memo": [item.id in from_memos for item in items],
            "is_paperwork": [item.requirement.item_class not in classes for item in items],
        }

    def _item(
        self,
        payment: PaymentRow,
        on_file: OnFile,
        wanted: Requirement,
        until: date | None,
        place: tuple[str, int | None],
    ) -> ItemRow:
        item_class = wanted.item_class
        is_by_job = (
            self._context.requirements.is_periodic(item_class)
            or item_class not in self._context.policy.classes
            or any(kind.item_class == item_class for kind in on_file.for_other_jobs)
            or any(item.requirement.item_class == item_class for item in on_file.unmatched)
        )
        # A hold that was lifted says nothing about its payee's other payments.
        alone = payment.payee is None or not payment.may_be_held
        scope = "payment" if alone else "project" if payment.job and is_by_job else "payee"
        key = _owners(payment)[scope], wanted, until
        if key not in self._made:
            self._made[key] = ItemRow(
                self._first_id + len(self._made),
                *place,
                wanted,
                wanted.for_period(None),
                self._context.requirements.due(wanted),
                ref=wanted.reference.upper(),
                scope=scope,
                flag_status="open",
                payee=payment.payee,
                period=wanted.period,
                job=payment.job if scope == "project" else None,
            )
        return self._made[key]


def _owners(payment: PaymentRow) -> dict[str, _Owner]:
    """By scope."""
    payee = payment.payee
    return {
        "payee": (payee, None, None),
        "project": (payee, payment.job or "", None),
        "payment": (payee, None, payment.id),
    }
