"""Typed tables: making them from a schema, and stacking them."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, cast

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks

from kit.domain.columns import nulls, stacked, typed

Schema = Mapping[str, Any]  # from each column's name to its type


def table(schema: Schema, columns: Mapping[str, Any]) -> pd.DataFrame:
    """A table with exactly the schema's columns. One that is not given is null, or False."""
    if stray := columns.keys() - schema.keys():
        raise KeyError(f"not in the schema: {sorted(stray)}")
    length = len(next(iter(columns.values())))
    return of_arrays(
        {
            name: typed(columns[name], dtype) if name in columns else nulls(length, dtype)
            for name, dtype in schema.items()
        }
    )


def of_arrays(arrays: Mapping[str, Any]) -> pd.DataFrame:
    """From arrays of one length, which are neither copied nor converted."""
    (length,) = set(map(len, arrays.values()))
    blocks = [
        (array[np.newaxis] if isinstance(array, np.ndarray) else array, np.array([at]))
        for at, array in enumerate(arrays.values())
    ]
    # Names in pandas's own type for text would slow every choice and addition of a column.
    names = pd.Index(arrays, dtype=object)
    return cast(pd.DataFrame, create_dataframe_from_blocks(blocks, pd.RangeIndex(length), names))


def empty(schema: Schema) -> pd.DataFrame:
    return _empty_table(tuple(schema.items())).copy(deep=False)


def conformed(schema: Schema, frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with exactly the schema's columns and types."""
    return table(schema, {name: frame[name] for name in schema if name in frame})


def of_rows(schema: Schema, rows: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    names = [name for name in schema if rows and name in rows[0]]
    return table(schema, {name: [row[name] for row in rows] for name in names}) if rows else empty(schema)


def of_named_rows(schema: Schema, rows: Sequence[Any]) -> pd.DataFrame:
    """From named tuples. A field that is no column of the schema is dropped."""
    if not rows:
        return empty(schema)
    columns = zip(rows[0]._fields, zip(*rows, strict=True), strict=True)
    return table(schema, {name: list(values) for name, values in columns if name in schema})


def stack(schema: Schema, tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The tables' rows, one table after another."""
    filled = [part for part in tables if len(part)]
    if len(filled) < 2:
        return filled[0] if filled else empty(schema)
    return of_arrays({name: stacked([part[name] for part in filled], schema[name]) for name in schema})


@cache
def _empty_table(schema: tuple[tuple[str, Any], ...]) -> pd.DataFrame:
    return of_arrays({name: nulls(0, dtype) for name, dtype in schema})
