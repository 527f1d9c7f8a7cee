"""The user's answers about their own files: which column is which, and what their words mean."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args
from zoneinfo import available_timezones

from pydantic import AfterValidator, BaseModel, ConfigDict

from kit.domain.facts import TableKind
from kit.domain.letters import LetterReading
from kit.domain.names import header_key, name_key, numbered, word_key
from kit.domain.problems import Topic
from kit.domain.records import Flag, State
from kit.errors import OptionError, PolicyError
from kit.formats.jsonfile import SettingError, parse_json, read_json_file, validate
from kit.policy import Policy
from kit.read.tables.fields import Field
from kit.reasons.requirements import Requirements
from kit.text.dates import DateOrder

Key = Callable[[str], str]


def _one_meaning_each(meanings: dict[str, Any], key: Key = word_key) -> dict[str, Any]:
    first: dict[str, str] = {}
    for word, meaning in meanings.items():
        other = first.setdefault(key(word), word)
        if meanings[other] != meaning:
            raise SettingError([word], f'is the same name as "{other}", with another meaning. Keep one')
    return meanings


def _known_zone(name: str) -> str:
    if name not in available_timezones():
        raise ValueError("is not a time zone. Write it like America/Chicago")
    return name


_ONE_EACH = AfterValidator(_one_meaning_each)
# By header. Null leaves the column unread.
Columns = Annotated[dict[str, Field | None], AfterValidator(lambda one: _one_meaning_each(one, header_key))]
DatesAre = Literal["expiry", "received"]
Kind = TableKind | Literal["other"]  # "other" leaves the table unread, and its notes too
HeldRows = Literal["all", "with_reason"]
_SETTINGS = ("checked_at_hold", "company", "regime", "date_order", "timezone")


class Given(NamedTuple):
    """Where one answer stands in a mapping."""

    part: str  # a topic, "letters", a setting, or a table's "kind" or "held"
    word: str = ""
    headers: tuple[str, ...] = ()  # of the one table that it is about

    @property
    def key(self) -> tuple[str, ...]:
        return self.part, _key_of(self.part)(self.word), *sorted(_keys(self.headers))


class ColumnsByHeaders(BaseModel):
    """For the table with exactly these headers, where a name like "Date" differs from table to table."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    headers: tuple[str, ...]
    columns: Columns = {}
    kind: Kind | None = None
    held: HeldRows | None = None  # which rows of a report, whatever its title and columns say


