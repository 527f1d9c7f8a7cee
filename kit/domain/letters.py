"""A letter or an e-mail about held payments, as it was read."""

from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from kit.domain.records import Payment

ReadBy = Literal["rules", "model", "person"]
OTHER = "other"  # what a reason cites if it is no requirement


class Quote(NamedTuple):
    """The words that gave a value, and the line on which their sentence starts."""

    words: str
    line: int


class LetterReason(BaseModel):
    model_config = ConfigDict(frozen=True)

    words: str
    line: int | None = None
    # As a mapping's `reasons` would have it, such as "conditional 2026-10". Empty if it was not understood.
    cites: tuple[str, ...] = ()


class LetterHold(BaseModel):
    """What a letter says of one invoice. A value that it does not give is None."""

    model_config = ConfigDict(frozen=True)

    payee_name: str | None = None
    project: str | None = None
    project_number: str | None = None
    application_ref: str | None = None
    hold_set_on: date | None = None
    amount_held: Decimal | None = None
    amount_currency: str | None = None
    released: bool = False
    reasons: tuple[LetterReason, ...] = ()
    quotes: dict[str, Quote] = {}  # by the value's name

    @property
    def cites(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(cite for reason in self.reasons for cite in reason.cites))


class LetterReading(BaseModel):
    model_config = ConfigDict(frozen=True)

    read_by: ReadBy = "rules"
    dated: date | None = None
    holds: tuple[LetterHold, ...] = ()
    unclear: tuple[Quote, ...] = ()  # words that were not understood, and may be a further reason
    newer_text: Quote | None = None  # where the hold is quoted under a later message
    itemised: Payment | None = None  # in place of `holds`, for a letter with its own items and check dates

    @property
    def is_empty(self) -> bool:
        return not (self.holds or self.itemised)


class Letter(BaseModel):
    model_config = ConfigDict(frozen=True)

    source: str
    key: str  # a digest of its text, so that a copy under another name is the same letter
    lines: tuple[str, ...]  # as they may be shown and stored: private ones are blank, and numbers masked
    reading: LetterReading = LetterReading()
    document: str | None = None  # the hash of the unrecognised document that it was kept as before

    def read_as(self, reading: LetterReading) -> "Letter":
        return self.model_copy(update={"reading": reading})
