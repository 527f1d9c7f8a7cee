"""Printed lines of words, whether from a text file or a PDF, and the phrases that wide gaps leave in them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from kit.formats.pages import Page, Word, joined, rows
from kit.formats.text import split_lines

_WORD = re.compile(r"\S+")
_FIGURE = re.compile(r"[-(]?[$€£]?[-(]?\.?\d[\d,./-]*\)?(?:CR)?")
_AMOUNT = re.compile(r"[-(]?[$€£]?[-(]?(?:[\d,.]*[.,]\d\d|\d{1,3}(?:,\d{3})+)[-)]?(?:CR)?")
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}")
_RULE = re.compile(r"[-=_─━═—+*]+")
_SIGNS = ("$", "€", "£")
# The widest space of a proportional font, as a share of its height and of its average letter.
_SPACE_TO_HEIGHT, _SPACE_TO_LETTER = 0.36, 0.7


class Gap(NamedTuple):
    before: Word
    after: Word
    separates_cells: bool  # it is wider than a space, or beside an amount or a date


class PrintedLine:
    """One printed line. Positions are points in a PDF; in a text file a letter is 1 wide and 1 high."""

    def __init__(self, words: Sequence[Word], page: int) -> None:
        self.words = list(_with_signs_attached(words))
        self.page = page
        self.text = " ".join(word.text for word in self.words)
        self._letter_widths = [(word.right - word.left) / len(word.text) for word in words]

    @cached_property
    def space(self) -> float:
        """The widest gap that is only a space between words."""
        widths = self._letter_widths
        if max(widths) < 1.02 * min(widths):  # a monospaced font
            return 1.3 * widths[0]
        height = median(word.height for word in self.words)
        return max(_SPACE_TO_HEIGHT * height, _SPACE_TO_LETTER * median(widths))

    @cached_property
    def runs(self) -> list[list[Word]]:
        """The words of each phrase."""
        runs = [self.words[:1]] if self.words else []
        for before, word in pairwise(self.words):
            if word.left - before.right > self.space:
                runs.append([])
            runs[-1].append(word)
        return runs

    @cached_property
    def phrases(self) -> list[Word]:
        return list(map(joined, self.runs))

    @cached_property
    def gaps(self) -> list[Gap]:
        return [
            Gap(before, after, after.left - before.right > self.space or is_value(before) or is_value(after))
            for before, after in pairwise(self.words)
        ]

    @cached_property
    def middle(self) -> float:
        return median(word.middle for word in self.words)

    @cached_property
    def box(self) -> Word:
        return joined(self.words)

    @property
    def is_rule(self) -> bool:
        """Whether it is a ruled line, such as "-----" or "====="."""
        return len(self.text) > 2 and bool(_RULE.fullmatch(self.text.replace(" ", "")))

    @property
    def has_figures(self) -> bool:
        return any(map(is_figure, self.words))


def text_lines(text: str) -> Iterator[PrintedLine]:
    page = 1
    for at, line in enumerate(split_lines(text)):
        page += "\f" in line
        found = _WORD.finditer(line.replace("\f", "").replace("\x1a", "").expandtabs())
        yield PrintedLine([Word(word[0], word.start(), at, word.end(), at + 1) for word in found], page)


def page_lines(pages: Iterable[Page]) -> Iterator[PrintedLine]:
    return (PrintedLine(list(_once_each(words)), page.number) for page in pages for words in rows(page.words))


def is_figure(word: Word) -> bool:
    return bool(_FIGURE.fullmatch(word.text))


def is_amount(word: Word) -> bool:
    return bool(_AMOUNT.fullmatch(word.text))


def is_date(word: Word) -> bool:
    return bool(_DATE.fullmatch(word.text))


def is_value(word: Word) -> bool:
    return is_amount(word) or is_date(word)


def overlap(one: Word, other: Word) -> bool:
    return one.left < other.right and other.left < one.right


def _once_each(words: Sequence[Word]) -> Iterator[Word]:
    """Some printers make bold by printing a word twice."""
    yield words[0]
    yield from (
        word for before, word in pairwise(words) if word.text != before.text or not overlap(before, word)
    )


def _with_signs_attached(words: Sequence[Word]) -> Iterator[Word]:
    """An accounting format puts the currency sign at the far left of its number."""
    sign = None
    for word in words:
        if sign and is_figure(word):
            word = word._replace(text=sign.text + word.text, left=sign.left)
        elif sign:
            yield sign
        sign = word if word.text in _SIGNS else None
        if not sign:
            yield word
    if sign:
        yield sign
