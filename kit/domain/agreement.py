"""Merges rows that describe the same thing. Where the copies disagree, the value is unknown."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kit.domain.columns import Bools, Ints
from kit.domain.grouping import first_rows
from kit.domain.masks import is_true, marked


class Merged(NamedTuple):
    rows: pd.DataFrame  # the first copy of each group, with null for each value in conflict
    conflicts: pd.DataFrame  # for each of those rows and each compared column, whether the copies differ


def merge_copies(copies: pd.DataFrame, group: Ints, compared: Sequence[str]) -> Merged:
    """One row for each group, as numbered by `group_numbers`."""
    conflicts = conflicts_among(copies, group, compared)
    return Merged(made_unknown(copies.take(first_rows(group)).reset_index(drop=True), conflicts), conflicts)


def conflicts_among(copies: pd.DataFrame, group: Ints, compared: Sequence[str]) -> pd.DataFrame:
    """For each group and column, whether its rows differ. Stated, absent and unknown all differ."""
    first, conflicts = first_rows(group), {}
    of_first = first.take(group)
    for name in compared:
        differs = _differs(copies[name], of_first)
        if unknown_column(name) in copies and (unknown := copies[unknown_column(name)].to_numpy()).any():
            differs = np.where(unknown | unknown[of_first], unknown != unknown[of_first], differs)
        conflicts[name] = marked(group[differs], len(first))
    return pd.DataFrame(conflicts)


def _differs(column: "pd.Series[Any]", others: Ints) -> Bools:
    """Where a value is not the one at its position in `others`. Nulls are alike."""
    missing = column.isna().to_numpy()
    return ~(is_true(column == column.array.take(others)) | (missing & missing.take(others)))


def made_unknown(rows: pd.DataFrame, where: pd.DataFrame) -> pd.DataFrame:
    """The rows, with each value unknown where the column of that name in `where` is true."""
    changed = {}
    for name in map(str, where.columns[where.any()]):
        changed[name] = rows[name].mask(where[name])
        if unknown_column(name) in rows:
            changed[unknown_column(name)] = rows[unknown_column(name)] | where[name]
    return rows.assign(**changed)


def unknown_column(name: str) -> str:
    """The column that marks this one's nulls as unknown rather than absent."""
    return "amount_held_unknown" if name == "amount_cents" else f"{name}_unknown"
