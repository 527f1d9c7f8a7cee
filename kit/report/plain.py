"""Keeps a user's text from acting as anything but text."""

import re

from rich.text import Text

# Terminal escapes, other controls, and the marks that reverse the direction of writing.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def plain(text: str, style: str = "") -> Text:
    """Text that neither rich nor the terminal will interpret."""
    return Text(printable(text), style)


def csv_cell(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) else text
