"""Payments and items as plain values, for the steps that work on one payment at a time."""

from dataclasses import dataclass
from datetime import date

from kit.domain.records import CLEARED_FLAGS, OFF_HOLD
from kit.domain.requirement import Period, Requirement
from kit.policy.model import DueRule


@dataclass(slots=True)
class PaymentRow:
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
    first_listed: date | None
    cites_open_items: bool
    amount_cents: int | None
    invoice_date: date | None
    period: str | None
    description: str | None
    pay_type: str | None
    is_retainage: bool

    @property
    def may_be_held(self) -> bool:
        return self.payment_state not in OFF_HOLD


@dataclass(slots=True, eq=False)
class ItemRow:
    id: int
    source: str
    line: int | None
    requirement: Requirement  # its class is empty if it is unknown
    series: Requirement  # that requirement, without its period
    rule: DueRule
    ref: str
    scope: str
    flag_status: str | None
    payee: int | None
    job: str | None
    period: Period | None  # the requirement's
    contract: str | None = None
    invoice: str | None = None
    expires_on: date | None = None
    blank: bool = False
    is_own_waiver: bool = False  # the payee's, and not a supplier's
    is_column: bool = False  # of a tracker, and not a row of a log or list
    period_written: str | None = None
    is_through: bool = False
    draw_invoice: str | None = None  # the `invoice_key` of the draw that it was given for
    draw_cents: int | None = None
    unpaid: bool = False

    @property
    def period_unread(self) -> bool:
        """It has a period, such as "Draw 3", that is no month or day."""
        return bool(self.period_written) and self.period is None

    @property
    def lapses_after(self) -> date | None:
        """The expiry date of a satisfied item; None for any other."""
        return self.expires_on if self.flag_status == "satisfied" else None

    @property
    def is_flagged(self) -> bool:
        """Its status is neither satisfied nor waived. An unknown status counts as flagged."""
        return self.flag_status not in CLEARED_FLAGS

    @property
    def is_in_hand(self) -> bool:
        return self.flag_status == "satisfied"
