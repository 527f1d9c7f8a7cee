"""What a column's cells look like, for a header that could mean several things."""

import re
from collections.abc import Callable, Sequence

from kit.domain.names import name_key
from kit.read.options import ReadOptions
from kit.read.tables.cells import read_cell
from kit.read.tables.fields import DATES, MONEY, Field
from kit.read.vocabulary import status_key
from kit.reasons.requirements import WORD
from kit.text.dates import parse_date
from kit.text.money import parse_money

Cells = Sequence[str]  # some of a column's filled cells

_CODE = re.compile(r"[^a-z\s]{1,15}|\S{0,14}\d\S{0,14}|[\d ]+")
_LIMIT = re.compile(r"\$.*|[\d,.]*000|[\d.]+ ?(?:k|mm?|mil)\b.*", re.IGNORECASE)


def mostly(cells: Cells, test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


def fits(field: Field, cells: Cells, options: ReadOptions) -> bool:
    """Whether the cells look like values of this field."""
    words = options.words
    stated = [cell for cell in cells if not words.is_absent(cell)]
    if field in DATES:
        return mostly(stated, is_date)
    if field in MONEY:
        return mostly(stated, is_amount)
    states = words.table_states.keys() | map(status_key, options.mapping.states)
    match field:
        case "on_hold" | "complied":
            return mostly(stated, lambda cell: status_key(cell) in words.answers)
        case "payment_state":
            return any(status_key(cell) in states for cell in stated)
        case "flag_status":
            return mostly(stated, lambda cell: status_key(cell) in words.marks)
        case "item_class":
            return mostly(stated, options.requirements.find)
        case "hold_code":
            return are_codes(stated) and any(is_reason(cell, options) for cell in stated)
        case "reasons":
            return 2 * sum(is_reason(cell, options) for cell in stated) >= len(stated) > 0
    return bool(stated)


def is_date(cell: str) -> bool:
    """A bare number is not counted: it is more often an amount or a code than a serial date."""
    return any(parse_date(cell)) and not cell.replace(".", "", 1).isdecimal()


def is_amount(cell: str) -> bool:
    return parse_money(cell) is not None and not is_date(cell)


def are_codes(cells: Cells) -> bool:
    return mostly(cells, _CODE.fullmatch)


def are_limits(cells: Cells) -> bool:
    """Whether they are policy limits, such as "$1,000,000" or "2M"."""
    return mostly(cells, _LIMIT.fullmatch)


def are_marks(cells: Cells, options: ReadOptions) -> bool:
    """Whether they are ticks, statuses and dates, as a requirement's are."""
    answered = set(map(status_key, options.mapping.statuses))

    def is_mark(cell: str) -> bool:
        return status_key(cell) in answered or (
            not cell.isdecimal() and read_cell(cell, options.words.marks) is not None
        )

    return 2 * sum(map(is_mark, cells)) >= len(cells) > 0


def is_category(text: str, options: ReadOptions) -> bool:
    """Whether it is a hold code, or no more than the name of a requirement or of another reason."""
    known, key = options.requirements, name_key(text)
    return key in known.codes or key in known.names or known.memo_words.get(key) in ("other", "everything")


def is_reason(text: str, options: ReadOptions) -> bool:
    """Whether it has a word for a requirement, a hold code or another reason for a hold."""
    known, text = options.requirements, text[:300]
    rest = known.named_in(text)[1]
    if name_key(text) in known.codes or len(rest) < len(WORD.findall(text)):
        return True
    return any(known.memo_words.get(name_key(word)) in ("other", "everything", "open") for word in rest)
