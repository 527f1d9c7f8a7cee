"""The sheets of a workbook. For .xlsx and .xlsb, calamine reads the values and a scan reads the rest."""

import io
from collections.abc import Callable, Iterator
from zipfile import ZipFile

import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from kit.formats import limits
from kit.formats.grid import Grid, Merge, cell_text, check_size, to_sheets
from kit.formats.sheet import Sheet, to_columns
from kit.formats.workbook.ods import read_ods
from kit.formats.workbook.xls import read_xls
from kit.formats.workbook.xlsb import scan_xlsb
from kit.formats.workbook.xlsx import scan_xlsx


def read_workbook(name: str, data: bytes, warn: Callable[[str], None]) -> list[Sheet]:
    if not data.startswith(b"PK"):
        return to_sheets(name, read_xls(data), warn)
    with ZipFile(io.BytesIO(data)) as archive:
        limits.REGISTER_UNPACKED.check(sum(member.file_size for member in archive.infolist()))
        if "content.xml" in archive.namelist():
            return to_sheets(name, read_ods(archive), warn)
        scan = scan_xlsb if "xl/workbook.bin" in archive.namelist() else scan_xlsx
        return to_sheets(name, _with_values(data, scan(archive)), warn)


def _with_values(data: bytes, grids: list[Grid]) -> Iterator[Grid]:
    """Calamine lays a sheet out as a full rectangle, so a scan must have checked its size first."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for grid, tab in zip(grids, book.sheets_metadata, strict=True):
        values = book.get_sheet_by_name(tab.name)
        if values.start is None or values.end is None:
            continue
        check_size(values.end[0] + 1, values.end[1] + 1)
        limits.REGISTER_COLUMNS.check(values.width)
        grid.title, grid.visible = tab.name, tab.visible == SheetVisibleEnum.Visible
        grid.merges += [Merge(*start, *end) for start, end in values.merged_cell_ranges or ()]
        margin = [pa.chunked_array([pa.repeat("", values.end[0] + 1)])] * values.start[1]
        rows = (
            [cell if isinstance(cell, str) else cell_text(cell) for cell in row] for row in values.iter_rows()
        )
        grid.columns = margin + to_columns(rows)
        yield grid
