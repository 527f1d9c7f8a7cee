"""Writes Markdown, escaping any text that came from a user."""

import re

from evals.tables import Table

# An underscore inside a word is not markup, so names such as stale_elapsed need no escape.
_MARKUP = re.compile(r"[\\`*\[\]<>|$&~]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|:(?=//)")


def one_line(words: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in words)


def text(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(words))


def bullets(lines: list[str]) -> str:
    return "\n".join(f"- {text(line)}" for line in lines)


def table(rows: Table) -> str:
    cells = [list(rows[0]), *(row.values() for row in rows)]
    head, *body = (f"| {' | '.join(map(text, row))} |" for row in cells)
    return "\n".join([head, "|---" * len(rows[0]) + "|", *body])
