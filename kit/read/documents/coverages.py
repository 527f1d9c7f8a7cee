"""Reads the table of an insurance certificate. Each coverage has a tall row, here called a band.

A band's heading is at its top left, but its dates may be at any height in it, so dates belong to the nearest
heading at or above them. The last band is blank, for the agent to type in another coverage.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from math import inf
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from kit.formats.pages import Word, rows
from kit.read.documents.form import Form, LinePart, is_level, search_key, topmost
from kit.read.documents.policies import says_additional
from kit.read.documents.values import FormValue
from kit.read.documents.wording import wording
from kit.text.dates import dates_on_a_form

_LIMIT = re.compile(r"(?<![\d,.])(?:\d{1,3}(?:[,.] ?\d{3})+|\d{4,9})(?=(?:\.00)?(?![\d,]))")
_YES = re.compile(r"[XxYy✓✔☒×]")
_MARKS = re.compile(r"[XxYyNn✓✔☒×|]{1,3}")
_NOT_A_PART = "garage"


class CoverageRow(NamedTuple):
    part: str
    effective_on: FormValue | None
    expires_on: FormValue | None
    limit: FormValue | None = None


class _Band(NamedTuple):
    part: str
    top: float
    bottom: float


class _Dates(NamedTuple):
    """The two dates on one row."""

    place: Word
    effective_on: FormValue | None
    expires_on: FormValue | None


class CoverageTable:
    def __init__(self, form: Form) -> None:
        self._form, self._words = form, wording().certificate
        words = self._words
        self._header = _first(self._headings([phrase], -inf, inf) for phrase in words.table_starts)
        self.top = self._header.top if self._header else 0
        self._end = _first(self._box_titles(phrase, self.top) for phrase in words.table_ends)
        self._bottom = self._end.top if self._end else inf
        self._effective, self._expiry = self._column(words.effective), self._column(words.expiry)
        self._bands = self._printed_bands()
        self.other_rows: list[
            str
        ] = []  # filled by `coverages`: the names on dated rows that it does not know

    @property
    def is_standard(self) -> bool:
        """Whether it is laid out as ACORD's is, and not as on a carrier's own form."""
        return self._form.count(self._words.table_starts) > 2 or self._form.says(["ACORD", "Insurer B"])

    def coverages(self, more_remarks: str = "") -> list[CoverageRow]:
        found: list[CoverageRow] = []
        filled: set[_Band] = set()
        date_rows = list(self._date_rows())
        for dates, after in zip(date_rows, [*date_rows[1:], None], strict=False):
            level = dates.place.middle + 0.15 * dates.place.height
            band = next((band for band in self._bands if band.top < level <= band.bottom), None)
            name = self._typed_name(dates.place, band) if band is None or band in filled else ""
            typed = self._typed_parts(name)
            if not band and not typed:
                self.other_rows.append(name or "a row with no name")
            if band and not typed:
                limit = self._limit(band.top, band.bottom) if band not in filled else None
                found.append(CoverageRow(band.part, dates.effective_on, dates.expires_on, limit))
                filled.add(band)
            for part in typed:
                bottom = after.place.top if after else min(self._bottom, level + 3 * dates.place.height)
                limit = self._limit(dates.place.top, bottom)
                found.append(CoverageRow(part, dates.effective_on, dates.expires_on, limit))
        for band in self._bands:  # with a number and a limit, it is a policy whose dates were not read
            is_listed = any(coverage.part == band.part for coverage in found)
            limit = None if is_listed or band in filled else self._limit(band.top, band.bottom)
            words = self._form.words_between(band.top, band.bottom) if limit else []
            if limit and any(
                word.right < limit.place.left and re.search(r"\d{3}", word.text) for word in words
            ):
                found.append(CoverageRow(band.part, None, None, limit))
        found = [coverage for coverage in found if coverage.part != _NOT_A_PART]
        general = next((coverage for coverage in found if coverage.part == "general_liability"), None)
        if general and (
            self._is_ticked_as_additional() or says_additional(f"{self._remarks()}. {more_remarks}")
        ):
            found.append(CoverageRow("additional_insured", general.effective_on, general.expires_on))
        return found

    def _printed(self, phrases: Iterable[str], top: float, bottom: float) -> list[Word]:
        """Where the phrases appear between two heights, even as the start of a longer word."""
        form = self._form
        matches = form.find(phrases, whole_words=False)
        return [form.part(match) for match in matches if top < form.lines[match.line].middle < bottom]

    def _headings(self, phrases: Iterable[str], top: float, bottom: float) -> list[Word]:
        return [place for place in self._printed(phrases, top, bottom) if not place.text.islower()]

    def _box_titles(self, phrase: str, under: float) -> list[Word]:
        """The lines that use the phrase as a box's title, unlike "Certificate holder is named…"."""
        lines = (self._form.lines[match.line] for match in self._form.find([phrase]) if match.start == 0)
        return [
            line
            for line in lines
            if line.top > under and not re.search(r"below|\b[a-z]{2,} [a-z]", line.text)
        ]

    def _column(self, phrases: Iterable[str]) -> Word | None:
        if (header := self._header) is None:
            return None
        near = self._headings(phrases, header.top - 2 * header.height, header.bottom + 2 * header.height)
        return min(near, key=lambda heading: abs(heading.middle - header.middle), default=None)

    def _printed_bands(self) -> list[_Band]:
        """A band starts at its heading or its first limit, so OCR may miss either."""
        starts = {
            part: heading
            for part, phrases in self._words.bands.items()
            if (heading := topmost(self._printed(phrases, self.top, self._bottom)))
        }
        headings = list(starts.values())
        for limit in self._printed(self._words.first_limit_of_two_bands, self.top, self._bottom):
            if any(is_level(limit, heading) for heading in headings):
                continue
            if headings and limit.top < min(heading.top for heading in headings):
                starts["general_liability"] = limit
            elif "umbrella" in starts and 0 < starts["umbrella"].top - limit.top < 2.5 * limit.height:
                starts["umbrella"] = limit
            elif {"auto", "workers_comp"} <= starts.keys() and starts["auto"].top < limit.top < starts[
                "workers_comp"
            ].top:
                starts.setdefault("umbrella", limit)
        if "umbrella" in starts and "workers_comp" in starts:  # whose own heading OCR may have missed
            last = topmost(
                self._headings(["Retention"], starts["umbrella"].bottom, starts["workers_comp"].top)
            )
            if last and starts["workers_comp"].top - last.bottom > last.height:
                starts["workers_comp"] = starts["workers_comp"]._replace(top=last.bottom + last.height / 2)
        ordered = sorted(starts.items(), key=lambda start: start[1].top)
        if not ordered:
            return []
        bottoms = [heading.top for _, heading in ordered[1:]] + [self._end_of_last(ordered[-1][1])]
        return [_Band(part, start.top, end) for (part, start), end in zip(ordered, bottoms, strict=True)]

    def _end_of_last(self, heading: Word) -> float:
        """The bottom of the last band: its last printed line, or else the next text under its heading."""
        if last_lines := self._printed(self._words.last_band_ends, heading.top, self._bottom):
            return max(line.bottom + 0.4 * line.height for line in last_lines)
        under = (self._form.lines[at] for at in self._form.between(heading.bottom, self._bottom))
        own = [search_key(phrase) for phrases in self._words.bands.values() for phrase in phrases]
        others = (
            line.top
            for line in under
            if line.left < heading.centre
            and len(line.text) > 3
            and not any(k in search_key(line.text) for k in own)
        )
        return min(*others, heading.top + 7 * heading.height, self._bottom)

    def _date_rows(self) -> Iterator[_Dates]:
        form, dates = self._form, {}
        for at in form.between(self.top, self._bottom):
            for span in dates_on_a_form(form.lines[at].text):
                place = form.part(LinePart(at, span.start, span.end))
                if self._is_in_date_columns(place):
                    dates[place] = FormValue(span.value, place, form)
        for row in _level_rows(dates):
            found = [dates[place] for place in row][-2:]
            if len(found) == 2:
                start, end = (value.value for value in found)
                in_order = isinstance(start, date) and isinstance(end, date) and start < end
                yield _Dates(row[0], *found) if in_order else _Dates(row[0], None, None)
            elif self._effective and self._expiry:
                centre = row[0].centre
                is_start = abs(centre - self._effective.centre) < abs(centre - self._expiry.centre)
                yield _Dates(row[0], found[0], None) if is_start else _Dates(row[0], None, found[0])
            else:
                yield _Dates(row[0], None, None)

    def _is_in_date_columns(self, place: Word) -> bool:
        """A policy's number can look like a date, and a retroactive date may be typed among the limits."""
        if not (self._effective and self._expiry):
            return True
        pitch = abs(self._expiry.left - self._effective.left)
        return self._effective.left - 0.3 * pitch < place.centre < self._expiry.left + pitch

    def _typed_name(self, dates: Word, band: _Band | None) -> str:
        """What the agent typed to the left of these dates, or on the line over them."""
        lines = self._form.lines
        floor = (
            band.top if band else max((b.bottom for b in self._bands if b.top < dates.top), default=self.top)
        )
        near = self._form.between(
            max(floor, dates.top - 1.5 * dates.height), dates.bottom + 0.3 * dates.height
        )
        names = [
            lines[at] for at in near if lines[at].left < dates.left * 0.55 and _is_a_name(lines[at].text)
        ]
        nearest = min(names, key=lambda line: abs(line.middle - dates.middle), default=dates)
        level = [line for line in names if is_level(line, dates) and is_level(line, nearest)]
        return " ".join(line.text for line in level or names)

    def _typed_parts(self, text: str) -> list[str]:
        parts = [
            part
            for part, phrases in self._words.typed_coverages.items()
            if any(_names(text, phrase) for phrase in phrases)
        ]
        # One policy often gives both of these. "Excess Professional" is no umbrella.
        return [part for part in parts if part in ("professional", "pollution")] or parts[:1]

    def _limit(self, top: float, bottom: float) -> FormValue | None:
        """The amount level with a limit's label. One further down is a different limit, so it is not used."""
        form = self._form
        for label in self._printed(self._words.limits, top, bottom):
            amounts = [
                form.part(LinePart(at, *found.span()))
                for at in form.between(label.top - label.height, label.bottom + label.height)
                if is_level(form.lines[at], label)
                for found in _LIMIT.finditer(form.lines[at].text)
            ]
            if amounts := [amount for amount in amounts if amount.left > label.left]:
                nearest = min(amounts, key=lambda amount: abs(amount.middle - label.middle))
                return FormValue(Decimal(re.sub(r"\D", "", nearest.text) + ".00"), nearest, form)
        return None

    def _is_ticked_as_additional(self) -> bool:
        column = self._column(self._words.additional_insured_column)
        band = next((band for band in self._bands if band.part == "general_liability"), None)
        if not column or not band:
            return False
        for word in self._form.words_between(band.top, band.bottom):
            if _MARKS.fullmatch(word.text):
                width = (word.right - word.left) / len(word.text)
                for at, mark in enumerate(word.text):
                    if (
                        _YES.match(mark)
                        and column.left - 2 < word.left + width * (at + 0.5) < column.right + 1
                    ):
                        return True
        return False

    def _remarks(self) -> str:
        if self._end is None:
            return ""
        holder = _first(self._box_titles(phrase, self._end.top - 1) for phrase in self._words.remarks_end)
        bottom = holder.top if holder else self._end.top + 12 * self._end.height
        return " ".join(self._form.lines[at].text for at in self._form.between(self._end.bottom, bottom))


def _level_rows(places: Iterable[Word]) -> list[list[Word]]:
    """As `rows`, but a start and an expiry that are a little out of line still make one row."""
    found: list[list[Word]] = []
    for row in rows(places):
        if found and len(found[-1]) == len(row) == 1 and is_level(found[-1][0], row[0]):
            found[-1] = sorted([*found[-1], *row], key=lambda place: place.left)
        else:
            found.append(row)
    return found


def _first(choices: Iterable[list[Word]]) -> Word | None:
    """The topmost place of the first phrase that has one."""
    return next((topmost(places) for places in choices if places), None)


def _is_a_name(text: str) -> bool:
    return sum(map(str.isalpha, text)) > 1 and text != "OTHER"


def _names(text: str, phrase: str) -> bool:
    """Spaces or punctuation may come between its letters, and a poor scan may lose one from a long phrase."""
    letters, key = r"\W*".join(map(re.escape, phrase.replace(" ", ""))), search_key(phrase)
    is_near = len(search_key(text)) >= len(key) - 1 >= 11 and partial_ratio(key, search_key(text)) >= 90
    return is_near or bool(re.search(rf"(?i)(?<![a-z]){letters}", text))
