"""Whether the mark in "112.125" sets off thousands or decimals, which the table's other amounts show."""

import re

from kit.domain.problems import quoted
from kit.read.tables.column import Column
from kit.read.tables.fields import MONEY
from kit.read.tables.table import Table

_THREE_DIGITS = re.compile(r"(\D*)([\d.,' ]*\d)([.,])(\d{3})(\D*)")
_OTHER = {".": ",", ",": "."}


def settle_decimals(table: Table) -> None:
    """Rewrites amounts with three decimals, so that none is read as thousands."""
    columns = {name: table.columns[name] for name in MONEY if name in table}
    printed = [text for total in table.totals for text in total.amounts.values()]
    for mark in _OTHER:
        either_way = rf"^\D*[1-9]\d{{0,2}}[{mark}]\d{{3}}\D*$"
        if not any(column.matching(rf"[{mark}]\d{{3}}\D*$") for column in columns.values()):
            continue
        texts = Column.of_texts([*printed, *(text for column in columns.values() for text in column.texts)])
        doubtful = texts.matching(either_way)
        as_decimal, as_thousands = (len(texts.matching(_shows_decimal(one))) for one in (mark, _OTHER[mark]))
        if mark == ",":  # one slip such as "700,50" does not turn every "48,250" into decimals
            is_decimal = as_decimal >= len(doubtful) and as_decimal > 0 and not as_thousands
            is_sure = is_decimal or as_thousands or not as_decimal
        elif as_decimal or as_thousands:
            is_decimal, is_sure = not as_thousands, as_decimal <= as_thousands or not as_thousands
        else:
            is_sure = bool(texts.matching("[€$£]"))
            is_decimal = not texts.matching("€") and (is_sure or table.date_order == "mdy")
        for column in () if is_sure else columns.values():
            meant = "decimals" if is_decimal else "thousands"
            message = (
                f"Column {quoted(column.header)}: {quoted(mark)} may set off thousands or decimals, and was "
                f"taken for {meant}. Write the amount with two decimals."
            )
            table.report(column.matches(either_way), "warning", "decimal_mark", message)
        if is_decimal:
            _rewrite(table, mark)


def _shows_decimal(mark: str) -> str:
    """An amount in which this mark can only be the decimal one."""
    other = _OTHER[mark]
    return rf"[{mark}](\d\d?|\d{{4,}})\D*$|(^\D*0|\d{{4}}|[{other}]\d{{3}})[{mark}]\d|([{other}]\d{{3}}){{2}}"


def _rewrite(table: Table, mark: str) -> None:
    def with_four_decimals(text: str) -> str:
        found = _THREE_DIGITS.fullmatch(text)
        if not found or found[3] != mark or mark in found[2]:
            return text
        return f"{found[1]}{re.sub(r'[^0-9]', '', found[2])}.{found[4]}0{found[5]}"

    for name in table.columns.keys() & MONEY:
        table.columns[name] = table.columns[name].rewritten(with_four_decimals)
    for total in table.totals:
        total.amounts.update({name: with_four_decimals(text) for name, text in total.amounts.items()})
