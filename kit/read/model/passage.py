"""Grounding: a model's value is used only if it is found in the text that was sent.

Dates are found by value, references and names by their letters, and nothing fuzzily.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, TypeVar

from kit.domain.names import ANY_DASH, DASHES, looks_like_a_reference, ref_key
from kit.read.model.reply import UNKNOWN
from kit.text.dates import FileOrder, date_order, dates_in, dates_on_a_form, days_without_year, parse_date
from kit.text.masking import MASK

_TOKEN = re.compile(rf"[^\W_]+(?:[-_/.{DASHES}][^\W_]+)*")
_PART = re.compile(r"[^/–—]+")
_ORDINAL = re.compile(r"(?i)\d+(?:st|nd|rd|th)")

Kept = TypeVar("Kept")


class Position(NamedTuple):
    """Where a value starts in the text as sent, and how many characters long it is."""

    line: int
    column: int
    length: int


class Passage:
    """Some lines of a document, by number. A value may wrap from one to the next."""

    _BETWEEN_LINES = "\n"

    def __init__(self, lines: Mapping[int, str], order: FileOrder | None = None) -> None:
        self._numbers = list(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines.values())]
        self._order = order
        self.text = self._BETWEEN_LINES.join(lines.values())
        self._plain = ANY_DASH.sub("-", self.text)

    def __bool__(self) -> bool:
        return any(map(str.isalnum, self.text))

    def find_reference(self, reference: str) -> Position | None:
        return self._tokens.get(ref_key(reference))

    def find_words(self, words: str) -> Position | None:
        """Whatever their case and spacing, since OCR loses spaces. What was masked is never a value."""
        if MASK in words or not any(map(str.isalnum, words)):
            return None
        pattern = self._pattern(words.replace("’", "'"))
        found = re.search(rf"(?<!\w)(?<!\w-){pattern}(?!-?\w)", self.text.replace("’", "'"), re.IGNORECASE)
        return self._position(*found.span()) if found else None

    def find_date(self, day: date) -> Position | None:
        return next((position for written, position in self.dates if written == day), None)

    def find_day_and_month(self, day: date) -> Position | None:
        """A date written without its year counts if the passage has that year elsewhere."""
        if all(other.year != day.year for other, _ in self.dates):
            return None
        days = days_without_year(self._plain, day.year)
        return next((self._position(start, end) for written, start, end in days if written == day), None)

    def words_at(self, position: Position) -> str:
        start = self._starts[self._numbers.index(position.line)] + position.column
        return " ".join(self.text[start : start + position.length].split())

    @cached_property
    def dates(self) -> list[tuple[date, Position]]:
        """Except those that could be either of two days."""
        found = list(dates_in(self._plain))
        order = date_order((one.value for one in found), self._order)
        return [(day, self._position(one.start, one.end)) for one in found if (day := one.value.read(order))]

    @cached_property
    def _tokens(self) -> dict[str, Position]:
        in_dates = {at for one in dates_in(self._plain) for at in range(one.start, one.end)}
        tokens: dict[str, Position] = {}
        for token in _TOKEN.finditer(self.text):
            if token[0].isdecimal() and token.start() in in_dates:
                continue
            # In "CI-1/CI-2" and "CI-1—the waiver", a part stands alone if it has letters and digits.
            parts = _PART.finditer(self.text, *token.span())
            for found in (token, *(part for part in parts if looks_like_a_reference(part[0]))):
                tokens.setdefault(ref_key(found[0]), self._position(*found.span()))
        return tokens

    def _pattern(self, words: str) -> str:
        return r"\s*".join(map(re.escape, words.split()))

    def _position(self, start: int, end: int) -> Position:
        at = bisect_right(self._starts, start) - 1
        return Position(self._numbers[at], start - self._starts[at], end - start)


class FormPassage(Passage):
    """A form's lines. One line and the next may be in different boxes, so nothing wraps."""

    _BETWEEN_LINES = "\0"

    @cached_property
    def dates(self) -> list[tuple[date, Position]]:
        return [(day, self._position(start, end)) for day, start, end in dates_on_a_form(self._plain)]

    def _pattern(self, words: str) -> str:
        """OCR loses punctuation too."""
        return r"[^\w\0]*".join(re.findall(r"\w+", words))


@dataclass
class Sieve:
    """Lets through the values of a reply that are found, and lists those that are not."""

    left_out: list[str] = field(default_factory=list)  # such as "an amount"

    def keep(self, what: str, given: str | None, find: Callable[[str], Kept | None]) -> Kept | None:
        if not given or given == UNKNOWN:
            return None
        if (found := find(given)) is None:
            self.leave_out(what)
        return found

    def leave_out(self, what: str) -> None:
        if what not in self.left_out:
            self.left_out.append(what)


def references_in(text: str) -> dict[str, str]:
    """Each token that could be a reference, by its `ref_key`: it has a digit, and is no date."""
    tokens = dict.fromkeys(_TOKEN.findall(text))
    return {ref_key(token): token for token in tokens if _could_be_reference(token)}


def _could_be_reference(token: str) -> bool:
    if token.isdecimal():
        return len(token) > 2
    return any(map(str.isdecimal, token)) and not _ORDINAL.fullmatch(token) and not any(parse_date(token))
