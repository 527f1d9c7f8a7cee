"""The sheets of an OpenDocument workbook."""

from collections.abc import Iterator
from functools import cache
from typing import IO
from zipfile import ZipFile

from kit.formats import limits
from kit.formats.grid import NO_RESULT, Grid, cell_text, check_size, put
from kit.formats.looks import PLAIN, Look, look_of, symbol
from kit.formats.xml import Element, attributes, name_of, read_part, stream

_OFFICE, _TABLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table"))
_DATE_PARTS = {"day": "d", "month": "m", "year": "y", "day-of-week": "ddd"}
_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_MOST_STYLED = 1_000  # a longer run of empty cells is the formatting of the rest of a row or sheet


def read_ods(archive: ZipFile) -> Iterator[Grid]:
    styles = _OdsStyles()
    styles.add(read_part(archive, "styles.xml"))
    with archive.open("content.xml") as file:
        yield from _grids(file, styles)


class _OdsStyles:
    def __init__(self) -> None:
        self._properties: dict[str, dict[str, str]] = {}
        self._number_formats: dict[str, str] = {}
        self.look = cache(self._look)

    def add(self, parent: Element) -> None:
        for style in parent.iter("{*}style"):
            properties = attributes(style)
            for group in style.iterfind("*"):
                properties = attributes(group) | properties
            self._properties[properties.get("name", "")] = properties
        for style in parent.iter("{*}currency-style", "{*}number-style", "{*}date-style"):
            if attributes(style).get("automatic-order") != "true":
                self._number_formats[attributes(style)["name"]] = "".join(map(_format_code, style))

    def properties(self, name: str | None) -> dict[str, str]:
        found: dict[str, str] = {}
        seen = set()
        while name in self._properties and name not in seen:
            seen.add(name)
            found = self._properties[name] | found
            name = self._properties[name].get("parent-style-name")
        return found

    def _look(self, *names: str | None) -> Look:
        """The combined look of these styles: a cell's, and then those of the spans inside it."""
        style = {key: value for name in names for key, value in self.properties(name).items()}
        return look_of(
            self._number_formats.get(style.get("data-style-name", ""), ""),
            style.get("font-name", ""),
            style.get("background-color", ""),
            (style.get("text-line-through-style") or style.get("text-line-through-type", "none")) != "none",
            style.get("color", ""),
        )


def _format_code(part: Element) -> str:
    name = name_of(part)
    if name == "currency-symbol":
        return f"[${part.text}-{attributes(part).get('country', '0')}]"
    if name == "month" and attributes(part).get("textual") == "true":
        return "mmm"
    return (
        "#,##0"
        if name == "number" and attributes(part).get("grouping")
        else _DATE_PARTS.get(name, part.text or "")
    )


def _grids(file: IO[bytes], styles: _OdsStyles) -> Iterator[Grid]:
    elements = stream(file, "automatic-styles", "table-column", "table-row", "table")
    cells = 0
    while True:
        table = _OdsTable(styles)
        table.grid.fill(table.rows(elements))
        if not table.ended:
            return
        cells += sum(map(len, table.grid.columns))
        limits.WORKBOOK_CELLS.check(cells)
        yield table.grid


class _OdsTable:
    """Rows and cells are written once with a count of repeats, so a small file can stand for a huge one."""

    def __init__(self, styles: _OdsStyles) -> None:
        self.grid = Grid()
        self.ended = False
        self._styles = styles
        self._column_styles: dict[int, str | None] = {}

    def rows(self, elements: Iterator[Element]) -> Iterator[tuple[int, list[str]]]:
        """Takes elements up to the end of one table."""
        top = 0
        for element in elements:
            name, given = name_of(element), attributes(element)
            if name == "table-row":
                rows = range(top, top + int(given.get("number-rows-repeated", 1)))
                cells = self._cells(element, rows)
                if cells:
                    check_size(rows.stop, len(cells))
                    if given.get("visibility", "visible") != "visible":
                        self.grid.hidden_rows.update(rows)
                    yield from ((row, cells) for row in rows)
                top = rows.stop
            elif name == "table-column":
                left = len(self._column_styles)
                right = min(left + int(given.get("number-columns-repeated", 1)), limits.REGISTER_COLUMNS.most)
                self._column_styles |= dict.fromkeys(range(left, right), given.get("default-cell-style-name"))
            elif name == "table":
                self.grid.title = given.get("name", "")
                self.grid.visible = self._styles.properties(given.get("style-name")).get("display") != "false"
                self.ended = True
                return
            else:
                self._styles.add(element)

    def _cells(self, row: Element, rows: range) -> list[str]:
        cells: list[str] = []
        looks: list[tuple[int, Look]] = []
        left = 0
        for cell in row:
            given = dict(cell.items())
            times = int(given.get(f"{_TABLE}number-columns-repeated", 1))
            own_style = given.get(f"{_TABLE}style-name") or row.get(f"{_TABLE}default-cell-style-name")
            text, in_spans = self._text(cell, given, own_style or self._column_styles.get(left), rows[0])
            put(cells, left, text, times)
            if (comment := cell.find(f"{_OFFICE}annotation")) is not None:
                lines = ("".join(line.itertext()) for line in comment.iterfind("{*}p"))
                self.grid.comments.append((rows[0], left, "\n".join(lines)))
            for column in range(left, left + (times if text else min(times, _MOST_STYLED))):
                look = self._styles.look(own_style or self._column_styles.get(column))
                if look != PLAIN:
                    looks.append((column, Look(fill=look.fill) if in_spans else look))
            if f"{_TABLE}number-rows-spanned" in given or f"{_TABLE}number-columns-spanned" in given:
                across, down = (
                    int(given.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("columns", "rows")
                )
                self.grid.format_cell(rows[0], left, PLAIN, across, down)
            left += times
        if cells:
            check_size(rows.stop, max(len(cells), len(looks)))
            for column, look in looks:
                self.grid.looks[look, column].extend(rows)
        return cells

    def _text(self, cell: Element, given: dict[str, str], style: str | None, row: int) -> tuple[str, bool]:
        """The cell's value, and whether it is text whose styles have been applied span by span."""
        if number := given.get(f"{_OFFICE}value"):
            is_error = any(value == "error" for value in given.values())
            return cell.findtext("{*}p") or "#N/A" if is_error else cell_text(float(number)), False
        if moment := given.get(f"{_OFFICE}date-value"):
            return moment.removesuffix("T00:00:00"), False
        if truth := given.get(f"{_OFFICE}boolean-value"):
            return truth.upper(), False
        if len(cell) == 1 and not len(cell[0]) and not self._styles.look(style).struck:
            return cell[0].text or "", False
        lines = ["".join(self._pieces(line, (style,), row)) for line in cell.iterfind("{*}p")]
        if not lines and f"{_TABLE}formula" in given and f"{_OFFICE}value-type" not in given:
            return NO_RESULT, False
        return "\n".join(lines).strip() if lines else given.get(f"{_OFFICE}string-value", ""), bool(lines)

    def _pieces(self, element: Element, styles: tuple[str | None, ...], row: int) -> Iterator[str]:
        look = self._styles.look(*styles)

        def shown(text: str | None) -> str:
            if look.struck and text and text.strip():
                self.grid.struck_rows.add(row)
            return "" if look.struck else symbol(text or "", look.font)

        yield shown(element.text)
        for child in element:
            yield _SPACES.get(name_of(child), "")
            yield from self._pieces(child, (*styles, attributes(child).get("style-name")), row)
            yield shown(child.tail)
