"""The parts of a printed report: titles, headers, the lines under each header, and page footers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from kit.formats.printed.columns import ColumnEdges
from kit.formats.printed.headers import PrintedHeader, header_at
from kit.formats.printed.lines import PrintedLine, is_amount
from kit.formats.sheet import IsHeader

_FORM = re.compile(
    r"\b(?:certificate of|waiver|release of|payroll|wh-347|form w-9|pay application|notice|dear)\b"
)
_REPORT = re.compile(r"\b(?:holds|held|on hold|hold report|track\w*|log|list|matrix|status|missing)\b")
_PAGE_NUMBER = re.compile(r"\bpage:? \d+(?: ?(?:of|/) ?\d+)?", re.IGNORECASE)
_COUNT = re.compile(r"\d+(?:/| of )\d+|- \d+ -")
_SENTENCE = 8  # words


class Section(NamedTuple):
    """A header, with the positions of the titles above it and of the lines under it."""

    titles: range
    header: PrintedHeader
    body: range
    columns: ColumnEdges


def find_sections(lines: Sequence[PrintedLine], is_header: IsHeader) -> list[Section]:
    headers: list[PrintedHeader] = []
    for at in range(len(lines)):
        taken = headers[-1].stop if headers else 0
        if at >= taken and (header := header_at(lines, at, is_header)) and header.start >= taken:
            headers.append(header)
    sections = _sections(lines, headers)
    proven = [
        part.header for part in sections if len(part.columns.names) > 2 and is_header(part.columns.names)
    ]
    return sections if len(proven) == len(sections) else _sections(lines, proven)


def is_report(lines: Sequence[PrintedLine], sections: Sequence[Section]) -> bool:
    """False for a letter or a form with a table in it, which is mostly prose or has a form's title."""
    titles = [lines[at].text.lower() for at in sections[0].titles]
    if any(_FORM.search(title) and not _REPORT.search(title) for title in titles[:5]):
        return False
    tabled = prose = 0
    for above, header, body, columns in sections:
        tabled += len(header.words) + sum(len(lines[at].words) for at in body if columns.is_detail(lines[at]))
        prose += sum(_words_of_prose(lines[at], columns) for at in (*above, *body))
    words = sum(len(line.words) for line in lines if not line.is_rule)
    return tabled >= words / 4 and prose <= words / 5


def page_furniture(lines: Sequence[PrintedLine], sections: Sequence[Section]) -> set[int]:
    """The positions of ruled lines, footers and repeated titles, which could pass for wrapped memos."""
    furniture = {at for at, line in enumerate(lines) if line.is_rule}
    for before, section in pairwise(sections):
        seen = {_unnumbered(lines[at]) for at in before.titles}
        furniture |= {at for at in section.titles if _unnumbered(lines[at]) in seen}
    last_lines = {line.page: at for at, line in enumerate(lines) if line.words}
    repeats = len(last_lines) > 1 and len({_unnumbered(lines[at]) for at in last_lines.values()}) == 1
    for section in sections:
        for at in section.body:
            line = lines[at]
            if at == last_lines.get(line.page) and (repeats or _unnumbered(line) != line.text):
                is_apart = (
                    not lines[at - 1].words or line.box.top - lines[at - 1].box.bottom > line.box.height
                )
                is_numbered = _unnumbered(line) != line.text and not section.columns.is_detail(line)
                if is_numbered or (is_apart and not any(map(is_amount, line.words))):
                    furniture.add(at)
    return furniture


def _sections(lines: Sequence[PrintedLine], headers: Sequence[PrintedHeader]) -> list[Section]:
    """A header that repeats on every page gets one set of columns, found from all its pages' rows."""
    under: dict[object, list[PrintedLine]] = defaultdict(list)
    titles = {_unnumbered(line) for header in headers[:1] for line in lines[: header.start]}
    for header, below in zip_longest(headers, headers[1:]):
        body = lines[header.stop : below and below.start]
        under[header.key] += [line for line in body if _unnumbered(line) not in titles]
    columns = {
        key: ColumnEdges(header, under[key]) for key, header in {one.key: one for one in headers}.items()
    }
    starts = [
        0,
        *(_titles_start(lines, *pair, columns[pair[0].key]) for pair in pairwise(headers)),
        len(lines),
    ]
    return [
        Section(range(start, header.start), header, range(header.stop, stop), columns[header.key])
        for header, (start, stop) in zip(headers, pairwise(starts), strict=False)
    ]


def _titles_start(
    lines: Sequence[PrintedLine], before: PrintedHeader, header: PrintedHeader, columns: ColumnEdges
) -> int:
    """Where this header's titles start: the top of its page, unless the previous table continues there."""
    page = header.lines[0].page
    above = [at for at in range(before.stop, header.start) if lines[at].page == page]
    runs_on = any(columns.is_detail(lines[at]) and any(map(is_amount, lines[at].words)) for at in above)
    return header.start if page == before.lines[0].page or not above or runs_on else above[0]


def _words_of_prose(line: PrintedLine, columns: ColumnEdges) -> int:
    """How many of the line's words are in sentences that cross column edges."""
    return sum(
        len(run)
        for run, phrase in zip(line.runs, line.phrases, strict=True)
        if len(run) >= _SENTENCE
        and len(set(columns.span(phrase))) > 1
        and sum(word.text.islower() for word in run) > len(run) / 2
    )


def _unnumbered(line: PrintedLine) -> str:
    """Its text without "Page 2 of 6", or a "2/6" or "- 2 -" that stands by itself on page 2."""
    alone = (f"{line.page}/", f"{line.page} of ", f"- {line.page} -")
    kept = [text for text, *_ in line.phrases if not (text.startswith(alone) and _COUNT.fullmatch(text))]
    return "" if line.text == str(line.page) else _PAGE_NUMBER.sub("", " ".join(kept)).strip()
