"""Finding a value in running text: dates by value, references and names exactly, nothing fuzzily."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from kit.domain.names import DASHES, looks_like_a_reference, ref_key
from kit.text.dates import DateOrder, WrittenDate, date_order, parse_date

_TOKEN = re.compile(rf"[^\W_]+(?:[-_/.{DASHES}][^\W_]+)*")
_DATE_WORD = re.compile(rf"[^\W_]+(?:[-/.:{DASHES}][^\W_]+)*")
_PART = re.compile(r"[^/–—]+")
_ORDINAL = re.compile(r"(?i)\d+(?:st|nd|rd|th)")
_WORDS_IN_A_DATE = 4  # "3rd of March 2027"


class Span(NamedTuple):
    """Where a value starts in the text as sent, and how many characters long it is."""

    line: int
    column: int
    length: int


class Passage:
    """Some lines of a document, by number. A value may wrap from one to the next."""

    def __init__(self, lines: Mapping[int, str], order: DateOrder | None = None) -> None:
        self._numbers = list(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines.values())]
        self._order = order
        self.text = "\n".join(lines.values())

    def __bool__(self) -> bool:
        return any(map(str.isalnum, self.text))

    def find_reference(self, reference: str) -> Span | None:
        return self._tokens.get(ref_key(reference))

    def find_words(self, words: str) -> Span | None:
        if not any(map(str.isalnum, words)):
            return None
        pattern = r"\s+".join(map(re.escape, words.split()))
        found = re.search(rf"(?<!\w)(?<!\w-){pattern}(?!-?\w)", self.text, re.IGNORECASE)
        return self._span(*found.span()) if found else None

    def find_date(self, day: date) -> Span | None:
        """A date written without its year counts if the passage has that year elsewhere."""
        order = date_order((written for written, _, _ in self._dates), self._order)
        dated = {written.read(order): self._span(*place) for written, *place in reversed(self._dates)}
        if day in dated or not any(other and other.year == day.year for other in dated):
            return dated.get(day)
        for start, end in self._word_runs():
            words = self.text[start:end]
            named = re.search("[A-Za-z]{3}", words) and parse_date(f"{words} {day.year}") == (day, day)
            if named and not self._in_a_date(start, end):
                return self._span(start, end)
        return None

    @cached_property
    def _tokens(self) -> dict[str, Span]:
        tokens: dict[str, Span] = {}
        for token in _TOKEN.finditer(self.text):
            if token[0].isdecimal() and self._in_a_date(*token.span()):
                continue
            # In "CI-1/CI-2" and "CI-1—the waiver", a part stands alone if it has letters and digits.
            parts = _PART.finditer(self.text, *token.span())
            for found in (token, *(part for part in parts if looks_like_a_reference(part[0]))):
                tokens.setdefault(ref_key(found[0]), self._span(*found.span()))
        return tokens

    @cached_property
    def _dates(self) -> list[tuple[WrittenDate, int, int]]:
        runs = ((self.text[start:end], start, end) for start, end in self._word_runs())
        return [
            (written, start, end)
            for words, start, end in runs
            # Five digits alone would pass for a spreadsheet's day number.
            if len(words) > 5 and re.search(r"\d\dZ?$", words) and any(written := parse_date(words))
        ]

    def _word_runs(self) -> Iterator[tuple[int, int]]:
        words = [word.span() for word in _DATE_WORD.finditer(self.text)]
        for first, (start, _) in enumerate(words):
            for _, end in words[first : first + _WORDS_IN_A_DATE]:
                yield start, end

    def _span(self, start: int, end: int) -> Span:
        at = bisect_right(self._starts, start) - 1
        return Span(self._numbers[at], start - self._starts[at], end - start)

    def _in_a_date(self, start: int, end: int) -> bool:
        return any(start < last and first < end for _, first, last in self._dates)


def references_in(text: str) -> dict[str, str]:
    """Each token that could be a reference, by its `ref_key`: it has a digit, and is no date."""
    tokens = dict.fromkeys(_TOKEN.findall(text))
    return {ref_key(token): token for token in tokens if _could_be_reference(token)}


def _could_be_reference(token: str) -> bool:
    if token.isdecimal():
        return len(token) > 2
    return any(map(str.isdecimal, token)) and not _ORDINAL.fullmatch(token) and not any(parse_date(token))
