"""Collects the values of one payment or item, with their lines and what is unknown."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from kit.problems import Problem, Severity
from kit.read.holdfile.sections import Numbered, Section
from kit.read.holdfile.values import LABELS, UnknownValueError, Values


@dataclass(slots=True)
class FileContext:
    source: str
    values: Values
    problems: list[Problem] = field(default_factory=list)

    def report(self, line: int | None, severity: Severity, message: str) -> None:
        self.problems.append(Problem(self.source, line, severity, message))


class Stated:
    __slots__ = ("file", "lines", "subject", "unknown", "values")

    def __init__(self, file: FileContext, subject: str = "") -> None:
        self.file, self.subject = file, subject
        self.values: dict[str, Any] = {}
        self.lines: dict[str, int] = {}
        self.unknown: set[str] = set()

    def read(self, section: Section, name: str) -> None:
        """Take a labelled line's value. Lines that disagree make it unknown."""
        number, text = section.labels[name]
        self.lines[name] = number
        try:
            value = self._value(section, name, number, text) if section.text else self.file.values[name, text]
            for label, (again, other) in section.repeats:
                if label == name and self._value(section, name, again, other) != value:
                    raise UnknownValueError(f"Line {again} gives another value. Keep the right one.")
        except UnknownValueError as why:
            self.give_up(name, number, str(why))
        else:
            self.values[name] = value

    def take(self, name: str, found: list[Numbered]) -> None:
        """Take a value that needs no reading, from each place that gives it."""
        self.lines[name], self.values[name] = found[0]
        for number, text in found[1:]:
            if text.casefold() != found[0][1].casefold():
                self.give_up(name, found[0][0], f"Line {number} gives another. Keep the right one.")
                return

    def miss(self, name: str, line: int) -> None:
        self.unknown.add(name)
        self.file.report(
            line,
            "warning",
            f'"{LABELS[name]}" is missing{self._of}, so its value is unknown. Add it, or mend its spelling.',
        )

    def give_up(self, name: str, line: int, why: str) -> None:
        self.unknown.add(name)
        self.values.pop(name, None)
        self.file.report(line, "error", f'"{LABELS[name]}"{self._of} is unknown. {why}')

    def refuse_after(self, drawn_on: date, names: tuple[str, ...]) -> None:
        for name in names:
            day = self.values.get(name)
            if day and day > drawn_on:
                why = f"{day} is after the file was drawn, on {drawn_on}. Correct one of the dates."
                self.give_up(name, self.lines[name], why)

    @property
    def _of(self) -> str:
        return f" for {self.subject}" if self.subject else ""

    def _value(self, section: Section, name: str, number: int, text: str) -> Any:
        """A value may stand under its label, or run on to the next line."""
        below = next((words for at, words in section.text if number < at <= number + 2), None)
        if below and any(number < at < number + 2 for at, _ in section.labels.values()):
            below = None
        if below and (not text or self.file.values.words.is_absent(f"{text} {below}")):
            return self.file.values[name, f"{text} {below}".lstrip()]
        try:
            return self.file.values[name, text]
        except UnknownValueError as first:
            try:
                return self.file.values[name, f"{text} {below}" if below else text]
            except UnknownValueError:
                raise first from None
