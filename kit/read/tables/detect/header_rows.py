"""Whether a row is a header, or a further line of one."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from kit.domain.names import header_key, name_key, numbered
from kit.read.options import ReadOptions
from kit.read.tables.detect.headings import read_heading
from kit.read.tables.detect.listing import state_named
from kit.read.tables.fields import AMOUNTS, HOLD_SIGNS, OWNER, PAYEE, Field
from kit.read.tables.grid import Row, filled
from kit.read.vocabulary import Vocabulary
from kit.reasons.requirements import WORD
from kit.reasons.trade_words import trade_words
from kit.text.dates import DATE_IN_TEXT
from kit.text.periods import PERIOD

_TITLE_TEXT = re.compile(r"(?i)\bpage \d|\b(?:updated|as of|printed|revised|run date)\b|\w: |:$")
_A_NUMBER = re.compile(r"\d[\d,./:T-]*")
_A_MARK = re.compile(r"(?i)[xyn✓]|yes|n/a")
_A_VALUE = re.compile(r"(?i)(?!20\d\d$|1099$)[-$(]*[\d,.]+\)?|x|yes|n/a|✓")


def is_header(cells: Row, words: Vocabulary) -> bool:
    """Whether a document's line names the columns of a table. A form's or a certificate's boxes do not."""
    cells = [cell for cell in cells if not cell.endswith(":")]
    fields = {field for cell in cells for field in words.fields_named(cell)[:1]}
    has_payee = not fields.isdisjoint(PAYEE)
    if has_payee and sum(_is_tracked(cell, words) for cell in cells) > 1:
        return True
    if fields & HOLD_SIGNS or (has_payee and "item_class" in fields):
        return len(fields) > 2
    return "application_ref" in fields and not fields.isdisjoint(AMOUNTS) and len(fields) > 4 - has_payee


def fields_in(row: Row, options: ReadOptions) -> list[Field | None]:
    """The likeliest field for each cell. A cell like "Job:" labels a value, unless all end in colons."""
    mapped = options.mapping.columns_for(
        numbered(row) if options.mapping.tables or options.mapping.columns else ()
    )
    all_have_colons = all(cell.endswith(":") for cell in row if cell)

    def field(cell: str) -> Field | None:
        if not cell or (cell.endswith(":") and not all_have_colons):
            return None
        return (mapped.get(header_key(cell)) if mapped else None) or _field_named(cell, options.words)

    return list(map(field, row))


@lru_cache(maxsize=4096)
def _field_named(cell: str, words: Vocabulary) -> Field | None:
    return None if _A_NUMBER.fullmatch(cell) else next(iter(words.fields_named(cell)), None)


def header_score(row: Row, options: ReadOptions) -> int:
    """Highest for the row that is most like a header."""
    fields = fields_in(row, options)
    return len(set(fields) - {None}) + _count_labels(row, fields, options) if any(fields) else 0


def is_plainly_a_header(row: Row, options: ReadOptions) -> bool:
    fields = fields_in(row, options)
    if set(fields).isdisjoint(OWNER):
        return False
    labels = _count_labels(row, fields, options)
    return labels > 2 and 3 * labels > 2 * filled(row)


def repeats(row: Row, header_rows: Sequence[Row]) -> bool:
    """Whether the row is one of these again, perhaps with some cells left out."""
    keys = [(at, name_key(cell)) for at, cell in enumerate(row) if cell]
    return any(
        all(key == name_key(above[at]) for at, key in keys) and 2 * len(keys) > filled(above)
        for above in header_rows
    )


def continues_header(above: Row, row: Row, options: ReadOptions) -> bool:
    """Whether the row below a header is more of it, as "Cond" is below "Oct-26"."""
    cells = {at: cell for at, cell in enumerate(row) if cell}
    fresh = [cell for at, cell in cells.items() if cell != above[at]]
    fields = fields_in(above, options)
    owners = [cell for at, cell in cells.items() if fields[at] in OWNER or at == 0]
    if len(cells) < 2 or not all(_is_label(cell, options) for cell in owners):
        return False
    may_be_periods = all(fields[at] in (None, "period") for at, cell in cells.items() if cell[0].isdigit())
    naming = [cell for cell in fresh if not _is_bad_news(cell, options)]
    labels = sum(_is_label(cell, options, dates=may_be_periods) for cell in naming)
    marks = [key for key in map(name_key, fresh) if key in options.words.marks and key != "sent"]
    return 2 * labels >= len(fresh) > len(marks)


def is_band(row: Row, below: Row, options: ReadOptions) -> bool:
    """Whether the row above a header belongs to it, and is not a title or the end of another table."""
    cells = {at: cell for at, cell in enumerate(row) if cell}
    leftmost = next((at for at, cell in enumerate(below) if cell), 0)
    if all(at <= leftmost and not options.words.fields_named(cell) for at, cell in cells.items()):
        return False
    if cells.keys() == {leftmost} and state_named(cells[leftmost]):
        return False
    fresh = [cell for at, cell in cells.items() if cell != below[at]]
    if any(_TITLE_TEXT.search(cell) or _A_VALUE.fullmatch(cell) for cell in fresh):
        return False
    if dated := [at for at, cell in cells.items() if DATE_IN_TEXT.fullmatch(cell)]:
        # Dates in a band are periods. These are not if they follow a name, or head only known columns.
        is_named = leftmost in cells and not _is_label(cells[leftmost], options)
        return not is_named and not all(options.words.column_name(below[at]) for at in dated)
    return any(
        _is_label(cell, options) or (below[at] and _is_label(f"{cell} {below[at]}", options))
        for at, cell in cells.items()
    )


def _is_label(cell: str, options: ReadOptions, *, dates: bool = False) -> bool:
    """Whether a header could have this cell. A whole date is more often a value than a period."""
    if not cell or DATE_IN_TEXT.fullmatch(cell):
        return dates and bool(cell)
    if options.words.fields_named(cell) or options.words.is_ignored(cell):
        return True
    return bool(WORD.search(cell) or cell == "#") and not read_heading(cell, options).unknown


def _count_labels(row: Row, fields: Sequence[Field | None], options: ReadOptions) -> int:
    # A record may have "Sub" for its type. But then it has marks too, or one date twice.
    dates = [cell for cell in row if DATE_IN_TEXT.fullmatch(cell)]
    is_a_record = len(set(dates)) < len(dates) or any(map(_A_MARK.fullmatch, row))
    are_periods = not is_a_record and not set(fields).isdisjoint(PAYEE)
    cells = ((cell, field) for cell, field in zip(row, fields, strict=True) if not _A_MARK.fullmatch(cell))
    return sum(
        bool(field) or (_is_label(cell, options, dates=are_periods) and not _is_bad_news(cell, options))
        for cell, field in cells
    )


def _is_bad_news(cell: str, options: ReadOptions) -> bool:
    """A status such as "Not received" may head a column, but more often fills one."""
    return name_key(cell) in options.words.marks and read_heading(cell, options).role in (
        "adverse",
        "lacking",
    )


def _is_tracked(cell: str, words: Vocabulary) -> bool:
    """Whether the cell names a requirement or a period, as a tracker's headings do."""
    naming = "".join(key for key in map(name_key, WORD.findall(cell)) if key not in words.header_words)
    return naming in _trade_names() or name_key(cell) in _trade_names() or bool(PERIOD.search(cell))


@cache
def _trade_names() -> frozenset[str]:
    spellings = (
        names for one in trade_words()[0].classes.values() for names in (one.names, *one.parts.values())
    )
    return frozenset(name_key(name) for names in spellings for name in names)
