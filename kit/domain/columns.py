"""Typed columns: making them, converting them, and picking from them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa

Bools = npt.NDArray[np.bool_]
Ints = npt.NDArray[np.integer]
Dates = npt.NDArray[np.datetime64]

DATE = "datetime64[s]"
LINE = "Int32"
DAY = np.timedelta64(86_400, "s")
NO_DATE = np.datetime64("NaT", "s")
FEW = 100  # up to this many values, plain Python is quicker than pandas

# Arrow converts a list with gaps several times quicker than pandas does.
_FROM_LIST: dict[str, Callable[[list[Any]], Any]] = {
    "str": lambda texts: pd.array(pa.array(texts, pa.large_string(), from_pandas=True), dtype="str"),
    LINE: lambda lines: _whole_numbers(lines, pa.int32(), pd.Int32Dtype()),
    "Int64": lambda numbers: _whole_numbers(numbers, pa.int64(), pd.Int64Dtype()),
}


def typed(values: Any, dtype: Any) -> Any:
    """A list, array or column as an array of this type."""
    values = array_of(values)
    if hasattr(values, "dtype") and has_type(values.dtype, dtype):
        return values
    if isinstance(values, pd.Categorical) and isinstance(dtype, pd.CategoricalDtype):
        return values.set_categories(dtype.categories)
    if isinstance(values, pd.Categorical) and dtype == "str":
        return _texts(values)
    if isinstance(dtype, str) and dtype == "category":
        return _categorical(values)
    if isinstance(dtype, str) and dtype in _FROM_LIST and isinstance(values, list):
        return _FROM_LIST[dtype](values)
    return pd.Series(values, dtype=dtype, copy=False).array


def has_type(found: Any, wanted: Any) -> bool:
    if isinstance(found, pd.CategoricalDtype) and isinstance(wanted, pd.CategoricalDtype):
        # Order matters: the rule compares codes.
        return found is wanted or found.categories.equals(wanted.categories)
    return str(found) == str(wanted)


def nulls(length: int, dtype: Any) -> Any:
    """A column that is null throughout, or False."""
    if dtype == "str":
        return pd.array(pa.nulls(length, pa.large_string()), dtype="str")
    if dtype == DATE:
        return np.full(length, NO_DATE)
    if dtype in (LINE, "Int64"):
        return pd.arrays.IntegerArray(np.zeros(length, str(dtype).lower()), np.ones(length, bool))
    if dtype == "bool":
        return np.zeros(length, bool)
    if dtype == "category":  # also true of a type with its own categories
        kind = categories(()) if isinstance(dtype, str) else dtype
        return pd.Categorical.from_codes(np.full(length, -1, np.int8), dtype=kind, validate=False)
    return typed([None], dtype).repeat(length)


@lru_cache(maxsize=1024)
def categories(names: tuple[str, ...]) -> pd.CategoricalDtype:
    """The type for these categories. It is cached, since pandas is slow to validate a new one."""
    return pd.CategoricalDtype(pd.Index(names, dtype="str"))


def as_category(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """`astype("category")`, without sorting the names."""
    return pd.Series(typed(column, "category"), index=column.index)


def as_text(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A column of categories as text. Any other stays as it is."""
    values = column.array
    return pd.Series(_texts(values), column.index) if isinstance(values, pd.Categorical) else column


def array_of(column: Any) -> Any:
    """The array behind a column, without its index."""
    if not isinstance(column, pd.Series):
        return column
    return column.array if isinstance(column.dtype, pd.api.extensions.ExtensionDtype) else column.to_numpy()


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


def _whole_numbers(numbers: list[Any], kind: pa.DataType, dtype: Any) -> Any:
    return dtype.__from_arrow__(pa.array(numbers, kind, from_pandas=True))


def _texts(values: pd.Categorical) -> Any:
    """Unlike `astype`, this makes no Python string for each row."""
    if values.categories.empty:
        return nulls(len(values), "str")
    return values.categories.astype("str").array.take(values.codes, allow_fill=True)


def _categorical(texts: Any) -> pd.Categorical:
    if isinstance(texts, list) and len(texts) <= FEW:
        names = tuple(name for name in dict.fromkeys(texts) if not pd.isna(name))
        position = {name: at for at, name in enumerate(names)}
        codes = np.array([position.get(text, -1) for text in texts], np.int16)
        return pd.Categorical.from_codes(codes, dtype=categories(names), validate=False)
    codes, distinct = typed(texts, "str").factorize()
    return pd.Categorical.from_codes(codes, pd.Index(distinct), validate=False)
