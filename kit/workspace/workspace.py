"""One SQLite file with every import, the documents, the review log, the policy and the mapping."""

import os
import sqlite3
from collections import abc
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from kit.domain.documents import Document
from kit.domain.entries import Entry, now
from kit.domain.facts import Facts
from kit.domain.imports import Import, in_force
from kit.domain.letters import Letter
from kit.domain.moments import PRESENT, Moment
from kit.formats.environment import user_home
from kit.link.linker import link
from kit.link.parties.letters import lasting
from kit.link.portfolio import Portfolio
from kit.policy import Policy
from kit.policy.changes import describe_changes
from kit.read.mapping import Mapping
from kit.workspace import conflicts, listings, snapshot, sources, stored
from kit.workspace.database import WorkspaceError, prepare, start, transaction
from kit.workspace.editions import Editions
from kit.workspace.letters import (
    KeptLetter,
    add_letters,
    kept_letters,
    latest_readings,
    named_apart,
    reports_after,
)
from kit.workspace.recent import Recent
from kit.workspace.texts import StoredTexts


class Linked(NamedTuple):
    facts: Facts
    mapping: Mapping  # fitted to the portfolio's policy
    portfolio: Portfolio


class State(NamedTuple):
    """All that a workspace knew at one moment."""

    imported: dict[Import, Facts]  # the imports in force
    documents: list[stored.KeptDocument]
    entries: list[Entry]
    policy: Policy
    mapping: Mapping
    letters: abc.Sequence[KeptLetter]
    reports: listings.Reports
    worked_out: Recent[Facts]  # the imports with their first listings, which a log entry does not change

    @classmethod
    def empty(cls, path: Path, policy: Policy, mapping: Mapping) -> Self:
        return cls(
            {}, [], [], policy, mapping, [], listings.Reports([], partial(transaction, path)), Recent(8)
        )

    @property
    def facts(self) -> Facts:
        facts = sources.joined({one: self._with_first_listed(one) for one in self.imported})
        # A file that was later read as a letter no longer counts as a document.
        read_as_letters = {one.letter.document for one in self.letters}
        reported_on = reports_after(self.letters, [*self.imported, *self.reports.imports])
        letters = lasting(latest_readings(self.letters), reported_on, facts.holds, self.mapping)
        return replace(
            facts,
            letters=tuple(named_apart(letters, facts.texts if letters else ())),
            documents=tuple(
                one.document for one in self.documents if one.document.sha256 not in read_as_letters
            ),
            imported_at={one.document.key: one.moment.made_at for one in self.documents},
            entries=tuple(self.entries),
        )

    def linked(self, today: date | None = None) -> Linked:
        """Log entries dated after `today` are left out."""
        facts, mapping = self.facts, self.mapping.fitted_to(self.policy)
        return Linked(facts, mapping, link(facts, self.policy, mapping, today))

    def portfolio(self, today: date | None = None) -> Portfolio:
        return self.linked(today).portfolio

    def _with_first_listed(self, one_import: Import) -> Facts:
        facts, reports = self.imported[one_import], self.reports

        def dated() -> Facts:
            since = reports.first_listed(one_import, facts.holds, self.mapping)
            return replace(facts, holds=facts.holds.assign(first_listed=since))

        return self.worked_out.once((facts, one_import, *reports.imports, self.mapping.to_json()), dated)


class Delivery(NamedTuple):
    """Everything that one import adds. It is stored in one transaction."""

    exports: abc.Sequence[tuple[Import, Facts]]
    documents: abc.Sequence[Document]
    originals: abc.Mapping[str, bytes]
    dated: date  # for the documents
    policy: Policy | None  # None leaves the workspace's as it is
    answers: Mapping  # added to the workspace's mapping
    by: str
    letters: abc.Sequence[Letter] = ()


def workspace_path(chosen: str | os.PathLike[str] | None = None) -> Path:
    return Path(chosen).expanduser() if chosen else user_home() / "workspace.sqlite"


