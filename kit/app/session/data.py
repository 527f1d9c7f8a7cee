"""The data under review: a workspace, a user's files or a sample, with its log and its linked portfolio."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import pandas as pd

from kit.app.actions.recording import Log
from kit.app.files.intake import Intake
from kit.domain.facts import Facts
from kit.domain.letters import Letter
from kit.domain.plain_values import python_values
from kit.errors import UnreadableError
from kit.formats.text import SourceText
from kit.link.linker import link
from kit.link.portfolio import Portfolio
from kit.policy import Policy
from kit.read.intake import open_document
from kit.read.options import ReadOptions
from kit.read.sources import Source
from kit.workspace.recording import RecordingWorkspace
from kit.workspace.workspace import LinkedStates, Workspace

Kind = Literal["workspace", "uploads", "launch", "sample", "contractor"]

_LINKED = LinkedStates()  # a workspace is opened again after every write, and most states outlast that


@dataclass(frozen=True, eq=False)
class Data:
    kind: Kind
    facts: Facts  # with the log's entries
    options: ReadOptions
    portfolio: Portfolio
    log: Log | None = None  # None where nothing can be recorded
    sources: Sequence[Source] = ()  # a workspace has none
    intake: Intake | None = None  # likewise
    _relinked: dict[str, Portfolio] = field(default_factory=dict, init=False)

    @classmethod
    def of_files(cls, kind: Kind, sources: Sequence[Source], intake: Intake) -> Self:
        return cls(kind, intake.facts, intake.options, intake.portfolio, None, sources, intake)

    @classmethod
    def of_workspace(cls, path: Path, kind: Kind = "workspace") -> Self:
        """A workspace that does not exist reads as empty. Only an import creates it."""
        if not path.exists():
            return cls(kind, Facts(), ReadOptions(), link(Facts(), Policy.load()))
        workspace = RecordingWorkspace(path, linked=_LINKED)
        facts, mapping, portfolio = workspace.linked()
        return cls(kind, facts, ReadOptions(portfolio.policy, mapping=mapping), portfolio, workspace)

    def with_log(self, log: Log) -> Self:
        facts = replace(self.facts, entries=tuple(log.entries()))
        portfolio = link(facts, self.policy, self.options.answers) if facts.entries else self.portfolio
        return replace(self, facts=facts, portfolio=portfolio, log=log)

    @property
    def policy(self) -> Policy:
        """The saved policy, which no preview touches."""
        return self.options.policy

    @property
    def workspace(self) -> Workspace | None:
        return self.log if isinstance(self.log, Workspace) else None

    @property
    def is_sample(self) -> bool:
        return self.kind in ("sample", "contractor")

    @cached_property
    def exported_on(self) -> date | None:
        """The latest day on which a file says that it was made."""
        drawn = self.portfolio.payments["drawn_on"].dropna()
        printed = [table.dated for table in self.facts.source_tables if table.dated]
        return max([*printed, *python_values(drawn.nlargest(1))], default=None)

    @property
    def today(self) -> date:
        """A sample is set in its own month, so its today is its export date."""
        return (self.is_sample and self.exported_on) or date.today()

    @cached_property
    def named_days(self) -> dict[str, date]:
        """The dates offered for judging. The first is the default: today, unless the data is later."""
        exported = {"Export date": self.exported_on} if self.exported_on else {}
        today = {} if self.is_sample and exported else {"Today": date.today()}
        held_on = self.portfolio.payments["hold_set_on"]
        if not self.is_sample and held_on.min() > pd.Timestamp(date.today()):
            return (exported or {"Latest hold date": held_on.max().date()}) | today
        return exported | today if self.is_sample else today | exported

    @property
    def now(self) -> date:
        """The default judging date."""
        return next(iter(self.named_days.values()))

    def portfolio_for(self, policy: Policy, day: date) -> Portfolio:
        """Linked again only if the policy differs in what linking uses, or log entries lie after today."""
        has_later_entries = day == self.today and any(entry.dated_after(day) for entry in self.facts.entries)
        names = _what_linking_uses(policy)
        if not has_later_entries and names == _what_linking_uses(self.policy):
            return self.portfolio
        key = repr((names, has_later_entries))
        if (portfolio := self._relinked.get(key)) is None:
            portfolio = link(
                self.facts, policy, self.options.answers.fitted_to(policy), day if has_later_entries else None
            )
            self._relinked[key] = portfolio
            for old in list(self._relinked)[:-2]:
                self._relinked.pop(old, None)
        return portfolio

    def original(self, sha256: str) -> bytes | None:
        """The file that a document was read from."""
        if self.workspace:
            return self.workspace.original(sha256)
        return self.intake.originals.get(sha256) if self.intake else None

    @property
    def letters_and_unread(self) -> list[str]:
        """The letters, and then the files in which the rules found nothing."""
        others = (one.source for one in self.facts.documents if one.kind == "other" and not one.fault)
        return list(dict.fromkeys([*(letter.source for letter in self.facts.letters), *others]))

    def letter(self, name: str) -> Letter | None:
        return next((letter for letter in self.facts.letters if letter.source == name), None)

    def text_of(self, name: str) -> SourceText | None:
        """A file's text; None for a table, a scan or an empty file."""
        if self.workspace and (letter := self.letter(name)):
            return SourceText(name, "\n".join(letter.lines))
        source = next(
            (source for source in self.sources if source.name == name), None
        ) or self._unrecognised_file(name)
        if source is None:  # a workspace keeps a hold file's text, less its contact section, but not the file
            payments = self.portfolio.payments
            is_hold_file = payments.loc[payments["source"] == name, "last_line"].notna().any()
            return SourceText(name, "\n".join(self.portfolio.texts.get(name, ()))) if is_hold_file else None
        try:
            document = open_document(source)
        except UnreadableError:
            return None
        return document if document.text.strip() else None

    def _unrecognised_file(self, name: str) -> Source | None:
        """One that came as an attachment, or that a workspace has among its documents."""
        found = (one for one in self.facts.documents if one.source == name and one.kind == "other")
        content = next((self.original(one.sha256) for one in found), None)
        return Source(name, content) if content else None


def _what_linking_uses(policy: Policy) -> object:
    limits = [entry.minimum_limits for entry in policy.classes.values()]
    return policy.class_names(), policy.regime_names(), limits, policy.due
