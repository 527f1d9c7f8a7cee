"""The fields that a column can give, and which of them are read in each kind of table."""

from typing import Literal

from kit.domain.facts import TableKind

Field = Literal[
    "application_ref",
    "payee_name",
    "payee_number",
    "project",
    "project_number",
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
    "manager",
    "invoice_date",
    "due_on",
    "amount_due",
    "amount_gross",
    "retainage",
    "amount_paid",
    "hold_code",
    "effective_on",
    "expires_on",
    "policy_number",
    "overall_status",
    "contact",
    "description",
    "pay_type",
    "item_type",
    "required",
    "supplier",
    "joint_check",
    "draw_number",
    "paid_on",
    "public_works",
]
# What a tracker's column gives about its requirement: "GL Exp" is an "expiry", and a plain "GL" a "value".
Role = Literal[
    "value",
    "status",
    "expiry",
    "start",
    "received",
    "through",
    "check",
    "policy_number",
    "required",
    "exempt",
    "exempt_until",
    "lacking",
    "adverse",
    "no_work",
    "paid",
]
# What a header's other words mean, as "Exp" in "GL Exp". If it has two, the one listed first here wins.
HeaderWord = Literal[
    "ignored",
    "check",
    "adverse",  # yes is bad news, and no says nothing
    "lacking",
    "exempt",
    "required",
    "expiry",
    "through",
    "start",
    "received",
    "due",
    "value",
    "policy_number",
    "date",
    "aside",  # the column is about something else, unless its cells are marks
    "filler",
]

LABELS: dict[Field, str] = {
    "application_ref": "payment reference",
    "payee_name": "payee",
    "payee_number": "payee number",
    "project": "project",
    "project_number": "project number",
    "subcontract": "subcontract",
    "manager": "project manager",
    "invoice_date": "invoice date",
    "due_on": "due date",
    "verification_regime": "project type",
    "payment_state": "payment state",
    "on_hold": "on hold (yes or no)",
    "hold_set_on": "hold date",
    "released_on": "release date",
    "release_decided_by": "released by",
    "amount_held": "amount held",
    "amount_due": "balance due",
    "amount_gross": "gross amount",
    "retainage": "retainage",
    "amount_paid": "amount paid",
    "amount_currency": "currency",
    "drawn_on": "export date",
    "reasons": "reasons for the hold",
    "hold_code": "hold code",
    "item_ref": "requirement reference",
    "item_class": "requirement",
    "period": "period",
    "flag_status": "status",
    "complied": "complied (yes or no)",
    "last_verified": "last check date",
    "evidence_received": "document received date",
    "effective_on": "start date",
    "expires_on": "expiry date",
    "policy_number": "policy number",
    "holding": "holding payment (yes or no)",
    "overall_status": "payee's overall status",
    "contact": "payee's e-mail address",
    "description": "description",
    "pay_type": "pay type",
    "item_type": "requirement's broader type",
    "required": "required (yes or no)",
    "supplier": "payee's supplier",
    "joint_check": "joint check (yes or no)",
    "draw_number": "draw number",
    "paid_on": "paid date or check",
    "public_works": "public works (yes or no)",
}
ROLE_LABELS: dict[Role, str] = {
    "value": "date or status",
    "status": "status",
    "expiry": "expiry date",
    "start": "start date",
    "received": "received",
    "through": "period covered",
    "check": "last check",
    "policy_number": "policy number",
    "required": "required (yes or no)",
    "exempt": "exempt (yes or no)",
    "exempt_until": "end of the exemption",
    "lacking": "missing (yes or no)",
    "adverse": "at fault (yes or no)",
    "no_work": "no work (yes or no)",
    "paid": "paid date or check",
}
KIND_LABELS: dict[TableKind, str] = {
    "register": "register of payments and requirements",
    "holds": "table of holds",
    "items": "table of requirements",
    "tracker": "compliance tracker",
    "waiver_log": "waiver log",
    "payroll_log": "payroll log",
    "suppliers": "list of suppliers",
    "jobs": "list of jobs",
    "documents": "document log",
    "contacts": "list of contacts",
}

