"""A page as words with their boxes, whether they come from a text layer, form fields or OCR."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Literal, NamedTuple

Progress = Callable[[str, int, int], None]  # what is going on, how many are done, out of how many

TICK = "☒"  # the word for a ticked box


class Word(NamedTuple):
    """The box is in points from the top left of the upright page."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        """Vertical, where `centre` is horizontal."""
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


class Page(NamedTuple):
    number: int  # from 1
    width: float
    height: float
    words: Sequence[Word]
    read_by: Literal["text", "ocr"] = "text"
    is_scan: bool = False  # a picture with no text, or with no more than a stamp
    turn: float = 0  # degrees to rotate the page's picture anticlockwise to make it upright


def joined(words: Sequence[Word]) -> Word:
    """Several words as one, in a box around them all."""
    if len(words) == 1:
        return words[0]
    texts, lefts, tops, rights, bottoms = zip(*words, strict=True)
    return Word(" ".join(texts), min(lefts), min(tops), max(rights), max(bottoms))


def rows(words: Iterable[Word]) -> list[list[Word]]:
    """The words as a person reads them: rows from the top, each from the left."""
    found: list[list[Word]] = []
    level, size = float("-inf"), 0.0  # of the present row's first word
    for word in sorted(words, key=attrgetter("middle")):
        middle, height = word.middle, word.bottom - word.top
        if middle - level > 0.45 * min(size, height):
            found.append([])
            level, size = middle, height
        found[-1].append(word)
    for row in found:
        row.sort(key=attrgetter("left"))
    return found


def phrases(row: Sequence[Word]) -> list[Sequence[Word]]:
    """A row, divided wherever a gap is much wider than a space."""
    starts = [
        at
        for at, (before, word) in enumerate(pairwise(row), 1)
        if word.left - before.right > 0.9 * (before.bottom - before.top)
    ]
    return [row[start:end] for start, end in pairwise([0, *starts, len(row)])]


def laid_out(text: str) -> Page:
    """Text without positions, such as a Word document's, as a page. " | " separates a table's cells."""
    letter, line_height, column = 5, 10, 400
    words = []
    lines = text.split("\n")
    for row, line in enumerate(lines):
        top = row * line_height * 1.2
        for at, cell in enumerate(line.split(" | ")):
            for word in re.finditer(r"[^\s_]+", cell):
                left, right = (at * column + letter * edge for edge in word.span())
                words.append(Word(word[0], left, top, right, top + line_height))
    return Page(1, max((word.right for word in words), default=column), len(lines) * line_height * 1.2, words)
