"""Markdown without its markup. Every line keeps its number."""

import re
from collections.abc import Callable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from kit.formats.markup import STRUCK_OUT, row_as_line
from kit.formats.text import split_lines

# An indented line is still text, and a line such as "[1]: Lien waiver" is no link.
_PARSER = MarkdownIt("js-default", {"html": True}).disable(["code", "reference", "html_block"])
_LABELLED = re.compile(r"[^:\n]{1,60}:")
_STRIKING_TAG = re.compile(r"<(/?)(?:s|del|strike)[ >]", re.IGNORECASE)


def markdown_text(text: str, warn: Callable[[str], None]) -> str:
    source = split_lines(text)
    lines, struck = [""] * len(source), list[str]()
    for at, line in _lines(_PARSER.parse("\n".join(source)), source, struck):
        is_row = line.startswith("|")  # of a table that lacks its line of dashes
        lines[at] = row_as_line(line[1:].removesuffix("|").split("|")) if is_row else line
    if struck:
        warn(STRUCK_OUT)
    return "\n".join(lines)


def _lines(tokens: list[Token], source: list[str], struck: list[str]) -> Iterator[tuple[int, str]]:
    """Each line with its position. The marks of headings and lists stay, since they show the layout."""
    heading = bullet = ""
    cells: list[str] | None = None
    first = last = 0
    for token in tokens:
        first, last = (token.map[0], token.map[1] - 1) if token.map else (first, last)
        if token.type == "inline":
            text = "".join(_shown(token.children or [], struck))
            if cells is None:
                mark = heading or ("" if _LABELLED.match(text) and not bullet[:1].isdigit() else bullet)
                yield from zip(range(first, last + 1), (mark + text).split("\n"), strict=False)
            else:
                cells.append(text)
            heading = bullet = ""
        elif token.type == "heading_open" and token.markup.startswith("#"):
            heading = f"{token.markup} "
        elif token.type in ("heading_open", "hr"):
            yield last, source[last].lstrip("> ")
        elif token.type == "list_item_open":
            bullet = f"{token.info}{token.markup} "
        elif token.type == "fence":
            yield from zip(range(first + 1, last + 1), token.content.split("\n"), strict=False)
        elif token.type == "tr_open":
            cells = []
        elif token.type == "tr_close":
            yield first, row_as_line(cells or [])
            cells = None


def _shown(tokens: list[Token], struck: list[str]) -> Iterator[str]:
    strikes = 0
    for token in tokens:
        if token.tag == "s":
            strikes += token.nesting
        elif token.type == "html_inline":
            if tag := _STRIKING_TAG.match(token.content):
                strikes += -1 if tag[1] else 1
            yield " " if token.content.lower().startswith("<br") else "\n" * token.content.count("\n")
        elif token.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif strikes > 0:
            struck.append(token.content)
        else:
            yield token.content.replace("\n", " ")
