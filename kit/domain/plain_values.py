"""Columns and rows as plain Python values."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import repeat
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from kit.domain.columns import Bools, array_of

Row = TypeVar("Row", bound=tuple[Any, ...])


def cents_to_decimal(cents: int) -> Decimal:
    return Decimal(int(cents)).scaleb(-2)


def python_values(column: Any) -> list[Any]:
    """A column or array as plain values: dates for timestamps, and None for every kind of null."""
    values = array_of(column)
    if isinstance(values, pd.Categorical):
        values = np.array([*values.categories.tolist(), None], object).take(values.codes)
    elif values.dtype.kind == "M":
        values = np.asarray(values).astype("datetime64[D]")
    elif isinstance(values, np.ndarray):
        values = np.where(pd.isna(values), None, values) if values.dtype.kind in "Of" else values  # type: ignore[call-overload]
    else:
        values = values.to_numpy(dtype=object, na_value=None)
    return values.tolist()  # type: ignore[no-any-return]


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


def named_rows(frame: pd.DataFrame, kind: type[Row], **added: Any) -> list[Row]:
    """The rows as named tuples of this kind, from the columns and `added` arrays that are its fields."""
    names = kind._fields  # type: ignore[attr-defined]
    columns = (python_values(added[name] if name in added else frame[name]) for name in names)
    return list(map(tuple.__new__, repeat(kind), zip(*columns, strict=True)))
