"""The text of a PDF or picture, line by line as it stands on the page."""

import re
from collections.abc import Sequence
from itertools import groupby

from kit.errors import UnreadableError
from kit.formats.pages import Page, Word, joined, phrases, rows
from kit.formats.scans import read_pages
from kit.formats.text import PAGE_BREAK, SourceText

Line = list[Sequence[Word]]  # its phrases

_GUTTER = 12  # points
_MARGIN = 0.06  # of the page's height
_PAGE_NUMBER = re.compile(r"\bpage \d+ ?(?:of|/) ?\d+\b", re.IGNORECASE)
_PRINT_STAMP = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4},? \d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?", re.IGNORECASE)


def pages_text(name: str, data: bytes) -> SourceText:
    pages = read_pages(data)
    if not any(page.words for page in pages):
        raise UnreadableError(
            "No text was found in this file, even by text recognition. If it is a scan, scan it again more "
            "clearly, or use the file that it was printed from."
        )
    text = f"\n{PAGE_BREAK}".join("\n".join(_lines(page)) for page in pages)
    return SourceText(name, text, tuple(page.number for page in pages if page.read_by == "ocr"))


def _lines(page: Page) -> list[str]:
    lines = [phrases(_as_seen(row)) for row in rows(page.words)]
    ends = (0, len(lines) - 1)
    lines = [line for at, line in enumerate(lines) if at not in ends or not _is_added_by_printer(line, page)]
    # Two spaces divide a label from its value.
    return ["  ".join(joined(phrase).text for phrase in line) for line in _by_column(lines, page)]


def _by_column(lines: list[Line], page: Page) -> list[Line]:
    """Puts a two-column form in reading order. Only the PDF's drawing order shows what that is."""
    labelled = (
        [phrase for phrase in line if any(word.text.endswith(":") for word in phrase)] for line in lines
    )
    second_labels = [found[1][0].left for found in labelled if len(found) > 1]
    if len(second_labels) < 2:
        return lines
    gutter, drawn = min(second_labels) - _GUTTER, {word: at for at, word in enumerate(page.words)}
    halves = [
        list(half) for line in lines for _, half in groupby(line, lambda phrase: phrase[0].left > gutter)
    ]
    return sorted(halves, key=lambda half: drawn[half[0][0]])


def _as_seen(row: Sequence[Word]) -> Sequence[Word]:
    """Without underscores that were typed over, or the second copy of a word printed twice for bold."""
    seen: list[Word] = []
    for word in row:
        if word.text.startswith("__") and any(
            other is not word and word.left < other.centre < word.right for other in row
        ):
            continue
        if not (seen and seen[-1].text == word.text and word.left < seen[-1].centre):
            seen.append(word)
    return seen or row


def _is_added_by_printer(line: Line, page: Page) -> bool:
    """A page number, or the time and address that a browser puts in the margin."""
    parts = [joined(phrase) for phrase in line]
    if any(_PAGE_NUMBER.search(part.text) for part in parts):
        return True
    in_margin = not _MARGIN < parts[0].middle / page.height < 1 - _MARGIN
    if not in_margin or parts[0].text.endswith(":"):
        return False
    count = re.compile(rf"{page.number}(?:/| of )\d+")
    return any(count.fullmatch(part.text) or _PRINT_STAMP.fullmatch(part.text) for part in parts)
