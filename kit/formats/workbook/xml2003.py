"""The sheets of an XML Spreadsheet 2003 file, which many programs export under the name .xls."""

import io
from collections.abc import Iterator

from kit.formats.grid import NO_RESULT, Grid, cell_text, put
from kit.formats.looks import PLAIN, Look, look_of
from kit.formats.xml import Element, attributes, name_of, stream

_NAMED_FORMATS = {"Currency": "$0", "Euro Currency": "€0"}


def read_xml2003(data: bytes) -> Iterator[Grid]:
    elements = stream(io.BytesIO(data[data.find(b"<") :] if data[:1].isspace() else data), *_Worksheet.PARTS)
    looks: dict[str, Look] = {}
    while True:
        sheet = _Worksheet(looks)
        sheet.grid.fill(sheet.rows(elements))
        if not sheet.ended:
            return
        yield sheet.grid


class _Worksheet:
    PARTS = ("Styles", "Row", "Worksheet")

    def __init__(self, looks: dict[str, Look]) -> None:
        self.grid = Grid()
        self.ended = False
        self._looks = looks

    def rows(self, elements: Iterator[Element]) -> Iterator[tuple[int, list[str]]]:
        """Takes elements up to the end of one sheet."""
        row = 0
        for element in elements:
            name, given = name_of(element), attributes(element)
            if name == "Row":
                row = int(given.get("Index", row + 1)) - 1
                if given.get("Hidden") == "1":
                    self.grid.hidden_rows.add(row)
                yield row, self._cells(element, row, given.get("StyleID", "Default"))
                row += 1 + int(given.get("Span", 0))
            elif name == "Worksheet":
                self.grid.title = given.get("Name", "")
                self.grid.visible = "Hidden" not in element.findtext("{*}WorksheetOptions/{*}Visible", "")
                self.ended = True
                return
            else:
                self._looks |= _looks(element)

    def _cells(self, element: Element, row: int, row_style: str) -> list[str]:
        cells: list[str] = []
        column = 0
        for cell in element.iterchildren("{*}Cell"):
            given = attributes(cell)
            column = int(given.get("Index", column + 1)) - 1
            across, down = (int(given.get(way, 0)) + 1 for way in ("MergeAcross", "MergeDown"))
            look = self._looks.get(given.get("StyleID", row_style), PLAIN)
            self.grid.format_cell(row, column, look, across, down)
            data = next(cell.iterchildren("{*}Data"), None)
            put(cells, column, NO_RESULT * ("Formula" in given) if data is None else self._text(data, row))
            if (comment := cell.find("{*}Comment")) is not None:
                self.grid.comments.append((row, column, "".join(comment.itertext()).strip()))
            column += across
        return cells

    def _text(self, data: Element, row: int) -> str:
        for struck in data.iter("{*}S"):
            self.grid.struck_rows.add(row)
            struck.clear(keep_tail=True)
        text, kind = "".join(data.itertext()).strip(), attributes(data).get("Type")
        if kind == "DateTime":
            return text.removesuffix(".000").removesuffix("T00:00:00")
        if kind == "Boolean":
            return cell_text(text == "1")
        try:
            return cell_text(float(text)) if kind == "Number" else text
        except ValueError:  # exports also call "1,200.00" and "" numbers
            return text


def _looks(styles: Element) -> dict[str, Look]:
    settings: dict[str, dict[str, dict[str, str]]] = {}
    for style in styles:
        given = attributes(style)
        own = {name_of(group): attributes(group) for group in style}
        settings[given.get("ID", "")] = settings.get(given.get("Parent", ""), {}) | own
    looks = {}
    for name, groups in settings.items():
        font, code = groups.get("Font", {}), groups.get("NumberFormat", {}).get("Format", "")
        looks[name] = look_of(
            _NAMED_FORMATS.get(code, code),
            font.get("FontName", ""),
            groups.get("Interior", {}).get("Color", ""),
            font.get("StrikeThrough") == "1",
            font.get("Color", ""),
        )
    return looks
