"""A table's first rows as they are, and which of them were taken as held."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from kit.app.files.asked import ShownQuestion
from kit.app.session.data import Data
from kit.domain.facts import LISTING_PAYMENTS, SourceTable
from kit.domain.formatting import spelt_out
from kit.domain.names import word_key
from kit.domain.plain_values import python_tuples
from kit.domain.problems import Question
from kit.read.tables.fields import KIND_LABELS, LABELS, MONEY
from kit.read.tables.layout import Layout
from kit.text.masking import mask
from kit.text.tax_numbers import masked_hint, masked_text

_STORED_ROWS = 60
_MOST_STATES = 12
# A workbook's number, as text. Three decimals are left alone: that point may be a thousands separator.
_BARE_AMOUNT = re.compile(r"(-?[$€£]?-?)(\d{1,15}(?:\.\d\d?)?)")


class FirstRows(NamedTuple):
    headers: Sequence[str]
    lines: Sequence[int]
    cells: Sequence[Sequence[str]]  # by row

    def column(self, at: int) -> list[str]:
        return [row[at] for row in self.cells]

    def part(self, rows: slice) -> "FirstRows":
        return FirstRows(self.headers, self.lines[rows], self.cells[rows])

    def with_cents(self, fields: Iterable[tuple[str, str]]) -> "FirstRows":
        """Amounts as accounting prints them. `fields` pairs each field that was read with its header."""
        amounts = {header for field, header in fields if field in MONEY}

        def shown(header: str, cell: str) -> str:
            found = _BARE_AMOUNT.fullmatch(cell)
            is_money = found and (header in amounts or found[1].strip("-"))
            return f"{found[1]}{Decimal(found[2]):,.2f}" if found and is_money else cell

        return self._replace(cells=[list(map(shown, self.headers, row)) for row in self.cells])


def rows_of_file(layout: Layout) -> FirstRows:
    """Tax numbers are masked, and in a column that is not read so are account and phone numbers."""
    read = set(layout.columns.values())

    def shown(header: str, cell: str) -> str:
        label = f"{header}: "  # a header such as "Acct" says that a short number is private
        if header in read or not cell:
            return masked_text(cell)
        return mask(masked_hint(label + cell)).removeprefix(mask(masked_hint(label)))

    rows = {line: row for line, row in enumerate(layout.first_rows, layout.header_line + 1) if any(row)}
    filled = [at for at, name in enumerate(layout.headers) if name or any(row[at] for row in rows.values())]
    cells = [[shown(layout.headers[at], row[at]) for at in filled] for row in rows.values()]
    return FirstRows([layout.headers[at] for at in filled], list(rows), cells).with_cents(
        layout.columns.items()
    )


def rows_of_import(data: Data, table: SourceTable) -> FirstRows:
    """From a workspace's stored lines, such as "Vendor: Ace | W-9: yes", which omit unread columns."""
    lines = enumerate(data.facts.texts.get(table.source, ()), 1)
    rows = {line: _cells_in(text) for line, text in islice((one for one in lines if one[1]), _STORED_ROWS)}
    headers = [name for name in next(iter(rows.values()), {}) if all(name in row for row in rows.values())]
    cells = [[row[name] for name in headers] for row in rows.values()]
    return FirstRows(headers, list(rows), cells).with_cents(table.headers)


def _cells_in(line: str) -> dict[str, str]:
    cells, header = {}, ""
    for piece in line.split(" | "):
        name, is_named, cell = piece.partition(": ")
        if is_named:
            header, cells[name] = name, "" if cell == "(blank)" else cell
        elif header:
            cells[header] += f" | {piece}"
    return cells


def stored_kind(table: SourceTable) -> str:
    return KIND_LABELS[table.kind]


def stored_meaning(table: SourceTable, header: str) -> str:
    fields = (label for field, label in LABELS.items() if (field, header) in table.headers)
    return next(fields, "read" if table.kind in LISTING_PAYMENTS else "a requirement").capitalize()


def states_by_line(data: Data, source: str) -> dict[int, str]:
    """Whether each row that gave a payment is held. Empty for a table that lists none."""
    holds, rows = data.facts.holds, data.facts.hold_rows
    own = holds[holds["source"] == source]
    said = own["payment_state"].astype(object).map(spelt_out, na_action="ignore").fillna("Not known")
    further = rows[rows["hold"].isin(own.index)]
    further = further[further["line"] > further["hold"].map(own["line"])]  # and not a caption above it
    by_line = dict(python_tuples(further.assign(said=further["hold"].map(said))[["line", "said"]]))
    return by_line | dict(zip(own["line"].tolist(), said, strict=True))


def state_words(data: Data, layout: Layout, rows: FirstRows) -> list[ShownQuestion]:
    """A question for each word in the column that gives the payments' states, however it was read."""
    if (header := layout.columns.get("payment_state")) not in rows.headers:
        return []
    lines, answers = states_by_line(data, layout.source), data.options.mapping.meanings("states")
    cells = zip(rows.lines, rows.column(rows.headers.index(header)), strict=True)
    words = {word_key(word): word for line, word in cells if word and line in lines}
    return [
        ShownQuestion(Question("states", word, layout.source), answers.get(key), (), data)
        for key, word in islice(words.items(), _MOST_STATES)
    ]
