"""Decides from a table's columns what kind of table it is."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from kit.domain.facts import TableKind
from kit.read.tables.fields import AMOUNTS, HOLD_SIGNS, PAYEE, Field

_CHECK_SIGNS: set[Field] = {"flag_status", "complied", "last_verified", "expires_on"}
_NAMING_AN_ITEM: set[Field] = {"item_ref", "item_class"}


class Clues(NamedTuple):
    """What is known of a table before its kind is decided."""

    file: str
    fields: Set[Field]
    is_tracker: bool  # it has columns that name requirements
    may_be_tracker: bool  # it has columns of ticks or dates
    has_captions: bool  # they may name the payees, if no column does
    says_held: bool  # in its title, or its file's name


def kinds_of(tables: Sequence[Clues]) -> list[TableKind | None]:
    """Each table's kind, from its own columns and then from the other tables that were given with it."""
    alone = [(_kind(table), table) for table in tables]
    kinds = {kind for kind, _ in alone}
    has_checks = any(kind == "items" and "last_verified" in table.fields for kind, table in alone)
    itemised = {table.file for kind, table in alone if kind == "holds" and "application_ref" in table.fields}
    trackers = {table.file for kind, table in alone if kind == "tracker"}

    def among_others(kind: TableKind | None, table: Clues) -> TableKind | None:
        fields = table.fields
        if kind == "register" and kinds & {"items", "tracker"} and "last_verified" not in fields:
            # The invoice's own "Status" and "Document Type" describe no item.
            return "holds" if "reasons" in fields else kind
        if kind == "holds" and "application_ref" not in fields and table.file in itemised:
            return None  # a summary of the same money
        is_a_log = "evidence_received" in fields and not fields & {"last_verified", "expires_on"}
        if kind == "items" and has_checks and is_a_log:
            return "documents"  # with a status column of its own
        if kind == "items" and "application_ref" in fields and not kinds & {"holds", "register"}:
            return "register"
        if kind is None and table.may_be_tracker and table.file in trackers and fields & set(PAYEE):
            return "tracker"
        return kind

    return [among_others(kind, table) for kind, table in alone]


def _kind(table: Clues) -> TableKind | None:
    fields = table.fields
    names_items, has_checks = bool(fields & _NAMING_AN_ITEM), bool(fields & _CHECK_SIGNS)
    has_payee, has_amount = not fields.isdisjoint(PAYEE), not fields.isdisjoint(AMOUNTS)
    of_a_hold = fields & HOLD_SIGNS
    if "application_ref" in fields and of_a_hold - {"amount_held"}:
        item_per_reason = "reasons" in fields and bool(fields & {"last_verified", "evidence_received"})
        return (
            "register"
            if has_checks and (names_items or item_per_reason) and not table.is_tracker
            else "holds"
        )
    if table.is_tracker and has_payee and not (has_amount and (table.says_held or "amount_held" in fields)):
        return "tracker"
    is_a_list = names_items and (has_payee or table.has_captions) and not fields & {"hold_set_on", "holding"}
    if is_a_list and (has_checks or "evidence_received" in fields):
        return "items" if has_checks else "documents"
    if "application_ref" in fields:
        return "holds" if has_amount and (has_payee or table.has_captions) else None
    return "holds" if has_payee and has_amount and (of_a_hold or table.says_held) else None
