"""What a file's footnotes and keys say of a mark: "12/1/27*", with "* certificate not seen" below it."""

import re
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pyarrow.compute as pc

from kit.formats.sheet import Annotation, Sheet
from kit.read.tables.cells import pairs_in
from kit.read.tables.column import Column
from kit.read.tables.grid import Row

Key = Mapping[str, str]  # from a mark or a code to its meaning

_MARK = r"[*†‡]+|[(\[][0-9a-z][)\]]|[¹²³⁴⁵]"
_FOOTNOTE = re.compile(rf"({_MARK})[ =:]*([^*]+)")
_MARKED = re.compile(rf"[^*]+?({_MARK})")
_LONGEST = 500  # characters
_RARE = 0.25  # of the rows


def key_in(rows: Iterable[Row]) -> dict[str, str]:
    """From footnotes, from "PWP = pay when paid", and from a code and its meaning in two cells."""
    key: dict[str, str] = {}
    for cells in ([cell[:_LONGEST] for cell in row if cell] for row in rows):
        key |= {cells[0]: cells[1]} if len(cells) == 2 else dict(pairs_in([cells]))
        key |= {found[1]: found[2] for cell in cells if (found := _FOOTNOTE.fullmatch(cell))}
    return key


def footnotes(sheet: Sheet, key: Key) -> Iterator[Annotation]:
    """A sheet's own footnote outranks the key."""
    cells = []
    for at, column in enumerate(sheet.columns):
        texts = column.unique()
        if len(marked := texts.filter(pc.match_substring_regex(texts, _MARK))):
            rows = pc.indices_nonzero(pc.is_in(column, marked)).to_pylist()
            cells += [(row, at, column[row].as_py().strip()[:_LONGEST]) for row in rows]
    key = {**key, **key_in([text] for _, _, text in cells)}
    for row, at, text in cells:
        if (found := _MARKED.fullmatch(text)) and found[1] in key:
            yield Annotation(row, at, "Footnote", key[found[1]])


def coded_rows(column: Column, key: Key) -> Iterator[tuple[int, str]]:
    """The few rows that have a code, with its meaning. One that many rows have only sorts them."""
    for code in column.texts if key else ():
        if code and (meaning := key.get(code) or key.get(f"{column.header} {code}")):
            rows = np.flatnonzero(column.equals(code)).tolist()
            yield from ((row, meaning) for row in rows if len(rows) <= max(1, _RARE * len(column.codes)))
