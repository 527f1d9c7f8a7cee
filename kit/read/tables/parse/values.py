"""A column's texts as values, one for each row. Whatever cannot be read is unknown, and reported."""

import re
from calendar import month_abbr
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import Any, get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process

from kit.domain.columns import DATE, Dates, categories
from kit.domain.formatting import spelt_out
from kit.domain.problems import Severity, Topic, quoted
from kit.domain.records import Flag, State
from kit.read.tables.arrays import ABSENT, BLANK, UNKNOWN, Ints, Mask, stated
from kit.read.tables.column import Column
from kit.read.tables.fields import LABELS, Field
from kit.read.tables.table import Table
from kit.read.vocabulary import Vocabulary, status_key
from kit.text.dates import parse_date, why_unread
from kit.text.money import parse_money
from kit.text.periods import PERIOD

FLAGS: tuple[str, ...] = get_args(Flag)
STATES: tuple[str, ...] = get_args(State)
NO, YES = 0, 1

_RANGE = re.compile(
    rf"(?:{PERIOD.pattern}) \ ?(?:[-–—] | to | thru | through)\ ? (?P<end>{PERIOD.pattern})", PERIOD.flags
)
_DAY_AND_MONTH = re.compile(r"(?<![\d/])(\d\d?)/(0?[1-9]|1[0-2])$")
_PLAIN = r"^-?\$?([0-9]{1,12}|[1-9][0-9]{0,2}(,[0-9]{3}){1,3})(\.[0-9][0-9]?)?$"
_WEEKLY = re.compile(r"(?i)\b(?:w/?e|week|wk)\b")
_EPOCH = date(1970, 1, 1).toordinal()
_SECONDS_A_DAY = 86_400
_NEAR = 80  # of 100, for a word to be proposed


def missing(table: Table, value: int = BLANK) -> Ints:
    return np.full(len(table), value)


def read_names(table: Table, field: Field) -> Column:
    """The column, blank where a cell says that there is none. A table without it gives all blanks."""
    return without_absent(table, table.columns[field]) if field in table else Column.blanks(len(table))


def without_absent(table: Table, column: Column) -> Column:
    return _without_absent(column, table.options.words)


@lru_cache(maxsize=16)  # a table's payees and jobs are asked for many times
def _without_absent(column: Column, words: Vocabulary) -> Column:
    absent = list(filter(words.is_absent, column.matching(r"^\D+$")))
    return column.without(absent) if absent else column


def read_words(
    table: Table, field: Field, column: Column, topic: Topic, known: Mapping[str, str], among: Sequence[str]
) -> Ints:
    """Each cell's position `among` the flags or the states."""
    meanings = {**known, **answers_on(table, topic)}
    likely = table.options.words.marks if topic == "statuses" else known
    for text, row in zip(column.texts, column.first_rows, strict=True):
        if text and status_key(text) not in known:
            table.remarks.ask(topic, text, int(table.lines[row]), proposed_meaning(text, likely))

    def value(text: str) -> int:
        return among.index(meanings[status_key(text)]) if status_key(text) in meanings else UNKNOWN

    def why(text: str) -> str:
        return f"{quoted(text)} is not a {LABELS[field]} with one clear meaning. It may mean {one_of(among)}."

    kind = "unknown_word.status" if topic == "statuses" else "unknown_word.state"
    return _read(table, column, value, kind, why)


def one_of(meanings: Sequence[str]) -> str:
    *others, last = (spelt_out(meaning).lower() for meaning in meanings)
    return f"{', '.join(others)} or {last}"


def answers_on(table: Table, topic: Topic) -> dict[str, str]:
    return {status_key(word): meaning for word, meaning in getattr(table.options.mapping, topic).items()}


def proposed_meaning(text: str, known: Mapping[str, str]) -> str | None:
    """The meaning of a known word that this one may misspell. There is none for "Approved?"."""
    key = status_key(text)
    near = key.isalpha() and process.extractOne(key, list(known), scorer=fuzz.ratio, score_cutoff=_NEAR)
    return known[near[0]] if near else None


def read_answers(table: Table, field: Field) -> Ints:
    words = table.options.words

    def value(text: str) -> int:
        if answer := words.answers.get(status_key(text)):
            return YES if answer == "yes" else NO
        return ABSENT if words.is_absent(text) else UNKNOWN

    def why(text: str) -> str:
        return f"{quoted(text)} is neither yes nor no. Write one of them."

    return _read(table, table.columns[field], value, "not_yes_or_no", why)


def read_dates(table: Table, field: Field, otherwise: int = BLANK, severity: Severity = "error") -> Ints:
    """Days since 1970, or `otherwise` where the table has no such column."""
    return dates_in(table, table.columns[field], severity) if field in table else missing(table, otherwise)


