"""A file on its way through intake: as it was opened, as the readers see it, and what one of them found."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from kit.domain.documents import Document
from kit.domain.letters import Letter
from kit.domain.problems import Problem
from kit.formats.containers import UnpackedFile
from kit.formats.opening import Opened, is_named_as_table
from kit.formats.text import SourceText
from kit.read.options import ReadOptions
from kit.read.reading import HoldFileReading
from kit.read.tables.reader import Registers

if TYPE_CHECKING:
    from kit.read.holdfile import HoldFileReader
    from kit.read.letters.reader import LetterText


@dataclass(frozen=True, slots=True)
class Arrival:
    """One file, perhaps from inside an e-mail or a zip file. It can be read again with other answers."""

    file: UnpackedFile
    opened: Opened
    documents: Sequence[Document] | None = None  # None for a table or plain text: not read as a document
    document_problems: Sequence[Problem] = ()

    @property
    def is_table(self) -> bool:
        return bool(self.opened.sheets) or (not self.opened.document and is_named_as_table(self.file.name))

    @property
    def recognised(self) -> list[Document]:
        """A hold notice or a report too may have a certificate among its pages."""
        return [document for document in self.documents or () if document.kind != "other"]


@dataclass(eq=False)
class ExaminedFile:
    """An arrival, with what the rules make of its text. Several readers ask, and it is worked out once."""

    arrival: Arrival
    options: ReadOptions
    rules: Callable[[], HoldFileReader]  # shared by all the files, and not made for tables

    @property
    def name(self) -> str:
        return self.arrival.file.name

    @cached_property
    def as_hold_file(self) -> HoldFileReading:
        text = self.arrival.opened.document
        return self.rules().read(text) if text else HoldFileReading([], [])

    @cached_property
    def as_letter(self) -> LetterText | None:
        text = self.arrival.opened.document
        return as_letter(text, self.as_hold_file, self.options) if text and text.text.strip() else None


class Finding(NamedTuple):
    """What a reader made of one file."""

    problems: Sequence[Problem]
    documents: Sequence[Document] = ()
    hold_file: HoldFileReading | None = None
    letter: Letter | None = None
    registers: Registers | None = None  # of all the tables, since they are read together
    is_unread: bool = False


def as_letter(text: SourceText, by_rules: HoldFileReading, options: ReadOptions) -> LetterText | None:
    """None for a hold file. One with no item and no reference may be a letter laid out as a form."""
    if any(payment.items or "hold_cited_refs" not in payment.unknown for payment in by_rules.payments):
        return None
    from kit.read.letters.reader import LetterText

    letter = LetterText(text, options)
    if by_rules.payments and not letter.saved and not any(hold.cites for hold in letter.letter.reading.holds):
        return None
    return letter if letter.is_plain_letter or letter.saved else None


def under_code(problems: Sequence[Problem], code: str) -> list[Problem]:
    return [problem if problem.code == code else replace(problem, kind=code) for problem in problems]
