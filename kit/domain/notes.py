"""Something written about a payee, as it is shown on a payment."""

from typing import Literal, NamedTuple

NoteStatus = Literal["harmless", "unread", "read"]

_LABELS = {"harmless": "Note", "unread": "Unread note", "read": "Note that was read"}


class Note(NamedTuple):
    source: str
    line: int | None
    header: str  # of its column, or what else it was found in
    text: str
    status: NoteStatus

    @property
    def place(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"

    @property
    def wording(self) -> str:
        """On one line. The log keeps this, so a note is read for as long as it stays the same."""
        return " ".join(f"{self.header}: {self.text}".removeprefix(": ").split())

    def __str__(self) -> str:
        return f"{_LABELS[self.status]}: {self.wording} ({self.place})"
