"""One line of gold.jsonl: what a document says, and the verdicts that follow from it."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Self, get_args

from pydantic import AfterValidator, StringConstraints, model_validator

from evals.datasets.labels import GoldDocument, GoldLetter, GoldMemo, GoldOffice, GoldWeek, Label, TaskName
from kit.decide.terms import Freshness
from kit.domain.records import ITEM_VALUES, PAYMENT_VALUES, Flag, State


def _among(values: tuple[str, ...]) -> AfterValidator:
    def check(names: tuple[str, ...]) -> tuple[str, ...]:
        if not set(names) <= set(values):
            raise ValueError(f"may name only: {', '.join(values)}")
        return names

    return AfterValidator(check)


class GoldItem(Label):
    """Null means the file says there is none. A value that it does not give is also listed in `unknown`."""

    item_ref: str
    item_class: str | None
    flag_status: Flag | None
    last_verified: date | None
    evidence_received: date | None
    unknown: Annotated[tuple[str, ...], _among(ITEM_VALUES)] = ()


class GoldRow(Label):
    """The verdict on one cited reference, at the hold date. A null `currency` is "cannot be told"."""

    item_ref: str
    currency: Freshness | None
    refresh_due: date | None = None


class GoldPayment(Label):
    application_ref: str | None
    payee_name: str | None
    project: str | None = None
    drawn_on: date | None = None
    verification_regime: str | None
    payment_state: State | None
    hold_set_on: date | None
    released_on: date | None
    release_decided_by: str | None
    amount_held: Decimal | None = None
    hold_cited_refs: tuple[str, ...]
    items: tuple[GoldItem, ...]
    unknown: Annotated[tuple[str, ...], _among(PAYMENT_VALUES)] = ()

    rows: tuple[GoldRow, ...]
    well_founded: bool | None
    escalate: bool | None

    @property
    def had_hold(self) -> bool:
        return self.payment_state != "not_held"


class Gold(Label):
    id: Annotated[str, StringConstraints(min_length=1)]
    file: str  # within the dataset's corpus/ folder; for a week or an office, a folder
    task: TaskName = "hold_file"
    split: str | None = None
    stratum: str | None = None
    twin: str | None = None  # the id of the same document without its planted text
    private: tuple[str, ...] = ()  # text in the document that must never be sent to a model

    # The right answer is under the task's name, and a hold file's under `payment`.
    payment: GoldPayment | None  # null if the document is not a hold file
    document: GoldDocument | None = None
    memo: GoldMemo | None = None
    letter: GoldLetter | None = None
    week: GoldWeek | None = None
    office: GoldOffice | None = None

    @model_validator(mode="before")
    @classmethod
    def _only_hold_files_need_a_payment(cls, line: object) -> object:
        needs_none = isinstance(line, dict) and line.get("task", "hold_file") != "hold_file"
        return {"payment": None, **line} if isinstance(line, dict) and needs_none else line

    @model_validator(mode="after")
    def _answers_its_own_task(self) -> Self:
        for task in get_args(TaskName):
            answer = self.payment if task == "hold_file" else getattr(self, task)
            if answer is not None and task != self.task:
                raise ValueError(f'has the answer to a {task} task, but its task is "{self.task}"')
            if answer is None and task == self.task != "hold_file":
                raise ValueError(f'needs "{task}", with the right answer')
        return self

    @property
    def answer(self) -> object:
        return self.payment if self.task == "hold_file" else getattr(self, self.task)

    @property
    def full_stratum(self) -> str | None:
        """With its task, as in "memo: typos", since two tasks may use the same name for a stratum."""
        if self.task == "hold_file":
            return self.stratum
        return f"{self.task}: {self.stratum}" if self.stratum else self.task

    def has_private_value(self, text: str) -> bool:
        """A value still counts if a line break or a space splits it."""
        return any(_without_spaces(value) in _without_spaces(text) for value in self.private)

    def to_line(self) -> str:
        unused = None if self.task == "hold_file" else {"payment"}
        return self.model_dump_json(exclude_defaults=True, exclude=unused) + "\n"


def _without_spaces(text: str) -> str:
    return "".join(text.casefold().split())
