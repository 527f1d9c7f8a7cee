"""What the product made of a document, a memo, a letter or a week, as a run's record keeps it."""

from datetime import date
from decimal import Decimal

from pydantic import BaseModel

from evals.datasets.tasks import Citation, GoldCover
from kit.decide.terms import Group
from kit.domain.document_kinds import DocumentKind
from kit.domain.documents import Box


class ReadDocument(BaseModel, frozen=True):
    kind: DocumentKind
    party: str | None = None
    dated: date | None = None
    covers: tuple[GoldCover, ...] = ()
    read_by: str = "text"
    boxes: tuple[Box, ...] = ()  # where its values are on the page


class ReadCitation(Citation):
    period: str | None = None  # as the product has it, even where it could not be read as a date


class ReadHold(BaseModel, frozen=True):
    """A held payment. A null value was not read."""

    payee: str | None = None
    job: str | None = None
    job_number: str | None = None
    invoice: str | None = None
    dated: date | None = None
    amount: Decimal | None = None
    cited: tuple[ReadCitation, ...] = ()
    other_reason: bool = False
    unplaced: tuple[str, ...] = ()  # the words of its reason that a person is asked about
    group: Group | None = None
    nothing_open: bool | None = None
    provisional: bool = False