class Mapping(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1]
    columns: Columns = {}
    tables: tuple[ColumnsByHeaders, ...] = ()
    statuses: Annotated[dict[str, Flag], _ONE_EACH] = {}
    states: Annotated[dict[str, State], _ONE_EACH] = {}
    requirements: Annotated[dict[str, str], _ONE_EACH] = {}  # to a class of the policy, or a part
    regimes: Annotated[dict[str, str], _ONE_EACH] = {}  # to a regime of the policy
    projects: Annotated[dict[str, str], _ONE_EACH] = {}  # to a regime of the policy
    payees: Annotated[dict[str, str | None], _ONE_EACH] = {}  # to the same payee's other name; null if none
    jobs: Annotated[dict[str, str | None], _ONE_EACH] = {}  # likewise, for a project
    reasons: Annotated[dict[str, str | tuple[str, ...]], _ONE_EACH] = {}  # from a memo to what it cites
    periods: Annotated[dict[str, str], _ONE_EACH] = {}  # from a period's name, such as "Draw 3", to its month
    dates: Annotated[dict[str, DatesAre], _ONE_EACH] = {}  # by the header of a tracker's column
    letters: dict[str, LetterReading] = {}  # by a letter's `key`: what a model or a person read in it
    # Whether the hold date stands in for a missing check date. By default it does only for trackers.
    checked_at_hold: bool | None = None
    company: str | None = None  # the user's own, which certificates and waivers must name
    regime: str | None = None
    date_order: DateOrder | None = None
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None

    @classmethod
    def empty(cls) -> Self:
        return cls(format=1)

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None) -> Self:
        """The mapping in a file; with none, an empty one."""
        return read_json_file(Path(path), cls, OptionError) if path else cls.empty()

    @classmethod
    def from_bytes(cls, data: bytes | str, name: str = "mapping") -> Self:
        return parse_json(data, name, cls, OptionError)

    def to_json(self) -> str:
        content = self.model_dump(mode="json", exclude_defaults=True)
        return json.dumps(content, indent=2, ensure_ascii=False) + "\n"

    def meanings(self, topic: Topic) -> dict[str, Any]:
        """From the `word_key` of each word that has an answer."""
        return {word_key(word): meaning for word, meaning in getattr(self, topic).items()}

    def columns_for(self, headers: Sequence[str]) -> dict[str, Field | None]:
        """From the `header_key` of each header that has an answer, in a table with these headers."""
        own = [table.columns for table in self._tables_with(headers)]
        given = {name: field for part in (self.columns, *own) for name, field in part.items()}
        keys = list(map(header_key, headers))
        # An answer that fits no header may differ in its signs, or call the second of two "Vendor (2)".
        spare = {word_key(name): field for name, field in given.items() if header_key(name) not in keys}
        plain = zip(keys, map(word_key, numbered(headers, word_key)), strict=True)
        near = {key: spare[word] for key, word in plain if word in spare}
        return near | {header_key(name): field for name, field in given.items()}

    def dates_in(self, header: str) -> DatesAre | None:
        return self.meanings("dates").get(word_key(header))

    def kind_of(self, headers: Sequence[str]) -> Kind | None:
        return next((table.kind for table in self._tables_with(headers) if table.kind), None)

    def held_in(self, headers: Sequence[str]) -> HeldRows | None:
        return next((table.held for table in self._tables_with(headers) if table.held), None)

    def given(self) -> dict[Given, Any]:
        """Every answer, with its meaning."""
        found: dict[Given, Any] = {Given(name): getattr(self, name) for name in _SETTINGS}
        for table in self.tables:
            found |= {Given(name, "", table.headers): getattr(table, name) for name in ("kind", "held")}
        found = {where: meaning for where, meaning in found.items() if meaning is not None}
        for table in self.tables:
            found |= {Given("columns", name, table.headers): field for name, field in table.columns.items()}
        for part in (*get_args(Topic), "letters"):
            found |= {Given(part, word): meaning for word, meaning in getattr(self, part).items()}
        return found

    def taken_back_in(self, later: Self) -> list[Given]:
        kept = {one.key for one in later.given()}
        return [one for one in self.given() if one.key not in kept]

    def without(self, given: Given) -> Self:
        """A copy with this answer taken back."""
        part, word, headers = given
        if not headers:
            own = getattr(self, part)
            return self.with_settings(**{part: None if part in _SETTINGS else _without(own, [word], part)})
        columns = next((table.columns for table in self._tables_with(headers)), {})
        return self._with_table(headers, **{part: _without(columns, [word], part) if word else None})

    def has_table(self, headers: Sequence[str]) -> bool:
        return bool(self._tables_with(headers))

    def _tables_with(self, headers: Sequence[str]) -> list[ColumnsByHeaders]:
        return [table for table in self.tables if _keys(table.headers) == _keys(headers)]

    def with_settings(self, **settings: object) -> Self:
        return validate(self.model_dump() | settings, "mapping", type(self), OptionError)

    def with_answer(self, topic: Topic, word: str, meaning: str | None) -> Self:
        """A copy in which the word has this meaning. None removes its answer."""
        answers = _without(getattr(self, topic), [word], topic)
        return self.with_settings(**{topic: answers | ({word: meaning} if meaning else {})})

    def with_answers(self, topic: Topic, answers: dict[str, Any]) -> Self:
        """A copy with these answers. Unlike in `with_answer`, None is kept as an answer."""
        return self.with_settings(**{topic: _without(getattr(self, topic), list(answers), topic) | answers})

    def with_letters(self, readings: dict[str, LetterReading]) -> Self:
        return self.model_copy(update={"letters": self.letters | readings})

    def gives_way_to(self, key: str, reading: LetterReading) -> bool:
        return reading.read_by == "person" or key not in self.letters or self.letters[key].read_by != "person"

    def updated_by(self, newer: Self) -> Self:
        """A copy with a newer mapping's answers laid over its own. No model's reading replaces a person's."""
        letters = {key: one for key, one in newer.letters.items() if self.gives_way_to(key, one)}
        mapping = self.with_columns(newer.columns).with_letters(letters)
        for table in newer.tables:
            mapping = mapping.with_columns(table.columns, table.headers)
            mapping = mapping.with_kind(table.headers, table.kind or mapping.kind_of(table.headers))
            mapping = mapping.with_held(table.headers, table.held or mapping.held_in(table.headers))
        for topic in get_args(Topic):
            mapping = mapping.with_answers(topic, getattr(newer, topic))
        return mapping.with_settings(**newer.model_dump(include=set(_SETTINGS), exclude_none=True))

    def with_columns(self, columns: dict[str, Field | None], only_for: Sequence[str] = ()) -> Self:
        """A copy with these columns changed: everywhere, or in the table with the headers `only_for`."""
        if not only_for:
            return self.with_settings(columns=_without(self.columns, list(columns), "columns") | columns)
        before = next((table.columns for table in self._tables_with(only_for)), {})
        return self._with_table(only_for, columns=_without(before, list(columns), "columns") | columns)

    def with_kind(self, headers: Sequence[str], kind: Kind | None) -> Self:
        return self._with_table(headers, kind=kind)

    def with_held(self, headers: Sequence[str], held: HeldRows | None) -> Self:
        return self._with_table(headers, held=held)

    def _with_table(self, headers: Sequence[str], **changes: object) -> Self:
        own = self._tables_with(headers)
        table = (own[0].model_dump() if own else {}) | {"headers": headers} | changes
        return self.with_settings(tables=[*(other for other in self.tables if other not in own), table])

    def without_column(self, header: str, headers: Sequence[str]) -> Self:
        """A copy with no answer about this column of the table with these headers."""
        tables = [
            table.model_copy(update={"columns": _without(table.columns, [header], "columns")})
            if _keys(table.headers) == _keys(headers)
            else table
            for table in self.tables
        ]
        return self.with_settings(columns=_without(self.columns, [header], "columns"), tables=tables)

    def check_against(self, policy: Policy) -> None:
        try:
            known = Requirements.of(policy).names if self.requirements else {}
            for name in self.requirements.values():
                if name_key(name) not in known:
                    policy.require_class(name)
            for name in filter(None, [self.regime, *self.regimes.values(), *self.projects.values()]):
                policy.require_regime(name)
        except PolicyError as error:
            raise OptionError(f"The mapping does not fit the policy. {error}") from None

    def fitted_to(self, policy: Policy) -> Self:
        """A copy that names classes and regimes by the policy's keys, without those that it lacks."""
        known, regimes = Requirements.of(policy), policy.regime_names()
        kept = {
            topic: {
                word: key
                for word, name in getattr(self, topic).items()
                if (key := regimes.get(name_key(name)))
            }
            for topic in ("regimes", "projects")
        }
        kept["requirements"] = {
            word: found.key for word, name in self.requirements.items() if (found := known.exactly(name))
        }
        return self.with_settings(**kept, regime=regimes.get(name_key(self.regime or "")))


def _keys(words: Sequence[str]) -> set[str]:
    return {word_key(word) for word in numbered(words, word_key) if word}


def _key_of(part: str) -> Key:
    return header_key if part == "columns" else word_key


def _without(answers: dict[str, Any], words: Sequence[str], part: str) -> dict[str, Any]:
    key = _key_of(part)
    dropped = set(map(key, words))
    return {word: meaning for word, meaning in answers.items() if key(word) not in dropped}
