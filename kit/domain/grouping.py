"""Groups of equal rows, and doing work once for each group."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from kit.domain.columns import Bools, Ints, array_of, typed
from kit.domain.masks import marked
from kit.domain.plain_values import python_values


def per_value(
    column: "pd.Series[Any]", convert: Callable[[Any], Any], dtype: Any = "str"
) -> "pd.Series[Any]":
    """`convert` applied to a column, once for each distinct value. Null stays null."""
    codes, distinct = _distinct(column.array)
    converted = typed([*map(convert, distinct), None], dtype)
    return pd.Series(converted.take(codes), index=column.index, copy=False)


def per_combination(frame: pd.DataFrame, convert: Callable[..., Any], dtype: Any = "str") -> "pd.Series[Any]":
    """`convert` applied to the plain values of each distinct row."""
    columns = [column for _, column in frame.items()]
    group = group_numbers(*columns)
    first = first_rows(group)
    converted = list(map(convert, *(python_values(column.array.take(first)) for column in columns)))
    return pd.Series(typed(converted, dtype).take(group), index=frame.index, copy=False)


def group_numbers(*keys: "pd.Series[Any] | Ints") -> Ints:
    """A number for each distinct combination of the keys, from 0 in order of appearance. Nulls are alike."""
    numbers: Ints = np.zeros(len(keys[0]), np.int64)
    size = 1
    for codes in map(_codes, keys):
        lowest, highest = (int(codes.min()), int(codes.max())) if len(codes) else (0, 0)
        distinct = highest - lowest + 1
        if distinct == len(codes) and (codes[1:] > codes[:-1]).all():  # this key alone tells every row apart
            return np.arange(len(codes))
        if size * distinct > 2**62:
            numbers, size = _renumbered(numbers, size), len(numbers)
        if distinct > 1:
            numbers *= distinct
            numbers += codes
            numbers -= lowest
            size *= distinct
    return _renumbered(numbers, size) if size > 1 else numbers


def group_count(group: Ints) -> int:
    """How many groups there are, for groups numbered by `group_numbers`."""
    return int(group.max(initial=-1)) + 1


def distinct_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """`drop_duplicates`, but quicker for categories."""
    return frame.take(first_rows(group_numbers(*(column for _, column in frame.items()))))


def first_rows(group: Ints) -> Ints:
    """The first row of each group, for groups numbered by `group_numbers`."""
    in_order = (group[1:] >= group[:-1]).all()
    return np.flatnonzero(_changes(group if in_order else np.maximum.accumulate(group)))


def _distinct(values: Any) -> tuple[Ints, list[Any]]:
    """Each row's position among the distinct values, or -1 for null, and those values."""
    if isinstance(values, pd.Categorical):
        codes = values.codes.astype(np.intp)
        if marked(codes, len(values.categories) + 1)[:-1].all():
            return codes, values.categories.to_numpy(object).tolist()
    codes, distinct = values.factorize()
    return codes, python_values(distinct)


def _renumbered(numbers: Ints, size: int) -> Ints:
    """Numbers below `size`, renumbered in order of appearance."""
    if (numbers[1:] >= numbers[:-1]).all():  # as when a payment's rows follow one another
        return np.cumsum(_changes(numbers)) - 1
    if size > 4 * len(numbers):
        return pd.factorize(numbers)[0]
    # With few possible numbers, a table is several times quicker than `factorize`.
    rows, first_row = np.arange(len(numbers)), np.empty(size, np.int64)
    first_row[numbers[::-1]] = rows[::-1]  # the last assignment stays
    first_equal = first_row.take(numbers)
    return np.asarray((np.cumsum(first_equal == rows) - 1).take(first_equal))


def _changes(numbers: Ints) -> Bools:
    """True for the first number, and for each that differs from the one before."""
    changes = np.ones(len(numbers), bool)
    changes[1:] = numbers[1:] != numbers[:-1]
    return changes


def _codes(key: "pd.Series[Any] | Ints") -> Ints:
    """A small number for each distinct value, and -1 for null."""
    values = array_of(key)
    if isinstance(values, pd.Categorical):
        return values.codes
    missing = np.asarray(pd.isna(values))
    if missing.all():
        return np.full(len(values), -1, np.int8)
    if values.dtype.kind in "bi":
        numbers = values if isinstance(values, np.ndarray) else values.to_numpy(np.int64, na_value=-1)
        if numbers.max() < 2**31 and np.array_equal(numbers < 0, missing):
            return numbers
    return np.asarray(pd.factorize(values)[0])
