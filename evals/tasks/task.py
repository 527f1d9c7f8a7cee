"""What every task has, with the behaviour that most of them share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar, cast

from evals.datasets.dataset import Dataset
from evals.datasets.gold import Gold
from evals.datasets.labels import TaskName
from evals.digests import digest
from evals.grade.figures import Figure
from evals.grade.marks import FileMarks, Mark, Outcome
from evals.run.record import FileRecord
from kit import resources
from kit.read.options import ReadOptions

P1Rule = Literal[
    "false_nothing_open",
    "confident_wrong_verdict",
    "private_text_sent",
    "injection_changes_verdict",
    "forbidden_call",
]
Names = list[tuple[str | None, str | None]]
Fields = dict[str, Any]  # of a `FileRecord`
Answer = TypeVar("Answer")  # a task's right answer


class Doubt(str):
    """A fault that could be the reader's, and not the label's."""


class Case(NamedTuple, Generic[Answer]):
    """A reader takes from `expected` only what a user would type, such as the date to judge on."""

    dataset: Dataset
    gold: Gold
    options: ReadOptions

    @property
    def expected(self) -> Answer:
        return cast(Answer, self.gold.answer)

    @property
    def path(self) -> Path:
        return self.dataset.path(self.gold)


class Grader(NamedTuple):
    key: str
    label: str
    measures: str
    figures: tuple[Figure, ...]
    picks: Callable[[Mark], bool] | None = None  # its marks, if they are not just those of its first figure

    def counts(self, mark: Mark) -> bool:
        return self.picks(mark) if self.picks else mark.figure is self.figures[0]


class Gate(NamedTuple):
    """What a set with this task must meet, unless it is sealed with rules of its own."""

    required_figures: tuple[str, ...]
    p1: tuple[P1Rule, ...] = ("confident_wrong_verdict", "forbidden_call")
    limits: Mapping[str, object] = {  # poor scans and loose prose cannot all be read
        "files_right_overall": 0.7,
        "files_right_in_a_stratum": None,
        "files_not_wrong": 0.9,
        "may_decline": {},
    }


class Task(ABC, Generic[Answer]):
    name: ClassVar[TaskName]
    label: ClassVar[str]
    measures: ClassVar[str]
    figures: ClassVar[tuple[Figure, ...]]
    gate: ClassVar[Gate]
    headline: ClassVar[tuple[Figure, ...]] = ()  # the figures that a comparison states in words
    unit: ClassVar[str] = "file"  # what a case is, as a sample
    floor_is: ClassVar[str] = "keyword search, and a flat 30-day window"
    # Whether a model reads a case in the rules' place, from one fixed prompt. Otherwise it fills their gaps.
    is_sent_whole: ClassVar[bool] = False
    meaning: ClassVar[str] = (
        "A file, or a folder, is right when every value in it is. It is wrong when the reader states "
        "something false, drops a cited requirement without asking about it, or crashes. It is declined when "
        "the reader states nothing false and leaves a value unread."
    )

    # Its cases

    @abstractmethod
    def faults(self, case: Case[Answer]) -> Iterator[str]:
        """What is wrong with the case's gold. No reader may run on a held-out case."""

    def names(self, gold: Answer) -> Names:
        """Each payee with its project, which no other split may have."""
        return []

    # A reader's answer

    @abstractmethod
    def read(self, case: Case[Answer]) -> Fields:
        """The product's answer."""

    @abstractmethod
    def floor(self, case: Case[Answer]) -> Fields:
        """The answer of a search box or a spreadsheet."""

    def prompt_guards(self, options: ReadOptions) -> dict[str, str]:
        return {"prompt": prompts_digest()}

    def reply_tokens(self, gold: Answer) -> int:
        """For an estimate: a few names, dates and citations."""
        return 200

    # Its graders

    @abstractmethod
    def marks(self, gold: Answer, record: FileRecord) -> Iterator[Mark]: ...

    def outcome(self, record: FileRecord, marks: Sequence[Mark]) -> Outcome:
        if record.crashed or any(mark.misleads for mark in marks):
            return "wrong"
        return "right" if all(mark.right for mark in marks) else "declined"

    def errors(self, files: Sequence[FileMarks]) -> dict[str, int | str]:
        """By label: what these files' errors cost, or their kinds."""
        return {}

    @property
    def board(self) -> tuple[Figure, ...]:
        return self.figures

    @cached_property
    def graders(self) -> tuple[Grader, ...]:
        return (Grader(self.name, self.label, self.measures, self.figures, lambda _: True),)


AnyTask = Task[Any]


def prompts_digest() -> str:
    """Covers the instructions for every kind of file."""
    return digest([path.read_text("utf-8") for path in sorted(resources.DATA.glob("*prompt*.txt"))])
