"""A warning for an unread column that may be a requirement."""

import re

from kit.domain.problems import quoted
from kit.domain.requirement import Requirement
from kit.read.tables.column import Column
from kit.read.tables.detect import content
from kit.read.tables.detect.headings import read_heading, requirement_in
from kit.read.tables.detect.logs import NOTICE
from kit.read.tables.fields import WIDE
from kit.read.tables.table import Table

_SAYS_EXPIRY = re.compile(r"(?i)\bexp(?:ir\w*)?\b")
_SAYS_DAYS = re.compile(r"(?i)\bdays\b")
_SAYS_CONTACT = re.compile(r"(?i)request|sent|remind|follow|email|contact|call")


def report_unknown_columns(table: Table) -> None:
    for number, column in table.unread if table.layout.kind in WIDE else ():
        if _may_be_a_requirement(table, column):
            name = quoted(column.header) if column.header else f"number {number}, which has no header,"
            message = (
                f"Column {name} has dates or marks, and was not read, so something may be open in it. "
                'Head it with a requirement, such as "WC Exp".'
            )
            table.remarks.on_header("warning", "unknown_column", message, everywhere=True)


def _may_be_a_requirement(table: Table, column: Column) -> bool:
    """It has marks under a header that is not understood, or a requirement's only dates."""
    options, header = table.options, column.header
    is_of_the_draw = "period" in table and header.lower().endswith("status")
    if is_of_the_draw or ("supplier" in table and NOTICE.search(header)):
        return False
    cells = [text for text in column.texts[:200] if text and not text.isdecimal()]
    heading = read_heading(header, options)
    is_strange = (
        heading.unknown
        and heading.role not in ("ignored", "start", "due")
        and not options.words.fields_named(header)
    )
    if header in table.layout.aside or (header.isdecimal() and heading.role == "ignored"):
        return False
    if not re.search(r"[^\W\d]", header) or (is_strange and not options.words.is_ignored(header)):
        return any(content.are_marks([cell], options) for cell in cells)
    tells_expiry = content.mostly(cells, content.is_date) or _SAYS_DAYS.search(header)
    if not tells_expiry or _SAYS_CONTACT.search(header):
        return False
    known, named = options.requirements, requirement_in([header], options)
    if named is None or (options.words.is_ignored(header) and not _SAYS_DAYS.search(header)):
        return False
    alike = [one for one in table.layout.tracked if known.find(one.requirement) == known.find(named)]
    if _SAYS_EXPIRY.search(header):
        return not any(one.columns.keys() & {"expiry", "value"} for one in alike)
    return not alike and known.find(named) not in _tracked_classes(table)


def _tracked_classes(table: Table) -> set[Requirement]:
    """The classes that have columns, so that "Insurance updated" beside "GL Exp" raises no warning."""
    found = (table.options.requirements.find(one.requirement) for one in table.layout.tracked)
    return {Requirement(one.item_class) for one in found if one}
