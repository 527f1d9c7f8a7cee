"""What calamine leaves out of an .xlsx workbook: its size, errors such as #N/A, formats and hidden rows."""

import posixpath
import re
from array import array
from collections import defaultdict
from functools import cache
from typing import IO
from xml.etree.ElementTree import TreeBuilder
from xml.parsers import expat
from zipfile import ZipFile

from kit.formats.grid import NO_RESULT, Grid, check_size
from kit.formats.looks import PLAIN, Look
from kit.formats.workbook.xlsx_styles import Run, cell_looks, runs, shared_runs, text_of
from kit.formats.xml import Element, attributes, read_part

_DIGITS = "0123456789"
_CELL = re.compile(r"([A-Z]{1,3})(\d{1,7})")


def scan_xlsx(archive: ZipFile) -> list[Grid]:
    """A grid for each sheet, without its values. A sheet that is too large is refused."""
    parts = linked_parts(archive, "xl/_rels/workbook.xml.rels")
    looks, shared, grids = cell_looks(archive), shared_runs(archive), []
    for sheet in read_part(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
        part = parts[attributes(sheet)["id"]]
        with archive.open(part) as file:
            grids.append(_Scan(looks, shared).read(file))
        grids[-1].comments = comments_in(archive, comment_parts(archive, part))
    return grids


def linked_parts(archive: ZipFile, links: str) -> dict[str, str]:
    folder = posixpath.dirname(posixpath.dirname(links))
    return {
        link.get("Id"): posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
        for link in read_part(archive, links)
    }


def comment_parts(archive: ZipFile, sheet: str) -> list[str]:
    folder, name = posixpath.split(sheet)
    linked = linked_parts(archive, f"{folder}/_rels/{name}.rels").values()
    return [part for part in linked if "comment" in part.lower() and part.endswith((".xml", ".bin"))]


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


class _Scan:
    """One pass over a sheet. Making an element of every cell would take twice as long, so most cells are
    known by their start tags alone. Only one with a formula, an error or styled runs is built whole.
    """

    def __init__(self, looks: list[Look], shared: dict[str, list[Run]]) -> None:
        self._looks = {str(number): look for number, look in enumerate(looks) if look != PLAIN}
        self._shared = shared
        self._grid = Grid()
        self._go_to_row("0")
        self._cell: dict[str, str] = {}
        self._kinds_to_build = {"e", "s"} if shared else {"e"}
        self._styled: dict[str, dict[int, array[int]]] = {  # rows, by style and column
            style: defaultdict(lambda: array("i")) for style in self._looks
        }
        self._height = self._width = 0
        self._builder = TreeBuilder()
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start

    def read(self, file: IO[bytes]) -> Grid:
        while block := file.read(1 << 20):
            self._parser.Parse(block)
            check_size(self._height, self._width)
        self._parser.Parse(b"", True)
        for style, columns in self._styled.items():
            for column, rows in columns.items():
                self._grid.looks[self._looks[style], column] += rows
        return self._grid

    def _start(self, tag: str, values: dict[str, str]) -> None:
        if ":" in tag:
            tag = _unprefixed(tag)
        if tag == "c":
            self._cell = values
            if "r" in values:
                if not (letters := values["r"].removesuffix(self._number)).isalpha():
                    letters = values["r"].rstrip(_DIGITS)
                    self._go_to_row(values["r"][len(letters) :])
                self._column = _column(letters)
            else:
                self._column += 1
            if (style := values.get("s", "0")) in self._styled:
                self._styled[style][self._column].append(self._row)
        elif tag in ("v", "is", "f"):  # only cells with content count: formatting often runs to the edge
            if self._row >= self._height:
                self._height = self._row + 1
            if self._column >= self._width:
                self._width = self._column + 1
            if tag == "f" or self._cell.get("t") in self._kinds_to_build:
                self._build_cell(tag, values)
        elif tag == "r" and self._cell.get("t") == "inlineStr":
            self._build_cell("is", {})
            self._builder.start(tag, values)
        elif tag == "row":
            self._go_to_row(values.get("r", str(self._row + 2)))
            if values.get("hidden") in ("1", "true") or values.get("ht") == "0":
                self._grid.hidden_rows.add(self._row)

    def _go_to_row(self, number: str) -> None:
        self._number, self._row, self._column = number, int(number) - 1, -1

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
        texts = self._grid.texts[self._column]
        if parts := runs(inline) if inline is not None else kind == "s" and self._shared.get(value):
            look = self._looks.get(cell.get("s", "0"), PLAIN)
            if look != PLAIN:  # the runs' own fonts outrank the cell's
                self._styled[cell.get("s", "0")][self._column].pop()
                self._grid.format_cell(self._row, self._column, Look(fill=look.fill, ink=look.ink))
            texts[self._row], struck = text_of(parts, look)
            if struck:
                self._grid.struck_rows.add(self._row)
        elif kind == "e":
            texts[self._row] = value or NO_RESULT
        elif not value and kind != "str" and cell.find("f") is not None:
            texts[self._row] = NO_RESULT


def _unprefixed(tag: str) -> str:
    return tag.rpartition(":")[2]


@cache
def _column(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
