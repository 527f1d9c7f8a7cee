"""Reads the labelled values of one payment or item, and reports those that are missing or unreadable."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any

from kit.domain.problems import Problem, Severity, quoted
from kit.domain.records import NO_NAMES
from kit.read.holdfile.lines import ClassifiedLine
from kit.read.holdfile.outline import LabelledValues, Outline, ValueLine
from kit.read.holdfile.values import DATE_FIELDS, LABELS, UnknownValueError, ValueReader, value_text
from kit.read.options import ReadOptions
from kit.text.dates import FileOrder, date_order, parse_date


class HoldFile:
    """One file while it is read. Its lists are indexed by line number."""

    def __init__(
        self,
        source: str,
        raw: list[str],
        lines: list[ClassifiedLine],
        outlines: Sequence[Outline],
        values: ValueReader,
    ) -> None:
        self.source, self.raw, self.lines, self.values = source, raw, lines, values
        self.options: ReadOptions = values.options
        self.problems: list[Problem] = []
        self._outlines = outlines

    def report(self, line: int | None, severity: Severity, kind: str, message: str) -> None:
        self.problems.append(Problem(self.source, line, severity, message, kind))

    @cached_property
    def date_order(self) -> FileOrder | None:
        groups = [one for outline in self._outlines for one in (outline.labelled, *outline.blocks)]
        places = [
            place for labelled in groups for name in DATE_FIELDS for place in labelled.places.get(name, ())
        ]
        dates = (parse_date(value_text(self.lines[place.line])) for place in places)
        return date_order(dates, self.options.date_order)


class Stated:
    """The values that a payment or an item states, and the names of those that are unknown."""

    def __init__(self, file: HoldFile, labelled: LabelledValues, subject: str = "") -> None:
        self.file, self.labelled, self.subject = file, labelled, subject
        self.unknown = NO_NAMES
        self.values: dict[str, Any] = {}
        self._read_each()
        for name, line in labelled.misspelt.items():
            if name not in self.unknown:
                why = f"{quoted(file.lines[line].text)} looks like it, misspelt. Correct or remove that line."
                self.mark_unreadable(name, line, why)

    def mark_missing(self, name: str, line: int) -> None:
        self.unknown |= {name}
        message = (
            f'"{LABELS[name]}" is missing{self._of}, so its value is unknown. Add it, or fix its spelling.'
        )
        self.file.report(line, "warning", "value_missing", message)

    def mark_unreadable(self, name: str, line: int, why: str, kind: str = "value_unread") -> None:
        self.unknown |= {name}
        self.values.pop(name, None)
        self.file.report(line, "error", kind, f'"{LABELS[name]}"{self._of} is unknown. {why}')

    def refuse_after(self, drawn_on: date, names: tuple[str, ...]) -> None:
        """Makes these dates unknown if they are after the file's export date."""
        for name in names:
            day = self.values.get(name)
            if day and day > drawn_on:
                why = f"{day} is after the file's export date, {drawn_on}. Correct one of the dates."
                self.mark_unreadable(name, self.labelled.lines[name], why)

    @property
    def _of(self) -> str:
        return f" for {self.subject}" if self.subject else ""

    def _read_each(self) -> None:
        for name, (first, *again) in self.labelled.places.items():
            try:
                value = self.values[name] = self._read(name, first)
                for place in again:
                    if self._read(name, place) != value:
                        raise UnknownValueError(f"Line {place.line} gives another value. Keep the right one.")
            except UnknownValueError as why:
                self.mark_unreadable(name, first.line, str(why), why.kind)
        for name, line in self.labelled.missing.items():
            if name == "verification_regime" and self.file.options.regime:
                self.values[name] = self.file.options.regime
            else:
                self.mark_missing(name, line)

    def _read(self, name: str, place: ValueLine) -> Any:
        """A value may stand under its label, or run on to the next line."""
        file = self.file
        text = value_text(file.lines[place.line])
        if text and place.below and name in DATE_FIELDS and any(parse_date(file.lines[place.below].text)):
            raise UnknownValueError(f"Line {place.below} gives a second date. Keep the right one.")
        whole = f"{text} {file.lines[place.below].text}".lstrip() if place.below else text
        if not text or file.options.words.is_absent(whole):
            text = whole
        try:
            return file.values.read(name, text, file.date_order)
        except UnknownValueError as first:
            try:
                return file.values.read(name, whole, file.date_order)
            except UnknownValueError:
                raise first from None
