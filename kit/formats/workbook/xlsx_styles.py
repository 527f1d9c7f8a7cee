"""The cell styles of an .xlsx workbook, and the text whose letters have styles of their own."""

from typing import NamedTuple
from zipfile import ZipFile

from xlrd.formatting import excel_default_palette_b8

from kit.formats.looks import Look, look_of, symbol
from kit.formats.workbook.codes import number_format
from kit.formats.xml import Element, attributes, is_on, read_part, stream

_STRINGS = "xl/sharedStrings.xml"
_WHITE = ({"theme": "0"}, {"indexed": "1"}, {"indexed": "9"}, {"indexed": "64"}, {"indexed": "65"})
_INDEXED = {str(at): bytes(colour).hex() for at, colour in enumerate(excel_default_palette_b8, 8)}


class Run(NamedTuple):
    """A stretch of a cell's text. With no look of its own, it has the cell's."""

    text: str
    look: Look | None


def cell_looks(archive: ZipFile) -> list[Look]:
    """By the number of the style."""
    styles = read_part(archive, "xl/styles.xml")
    codes = {
        int(code.get("numFmtId")): code.get("formatCode", "") for code in styles.iterfind("{*}numFmts/*")
    }
    theme = _theme_colours(archive)
    fonts = {
        at: _font(font, _colour(attributes(font.find("{*}color")), theme))
        for at, font in enumerate(styles.iterfind("{*}fonts/*"))
    }
    fills = {at: _fill(fill, theme) for at, fill in enumerate(styles.iterfind("{*}fills/*"))}
    looks = []
    for style in styles.iterfind("{*}cellXfs/*"):
        font = fonts.get(int(style.get("fontId", 0)), Look())
        code = number_format(int(style.get("numFmtId", 0)), codes)
        fill = fills.get(int(style.get("fillId", 0)), "")
        looks.append(look_of(code, font.font, fill, font.struck, font.ink))
    return looks


def shared_runs(archive: ZipFile) -> dict[str, list[Run]]:
    """The shared strings that are made of runs, by their number."""
    if _STRINGS not in archive.namelist():
        return {}
    if b"rPr" not in archive.read(_STRINGS):  # most workbooks have many strings, and no runs
        return {}
    with archive.open(_STRINGS) as file:
        return {str(at): found for at, text in enumerate(stream(file, "si")) if (found := runs(text))}


def runs(text: Element) -> list[Run]:
    return [
        Run(run.findtext("{*}t", ""), None if (font := run.find("{*}rPr")) is None else _font(font))
        for run in text.iterfind("{*}r")
    ]


def text_of(parts: list[Run], cell: Look) -> tuple[str, bool]:
    """What is left of a cell's text, and whether any was struck out."""
    looks = [(text, look or cell) for text, look in parts]
    kept = "".join(symbol(text, look.font) for text, look in looks if not look.struck)
    return kept.strip(), any(look.struck and text.strip() for text, look in looks)


def _font(font: Element, ink: str = "") -> Look:
    name = attributes(font.find("{*}name")) or attributes(font.find("{*}rFont"))
    struck, italic = is_on(font.find("{*}strike")), is_on(font.find("{*}i"))
    return look_of(font=name.get("val", ""), struck=struck, ink=ink, italic=italic)


def _theme_colours(archive: ZipFile) -> dict[str, str]:
    """By number. Styles count the first two pairs in the other order."""
    scheme = read_part(archive, "xl/theme/theme1.xml").iterfind(".//{*}clrScheme/*/*")
    return {
        str(at ^ 1 if at < 4 else at): colour.get("lastClr") or colour.get("val", "")
        for at, colour in enumerate(scheme)
    }


def _fill(fill: Element, theme: dict[str, str]) -> str:
    pattern = attributes(fill.find("{*}patternFill")).get("patternType", "none")
    if fill.find("{*}gradientFill") is not None:
        return "gradient"
    if pattern != "solid":
        return pattern
    return _colour(attributes(fill.find("*/{*}fgColor")), theme)


def _colour(colour: dict[str, str], theme: dict[str, str]) -> str:
    if colour in _WHITE:
        return ""
    known = theme.get(colour.get("theme", "")) or _INDEXED.get(colour.get("indexed", ""), "")
    return colour.get("rgb", "")[-6:] or " ".join([known, *colour.values()]).strip()  # with its tint
