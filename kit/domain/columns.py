"""Typed columns: making them, converting them, and picking from them."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa

# Arrow's own allocator claims memory in large blocks, which costs an office more time than it saves.
pa.set_memory_pool(pa.system_memory_pool())

Bools = npt.NDArray[np.bool_]
Ints = npt.NDArray[np.integer]
Dates = npt.NDArray[np.datetime64]

DATE = "datetime64[s]"
LINE = "Int32"
TEXT = pd.StringDtype(na_value=np.nan)
DAY = np.timedelta64(86_400, "s")
NO_DATE = np.datetime64("NaT", "s")


def array_of(column: Any) -> Any:
    """A column's own array, which is NumPy's if it has a NumPy type. Anything else stays as it is."""
    if not isinstance(column, pd.Series | pd.Index):
        return column
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def typed(values: Any, dtype: Any) -> Any:
    """A list, array or column as an array of this type. New categories are text, in order of appearance."""
    values = array_of(values)
    if isinstance(dtype, pd.CategoricalDtype):
        # `astype` would keep the same categories in another order, and the rule compares codes.
        return _recoded(typed(values, "category"), dtype)
    if dtype == "category":
        if isinstance(values, pd.Categorical):
            return values
        codes, names = pd.factorize(np.array(values, object) if isinstance(values, list) else values)
        return pd.Categorical.from_codes(codes, dtype=categories(names.tolist()), validate=False)
    dtype = _dtype(dtype)
    if isinstance(values, pd.Categorical) and dtype == TEXT:
        return typed(values.categories, TEXT).take(values.codes, allow_fill=True)
    if getattr(values, "dtype", None) != dtype:
        values = array_of(pd.Series(values, dtype=dtype, copy=False))
    return values.copy() if isinstance(values, np.ndarray) else values


_dtype = cache(pd.api.types.pandas_dtype)


def _recoded(values: "pd.Categorical[Any]", dtype: pd.CategoricalDtype) -> "pd.Categorical[Any]":
    if values.dtype is dtype:
        return values
    place = {name: at for at, name in enumerate(dtype.categories.tolist())}
    codes = np.array([*(place.get(name, -1) for name in values.categories.tolist()), -1])
    return pd.Categorical.from_codes(codes.take(values.codes), dtype=dtype, validate=False)


def stacked(columns: Sequence[Any], dtype: Any) -> Any:
    """The columns end to end, as an array of this type."""
    arrays = [typed(column, dtype) for column in columns]
    if isinstance(arrays[0], np.ndarray):
        return np.concatenate(arrays)
    if isinstance(arrays[0], pd.Categorical):
        names = categories(dict.fromkeys(name for one in arrays for name in one.categories.tolist()))
        codes = np.concatenate([_recoded(one, names).codes for one in arrays])
        return pd.Categorical.from_codes(codes, dtype=names, validate=False)
    return type(arrays[0])._concat_same_type(arrays)


def nulls(length: int, dtype: Any) -> Any:
    """A column that is null throughout, or False."""
    if isinstance(dtype, pd.CategoricalDtype):
        return pd.Categorical.from_codes(np.full(length, -1, np.int8), dtype=dtype, validate=False)
    return _null(dtype).repeat(length)


@cache
def _null(dtype: Any) -> Any:
    return typed([0 if dtype == "int64" else None], dtype)


def categories(names: Iterable[str]) -> pd.CategoricalDtype:
    return _categories(tuple(names))


@lru_cache(maxsize=256)  # pandas checks the names of each new one, and most tables repeat the same few
def _categories(names: tuple[str, ...]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(names, dtype=TEXT))


def as_category(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """`astype("category")`, without sorting the names."""
    return pd.Series(typed(column, "category"), index=column.index)


def as_text(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A column of categories as text. Any other stays as it is."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return column
    return pd.Series(typed(column, TEXT), column.index, name=column.name, copy=False)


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
