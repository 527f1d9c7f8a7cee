"""Columns and rows as plain Python values."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from kit.domain.columns import Bools, array_of

Row = TypeVar("Row")


def cents_to_decimal(cents: int) -> Decimal:
    return Decimal(int(cents)).scaleb(-2)


def python_values(column: Any) -> list[Any]:
    """A column or array as plain values: dates for timestamps, and None for every kind of null."""
    return python_objects(column).tolist()  # type: ignore[no-any-return]


def python_objects(column: Any) -> Any:
    """Those values in an array."""
    values = array_of(column)
    if isinstance(values, pd.Categorical):
        return np.array([*values.categories.tolist(), None], object).take(values.codes)
    if values.dtype.kind == "M":
        return np.asarray(values).astype("datetime64[D]").astype(object)
    objects, is_stated = np.empty(len(values), object), ~pd.isna(values)
    objects[is_stated] = values[is_stated]
    return objects


def python_rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    names = list(map(str, frame.columns))
    return [dict(zip(names, row, strict=True)) for row in python_tuples(frame)]


def python_tuples(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    return zip(*(python_values(column) for _, column in frame.items()), strict=True)


def chosen_rows(frame: pd.DataFrame, chosen: "Bools | pd.Series[bool]", *names: str) -> list[tuple[Any, ...]]:
    """The plain values of these columns in the chosen rows."""
    if not len(rows := np.flatnonzero(chosen)):
        return []
    return list(zip(*(python_values(array_of(frame[name]).take(rows)) for name in names), strict=True))


def named_rows(frame: pd.DataFrame, kind: type[Row]) -> list[Row]:
    """The rows as named tuples or dataclasses of this kind. Only the columns that are its fields are read."""
    return list(map(kind, *(python_values(frame[name]) for name in kind.__annotations__)))
