"""Columns and rows as plain Python values."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from kit.domain.columns import Bools

Row = TypeVar("Row", bound=tuple[Any, ...])


def cents_to_decimal(cents: int) -> Decimal:
    return Decimal(int(cents)).scaleb(-2)


def python_values(column: "pd.Series[Any] | pd.api.extensions.ExtensionArray") -> list[Any]:
    """A column as plain values: dates for timestamps, and None for every kind of null."""
    if column.dtype.kind == "M":
        return list(np.asarray(column).astype("datetime64[D]").tolist())
    return list(column.to_numpy(dtype=object, na_value=None).tolist())  # type: ignore[call-overload, arg-type]


def python_rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    names = list(map(str, frame.columns))
    return [dict(zip(names, row, strict=True)) for row in python_tuples(frame)]


def python_tuples(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    return zip(*(python_values(column) for _, column in frame.items()), strict=True)


def chosen_rows(frame: pd.DataFrame, chosen: "Bools | pd.Series[bool]", *names: str) -> list[tuple[Any, ...]]:
    """The plain values of these columns in the chosen rows."""
    return list(python_tuples(frame.loc[np.asarray(chosen), list(names)]))


def named_rows(frame: pd.DataFrame, kind: type[Row]) -> list[Row]:
    """The rows as named tuples of this kind. Only the columns that are its fields are read."""
    return list(map(kind._make, python_tuples(frame[list(kind._fields)])))  # type: ignore[attr-defined]
