"""What an import would do, worked out before anything is kept."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from kit.app.actions.sources import duplicate_tables, refreshes, shapes_of, source_name, was_misread
from kit.app.files.intake import Intake
from kit.app.files.memos import with_earlier_readings
from kit.decide.review import review
from kit.domain.documents import Document
from kit.domain.entries import now
from kit.domain.facts import LISTING_PAYMENTS, TRACKING, Facts
from kit.domain.formatting import count, day, first_few
from kit.domain.imports import DEFAULT_SOURCE, Import, in_force
from kit.domain.letters import Letter
from kit.domain.moments import Moment
from kit.domain.problems import Problem
from kit.link.parties.identity import same_payments
from kit.link.portfolio import Portfolio
from kit.read.tables.fields import KIND_LABELS
from kit.workspace import snapshot, stored
from kit.workspace.database import WorkspaceError
from kit.workspace.letters import KeptLetter, latest_readings, reports_after
from kit.workspace.sources import of_files
from kit.workspace.workspace import State, Workspace

# One name for all the files; or a name for each table's file, and under "" for the hold files.
Names = str | Mapping[str, str] | None

_RECENT_DAYS = 14
_TRACKER = "tracker"  # a source's name


class Export(NamedTuple):
    """The files that go to one source."""

    new: Import  # it has no number yet
    facts: Facts
    replaces: Import | None  # the source's import that is in force on the new one's date
    is_changed: bool  # False if it says the same as `replaces`

    def __str__(self) -> str:
        what = count(self.new.payments, "payment") if self.new.is_hold_report else _tables(self.new)
        said = f"{what[0].upper()}{what[1:]}, dated {day(self.new.dated)}"
        if self.replaces is None:
            return f'{said}, starts the source "{self.new.label}".'
        old = f'"{self.new.label}" of {day(self.replaces.dated)}'
        return f"{said}, replaces {old}." if self.is_changed else f"{said}, says the same as {old}."


@dataclass(frozen=True, eq=False)
class Preview:
    path: Path
    intake: Intake
    known: Workspace | None  # None before the first import
    present: State  # the workspace without these files
    exports: list[Export]
    dated: date  # on which its documents count as received

    @cached_property
    def new_documents(self) -> list[Document]:
        return stored.new_documents(self.present.documents, self.intake.facts.documents)

    @cached_property
    def new_letters(self) -> list[Letter]:
        """Includes an old letter that comes again with a later hold report, so that it still counts."""
        imports = [*self.present.imported, *(export.new for export in self.exports)]
        followed = reports_after(self.present.letters, imports)
        kept = {
            one.key: one.reading for one in latest_readings(self.present.letters) if one.key not in followed
        }
        distinct = {one.key: one for one in self.intake.facts.letters}
        return [one for key, one in distinct.items() if kept.get(key) != one.reading]

    @cached_property
    def state(self) -> State:
        """The workspace with these files in it."""
        replaced = {export.new.source for export in self.exports}
        others = {one: facts for one, facts in self.present.imported.items() if one.source not in replaced}
        moment = Moment(self.dated, now())
        added = [
            stored.KeptDocument(stored.as_received(one, self.dated), moment) for one in self.new_documents
        ]
        return self.present._replace(
            imported={export.new: export.facts for export in self.exports} | others,
            documents=list({one.document.key: one for one in [*self.present.documents, *added]}.values()),
            letters=[*self.present.letters, *(KeptLetter(one, moment) for one in self.new_letters)],
            policy=self.intake.options.policy,
            mapping=self.intake.options.answers,
        )

    @property
    def keeps_other_sources(self) -> bool:
        return len(self.state.imported) > len(self.exports)

    @cached_property
    def portfolio(self) -> Portfolio:
        if self.present.imported or self.state.entries or self.state.documents or self.present.letters:
            return self.state.portfolio(date.today())
        return self.intake.portfolio

    @cached_property
    def problems(self) -> list[Problem]:
        """Those of these files, and of the workspace with them. An unrecognised file is only a warning."""
        queued = self.intake.document_sources
        replaced = {export.new.source for export in self.exports}
        already_reported = {
            p
            for one, facts in self.state.imported.items()
            if one.source not in replaced
            for p in facts.problems
        }
        found = [
            replace(problem, severity="warning", postscript="It waits among the documents.")
            if problem.severity == "error"
            else problem
            for problem in self.intake.facts.problems
            if problem.source in queued
        ]
        for problem in review(self.portfolio, as_of="today").problems:
            if problem.code == "no_holds":
                said = "No hold report is imported yet, so this bears on no payment."
                found.append(replace(problem, severity="warning", found=said, kind="no_holds.yet"))
            elif problem not in already_reported and (
                self.exports or self.new_letters or problem.source in queued
            ):
                found.append(problem)
        return list(dict.fromkeys(found))

    @cached_property
    def cautions(self) -> list[str]:
        """Warnings to show before the import."""
        return [said for export in self.exports if export.is_changed for said in self._cautions(export)]

    def _cautions(self, export: Export) -> Iterator[str]:
        new = export.new
        latest = next((one for one in self.present.imported if one.source == new.source), None)
        if new.dated > date.today():
            yield f"This is dated {day(new.dated)}, which is after today."
        if latest and latest.dated > new.dated:
            yield (
                f'This is dated {day(new.dated)}, before the latest import of "{new.label}" '
                f"({day(latest.dated)}). It is kept as history, and the later one stays in force."
            )
        elif latest:
            old = self.present.imported[latest].holds
            old = old[old["payment_state"] == "held"]
            gone = len(old) - len(same_payments(old, export.facts.holds, self.intake.options.answers))
            if 2 * gone > len(old):
                yield (
                    f'This drops {gone:,} of the {count(len(old), "held payment")} of "{new.label}". '
                    "If it is only a part of the export, or another portfolio, give it a source of its own."
                )
        had = export.replaces.tables if export.replaces else ()
        for kind in sorted({old.kind for old in had if not any(refreshes(one, old) for one in new.tables)}):
            yield f"The import that this replaces had a {KIND_LABELS[kind]}, and this one has none."
        added = [table for table in new.tables if not any(refreshes(table, old) for old in had)]
        others = [one for one in self.state.imported if one.source != new.source]
        for table, other in duplicate_tables(added, others):
            yield (
                f'The source "{other.label}" has a table with the columns of {table.file}, and both would '
                f'count. If this one is its newer copy, import it as "{other.label}".'
            )


def preview(path: Path, intake: Intake, source: Names = None, dated: date | None = None) -> Preview:
    """Raises `WorkspaceError` where the files cannot be imported."""
    known = Workspace(path) if path.exists() else None
    options = intake.options
    present = known.state() if known else State.empty(path, options.policy, options.answers)
    imports = known.imports() if known else []
    exports, days = [], []
    for name, read in _by_source(intake, source, imports).items():
        facts = with_earlier_readings(read, present.imported.values())
        new = _new_import(name, facts, intake, dated)
        own_day = new.dated
        if not (dated or new.is_hold_report or _printed_date(facts)):
            new = replace(new, dated=_day_beside_report(intake, name, imports))
        replaces = next((one for one in in_force(imports, new.moment) if one.source == name), None)
        # The same content under a later date is imported too: it records a week with no change.
        same_day = replaces and (replaces.dated == new.dated or not (dated or _printed_date(facts)))
        is_same = known and replaces and same_day and snapshot.same_content(known.imported(replaces), facts)
        exports.append(Export(new, facts, replaces, not is_same))
        days += [] if is_same else [own_day]
    _check_importable(intake, present, exports, is_named=source is not None)
    return Preview(path, intake, known, present, exports, dated or max(days, default=date.today()))


def _by_source(intake: Intake, names: Names, imports: list[Import]) -> dict[str, Facts]:
    facts, queued = intake.facts, intake.document_sources
    facts = replace(facts, documents=(), problems=tuple(p for p in facts.problems if p.source not in queued))
    if facts.holds.empty and not facts.source_tables:
        return {}
    if names is None and _is_a_first_tracker(facts, imports):
        return {_TRACKER: facts}
    if names is None or isinstance(names, str):
        return {source_name(DEFAULT_SOURCE if names is None else names, imports): facts}
    of_file = {file: source_name(name, imports) for file, name in names.items()}
    of_table = {layout.source: of_file[layout.file] for layout in intake.layouts if layout.file in of_file}
    rest = of_file.get("", next(iter(of_file.values()), DEFAULT_SOURCE))

    def source_of(place: str) -> str:
        file = place if place in of_file else place.rpartition(" [")[0]  # a hidden sheet is no table
        return of_table.get(place, of_file.get(file, rest))

    def part(name: str) -> Facts:
        return of_files(facts, lambda place: source_of(place) == name)

    return {name: part(name) for name in dict.fromkeys(of_file.values())}


def _is_a_first_tracker(facts: Facts, imports: list[Import]) -> bool:
    """Before any hold report, a tracker that comes alone needs no name for its source."""
    kinds = {table.kind for table in facts.source_tables}
    is_alone = facts.holds.empty and kinds.isdisjoint(LISTING_PAYMENTS) and not kinds.isdisjoint(TRACKING)
    return is_alone and all(one.source == _TRACKER for one in in_force(imports))


def _new_import(name: str, facts: Facts, intake: Intake, dated: date | None) -> Import:
    lists_payments = any(table.kind in LISTING_PAYMENTS for table in facts.source_tables)
    return Import(
        id=0,
        source=name,
        dated=dated or _printed_date(facts) or date.today(),
        imported_at=now(),
        imported_by=None,
        files=len(facts.texts),
        payments=int(intake.portfolio.payments["source"].isin(facts.holds["source"].unique()).sum()),
        is_hold_report=lists_payments or not facts.holds.empty,
        tables=tuple(shapes_of(intake, {table.source for table in facts.source_tables})),
    )


def _day_beside_report(intake: Intake, source: str, imports: list[Import]) -> date:
    """An undated tracker takes the date of a recent report that came with it, or else today's.

    Dated later, it would be missing from the state that next week's changes start from.
    """
    today, printed = date.today(), None if intake.facts.holds.empty else _printed_date(intake.facts)
    if printed is None or (today - printed).days > _RECENT_DAYS:
        return today
    is_outdated = any(one.source == source and one.dated > printed for one in in_force(imports))
    return today if is_outdated else printed


def _printed_date(facts: Facts) -> date | None:
    """A tracker's title is often left as it was, so it does not date the payments that come with it."""
    reports = [table for table in facts.source_tables if table.kind in LISTING_PAYMENTS]
    tables = reports if reports or not facts.holds.empty else facts.source_tables
    printed = [table.dated for table in tables if table.dated and table.dated <= date.today()]
    # A date before the report's own holds is the start of a period, or a title that was never updated.
    is_too_early = printed and facts.holds["hold_set_on"].max() > pd.Timestamp(max(printed))
    return None if is_too_early else max(printed, default=None)


