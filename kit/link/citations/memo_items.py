"""Items made from memos.

If a memo says "need W-9" and no table tracks that, the memo counts as an open item, checked on the hold date.
"""

from collections import defaultdict
from datetime import date
from typing import Any

from kit.link.citations.listed_items import ItemMatches
from kit.link.citations.rows import PaymentRow
from kit.link.context import Context
from kit.link.items.naming import name_by_class
from kit.reasons.requirements import Requirement
from kit.text.periods import Period


class MemoItems:
    """Waivers, payrolls and classes tracked by job apply to one job. Any other item applies to the payee."""

    def __init__(self, first_id: int, context: Context) -> None:
        self.rows: list[dict[str, Any]] = []
        self._first_id, self._context = first_id, context
        self._ids: defaultdict[tuple[object, ...], dict[tuple[str, date | None], int]] = defaultdict(dict)

    def add(
        self,
        payment: PaymentRow,
        matches: ItemMatches,
        wanted: Requirement,
        period: Period | None,
        until: date | None,
        line: int | None,
    ) -> int:
        """Returns the item's position. Memos that ask one payee for the same thing share one item."""
        tracked_by_job = any(item.item_class == wanted.item_class for item in matches.ambiguous)
        for_job = payment.job and (
            tracked_by_job or self._context.requirements.is_periodic(wanted.item_class)
        )
        # A hold that was lifted says nothing about its payee's other payments.
        alone = payment.payee is None or not payment.may_be_held
        scope = "payment" if alone else "project" if for_job else "payee"
        name = name_by_class(*wanted, period and str(period))
        known = self._ids[_owner(payment, scope)]
        if (name, until) not in known:
            known[name, until] = self._first_id + len(self.rows)
            self.rows.append(
                {
                    "source": payment.source,
                    "line": line,
                    "payee": payment.payee,
                    "job": payment.job if for_job else None,
                    "scope": scope,
                    "item_ref": name,
                    "ref": name.upper(),
                    **wanted._asdict(),
                    "period": period and str(period),
                    "period_end": period and period.end,
                    "stands_until": until,
                    "flag_status": "open",
                    **dict.fromkeys(
                        ("from_memo", "checked_at_hold", "no_check_date", "last_verified_unknown"), True
                    ),
                }
            )
        return known[name, until]

    def covering(self, payment: PaymentRow) -> list[int]:
        owners = (_owner(payment, scope) for scope in ("payee", "project", "payment"))
        return [item for owner in owners for item in self._ids.get(owner, {}).values()]


def _owner(payment: PaymentRow, scope: str) -> tuple[object, ...]:
    return scope, payment.payee, {"payee": None, "project": payment.job, "payment": payment.id}[scope]
