"""A letter or an e-mail about held payments, as it was read."""

from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from kit.domain.problems import quoted
from kit.domain.records import LetterReason, Payment

ReadBy = Literal["rules", "model", "person"]


class Quote(NamedTuple):
    """The words that gave a value, and the line on which their sentence starts."""

    words: str
    line: int


def either_day(written: str) -> str:
    return f"The order of day and month in {quoted(written)} is not known, so the hold date is unknown."


class LetterHold(BaseModel):
    """What a letter says of one invoice, as a mapping stores it. A value that it does not give is None."""

    model_config = ConfigDict(frozen=True, defer_build=True)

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
    model_config = ConfigDict(frozen=True, defer_build=True)

    read_by: ReadBy = "rules"
    dated: date | None = None
    holds: tuple[LetterHold, ...] = ()
    unclear: tuple[Quote, ...] = ()  # words that were not understood, and may be a further reason
    newer_text: Quote | None = None  # where the hold is quoted under a later message
    itemised: Payment | None = None  # in place of `holds`, for a letter with its own items and check dates

    @property
    def guessed(self) -> list[LetterReason]:
        """The paraphrases, whose reading is only proposed until a person confirms it."""
        reasons = (one for hold in self.holds for one in hold.reasons if one.is_guess)
        return [] if self.read_by == "person" else list(dict.fromkeys(reasons))

    @property
    def is_empty(self) -> bool:
        return not (self.holds or self.itemised)


class Letter(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    source: str
    key: str  # a digest of its text, so that a copy under another name is the same letter
    lines: tuple[str, ...]  # as they may be shown and stored: private ones are blank, and numbers masked
    reading: LetterReading = LetterReading()
    document: str | None = None  # the hash of the unrecognised document that it was kept as before

    def read_as(self, reading: LetterReading) -> "Letter":
        return self.model_copy(update={"reading": reading})

    def payment(self, hold: LetterHold) -> Payment:
        """One of its holds. Only a date and a reason are unknown where they are not given."""
        lines = {name: quote.line for name, quote in hold.quotes.items()}
        if hold.reasons and (line := hold.reasons[0].line):
            lines["hold_cited_refs"] = line
        given = {"hold_set_on": hold.hold_set_on, "hold_cited_refs": hold.reasons}
        return Payment(
            **{name: value for name, value in hold if name not in ("released", "quotes")},
            payment_state="released" if hold.released else "held",
            unknown=frozenset(name for name, value in given.items() if not value),
            source=self.source,
            line=1,
            last_line=len(self.lines),
            lines=lines,
        )
