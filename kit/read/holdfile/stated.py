"""Reads the labelled values of one payment or item, and reports those that are missing or unreadable."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any

from kit.domain.problems import Problem, Severity, quoted
from kit.domain.records import NO_NAMES
from kit.domain.remedies import REMEDY
from kit.read.holdfile.lines import Line
from kit.read.holdfile.outline import Form, Outline, Place
from kit.read.holdfile.values import DATE_FIELDS, LABELS, UnknownValueError, Values, value_text
from kit.read.options import ReadOptions
from kit.text.dates import FileOrder, date_order, parse_date


class HoldFile:
    """One file while it is read. Its lists are indexed by line number."""

    def __init__(
        self, source: str, raw: list[str], lines: list[Line], outlines: Sequence[Outline], values: Values
    ) -> None:
        self.source, self.raw, self.lines, self.values = source, raw, lines, values
        self.options: ReadOptions = values.options
        self.problems: list[Problem] = []
        self._outlines = outlines

    def report(self, line: int | None, severity: Severity, code: str, message: str) -> None:
        self.problems.append(Problem(self.source, line, severity, message, code))

    @cached_property
    def date_order(self) -> FileOrder | None:
        forms = [form for outline in self._outlines for form in (outline.form, *outline.blocks)]
        places = [place for form in forms for name in DATE_FIELDS for place in form.places.get(name, ())]
        dates = (parse_date(value_text(self.lines[place.line])) for place in places)
        return date_order(dates, self.options.date_order)


class Stated:
    """The values that a form states, and the names of those that are unknown."""

    __slots__ = ("file", "form", "subject", "unknown", "values")

    def __init__(self, file: HoldFile, form: Form, subject: str = "") -> None:
        self.file, self.form, self.subject = file, form, subject
        self.unknown = NO_NAMES
        self.values: dict[str, Any] = {}
        if not (form.is_plain and self._look_up()):
            self._read_each()
        for name, line in form.misspelt.items():
            if name not in self.unknown:
                why = f"{quoted(file.lines[line].text)} looks like it, misspelt. Correct or remove that line."
                self.mark_unreadable(name, line, why)

    def mark_missing(self, name: str, line: int) -> None:
        self.unknown |= {name}
        message = (
            f'"{LABELS[name]}" is missing{self._of}, so its value is unknown. Add it, or fix its spelling.'
        )
        self.file.report(line, "warning", "value_missing", message)

    def mark_unreadable(self, name: str, line: int, why: str) -> None:
        self.unknown |= {name}
        self.values.pop(name, None)
        code = "date_order" if why.endswith(REMEDY["date_order"]) else "value_unread"
        self.file.report(line, "error", code, f'"{LABELS[name]}"{self._of} is unknown. {why}')

    def refuse_after(self, drawn_on: date, names: tuple[str, ...]) -> None:
        """Makes these dates unknown if they are after the file's export date."""
        for name in names:
            day = self.values.get(name)
            if day and day > drawn_on:
                why = f"{day} is after the file's export date, {drawn_on}. Correct one of the dates."
                self.mark_unreadable(name, self.form.lines[name], why)

    @property
    def _of(self) -> str:
        return f" for {self.subject}" if self.subject else ""

    def _look_up(self) -> bool:
        """The usual case: every value is on one line, which can be read without the rest of the file."""
        values, of_line, raw = self.values, self.file.values.of_line, self.file.raw
        try:
            for name, line in self.form.lines.items():
                values[name] = of_line(raw[line])
        except UnknownValueError:
            return False
        return True

    def _read_each(self) -> None:
        for name, (first, *again) in self.form.places.items():
            try:
                value = self.values[name] = self._read(name, first)
                for place in again:
                    if self._read(name, place) != value:
                        raise UnknownValueError(f"Line {place.line} gives another value. Keep the right one.")
            except UnknownValueError as why:
                self.mark_unreadable(name, first.line, str(why))
        for name, line in self.form.missing.items():
            if name == "verification_regime" and self.file.options.regime:
                self.values[name] = self.file.options.regime
            else:
                self.mark_missing(name, line)

    def _read(self, name: str, place: Place) -> Any:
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
