"""The headings, labels, column names and status words of data/fields.json, with the user's own added."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from kit import resources
from kit.domain.names import name_key
from kit.domain.records import Flag, State
from kit.errors import OptionError
from kit.formats.environment import user_home
from kit.formats.jsonfile import read_json_file
from kit.read.tables.fields import Field, HeaderWord

_DOUBTING = re.compile("^#|[?¿☐□☒✗✘✕✖❌❎🚫⛔≠⚠]")
_HINT = re.compile(r"\s*[(\[](?:[A-Z]{3}|[$€£]|(?i:[mdy]{1,4}(?:[-/.][mdy]{1,4}){2}|y/n|yes/no))[)\]]$| Y/N$")
_RATE = re.compile(r"[(@ ]+\d\d?(?:\.\d)? ?%\)?$")  # as in "Retainage 10%"
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z][A-Z\d])(?=[A-Z][a-z]{2})|_")
_SIGNS = str.maketrans({"#": " number ", "%": " percent ", "$": " amount "})
_SHORT = {"no": "number", "num": "number", "nbr": "number", "amt": "amount", "dt": "date", "inv": "invoice"}
_SHORT |= {"bal": "balance", "desc": "description", "proj": "project", "vend": "vendor", "vndr": "vendor"}
_SHORT |= {
    "cd": "code",
    "hld": "hold",
    "mgr": "manager",
    "rsn": "reason",
    "cmt": "comment",
    "cmnt": "comment",
}
_SHORT |= {"pmt": "payment", "pymt": "payment", "pmts": "payments", "pymts": "payments", "pd": "paid"}
_SHORT |= {"invc": "invoice", "dte": "date", "nm": "name", "grs": "gross", "rtng": "retainage", "jb": "job"}
_SHORT |= {"stat": "status", "sts": "status", "flg": "flag", "descr": "description"}


def spaced(header: str) -> str:
    """A header in plain words: "InvAmt" as "Inv Amt", and "Job #" as "Job number"."""
    return " ".join(_RUN_TOGETHER.sub(" ", header).translate(_SIGNS).split())


def words_of(header: str) -> list[str]:
    """In small letters, with the usual abbreviations spelt out: "Inv #" has "invoice" and "number"."""
    words = re.findall(r"[^\W_]+", spaced(_RATE.sub("", _HINT.sub("", header[:200]))).lower())
    return [_SHORT.get(word, word) for word in words]


@lru_cache(maxsize=4096)
def vocabulary_key(header: str) -> str:
    return name_key(" ".join(words_of(header)))


@lru_cache(maxsize=4096)
def status_key(text: str) -> str:
    """As `word_key`, except that a mark which negates or doubts is kept: "Approved?" is not "Approved"."""
    text = text.replace("\ufe0f", "")  # the emoji variation selector
    return "".join(_DOUBTING.findall(text)) + name_key(text) or text


class ColumnWords(BaseModel):
    """A header with any of some words, and none of others, may give a field."""

    model_config = ConfigDict(extra="forbid")

    any: frozenset[str]
    none: frozenset[str] = frozenset()


class _FieldsFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    sections: dict[str, list[str]] = {}
    labels: dict[str, list[str]] = {}
    absent: list[str] = []
    states: dict[State, list[str]] = {}
    deciders: dict[str, list[str]] = {}
    flags: dict[Flag, list[str]] = {}
    table_states: dict[State, list[str]] = {}
    unpaid_states: list[str] = []
    statuses: dict[Flag, list[str]] = {}
    marks: dict[Flag, list[str]] = {}
    answers: dict[Literal["yes", "no"], list[str]] = {}
    columns: dict[Field, list[str]] = {}
    likely_columns: dict[Field, list[str]] = {}
    misleading_columns: dict[Field, list[str]] = {}
    columns_by_cells: dict[str, list[Field]] = {}
    columns_beside_numbers: dict[str, list[Field]] = {}
    column_words: dict[Field, ColumnWords] = {}
    paperwork_words: list[str] = []
    remark_columns: list[str] = []
    ignored_columns: list[str] = []
    line_columns: list[str] = []
    header_words: dict[HeaderWord, list[str]] = {}
    short_names: dict[str, list[str]] = {}
    overall_statuses: dict[Flag, list[str]] = {}


class ColumnName(NamedTuple):
    field: Field
    rank: int  # of two columns for one field, the lower is taken
    obvious: bool  # otherwise the user is told that it was taken


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Each table goes from a word's `name_key` to what the word means."""

    sections: dict[str, str]
    labels: dict[str, str]
    absent: frozenset[str]
    states: dict[str, str]
    deciders: dict[str, str]
    flags: dict[str, str]
    table_states: dict[str, str]  # the states, and more words for them that only tables use
    unpaid_states: frozenset[str]  # such as "Open", which say nothing about a hold
    statuses: dict[str, str]  # the flags, and more words for them that only tables use
    marks: dict[str, str]  # the statuses, and words that are clear only in a tracker or beside an expiry date
    answers: dict[str, str]
    overall_statuses: dict[str, str]  # more marks, for a payee's overall status
    header_words: dict[str, HeaderWord]
    paperwork_words: frozenset[str]  # "Union Letter" is a requirement, though "Union" is not
    column_words: list[tuple[Field, ColumnWords]]  # for a header that no list has
    short_names: dict[str, list[str]]  # what a few letters may stand for, under a band that names the class
    misleading_columns: dict[str, str]  # names that look like a field and are not
    # These go by `vocabulary_key`.
    columns: dict[str, ColumnName]
    by_cells: dict[str, list[Field]]  # ambiguous names: the first field that the cells fit is used
    beside_numbers: dict[str, list[Field]]  # such as "Name", to the right of a vendor or job number
    remark_columns: frozenset[str]  # in a hold report with no column for reasons, these give them
    ignored_columns: frozenset[str]
    line_columns: frozenset[str]  # they tell the lines of one invoice apart

    def column_name(self, header: str) -> ColumnName | None:
        return self.columns.get(vocabulary_key(header)) or self.columns.get(
            vocabulary_key(header.replace("#", ""))
        )

    def columns_by_cells(self, header: str) -> list[Field]:
        return self.by_cells.get(vocabulary_key(header), [])

    def columns_beside_numbers(self, header: str) -> list[Field]:
        return self.beside_numbers.get(vocabulary_key(header), [])

    def fields_named(self, header: str) -> list[Field]:
        """Every field that a column of this name could give, the likeliest first."""
        named = [name.field] if (name := self.column_name(header)) else []
        return [*named, *self.columns_by_cells(header), *self.columns_beside_numbers(header)]

    def fields_hinted(self, header: str) -> list[Field]:
        """The fields that some word of the header suggests. Only its cells can confirm one."""
        said = set(words_of(header))
        return [field for field, words in self.column_words if said & words.any and not said & words.none]

    def rules_out(self, field: Field, header: str) -> bool:
        """Whether a word of the header speaks against the field, as "Agent" does against the payee's."""
        return any(one == field and words.none & {*words_of(header)} for one, words in self.column_words)

    def field_labelled(self, label: str) -> Field | None:
        """The field that a label before a colon gives."""
        name = self.column_name(label)
        return name.field if name and name.obvious else "reasons" if self.is_remark(label) else None

    def is_remark(self, header: str) -> bool:
        """Whether it heads free text, as "Memo" and "Dana's notes" do."""
        if vocabulary_key(header) in self.remark_columns:
            return True
        return not self.column_name(header) and not self.remark_columns.isdisjoint(words_of(header))

    def is_ignored(self, header: str) -> bool:
        return vocabulary_key(header) in self.ignored_columns or self.is_remark(header)

    def is_absent(self, text: str) -> bool:
        """Whether the text says that there is none. A dash does; "???" and a spreadsheet's #N/A do not."""
        if text.startswith("#"):
            return False
        key = name_key(text)
        return key in self.absent if key else not text.strip(" \t-‐‑‒–—―−")


