"""Conditions on whole columns, as plain masks with no nulls."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from kit.domain.columns import Bools, Ints


def among(column: "pd.Series[Any]", names: Collection[str]) -> Bools:
    """`isin`, but quicker for categories."""
    if not isinstance(values := column.array, pd.Categorical):
        return column.isin(names).to_numpy()
    is_wanted = np.array([*(name in names for name in values.categories.tolist()), False])
    return np.asarray(is_wanted.take(values.codes))


def is_true(condition: "pd.Series[Any]") -> Bools:
    """A mask in which null counts as false."""
    return condition.to_numpy(bool, na_value=False)


def equal(one: "pd.Series[Any]", other: "pd.Series[Any]") -> Bools:
    """Where both are stated and the same."""
    codes = pd.concat([one, other], ignore_index=True).factorize()[0]
    return np.asarray((codes[: len(one)] == codes[len(one) :]) & (codes[: len(one)] >= 0))


def differ(one: "pd.Series[Any]", other: "pd.Series[Any]") -> Bools:
    """Where both are stated and not the same."""
    return np.asarray(one.notna().to_numpy() & other.notna().to_numpy() & ~equal(one, other))


def marked(positions: "Sequence[int] | Ints | pd.Series[int] | pd.Index[int]", length: int) -> Bools:
    """A mask that is true at these positions."""
    mask = np.zeros(length, bool)
    mask[np.asarray(positions, np.int64)] = True
    return mask


def first_true(conditions: Sequence[Bools]) -> Ints:
    """For each row, the position of its first true condition, or their number if it has none."""
    position, none_yet = np.zeros(len(conditions[0]), np.int8), np.ones(len(conditions[0]), bool)
    for condition in conditions:
        none_yet &= ~condition
        position += none_yet
    return position
