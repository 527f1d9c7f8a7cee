"""Typed columns: making them, converting them, and picking from them."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

Bools = npt.NDArray[np.bool_]
Ints = npt.NDArray[np.integer]
Dates = npt.NDArray[np.datetime64]

DATE = "datetime64[s]"
LINE = "Int32"
DAY = np.timedelta64(86_400, "s")
NO_DATE = np.datetime64("NaT", "s")


def typed(values: Any, dtype: Any) -> Any:
    """A list, array or column as an array of this type. New categories are text, in order of appearance."""
    if isinstance(dtype, pd.CategoricalDtype):
        # `astype` would keep the same categories in another order, and the rule compares codes.
        return pd.Categorical(values).set_categories(dtype.categories)
    is_typed = isinstance(values, pd.Series) and values.dtype.name == dtype
    if dtype == "category" and getattr(values, "dtype", None) != "category":
        codes, names = pd.array(values, dtype="str").factorize()
        return pd.Categorical.from_codes(codes, pd.Index(names), validate=False)
    column = values if is_typed else pd.Series(values, dtype=dtype)
    return column.to_numpy(copy=True) if isinstance(column.dtype, np.dtype) else column.array


def nulls(length: int, dtype: Any) -> Any:
    """A column that is null throughout, or False."""
    return _nulls(min(length, 1), dtype, repr(dtype)).repeat(length)


@cache
def _nulls(length: int, dtype: Any, _: str) -> Any:
    """The text tells apart types that compare equal, as categories in another order do."""
    return typed([None] * length, dtype)


def categories(names: Sequence[str]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(list(names), dtype="str"))


def as_category(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """`astype("category")`, without sorting the names."""
    return pd.Series(typed(column, "category"), index=column.index)


def as_text(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A column of categories as text. Any other stays as it is."""
    return column.astype("str") if column.dtype == "category" else column


def values_at(column: "pd.Series[Any]", positions: "pd.Series[Any]", missing: Any = None) -> "pd.Series[Any]":
    """The column's values at these positions. A null position gives `missing`, or null."""
    at = positions.to_numpy(np.int64, na_value=-1)
    return pd.Series(
        column.array.take(at, allow_fill=True, fill_value=missing), index=positions.index, copy=False
    )


def either(
    chosen: "Bools | pd.Series[bool]", one: "pd.Series[Any]", other: "pd.Series[Any]"
) -> "pd.Series[Any]":
    """`one.where(chosen, other)`, also for categories that differ."""
    if isinstance(one.dtype, pd.CategoricalDtype):
        names = one.cat.categories.union(other.cat.categories, sort=False)
        one, other = one.cat.set_categories(names), other.cat.set_categories(names)
    return one.where(chosen, other)
