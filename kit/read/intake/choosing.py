"""Gives each file to its reader, and joins what they find. One bad file never stops the rest."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, Protocol

from kit.domain.facts import Facts
from kit.domain.record_facts import facts_of
from kit.read.intake import documents, exports, hold_files, letters, tables
from kit.read.intake.arrival import Arrival, ExaminedFile, Finding
from kit.read.intake.gaps import gaps_for_model, with_gaps_filled
from kit.read.options import ReadOptions
from kit.read.reading import HoldFileReading, ShownLines
from kit.read.tables.reader import Registers

if TYPE_CHECKING:
    from kit.read.holdfile import HoldFileReader


class FileReader(Protocol):
    def identify(self, file: ExaminedFile) -> bool:
        """Whether it takes this file. It calls no model."""

    def read(self, files: Sequence[ExaminedFile], options: ReadOptions) -> list[Finding]:
        """A finding for each of the files that it took, in order."""


READERS: tuple[FileReader, ...] = (exports, tables, letters, hold_files, documents)


class FilesRead(NamedTuple):
    facts: Facts
    formats: dict[str, str]  # by file name
    registers: Registers | None
    originals: dict[str, bytes]  # of the documents, by their hash
    hold_files: list[HoldFileReading]


def choose(file: ExaminedFile) -> FileReader:
    """The first reader that identifies the file. One that none does is listed among the documents."""
    return next((reader for reader in READERS if reader.identify(file)), documents)


def read_files(arrivals: Iterable[Arrival], options: ReadOptions) -> FilesRead:
    files = _candidates(with_gaps_filled(list(arrivals), options), options)
    findings: dict[ExaminedFile, Finding] = {}
    for reader, taken in _by_reader(files).items():
        findings.update(zip(taken, reader.read(taken, options), strict=True))
    facts = _facts([(file.name, findings[file]) for file in files])
    registers = next((one.registers for one in findings.values() if one.registers), None)
    return FilesRead(
        Facts.join([facts, registers.facts]) if registers else facts,
        {file.name: file.arrival.opened.format for file in files},
        registers,
        {one.sha256: file.arrival.file.data for file in files for one in findings[file].documents},
        [one.hold_file for one in findings.values() if one.hold_file],
    )


def model_requests(arrivals: Sequence[Arrival], options: ReadOptions) -> list[tuple[str, str]]:
    """Each file that `read_files` would send to a model, with the request."""
    from kit.read.model import preview, preview_request

    taken = _by_reader(_candidates(arrivals, options))
    texts = hold_files.texts_for_model(taken[hold_files], options)
    in_words = {file.name: file.as_letter for file in taken[letters] if file.as_letter}
    return [
        *((file.name, preview_request(text, options)) for file, text in texts.items()),
        *((name, preview(one.question.prompt)) for name, one in in_words.items() if one.wants_model),
        *((gaps.document.source, preview(gaps.prompt)) for gaps in gaps_for_model(arrivals, options)),
    ]


def _candidates(arrivals: Iterable[Arrival], options: ReadOptions) -> list[ExaminedFile]:
    @cache
    def rules() -> "HoldFileReader":
        from kit.read.holdfile import HoldFileReader

        return HoldFileReader(options)

    return [ExaminedFile(arrival, options, rules) for arrival in arrivals]


def _by_reader(files: Iterable[ExaminedFile]) -> defaultdict[FileReader, list[ExaminedFile]]:
    taken = defaultdict(list)
    for file in files:
        taken[choose(file)].append(file)
    return taken


def _facts(findings: Sequence[tuple[str, Finding]]) -> Facts:
    held = {name: one.hold_file for name, one in findings if one.hold_file}
    found = (document for _, one in findings for document in one.documents)
    return facts_of(
        [payment for reading in held.values() for payment in reading.payments],
        problems=tuple(problem for _, one in findings for problem in one.problems),
        # Earliest first, because the linker keeps the first of two copies.
        documents=tuple(sorted(found, key=lambda one: (one.received_on or date.max, one.source))),
        letters=tuple(one.letter for _, one in findings if one.letter),
        unread=tuple(name for name, one in findings if one.is_unread),
        texts=ShownLines(held),
    )
