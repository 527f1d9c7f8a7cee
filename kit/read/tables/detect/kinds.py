"""Decides from a table's columns what kind of table it is."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from kit.domain.facts import TRACKING, TableKind
from kit.domain.records import State
from kit.read.tables.fields import AMOUNTS, HOLD_SIGNS, JOB, LABELS, MONEY, NEEDED_IN, PAYEE, WIDE, Field
from kit.read.tables.layout import Listing

_CHECK_SIGNS: set[Field] = {"flag_status", "complied", "last_verified", "expires_on"}
_NAMING_AN_ITEM: set[Field] = {"item_ref", "item_class"}
_OF_A_JOB: set[Field] = {"manager", "verification_regime", "public_works"}


class TableClues(NamedTuple):
    """What is known of a table before its kind is decided."""

    file: str
    fields: Set[Field]
    tracking: TableKind  # which it is, if it has a column for each requirement
    is_tracker: bool  # it has columns that name requirements
    may_be_tracker: bool  # it has columns of ticks or dates
    has_captions: bool  # they may name the payees, if no column does
    listing: Listing | None
    ended: State | None  # its tab or title says that all its rows are paid or released
    is_a_key: bool  # its name says that it explains codes
    has_known_payees: bool  # another table names them too
    is_all_invoices: bool  # most rows have an invoice number
    has_held_rows: bool  # a status column says "On Hold" or the like
    has_memos: bool  # a column reads as reasons
    has_held_memos: bool  # several say "HOLD" or the like
    repeats_jobs: bool

    @property
    def says_held(self) -> bool:
        return self.listing in ("holds", "holds_by_name")

    @property
    def is_a_log(self) -> bool:
        """Whether it lists draws, weeks or suppliers, and does not call itself a report of holds."""
        return self.is_tracker and self.tracking != "tracker" and self.listing != "holds"


def kinds_of(tables: Sequence[TableClues]) -> list[TableKind | None]:
    """Each table's kind, from its own columns and then from the other tables that were given with it."""
    alone = [(_kind(table), table) for table in tables]
    kinds = {kind for kind, _ in alone}
    has_checks = any(kind == "items" and "last_verified" in table.fields for kind, table in alone)
    reports = [table for kind, table in alone if kind == "holds"]
    itemised = {table.file for table in reports if "application_ref" in table.fields}
    has_plain_report = any(not table.is_tracker for table in reports)
    has_hold_report = any(
        _is_about_holds(table) and not (table.is_tracker or table.ended) for table in reports
    )
    has_reasons_elsewhere = any("reasons" in table.fields for table in reports)
    trackers = {table.file for kind, table in alone if kind in TRACKING and kind != "items"}

    def among_others(kind: TableKind | None, table: TableClues) -> TableKind | None:
        fields = table.fields
        if kind == "register" and "holds" in kinds and not _lists_money_held(table):
            return "items"  # a compliance list, which may say what holds an invoice
        if kind == "register" and kinds.intersection(TRACKING) and "last_verified" not in fields:
            # The invoice's own "Status" and "Document Type" describe no item.
            return "holds" if "reasons" in fields else kind
        if kind == "holds" and len(reports) > 1 and table.is_a_key and fields.isdisjoint((*PAYEE, *AMOUNTS)):
            return None
        if kind == "holds" and "application_ref" not in fields and table.file in itemised:
            return None  # a summary of the same money
        if kind == "holds" and table.is_a_log and has_plain_report and "hold_set_on" not in fields:
            return table.tracking  # a log may say that a draw is on hold
        if kind == "holds" and has_hold_report and not _is_about_holds(table) and not table.has_memos:
            return None  # bills or checks, of which the hold report has those that are held
        is_of_payees = fields.isdisjoint((*AMOUNTS, "reasons", "hold_set_on", "hold_code", "invoice_date"))
        if (
            kind == "holds"
            and is_of_payees
            and has_reasons_elsewhere
            and not (table.is_tracker or table.listing == "holds")
        ):
            return None  # a list of vendors, in which some are on stop
        is_of_receipts = "evidence_received" in fields and not fields & {"last_verified", "expires_on"}
        if kind == "items" and has_checks and is_of_receipts:
            return "documents"  # with a status column of its own
        if kind == "documents" and not has_checks and "period" in fields and not trackers - {table.file}:
            return "items"  # a log of what is owed, in which a row with no date has not come
        if kind == "items" and table.is_all_invoices and not kinds & {"holds", "register"}:
            return "register"
        is_beside_one = table.file in trackers or (table.has_known_payees and fields.isdisjoint(MONEY))
        if kind is None and table.may_be_tracker and is_beside_one and fields & set(PAYEE):
            return "tracker"
        return kind

    return [among_others(kind, table) for kind, table in alone]


def lacking_as(kind: TableKind, table: TableClues) -> list[str]:
    """What the table lacks to be read as this kind, in words."""
    lacking = [LABELS[group[0]] for group in NEEDED_IN[kind] if table.fields.isdisjoint(group)]
    lacks_paperwork = kind in WIDE and kind != "suppliers" and not (table.is_tracker or table.may_be_tracker)
    return lacking + (["ticks or dates of any paperwork"] if lacks_paperwork else [])


def nearest_kind(table: TableClues) -> TableKind:
    """For a table that is of no kind. A list of jobs or contacts needs so little that any would pass."""
    if table.says_held or table.fields & HOLD_SIGNS:
        return "holds"
    if table.is_tracker or (table.may_be_tracker and table.fields.isdisjoint(MONEY)):
        return table.tracking
    kinds: tuple[TableKind, ...] = ("items", "documents", "holds")
    return min(kinds, key=lambda kind: len(lacking_as(kind, table)))


def _lists_money_held(table: TableClues) -> bool:
    fields = table.fields
    has_reasons = "reasons" in fields and not fields.isdisjoint(AMOUNTS)
    return table.says_held or has_reasons or not fields.isdisjoint(("hold_set_on", "amount_held"))


def _is_about_holds(table: TableClues) -> bool:
    return table.says_held or bool(table.fields & HOLD_SIGNS - {"payment_state"}) or table.has_held_rows


def _kind(table: TableClues) -> TableKind | None:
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
    is_a_report = has_amount and (table.says_held or "amount_held" in fields or table.has_held_memos)
    if table.is_tracker and (has_payee or (table.is_a_log and table.has_captions)) and not is_a_report:
        return table.tracking
    is_a_list = names_items and (has_payee or table.has_captions) and "hold_set_on" not in fields
    if is_a_list and (has_checks or "evidence_received" in fields):
        return "items" if has_checks else "documents"
    if "application_ref" in fields:
        return "holds" if has_amount and (has_payee or table.has_captions) else None
    if not has_payee and not names_items and not is_a_report and fields & set(JOB):
        is_of_payees = (
            table.is_tracker and table.repeats_jobs
        )  # as a list of jobs, it would hide what is owed
        return "jobs" if (fields & _OF_A_JOB or fields >= set(JOB)) and not is_of_payees else None
    return "holds" if has_payee and has_amount and (of_a_hold or table.says_held) else None
