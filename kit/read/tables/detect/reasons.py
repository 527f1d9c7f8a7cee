"""Finds the columns that give a hold's reasons, and the one that describes the work."""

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
    description: Candidate | None
    possible: Candidate | None = None  # not recognised, and so asked about
    are_reasons: bool = False  # a header says that the memos are reasons


def find_reasons(columns: Sequence[Candidate], options: ReadOptions) -> ReasonColumns:
    def of(*fields: Field) -> list[Candidate]:
        found = [column for column in columns if column.field in fields]
        return sorted(found, key=lambda column: column.meaning or ())

    code, described = next(iter(of("hold_code")), None), of("description")
    if mapped := [column for column in of("reasons") if column.is_mapped]:
        return ReasonColumns(mapped, code, next(iter(described), None), are_reasons=True)
    words = options.words
    spare = [column for column in columns if column.cells and column.is_spare]
    remarks = [column for column in spare if words.is_remark(column.name)]
    # A "Description" may give the reasons or the work, and only its cells tell which.
    either = [c for c in columns if "description" in words.columns_by_cells(c.name) and not c.is_mapped]
    either = [c for c in either if c.field in ("item_class", "reasons", "description")]
    memos = [column for column in of("reasons") if column not in either]
    # A report may have a row for each payment and requirement. But an invoice has a "Document Type" too.
    naming = [c for c in of("item_ref", "item_class") if c not in either]
    naming = [c for c in naming if _share(c, options) >= 0.5 or not (remarks or "type" in c.name.lower())]
    are_reasons = bool(memos := memos or naming[:1])
    memos += [column for column in remarks if _share(column, options) >= 0.5]
    unknown = [
        c for c in spare if not words.is_ignored(c.name) and content.mostly(c.cells, content.is_worded)
    ]
    if options.is_check_run and not (are_reasons or code):  # its memos are printed on the checks
        worded = [*described, *either, *remarks, *filter(_describes_work, unknown)]
        return ReasonColumns([], None, next(iter(worded), None))
    if not memos:
        texts = [*remarks, *either, *(c for c in unknown if _share(c, options) >= 0.5)]
        texts = [c for c in texts if _share(c, options) or (c in remarks and not _describes_work(c))]
        memos = sorted(texts, key=lambda column: -_share(column, options))[:1]
        if memos and memos[0] in either and _share(memos[0], options) < 0.5 and code:
            memos = []
        for column in set(memos) & set(unknown):
            column.take_for("reasons", obvious=False)
    if not code and len(memos) > 1 and all(content.is_category(cell, options) for cell in memos[0].cells):
        code, *memos = memos
    if memos or code:
        memos += [column for column in spare if column not in memos and _gives_more_reasons(column, options)]
    work = [*described, *either, *filter(_describes_work, [*remarks, *unknown, *of("application_ref")[1:]])]
    description = next((column for column in work if column not in memos), None)
    asked = (
        []
        if memos or code
        else [c for c in unknown if c is not description and not words.fields_named(c.name)]
    )
    return ReasonColumns(memos, code, description, next(iter(asked), None), are_reasons)


def _share(column: Candidate, options: ReadOptions) -> float:
    """How many of its cells read as reasons."""
    stated = content.stated_in(column.cells, options)
    found = sum(content.reads_as_a_reason(cell, options) or content.says_held(cell) for cell in stated)
    return found / len(stated) if stated else 0


def _describes_work(column: Candidate) -> bool:
    return content.mostly(column.cells, content.describes_work)


def _gives_more_reasons(column: Candidate, options: ReadOptions) -> bool:
    """Whether it is a further column of reasons, such as "Hold Reason 2"."""
    named = options.words.column_name(_FURTHER.sub("", column.name))
    return named is not None and named.field in ("reasons", "hold_code")
