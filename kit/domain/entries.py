"""The entries of the review log. They are never edited: a later entry withdraws a mistaken one."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from kit.domain.documents import Document
from kit.domain.formatting import day, money
from kit.domain.moments import Moment
from kit.domain.plain_values import cents_to_decimal
from kit.domain.records import Flag, Scope

# "review" is a check, a document received or a note. "undo" is about an import.
# "period" corrects an invoice's billing period. "notes" says that somebody has read a payee's notes.
# "address" gives a payee's e-mail address.
DocumentDecision = Literal["acceptance", "rejection", "correction", "overruling"]
EntryKind = (
    Literal["review", "withdrawal", "policy", "release", "chase", "undo", "period", "notes", "address"]
    | DocumentDecision
)

_DONE = {
    "acceptance": "Accepted",
    "rejection": "Rejected",
    "correction": "Corrected the reading of",
    "overruling": "Overruled a check of",
}


def now() -> datetime:
    return datetime.now().astimezone()


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    id: int | None = None  # given when it is appended
    recorded_at: datetime = Field(default_factory=now)
    recorded_by: str
    kind: EntryKind

    # What it is about. Names are stored, not row numbers, so that it still applies after the next import.
    payee_name: str | None = None
    project: str | None = None
    subcontract: str | None = None
    application_ref: str | None = None
    item_ref: str | None = None
    item_class: str | None = None
    scope: Scope | None = None
    flag_on_file: Flag | None = None  # what the source said at the time
    namesake: str | None = None  # a `namesake_mark`, if another item has the same name

    verified: date | None = None
    flag: Flag | None = None
    received: date | None = None
    note: str | None = None
    withdraws: int | None = None
    policy: str | None = None  # the whole new policy, as JSON

    payee_number: str | None = None
    part: str | None = None
    period: str | None = None
    supplier: str | None = None
    expires_on: date | None = None  # the new expiry that a check found
    no_expiry: bool | None = None  # the checker's word that it has none; None where that was never asked
    document: str | None = None  # the `key` of a document that was read
    reading: str | None = None  # the whole document as it was corrected or decided on, as JSON

    # These identify the payment if its payee or its job is renamed.
    project_number: str | None = None
    amount_cents: int | None = None
    amount_currency: str | None = None
    hold_set_on: date | None = None
    is_retainage: bool = False

    # With the amount and the hold date, these tell one hold of an invoice from the next.
    first_listed: date | None = None
    hold_reason: str | None = None
    hold_cites: str | None = None  # one to a line

    still_open: str | None = None  # the warning that a release went against, or the check that was overruled
    chased_on: date | None = None
    promised_by: date | None = None
    undoes: int | None = None
    notes_read: str | None = None  # the `wording` of each, one to a line
    contact: str | None = None
    is_for_payee: bool = False  # whoever rejected the document was told that the payee would read the note

    released_cents: int | None = None  # None where all that is listed was released at once
    left_cents: int | None = None  # what stayed held; likewise
    joint_payee: str | None = None

    @property
    def cents_to_pay(self) -> int | None:
        """Of a release."""
        return self.amount_cents if self.released_cents is None else self.released_cents

    @property
    def moment(self) -> Moment:
        return Moment(self.recorded_at.date(), self.recorded_at)

    @property
    def as_read(self) -> Document | None:
        """The document that is stored in `reading`."""
        return Document.model_validate_json(self.reading) if self.reading else None

    @property
    def file(self) -> str | None:
        """The name of its document's file."""
        return document.source if (document := self.as_read) else None

    @property
    def what(self) -> str:
        """The entry in sentences, as the log shows it."""
        about_file = f", about {self.file}" if self.file else ""
        parts = [
            self.kind == "policy" and "Policy changed:",
            self.kind in _DONE and f"{_DONE[self.kind]} {self.file or 'a document'}.",
            self.verified
            and self.flag
            and f"Checked on {day(self.verified)}: {self.flag.replace('_', ' ')}.",
            self.expires_on and f"Expires on {day(self.expires_on)}.",
            self.no_expiry and "It has no expiry date.",
            self.received and f"Document received on {day(self.received)}.",
            self.kind == "release" and self._release,
            self.joint_payee and f"Joint payee: {self.joint_payee.removesuffix('.')}.",
            self.contact and f"E-mail address: {self.contact}",
            self.kind == "period" and f"Billing period corrected to {self.period}.",
            self.notes_read and f"Read: {' | '.join(self.notes_read.splitlines())}",
            self.still_open,
            self.chased_on and f"Chased on {day(self.chased_on)}.",
            self.promised_by and f"Promised by {day(self.promised_by)}.",
            self.undoes and f"Undoes import {self.undoes}.",
            self.withdraws and f"Withdraws entry {self.withdraws}{about_file}.",
            self.note,
        ]
        return " ".join(part for part in parts if isinstance(part, str))

    @property
    def _release(self) -> str:
        if self.released_cents is None:
            return "Release recorded."
        part, left = (
            money(cents_to_decimal(cents or 0), self.amount_currency)
            for cents in (self.released_cents, self.left_cents)
        )
        return f"Release of {part} recorded" + (f", and {left} stays held." if self.left_cents else ".")

    def is_about(self, payment: Mapping[str, Any]) -> bool:
        """Whether its invoice's hold still has the amount and the date that it had at this entry."""
        return self.is_still_in(payment["amount_cents"]) and not self.predates(payment)

    def is_still_in(self, listed_cents: int | None) -> bool:
        """Whether a report that lists so much still lists this money. It may have dropped earlier parts."""
        if listed_cents is None or self.amount_cents is None:
            return True
        return (self.cents_to_pay or 0) + (self.left_cents or 0) <= listed_cents <= self.amount_cents

    def predates(self, payment: Mapping[str, Any]) -> bool:
        """Whether its invoice's hold has another date than it had at this entry."""
        if self.hold_set_on and payment["hold_set_on"]:
            return bool(self.hold_set_on != payment["hold_set_on"])
        since = payment["hold_set_on"] or payment["first_listed"] or date.min
        return since > (self.first_listed or self.recorded_at.date())

    def dated_after(self, today: date) -> bool:
        return any(when and when > today for when in (self.verified, self.received))


def withdrawn(entries: Sequence[Entry]) -> set[int | None]:
    """The ids of the entries that have been withdrawn."""
    return {entry.withdraws for entry in entries if entry.withdraws}


def standing(entries: Sequence[Entry]) -> list[Entry]:
    """The entries that still apply: neither withdrawals nor withdrawn."""
    gone = withdrawn(entries)
    return [entry for entry in entries if entry.id not in gone and entry.kind != "withdrawal"]


def releases(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in standing(entries) if entry.kind == "release"]


def namesake_mark(flag: Flag | None, last_verified: date | None) -> str:
    """Tells apart two items with the same name, by their status and check date."""
    return f"{flag} {last_verified}"
