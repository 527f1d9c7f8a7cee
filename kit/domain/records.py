"""What a source says about one payment, and on which line. Readers report; they decide nothing.

A value is stated, stated absent (None), or unknown (None, and named in `unknown`).
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

Flag = Literal["satisfied", "waived", "deficient", "expired", "not_received", "open", "awaiting_review"]
State = Literal["held", "released", "not_held"]
Scope = Literal["payment", "subcontract", "payee", "project"]

WORST_FIRST: tuple[Flag, ...] = (
    "deficient",
    "expired",
    "not_received",
    "open",
    "awaiting_review",
    "satisfied",
)
CLEARED_FLAGS = ("satisfied", "waived")
OFF_HOLD: tuple[State, ...] = ("released", "not_held")  # a payment in an unknown state may be held
NO_NAMES: frozenset[str] = frozenset()  # one object for the many records that have nothing unknown

# The values that a source states, in the order of the JSON report.
ITEM_VALUES = ("item_class", "flag_status", "last_verified", "evidence_received")
PAYMENT_VALUES = (
    "application_ref",
    "payee_name",
    "project",
    "drawn_on",
    "verification_regime",
    "payment_state",
    "hold_set_on",
    "released_on",
    "release_decided_by",
    "amount_held",
    "hold_cited_refs",
)


@dataclass(slots=True, kw_only=True)
class Item:
    """A compliance item. A class that the policy lacks is kept as written."""

    item_ref: str
    item_class: str | None = None
    flag_status: Flag | None = None
    last_verified: date | None = None
    evidence_received: date | None = None
    unknown: frozenset[str] = NO_NAMES

    scope: Scope = "payment"  # with a wider scope, the item is repeated under each payment it covers
    no_evidence_log: bool = False  # the source records no documents at all

    source: str
    line: int | None = None
    lines: dict[str, int]  # by the names in ITEM_VALUES; shared, so never modify it
    evidence_source: str | None = None  # where a separate document log gives the evidence

    def with_unknown_values(self) -> Self:
        values: dict[str, Any] = dict.fromkeys(ITEM_VALUES)
        return replace(self, **values, unknown=frozenset(ITEM_VALUES))


class LetterReason(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    words: str
    line: int | None = None
    # As a mapping's `reasons` would have it, such as "conditional 2026-10". Empty if it was not understood.
    cites: tuple[str, ...] = ()
    is_guess: bool = False  # the learned reader had a hand in it


@dataclass(slots=True, kw_only=True)
class Payment:
    """A pay application. A regime that the policy lacks is kept as written."""

    application_ref: str | None = None
    payee_name: str | None = None
    project: str | None = None
    project_number: str | None = None
    subcontract: str | None = None
    drawn_on: date | None = None
    verification_regime: str | None = None
    payment_state: State | None = None
    hold_set_on: date | None = None
    released_on: date | None = None
    release_decided_by: str | None = None
    amount_held: Decimal | None = None
    amount_currency: str | None = None
    hold_cited_refs: tuple[str, ...] = ()
    reasons: tuple[LetterReason, ...] = ()  # given in words, and not by an item's reference
    items: tuple[Item, ...] = ()
    unknown: frozenset[str] = NO_NAMES

    unplaced_refs: frozenset[str] = NO_NAMES  # cited items that may be in an unread part of the file
    provisional: bool = False
    file_notes: str | None = None

    source: str
    line: int | None = None
    last_line: int | None = None  # set for a document, whose lines up to here belong to this payment
    lines: dict[str, int]  # by the names in PAYMENT_VALUES

    def partly_read(self, unplaced: Iterable[str]) -> Self:
        """Provisional. The `unplaced` items, or a citation, may be in the part that went unread."""
        unknown = self.unknown if self.hold_cited_refs else self.unknown | {"hold_cited_refs"}
        return replace(self, provisional=True, unplaced_refs=frozenset(unplaced), unknown=unknown)
