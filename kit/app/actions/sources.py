"""Naming the sources of a workspace, and telling by its columns which one a file refreshes."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from kit.app.files.intake import Intake
from kit.domain.formatting import printable
from kit.domain.imports import DEFAULT_SOURCE, Import, TableShape, in_force, source_label
from kit.domain.names import word_key
from kit.errors import OptionError
from kit.workspace.sources import age_warning

_LONGEST_NAME = 60
_ALIKE = 0.6  # the share of their headers that two copies of a table have in common
_NEW_NAMES = {"tracker": "tracker", "items": "tracker", "documents": "document log"}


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
    proposed = {}
    for table in sorted(shapes_of(intake), key=lambda table: table.kind not in _NEW_NAMES):
        same_kind = [(old, one) for one in current for old in one.tables if old.kind == table.kind]
        best = max(
            same_kind, key=lambda pair: (_likeness(table, pair[0]), pair[0].file == table.file), default=None
        )
        proposed[table.file] = (
            best[1].source if best else _NEW_NAMES.get(table.kind, without_tables or DEFAULT_SOURCE)
        )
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
            if any(old.kind == table.kind and _likeness(table, old) >= _ALIKE for old in other.tables):
                yield table, other


def _likeness(one: TableShape, other: TableShape) -> float:
    ours, theirs = (set(map(word_key, table.headers)) for table in (one, other))
    return len(ours & theirs) / len(ours | theirs)
