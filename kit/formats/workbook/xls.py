"""An .xls workbook, as xlrd reads it."""

import io
from collections.abc import Iterator
from datetime import time

import xlrd
from olefile import OleFileIO

from kit.errors import UnreadableError
from kit.formats.damage import ENCRYPTED
from kit.formats.grid import Grid, Merge, cell_text, put
from kit.formats.looks import PLAIN, Look, look_of
from kit.formats.workbook.codes import error_text, number_format

_WHITE = (1, 9, 64, 65)
_LAST_DAY = 2_958_465  # 31 December 9999


def read_xls(data: bytes) -> Iterator[Grid]:
    book = _opened(data)
    looks = dict(enumerate(_looks(book)))
    for number in range(book.nsheets):
        sheet = book.sheet_by_index(number)
        grid = Grid(sheet.name, visible=not sheet.visibility)
        grid.hidden_rows = {row for row, info in sheet.rowinfo_map.items() if info.hidden}
        grid.merges = [Merge(top, left, end - 1, right - 1) for top, end, left, right in sheet.merged_cells]
        grid.fill((row, _cells(sheet, row, grid, looks)) for row in range(sheet.nrows))
        grid.comments = [(*cell, note.text) for cell, note in sheet.cell_note_map.items()]
        book.unload_sheet(number)  # so that only one is in memory
        yield grid


def _opened(data: bytes) -> xlrd.Book:
    with OleFileIO(io.BytesIO(data)) as file:  # xlrd's own unpacking never ends on some damaged files
        records = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    try:
        # Without a log of its own, xlrd prints its remarks into the command's output.
        return xlrd.open_workbook(
            file_contents=records,
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            logfile=io.StringIO(),
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableError(ENCRYPTED) from None
        raise


def _looks(book: xlrd.Book) -> Iterator[Look]:
    """In the order of the styles' numbers."""
    codes = {number: found.format_str or "" for number, found in book.format_map.items()}
    for style in book.xf_list:
        font, colour = book.font_list[style.font_index], style.background.pattern_colour_index
        written = bytes(book.colour_map.get(colour) or ()).hex() or str(colour)
        fill = written if style.background.fill_pattern and colour not in _WHITE else ""
        ink = bytes(book.colour_map.get(font.colour_index) or ()).hex()
        yield look_of(
            number_format(style.format_key, codes),
            font.name,
            fill,
            bool(font.struck_out),
            ink,
            bool(font.italic),
        )


def _cells(sheet: xlrd.sheet.Sheet, row: int, grid: Grid, looks: dict[int, Look]) -> list[str]:
    """A row's texts. Their looks are noted in the grid."""
    texts: list[str] = []
    for column, cell in enumerate(sheet.row(row)):
        grid.format_cell(row, column, looks.get(cell.xf_index, PLAIN))
        put(texts, column, _text(cell, sheet.book.datemode))
    return texts


def _text(cell: xlrd.sheet.Cell, date_mode: int) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return error_text(cell.value)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return cell_text(bool(cell.value))
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value <= _LAST_DAY:
        moment = xlrd.xldate_as_datetime(cell.value, date_mode)
        if cell.value < 1:
            return cell_text(moment.time())
        return cell_text(moment.date() if moment.time() == time() else moment)
    return cell_text(cell.value)
