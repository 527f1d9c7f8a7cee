"""Links the facts that a set of files gives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kit.app.files.memos import memos_for_model, with_memos_read
from kit.domain.facts import Facts
from kit.domain.problems import Problem
from kit.errors import UnreadableError
from kit.link.linker import link
from kit.link.portfolio import Portfolio
from kit.read.intake import Arrival, read_files
from kit.read.options import ReadOptions
from kit.read.tables.layout import Layout
from kit.read.tables.reader import Registers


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
    facts, formats, registers, originals, _ = read_files(arrivals, options)
    portfolio = _linked(facts, options)
    if memos := memos_for_model(facts, portfolio, options):
        facts = with_memos_read(facts, memos, options)
        portfolio = _linked(facts, options)
    return Intake(facts, portfolio, options, formats, registers, originals)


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