PAYEE: tuple[Field, ...] = ("payee_name", "payee_number")
JOB: tuple[Field, ...] = ("project", "project_number")
OWNER: tuple[Field, ...] = ("application_ref", *PAYEE, *JOB, "subcontract")
AMOUNTS: tuple[Field, ...] = ("amount_held", "amount_due", "amount_gross")  # in order of preference
DEDUCTIONS: tuple[Field, ...] = ("retainage", "amount_paid")  # from the gross amount
MONEY: tuple[Field, ...] = (*AMOUNTS, *DEDUCTIONS)
HOLD: tuple[Field, ...] = (
    "manager",
    "contact",
    "invoice_date",
    "due_on",
    "verification_regime",
    "payment_state",
    "on_hold",
    "hold_set_on",
    "released_on",
    "release_decided_by",
    *MONEY,
    "amount_currency",
    "drawn_on",
    "hold_code",
    "reasons",
)
ITEM_NAME: tuple[Field, ...] = ("item_ref", "item_class", "period")
ITEM_DATES: tuple[Field, ...] = ("effective_on", "expires_on", "last_verified", "evidence_received")
ITEM: tuple[Field, ...] = (*ITEM_NAME, "policy_number", "flag_status", "complied", *ITEM_DATES)
DATES: tuple[Field, ...] = ("invoice_date", "due_on", "hold_set_on", "released_on", "drawn_on", *ITEM_DATES)
BILLING: tuple[Field, ...] = ("description", "pay_type", "period")  # what an invoice is for
DRAW: tuple[Field, ...] = (*BILLING, "draw_number", "invoice_date", *MONEY, "paid_on")  # in a waiver log
SUPPLIER: tuple[Field, ...] = ("supplier", "joint_check")
# Any of these columns suggests that a table is about holds.
HOLD_SIGNS: frozenset[Field] = frozenset(
    (
        "payment_state",
        "on_hold",
        "hold_set_on",
        "released_on",
        "amount_held",
        "hold_code",
        "reasons",
        "holding",
    )
)
# The roles of the columns that give a requirement's status.
VALUE_ROLES: tuple[Role, ...] = (
    "value",
    "status",
    "expiry",
    "received",
    "through",
    "required",
    "exempt",
    "exempt_until",
    "lacking",
    "adverse",
    "no_work",
)

# The tables that have a column for each requirement.
WIDE: tuple[TableKind, ...] = ("tracker", "waiver_log", "payroll_log", "suppliers")

_TRACKER: tuple[Field, ...] = (*OWNER, "period", "overall_status", "last_verified", "contact", *SUPPLIER)
READ_IN: dict[TableKind, tuple[Field, ...]] = {
    "register": (*OWNER, *HOLD, *ITEM, "holding"),
    "holds": (*OWNER, *HOLD, *BILLING, "paid_on"),
    "items": (*OWNER, *ITEM, "item_type", "required", "contact", *SUPPLIER, *DRAW),
    "tracker": _TRACKER,
    "waiver_log": (*_TRACKER, *DRAW),
    "payroll_log": _TRACKER,
    "suppliers": (*OWNER, "period", "last_verified", *SUPPLIER),
    "jobs": (*JOB, "manager", "verification_regime", "public_works"),
    "documents": (*OWNER, *ITEM_NAME, "evidence_received"),
    "contacts": (*PAYEE, "contact"),
}
_A_STATUS: tuple[Field, ...] = ("flag_status", "complied", "expires_on", "evidence_received")
_AN_ITEM: tuple[Field, ...] = ("item_class", "item_ref")
# To be read as a kind, a table needs one field from each of its groups. A wide one needs requirements too.
NEEDED_IN: dict[TableKind, tuple[tuple[Field, ...], ...]] = {
    "holds": (PAYEE, AMOUNTS),
    "items": (PAYEE, _AN_ITEM, _A_STATUS),
    "tracker": (PAYEE,),
    "waiver_log": (PAYEE, ("period", "application_ref", "draw_number")),
    "payroll_log": (PAYEE, ("period",)),
    "suppliers": (PAYEE, ("supplier",)),
    "documents": (PAYEE, _AN_ITEM, ("evidence_received",)),
    "register": (("application_ref",), _AN_ITEM, _A_STATUS),
    "contacts": (PAYEE, ("contact",)),
    "jobs": (JOB,),
}
