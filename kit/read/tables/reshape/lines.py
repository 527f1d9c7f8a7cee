"""Finds the obvious records a column at a time. The remaining rows become `SheetLine`s, taken one by one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from kit.read.tables.arrays import Ints, Mask
from kit.read.tables.column import Column
from kit.read.tables.detect import content
from kit.read.tables.detect.draft import Detected
from kit.read.tables.fields import DATES, ITEM, JOB, MONEY, OWNER, PAYEE, Field
from kit.read.tables.grid import Row, rows_at
from kit.read.tables.reshape.captions import Caption, Values, read_caption
from kit.read.vocabulary import Vocabulary

NOTES_BEGIN = r"^\W*(legend|(colou?r )?key|notes?|instructions?)(\W*$|:)"

_MAY_BE_NO_RECORD = r"total|^sum\b|\bpage \d|:( |$)|=|^[-_* ]{3,}$|^\*|^(required|minimum|count|#)"


@dataclass(eq=False)
class SheetLine:
    at: int  # its position below the header
    cells: Row
    texts: Sequence[str]  # the filled cells
    values: Values  # those in the columns that are read for a field
    is_marked: bool  # it has a cell in a requirement's column
    caption: Caption  # what it says, if it should be a caption

    @cached_property
    def amounts(self) -> Values:
        return {name: text for name, text in self.values.items() if name in MONEY and content.is_amount(text)}

    @cached_property
    def is_dated(self) -> bool:
        return any(name in DATES and content.is_date(text) for name, text in self.values.items())

    @property
    def is_payment(self) -> bool:
        return "application_ref" in self.values and bool(self.amounts)

    @property
    def is_labelled(self) -> bool:
        """Whether it begins with a label, such as "Job:"."""
        return self.caption.has_labels and not self.caption.bare


def obvious_records(found: Detected, columns: dict[Field, Column], tracked: Sequence[Column]) -> Mask:
    def filled(names: Sequence[Field]) -> NDArray[np.int8]:
        counts = np.zeros(len(found.header.body), np.int8)
        for name in columns.keys() & names:
            counts += ~columns[name].blank
        return counts

    substance = filled([name for name in columns if name not in (*OWNER, *MONEY, "description", "contact")])
    if found.layout.kind == "jobs":
        plain = filled(JOB) + substance > 1
    elif found.layout.has_payments:
        signs = filled(["application_ref"]) + np.minimum(filled(MONEY), 1) + substance
        plain = (signs > 2) | (filled(ITEM) > 1) & (found.layout.kind == "register")
    else:
        has_values = sum((~column.blank for column in tracked), substance) > 0
        plain = (filled(PAYEE) > 0) & has_values
        for name in columns.keys() & OWNER:
            plain &= ~np.logical_or.accumulate(columns[name].matches(NOTES_BEGIN))
    above = [cell for row in (*found.header.titles, *found.header.rows) for cell in row if cell]
    for name, column in columns.items():
        if name not in MONEY:
            plain &= ~column.matches(_MAY_BE_NO_RECORD) & ~column.is_any(above)
    for column in tracked:
        plain &= ~column.matches("=") & ~column.is_any(above)
    return plain


def lines_at(
    rows: Ints, found: Detected, columns: dict[Field, Column], tracked: Sequence[Column], words: Vocabulary
) -> Iterator[SheetLine]:
    """These rows as lines, without those that are blank or only dashes."""
    start, used = found.header.body.start, np.zeros(len(rows), bool)
    for cells in found.sheet.columns if len(rows) else ():
        used |= np.asarray(pc.match_substring_regex(cells.take(rows + start), r"[^-=_*.\s\pZ]"), bool)
    rows = rows[used]
    read = {name: column.texts_at(rows) for name, column in columns.items()}
    marked = sum((~column.blank[rows] for column in tracked), np.zeros(len(rows), int))
    for number, cells in enumerate(rows_at(found.sheet, (rows + start).tolist())):
        values = {name: texts[number] for name, texts in read.items() if texts[number]}
        texts = [cell for cell in cells if cell]
        if texts:
            yield SheetLine(
                int(rows[number]), cells, texts, values, bool(marked[number]), read_caption(texts, words)
            )
