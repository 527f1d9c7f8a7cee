"""Tells a cell colour that carries meaning from one that only decorates a table."""

import numpy as np
import numpy.typing as npt


def marked_by_fill(
    has_text: npt.NDArray[np.bool_], fills: npt.NDArray[np.int16]
) -> frozenset[tuple[int, int]]:
    """The (row, column) of each empty cell whose colour may mean something.

    Both arrays are indexed by column and then row. A fill is a colour's number, or 0 for none.
    """
    marked = (fills > 0) & ~has_text & has_text.any(axis=0) & has_text.any(axis=1, keepdims=True)
    if not marked.any():
        return frozenset()
    # Titles and notes have one cell each, and may stand outside the table.
    in_table = has_text & (has_text.sum(axis=0) > 1)
    table_columns = np.flatnonzero(in_table.any(axis=1))
    if len(table_columns):
        banded = (fills[table_columns] > 0).all(axis=0)
        marked &= ~(banded & (fills == fills[table_columns[0]]))
    for column in table_columns:
        header = in_table[column].argmax()
        body = header + 1 + np.flatnonzero(in_table[:, header + 1 :].any(axis=0))
        shades = np.unique(fills[column, body])
        if len(shades) == 1 and has_text[column, body].any():  # a column that is shaded all the way down
            marked[column] &= fills[column] != shades[0]
    columns, rows = np.nonzero(marked)
    return frozenset(zip(rows.tolist(), columns.tolist(), strict=True))
