"""Every payee's standing, a check run, and the tracker's updates: for the command and the app."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, Self

import pandas as pd

from kit.app.actions.exporting import Download
from kit.app.files.asked import Asked
from kit.app.session.data import Data
from kit.app.session.view import View
from kit.app.session.week import cached_for
from kit.decide.review import Review, review
from kit.domain.facts import Facts
from kit.domain.names import name_key, word_key
from kit.domain.plain_values import python_values
from kit.domain.problems import Problem, Topic
from kit.link.linker import link
from kit.policy import Policy
from kit.read.intake import open_sources, read_files
from kit.read.mapping import Mapping
from kit.read.options import ReadOptions
from kit.read.sources import Source, uploaded_sources
from kit.report import desk_lists
from kit.report.exports import EXPORTS
from kit.views.check_run import CheckRun, Screener
from kit.views.payees import Payee, payees
from kit.views.updates import Update, tracker_updates
from kit.workspace.workspace import Workspace

_XLSX = EXPORTS["xlsx"].media_type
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

    @classmethod
    def of_view(cls, view: View) -> Self:
        return cls(view.data.facts, view.policy, view.data.options.answers.fitted_to(view.policy), view.as_of)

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


def stored_payees(workspace: Workspace, day: date) -> list[Payee]:
    return payees(Office.of_workspace(workspace, day).every_payee())


def payees_of(view: View) -> list[Payee]:
    """All of them, whatever the filter."""
    key = ("payees", view.as_of, view.policy.to_json())
    return cached_for(view.data, key, lambda: payees(Office.of_view(view).every_payee()))


def payees_shown(view: View) -> list[Payee]:
    """Those with a held payment that passes the filter, and those whose own name and jobs pass it."""
    if not view.filtered_by:
        return payees_of(view)
    chosen, shown = view.filters, set(view.shown.portfolio.payments["id"].tolist())

    def fits(payee: Payee) -> bool:
        names = [payee.name, payee.number or "", *payee.projects, *(line.kind for line in payee.checklist)]
        return (
            not (chosen.managers or chosen.classes or chosen.states or chosen.actions)
            and (not chosen.payees or payee.name in chosen.payees)
            and (not chosen.projects or any(project in chosen.projects for project in payee.projects))
            and all(name_key(word) in name_key(" ".join(names)) for word in chosen.search.split())
        )

    return [one for one in payees_of(view) if fits(one) or any(hold.position in shown for hold in one.holds)]


def screened(view: View, uploads: Sequence[tuple[str, bytes]]) -> CheckRun:
    return cached_for(
        view.data, tuple(uploads), lambda: _saved_office(view).screen(uploaded_sources(uploads))
    )


def check_run_questions(data: Data, run: CheckRun) -> list[Asked]:
    """Those that only the list raises, and that have no answer yet. A project's type changes no screening."""
    elsewhere = {(one.topic, word_key(one.word)) for one in data.portfolio.questions}
    asked: dict[tuple[Topic, str], Asked] = {}
    for one in run.questions:
        key = one.topic, word_key(one.word)
        if key not in elsewhere and one.topic != "projects":
            asked.setdefault(key, Asked(one, None, (), data, is_reread=True))
    answers = {topic: data.options.mapping.meanings(topic) for topic in {topic for topic, _ in asked}}
    return [one for (topic, word), one in asked.items() if word not in answers[topic]]


def updates_of(view: View) -> list[Update]:
    return cached_for(
        view.data, "updates", lambda: tracker_updates(_saved_office(view).every_payee().portfolio)
    )


def check_run_download(run: CheckRun) -> Download:
    content = partial(desk_lists.check_run_workbook, run)
    return Download("Workbook for accounting", content, f"check-run-{run.judged_on}.xlsx", _XLSX)


def payees_download(listed: Sequence[Payee], today: date) -> Download:
    return Download(
        "Workbook", partial(desk_lists.payees_workbook, listed, today), f"payees-{today}.xlsx", _XLSX
    )


def updates_download(updates: Sequence[Update], today: date) -> Download:
    content = partial(desk_lists.updates_workbook, updates)
    return Download("Download the list", content, f"tracker-updates-{today}.xlsx", _XLSX)


def _saved_office(view: View) -> Office:
    return Office.of_view(view.as_saved())
