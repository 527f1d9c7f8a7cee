"""The tables of a web page, which many programs export under the name .xls."""

from collections.abc import Iterator
from typing import NamedTuple

from kit.formats import limits
from kit.formats.grid import Grid, put
from kit.formats.html import WebPage, as_lines, spaced
from kit.formats.looks import PLAIN, Look, look_of
from kit.formats.sheet import IsHeader
from kit.formats.xml import Element

_HEADER_ROWS = 20  # how far down a table its header may be
_WIDEST_SPAN = 1_000  # as in a browser


class _HtmlCell(NamedTuple):
    text: str
    look: Look = PLAIN
    across: int = 1
    down: int = 1


class _HtmlRow(NamedTuple):
    cells: list[_HtmlCell]
    hidden: bool = False
    struck: bool = False  # some of its text was left out


class _Stretch(NamedTuple):
    """A table, or the lines of text between two."""

    rows: list[_HtmlRow]
    is_table: bool


def html_grids(page: WebPage, is_header: IsHeader) -> list[Grid]:
    """One grid for each run of tables with the same header. Text between them becomes one-cell rows."""
    sheets: list[list[_HtmlRow]] = [[]]
    text: list[_HtmlRow] = []
    last_header = None
    for rows, is_table in _parts(page, is_header):
        if not is_table:
            text += rows
            continue
        header = _header(rows, is_header)
        if header and last_header and header != last_header:
            sheets.append([])
        last_header = header or last_header
        sheets[-1] += text + rows
        text = []
    if not sheets[0]:
        return []
    sheets[-1] += text
    return [_grid(rows, f"Table {number}" * (len(sheets) > 1)) for number, rows in enumerate(sheets, 1)]


def has_table(page: WebPage, is_header: IsHeader) -> bool:
    return any(_has_header(page, table, is_header) for table in page.root.iter("table"))


def _has_header(page: WebPage, table: Element, is_header: IsHeader) -> bool:
    rows = (_cells_of(row) for row in _rows_of(table)[:_HEADER_ROWS])
    return any(len(cells) > 2 and is_header([_one_line(page.text(cell)) for cell in cells]) for cells in rows)


def _header(rows: list[_HtmlRow], is_header: IsHeader) -> list[str] | None:
    texts = ([_one_line(cell.text) for cell in row.cells] for row in rows[:_HEADER_ROWS])
    return next((names for names in texts if len(names) > 2 and is_header(names)), None)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _parts(page: WebPage, is_header: IsHeader) -> Iterator[_Stretch]:
    pieces: list[str] = []

    def text_so_far() -> _Stretch:
        lines = as_lines("".join(pieces)).split("\n")
        pieces.clear()
        return _Stretch([_HtmlRow([_HtmlCell(line)]) for line in lines if line], is_table=False)

    def walk(element: Element) -> Iterator[_Stretch]:
        if (
            element.tag == "table"
            and not page.is_hidden(element)
            and not _is_layout_table(page, element, is_header)
        ):
            pieces.extend(piece for caption in element.iterfind("caption") for piece in page.pieces(caption))
            yield text_so_far()
            yield _Stretch(list(_read_rows(page, element)), is_table=True)
        elif element.find(".//table") is None or page.is_hidden(element) or page.is_struck(element):
            pieces.extend(page.pieces(element))
        else:
            pieces.extend(("\n", spaced(element.text)))
            for child in element:
                yield from walk(child)
                pieces.append(spaced(child.tail))

    yield from walk(page.root)
    yield text_so_far()


def _is_layout_table(page: WebPage, table: Element, is_header: IsHeader) -> bool:
    """Whether it only arranges other tables. A table that wraps one cell's text does not make it so."""
    return bool(table.xpath("boolean(.//table//tr[count(td|th) > 2])")) and not _has_header(
        page, table, is_header
    )


def _rows_of(table: Element) -> list[Element]:
    """A footer is shown last, wherever it is written."""
    return [*table.xpath("tr | *[not(self::tfoot or self::table)]/tr"), *table.xpath("tfoot/tr")]


def _cells_of(row: Element) -> list[Element]:
    return list(row.iterchildren("td", "th"))


def _read_rows(page: WebPage, table: Element) -> Iterator[_HtmlRow]:
    rows = _rows_of(table)
    for at, row in enumerate(rows):
        struck = any(map(page.is_struck, (row, row.getparent(), table)))
        earlier = page.left_out
        cells = [_read_cell(page, cell, row, struck, rows_left=len(rows) - at) for cell in _cells_of(row)]
        yield _HtmlRow(cells, page.is_hidden(row) or page.is_hidden(row.getparent()), page.left_out > earlier)
        page.left_out = earlier  # the sheet's own warning names the row


def _read_cell(page: WebPage, cell: Element, row: Element, struck: bool, rows_left: int) -> _HtmlCell:
    across = min(_span(cell, "colspan") or 1, _WIDEST_SPAN)
    down = min(_span(cell, "rowspan") or rows_left, rows_left)
    look = look_of(
        _unescaped(page.style(cell).get("mso-number-format", "")),
        fill=_fill(page, cell) or _fill(page, row),
        font=_font(page, cell),
        struck=struck,
        ink=page.style(cell).get("color") or page.style(row).get("color", ""),
    )
    # The text already includes any currency sign.
    return _HtmlCell(page.text(cell).strip(), look._replace(currency=""), across, down)


def _span(cell: Element, name: str) -> int:
    span = cell.get(name, "1").strip()
    return int(span) if span.isdecimal() and len(span) < 10 else 1


def _font(page: WebPage, cell: Element) -> str:
    fonts = (page.style(part).get("font-family") or part.get("face") for part in cell.iter())
    return ["", *filter(None, fonts)][-1].partition(",")[0].strip("'\" ")


def _fill(page: WebPage, element: Element) -> str:
    style = page.style(element)
    return style.get("background-color") or style.get("background") or element.get("bgcolor", "")


def _unescaped(number_format: str) -> str:
    return number_format.strip("'\"").replace("\\", "")


def _grid(rows: list[_HtmlRow], title: str) -> Grid:
    grid = Grid(title)
    covered_until: dict[int, int] = {}  # by column, the row at which a cell from above ends

    def placed(at: int, row: _HtmlRow) -> list[str]:
        cells: list[str] = []
        column = 0
        for text, look, across, down in row.cells:
            while covered_until.get(column, 0) > at:
                column += 1
            limits.REGISTER_COLUMNS.check(column)
            put(cells, column, text)
            grid.format_cell(at, column, look, across, down)
            if down > 1:
                covered_until.update(dict.fromkeys(range(column, column + across), at + down))
            column += across
        return cells

    grid.fill((at, placed(at, row)) for at, row in enumerate(rows))
    grid.hidden_rows = {at for at, row in enumerate(rows) if row.hidden}
    grid.struck_rows = {at for at, row in enumerate(rows) if row.struck}
    return grid
