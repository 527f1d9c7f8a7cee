"""Finds the edges of a printed table's columns, and splits lines at them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf

from kit.formats.pages import Word, joined
from kit.formats.printed.headers import PrintedHeader, stacked
from kit.formats.printed.lines import Gap, PrintedLine, is_amount, is_date, is_figure, is_value, overlap

Cells = dict[int, Word]  # by column

_TOTAL = re.compile(r"\b(?:sub-?)?totals?\b", re.IGNORECASE)
_LABEL = re.compile(r"[^\d:]{1,30}:(?: |$)")


class ColumnEdges:
    def __init__(self, header: PrintedHeader, body: Iterable[PrintedLine]) -> None:
        self._headings = len(stacked(list(map(joined, header.runs))))
        self.edges = _edges(header, [line for line in body if self.is_detail(line)])
        names: list[list[str]] = [[] for _ in range(len(self.edges) + 1)]
        for word in header.words:
            names[self.at(word.centre)].append(word.text)
        self.names = [" ".join(words) for words in names]

    def at(self, position: float) -> int:
        """The column at this horizontal position."""
        return bisect_right(self.edges, position)

    def span(self, text: Word) -> tuple[int, int]:
        """The first and last column that it reaches into."""
        return self.at(text.left), bisect_left(self.edges, text.right)

    def group_span(self, group: Word) -> tuple[int, int]:
        """The columns under a group's name. If names repeat (Cond, Uncond, Cond, Uncond), it has one set."""
        starts = next((found for name in self.names if len(found := _places(name, self.names)) > 1), [])
        if not starts or self.at(group.centre) < starts[0]:
            return self.span(group)
        first = max(start for start in starts if start <= self.at(group.centre))
        return first, min(first + starts[1] - starts[0], len(self.names)) - 1

    def is_detail(self, line: PrintedLine) -> bool:
        """Whether the line is a record, which fills the columns, and not a caption, total or wrapped memo."""
        cells = 1 + sum(gap.separates_cells for gap in line.gaps)
        if cells < max(3, self._headings / 2) or line.is_rule or _LABEL.match(line.phrases[0].text):
            return False
        return not _TOTAL.search(line.text) or any(map(is_date, line.words))

    def is_garbled(self, line: PrintedLine) -> bool:
        """Whether text is printed over text, a spreadsheet gave up with ###, or two cells touch."""
        if "###" in line.text or any(gap.after.left < gap.before.centre for gap in line.gaps):
            return True
        spans = (self.span(word) for word in line.words if not is_value(word))
        return self.is_detail(line) and any(first < last for first, last in spans)

    def cut(self, line: PrintedLine, is_title: bool = False) -> Cells:
        pieces = (
            self._whole_pieces(line) if is_title or not self.is_detail(line) else self._record_pieces(line)
        )
        cells: dict[int, list[Word]] = {}
        for piece in pieces:
            # A number that is too long runs out to the left, and text to the right.
            first, last = self.span(piece)
            cells.setdefault(last if is_amount(piece) else first, []).append(piece)
        return {column: joined(words) for column, words in cells.items()}

    def _record_pieces(self, line: PrintedLine) -> list[Word]:
        """A record's cells. Even a single space separates two if a column's edge falls in it."""
        pieces: list[list[Word]] = []
        for run in line.runs:
            pieces.append(run[:1])
            for before, word in pairwise(run):
                previous = pieces[-1][0].left if is_value(word) else before.right - 0.01
                if self.at(word.left) > self.at(previous):
                    pieces.append([])
                pieces[-1].append(word)
        return list(map(joined, pieces))

    def _whole_pieces(self, line: PrintedLine) -> list[Word]:
        """A caption or a total's label stays whole, though it has wide gaps or runs across columns."""
        pieces: list[Word] = []
        for run in line.runs:
            words, amounts = list(run), list[Word]()
            while words and is_amount(words[-1]) and self._stands_apart(words):
                amounts.append(words.pop())
            if words:
                text = joined(words)
                if pieces and self._runs_on(pieces[-1], text, line.space):
                    text = joined([pieces.pop(), text])
                pieces.append(text)
            pieces += reversed(amounts)
        return pieces

    def _stands_apart(self, words: Sequence[Word]) -> bool:
        """Whether the last word ends in another column than the first begins in."""
        return len(words) == 1 or self.at(words[0].left) < self.span(words[-1])[1]

    def _runs_on(self, piece: Word, text: Word, space: float) -> bool:
        """Whether `text` continues the piece to its left, as a value does its label."""
        if is_amount(piece) or _LABEL.match(text.text):
            return False
        if piece.text.endswith(":"):
            return not _TOTAL.search(piece.text)
        first, last = self.span(piece)
        is_near = text.left - piece.right <= 3 * space
        return is_near and (bool(_LABEL.match(piece.text)) or (first < last and not is_figure(text)))


