"""What the readers of HTML, Markdown and Word documents share."""

from collections.abc import Iterable

STRUCK_OUT = "Text that is struck out or hidden was not read. If it still counts, restore it."


def row_as_line(cells: Iterable[str]) -> str:
    """A table's row as a line of text. Two cells are a label and its value."""
    texts = [cell.strip() for cell in cells]
    if len(texts) == 2 and texts[0]:
        return f"{texts[0].removesuffix(':')}: {texts[1]}"
    return " | ".join(filter(None, texts))
