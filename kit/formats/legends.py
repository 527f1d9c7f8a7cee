"""What a workbook's legend says of its colours: "Red = cancelled", or a sample of the colour."""

import colorsys
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

_ANY = "filled"
_NAMES = {
    **{
        name: name for name in ("red", "pink", "orange", "yellow", "green", "blue", "purple", "grey", "black")
    },
    "gray": "grey",
    "amber": "orange",
    "gold": "yellow",
    "peach": "orange",
    "violet": "purple",
    **dict.fromkeys(("italic", "italics", "italicized", "italicised"), "italic"),
    **dict.fromkeys(("highlighted", "highlight", "shaded", "shading", "colored", "coloured"), _ANY),
}
# People name a colour loosely, so a fill that the legend does not name may be one of these.
_MISTAKEN_FOR = {
    "red": ("pink", "orange"),
    "pink": ("red", "purple"),
    "orange": ("red", "yellow", "pink"),
    "yellow": ("orange",),
    "purple": ("pink",),
    "black": ("grey",),
}
_HUES = ((15, "red"), (43, "orange"), (70, "yellow"), (170, "green"), (255, "blue"), (300, "purple"))
_HUES_OF_PINK = (300, 345)
_COLOUR = "|".join(_NAMES)
_MEANS = (
    r"(?: (?:cells?|rows?|fill|text|font|type|ink|dates?|names?|subs?|vendors?"
    r"|highlight\w*|shading|background|bold|italics?))*"
    r"(?: ?(?:=|:|->|→) ?| [-–—] | (?:means?|indicates?|is|are) )"
)
_ENTRY = re.compile(rf"(?i)(?:\b(?:light|dark) )?\b({_COLOUR})\b{_MEANS}")
_PLAIN_INK = re.compile(r"(?i)\b(?:gr[ae]y|black) (?=italic)")
_LEAD_IN = re.compile(r"(?i)\W*(?:(?:colou?r )?(?:legend|key|note|code)s?\W*)?(?:[\w' ]*\bin )?|.*=.*")
_ANOTHER_ENTRY = re.compile(r"[.,;|] \S+ ?=.*")  # that is no colour's: "expired. X = on file"
_SAYS_LEGEND = r"^\W*(colou?r )?(legend|key|colou?rs?|colou?r codes?)\W*$"
_ROWS_OF_A_LEGEND = 10


class Painted(NamedTuple):
    """One tab. The arrays are indexed by column and then row."""

    title: str
    columns: Sequence[pa.ChunkedArray]
    has_text: npt.NDArray[np.bool_]
    fills: npt.NDArray[np.int16]  # positions in `colours`
    colours: Sequence[str]  # the first stands for no fill
    margin: int  # the empty columns on the left, which the sheet leaves out


class Legend(NamedTuple):
    by_name: dict[str, str]
    by_sample: dict[str, str]  # by the very colour

    def meaning(self, colour: str) -> str | None:
        if colour in self.by_sample:
            return self.by_sample[colour]
        named = {colour_name(sample): text for sample, text in self.by_sample.items()} | self.by_name
        if (name := colour_name(colour)) is None:  # it may be any of them
            return "; ".join(self.by_name.values()) or None
        if name in named:
            return named[name]
        alike = [self.by_name[other] for other in _MISTAKEN_FOR.get(name, ()) if other in self.by_name]
        return "; ".join(alike) or self.by_name.get(_ANY)


def legend_of(tabs: Sequence[Painted]) -> Legend:
    """A legend on one tab serves for all."""
    legend = Legend({}, {})
    for tab in tabs if any(tab.fills.any() for tab in tabs) else ():
        for row, column in _cells_matching(tab, rf"\b({_COLOUR})\b"):
            text = _text(tab, row, column)
            is_label = not colours_explained(text) and tab.has_text[:, row].sum() == 2
            meant = f"{text.strip(' =:')} = {_text(tab, row, column + 1)}" if is_label else text
            legend.by_name.update(colours_explained(meant))
        legend.by_sample.update(_samples(tab))
    return legend


def explained(tab: Painted, legend: Legend) -> Iterator[tuple[tuple[int, int], str, str]]:
    """The row, column, colour and meaning of each filled cell that the legend explains."""
    for number, colour in enumerate(tab.colours):
        if number and (meaning := legend.meaning(colour)):
            columns, rows = np.nonzero((tab.fills == number) & tab.has_text.any(axis=0))
            name = colour_name(colour) or "coloured"
            for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
                yield (row, column - tab.margin), name, meaning


def colours_explained(text: str) -> dict[str, str]:
    """From each colour to its meaning, in a text such as "Red = cancelled, yellow = expiring"."""
    lead_in, *entries = _ENTRY.split(_PLAIN_INK.sub("", " ".join(text[:2_000].split())))
    if not _LEAD_IN.fullmatch(lead_in):
        return {}
    meanings = (_ANOTHER_ENTRY.sub("", meaning).strip(" ,;|/.)") for meaning in entries[1::2])
    pairs = zip(entries[::2], meanings, strict=True)
    return {_NAMES[colour.lower()]: meaning for colour, meaning in pairs if meaning}


def colour_name(colour: str) -> str | None:
    """`colour` begins with six hexadecimal digits, or is a web page's name for it."""
    if not re.match("[0-9a-f]{6}", colour):
        return next((name for word, name in _NAMES.items() if word in colour), None)
    hue, saturation, value = colorsys.rgb_to_hsv(*(part / 255 for part in bytes.fromhex(colour[:6])))
    if saturation < 0.06 or value < 0.2:
        return "black" if value < 0.2 else "grey"
    if _HUES_OF_PINK[0] <= hue * 360 < _HUES_OF_PINK[1]:
        return "pink"
    return next((name for below, name in _HUES if hue * 360 < below), "red")


def _samples(tab: Painted) -> Iterator[tuple[str, str]]:
    """A text with a sample to its left, or on it. It stands under the word "Legend", or by itself."""
    alone = tab.has_text & (tab.has_text.sum(axis=0) == 1)
    in_legend = np.full(tab.has_text.shape, bool(re.match(_SAYS_LEGEND, tab.title, re.IGNORECASE)))
    for row, column in _cells_matching(tab, _SAYS_LEGEND):
        in_legend[column:, row] = in_legend[column : column + 2, row : row + _ROWS_OF_A_LEGEND] = True
    last_record = max(np.flatnonzero(tab.has_text.sum(axis=0) > 2), default=len(tab.has_text[0]))
    for column, row in np.argwhere(tab.has_text & (in_legend | alone)).tolist():
        own, left = tab.fills[column, row], column and tab.fills[column - 1, row]
        if left and left != own and not tab.has_text[column - 1, row]:
            own = left
        elif not (in_legend[column, row] or row > last_record + 1):
            continue  # a title or a caption, on its band
        text = _text(tab, row, column).lstrip("= ")
        is_a_label = text.lower() in _NAMES or re.match(_SAYS_LEGEND, text, re.IGNORECASE)
        if own and not is_a_label:
            yield tab.colours[own], "; ".join(colours_explained(text).values()) or text


def _cells_matching(tab: Painted, pattern: str) -> Iterator[tuple[int, int]]:
    for at, column in enumerate(tab.columns):
        found = pc.match_substring_regex(column, pattern, ignore_case=True)
        yield from ((row, at) for row in pc.indices_nonzero(found).to_pylist())


def _text(tab: Painted, row: int, column: int) -> str:
    return str(tab.columns[column][row].as_py()).strip() if column < len(tab.columns) else ""
