"""A page as searchable lines with positions. A wide gap ends a line, so one row may have several."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio_alignment

from kit.domain.documents import Box
from kit.domain.names import name_key
from kit.formats.pages import TICK, Page, Word, joined, phrases, rows

_LOOK_ALIKES = str.maketrans("0i1", "oll")
_TICKS = {TICK, *"☑✓✔√"}
_BOXES = {*_TICKS, *"☐□"}
_LETTER = re.compile(r"[^\W_]")
_CAPTIONS = re.compile(r"(?:\([A-Za-z][^()\d]*\) ?)+")
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\bNo)(?<!\bBros)[.!] (?=\W?[A-Z])|(?<=\?) |; |,? (?:but|however),? "
)
_LONG = 12  # letters; in a phrase this long, OCR may have one wrong or lose the spaces around it
_NEAR = 90  # of 100: how similar such a phrase must be


@lru_cache(maxsize=4096)
def search_key(phrase: str) -> str:
    """OCR loses spaces and punctuation, and confuses I, l and 1, so a search ignores all that."""
    return name_key(phrase).translate(_LOOK_ALIKES)


class LinePart(NamedTuple):
    line: int
    start: int  # in the line's text
    end: int


class Form:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._rows = rows([word for word in page.words if word.text not in _BOXES and word.text[0] != "_"])
        self._words = [phrase for row in self._rows for phrase in phrases(row)]
        self.lines = [joined(words) for words in self._words]
        keys = [search_key(line.text) for line in self.lines]
        self._key = "\n".join(keys)
        self._starts = list(accumulate((len(key) + 1 for key in keys), initial=0))
        self._found: dict[str, list[LinePart]] = {}

    def count(self, wanted: Iterable[str]) -> int:
        """How many of the phrases are on the page, even if wrapped over two lines."""
        return sum(search_key(phrase) in self._unwrapped for phrase in wanted)

    def says(self, wanted: Iterable[str]) -> bool:
        """Whether any phrase is on the page. A short one must be whole words: "made are" contains "dear"."""
        return any(
            search_key(phrase) in self._unwrapped
            and (len(search_key(phrase)) >= _LONG or re.search(rf"(?i)\b{re.escape(phrase)}\b", self.prose))
            for phrase in wanted
        )

    def find(self, wanted: Iterable[str], *, whole_words: bool = True) -> Iterator[LinePart]:
        """Every match, phrase by phrase, and from the top of the page for each."""
        for phrase in wanted:
            key = search_key(phrase)
            if key not in self._found:
                self._found[key] = [self._match(start, end) for start, end in self._places(key)]
            for match in self._found[key]:
                is_run_together = self.page.read_by == "ocr" and len(key) >= _LONG
                if not whole_words or is_run_together or _is_whole(self.lines[match.line].text, match):
                    yield match

    def part(self, match: LinePart) -> Word:
        """The matched part of a line, with its own box."""
        line = self.lines[match.line]
        if match.end - match.start == len(line.text):
            return line
        left, right, at = line.left, line.right, 0
        for word in self._words[match.line]:
            letter = (word.right - word.left) / len(word.text)
            if at <= match.start <= at + len(word.text):
                left = word.left + letter * (match.start - at)
            if at <= match.end <= at + len(word.text):
                right = word.left + letter * (match.end - at)
            at += len(word.text) + 1
        return Word(line.text[match.start : match.end], left, line.top, right, line.bottom)

    def whole(self, line: int) -> LinePart:
        return LinePart(line, 0, len(self.lines[line].text))

    def right_of(self, place: Word) -> list[int]:
        """The lines to the right of a place, nearest first.

        One that is out of line, as a date written in a tall box is, counts if no label in the place's own
        column is nearer to it.
        """
        near = self.between(place.top - 2 * place.height, place.bottom + 2 * place.height)
        column = [
            line for at in near if (line := self.lines[at]).left < place.right and line.right > place.left
        ]

        def is_beside(line: Word) -> bool:
            offset = abs(line.middle - place.middle)
            if line.left < place.right - place.height / 2 or offset > 1.1 * max(line.height, place.height):
                return False
            is_nearest = all(abs(line.middle - other.middle) >= offset - 1 for other in column)
            return is_level(line, place) or (line.middle < place.middle and is_nearest)

        return sorted((at for at in near if is_beside(self.lines[at])), key=lambda at: self.lines[at].left)

    def between(self, top: float, bottom: float) -> list[int]:
        """The lines whose middles lie between two heights, in reading order."""
        return [at for at, line in enumerate(self.lines) if top < line.middle < bottom]

    def words_between(self, top: float, bottom: float) -> list[Word]:
        """As `between`, for words and ticks."""
        return [word for word in self.page.words if top < word.middle < bottom]

    @cached_property
    def ticks(self) -> list[Word]:
        return [word for word in self.page.words if word.text in _TICKS]

    @cached_property
    def prose(self) -> str:
        """The page as running text, without the captions that stand under its blanks."""
        return " ".join([word.text for word in self._prose_words])

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """Where each starts and ends in `prose`. A semicolon or a "but" ends one too."""
        edges = [
            0,
            *(edge for stop in _SENTENCE_END.finditer(self.prose) for edge in stop.span()),
            len(self.prose),
        ]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def in_prose(self, start: int, end: int) -> Word:
        """A slice of `prose`, with its box."""
        starts = list(accumulate((len(word.text) + 1 for word in self._prose_words), initial=0))
        words = self._prose_words[bisect_right(starts, start) - 1 : bisect_right(starts, end - 1)]
        return joined(words)._replace(text=self.prose[start:end])

    def box(self, place: Word) -> Box:
        page = self.page
        edges = zip(place[1:], (page.width, page.height) * 2, strict=True)
        left, top, right, bottom = (round(min(max(edge / side, 0), 1), 4) for edge, side in edges)
        return Box(page=page.number, left=left, top=top, right=right, bottom=bottom, turn=page.turn)

    @cached_property
    def _prose_words(self) -> list[Word]:
        kept = (r for r in self._rows if r[0].text[0] != "(" or not _CAPTIONS.fullmatch(joined(r).text))
        return [word for row in kept for word in row]

    @cached_property
    def _unwrapped(self) -> str:
        return self._key.replace("\n", "")

    def _places(self, key: str) -> Iterator[tuple[int, int]]:
        at = self._key.find(key)
        if at < 0 and self.page.read_by == "ocr" and len(self._key) > len(key) >= _LONG:
            near = partial_ratio_alignment(key, self._key, score_cutoff=_NEAR)
            if near and "\n" not in (found := self._key[near.dest_start : near.dest_end].strip("\n")):
                start = self._key.index(found, near.dest_start)
                yield start, start + len(found)
        while at >= 0:
            yield at, at + len(key)
            at = self._key.find(key, at + len(key))

    def _match(self, start: int, end: int) -> LinePart:
        line = bisect_right(self._starts, start) - 1
        letters = _letter_positions(self.lines[line].text)
        offset, last = self._starts[line], len(letters) - 1
        return LinePart(line, letters[min(start - offset, last)], letters[min(end - 1 - offset, last)] + 1)


def is_level(one: Word, other: Word) -> bool:
    """Typed values often sit a little above or below their labels."""
    return abs(one.middle - other.middle) < 0.65 * max(one.height, other.height)


def topmost(places: Sequence[Word]) -> Word | None:
    return min(places, key=lambda place: place.top, default=None)


@lru_cache(maxsize=1024)  # forms repeat their printed lines
def _letter_positions(text: str) -> tuple[int, ...]:
    return tuple(letter.start() for letter in _LETTER.finditer(text)) or (0,)


def _is_whole(text: str, match: LinePart) -> bool:
    """Whether the match is whole words. OCR drops spaces, so a capital after a small letter starts a word."""
    before, after = text[max(match.start - 1, 0) : match.start], text[match.end : match.end + 2]
    starts = not before.isalpha() or (before.islower() and text[match.start].isupper())
    runs_on = after[:1].isalpha() and not (after[:1].isupper() and after[1:].islower())
    return starts and not runs_on and after.lower() not in ("'s", "’s", "(s")
