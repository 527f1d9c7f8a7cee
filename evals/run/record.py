"""The format of a recorded run. A later release may add fields with defaults, and must open these."""

from datetime import date
from decimal import Decimal
from http import HTTPStatus
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from evals.datasets.cells import Cells
from evals.datasets.labels import Citation, GoldCover
from kit.decide.terms import Freshness, Group
from kit.domain.document_kinds import DocumentKind
from kit.domain.documents import Box
from kit.llm.calls import Attempt

FORMAT = 1

ReaderName = Literal["floor", "stub", "rules", "model", "auto"]
Setting = str | int | float | bool | None


class Guards(BaseModel, frozen=True):
    """Fingerprints of what a run depends on. A guard that does not apply to the reader is null."""

    dataset: str
    gold: str
    files: str
    policy: str
    prompt: str | None = None
    reply_schema: str | None = None
    graders: str
    reader: ReaderName
    provider: str | None = None
    model: str | None = None
    settings: dict[str, Setting] = {}

    def differences(self, other: "Guards") -> list[str]:
        return [name for name, value in self if value != getattr(other, name)]


class Header(BaseModel, frozen=True):
    """run.json, written once when the run starts."""

    format: Literal[1] = 1
    run_id: str
    started: AwareDatetime
    command: str
    note: str | None = None
    dataset: str  # as `Dataset.location` gives it
    split: str | None = None
    file_ids: tuple[str, ...]
    repeat: int = 1
    guards: Guards
    code: str  # a digest of the readers' code. It is not a guard, so one series can span a code change
    environment: dict[str, str]


class Row(BaseModel, frozen=True):
    item_ref: str
    currency: Freshness | None
    refresh_due: date | None = None


class Verdict(BaseModel, frozen=True):
    well_founded: bool | None
    escalate: bool | None


class CheckedValue(BaseModel, frozen=True):
    """The result of checking one of a model's values against the file, which is called grounding."""

    item_ref: str | None = None  # null: a value of the payment itself
    field: str
    status: str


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


class FileRecord(BaseModel, frozen=True):
    """One line of files.jsonl: one reading of one file."""

    id: str
    repeat: int = 1  # which reading of the file this is
    seconds: float

    declined: bool = False  # the reader found no payment in it
    error: str | None = None  # the reader failed on it
    crashed: bool = False
    problems: tuple[str, ...] = ()

    returned: Cells | None = None  # before grounding
    grounded: Cells | None = None  # as the rule saw them
    statuses: tuple[CheckedValue, ...] = ()

    rows: tuple[Row, ...] = ()
    verdict: Verdict | None = None  # null if there is no payment, and always for the floor
    provisional: bool = False

    documents: tuple[ReadDocument, ...] = ()
    holds: tuple[ReadHold, ...] = ()
    questions: int | None = None  # that the app would ask about a folder

    model_called: bool = False
    sent: str | None = None  # the document's part of the prompt, for a model or the stub
    raw_reply: str | None = None
    attempts: tuple[Attempt, ...] = ()
    called_on: date | None = None
    daily_cap: int | None = None  # MAX_CALLS_PER_DAY on that day

    @property
    def call_failed(self) -> bool:
        """The provider refused or failed, so the record says nothing about the model."""
        last = self.attempts[-1] if self.attempts and self.error else None
        return last is not None and (
            last.status != HTTPStatus.OK or bool(last.error and not (last.text or last.usage.output_tokens))
        )

    @property
    def answer(self) -> tuple[object, ...]:
        """Everything that is graded. Two readings agree when this does."""
        cells, verdicts = (self.returned, self.grounded), (self.rows, self.verdict, self.provisional)
        return self.declined, *cells, *verdicts, self.documents, self.holds


class PromptParts(BaseModel, frozen=True):
    """prompt-parts.json: the server's input token counts without and with the instructions."""

    format: Literal[1] = 1
    empty: int  # the chat template alone
    with_instructions: int
