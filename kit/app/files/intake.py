"""Sends each file to its reader, and links all their facts. One bad file never stops the rest."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from kit.app.files.gaps import with_gaps_filled
from kit.app.files.memos import memos_for_model, with_memos_read
from kit.app.files.opening import OWN_OUTPUT, Arrival
from kit.app.files.texts import read_texts
from kit.domain.documents import Document
from kit.domain.facts import Facts
from kit.domain.problems import Problem
from kit.domain.record_facts import facts_of
from kit.errors import UnreadableError
from kit.link.linker import link
from kit.link.portfolio import Portfolio
from kit.read.options import ReadOptions
from kit.read.reading import ShownLines
from kit.read.tables.layout import Layout
from kit.read.tables.reader import Registers, read_registers


@dataclass(frozen=True, eq=False)
class Intake:
    """The result of reading a set of files."""

    facts: Facts
    portfolio: Portfolio
    options: ReadOptions
    formats: dict[str, str]  # by file name
    registers: Registers | None
    originals: dict[str, bytes]  # of the documents, by their hash

    @property
    def layouts(self) -> Sequence[Layout]:
        """One for each table that was found."""
        return self.registers.layouts if self.registers else ()

    @cached_property
    def document_sources(self) -> set[str]:
        """The files that gave documents and nothing else."""
        with_payments = {*self.facts.texts, *(table.file for table in self.facts.source_tables)}
        with_payments |= {letter.source for letter in self.facts.letters}
        return {document.source for document in self.facts.documents} - with_payments


def take_in(arrivals: Iterable[Arrival], options: ReadOptions) -> Intake:
    files = with_gaps_filled(list(arrivals), options)
    readings, letters = read_texts(files, options)
    sheets = [sheet for file in files for sheet in file.opened.sheets]
    registers = read_registers(sheets, options) if sheets else None
    held = {name: reading for name, reading in readings.items() if reading.payments}

    problems: list[Problem] = []
    documents: list[Document] = []
    originals: dict[str, bytes] = {}
    unread: list[str] = []
    for file in files:
        name = file.file.name
        own = [*file.opened.problems, *(readings[name].problems if name in readings else ())]
        if name in held or name in letters or file.opened.sheets or file.opened.format == OWN_OUTPUT:
            problems += own
        elif file.is_table:
            problems += [_under_code(problem, "table_unread") for problem in own]
        elif file.is_recognised_document or file.is_covering_note:
            problems += [*file.document_problems, *_pages_not_recognised(file)]
        else:
            problems += [_under_code(problem, "file_unread") for problem in own]
            unread.append(name)
        found = _documents_of(file, gave_payments=name in held or name in letters)
        documents += found
        originals |= {document.sha256: file.file.data for document in found}
    # Earliest first, because the linker keeps the first of two copies.
    documents.sort(key=lambda document: (document.received_on or date.max, document.source))

    of_files = facts_of(
        [payment for reading in held.values() for payment in reading.payments],
        problems=tuple(problems),
        documents=tuple(documents),
        letters=tuple(letters.values()),
        unread=(*unread, *(file.file.name for file in files if file.is_table and not file.opened.format)),
        texts=ShownLines(held),
    )
    facts = Facts.join([of_files, registers.facts] if registers else [of_files])
    formats = {file.file.name: file.opened.format for file in files}
    portfolio = _linked(facts, options)
    if memos := memos_for_model(facts, portfolio, options):
        facts = with_memos_read(facts, memos, options)
        portfolio = _linked(facts, options)
    return Intake(facts, portfolio, options, formats, registers, originals)


def _under_code(problem: Problem, code: str) -> Problem:
    return problem if problem.code == code else replace(problem, kind=code)


def _documents_of(file: Arrival, *, gave_payments: bool) -> Sequence[Document]:
    """A hold notice or a report may have a certificate among its pages."""
    if gave_payments or file.is_table:
        return [document for document in file.documents or () if document.kind != "other"]
    return _unrecognised(file) if file.documents is None else file.documents


def _pages_not_recognised(file: Arrival) -> list[Problem]:
    said = "Page {} is no document that is known, and no hold file. Look at it, in case it matters."
    others = (document for document in file.documents or () if document.kind == "other" and document.pages)
    return [Problem(one.source, None, "warning", said.format(one.pages[0]), "page_unread") for one in others]


def _unrecognised(arrival: Arrival) -> list[Document]:
    """A file that gave nothing is listed among the documents, for a person to assign or dismiss."""
    file = arrival.file
    sha256 = hashlib.sha256(file.data or file.name.encode()).hexdigest()
    fault = next((one.message for one in arrival.opened.problems if one.severity == "error"), None)
    return [
        Document(source=file.name, sha256=sha256, received_on=file.received_on, hint=file.name, fault=fault)
    ]


def _linked(facts: Facts, options: ReadOptions) -> Portfolio:
    """If the linker refuses the hold reports, they are reported as unread and the rest is linked."""
    try:
        return link(facts, options.policy, options.answers)
    except UnreadableError as error:
        tables = [table for table in facts.source_tables if table.kind == "holds"]
        refusals = (
            Problem(table.source, table.header_line, "error", str(error), "table_unread") for table in tables
        )
        rest = facts.without_holds_of([table.source for table in tables])
        rest = replace(
            rest, problems=(*facts.problems, *refusals), unread=(*facts.unread, *(t.file for t in tables))
        )
        return link(rest, options.policy, options.answers)
