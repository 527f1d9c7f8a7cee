"""Typed tables: making them from a schema, grouping their rows, and reading them as plain values."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, TypeVar

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa

Schema = Mapping[str, Any]  # from each column's name to its type
Bools = npt.NDArray[np.bool_]
Ints = npt.NDArray[np.integer]
Dates = npt.NDArray[np.datetime64]
Row = TypeVar("Row", bound=tuple[Any, ...])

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


def table(schema: Schema, columns: Mapping[str, Any]) -> pd.DataFrame:
    """A table with exactly the schema's columns. One that is not given is null, or False."""
    if stray := columns.keys() - schema.keys():
        raise KeyError(f"not in the schema: {sorted(stray)}")
    length = len(next(iter(columns.values())))
    filled = {
        name: _column(columns[name], dtype) if name in columns else nulls(length, dtype)
        for name, dtype in schema.items()
    }
    return pd.DataFrame(filled, copy=False)


@lru_cache(maxsize=1024)
def categories(names: tuple[str, ...]) -> pd.CategoricalDtype:
    """The type for these categories. It is cached, since pandas is slow to validate a new one."""
    return pd.CategoricalDtype(pd.Index(names, dtype="str"))


def empty(schema: Schema) -> pd.DataFrame:
    return _empty_table(tuple(schema.items())).copy(deep=False)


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
    return _column([None], dtype).repeat(length)


def conformed(schema: Schema, frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with exactly the schema's columns and types."""
    dtypes = dict(zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True))
    changed = {
        name: _column(frame[name], dtype) if name in dtypes else nulls(len(frame), dtype)
        for name, dtype in schema.items()
        if name not in dtypes or not _has_type(dtypes[name], dtype)
    }
    return frame.assign(**changed)[list(schema)].reset_index(drop=True)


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
    return conformed(schema, pd.concat(filled, ignore_index=True))


def per_value(
    column: "pd.Series[Any]", convert: Callable[[Any], Any], dtype: Any = "str"
) -> "pd.Series[Any]":
    """`convert` applied to a column, once for each distinct value. Null stays null."""
    codes, distinct = _distinct(column.array)
    converted = _column([*map(convert, distinct), None], dtype)
    return pd.Series(converted.take(codes), index=column.index, copy=False)


def group_numbers(*keys: "pd.Series[Any] | Ints") -> Ints:
    """A number for each distinct combination of the keys, from 0 in order of appearance. Nulls are alike."""
    numbers: Ints = np.zeros(len(keys[0]), np.int64)
    size = 1
    for codes in map(_codes, keys):
        lowest, highest = (int(codes.min()), int(codes.max())) if len(codes) else (0, 0)
        distinct = highest - lowest + 1
        if distinct == len(codes) and (codes[1:] > codes[:-1]).all():  # this key alone tells every row apart
            return np.arange(len(codes))
        if size * distinct > 2**62:
            numbers, size = _renumbered(numbers, size), len(numbers)
        if distinct > 1:
            numbers *= distinct
            numbers += codes
            numbers -= lowest
            size *= distinct
    return _renumbered(numbers, size) if size > 1 else numbers


def group_count(group: Ints) -> int:
    """How many groups there are, for groups numbered by `group_numbers`."""
    return int(group.max(initial=-1)) + 1


def per_combination(frame: pd.DataFrame, convert: Callable[..., Any], dtype: Any = "str") -> "pd.Series[Any]":
    """`convert` applied to the plain values of each distinct row."""
    columns = [column for _, column in frame.items()]
    group = group_numbers(*columns)
    first = first_rows(group)
    converted = list(map(convert, *(python_values(column.array.take(first)) for column in columns)))
    return pd.Series(_column(converted, dtype).take(group), index=frame.index, copy=False)


def distinct_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """`drop_duplicates`, but quicker for categories."""
    return frame.take(first_rows(group_numbers(*(column for _, column in frame.items()))))


def first_rows(group: Ints) -> Ints:
    """The first row of each group, for groups numbered by `group_numbers`."""
    in_order = (group[1:] >= group[:-1]).all()
    return np.flatnonzero(_changes(group if in_order else np.maximum.accumulate(group)))


def values_at(column: "pd.Series[Any]", positions: "pd.Series[Any]", missing: Any = None) -> "pd.Series[Any]":
    """The column's values at these positions. A null position gives `missing`, or null."""
    at = positions.to_numpy(np.int64, na_value=-1)
    return pd.Series(
        column.array.take(at, allow_fill=True, fill_value=missing), index=positions.index, copy=False
    )


def only(frame: pd.DataFrame, chosen: "Bools | pd.Series[bool]") -> pd.DataFrame:
    """`frame[chosen]`, without the cost of a copy where every row is chosen."""
    return frame if chosen.all() else frame[chosen]


