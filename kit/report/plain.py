"""Escapes a user's text, so that a terminal or a spreadsheet shows it and does not run it."""

import re

from rich.text import Text

from kit.domain.formatting import printable

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")


def plain(text: str, style: str = "") -> Text:
    """Text that neither rich nor the terminal will interpret."""
    return Text(printable(text), style)


def csv_cell(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) else text
