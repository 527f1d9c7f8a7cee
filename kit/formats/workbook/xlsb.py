"""What calamine leaves out of an .xlsb workbook: its size, errors, formats, merges and hidden rows.

The records and their layouts are those of Microsoft's specification [MS-XLSB].
"""

import io
from collections.abc import Iterator
from struct import unpack_from
from typing import IO
from zipfile import ZipFile

from kit.formats.grid import Grid, Merge, check_size
from kit.formats.looks import PLAIN, Look, look_of
from kit.formats.workbook.codes import error_text, number_format
from kit.formats.workbook.xlsx import linked_parts, sheet_parts

_ROW, _BLANK, _SHEET, _MERGE = 0, 1, 156, 176
_FONT, _FORMAT, _FILL, _STYLE, _CELL_STYLES_BEGIN = 43, 44, 45, 47, 617
_COMMENT, _COMMENT_TEXT = 635, 637
_CELLS, _ERRORS = range(1, 12), (3, 11)


def scan_xlsb(archive: ZipFile) -> list[Grid]:
    """A grid for each sheet, without its values. A sheet that is too large is refused."""
    parts, looks = linked_parts(archive, "xl/_rels/workbook.bin.rels"), _looks(archive)
    links = [_text(record, 8) for kind, record in _records(archive, "xl/workbook.bin") if kind == _SHEET]
    grids = [_scan_sheet(_records(archive, parts[link]), looks) for link in links]
    for grid, link in zip(grids, links, strict=True):
        binary = (part for part in sheet_parts(archive, parts[link], "comment") if part.endswith(".bin"))
        grid.comments = [comment for part in binary for comment in _comments(_records(archive, part))]
    return grids


def _comments(records: Iterator[tuple[int, bytes]]) -> Iterator[tuple[int, int, str]]:
    row = column = 0
    for kind, record in records:
        if kind == _COMMENT:
            row, _, column = unpack_from("<3I", record, 4)
        elif kind == _COMMENT_TEXT:
            yield row, column, _text(record, 1)


def _records(archive: ZipFile, part: str) -> Iterator[tuple[int, bytes]]:
    if part in archive.namelist():
        with io.BufferedReader(archive.open(part)) as file:  # type: ignore[type-var]
            while file.peek(1):
                kind = _number(file)
                yield kind, file.read(_number(file))


def _number(file: IO[bytes]) -> int:
    """A variable-length integer: seven bits a byte, lowest first, with the top bit set if more follow."""
    number = 0
    for shift in (0, 7, 14, 21):
        (byte,) = file.read(1)
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return number


def _text(record: bytes, at: int) -> str:
    (length,) = unpack_from("<I", record, at)
    return record[at + 4 : at + 4 + 2 * length].decode("utf-16-le", "replace")


def _looks(archive: ZipFile) -> dict[int, Look]:
    fonts: dict[int, tuple[str, bool, str]] = {}
    fills: dict[int, str] = {}
    codes: dict[int, str] = {}
    looks: dict[int, Look] = {}
    for kind, record in _records(archive, "xl/styles.bin"):
        if kind == _FONT:
            fonts[len(fonts)] = _text(record, 21), bool(record[2] & 0x08), record[16:19].hex()
        elif kind == _FILL:
            fills[len(fills)] = record[8:11].hex() if record[0] else ""
        elif kind == _FORMAT:
            codes[unpack_from("<H", record)[0]] = _text(record, 2)
        elif kind == _CELL_STYLES_BEGIN:  # the styles before these are the named ones
            looks.clear()
        elif kind == _STYLE:
            number, font, fill = unpack_from("<HHH", record, 2)
            name, struck, ink = fonts.get(font, ("", False, ""))
            looks[len(looks)] = look_of(number_format(number, codes), name, fills.get(fill, ""), struck, ink)
    return looks


def _scan_sheet(records: Iterator[tuple[int, bytes]], looks: dict[int, Look]) -> Grid:
    grid = Grid()
    row = height = width = 0
    for kind, record in records:
        if kind in _CELLS:
            column, style = unpack_from("<IH", record)
            grid.format_cell(row, column, looks.get(style, PLAIN))
            if kind != _BLANK and (row >= height or column >= width):
                height, width = max(height, row + 1), max(width, column + 1)
                check_size(height, width)
            if kind in _ERRORS:
                grid.texts[column][row] = error_text(record[8])
        elif kind == _ROW:
            (row,) = unpack_from("<I", record)
            if record[11] & 0x10:
                grid.hidden_rows.add(row)
        elif kind == _MERGE:
            top, bottom, left, right = unpack_from("<4I", record)
            grid.merges.append(Merge(top, left, bottom, right))
    return grid
