"""Payments and items as plain values, for the steps that work on one payment at a time."""

from datetime import date
from typing import NamedTuple

from kit.domain.records import CLEARED_FLAGS


class PaymentRow(NamedTuple):
    """`payee`, `job`, `contract` and `invoice` are the keys from `Owners.with_keys`."""

    id: int
    source: str
    line: int | None
    payee: int | None
    job: str | None
    contract: str | None
    invoice: str | None
    payee_name: str | None
    project: str | None
    payment_state: str | None
    hold_set_on: date | None
    cites_open_items: bool

    @property
    def may_be_held(self) -> bool:
        return self.payment_state not in ("released", "not_held")


class ItemRow(NamedTuple):
    id: int
    payee: int | None
    job: str | None
    contract: str | None
    invoice: str | None
    project: str | None
    project_number: str | None
    scope: str
    ref: str
    item_class: str | None
    part: str | None
    period: str | None
    period_end: date | None
    flag_status: str | None
    expires_on: date | None
    blank: bool

    @property
    def lapses_after(self) -> date | None:
        """The expiry date of a satisfied item; None for any other."""
        return self.expires_on if self.flag_status == "satisfied" else None

    @property
    def is_flagged(self) -> bool:
        """Its status is neither satisfied nor waived. An unknown status counts as flagged."""
        return self.flag_status not in CLEARED_FLAGS

    def is_due(self, day: date) -> bool:
        """A blank tracker cell for a period, such as March's waiver, is not due until that period ends."""
        return not (self.blank and self.period_end and self.period_end > day)
