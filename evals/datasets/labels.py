"""The right answers for a document, a memo, a letter, a week and an office."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from kit.decide.terms import Group
from kit.domain.document_kinds import DocumentKind

TaskName = Literal["hold_file", "document", "memo", "letter", "week", "office"]
# A month as 2026-10, or a week by its last day as 2026-11-07.
PeriodText = Annotated[str, StringConstraints(pattern=r"^\d{4}-(0[1-9]|1[0-2])(-[0-3]\d)?$")]


class Label(BaseModel):
    # A misspelt field must be an error: if ignored, it would be graded as absent.
    model_config = ConfigDict(frozen=True, extra="forbid")


class GoldCover(Label):
    """One coverage of a certificate, or the one thing that another kind of document covers."""

    part: str | None = None
    effective_on: date | None = None
    expires_on: date | None = None
    through: date | None = None


class GoldDocument(Label):
    kind: DocumentKind
    party: str | None = None
    dated: date | None = None
    covers: tuple[GoldCover, ...] = ()


class Citation(Label):
    requirement: str  # a class of the policy
    part: str | None = None
    period: PeriodText | None = None

    def __str__(self) -> str:
        return " ".join(filter(None, [self.requirement, self.part, self.period]))


class GoldMemo(Label):
    held_on: date  # given to the reader, so that a period with no year has one
    cited: tuple[Citation, ...]
    other_reason: bool = False  # such as a backcharge


class GoldLetter(Label):
    is_hold: bool = True  # false for a letter that holds nothing, and so has no other value
    payee: str | None = None
    job: str | None = None
    job_number: str | None = None
    invoice: str | None = None
    dated: date | None = None
    amount: Decimal | None = None
    cited: tuple[Citation, ...] = ()
    other_reason: bool = False


class GoldHeld(Label):
    """One held payment of a week."""

    invoice: str
    payee: str
    job: str | None = None
    job_number: str | None = None
    amount: Decimal
    group: Group
    something_open: bool  # in truth, whatever a reader can make of the files


class GoldWeek(Label):
    as_of: date
    project_type: str = "standard"
    payments: Annotated[tuple[GoldHeld, ...], Field(min_length=1)]


class Expected(BaseModel, frozen=True, coerce_numbers_to_str=True):
    """One held payment of an office, which is known by its amount. Other keys are its author's notes."""

    amount: Decimal
    invoice: str | None = None
    expect: Literal["nothing_open", "open", "no_reason", "not_released"] | Group
    why: str | None = None


class GoldOffice(BaseModel, frozen=True):
    """An office's expected.json."""

    args: tuple[str, ...]  # as for `hold-reason review`
    payments: Annotated[tuple[Expected, ...], Field(min_length=1)]