def _check_importable(intake: Intake, present: State, exports: list[Export], *, is_named: bool) -> None:
    """If an unread table or hold file were skipped, its payments would look as if no longer listed."""
    queued = intake.document_sources
    gave_payments = {name for facts in present.imported.values() for name in facts.holds["source"].unique()}
    gave_payments |= {name.partition(" > ")[0] for name in gave_payments}  # the zip file or e-mail around it
    unread = intake.facts.unread if intake.facts.holds.empty else intake.portfolio.unread
    if blocking := [name for name in unread if name not in queued or name in gave_payments]:
        raise WorkspaceError(
            f"Nothing was imported, since not every file was read: {first_few(blocking, 5)}. "
            "Fix these files, or leave them out."
        )
    reports = {one.source: one for one in present.imported if one.is_hold_report}
    for new in (export.new for export in exports):
        drops_payments = new.source in reports and not was_misread(reports[new.source], new)
        if not new.is_hold_report and (drops_payments or not (is_named or new.source == _TRACKER)):
            raise WorkspaceError(
                f'Nothing was imported: the files hold no payment, and "{new.label}" is the source for '
                "payments. Give the hold report with them, or name another source for them, such as tracker."
            )
    is_empty = not any(export.new.payments or not export.new.is_hold_report for export in exports)
    has_documents = any(one.kind != "other" for one in intake.facts.documents)
    only_documents_or_letters = not exports and (has_documents or intake.facts.letters)
    # A workspace that is in use also accepts an empty report, or a file that was not recognised.
    updates_workspace = (present.imported or present.documents) and (exports or queued)
    if is_empty and not (only_documents_or_letters or updates_workspace):
        raise WorkspaceError("Nothing was imported: the files hold no payment.")


def _tables(new: Import) -> str:
    return " and ".join(dict.fromkeys(f"a {KIND_LABELS[table.kind]}" for table in new.tables))
