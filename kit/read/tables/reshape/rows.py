"""Classifies a row by its own cells: a record, a total, a note or other text."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from kit.read.tables.detect import content
from kit.read.tables.detect.draft import Detected
from kit.read.tables.detect.header_rows import repeats
from kit.read.tables.fields import ITEM, JOB, MONEY, OWNER, PAYEE
from kit.read.tables.layout import Layout
from kit.read.tables.reshape.captions import JOB_NUMBER
from kit.read.tables.reshape.lines import NOTES_BEGIN, SheetLine

# "text" is a caption, more of the record above, or a note: the rows around it tell which.
RowRole = Literal["record", "total", "note", "text"]

_PAGE = re.compile(r"(?i)\bpage:? \d+(?: ?(?:of|/) ?\d+)?$|^page:?$|\bend of report\b|^\(?continued\b")
_TOTAL = re.compile(r"(?i)\W*(?:(?:grand|sub|report)[ -]?)?(?:totals?|sum)(?: held| amount| on hold)?\W*")
_TOTAL_OF = re.compile(
    r"(?i)\b(?:sub-?)?totals?(?:\W*$|:| for\b| \()|^\W*(?:grand total|sub-?total|totals)\b"
)
_MAY_BE_A_TOTAL = re.compile(r"(?i)\b(?:sub-?)?totals?\b|^\d+ (?:invoices?|records?|items?|bills?)\b")
_AMOUNT_IN_TEXT = re.compile(r"\d\.\d\d\b|\$ ?\d")
_NOTE = re.compile(
    r"(?i)=|^\d\d?[.)] |^[*•-]|: |(?:\S+ ){7}|^(?:red|green|yellow|orange|gr[ae]y|blue|blank)$"
)
_NO_PAYEE = re.compile(r"(?i)(?:required|requirements?|minimum)(?: limits?| required)?\W*")
_A_COUNT = re.compile(r"(?i)(?:totals?|count|number of)\b|# ")


def roles_of(lines: Iterable[SheetLine], found: Detected) -> Iterator[tuple[SheetLine, RowRole]]:
    """Each line with its role. Repeated titles and headers are left out."""
    titles = {next(filter(None, row), "") for row in found.header.titles}
    in_notes = False
    for line in lines:
        if repeats(line.cells, found.header.rows) or _heads_a_page(line, titles):
            continue
        if found.layout.has_payments:
            yield line, _in_a_report(line, found.layout)
        else:
            in_notes |= _begins_notes(line)
            yield line, _in_a_list(line, in_notes)


def _heads_a_page(line: SheetLine, titles: set[str]) -> bool:
    if line.is_payment or line.is_marked or line.caption.values:
        return False
    return " ".join(line.texts[0].split()) in titles or any(map(_PAGE.search, line.texts))


def _in_a_report(line: SheetLine, layout: Layout) -> RowRole:
    given = line.values.keys()
    has_references = "application_ref" in layout.columns
    if _is_total(line, has_references):
        return "total"
    if line.is_labelled and not (line.amounts and line.is_dated):
        return "text"
    if line.is_dated or line.is_payment or len(given & ITEM) > 1:
        return "record"
    if line.amounts:
        has_substance = given - {*OWNER, *MONEY, "amount_currency", "manager", "description", "contact"}
        if has_substance or (given & PAYEE and not has_references):
            return "record"
        return "text" if given & OWNER else "total"
    if "application_ref" in given and len(given) > 1 and layout.columns.keys() & PAYEE:
        is_a_job = len(line.texts) == 2 and not given & PAYEE and re.fullmatch(JOB_NUMBER, line.texts[0])
        return "text" if is_a_job or line.caption.values else "record"
    continues = given & {*ITEM, "holding", "hold_code", "payment_state", "on_hold"} and not line.cells[0]
    return "record" if continues and not line.caption.has_labels else "text"


def _is_total(line: SheetLine, has_references: bool) -> bool:
    """A payee may be called "Total Roofing", but then its row has a reference, a date or a reason."""
    reasons = {line.values[name] for name in line.values.keys() & {"reasons", "hold_code"}}
    labels = {text for text in line.texts if _MAY_BE_A_TOTAL.search(text)}
    if line.is_payment or not line.amounts:
        labels -= reasons
    if any(map(_TOTAL.fullmatch, labels)):
        return True
    is_sure = any(map(_TOTAL_OF.search, labels))
    has_money = line.amounts or any(map(_AMOUNT_IN_TEXT.search, labels))
    if not labels or line.is_dated or not (is_sure or has_money):
        return False
    if line.values.get("application_ref") in (None, *labels):
        return has_references or reasons <= labels
    return is_sure and not reasons  # the number of invoices may stand under their references


def _begins_notes(line: SheetLine) -> bool:
    return bool(re.match(NOTES_BEGIN, line.texts[0], re.IGNORECASE))


def _in_a_list(line: SheetLine, in_notes: bool) -> RowRole:
    """For a tracker, a table of items or a document log."""
    first, *others = line.texts
    if line.is_labelled and line.caption.values.keys() & {*PAYEE, *JOB}:
        return "text"
    payee = line.values.get("payee_name") or line.values.get("payee_number", "")
    has_values = line.is_marked or bool(line.values.keys() - set(OWNER))
    is_legend = 2 * sum("=" in text for text in line.texts) >= len(line.texts)
    if is_legend or _begins_notes(line) or (line.is_labelled and (first.endswith(":") or not has_values)):
        return "note"
    if not any(map(content.is_date, line.texts)):
        is_count = _A_COUNT.match(first) and others and all(map(content.is_amount, others))
        # A payee's name may end in "Total", but then its row has marks and no sums.
        is_subtotal = _TOTAL_OF.search(first) and (any(map(content.is_amount, others)) or not line.is_marked)
        if is_count or is_subtotal or _TOTAL.fullmatch(first) or _NO_PAYEE.fullmatch(first):
            return "total"
        if in_notes and (not payee or _NOTE.search(payee) or (len(payee) < 4 and len(others) < 2)):
            return "note"
    return "record" if has_values and (payee or others or not line.cells[0]) else "text"
