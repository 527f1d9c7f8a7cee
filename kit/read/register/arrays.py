"""A register's values as whole columns of integers: days, cents, or a position in a list of names."""

from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

Ints = npt.NDArray[np.int64]
Mask = npt.NDArray[np.bool_]

# Below every stated value. A blank is apart from "none" because a group's first row may have the value.
UNKNOWN = int(np.iinfo(np.int64).min)
ABSENT = UNKNOWN + 1
BLANK = UNKNOWN + 2


def stated(values: "Ints | pd.Series[Any]") -> Mask:
    return np.asarray(values) > BLANK


def groups(*keys: "Ints | pd.Series[Any]") -> Ints:
    """A number for each distinct combination, counted from 0 as they appear. Unstated keys are alike."""
    combined = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        shifted = np.maximum(np.asarray(key), -1) + 1
        size = int(shifted.max(initial=0)) + 1
        if (int(combined.max(initial=0)) + 1) * size >= 2**62:
            combined = pd.factorize(combined)[0]
        combined = combined * size + shifted
    return pd.factorize(combined)[0].astype(np.int64, copy=False)


def first_rows(group: Ints, among: Mask | None = None) -> Ints:
    """For each group, its first row, or its first `among` those marked. -1 where it has none."""
    rows = np.arange(len(group)) if among is None else np.flatnonzero(among)
    first = np.full(group.max(initial=-1) + 1, -1)
    first[group[rows][::-1]] = rows[::-1]  # the last assignment stays
    return first


def any_in(group: Ints, marked: Mask, count: int | None = None) -> Mask:
    """For each group, whether any of its rows is marked."""
    found = np.zeros(group.max(initial=-1) + 1 if count is None else count, bool)
    found[group[marked]] = True
    return found


def from_above(values: Ints, given: Mask) -> Ints:
    """Each row's own value where it is given, and otherwise the nearest given one above."""
    if given.all():
        return values
    return values[np.maximum.accumulate(np.where(given, np.arange(len(values)), 0))]


def rank_in(group: Ints) -> Ints:
    """Each row's place in its group, from 0."""
    return np.array(pd.Series(group).groupby(group, sort=False).cumcount(), np.int64)
