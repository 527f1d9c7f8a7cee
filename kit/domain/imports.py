"""The imports of a workspace, and which of them count at a given moment."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from kit.domain.facts import TableKind
from kit.domain.moments import PRESENT, Moment

DEFAULT_SOURCE = "main"


def source_label(name: str) -> str:
    """What people read for a source's stored name."""
    return "hold report" if name == DEFAULT_SOURCE else name


class TableShape(NamedTuple):
    """What next week's copy of a table is recognised by."""

    file: str
    kind: TableKind
    headers: tuple[str, ...]


@dataclass(frozen=True)
class Import:
    id: int
    source: str
    dated: date  # the day on which the export was made
    imported_at: datetime
    imported_by: str | None
    files: int
    payments: int
    is_hold_report: bool  # it lists payments, though perhaps none this week
    tables: tuple[TableShape, ...]
    undone_on: date | None = None

    @property
    def label(self) -> str:
        return source_label(self.source)

    @property
    def moment(self) -> Moment:
        return Moment(self.dated, self.imported_at)

    def counts_at(self, moment: Moment) -> bool:
        """An import undone on the day it was made never counts. One undone later counts until that day."""
        undone = self.undone_on and (
            self.undone_on <= moment.day or self.undone_on == self.imported_at.date()
        )
        return self.moment <= moment and not undone


def in_force(imports: Iterable[Import], moment: Moment = PRESENT) -> list[Import]:
    """Each source's latest import."""
    counted = sorted((one for one in imports if one.counts_at(moment)), key=lambda one: one.moment)
    return list({one.source: one for one in counted}.values())


def hold_reports(imports: Iterable[Import]) -> list[Import]:
    """The imports that list payments and were not undone, oldest first."""
    reports = (one for one in imports if one.is_hold_report and not one.undone_on)
    return sorted(reports, key=lambda one: one.moment)


def before_latest_report(imports: Iterable[Import]) -> Moment | None:
    """The state that "what changed" starts from: that of the hold report before the latest.

    A report of the same date was only corrected by the latest, so it is passed over if there is an older one.
    """
    reports = hold_reports(imports)
    if len(reports) < 2:
        return None
    *earlier, latest = reports
    earlier = [one for one in earlier if one.dated < latest.dated] or earlier
    own = [one for one in earlier if one.source == latest.source]
    previous = (own or earlier)[-1]
    return Moment(previous.dated) if previous.dated < latest.dated else previous.moment