def vocabulary() -> Vocabulary:
    """The shipped words, and those of a fields.json in the user's data folder."""
    return _vocabulary(tuple((path, path.stat().st_mtime_ns) for path in vocabulary_files()))


def vocabulary_files() -> list[Path]:
    own = user_home() / "fields.json"
    return [resources.DATA / "fields.json", *([own] if own.is_file() else [])]


@cache
def _vocabulary(paths_and_times: tuple[tuple[Path, int], ...]) -> Vocabulary:
    files = [read_json_file(path, _FieldsFile, OptionError) for path, _ in paths_and_times]

    def table(name: str, *, own_name: bool = True) -> dict[str, Any]:
        return {
            status_key(word): meaning
            for file in files
            for meaning, words in getattr(file, name).items()
            for word in ([meaning, *words] if own_name else words)
        }

    def by_header(name: str) -> dict[str, list[Field]]:
        return {
            vocabulary_key(header): fields for file in files for header, fields in getattr(file, name).items()
        }

    return Vocabulary(
        sections=table("sections", own_name=False),
        labels=table("labels"),
        absent=frozenset(name_key(word) for file in files for word in file.absent),
        states=table("states"),
        deciders=table("deciders"),
        flags=table("flags"),
        table_states=table("table_states") | table("states"),
        unpaid_states=frozenset(status_key(word) for file in files for word in file.unpaid_states),
        paperwork_words=frozenset(name_key(word) for file in files for word in file.paperwork_words),
        column_words=[pair for file in reversed(files) for pair in file.column_words.items()],
        statuses=table("statuses") | table("flags"),
        marks=table("marks") | table("statuses") | table("flags"),
        answers=table("answers"),
        overall_statuses=table("overall_statuses"),
        header_words=table("header_words", own_name=False),
        short_names={name_key(name): meant for file in files for name, meant in file.short_names.items()},
        columns=_column_names(files),
        by_cells=by_header("columns_by_cells"),
        beside_numbers=by_header("columns_beside_numbers"),
        remark_columns=frozenset(vocabulary_key(name) for file in files for name in file.remark_columns),
        ignored_columns=frozenset(vocabulary_key(name) for file in files for name in file.ignored_columns),
        line_columns=frozenset(vocabulary_key(name) for file in files for name in file.line_columns),
        misleading_columns=table("misleading_columns", own_name=False),
    )


def _column_names(files: list[_FieldsFile]) -> dict[str, ColumnName]:
    """Names rank in the order written, and the user's own come first."""
    names: dict[str, ColumnName] = {}
    for file in reversed(files):
        for obvious, columns in ((True, file.columns), (False, file.likely_columns)):
            for field, words in columns.items():
                for word in words:
                    name = names.setdefault(vocabulary_key(word), ColumnName(field, len(names), obvious))
                    if not re.search("[#%$]", word):  # as in "INVOICENO"
                        names.setdefault(name_key(word), name)
    return names