def as_category(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """`astype("category")`, without sorting the names."""
    return pd.Series(_column(column, "category"), index=column.index)


def as_text(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A column of categories as text. Any other stays as it is."""
    values = column.array
    return pd.Series(_texts(values), column.index) if isinstance(values, pd.Categorical) else column


def either(
    chosen: "Bools | pd.Series[bool]", one: "pd.Series[Any]", other: "pd.Series[Any]"
) -> "pd.Series[Any]":
    """`one.where(chosen, other)`, also for categories that differ."""
    if isinstance(one.dtype, pd.CategoricalDtype):
        names = one.cat.categories.union(other.cat.categories, sort=False)
        one, other = one.cat.set_categories(names), other.cat.set_categories(names)
    return one.where(chosen, other)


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


def cents_to_decimal(cents: int) -> Decimal:
    return Decimal(int(cents)).scaleb(-2)


def python_values(column: "pd.Series[Any] | pd.api.extensions.ExtensionArray") -> list[Any]:
    """A column as plain values: dates for timestamps, and None for every kind of null."""
    if isinstance(values := _values(column), pd.Categorical) and len(values.categories) <= len(values) + FEW:
        return list(np.append(values.categories.to_numpy(object), [None]).take(values.codes).tolist())
    if column.dtype.kind == "M":
        return list(np.asarray(column).astype("datetime64[D]").tolist())
    return list(column.to_numpy(dtype=object, na_value=None).tolist())  # type: ignore[call-overload, arg-type]


def python_rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    if frame.empty:
        return []
    columns = {str(name): python_values(column) for name, column in frame.items()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def python_tuples(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    return zip(*(python_values(column) for _, column in frame.items()), strict=True)


def chosen_rows(frame: pd.DataFrame, chosen: "Bools | pd.Series[bool]", *names: str) -> list[tuple[Any, ...]]:
    """The plain values of these columns in the chosen rows."""
    rows = np.flatnonzero(chosen)
    columns = (python_values(frame[name].array.take(rows)) for name in names if len(rows))
    return list(zip(*columns, strict=True))


def named_rows(frame: pd.DataFrame, kind: type[Row]) -> list[Row]:
    """The rows as named tuples of this kind. Only the columns that are its fields are read."""
    if frame.empty:
        return []
    return list(map(kind, *(python_values(frame[name]) for name in kind._fields)))  # type: ignore[attr-defined]


def _distinct(values: Any) -> tuple[Ints, list[Any]]:
    """Each row's position among the distinct values, or -1 for null, and those values."""
    if isinstance(values, pd.Categorical):
        codes = values.codes.astype(np.intp)
        if marked(codes, len(values.categories) + 1)[:-1].all():
            return codes, values.categories.to_numpy(object).tolist()
    codes, distinct = values.factorize()
    return codes, python_values(distinct)


def _renumbered(numbers: Ints, size: int) -> Ints:
    """Numbers below `size`, renumbered in order of appearance."""
    if (numbers[1:] >= numbers[:-1]).all():  # as when a payment's rows follow one another
        return np.cumsum(_changes(numbers)) - 1
    if size > 4 * len(numbers):
        return pd.factorize(numbers)[0]
    # With few possible numbers, a table is several times quicker than `factorize`.
    rows, first_row = np.arange(len(numbers)), np.empty(size, np.int64)
    first_row[numbers[::-1]] = rows[::-1]  # the last assignment stays
    first_equal = first_row.take(numbers)
    return np.asarray((np.cumsum(first_equal == rows) - 1).take(first_equal))


def _changes(numbers: Ints) -> Bools:
    """True for the first number, and for each that differs from the one before."""
    changes = np.ones(len(numbers), bool)
    changes[1:] = numbers[1:] != numbers[:-1]
    return changes


def _codes(key: "pd.Series[Any] | Ints") -> Ints:
    """A small number for each distinct value, and -1 for null."""
    values = _values(key)
    if isinstance(values, pd.Categorical):
        return values.codes
    missing = np.asarray(pd.isna(values))
    if missing.all():
        return np.full(len(values), -1, np.int8)
    if values.dtype.kind in "bi":
        numbers = values if isinstance(values, np.ndarray) else values.to_numpy(np.int64, na_value=-1)
        if numbers.max() < 2**31 and np.array_equal(numbers < 0, missing):
            return numbers
    return np.asarray(pd.factorize(values)[0])


def _values(column: Any) -> Any:
    if not isinstance(column, pd.Series):
        return column
    return column.array if isinstance(column.dtype, pd.api.extensions.ExtensionDtype) else column.to_numpy()


def _column(values: Any, dtype: Any) -> Any:
    values = _values(values)
    if hasattr(values, "dtype") and _has_type(values.dtype, dtype):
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


def _has_type(found: Any, wanted: Any) -> bool:
    if isinstance(found, pd.CategoricalDtype) and isinstance(wanted, pd.CategoricalDtype):
        return found is wanted or found.categories.equals(
            wanted.categories
        )  # order matters: the rule compares codes
    return str(found) == str(wanted)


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
    codes, distinct = _column(texts, "str").factorize()
    return pd.Categorical.from_codes(codes, pd.Index(distinct), validate=False)


@cache
def _empty_table(schema: tuple[tuple[str, Any], ...]) -> pd.DataFrame:
    return table(dict(schema), {name: [] for name, _ in schema})
