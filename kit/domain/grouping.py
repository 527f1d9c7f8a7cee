"""Groups of equal rows, and doing work once for each group."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from kit.domain.columns import Bools, Ints, array_of, typed
from kit.domain.plain_values import python_values

_USUAL_GROUPS = 1_000  # pandas would otherwise make room for one on each row
_MOST_COMBINATIONS = 2**62  # that a whole number can tell apart


def per_value(
    column: "pd.Series[Any]", convert: Callable[[Any], Any], dtype: Any = "str"
) -> "pd.Series[Any]":
    """`convert` applied to a column, once for each distinct value. Null stays null."""
    codes, distinct = column.array.factorize()
    converted = typed([*map(convert, python_values(distinct)), None], dtype)
    return pd.Series(converted.take(codes), index=column.index, copy=False)


def per_combination(
    frame: pd.DataFrame, names: Sequence[str], convert: Callable[..., Any], dtype: Any = "str"
) -> "pd.Series[Any]":
    """`convert` applied to these columns' plain values, once for each distinct combination."""
    distinct = Distinct.of(*(frame[name] for name in names))
    return pd.Series(distinct.each(convert, dtype), index=frame.index, copy=False)


class Distinct(NamedTuple):
    """The distinct rows of some columns."""

    rows: list[tuple[Any, ...]]  # as plain values, in order of appearance
    group: Ints  # each row's position among them

    @classmethod
    def of(cls, *columns: "pd.Series[Any] | Bools | Ints") -> Self:
        arrays = list(map(array_of, columns))
        group = group_numbers(*arrays)
        first = first_rows(group)
        return cls(list(zip(*(python_values(array.take(first)) for array in arrays), strict=True)), group)

    def each(self, convert: Callable[..., Any], dtype: Any = "str") -> Any:
        """`convert` applied to each, as an array with a value for every row."""
        return typed([convert(*row) for row in self.rows], dtype).take(self.group)


def group_numbers(*keys: "pd.Series[Any] | pd.api.extensions.ExtensionArray | Bools | Ints") -> Ints:
    """A number for each distinct combination of the keys, from 0 in order of appearance. Nulls are alike."""
    numbers: Ints = np.zeros(len(keys[0]), np.int64)
    combinations = 1
    for key in keys:
        codes, distinct = _codes(key)
        if combinations * distinct >= _MOST_COMBINATIONS:
            numbers, combinations = pd.factorize(numbers)[0], len(numbers)
        numbers *= distinct
        numbers += codes
        combinations *= distinct
    return pd.factorize(numbers, size_hint=_USUAL_GROUPS)[0]


def _codes(key: Any) -> tuple[Ints, int]:
    """A number from -1 for each value, and how many such numbers there may be."""
    values = array_of(key)
    if isinstance(values, pd.Categorical):
        return values.codes, len(values.categories) + 1
    if values.dtype == bool:
        return values, 2
    codes, distinct = pd.factorize(values.view(np.int64) if values.dtype.kind == "M" else values)
    return codes, len(distinct) + 1


def group_count(group: Ints) -> int:
    """How many groups there are, for groups numbered by `group_numbers`."""
    return int(group.max(initial=-1)) + 1


def first_rows(group: Ints) -> Ints:
    """The first row of each group, for groups numbered by `group_numbers`."""
    return np.searchsorted(np.maximum.accumulate(group), np.arange(group_count(group)))
