"""Making entries for the review log, and exporting it."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal, Protocol

from kit.app.actions.finding import OWNER, Item, find_item
from kit.domain.document_kinds import KINDS
from kit.domain.entries import Entry, now, withdrawn
from kit.domain.formatting import day, printable
from kit.domain.plain_values import cents_to_decimal, python_rows, python_values
from kit.domain.records import Flag
from kit.link.portfolio import Portfolio
from kit.report.csv_report import csv_bytes
from kit.text.periods import parse_period
from kit.text.tax_numbers import masked_text
from kit.views.names import item_name
from kit.workspace.database import WorkspaceError

_RAN_OUT = re.compile(r"\b(?:exp|laps|cancel|ran out)", re.IGNORECASE)
_YEARS_FROM_THE_INVOICE = 10
_OF_PAYMENT = [*OWNER, "amount_cents", "amount_currency", "hold_set_on", "first_listed", "is_retainage"]
# These follow "withdrawn" in the export, since they were added after the first release.
_ADDED_LATER = [
    *("payee_number", "part", "period", "expires_on", "document", "project_number"),
    *("still_open", "chased_on", "promised_by", "undoes"),
    *("file", "supplier", "is_retainage", "notes_read", "no_expiry"),
    *("amount_released", "joint_payee", "contact"),
]
_NOT_EXPORTED = [
    *("policy", "namesake", "reading", "amount_cents", "amount_currency"),
    *("hold_set_on", "first_listed", "hold_reason", "hold_cites"),
    *("released_cents", "left_cents", "is_for_payee"),
]
WITHDRAWABLE = (
    "review",
    "acceptance",
    "rejection",
    "correction",
    "overruling",
    "release",
    "chase",
    "undo",
    "period",
    "notes",
    "address",
)

Expiry = date | Literal["none"] | None  # "none" is the checker's word that there is no expiry date


class ExpiryNeededError(WorkspaceError):
    """Each front end adds how to give the date."""


class Log(Protocol):
    def entries(self) -> list[Entry]: ...

    def append(self, entry: Entry) -> Entry: ...

    def extend(self, entries: Sequence[Entry]) -> list[Entry]: ...

    def handed_over(self) -> dict[int | None, datetime]: ...

    def hand_over(self, releases: Sequence[Entry]) -> None: ...


class TrialLog:
    """A log that is kept in memory alone, for trying things on the sample."""

    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._handed_over: dict[int | None, datetime] = {}

    def entries(self) -> list[Entry]:
        return list(self._entries)

    def append(self, entry: Entry) -> Entry:
        self._entries.append(entry.model_copy(update={"id": len(self._entries) + 1}))
        return self._entries[-1]

    def extend(self, entries: Sequence[Entry]) -> list[Entry]:
        return [self.append(entry) for entry in entries]

    def handed_over(self) -> dict[int | None, datetime]:
        return dict(self._handed_over)

    def hand_over(self, releases: Sequence[Entry]) -> None:
        self._handed_over |= {entry.id: now() for entry in releases}


def review_entry(
    portfolio: Portfolio,
    position: int,
    requirement: str | None,
    *,
    by: str,
    verified: date | None = None,
    flag: Flag | None = None,
    expires_on: Expiry = None,
    received: date | None = None,
    note: str | None = None,
    today: date | None = None,
) -> Entry:
    """A check, a document or a note, for an item named by its reference, class or part. Not yet appended."""
    if (verified is None) != (flag is None):
        raise WorkspaceError("A check needs both its date and the status that was found. Give both.")
    if expires_on and not verified:
        raise WorkspaceError("A new expiry date is part of a check. Give the check's date and status too.")
    if not (verified or received or tidy_note(note)):
        raise WorkspaceError("There is nothing to record. Give a check, a document received, or a note.")
    check_not_future(verified, today, "A check")
    check_not_future(received, today, "A document's receipt")
    payment = about_payment(portfolio, position)
    item = find_item(portfolio.take([position]), requirement) if requirement else None
    if item is None and (verified or received):
        raise WorkspaceError(
            "A check or a document needs a requirement that is on file. Add it to the source and import "
            "that again, or record a note."
        )
    has_lapsed = bool(
        item and verified and flag == "satisfied" and _has_lapsed(item, verified, portfolio, position)
    )
    if item and has_lapsed and not expires_on:
        what = " of ".join(filter(None, [item_name(portfolio.policy, item), payment["payee_name"]]))
        raise ExpiryNeededError(
            f"Nothing was recorded: {what} has lapsed, so clearing it needs its new expiry date."
        )
    names = ("item_ref", "item_class", "part", "period", "supplier", "scope", "flag_on_file", "namesake")
    about = {name: item[name] for name in names} if item else {"item_ref": requirement, "scope": "payment"}
    return Entry(
        kind="review",
        recorded_by=person(by),
        **payment,
        **about,
        verified=verified,
        flag=flag,
        expires_on=None if expires_on == "none" else expires_on,
        no_expiry=expires_on == "none" and (has_lapsed or not (item and item["expires_on"])),
        received=received,
        note=tidy_note(note),
    )


def period_entry(
    portfolio: Portfolio, position: int, month: str, *, by: str, note: str | None = None
) -> Entry:
    """A correction of an invoice's billing period. Not yet appended."""
    (dates,) = python_rows(
        portfolio.payments[["invoice_date", "hold_set_on", "first_listed"]].take([position])
    )
    near = next(filter(None, dates.values()), date.today())
    period = parse_period(month, near)
    if period is None or not period.is_month:
        raise WorkspaceError(f'The billing period "{month}" is not a month. Write it like {near:%Y-%m}.')
    if abs(period.end.year - near.year) > _YEARS_FROM_THE_INVOICE:
        raise WorkspaceError(f'The billing period "{month}" is years away from this invoice. Check the year.')
    return Entry(
        kind="period",
        recorded_by=person(by),
        scope="payment",
        period=str(period),
        note=tidy_note(note),
        **about_payment(portfolio, position),
    )


