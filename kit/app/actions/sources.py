"""Naming the sources of a workspace, and telling by its columns which one a file refreshes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from kit.app.files.intake import Intake
from kit.domain.facts import LISTING_PAYMENTS, TableKind
from kit.domain.formatting import printable
from kit.domain.imports import DEFAULT_SOURCE, Import, TableShape, in_force, source_label
from kit.domain.names import name_key
from kit.errors import OptionError
from kit.text.dates import MONTHS
from kit.workspace.sources import age_warning

_LONGEST_NAME = 60
# The share of their headers that two copies of a table have in common.
_ALIKE = 0.6
_ALIKE_ACROSS_KINDS = 0.9
_NEW_NAMES: dict[TableKind, str] = {
    "tracker": "tracker",
    "items": "tracker",
    "waiver_log": "waiver log",
    "payroll_log": "payroll log",
    "suppliers": "suppliers",
    "jobs": "jobs",
    "documents": "document log",
    "contacts": "contacts",
}
_PERIOD = re.compile(rf"(?i)\d+(?:st|nd|rd|th)?|(?<![a-z])(?:{'|'.join(MONTHS)})(?![a-z])")


class SourceAge(NamedTuple):
    latest: Import
    days: int
    warning: str | None


def source_ages(imports: Sequence[Import], today: date) -> list[SourceAge]:
    current = in_force(imports)
    return [SourceAge(one, (today - one.dated).days, age_warning(one, current)) for one in current]


def source_name(typed: str, imports: Sequence[Import]) -> str:
    """The name as the workspace already spells it, so that "Tracker" refreshes "tracker"."""
    name = " ".join(printable(typed).split())
    if not name or len(name) > _LONGEST_NAME:
        raise OptionError(f"A source needs a name of up to {_LONGEST_NAME} characters, such as tracker.")
    known = (DEFAULT_SOURCE, *(one.source for one in imports))
    alike = (one for one in known if name.casefold() in (one.casefold(), source_label(one).casefold()))
    return next(alike, name)


def proposed_sources(intake: Intake, imports: Sequence[Import]) -> dict[str, str]:
    """A source for each table's file, and under "" for the hold files."""
    current = in_force(imports)
    # An import of hold files, or one from before sources had names, has no tables to compare.
    without_tables = next((one.source for one in current if not one.tables), None)
    of_file: defaultdict[str, list[TableShape]] = defaultdict(list)
    for table in shapes_of(intake):
        of_file[table.file].append(table)
    proposed = {}
    for file, tables in of_file.items():
        # A workbook goes where its payments go.
        deciding = [table for table in tables if table.kind in LISTING_PAYMENTS] or tables
        new_name = _NEW_NAMES.get(deciding[0].kind, without_tables or DEFAULT_SOURCE)
        proposed[file] = _source_refreshed(deciding, current) or new_name
    if not intake.facts.holds["source"].isin([table.source for table in intake.facts.source_tables]).all():
        proposed[""] = without_tables or DEFAULT_SOURCE
    return proposed


def shapes_of(intake: Intake, sources: Collection[str] | None = None) -> Iterator[TableShape]:
    for layout in intake.layouts:
        if layout.kind and (sources is None or layout.source in sources):
            yield TableShape(layout.file, layout.kind, tuple(filter(None, layout.headers)))


def duplicate_tables(
    tables: Sequence[TableShape], others: Sequence[Import]
) -> Iterator[tuple[TableShape, Import]]:
    """The tables that another source seems to have too."""
    for table in tables:
        for other in others:
            if any(is_copy(table, old) for old in other.tables):
                yield table, other


def is_copy(new: TableShape, old: TableShape) -> bool:
    return _likeness(new, old) >= _ALIKE if new.kind == old.kind else _is_misread_copy(new, old)


def _is_misread_copy(new: TableShape, old: TableShape) -> bool:
    """A stored import stays as it was read, and an older release may have taken a table for another kind."""
    return _likeness(new, old) >= _ALIKE_ACROSS_KINDS


def was_misread(old: Import, new: Import) -> bool:
    """Whether what was stored as payments, such as a waiver log, has come again as what it is."""
    if old.files != len(old.tables):  # it had hold files
        return False
    reports = [table for table in old.tables if table.kind in LISTING_PAYMENTS]
    return bool(reports) and all(any(is_copy(one, table) for one in new.tables) for table in reports)


def refreshes(new: TableShape, old: TableShape) -> bool:
    """Whether it can take the old table's place."""
    return new.kind == old.kind or is_copy(new, old)


def _source_refreshed(tables: Sequence[TableShape], current: Sequence[Import]) -> str | None:
    """The source with the table that is most like one of these."""
    ranks = {
        (_likeness(new, old), new.kind == old.kind, new.file == old.file): one.source
        for one in reversed(current)
        for old in one.tables
        for new in tables
        if refreshes(new, old)
    }
    return ranks[max(ranks)] if ranks else None


def _likeness(one: TableShape, other: TableShape) -> float:
    """A log gains a column each week or month, so headers are compared without their dates."""
    ours, theirs = ({name_key(_PERIOD.sub("", header)) for header in table.headers} for table in (one, other))
    return len(ours & theirs) / len(ours | theirs)
