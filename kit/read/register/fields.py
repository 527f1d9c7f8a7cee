"""What a register's column can give, and the kinds of table that the columns add up to."""

from typing import Literal

Field = Literal[
    "application_ref",
    "payee_name",
    "project",
    "subcontract",
    "verification_regime",
    "payment_state",
    "on_hold",
    "hold_set_on",
    "released_on",
    "release_decided_by",
    "amount_held",
    "amount_currency",
    "drawn_on",
    "reasons",
    "item_ref",
    "item_class",
    "period",
    "flag_status",
    "complied",
    "last_verified",
    "evidence_received",
    "holding",
]
Kind = Literal["register", "holds", "items", "documents"]

LABELS: dict[Field, str] = {
    "application_ref": "payment reference",
    "payee_name": "payee",
    "project": "project",
    "subcontract": "subcontract",
    "verification_regime": "regime",
    "payment_state": "payment state",
    "on_hold": "on hold (yes or no)",
    "hold_set_on": "hold date",
    "released_on": "release date",
    "release_decided_by": "released by",
    "amount_held": "amount held",
    "amount_currency": "currency",
    "drawn_on": "date drawn",
    "reasons": "reasons for the hold",
    "item_ref": "item reference",
    "item_class": "requirement",
    "period": "period",
    "flag_status": "status",
    "complied": "complied (yes or no)",
    "last_verified": "last verified date",
    "evidence_received": "evidence received date",
    "holding": "holding payment (yes or no)",
}
KIND_LABELS: dict[Kind, str] = {
    "register": "register of payments and items",
    "holds": "table of holds",
    "items": "table of compliance items",
    "documents": "document log",
}

OWNER: tuple[Field, ...] = ("application_ref", "payee_name", "project", "subcontract")
HOLD: tuple[Field, ...] = (
    "verification_regime",
    "payment_state",
    "on_hold",
    "hold_set_on",
    "released_on",
    "release_decided_by",
    "amount_held",
    "amount_currency",
    "drawn_on",
    "reasons",
)
ITEM_NAME: tuple[Field, ...] = ("item_ref", "item_class", "period")
ITEM: tuple[Field, ...] = (*ITEM_NAME, "flag_status", "complied", "last_verified", "evidence_received")
DATES: tuple[Field, ...] = ("hold_set_on", "released_on", "drawn_on", "last_verified", "evidence_received")

READ_IN: dict[Kind, tuple[Field, ...]] = {
    "register": (*OWNER, *HOLD, *ITEM, "holding"),
    "holds": (*OWNER, *HOLD),
    "items": (*OWNER, *ITEM),
    "documents": (*OWNER, *ITEM_NAME, "evidence_received"),
}
