"""Rebuilds the table of a report that was printed to text or to PDF. Any other text stays a document."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, islice

from kit.domain.problems import quoted
from kit.formats import limits
from kit.formats.grid import check_size
from kit.formats.pages import Page
from kit.formats.printed.columns import Cells
from kit.formats.printed.headers import header_at
from kit.formats.printed.lines import PrintedLine, page_lines, text_lines
from kit.formats.printed.sections import Section, find_sections, is_report, page_furniture
from kit.formats.printed.wrapping import move_wrapped_down
from kit.formats.sheet import IsHeader, Sheet, to_columns

_TITLE_LINES = 80  # room for a page of the report's settings
_TWO_WIDE_GAPS = re.compile(r"\S(?:  |\t)\s*+[^\n]{1,200}?(?:  |\t)[ \t]*\S")


def text_sheets(name: str, text: str, is_header: IsHeader, warn: Callable[[str], None]) -> list[Sheet]:
    """The report's tables, in which row n is line n. Empty if the text is not a report."""
    top = text[:30_000]
    has_gaps = ("  " in top or "\t" in top) and _TWO_WIDE_GAPS.search(top)
    if not has_gaps or not _has_header(text_lines(top), is_header):
        return []
    limits.PRINTED_BYTES.check(len(text))
    limits.PRINTED_LINES.check(text.count("\n"))
    return _sheets(name, list(text_lines(text)), is_header, warn, numbered=True)


def pdf_sheets(
    name: str, pages: Sequence[Page], is_header: IsHeader, warn: Callable[[str], None]
) -> list[Sheet]:
    """The report's tables. Empty if the PDF is not a report."""
    if not _has_header(page_lines(pages), is_header):
        return []
    return _sheets(name, list(page_lines(pages)), is_header, warn, numbered=False)


def _has_header(lines: Iterable[PrintedLine], is_header: IsHeader) -> bool:
    top = list(islice(lines, _TITLE_LINES))
    return any(header_at(top, at, is_header) for at in range(len(top)))


def _sheets(
    name: str, lines: list[PrintedLine], is_header: IsHeader, warn: Callable[[str], None], numbered: bool
) -> list[Sheet]:
    """A sheet for each run of sections with the same columns. `numbered` keeps a row for every line."""
    sections = find_sections(lines, is_header)
    if not sections or not is_report(lines, sections):
        return []
    for at in page_furniture(lines, sections):
        lines[at] = PrintedLine((), lines[at].page)
    garbled = (lines[at] for part in sections for at in part.body if part.columns.is_garbled(lines[at]))
    if line := next(garbled, None):
        warn(
            f"Some cells are cut off or run into one another, first in {quoted(line.text)} on page "
            f"{line.page}, and may be misread. Print it with wider columns or taller rows, or export it."
        )
    tables = [list(run) for _, run in groupby(sections, lambda section: section.columns.names)]
    check_size(len(lines), sum(len(table[0].columns.names) for table in tables))
    return [
        _sheet(name, f"Table {number}" if len(tables) > 1 else None, lines, table, numbered)
        for number, table in enumerate(tables, 1)
    ]


def _sheet(
    name: str, tab: str | None, lines: list[PrintedLine], sections: list[Section], numbered: bool
) -> Sheet:
    """A header of several lines becomes one row, at its last line. Group names go in the row above."""
    names = sections[0].columns.names
    rows: list[Sequence[str]] = [()] * sections[0].titles.start if numbered else []
    merged = set()

    def texts(cells: Cells) -> list[str]:
        return [cells[column].text if column in cells else "" for column in range(len(names))]

    for titles, header, body, columns in sections:
        for at in titles:
            cells = columns.cut(lines[at], is_title=True)
            merged |= {(len(rows), *span) for span in map(columns.span, cells.values()) if span[0] < span[1]}
            rows.append(texts(cells))
        if header.groups:
            spans = {columns.group_span(group): group for group in header.groups}
            rows += [()] * (len(header.lines) - 2)
            merged |= {(len(rows), first, last) for first, last in spans if first < last}
            rows += [texts({first: group for (first, _), group in spans.items()}), names]
        else:
            rows += [*[()] * (len(header.lines) - 1), names]
        records = [columns.cut(lines[at]) for at in body]
        if not numbered:
            move_wrapped_down(lines[body.start : body.stop], records, columns)
        rows += [texts(cells) for cells in records if cells or numbered]
    return Sheet(name, to_columns(rows), tab, merged=frozenset(merged), printed=True)
