"""Conditions on whole columns, as plain masks with no nulls."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from kit.domain.columns import Bools, Ints, as_text, typed


def among(column: "pd.Series[Any] | pd.Categorical[Any]", names: Collection[str]) -> Bools:
    return passing(column, names.__contains__)


def passing(column: "pd.Series[Any] | pd.Categorical[Any]", test: Callable[[str], object]) -> Bools:
    """Where a text passes the test, which is tried once for each. Null does not."""
    values = typed(column, "category")
    passes: Bools = np.array([*map(test, values.categories.tolist()), False], bool).take(values.codes)
    return passes


def all_null(frame: pd.DataFrame, *names: str) -> Bools:
    return np.asarray(np.all([frame[name].array.isna() for name in names], axis=0))


def is_true(condition: "pd.Series[Any]") -> Bools:
    """A mask in which null counts as false."""
    return condition.to_numpy(bool, na_value=False)


def equal(one: "pd.Series[Any]", other: "pd.Series[Any]") -> Bools:
    """Where both are stated and the same."""
    return is_true(as_text(one) == as_text(other).array)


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
    return np.select(conditions, range(len(conditions)), default=len(conditions))
