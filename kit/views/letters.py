"""A letter's lines, with the words that gave each value marked."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from kit.domain.letters import Letter, LetterReading
from kit.domain.names import with_hyphens

LABELS = {
    "payee_name": "Payee",
    "project": "Job",
    "project_number": "Job number",
    "application_ref": "Invoice",
    "hold_set_on": "Hold date",
    "amount_held": "Amount held",
}
REASON = "Reason"


class Piece(NamedTuple):
    text: str
    label: str | None  # the value that these words gave


def marked_lines(letter: Letter) -> list[tuple[int, list[Piece]]]:
    """The lines that are not blank, by number. A value inside a reason's sentence keeps its own mark."""
    lines = [with_hyphens(line).replace("’", "'") for line in letter.lines]
    text, starts = "\n".join(lines), [0, *accumulate(len(line) + 1 for line in lines)]
    labels: list[str | None] = [None] * len(text)
    for label, words, line in _places(letter.reading):
        if not 1 <= line <= len(lines):
            continue
        pattern = re.compile(r"[\s>]+".join(map(re.escape, (words or "").split())), re.IGNORECASE)
        found = pattern.search(text, starts[line - 1]) if words else None
        start, end = found.span() if found else (starts[line - 1], starts[line] - 1)
        if found or label == REASON or not words:
            labels[start:end] = [label] * (end - start)
    return [
        (number, _pieces(line, labels[start : start + len(line)]))
        for number, (line, start) in enumerate(zip(lines, starts, strict=False), 1)
        if line.strip()
    ]


def _pieces(line: str, labels: list[str | None]) -> list[Piece]:
    runs = groupby(zip(line, labels, strict=True), lambda pair: pair[1])
    return [Piece("".join(character for character, _ in run), label) for label, run in runs]


def _places(reading: LetterReading) -> Iterator[tuple[str, str | None, int]]:
    """A label, its words if they are known, and their line. Later ones are drawn over earlier ones."""
    for hold in reading.holds:
        yield from ((REASON, reason.words, reason.line) for reason in hold.reasons if reason.line)
    for hold in reading.holds:
        yield from ((LABELS[name], *quote) for name, quote in hold.quotes.items())
    if payment := reading.itemised:
        yield from ((REASON, None, line) for item in payment.items for line in item.lines.values())
        for name in payment.lines.keys() & LABELS.keys():
            value = getattr(payment, name)
            yield LABELS[name], value if isinstance(value, str) else None, payment.lines[name]
