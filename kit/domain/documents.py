"""What was read from a document that came in, such as an insurance certificate or a lien waiver.

A value that was not read is None. Classes and parts are named as in the policy and the vocabulary.
"""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, ConfigDict

from kit.domain.document_kinds import KINDS, DocumentKind

ReadBy = Literal["text", "ocr", "model"]


class Box(BaseModel):
    """Where a value is on a page. The edges are fractions of the upright page, from its top left."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    page: int  # from 1, within the file
    left: float
    top: float
    right: float
    bottom: float
    turn: float = 0  # degrees to rotate a skewed or sideways page anticlockwise to make it upright


class Coverage(BaseModel):
    """One requirement that a document is evidence for: a policy, a waiver's period, a payroll's week."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    item_class: str
    part: str | None = None
    effective_on: date | None = None
    expires_on: date | None = None
    through: date | None = None  # a waiver's through date, or a payroll's week ending
    limit: Decimal | None = None  # each occurrence, or each accident

    def is_same_requirement(self, other: "Coverage") -> bool:
        return (self.item_class, self.part) == (other.item_class, other.part)


class Document(BaseModel):
    """One document. A file may hold several, which then share `source` and `sha256` and differ in `pages`."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    source: str  # "cert.pdf", or "mail.eml > cert.pdf" for a file inside another
    sha256: str  # of the original file; for an attachment, of the attachment
    kind: DocumentKind = "other"
    party: str | None = None  # as printed, with its "dba"
    customer: str | None = None  # on a waiver: the firm that the party worked for or supplied
    dated: date | None = None
    received_on: date | None = None
    project: str | None = None
    amount: Decimal | None = None
    signed: bool | None = None  # false for a blank line; None for a typed name, or a place that was not found
    holder: str | None = None  # a certificate's holder, or the party that an endorsement schedules
    agent: str | None = None  # the e-mail address of the agent who issued a certificate
    forms: tuple[str, ...] | None = None  # the endorsement forms that it is or cites, such as "CG 20 37"
    amends: str | None = None  # the policy that an endorsement changes, as a part: "workers_comp"
    exceptions: str | None = None  # such as what a waiver holds back, or a certificate excludes
    other_rows: tuple[str, ...] = ()  # a certificate's dated rows that are no known coverage, as named there
    read_by: ReadBy = "text"
    covers: tuple[Coverage, ...] = ()
    pages: tuple[int, ...] = ()  # empty for a file that has no pages, such as an e-mail
    boxes: dict[str, Box] = {}  # by value: "party", "dated", "covers.0.expires_on" and so on
    hint: str = ""  # the file's name, or an e-mail's subject, sender and first lines
    # Of a waiver, a cancellation or an unrecognised file, masked: known names and numbers are sought there.
    # Of a certificate, its policy numbers.
    lines: tuple[str, ...] = ()
    fault: str | None = None  # why the file could not be read

    @property
    def unread(self) -> list[str]:
        """The values that a person must supply before it can count. A final waiver has no through date."""
        if self.kind in ("other", "pay_application"):
            return []
        names = [] if self.party else ["party"]
        if needed := KINDS[self.kind].must_show:
            shown = [getattr(one, needed) or "final" in (one.part or "") for one in self.covers]
            names += [] if shown and all(shown) else [needed]
        return names

    def place_of(self, cover: Coverage, value: str) -> str | None:
        """The name of the box that has this value of a cover."""
        alike = (
            at
            for at, own in enumerate(self.covers)
            if own.is_same_requirement(cover) and getattr(own, value) == getattr(cover, value)
        )
        return next((f"covers.{at}.{value}" for at in alike), None)

    @property
    def is_unassigned(self) -> bool:
        """It was not recognised, and nobody has said what it is for."""
        return self.kind == "other" and not self.covers

    @property
    def key(self) -> str:
        """Its id in the review log and on the command line. Renaming the file does not change it."""
        later_page = self.pages and self.pages[0] > 1
        return f"{self.sha256[:12]}-p{self.pages[0]}" if later_page else self.sha256[:12]
