"""What calamine leaves out of an .xls workbook: errors such as #N/A, formats and hidden rows.

The records and their layouts are those of Microsoft's specification [MS-XLS].
"""

import io
import subprocess
import sys
from collections.abc import Iterator
from struct import unpack_from

from olefile import OleFileIO

from kit.errors import UnreadableError
from kit.formats.damage import ENCRYPTED
from kit.formats.grid import Grid
from kit.formats.looks import PLAIN, Look, look_of
from kit.formats.workbook.codes import error_text, number_format

_BEGIN, _END, _PASSWORD, _SHEET, _FONT, _FORMAT, _STYLE = 0x809, 0x0A, 0x2F, 0x85, 0x31, 0x41E, 0xE0
_ROW, _FORMULA, _BOOLEAN_OR_ERROR = 0x208, 0x06, 0x205
_CELLS = {_FORMULA, _BOOLEAN_OR_ERROR, 0xFD, 0x201, 0x203, 0x204, 0x27E}
_CELL_RUNS = {0xBD: 6, 0xBE: 2}  # numbers and blanks, with the bytes that each cell takes
_WHITE = (1, 9, 64, 65)
_TRIAL = """
import contextlib, io, sys, python_calamine
with contextlib.suppress(ImportError, OSError, ValueError):
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 29, 1 << 29))
with contextlib.suppress(Exception):  # an ordinary error is for the real attempt to name
    book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    for name in book.sheet_names:
        book.get_sheet_by_name(name)
"""


def scan_xls(data: bytes) -> list[Grid]:
    """A grid for each sheet, without its values."""
    _try_opening(data)
    with OleFileIO(io.BytesIO(data)) as file:
        is_excel_97 = file.exists("Workbook")  # earlier versions lay their styles out differently
        book = file.openstream("Workbook" if is_excel_97 else "Book").read()
    settings = list(_records(book, 0))
    if any(kind == _PASSWORD for kind, _ in settings):
        raise UnreadableError(ENCRYPTED)
    looks = _looks(settings) if is_excel_97 else {}
    starts = [unpack_from("<I", record)[0] for kind, record in settings if kind == _SHEET]
    return [_scan_sheet(_records(book, start), looks) for start in starts]


def _try_opening(data: bytes) -> None:
    """Open it in a subprocess first: one bad byte can make calamine exhaust memory and abort."""
    trial = subprocess.run([sys.executable, "-P", "-c", _TRIAL], input=data, capture_output=True)
    if trial.returncode:
        raise UnreadableError("This workbook is damaged, or too large to open. Save it again as .xlsx.")


def _records(book: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """The records of the substream that starts here, without those of any chart inside it."""
    depth = 0
    while at + 4 <= len(book):
        kind, size = unpack_from("<HH", book, at)
        depth += (kind == _BEGIN) - (kind == _END)
        if depth <= 0:
            return
        if depth == 1:
            yield kind, book[at + 4 : at + 4 + size]
        at += 4 + size


def _looks(settings: list[tuple[int, bytes]]) -> dict[int, Look]:
    fonts, codes, styles = [], {}, []
    for kind, record in settings:
        if kind == _FONT:
            fonts.append((_text(record[15:]), bool(record[2] & 0x08)))
        elif kind == _FORMAT:
            codes[unpack_from("<H", record)[0]] = _text(record[4:])
        elif kind == _STYLE:
            styles.append(unpack_from("<HH13xBH", record))
    fonts.insert(4, ("", False))  # no font has the number 4
    looks = {}
    for at, (font, number, pattern, colours) in enumerate(styles):
        name, struck = fonts[font] if font < len(fonts) else ("", False)
        fill = str(colours & 0x7F) if pattern >> 2 and colours & 0x7F not in _WHITE else ""
        looks[at] = look_of(number_format(number, codes), name, fill, struck)
    return looks


def _text(flagged: bytes) -> str:
    return flagged[1:].decode("utf-16-le" if flagged[0] & 1 else "latin-1", "replace").rstrip("\0")


def _scan_sheet(records: Iterator[tuple[int, bytes]], looks: dict[int, Look]) -> Grid:
    grid = Grid()
    for kind, record in records:
        if kind in _CELLS:
            row, column, style = unpack_from("<HHH", record)
            grid.format_cell(row, column, looks.get(style, PLAIN))
            if kind == _BOOLEAN_OR_ERROR and record[7]:
                grid.texts[column][row] = error_text(record[6])
            elif kind == _FORMULA and record[6] == 2 and record[12:14] == b"\xff\xff":
                grid.texts[column][row] = error_text(record[8])
        elif kind in _CELL_RUNS:
            row, first = unpack_from("<HH", record)
            for column, at in enumerate(range(4, len(record) - 2, _CELL_RUNS[kind]), first):
                grid.format_cell(row, column, looks.get(unpack_from("<H", record, at)[0], PLAIN))
        elif kind == _ROW and record[12] & 0x20:
            grid.hidden_rows.add(unpack_from("<H", record)[0])
    return grid
