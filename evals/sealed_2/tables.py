"""Saves rows as a workbook, a CSV file, or a report printed to text or PDF."""

import csv
import io
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import groupby

import xlsxwriter

from evals.sealed_2.forms import Page, Text, as_text_pdf
from evals.sealed_2.material import typed

Row = Sequence[object]


def saved_table(file: str, rows: Sequence[Row], merged_row: int | None = None) -> bytes:
    """Equal neighbours in `merged_row` are one heading over several columns."""
    spans = _spans(rows[merged_row]) if merged_row is not None else []
    cells = [list(row) for row in rows]
    for first, last in spans:
        cells[merged_row or 0][first + 1 : last + 1] = [""] * (last - first)
    if file.endswith(".xlsx"):
        return _workbook(cells, merged_row or 0, spans)
    if file.endswith(".csv"):
        text, width = io.StringIO(), max(map(len, cells))
        csv.writer(text).writerows([*map(_as_text, row), *[""] * (width - len(row))] for row in cells)
        return text.getvalue().encode()
    lines = _aligned(cells)
    if file.endswith(".txt"):
        return "".join(f"{line}\r\n" for line in lines).encode()
    size = min(8, round(1220 / max(map(len, lines)), 1))  # so that the longest line fits the page
    texts = [Text(28, 44 + 11 * at, line, size, "c") for at, line in enumerate(lines) if line]
    return as_text_pdf(Page((792, 612), printed=texts))


def _spans(row: Row) -> list[tuple[int, int]]:
    runs = [list(run) for heading, run in groupby(range(len(row)), row.__getitem__) if heading]
    return [(run[0], run[-1]) for run in runs if len(run) > 1]


def _as_text(cell: object) -> str:
    style = ":slashed" if isinstance(cell, date) else ":,.2f" if isinstance(cell, Decimal) else ""
    return typed(f"{{cell{style}}}", {"cell": cell})


def _aligned(rows: Sequence[Row]) -> list[str]:
    """Money is set to the right, with its heading. A row of one cell is a title, and runs across columns."""
    table = [row for row in rows if len(row) > 1]
    styles = [_column_style(column) for column in zip(*table, strict=True)]
    return [
        "  ".join(format(_as_text(cell), style) for cell, style in zip(row, styles, strict=False)).rstrip()
        for row in rows
    ]


def _column_style(column: Row) -> str:
    side = ">" if any(isinstance(cell, Decimal) for cell in column) else "<"
    return f"{side}{max(len(_as_text(cell)) for cell in column)}"


def _workbook(rows: Sequence[Row], merged_row: int, spans: Sequence[tuple[int, int]]) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "m/d/yy"}) as book:
        book.set_properties({"created": datetime(2026, 1, 1)})
        sheet, money = book.add_worksheet(), book.add_format({"num_format": "#,##0.00"})
        sheet.set_column(0, max(map(len, rows)), 18)
        for first, last in spans:
            sheet.merge_range(merged_row, first, merged_row, last, "")
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                sheet.write(down, across, cell, money if isinstance(cell, Decimal) else None)
    return file.getvalue()
