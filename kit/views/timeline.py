"""A payment's timeline as plain data, for the app's chart and the review pack's drawing."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from kit.decide.terms import Freshness

_TRUE_TO_SCALE = 100  # a timeline of up to this many days is not shortened
_LONGEST_GAP = 16  # days: in a longer timeline, no gap is drawn wider than this
_LABEL_ROOM = 0.125  # of the width


class Lane(NamedTuple):
    """One cited item's row in the timeline."""

    name: str
    freshness: Freshness | None
    window_days: int | None
    checked: date | None
    due: date | None
    document: date | None
    check_from_log: bool
    document_from_log: bool
    expiry: date | None = None  # the last covered day
    has_lapsed: bool = False
    document_falls_short: bool = False
    check_stands_in: bool = False  # `checked` is only the start of the hold, so no check is drawn

    @property
    def dates(self) -> list[date]:
        """Those that are drawn."""
        checked = None if self.check_stands_in and not self.due else self.checked
        return [day for day in (checked, self.due, self.document, self.expiry) if day]

    @property
    def window_start(self) -> date | None:
        """After a lapse, the window counts from the expiry date if that is later than the check."""
        return max(filter(None, (self.checked, self.expiry if self.has_lapsed else None)), default=None)


class Span(NamedTuple):
    start: date
    end: date


@dataclass(frozen=True)
class Timeline:
    lanes: list[Lane]
    hold_set_on: date | None
    judged_on: date | None
    is_first_listing: bool = (
        False  # the report has no hold date, so `hold_set_on` is when it was first listed
    )

    def superseded(self, lane: Lane) -> Span | None:
        """From the document to the judging date; or, if it came after that, to the end of the timeline."""
        if lane.freshness != "superseded_by_evidence" or not lane.document:
            return None
        if lane.checked and lane.document <= lane.checked:
            return None
        came_before = self.judged_on and self.judged_on >= lane.document
        return Span(lane.document, self.judged_on if self.judged_on and came_before else max(self.dates))

    @property
    def dates(self) -> list[date]:
        marks = (day for lane in self.lanes for day in lane.dates)
        return sorted({day for day in (self.hold_set_on, self.judged_on, *marks) if day})

    @property
    def lines(self) -> list[tuple[str, date]]:
        start = "First listed" if self.is_first_listing else "Hold set"
        if self.hold_set_on and self.hold_set_on == self.judged_on:
            return [(f"{start} and judged", self.hold_set_on)]
        return [(name, day) for name, day in ((start, self.hold_set_on), ("Judged", self.judged_on)) if day]

    @property
    def scale(self) -> "Scale":
        return Scale(self.dates)


class Scale:
    """Places dates from 0 to 1. Long gaps are shortened, so that a week is visible beside two years."""

    def __init__(self, dates: list[date]) -> None:
        self._dates = dates
        gaps = [Span(*pair) for pair in pairwise(dates)]
        long = bool(dates) and (dates[-1] - dates[0]).days > _TRUE_TO_SCALE
        self.shortened = [gap for gap in gaps if long and (gap.end - gap.start).days > _LONGEST_GAP]
        places = dict.fromkeys(dates[:1], 0)
        for gap in gaps:
            width = _LONGEST_GAP if gap in self.shortened else (gap.end - gap.start).days
            places[gap.end] = places[gap.start] + width
        total = max(places.values(), default=0)
        self._places = {day: place / total if total else 0.5 for day, place in places.items()}

    def __getitem__(self, day: date) -> float:
        return self._places[day]

    def ticks(self, first: Iterable[date] = ()) -> list[date]:
        """As many of the dates as have room for a label."""
        chosen: list[date] = []
        for day in (*first, *self._dates[:1], *self._dates[-1:], *self._dates):
            if all(abs(self[day] - self[other]) >= _LABEL_ROOM for other in chosen):
                chosen.append(day)
        return sorted(chosen)
