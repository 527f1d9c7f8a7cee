"""A note as it is found in a table, and as it is kept: masked, and with its owner."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from kit.domain import facts, tables
from kit.formats.sheet import Sheet
from kit.read.tables.arrays import nearest_above
from kit.read.tables.fields import PAYEE
from kit.read.tables.parse.owners import owner_columns, read_owners
from kit.read.tables.table import Table
from kit.text.masking import mask
from kit.text.tax_numbers import masked_hint

_LONGEST = 2_500  # characters kept, which is more than can be judged harmless


class WrittenNote(NamedTuple):
    row: int  # the record that it is about
    line: int
    header: str
    text: str


def loose_note(source: str, line: int, payee: str | None, header: str, text: str) -> dict[str, object]:
    """With no payee, linking looks in its text for a number, a trade or a job."""
    return {"source": source, "line": line, "payee_name": payee, "header": header, "text": _masked(text)}


def listed_in(sheet: Sheet, cells: Sequence[str]) -> tuple[str, str]:
    """The header and the text of the note for a row of a side log."""
    return (
        f"Listed in {sheet.heading}",
        f"{', '.join(filter(None, cells))}, in a table that was not understood",
    )


def of_records(table: Table, written: Sequence[WrittenNote]) -> pd.DataFrame:
    if not written:
        return tables.empty(facts.NOTES)
    rows, lines, headers, texts = zip(*written, strict=True)
    owners = read_owners(table.unreported)
    named = ~(owners["payee_name"].blank & owners["payee_number"].blank)
    owners |= {field: owners[field].take(nearest_above(named)) for field in PAYEE}
    masked = {text: _masked(text) for text in set(texts)}
    columns = {"source": [table.source] * len(rows), "line": list(lines), "header": list(headers)}
    columns |= owner_columns(owners, np.array(rows)) | {"text": [masked[text] for text in texts]}
    return tables.table(facts.NOTES, columns)


def _masked(text: str) -> str:
    return mask(masked_hint(text[:_LONGEST]))
