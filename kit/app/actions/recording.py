"""Making entries for the review log, and exporting it."""

from collections.abc import Sequence
from datetime import date
from typing import Any, Protocol

from kit.app.actions.finding import OWNER, find_item
from kit.domain.entries import Entry, withdrawn
from kit.domain.formatting import printable
from kit.domain.plain_values import python_rows
from kit.domain.records import Flag
from kit.link.portfolio import Portfolio
from kit.report.csv_report import csv_bytes
from kit.text.periods import parse_period
from kit.views.names import NAMED_BY, item_name
from kit.workspace.database import WorkspaceError

_YEARS_FROM_THE_INVOICE = 10
_OF_PAYMENT = [*OWNER, "amount_cents", "amount_currency", "hold_set_on", "is_retainage"]
# These follow "withdrawn" in the export, since they were added after the first release.
_ADDED_LATER = [
    *("payee_number", "part", "period", "expires_on", "document", "project_number"),
    *("still_open", "chased_on", "promised_by", "undoes"),
]
_NOT_EXPORTED = [
    "policy",
    "namesake",
    "reading",
    "amount_cents",
    "amount_currency",
    "hold_set_on",
    "is_retainage",
]
WITHDRAWABLE = (
    "review",
    "acceptance",
    "rejection",
    "correction",
    "release",
    "chase",
    "undo",
    "period",
    "notes",
)


class Log(Protocol):
    def entries(self) -> list[Entry]: ...

    def append(self, entry: Entry) -> Entry: ...

    def extend(self, entries: Sequence[Entry]) -> list[Entry]: ...


class TrialLog:
    """A log that is kept in memory alone, for trying things on the sample."""

    def __init__(self) -> None:
        self._entries: list[Entry] = []

    def entries(self) -> list[Entry]:
        return list(self._entries)

    def append(self, entry: Entry) -> Entry:
        self._entries.append(entry.model_copy(update={"id": len(self._entries) + 1}))
        return self._entries[-1]

    def extend(self, entries: Sequence[Entry]) -> list[Entry]:
        return [self.append(entry) for entry in entries]


def review_entry(
    portfolio: Portfolio,
    position: int,
    requirement: str | None,
    *,
    by: str,
    verified: date | None = None,
    flag: Flag | None = None,
    expires_on: date | None = None,
    received: date | None = None,
    note: str | None = None,
) -> Entry:
    """A check, a document or a note, for an item named by its reference, class or part. Not yet appended."""
    if (verified is None) != (flag is None):
        raise WorkspaceError("A check needs both its date and the status that was found. Give both.")
    if expires_on and not verified:
        raise WorkspaceError("A new expiry date is part of a check. Give the check's date and status too.")
    if not (verified or received or tidy_note(note)):
        raise WorkspaceError("There is nothing to record. Give a check, a document received, or a note.")
    payment = about_payment(portfolio, position)
    item = find_item(portfolio.take([position]), requirement) if requirement else None
    if item is None and (verified or received):
        raise WorkspaceError(
            "A check or a document needs a requirement that is on file. Add it to the source and import "
            "that again, or record a note."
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
        expires_on=expires_on,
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


def expiry_warning(portfolio: Portfolio, position: int, entry: Entry) -> str | None:
    """For a check that clears lapsed cover and gives no new date, which leaves nothing to lapse again."""
    if entry.flag != "satisfied" or entry.expires_on or not entry.verified:
        return None
    for item in python_rows(portfolio.take([position]).items[[*NAMED_BY, "expires_on"]]):
        if item["item_ref"] == entry.item_ref and (item["expires_on"] or date.max) < entry.verified:
            name = item_name(portfolio.policy, item)
            return f"{name} now has no expiry date, so no lapse will show. Record the new date."
    return None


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
    first = [
        name
        for name in Entry.model_fields
        if name not in (*_NOT_EXPORTED, *_ADDED_LATER, "supplier", "notes_read")
    ]
    names, gone = (
        [*first, "withdrawn", *_ADDED_LATER, "file", "supplier", "is_retainage", "notes_read"],
        withdrawn(entries),
    )
    rows = (
        entry.model_dump(mode="json") | {"withdrawn": entry.id in gone, "file": entry.file}
        for entry in entries
    )
    return csv_bytes(names, ([row[name] for name in names] for row in rows))


def person(name: str) -> str:
    if not name.strip():
        raise WorkspaceError("Every entry says who made it. Give your name.")
    return printable(name).strip()


def tidy_note(note: str | None) -> str | None:
    return printable(note or "").strip() or None