def notes_entry(portfolio: Portfolio, position: int, *, by: str, note: str | None = None) -> Entry:
    """That a person has read the payment's unread notes. Not yet appended."""
    unread = [one.wording for one in portfolio.notes_by_position[position] if one.status == "unread"]
    if not unread:
        raise WorkspaceError("This payment has no unread note, so there is nothing to record.")
    return Entry(
        kind="notes",
        recorded_by=person(by),
        scope="payment",
        notes_read="\n".join(unread),
        note=tidy_note(note),
        **about_payment(portfolio, position),
    )


def check_not_future(day_given: date | None, today: date | None, what: str) -> None:
    if day_given and day_given > (today or date.today()):
        raise WorkspaceError(
            f"{what} cannot be dated {day(day_given)}, which is after today. Check the date."
        )


def _has_lapsed(item: Item, checked_on: date, portfolio: Portfolio, position: int) -> bool:
    if item["expires_on"] or not item["from_memo"]:
        return bool(
            item["expires_on"] < checked_on if item["expires_on"] else item["flag_status"] == "expired"
        )
    # No table has it, so only the hold's own words say that it ran out.
    (reason,) = python_values(portfolio.payments["reason_text"].take([position]))
    is_unchecked = item["last_verified_entry"] is None
    is_cover = item["item_class"] in {
        kind.item_class for kind in KINDS.values() if kind.must_show == "expires_on"
    }
    return item["flag_status"] == "expired" or bool(
        is_unchecked and is_cover and _RAN_OUT.search(reason or "")
    )


def about_payment(portfolio: Portfolio, position: int) -> dict[str, Any]:
    """The values by which an entry is matched to its payment, in this import and in later ones."""
    (payment,) = python_rows(portfolio.payments[["source", *_OF_PAYMENT]].take([position]))
    source = payment.pop("source")
    if payment["application_ref"] is None:
        raise WorkspaceError(f"{source}: the payment has no reference to record against. Add one.")
    return payment


def withdrawal(entries: Sequence[Entry], entry_id: int, *, by: str, note: str | None = None) -> Entry:
    mistake = next((entry for entry in entries if entry.id == entry_id), None)
    if mistake is None:
        raise WorkspaceError(f"The log has no entry {entry_id}. Check its number in the log.")
    if mistake.kind not in WITHDRAWABLE:
        raise WorkspaceError(
            f"Entry {entry_id} is a change of policy or a withdrawal. Make the change again instead."
        )
    if entry_id in withdrawn(entries):
        raise WorkspaceError(f"Entry {entry_id} is already withdrawn.")
    about = mistake.model_dump(
        include={
            *_OF_PAYMENT,
            "item_ref",
            "item_class",
            "part",
            "period",
            "supplier",
            "scope",
            "document",
            "reading",
        }
    )
    return Entry(kind="withdrawal", recorded_by=person(by), withdraws=entry_id, note=tidy_note(note), **about)


def log_csv(entries: Sequence[Entry]) -> bytes:
    first = [name for name in Entry.model_fields if name not in (*_NOT_EXPORTED, *_ADDED_LATER)]
    names, gone = [*first, "withdrawn", *_ADDED_LATER], withdrawn(entries)
    rows = (
        entry.model_dump(mode="json")
        | {"withdrawn": entry.id in gone, "file": entry.file, "amount_released": _released(entry)}
        for entry in entries
    )
    return csv_bytes(names, ([row[name] for name in names] for row in rows))


def _released(entry: Entry) -> Decimal | None:
    cents = entry.cents_to_pay if entry.kind == "release" else None
    return None if cents is None else cents_to_decimal(cents)


def person(name: str) -> str:
    if not name.strip():
        raise WorkspaceError("Every entry says who made it. Give your name.")
    return masked_text(printable(name)).strip()


def tidy_note(note: str | None) -> str | None:
    return masked_text(printable(note or "")).strip() or None
