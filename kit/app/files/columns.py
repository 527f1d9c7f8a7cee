"""Lets the user say what a table is and what its columns contain, where the reader failed or was wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from kit.app.files.intake import Intake
from kit.domain.names import word_key
from kit.domain.problems import quoted
from kit.read.mapping import Kind, Mapping
from kit.read.tables.fields import KIND_LABELS, LABELS, ROLE_LABELS, WIDE, Field
from kit.read.tables.layout import Layout

_REQUIREMENT = "a_requirement"  # a choice that is no field: the reader works out which requirement
_HEADERS_NAMED = 8

KINDS: dict[Kind | None, str] = {None: "As it looks", "other": "Not needed: leave it out"}
KINDS |= {kind: label.capitalize() for kind, label in KIND_LABELS.items()}


@dataclass(frozen=True)
class TableColumns:
    layout: Layout
    all_layouts: Sequence[Layout]

    @property
    def headers(self) -> list[str]:
        return [header for header in self.layout.headers if header]

    @property
    def lacking(self) -> list[str]:
        return [*self.layout.needs, *(LABELS[field] for field in self.layout.lacking)]

    @property
    def place(self) -> str:
        headers = ", ".join(map(quoted, self.headers[:_HEADERS_NAMED]))
        more = " and so on" * (len(self.headers) > _HEADERS_NAMED)
        return f"{self.layout.source}, row {self.layout.header_line}, headed {headers}{more}"

    def said_to_be(self, kind: Kind | None, mapping: Mapping) -> Mapping:
        return mapping.with_kind(self.layout.headers, kind)

    def choices(self, header: str) -> dict[str | None, str]:
        choices: dict[str | None, str] = {None: "Not read"}
        if self.layout.kind in WIDE:
            choices[_REQUIREMENT] = self._tracker_label(header) or "A requirement"
        return choices | {field: label.capitalize() for field, label in LABELS.items()}

    def chosen(self, header: str, mapping: Mapping) -> str | None:
        return (
            _REQUIREMENT if header in self.layout.tracked_headers else self.layout.field_of(header, mapping)
        )

    def choose(self, header: str, field: str | None, mapping: Mapping) -> Mapping:
        if field == _REQUIREMENT:
            return mapping.without_column(header, self.layout.headers)
        return self.layout.remapped(mapping, header, cast(Field | None, field), self.all_layouts)

    def _tracker_label(self, header: str) -> str:
        """What a tracker's column was taken for, as in "GL: expiry date"."""
        return "; ".join(
            f"{', '.join(filter(None, [tracked.requirement, tracked.period]))}: {ROLE_LABELS[role]}"
            for tracked in self.layout.tracked
            for role, name in tracked.columns.items()
            if name == header
        )


def tables_in(intake: Intake | None) -> dict[str, TableColumns]:
    """By name. Those that lack something come first."""
    layouts = intake.layouts if intake else ()
    return {layout.source: TableColumns(layout, layouts) for layout in sorted(layouts, key=_urgency)}


def columns_of(requirement: str, intake: Intake | None) -> list[tuple[TableColumns, str]]:
    """The columns that trackers have for a requirement, as their headers name it."""
    return [
        (table, header)
        for table in tables_in(intake).values()
        for tracked in table.layout.tracked
        if word_key(tracked.requirement) == word_key(requirement)
        for header in tracked.columns.values()
    ]


def ignoring(columns: Sequence[tuple[TableColumns, str]], mapping: Mapping) -> Mapping:
    for table, header in columns:
        mapping = table.choose(header, None, mapping)
    return mapping


def _urgency(layout: Layout) -> tuple[bool, bool, int]:
    is_spare = not layout.kind and layout.nearest in (None, "other")
    return is_spare, bool(layout.kind and not layout.lacking), [None, *KIND_LABELS].index(layout.kind)
