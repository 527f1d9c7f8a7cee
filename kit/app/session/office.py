"""Every payee's standing, and the screening of a check run: for the command and the app."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import Any, NamedTuple, Self

import pandas as pd

from kit.decide.review import Review, review
from kit.domain.facts import Facts
from kit.domain.plain_values import python_values
from kit.domain.problems import Problem
from kit.link.linker import link
from kit.policy import Policy
from kit.read.intake import open_sources, read_files
from kit.read.mapping import Mapping
from kit.read.options import ReadOptions
from kit.read.sources import Source
from kit.views.check_run import CheckRun, Screener
from kit.workspace.workspace import Workspace

_NOT_A_LIST = (
    "No list of payments was found in this file. Give a spreadsheet or a printed report, with a row for each "
    "invoice: its payee, its number and the amount to pay."
)


class Office(NamedTuple):
    """What is on file, and the day to judge it on."""

    facts: Facts
    policy: Policy
    mapping: Mapping
    day: date

    @classmethod
    def of_workspace(cls, workspace: Workspace, day: date) -> Self:
        state = workspace.state()
        return cls(state.facts, state.policy, state.mapping.fitted_to(state.policy), day)

    def every_payee(self) -> Review:
        """A review of the held payments, and of a stand-in for each payee that has none."""
        return self._review(stand_ins_on=self.day)

    def screen(self, sources: Sequence[Source]) -> CheckRun:
        """Check a list of proposed payments. Nothing of it is stored."""
        run = self._read(sources)
        result = self._review(check_run=run)
        screener, amounts = Screener(result), python_values(run.holds["amount_cents"])
        return CheckRun(
            [screener.screened(*one) for one in zip(result.portfolio.proposed, amounts, strict=True)],
            list(run.problems),
            [note for table in run.source_tables for note in table.notes],
            self.day,
            list(result.portfolio.questions),
        )

    def _read(self, sources: Sequence[Source]) -> Facts:
        taken = {*self.facts.texts, *(table.file for table in self.facts.source_tables)}
        renamed = [
            one._replace(name=f"check run/{one.name}") if one.name in taken else one for one in sources
        ]
        options = ReadOptions(self.policy, mapping=self.mapping, is_check_run=True)
        read = read_files(chain.from_iterable(open_sources(renamed, options)), options)
        found = read.registers.facts if read.registers else Facts()
        accounted_for = {problem.source for problem in read.facts.problems if problem.severity == "error"}
        accounted_for |= {table.file for table in (read.registers.layouts if read.registers else ())}
        others = [
            Problem(name, None, "error", _NOT_A_LIST, "file_unread")
            for name in read.formats
            if name not in accounted_for
        ]
        return replace(
            found,
            holds=found.holds.assign(first_listed=pd.Timestamp(self.day)),
            problems=(*read.facts.problems, *others),
        )

    def _review(self, **linking: Any) -> Review:
        today = self.day if self.day == date.today() else None
        return review(link(self.facts, self.policy, self.mapping, today, **linking), self.policy, self.day)
