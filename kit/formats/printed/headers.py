"""Finding the header of a printed table, which may take up to three lines."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from kit.formats.pages import Word, joined
from kit.formats.printed.lines import PrintedLine, overlap
from kit.formats.sheet import IsHeader

_MOST_LINES, _MOST_WORDS = 3, 150
# Words that often end a column's name. A line of them under a header is its second line, not a record.
_ENDINGS = {"#", "amount", "amt", "code", "date", "due", "id", "name", "number", "reason"}


class PrintedHeader(NamedTuple):
    start: int  # the position of its first line
    lines: Sequence[PrintedLine]
    underline: PrintedLine | None
    groups: Sequence[Word]  # names over several columns, such as "Insurance Expiration"

    @property
    def stop(self) -> int:
        return self.start + len(self.lines)

    @property
    def runs(self) -> list[list[Word]]:
        """The words of each phrase that names one column."""
        return [run for line in self.lines for run in line.runs if joined(run) not in self.groups]

    @property
    def words(self) -> list[Word]:
        return [word for run in self.runs for word in run]

    @property
    def key(self) -> tuple[tuple[str, int], ...]:
        """Equal for headers with the same words at the same positions, as on each page of a report."""
        return tuple((word.text, round(word.left)) for word in self.words)


def header_at(lines: Sequence[PrintedLine], at: int, is_header: IsHeader) -> PrintedHeader | None:
    """The header that includes this line, if there seems to be one. `Columns` then finds its names."""
    line = lines[at]
    if not 2 <= len(line.words) <= _MOST_WORDS or _has_values(line):
        return None
    start, stop = at, at + 1
    while stop - start < _MOST_LINES and _continues(lines, start, stop, is_header):
        stop += 1
    if sum(len(part.words) for part in lines[start:stop]) < 3:
        return None
    if not _names_columns(lines[start:stop], is_header) or _is_title(
        line, lines[start + 1 : stop], is_header
    ):
        return None
    while stop - start < _MOST_LINES and start and _extends_header(lines[start - 1], lines[start:stop]):
        if _is_title(lines[start - 1], lines[start:stop], is_header):
            break
        start -= 1
    underlined = stop < len(lines) and lines[stop].is_rule and len(lines[stop].words) > 2
    return PrintedHeader(
        start, lines[start:stop], lines[stop] if underlined else None, _groups(lines[start:stop])
    )


def stacked(words: Sequence[Word]) -> list[Word]:
    """The words from left to right, with those above one another joined: "Hold" over "Date" is one."""
    stacks: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.left):
        if not stacks or word.left >= max(other.right for other in stacks[-1]):
            stacks.append([])
        stacks[-1].append(word)
    return [joined(sorted(stack, key=words.index)) for stack in stacks]


def _is_title(line: PrintedLine, below: Sequence[PrintedLine], is_header: IsHeader) -> bool:
    """A title is several words at the margin, above lines that are a header by themselves."""
    if not below or len(line.runs[0]) < 2:
        return False
    at_margin = line.box.left < min(part.phrases[0].right for part in below)
    return at_margin and not _ends_a_name(below[0].words[0]) and _names_columns(below, is_header)


def _groups(lines: Sequence[PrintedLine]) -> list[Word]:
    """The phrases of the top line that reach over several names, or stand over names that repeat."""
    names = stacked([phrase for line in lines[1:] for phrase in line.phrases])
    pairs = list(pairwise(name.text for name in names))
    repeated = [name for name, pair in zip(names, pairs, strict=False) if pairs.count(pair) > 1]
    if repeated and not any(map(_ends_a_name, repeated)):  # as in Cond, Uncond, Cond, Uncond
        return [
            top for top in lines[0].phrases if top.right > repeated[0].left and top.left < names[-1].right
        ]

    def lines_up(word: Word) -> bool:
        return any(min(abs(word.left - name.left), abs(word.right - name.right)) < 0.5 for name in names)

    return [
        top
        for top, run in zip(lines[0].phrases, lines[0].runs, strict=True)
        if sum(overlap(top, name) for name in names) > 1 and not all(map(lines_up, run))
    ]


def _has_values(line: PrintedLine) -> bool:
    """Whether it is mostly amounts and dates, or has a form's labels. A heading may still be "1099"."""
    figures = sum(word.text[-1].isdigit() and not word.text[0].isalpha() for word in line.words)
    labels = sum(word.text.endswith(":") for word in line.words)
    is_all_labels = all(phrase.text.endswith(":") for phrase in line.phrases)
    return figures * 2 >= len(line.phrases) or (labels > 0 and not is_all_labels)


def _names_columns(lines: Sequence[PrintedLine], is_header: IsHeader) -> bool:
    """Whether these lines are a header. Narrow columns are a space apart, so words are tried singly too."""
    names = stacked([phrase for line in lines for phrase in line.phrases])
    if len(names) < 2:
        return False
    words = stacked([word for line in lines for word in line.words])
    pairs = [f"{first.text} {second.text}" for first, second in pairwise(words)]
    return is_header([name.text for name in names]) or is_header([*(word.text for word in words), *pairs])


def _continues(lines: Sequence[PrintedLine], start: int, stop: int, is_header: IsHeader) -> bool:
    """Whether the line below is more of the header, and not the first record."""
    if stop == len(lines) or not _extends_header(lines[stop], lines[start:stop]):
        return False
    below = lines[stop]
    return (
        below.box.top < lines[stop - 1].box.middle + 0.1 * below.box.height
        or any(line.is_rule for line in lines[stop + 1 : stop + 2])
        or any(all(map(_ends_a_name, run)) for run in below.runs)
        or _names_columns([below], is_header)
        or not _names_columns(lines[start:stop], is_header)
    )


def _ends_a_name(word: Word) -> bool:
    return word.text == "No." or word.text.lower().rstrip(".") in _ENDINGS


def _extends_header(line: PrintedLine, header: Sequence[PrintedLine]) -> bool:
    """Whether a line just above or below a header holds parts of its column names."""
    if not 0 < len(line.words) <= _MOST_WORDS:
        return False
    if line.is_rule or line.has_figures or ":" in line.text or line.page != header[0].page:
        return False
    gap = max(line.box.top - header[-1].box.bottom, header[0].box.top - line.box.bottom)
    if gap > 0.6 * line.box.height:
        return False
    names = stacked([phrase for part in header for phrase in part.phrases])
    if len(line.phrases) == 1 and (len(line.words) > 2 or line.box.left < names[0].right):
        return False
    return all(sum(overlap(word, name) for name in names) <= 1 for word in line.words)
