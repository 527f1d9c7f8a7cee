"""Finds the columns that give a hold's reasons. Reports name them in many ways, or not at all."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kit.read.options import ReadOptions
from kit.read.tables.detect import content
from kit.read.tables.detect.columns import Candidate
from kit.read.tables.fields import Field

_FURTHER = re.compile(r"(?i)^(?:additional|add'?l|other|second(?:ary)?|2nd) | ?#?\d$")


class ReasonColumns(NamedTuple):
    memos: Sequence[Candidate]  # read together
    code: Candidate | None
    possible: Candidate | None  # not recognised, and so asked about


def find_reasons(columns: Sequence[Candidate], options: ReadOptions) -> ReasonColumns:
    def of(*fields: Field) -> list[Candidate]:
        found = [column for column in columns if column.field in fields]
        return sorted(found, key=lambda column: column.meaning or ())

    memos, code = of("reasons"), next(iter(of("hold_code")), None)
    if mapped := [column for column in memos if column.is_mapped]:
        return ReasonColumns(mapped, code, None)
    spare = [column for column in columns if column.cells and not column.meaning and not column.is_mapped]
    remarks = [column for column in spare if options.words.is_remark(column.name)]
    # A report may have a row for each payment and requirement. But an invoice has a "Document Type" too.
    naming = [
        c for c in of("item_ref", "item_class") if not remarks or content.fits("reasons", c.cells, options)
    ]
    memos = memos or naming[:1]
    memos += [column for column in remarks if content.fits("reasons", column.cells, options)]
    memos = memos or remarks[:1]
    if not code and len(memos) > 1 and all(content.is_category(cell, options) for cell in memos[0].cells):
        code, *memos = memos
    if memos or code:
        memos += [column for column in spare if _gives_more_reasons(column, options)]
    if memos:
        return ReasonColumns(memos, code, None)
    unknown = [column for column in spare if column.name and not options.words.is_ignored(column.name)]
    likely = [column for column in unknown if content.fits("reasons", column.cells, options)]
    worded = [column for column in unknown if not code and _may_be_reasons(column, options)]
    return ReasonColumns([], code, next(iter(likely + worded), None))


def _gives_more_reasons(column: Candidate, options: ReadOptions) -> bool:
    """Whether it is a further column of reasons, such as "Hold Reason 2"."""
    named = options.words.column_name(_FURTHER.sub("", column.name))
    return named is not None and named.field in ("reasons", "hold_code")


def _may_be_reasons(column: Candidate, options: ReadOptions) -> bool:
    if options.words.fields_named(column.name):  # a "Description" or a "Type" whose cells are something else
        return any(content.is_reason(cell, options) for cell in column.cells)
    return content.mostly(column.cells, lambda cell: sum(map(str.isalpha, cell)) > max(2, len(cell) // 2))
