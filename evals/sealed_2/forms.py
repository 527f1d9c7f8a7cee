"""Fills in a form from its layout file, and saves it as a PDF.

A layout has one instruction on each line. Places are in points from the page's top left corner.

    page WIDTH HEIGHT
    dates FORMAT                     how the form's dates are typed, such as {0:%m/%d/%Y}
    grid X X ... / Y Y ...           ruled lines; a single Y gives one line across
    print Y STYLE X words ~ X words  the form's own text; | starts a new line
    fill Y STYLE X words ~ X words   what somebody typed in; a field, in a PDF form
    wrap Y STYLE X LETTERS words     a paragraph of that many letters to a line
    sign Y X                         a signature

A style is a size, and b for bold, t for Times or c for Courier. Words may name values, as in {party}, and
are left out if one of those is None. An indented line continues the line above.
"""

import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from math import sin
from typing import NamedTuple

from evals.datasets.invented.saved_as import Field, pdf_of

FONTS = {"": "Helvetica", "b": "Helvetica-Bold", "t": "Times-Roman", "c": "Courier"}
_LINE_SPACING = 1.3
_VALUE = re.compile(r"\{([a-z]\w*)")

Values = Mapping[str, object]
Line = tuple[float, float, float, float]


class Text(NamedTuple):
    left: float
    baseline: float
    words: str
    size: float
    font: str


@dataclass
class Page:
    size: tuple[int, int] = (612, 792)
    lines: list[Line] = field(default_factory=list)
    printed: list[Text] = field(default_factory=list)
    typed: list[Text] = field(default_factory=list)


@dataclass(frozen=True)
class Layout:
    name: str
    source: str

    @property
    def kind(self) -> str:
        return self.name.partition("-")[0]

    @property
    def has_fields(self) -> bool:
        """A form whose party is merged into a paragraph comes from a word processor, and has no fields."""
        return any(line.startswith("fill") and "{party" in line for line in self._instructions())

    def shows(self, value: str) -> bool:
        return value in _VALUE.findall(self.source)

    def filled(self, values: Values) -> Page:
        page = Page()
        for instruction in self._instructions():
            match instruction.split(" "):
                case ["page", width, height]:
                    page.size = (int(width), int(height))
                case ["dates", *words]:
                    values = with_dates_typed(values, " ".join(words))
                case ["grid", *places]:
                    page.lines += _grid(" ".join(places))
                case ["sign", y, x]:
                    page.lines += _signature(float(x), float(y))
                case ["print" | "fill" as verb, y, style, *words]:
                    texts = page.printed if verb == "print" else page.typed
                    for cell in " ".join(words).split(" ~ "):
                        x, _, template = cell.partition(" ")
                        texts += _texts(x, y, style, _merged(template, values).split("|"))
                case ["wrap", y, style, x, letters, *words]:
                    paragraph = _merged(" ".join(words), values)
                    page.printed += _texts(x, y, style, textwrap.wrap(paragraph, int(letters)))
                case _:
                    raise ValueError(f"{self.name}: unknown instruction: {instruction}")
        return page

    def _instructions(self) -> list[str]:
        return [line for line in re.sub(r"\n +", " ", self.source).splitlines() if line]


def with_dates_typed(values: Values, style: str) -> dict[str, object]:
    return {name: style.format(value) if isinstance(value, date) else value for name, value in values.items()}


def as_text_pdf(page: Page) -> bytes:
    """The form's own text is drawn first and the values last, as form software does."""
    commands = _commands(page, page.printed + page.typed)
    return pdf_of([commands], page_size=page.size, fonts=tuple(FONTS.values()))


def as_form_pdf(page: Page) -> bytes:
    """The values are only in the fields."""
    fields = []
    for left, baseline, words, size, _ in page.typed:
        bottom, right = page.size[1] - baseline - 3, left + size * (0.62 * len(words) + 0.5)
        fields.append(Field(words, (left - 2, bottom, right, bottom + size + 3), size))
    commands = _commands(page, page.printed)
    return pdf_of([commands], page_size=page.size, fonts=tuple(FONTS.values()), fields=fields)


def _commands(page: Page, texts: list[Text]) -> bytes:
    height = page.size[1]
    commands = [f"{a:.1f} {height - b:.1f} m {c:.1f} {height - d:.1f} l S" for a, b, c, d in page.lines]
    for left, baseline, words, size, font in texts:
        place = f"/F{list(FONTS).index(font) + 1} {size} Tf {left:.1f} {height - baseline:.1f} Td"
        commands.append(f"BT {place} <{words.encode('cp1252').hex()}> Tj ET")
    return "\n".join(["0.6 w", *commands]).encode()


def _merged(template: str, values: Values) -> str:
    missing = any(values[name] is None for name in _VALUE.findall(template))
    return "" if missing else template.format_map(values)


def _texts(x: str, y: str, style: str, lines: list[str]) -> Iterator[Text]:
    font = style.lstrip("0123456789.")
    size = float(style.removesuffix(font))
    for at, words in enumerate(lines):
        if words:
            yield Text(float(x), float(y) + at * size * _LINE_SPACING, words, size, font)


def _grid(places: str) -> list[Line]:
    xs, ys = ([float(place) for place in half.split()] for half in places.split("/"))
    down = [(x, ys[0], x, ys[-1]) for x in xs if len(ys) > 1]
    return [*((xs[0], y, xs[-1], y) for y in ys), *down]


def _signature(x: float, y: float) -> list[Line]:
    points = [(x + at + 5 * sin(at / 2), y - 5 + 6 * sin(at / 2 + 1.4) * sin(at / 13)) for at in range(90)]
    return [(*points[at - 1], *points[at]) for at in range(1, len(points))]
