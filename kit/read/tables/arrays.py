"""A table's values as whole columns of integers: days, cents, or a position in a list of words."""

import numpy as np
import numpy.typing as npt

from kit.domain.grouping import group_count

Ints = npt.NDArray[np.int64]
Mask = npt.NDArray[np.bool_]

# Three markers, lower than any real value. UNKNOWN is a cell that cannot be read, and ABSENT one that says
# "none". BLANK is an empty cell, whose value may be on another row of the same payment.
UNKNOWN = int(np.iinfo(np.int64).min)
ABSENT = UNKNOWN + 1
BLANK = UNKNOWN + 2


def stated(values: Ints) -> Mask:
    """Where there is a real value, and not one of the three markers."""
    return values > BLANK


def first_marked(group: Ints, marked: Mask) -> Ints:
    """For each group, its first marked row, or else its first row."""
    rows = np.concatenate([np.flatnonzero(marked), np.flatnonzero(~marked)])[::-1]
    first = np.zeros(group_count(group), np.int64)
    first[group[rows]] = rows  # the last assignment stays
    return first


def any_in(group: Ints, marked: Mask) -> Mask:
    """For each group, whether any of its rows is marked."""
    found = np.zeros(group_count(group), bool)
    found[group[marked]] = True
    return found


def nearest_above(marked: Mask) -> Ints:
    """For each row, itself if it is marked, or else the nearest marked row above, or else the first row."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), 0))