class _Spans:
    """Horizontal intervals, for counting how many of them contain a position."""

    def __init__(self, spans: Iterable[tuple[float, float]]) -> None:
        listed = list(spans)
        self._lefts, self._rights = sorted(left for left, _ in listed), sorted(right for _, right in listed)

    def count_at(self, position: float) -> int:
        return bisect_left(self._lefts, position) - bisect_right(self._rights, position)

    def ends_between(self, left: float, right: float) -> set[float]:
        return {
            end
            for ends in (self._lefts, self._rights)
            for end in ends[bisect_right(ends, left) : bisect_left(ends, right)]
        }


def _places(name: str, names: Sequence[str]) -> list[int]:
    return [at for at, other in enumerate(names) if other == name]


def _edges(header: PrintedHeader, details: Sequence[PrintedLine]) -> list[float]:
    """An edge between each two headings. A single space is one only if the underline or the rows agree."""
    stacks = stacked(header.words)
    names = list(map(joined, header.runs))
    dashes = header.underline.words if header.underline else []
    breaks = [(before.right + after.left) / 2 for before, after in pairwise(dashes)]
    gaps = [gap for line in details for gap in line.gaps]
    words = _Spans((word.left, word.right) for line in details for word in line.words)
    edges: list[float] = []
    left = stacks[0].left
    for before, after in pairwise(stacks):
        is_space = any(name.left <= before.right and after.left <= name.right for name in names)
        right = after.right if is_space else max(name.right for name in names if overlap(name, after))
        # Right-aligned numbers may lie wholly to the right of their left-aligned heading.
        reach = right if is_space else min((name.left for name in names if name.left > right), default=inf)
        near = [
            gap
            for gap in gaps
            if gap.before.right > left
            and (gap.after.left < right or (gap.after.right <= reach and is_figure(gap.after)))
        ]
        edge, separated = _best_edge(before.right, after.left, words, near)
        if underlined := [place for place in breaks if before.right <= place <= after.left]:
            edge = underlined[-1]
        elif is_space and (breaks or separated <= 10 * words.count_at(edge)):
            continue
        edges.append(edge)
        left = after.left
    return edges


def _best_edge(left: float, right: float, words: _Spans, gaps: Sequence[Gap]) -> tuple[float, int]:
    """The position that cuts the fewest words and separates the most cells, and how many it separates."""
    cell_gaps = _Spans((gap.before.right, gap.after.left) for gap in gaps if gap.separates_cells)
    spaces = _Spans(
        (gap.before.right, gap.after.left)
        for gap in gaps
        if not gap.separates_cells and not is_figure(gap.before)
    )

    def score(stretch: tuple[float, float]) -> tuple[int, float]:
        place = sum(stretch) / 2
        votes = cell_gaps.count_at(place) - spaces.count_at(place) - 3 * words.count_at(place)
        return votes, stretch[1] - stretch[0]

    edge = sum(max(pairwise([left, *sorted(words.ends_between(left, right)), right]), key=score)) / 2
    return edge, cell_gaps.count_at(edge)
