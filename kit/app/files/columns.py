"""Lets the user say what a table is and what its columns contain, where the reader failed or was wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from kit.app.files.asked import DATES, requirement_labels
from kit.app.files.intake import Intake
from kit.app.session.data import Data
from kit.domain.names import word_key
from kit.domain.problems import quoted
from kit.read.mapping import HeldRows, Kind, Mapping
from kit.read.tables.fields import KIND_LABELS, LABELS, READ_IN, ROLE_LABELS, WIDE, Field
from kit.read.tables.layout import Layout
from kit.views.names import requirement_label

_REQUIREMENT = "a_requirement"  # a choice that is no field: the reader works out which requirement
_TRACKS = "tracks:"  # before a requirement's key, in a choice that says which
_DATES_ARE = "dates:"
_HEADERS_NAMED = 8

KINDS: dict[Kind | None, str] = {None: "As it looks", "other": "Not needed: leave it out"}
KINDS |= {kind: label.capitalize() for kind, label in KIND_LABELS.items()}
HELD_ROWS: dict[HeldRows | None, str] = {
    None: "As the table says",
    "all": "Every row",
    "with_reason": "Rows with a reason or hold code",
}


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
        return f"{self.layout.source}, row {self.layout.header_line}, headed {headed(self.headers)}"

    def said_to_be(self, kind: Kind | None, mapping: Mapping) -> Mapping:
        return mapping.with_kind(self.layout.headers, kind)

    def said_to_hold(self, rows: HeldRows | None, mapping: Mapping) -> Mapping:
        return mapping.with_held(self.layout.headers, rows)

    def choices(self, header: str, data: Data) -> dict[str | None, str]:
        """What this kind of table can use comes first."""
        kind = self.layout.kind
        choices: dict[str | None, str] = {None: "Not read"}
        if kind in WIDE:
            choices[_REQUIREMENT] = self._tracker_label(header, data) or "A requirement"
            if self._may_have_dates(header):
                choices |= {_DATES_ARE + key: f"Has {label.lower()}" for key, label in DATES.items()}
            choices |= {_TRACKS + key: f"Tracks: {label}" for key, label in requirement_labels(data).items()}
        fields = (*(READ_IN[kind] if kind else ()), *LABELS)
        return choices | {field: LABELS[field].capitalize() for field in fields}

    def chosen(self, header: str, mapping: Mapping) -> str | None:
        return (
            _REQUIREMENT if header in self.layout.tracked_headers else self.layout.field_of(header, mapping)
        )

    def choose(self, header: str, field: str | None, mapping: Mapping) -> Mapping:
        if field and field.startswith(_DATES_ARE):
            mapping = mapping.with_answer("dates", header, field.removeprefix(_DATES_ARE))
        elif field and field.startswith(_TRACKS):
            # In "Nov Rel" the answer is about "Rel", so that the month is still read.
            dated = (one for one in self.layout.tracked if one.period and header in one.columns.values())
            word = next((one.requirement for one in dated), header)
            mapping = mapping.with_answer("requirements", word, field.removeprefix(_TRACKS))
        elif field != _REQUIREMENT:
            return self.layout.remapped(mapping, header, cast(Field | None, field), self.all_layouts)
        return mapping.without_column(header, self.layout.headers)

    def _may_have_dates(self, header: str) -> bool:
        """A waiver or a payroll is for a period, and never expires."""
        own = (one.columns for one in self.layout.tracked if not one.period and self.layout.kind == "tracker")
        return any(
            header == one.get(role) for one in own for role in ("value", "status", "expiry", "received")
        )

    def _tracker_label(self, header: str, data: Data) -> str:
        """What a tracker's column was taken for, as in "General liability: expiry date"."""

        def named(written: str) -> str:
            found = data.options.requirements.find(written)
            return requirement_label(data.policy, found.item_class, found.part, None) if found else written

        return "; ".join(
            f"{', '.join(filter(None, [named(tracked.requirement), tracked.period]))}: {ROLE_LABELS[role]}"
            for tracked in self.layout.tracked
            for role, name in tracked.columns.items()
            if name == header
        )


def headed(headers: Sequence[str]) -> str:
    named = [quoted(header) for header in headers if header]
    return ", ".join(named[:_HEADERS_NAMED]) + " and so on" * (len(named) > _HEADERS_NAMED)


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