def dates_in(table: Table, column: Column, severity: Severity = "error") -> Ints:
    options = table.options
    column = column if options.timezone else column.without_times
    written = [parse_date(text, options.timezone) for text in column.texts]

    def no_date(text: str) -> int:
        return BLANK if not text else ABSENT if options.words.is_absent(text) else UNKNOWN

    def why(text: str) -> str:
        return why_unread(text, parse_date(text), table.date_order)

    found = zip(column.texts, (readings.read(table.date_order) for readings in written), strict=True)
    days = column.per_row([day_number(day) if day else no_date(text) for text, day in found])
    if (unread := days == UNKNOWN).any():
        either_way = column.per_row([readings.ambiguous for readings in written]).astype(bool)
        table.report_cells(column, unread & ~either_way, severity, "not_a_date", why)
        if len(rows := np.flatnonzero(unread & either_way)):
            message = f"Column {quoted(column.header)}: {why(column.text(rows[0]))}"
            table.report(rows, severity, "date_order", message)
    return np.where(table.misaligned, UNKNOWN, days)


def read_cents(table: Table, column: Column) -> tuple[Ints, Column]:
    """Each cell's cents, and the currency of its sign."""

    def no_amount(text: str) -> int:
        return BLANK if not text else ABSENT if table.options.words.is_absent(text.strip("$€£ ")) else UNKNOWN

    # Amounts as a spreadsheet writes them are read all at once.
    is_plain = pc.match_substring_regex(column.words, _PLAIN)
    digits = pc.replace_substring(pc.replace_substring(column.words, "$", ""), ",", "")
    cents = np.rint(pc.if_else(is_plain, digits, "0").cast(pa.float64()).to_numpy() * 100).astype(np.int64)
    signs = pc.if_else(pc.match_substring(column.words, "$"), "USD", "").to_pylist()
    for at in np.flatnonzero(~np.asarray(is_plain, bool)).tolist():
        money = parse_money(column.texts[at])
        cents[at] = int(money.amount * 100) if money else no_amount(column.texts[at])
        signs[at] = (money and money.currency) or ""
    return column.per_row(cents), column.replaced(signs)


def read_periods(table: Table) -> Column:
    return periods_in(table, read_names(table, "period")) if "period" in table else Column.blanks(len(table))


def periods_in(table: Table, column: Column) -> Column:
    """A period that is a date is the same however it is written. Of a range, the end counts."""
    column = column.without_times.rewritten(_end_of_range)
    days = [
        None if text.isdecimal() and len(text) < 5 else parse_date(text).read(table.date_order)
        for text in column.texts
    ]
    # A spreadsheet stores "Oct-26" as the first of the month.
    are_months = all(day.day == 1 for day in days if day) and not _WEEKLY.search(column.header)
    shape = "%Y-%m" if are_months else "%Y-%m-%d"
    texts = zip(column.texts, days, strict=True)
    return column.replaced([day.strftime(shape) if day else day_first(table, text) for text, day in texts])


def day_first(table: Table, period: str) -> str:
    """ "7/11" as "7 Nov" in a file that puts the day first, since the period is stored as it is written."""
    if table.date_order != "dmy":
        return period
    return _DAY_AND_MONTH.sub(lambda at: f"{at[1]} {month_abbr[int(at[2])]}", period)


def _end_of_range(text: str) -> str:
    found = None if PERIOD.fullmatch(text) else _RANGE.fullmatch(text)
    return found["end"] if found else text


def are_yes(table: Table, field: Field) -> Mask:
    words = table.options.words
    return read_names(table, field).where(
        lambda text: (
            words.answers.get(status_key(text)) == "yes" or words.marks.get(status_key(text)) == "satisfied"
        )
    )


def day_number(day: date) -> int:
    return day.toordinal() - _EPOCH


def as_dates(days: Ints) -> Dates:
    seconds = np.where(stated(days), days * _SECONDS_A_DAY, UNKNOWN)  # as a date, UNKNOWN is numpy's NaT
    return seconds.view(DATE)


def date_columns(name: str, days: Ints) -> dict[str, Any]:
    return {name: as_dates(days), f"{name}_unknown": days == UNKNOWN}


def as_words(positions: Ints, among: Sequence[str]) -> "pd.Categorical[Any]":
    return pd.Categorical.from_codes(np.maximum(positions, -1), dtype=categories(among))


def _read(
    table: Table, column: Column, value: Callable[[str], int], code: str, why: Callable[[str], str]
) -> Ints:
    values = column.per_row([value(text) if text else BLANK for text in column.texts])
    table.report_cells(column, values == UNKNOWN, "error", code, why)
    return np.where(table.misaligned, UNKNOWN, values)
