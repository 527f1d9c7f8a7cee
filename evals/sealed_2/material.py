"""What each split is made from: its own names, forms and phrasings, in a folder under splits/."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random
from string import Formatter
from typing import Any, NamedTuple, Self

from pydantic import BaseModel

from evals.datasets.labels import GoldDocument, GoldLetter, GoldMemo, GoldWeek
from evals.sealed_2.forms import Layout

SPLITS = ("pilot", "development", "confirmation")
_FOLDER = Path(__file__).parent / "splits"
_DATE_STYLES = {
    "short": "{0.month}/{0.day}",
    "slashed": "{0.month}/{0.day}/{0.year}",
    "day": "{0:%B} {0.day}",
    "long": "{0:%B} {0.day}, {0.year}",
}


class TomlTable(BaseModel, frozen=True, extra="forbid"):
    """A table in one of a split's TOML files."""


class Job(NamedTuple):
    number: str
    name: str


class Names(TomlTable):
    contractor: str
    owner: str
    agencies: list[str]
    insurers: list[str]
    people: list[str]
    payees: list[str]
    jobs: list[Job]


class GeneratedCase(NamedTuple):
    """One case, before it has an id."""

    stratum: str
    answer: GoldDocument | GoldMemo | GoldLetter | GoldWeek
    content: bytes | Mapping[str, bytes]  # a file, or a folder's files by name
    suffix: str = ""
    private: tuple[str, ...] = ()


@dataclass(frozen=True)
class Split:
    name: str
    names: Names
    layouts: list[Layout]

    @classmethod
    def load(cls, name: str) -> Self:
        forms = sorted((_FOLDER / name / "forms").glob("*.txt"))
        layouts = [Layout(path.stem, path.read_text("utf-8")) for path in forms]
        return cls(name, Names.model_validate(_toml(name, "names")), layouts)

    def tables(self, file: str, key: str) -> list[dict[str, Any]]:
        return list(_toml(self.name, file)[key])

    def layouts_of(self, kind: str) -> list[Layout]:
        return [layout for layout in self.layouts if layout.kind == kind]


class _DateFormatter(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        style = _DATE_STYLES.get(format_spec)
        return style.format(value) if style else format(value, format_spec)


def typed(template: str, values: Mapping[str, object]) -> str:
    """Like `str.format`, with date styles that have no leading zeros: {expired:short} gives 11/7."""
    return _DateFormatter().vformat(template, (), values)


def some_day(rng: Random) -> date:
    """A working day between October 2026 and April 2027, so that some periods lie in the year before."""
    return date(2026, 10, 5) + timedelta(weeks=rng.randrange(28), days=rng.randrange(5))


def month_end_before(day: date) -> date:
    return day - timedelta(day.day)


def saturday_before(day: date) -> date:
    """The end of the last week whose payroll is due by that day."""
    return day - timedelta(4 + (day.weekday() - 2) % 7)


def _toml(split: str, file: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / split / f"{file}.toml").read_text("utf-8"))