class LinkedStates(Recent[Linked]):
    def __init__(self) -> None:
        super().__init__(3)
        self.imported: Recent[Facts] = Recent(8)  # an import never changes


class Workspace:
    """Holds no connection, so threads and processes can share the file."""

    def __init__(self, path: Path, *, create: bool = False, linked: LinkedStates | None = None) -> None:
        """`linked` is a cache to share with other openings."""
        if create and not path.exists():
            start(path)
        if not path.exists():
            raise WorkspaceError(
                f"{path}: there is no workspace here. Start one with: hold-reason import PATH"
            )
        self.path, self._linked = path, LinkedStates() if linked is None else linked
        prepare(path)

    def policy(self) -> Policy:
        with transaction(self.path) as connection:
            return self._policy(connection)

    def mapping(self) -> Mapping:
        """Every answer that was given, also those that today's policy has no use for."""
        with transaction(self.path) as connection:
            return self._mapping(connection)

    def imports(self) -> list[Import]:
        with transaction(self.path) as connection:
            return stored.imports(connection)

    def entries(self) -> list[Entry]:
        with transaction(self.path) as connection:
            return stored.entries(connection)

    def imported(self, one_import: Import) -> Facts:
        """One import, as its files gave it."""
        with transaction(self.path) as connection:
            return self._imported(connection, one_import)

    def editions(self) -> Editions:
        with transaction(self.path) as connection:
            return Editions(connection)

    def state(self, moment: Moment = PRESENT) -> State:
        with transaction(self.path) as connection:
            return self._state(connection, moment)

    def facts(self) -> Facts:
        return self.state().facts

    def linked(self, moment: Moment = PRESENT, today: date | None = None) -> Linked:
        """Log entries dated after `today` are left out. The last few states stay linked."""
        with transaction(self.path) as connection:
            left_out = stored.entries_dated_after(connection, today or date.max)
            key = self.path, Editions(connection).at(moment), today or date.today(), left_out
            if found := self._linked.get(key):
                return found
            state = self._state(connection, moment)
        return self._linked.once(key, lambda: state.linked(today))

    def portfolio(self, today: date | None = None) -> Portfolio:
        return self.linked(today=today).portfolio

    def original(self, sha256: str) -> bytes | None:
        with transaction(self.path) as connection:
            row = connection.execute("SELECT content FROM originals WHERE sha256 = ?", (sha256,)).fetchone()
        return bytes(row[0]) if row else None

    def add(self, delivery: Delivery) -> tuple[list[Import], list[stored.KeptDocument]]:
        """Keep a delivery. Returns its imports with their numbers, and its documents that are new."""
        with transaction(self.path, write=True) as connection:
            made_at = now()  # within the lock, so that the order of times is the order of writing
            # New settings apply from the export's date if it is the latest export, and otherwise from today,
            # so that they do not change the review of an import that is already stored.
            dates = [one.dated for one in stored.imports(connection) if not one.undone_on]
            is_latest = delivery.exports and delivery.dated > max(dates, default=date.min)
            since = Moment(min(delivery.dated, made_at.date()) if is_latest else made_at.date(), made_at)
            self._set_policy(connection, delivery.policy or self._policy(connection), delivery.by, since)
            answers = self._mapping(connection).updated_by(delivery.answers)
            letters = [
                one if answers.gives_way_to(one.key, one.reading) else one.read_as(answers.letters[one.key])
                for one in delivery.letters
            ]
            answers = answers.with_letters(
                {one.key: one.reading for one in letters if one.reading.read_by != "rules"}
            )
            stored.change_setting(connection, "mapping", answers.to_json(), since)

            documents = stored.new_documents(stored.documents(connection), delivery.documents)
            arrival = Moment(delivery.dated, made_at)
            stored.add_documents(connection, documents, delivery.originals, arrival)
            add_letters(connection, letters, arrival)
            numbered = []
            for new, facts in delivery.exports:
                made = replace(new, imported_at=made_at, imported_by=delivery.by)
                numbered.append(replace(made, id=stored.add_import(connection, made, facts)))
        return numbered, [stored.KeptDocument(one, arrival) for one in documents]

    def add_letter(self, letter: Letter) -> None:
        """A later reading of a letter replaces the earlier one, which stays in its history."""
        with transaction(self.path, write=True) as connection:
            add_letters(connection, [letter], Moment(date.today(), now()))

    def append(self, entry: Entry) -> Entry:
        return self.extend([entry])[0]

    def extend(self, entries: abc.Sequence[Entry]) -> list[Entry]:
        """All of the entries, or none. They are refused if another writer has just decided the same thing."""
        with transaction(self.path, write=True) as connection:
            conflicts.check_against(stored.entries(connection), entries)
            return [stored.append(connection, entry) for entry in entries]

    def handed_over(self) -> dict[int | None, datetime]:
        """By entry: when each release was first on a list for accounting."""
        with transaction(self.path) as connection:
            rows = connection.execute("SELECT entry, made_at FROM handovers")
            return {entry: datetime.fromisoformat(made_at) for entry, made_at in rows}

    def hand_over(self, releases: abc.Sequence[Entry]) -> None:
        with transaction(self.path, write=True) as connection:
            rows = ((entry.id, now().isoformat()) for entry in releases)
            connection.executemany("INSERT OR IGNORE INTO handovers VALUES (?, ?)", rows)

    def set_policy(self, policy: Policy, by: str) -> None:
        with transaction(self.path, write=True) as connection:
            self._set_policy(connection, policy, by, Moment(date.today(), now()))

    def change_mapping(self, change: abc.Callable[[Mapping], Mapping]) -> None:
        """Read and written in one transaction, so that no other writer's answer is lost."""
        with transaction(self.path, write=True) as connection:
            mapping = change(self._mapping(connection))
            stored.change_setting(connection, "mapping", mapping.to_json(), Moment(date.today(), now()))

    def _state(self, connection: sqlite3.Connection, moment: Moment) -> State:
        imports = [one for one in stored.imports(connection) if one.counts_at(moment)]
        return State(
            {one: self._imported(connection, one) for one in in_force(imports, moment)},
            [one for one in stored.documents(connection) if one.moment <= moment],
            [entry for entry in stored.entries(connection) if entry.moment <= moment],
            self._policy(connection, moment),
            self._mapping(connection, moment),
            [one for one in kept_letters(connection) if one.moment <= moment],
            listings.Reports([one for one in imports if one.is_hold_report], partial(transaction, self.path)),
            self._linked.imported,
        )

    def _set_policy(self, connection: sqlite3.Connection, policy: Policy, by: str, since: Moment) -> None:
        if changed := describe_changes(self._policy(connection), policy):
            entry = Entry(kind="policy", recorded_by=by, note="; ".join(changed), policy=policy.to_json())
            stored.append(connection, entry)
        stored.change_setting(connection, "policy", policy.to_json(), since)

    def _policy(self, connection: sqlite3.Connection, moment: Moment = PRESENT) -> Policy:
        saved = stored.setting(connection, "policy", moment)
        return Policy.from_bytes(saved, f"{self.path} (its policy)") if saved else Policy.load()

    def _mapping(self, connection: sqlite3.Connection, moment: Moment = PRESENT) -> Mapping:
        saved = stored.setting(connection, "mapping", moment)
        return Mapping.from_bytes(saved, f"{self.path} (its mapping)") if saved else Mapping.empty()

    def _imported(self, connection: sqlite3.Connection, one_import: Import) -> Facts:
        texts = StoredTexts(partial(transaction, self.path), one_import.id)
        return self._linked.imported.once(
            (self.path, one_import), lambda: replace(snapshot.load(connection, one_import.id), texts=texts)
        )
