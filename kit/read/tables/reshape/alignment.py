"""The rows of a CSV file that do not line up with its header."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kit.read.tables.arrays import Ints, Mask
from kit.read.tables.detect.draft import Detected


def find_misaligned(found: Detected, rows: Ints) -> Mask:
    """Of the rows at these positions, those whose cells may be in the wrong columns, or are cut off."""
    sheet, header, remarks = found.sheet, found.header, found.remarks
    if sheet.widths is None or not len(rows):
        return np.zeros(len(rows), bool)
    named = max(at for at, name in enumerate(header.names, 1) if name)
    short, long = sheet.widths[rows] < named, np.zeros(len(rows), bool)
    for cells in sheet.columns[max(named, sheet.widths[header.body.start - 1]) :]:
        long |= _filled(cells)[rows]
    # Some programs leave out the blanks at a row's end. Then no row ends in one.
    trimmed = short.any() and _filled(sheet.columns[named - 1])[rows[~short]].all()
    cut_off = short & (rows == len(sheet) - 1) & (short.sum() == 1)
    shifted = long | (short & ~trimmed & ~cut_off)
    remarks.on_lines(
        rows[cut_off] + 1,
        "error",
        "cut_short",
        f"The last row has fewer than the header's {named} cells, so the file seems to be cut short and "
        "the row's values are unknown. Export it again, or give the row all its separators.",
    )
    remarks.on_lines(
        rows[shifted] + 1,
        "error",
        "misaligned_row",
        f"This row does not have the header's {named} cells, so its values are unknown. Put quotes "
        "around any cell that has the separator in it, and check that the file is not cut short.",
    )
    remarks.on_lines(
        rows[short & trimmed & ~cut_off] + 1,
        "warning",
        "short_row",
        f"This row has fewer than the header's {named} cells. The last ones were taken as blank: "
        "check that the file is not cut short.",
    )
    return np.asarray(shifted | cut_off)


def _filled(cells: pa.ChunkedArray) -> Mask:
    return np.asarray(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))
