"""What calamine leaves out of an .xlsx workbook: its size, errors such as #N/A, formats and hidden rows."""

import posixpath
import re
from array import array
from collections import defaultdict
from functools import cache
from string import ascii_letters, digits
from typing import IO
from xml.etree.ElementTree import TreeBuilder
from xml.parsers import expat
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.compute as pc

from kit.formats.grid import NO_RESULT, Grid, check_size
from kit.formats.looks import PLAIN, Look
from kit.formats.workbook.xlsx_styles import Run, cell_looks, runs, shared_runs, text_of
from kit.formats.xml import Element, attributes, read_part

_CELL = re.compile(r"([A-Z]{1,3})(\d{1,7})")


def scan_xlsx(archive: ZipFile) -> list[Grid]:
    """A grid for each sheet, without its values. A sheet that is too large is refused."""
    parts = linked_parts(archive, "xl/_rels/workbook.xml.rels")
    looks, shared, grids = cell_looks(archive), shared_runs(archive), []
    for sheet in read_part(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
        part = parts[attributes(sheet)["id"]]
        with archive.open(part) as file:
            grids.append(_Scan(looks, shared).read(file))
        grids[-1].comments = comments_in(archive, sheet_parts(archive, part, "comment"))
        grids[-1].text_boxes = text_boxes_in(archive, part)
    return grids


def linked_parts(archive: ZipFile, links: str) -> dict[str, str]:
    folder = posixpath.dirname(posixpath.dirname(links))
    return {
        link.get("Id"): posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
        for link in read_part(archive, links)
    }


def sheet_parts(archive: ZipFile, sheet: str, kind: str) -> list[str]:
    folder, name = posixpath.split(sheet)
    linked = linked_parts(archive, f"{folder}/_rels/{name}.rels").values()
    return [part for part in linked if kind in part.lower() and part.endswith((".xml", ".bin"))]


def comments_in(archive: ZipFile, parts: list[str]) -> list[tuple[int, int, str]]:
    """A thread of comments also has a plain copy for older programs, which is left out."""
    plain, threads = {}, defaultdict(list)
    for part in (read_part(archive, name) for name in parts if name.endswith(".xml")):
        for comment in part.iter("{*}comment"):
            plain[comment.get("ref")] = ["".join(text.text or "" for text in comment.iter("{*}t"))]
        for comment in part.iter("{*}threadedComment"):
            threads[comment.get("ref")].append(comment.findtext("{*}text", ""))
    cells = ((_CELL.match(cell or ""), texts) for cell, texts in (plain | threads).items())
    return [(int(cell[2]) - 1, _column(cell[1]), "; ".join(texts)) for cell, texts in cells if cell]


def text_boxes_in(archive: ZipFile, sheet: str) -> list[tuple[int, int, str]]:
    """Each with the cell under its top left corner."""
    found = []
    for part in (name for name in sheet_parts(archive, sheet, "drawing") if name.endswith(".xml")):
        for shape in read_part(archive, part):
            lines = ("".join(line.itertext("{*}t")) for line in shape.iterfind(".//{*}txBody/{*}p"))
            row, column = (int(shape.findtext(f"{{*}}from/{{*}}{side}", 0)) for side in ("row", "col"))
            found.append((row, column, " ".join(lines)))
    return found


class _Scan:
    """One pass over a sheet. Making an element of every cell would take twice as long, so most cells are
    known by their start tags alone. Only one with a formula, an error or styled runs is built whole.
    """

    def __init__(self, looks: list[Look], shared: dict[str, list[Run]]) -> None:
        self._looks = {str(number): look for number, look in enumerate(looks) if look != PLAIN}
        self._shared = shared
        self._grid = Grid()
        self._row = -1
        self._cell: dict[str, str] = {}  # its "r" is its name, such as "B7"
        self._kinds_to_build = {"e", "s"} if shared else {"e"}
        self._styled: dict[str, dict[int, array[int]]] = {  # rows, by style and column
            style: defaultdict(lambda: array("i")) for style in self._looks
        }
        self._filled: list[str] = []  # cells' names. Formatting often runs to the edge, so only these count
        self._builder = TreeBuilder()
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start

    def read(self, file: IO[bytes]) -> Grid:
        height = width = 0
        while block := file.read(1 << 20):
            self._parser.Parse(block)
            height, width = _size_with(self._filled, height, width)
            check_size(height, width)
            self._filled.clear()
        self._parser.Parse(b"", True)
        for style, columns in self._styled.items():
            for column, rows in columns.items():
                self._grid.looks[self._looks[style], column] += rows
        return self._grid

    def _start(self, tag: str, values: dict[str, str]) -> None:
        if tag == "c":
            if "r" not in values:
                values["r"] = self._next_name()
            self._cell = values
            if (style := values.get("s", "0")) in self._styled:
                row, column = _place(values["r"])
                self._styled[style][column].append(row)
        elif tag in ("v", "is", "f") and (cell := self._cell):
            self._filled.append(cell["r"])
            if tag == "f" or cell.get("t") in self._kinds_to_build:
                self._build_cell(tag, values)
        elif tag == "r" and self._cell.get("t") == "inlineStr":
            self._build_cell("is", {})
            self._builder.start(tag, values)
        elif tag == "row":
            self._row, self._cell = int(values.get("r", self._row + 2)) - 1, {}
            if values.get("hidden") in ("1", "true") or values.get("ht") == "0":
                self._grid.hidden_rows.add(self._row)
        elif ":" in tag:
            self._start(_unprefixed(tag), values)

    def _next_name(self) -> str:
        """A cell need not say where it is."""
        from xlsxwriter.utility import xl_rowcol_to_cell

        row, column = _place(self._cell["r"]) if self._cell else (self._row, -1)
        return str(xl_rowcol_to_cell(row, column + 1))

    def _build_cell(self, child: str, values: dict[str, str]) -> None:
        self._builder = builder = TreeBuilder()
        builder.start("c", self._cell)
        builder.start(child, values)
        self._parser.StartElementHandler = lambda tag, values: builder.start(_unprefixed(tag), values)
        self._parser.CharacterDataHandler = builder.data
        self._parser.EndElementHandler = self._end

    def _end(self, tag: str) -> None:
        element = self._builder.end(_unprefixed(tag))
        if element.tag == "c":
            self._parser.StartElementHandler = self._start
            self._parser.CharacterDataHandler = self._parser.EndElementHandler = None
            self._read_cell(element)

    def _read_cell(self, cell: Element) -> None:
        kind, value, inline = cell.get("t"), cell.findtext("v"), cell.find("is")
        row, column = _place(cell.attrib["r"])
        texts = self._grid.texts[column]
        if parts := runs(inline) if inline is not None else kind == "s" and self._shared.get(value):
            look = self._looks.get(cell.get("s", "0"), PLAIN)
            if look != PLAIN:  # the runs' own fonts outrank the cell's
                self._styled[cell.get("s", "0")][column].pop()
                self._grid.format_cell(row, column, Look(fill=look.fill, ink=look.ink))
            texts[row], struck = text_of(parts, look)
            if struck:
                self._grid.struck_rows.add(row)
        elif kind == "e":
            texts[row] = value or NO_RESULT
        elif not value and kind != "str" and cell.find("f") is not None:
            texts[row] = NO_RESULT


def _size_with(cells: list[str], height: int, width: int) -> tuple[int, int]:
    """The height and width of a sheet that has these cells too."""
    names = pa.array(cells, pa.string())
    last_row = pc.max(pc.ascii_ltrim(names, ascii_letters).cast(pa.int64())).as_py() or 0
    columns = pc.ascii_rtrim(names, digits).unique().to_pylist()
    return max(height, last_row), max(width, 0, *(_column(letters) + 1 for letters in columns))


def _place(cell: str) -> tuple[int, int]:
    letters = cell.rstrip(digits)
    return int(cell[len(letters) :]) - 1, _column(letters)


def _unprefixed(tag: str) -> str:
    return tag.rpartition(":")[2]


@cache
def _column(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
